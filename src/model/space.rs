//! A function's execution space says whether the host or the GPU runs it.

use super::name::Name;
use crate::syntax::{Head, Token, TokenKind, TokenRange, is_attribute, is_keyword};
use crate::table::names::{BASIC_TYPES, EXECUTION_SPACES, FUNCTION_SPECIFIERS};

/// What has no attribute runs on the host.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct ExecutionSpace {
    pub host: bool,
    pub device: bool,
    pub is_kernel: bool,
}

impl ExecutionSpace {
    pub const BOTH: ExecutionSpace = ExecutionSpace { host: true, device: true, is_kernel: false };

    /// This reads a function's attributes. The result is None for a kernel, or if a macro not `known` may say more.
    pub fn of(head: Head, known: impl Fn(&[u8]) -> Option<ExecutionSpace>) -> Option<ExecutionSpace> {
        let (idents, types) = macros_in(head);
        let spaces = Vec::from_iter(idents.iter().filter_map(|ident| known(ident.spelling())));
        let all = spaces.iter().fold(ExecutionSpace::written_in(head.specifiers()), |all, space| all.with(*space));
        (idents.len() - spaces.len() <= types && !all.is_kernel).then_some(all)
    }

    pub fn written_in(code: TokenRange) -> ExecutionSpace {
        let has = |attribute: &str| code.outer().any(|ident| ident.reads(attribute));
        let is_kernel = has("__global__");
        ExecutionSpace { host: has("__host__"), device: is_kernel || has("__device__"), is_kernel }
    }

    pub fn with(self, other: ExecutionSpace) -> ExecutionSpace {
        let is_kernel = self.is_kernel || other.is_kernel;
        ExecutionSpace { host: self.host || other.host, device: self.device || other.device, is_kernel }
    }

    pub fn is_device_only(self) -> bool {
        self.device && !self.host
    }
}

/// This lists the specifiers that are macros or the function's type, and says how many of them can be the type.
pub fn macros_in<'a>(head: Head<'a>) -> (Vec<Token<'a>>, usize) {
    let (mut idents, mut end, mut types) = (Vec::new(), 0, usize::from(head.owner() != Some(head.name.spelling())));
    for ident in head.specifiers().outer().filter(|token| token.is_identifier()) {
        let (name, is_argument) = (ident.spelling(), ident.at < end);
        end = end.max(ident.template_arguments().map_or(ident, TokenRange::following).at + 1);
        let is_known = is_keyword(name) || is_attribute(name) || FUNCTION_SPECIFIERS.has(name);
        if !is_argument && BASIC_TYPES.has(name) {
            types = 0;
        } else if !is_argument && !is_known && head.name.to(end).kind() != TokenKind::Scope {
            idents.push(ident);
        }
    }
    (idents, types)
}

/// A prototype is a declaration with attributes, which a later declaration must repeat.
#[derive(Clone)]
pub struct Prototype {
    pub owner: Option<Name>,
    pub signature: Vec<u8>,
    pub arity: usize,
    pub is_template: bool,
    pub space: ExecutionSpace,
}

impl Prototype {
    pub fn new(head: Head, space: ExecutionSpace) -> Prototype {
        let (owner, arity) = (head.owner().map(Name::from), head.parameters.split().len());
        Prototype { owner, signature: head.signature(), arity, is_template: head.is_template(), space }
    }
}

pub fn is_space_attribute(ident: Token) -> bool {
    EXECUTION_SPACES.has(ident.spelling())
}
