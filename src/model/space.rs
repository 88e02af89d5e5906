//! Where code runs, and what other files need to know of that and of a file's classes.

use super::closure::Name;
use super::gates::{ARCH, newest_level};
use super::variables::NEAREST_DECLARATIONS;
use super::{Model, SourceFile};
use crate::syntax::conditionals::Macro;
use crate::syntax::is_keyword;
use crate::syntax::scopes::Scope;
use crate::syntax::{Head, LOOKAROUND, Token, TokenKind, TokenRange, is_attribute};
use crate::table::names::{
    ARCH_MACROS, BASIC_TYPES, CONSTRUCTED_TYPES, DEVICE_CODE_MARKS, EXECUTION_SPACES, FUNCTION_SPECIFIERS,
};

/// What has no attribute runs on the host.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct ExecutionSpace {
    pub host: bool,
    pub device: bool,
    pub is_kernel: bool,
}

impl ExecutionSpace {
    pub const BOTH: ExecutionSpace = ExecutionSpace { host: true, device: true, is_kernel: false };

    /// As the attributes of a function that is no kernel say. None if a macro that isn't `known` may say more.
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

/// The words among a function's specifiers that are macros or its type, and how many of them can be the type.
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

impl Model<'_> {
    /// Where the code at a token runs. A macro's runs wherever the macro is used.
    pub fn space(&self, token: Token) -> ExecutionSpace {
        let Some(body) = self.file.body_at(token) else { return ExecutionSpace::default() };
        let (calls, file) = (self.context.calls, self.context.file);
        let space = calls.space(file, body.code.start);
        // A lambda has its own attributes, and so has a function that a macro defines.
        let braces = std::iter::successors(token.bracket(), |open| open.bracket()).take(LOOKAROUND);
        let mut heads = braces.filter(|open| open.is_any(b"{") && open.at > body.code.start).map(|brace| {
            let head = brace.lambda_head().unwrap_or(brace.statement_so_far());
            let macros = head.outer().filter_map(|ident| self.context.closure.macro_space(ident.spelling()));
            macros.fold(ExecutionSpace::written_in(head), ExecutionSpace::with)
        });
        if space.is_device_only() { space } else { heads.find(|own| own.device).unwrap_or(space) }
    }
}

/// A declaration with attributes, which a later one must repeat.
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

impl SourceFile<'_> {
    pub fn has_device_code(&self) -> bool {
        !self.launches.is_empty() || self.live_uses().any(|used| DEVICE_CODE_MARKS.has(used.name()))
    }

    /// Those that every build has, each with its function's name.
    pub fn prototypes(&self) -> Vec<(Name, Prototype)> {
        let marks = self.live_uses().map(|used| used.token).filter(|ident| ident.reads("__device__"));
        let prototype = |head: Head| {
            let is_first =
                (head.is_template() || !head.has_body()) && !head.is_instance() && self.is_unconditional(head.name);
            Some((
                head.name.spelling().into(),
                Prototype::new(head, ExecutionSpace::of(head, |_| None).filter(|_| is_first)?),
            ))
        };
        marks.filter_map(|ident| prototype(ident.specified_function()?)).collect()
    }

    /// Whether only the device pass reaches a token, or only the host pass. None if both may.
    pub fn only_pass(&self, token: Token) -> Option<ExecutionSpace> {
        let branches = &self.conditionals.branches;
        let around = std::iter::successors(self.conditionals.branch_at(token.at), |&branch| branches[branch].parent);
        around.take(LOOKAROUND).find_map(|branch| {
            let gate = Some(self.gate(branches[branch].chain))
                .filter(|gate| gate.tested().any(|ident| ARCH_MACROS.has(ident.spelling())))?;
            let index = gate.chain().branches.iter().position(|&other| other == branch)?;
            let may_take = |value: Macro| {
                gate.outcomes(&|name| if ARCH_MACROS.has(name) { value } else { Macro::Unknown })[index] != Some(false)
            };
            let (host, device) = (may_take(Macro::Undefined), may_take(Macro::Is(newest_level())));
            (host != device).then_some(ExecutionSpace { host, device, is_kernel: false })
        })
    }

    /// The classes that only one pass has, each with that pass.
    pub fn classes_of_one_pass(&self) -> Vec<(Name, ExecutionSpace)> {
        if !self.live_uses().any(|used| used.token.reads(ARCH) && used.token.in_directive()) {
            return Vec::new();
        }
        let names = self
            .source
            .classes()
            .map(|class| class.name)
            .filter(|name| name.scope() == Scope::Namespace && self.is_active(name.at));
        names.filter_map(|name| Some((name.spelling().into(), self.only_pass(name)?))).collect()
    }

    /// The classes whose objects can't be made without running code.
    pub fn constructed_classes(&self) -> Vec<Name> {
        let mut found: Vec<Name> = Vec::new();
        for class in self.source.classes() {
            let is_constructed = |name: &[u8]| {
                CONSTRUCTED_TYPES.has(name) || found.iter().rev().take(NEAREST_DECLARATIONS).any(|it| **it == *name)
            };
            if class.initializes() || class.parts().any(|ident| is_constructed(ident.spelling())) {
                found.push(class.name.spelling().into());
            }
        }
        found
    }
}

pub fn is_space_attribute(ident: Token) -> bool {
    EXECUTION_SPACES.has(ident.spelling())
}
