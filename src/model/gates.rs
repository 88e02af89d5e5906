//! This module finds which branches the tests of architecture and versions leave to the target.

use super::Goal;
use crate::base::Vendor;
use crate::syntax::{Chain, Conditionals, Macro, Source, Token};
use crate::table::support::SupportHeader;
use bstr::ByteSlice;

pub const ARCH: &str = "__CUDA_ARCH__";

/// This support header makes the host count as an older architecture.
pub fn header_of_level(level: i64) -> Option<SupportHeader> {
    SupportHeader::named(&format!("arch_{level}"))
}

pub fn level_of_header(path: &[u8]) -> Option<i64> {
    crate::syntax::integer(path.strip_suffix(b".h")?.rsplit_once_str("gpuport/arch_")?.1)
}

/// A gate is one chain of a file's conditionals.
#[derive(Clone, Copy)]
pub struct Gate<'a> {
    pub source: &'a Source<'a>,
    pub conditionals: &'a Conditionals<'a>,
    pub index: usize,
}

impl<'a> Gate<'a> {
    pub fn chain(self) -> &'a Chain {
        &self.conditionals.chains[self.index]
    }

    /// This lists the tokens of all the chain's conditions.
    pub fn tested(self) -> impl Iterator<Item = Token<'a>> {
        let branches = self.chain().branches.iter().map(|&branch| &self.conditionals.branches[branch]);
        branches.flat_map(|branch| self.source.operands_of(branch.directive).tokens())
    }

    pub fn compares_arch(self) -> bool {
        self.tested().any(|ident| ident.reads(ARCH) && ident.defined_test().is_none())
    }

    /// Each entry says whether its branch is taken, and is None if that is uncertain.
    pub fn outcomes(self, value_of: &dyn Fn(&[u8]) -> Macro) -> Vec<Option<bool>> {
        self.conditionals.outcomes(self.source, self.chain(), value_of)
    }

    /// A branch is dead if neither of the target's passes takes it.
    ///
    /// `level` is what the vendor's own macros become, unless they stay.
    pub fn dead_branches(self, goal: &Goal, level: Option<i64>) -> Vec<bool> {
        let level = level.filter(|_| goal.has_helpers);
        let arch = level.filter(|_| goal.target == Vendor::Hip && self.compares_arch());
        let version = |name: &[u8]| goal.table.get(name)?.value;
        let value_of = |name: &[u8], is_device: bool| {
            let architecture = match name.strip_prefix(b"GPUPORT_CUDA_ARCH").filter(|_| goal.target == Vendor::Hip) {
                Some([]) => Some(goal.level),
                Some([_, digits @ ..]) => crate::syntax::integer(digits),
                None => arch.filter(|_| name == ARCH.as_bytes()),
            };
            let converted = name
                .strip_prefix(b"GPUPORT_")
                .and_then(|name| version(name).or_else(|| version(&[b"__", name, b"__"].concat())))
                .or_else(|| Some(goal.renamed_versions.iter().find(|(it, _)| it.as_bytes() == name)?.1));
            match architecture.or(converted).or_else(|| level.and_then(|_| version(name))) {
                Some(_) if architecture.is_some() && !is_device => Macro::Undefined,
                value => value.map_or(Macro::Unknown, Macro::Is),
            }
        };
        let device = self.outcomes(&|name| value_of(name, true));
        let host =
            if device.contains(&Some(false)) { self.outcomes(&|name| value_of(name, false)) } else { device.clone() };
        device.iter().zip(host).map(|(&device, host)| device == Some(false) && host == Some(false)).collect()
    }
}
