//! This module finds how a file counts on the runtime, and what the target's headers bring.

use super::ExecutionSpace;
use super::{Goal, SourceFile, Use};
use crate::base::Vendor;
use crate::syntax::{Include, Token};
use crate::table::facts::IMPLICIT_HEADER;
use crate::table::names::{DEVICE_STRING_FUNCTIONS, TOOLKIT_TAGS};
use crate::table::{HeaderSet, Kind};
use bstr::ByteSlice;

/// These bits say how much a file counts on the runtime's declarations. They add up over includes.
pub mod need {
    /// It has something that a project could also supply itself, or that only some builds compile.
    pub const WEAK: u8 = 1;
    /// Every build of it uses the API.
    pub const API: u8 = 2;
    /// Every build of it has kernels or launches.
    pub const KERNELS: u8 = 4;
}

#[derive(Default)]
pub struct RuntimeUse {
    pub need: u8,
    pub first: Option<usize>,
    /// This is the first include that brings the whole runtime once it is converted.
    pub include: Option<usize>,
}

impl RuntimeUse {
    pub fn new(file: &SourceFile, goal: &Goal, is_vendors: impl Fn(Use) -> bool) -> RuntimeUse {
        let mut found = RuntimeUse::default();
        let is_certain = |token: Token| file.is_unconditional(token) && !token.in_directive();
        for used @ Use { token, row } in file.live_uses().filter(|used| !file.status(used.token.at).is_disabled) {
            let need = match row.kind {
                Kind::Header | Kind::Field | Kind::Guard | Kind::Version | Kind::Namespace => continue,
                Kind::Type if is_opaque(token) || file.declares_handle(token.spelling()) => continue,
                Kind::Keyword if token.reads("__global__") => need::KERNELS,
                Kind::Keyword if row.header.is_none() => continue,
                _ if row.header.as_deref() == Some(goal.source().runtime_header()) && used.is_renamed() => need::API,
                _ => need::WEAK,
            };
            let is_defined_here = || file.source.define_at(token.at).is_some_and(|define| define.name == token.at);
            if found.need & need == 0 && !is_defined_here() && !token.is_member_access() && is_vendors(used) {
                found.add(token, if is_certain(token) { need } else { need::WEAK });
            }
        }
        // `<cstring>` brings the GPU's own functions into `std` only if the runtime has declared them by then.
        let is_standard =
            |Use { token, .. }: Use| DEVICE_STRING_FUNCTIONS.has(token.spelling()) && token.is_qualified();
        let is_in_kernel =
            |used: &Use| used.token.function().is_some_and(|it| ExecutionSpace::written_in(it.head).device);
        if goal.target == Vendor::Hip && file.live_uses().any(|used| is_standard(used) && is_in_kernel(&used)) {
            found.add(file.source.token(0), need::WEAK);
        }
        for open in file.launches.iter().filter(|&&at| file.is_active(at)).map(|&at| file.source.token(at)) {
            found.add(open, if is_certain(open) { need::KERNELS } else { need::WEAK });
        }
        RuntimeUse { include: file.runtime_include(goal), ..found }
    }

    pub fn add(&mut self, token: Token, need: u8) {
        self.need |= need;
        self.first = Some(self.first.map_or(token.at, |first| first.min(token.at)));
    }
}

/// `struct CUstream_st *` needs no header.
fn is_opaque(name: Token) -> bool {
    name.tag().is_some() && (name.next().is_any(b";") || name.next().is_any(b"*") && TOOLKIT_TAGS.has(name.spelling()))
}

impl SourceFile<'_> {
    /// This finds the first include that brings the whole runtime once it is converted.
    pub fn runtime_include(&self, goal: &Goal) -> Option<usize> {
        let runtime = goal.target.runtime_header().as_bytes();
        let brings_runtime = |include: &Include| {
            let converted = goal.table.header(include.path()).and_then(|row| row.to.as_deref());
            include.path() == runtime || converted.is_some_and(|to| to.as_bytes() == runtime)
        };
        let mut includes =
            self.source.includes().filter(|&include| !include.is_test() && self.always_includes(include));
        includes.find(brings_runtime).map(|include| include.name.at)
    }

    /// This lists the names declared as in `typedef struct CUstream_st *cudaStream_t;`, which spare a header the SDK.
    pub fn declared_handles(&self) -> impl Iterator<Item = Token<'_>> {
        let tags = self.uses().map(|used| used.token).filter(|&tag| tag.next().is_any(b"*") && is_opaque(tag));
        tags.filter(|tag| tag.statement().first().reads("typedef")).map(|tag| tag.statement().last())
    }

    fn declares_handle(&self, name: &[u8]) -> bool {
        self.handles
            .get_or_init(|| self.declared_handles().map(|it| it.at).collect())
            .iter()
            .any(|&at| self.source.spelling(at) == name)
    }

    /// The result is true if every GPU build for the target reaches the include.
    pub fn always_includes(&self, include: Include) -> bool {
        let at = include.name.at;
        let in_dual_chain = |branch: usize| self.backends.is_dual[self.conditionals.branches[branch].chain];
        let is_for_gpu = self.status(at).is_guarded || self.conditionals.branch_at(at).is_some_and(in_dual_chain);
        self.is_active(at) && (self.conditionals.is_unconditional(at) || is_for_gpu)
    }
}

impl Goal {
    pub fn provided_by(&self, header: &[u8]) -> HeaderSet {
        let inner = self.target_table.header(header).into_iter().flat_map(|row| &row.provides).map(String::as_str);
        let implied =
            IMPLICIT_HEADER.iter().filter(|implicit| implicit.comes_with.has(header)).map(|implicit| implicit.name);
        // CUDA's kernels have a global `isnan`, which <cmath> lacks. All else of <math.h> comes with it.
        let implied = implied.chain((self.target == Vendor::Cuda && header == b"cmath").then_some("math.h"));
        inner.chain(implied).chain(header.to_str()).fold(0, |set, header| set | self.table.target_header_set(header))
    }
}
