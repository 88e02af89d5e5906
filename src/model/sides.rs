//! Where a function runs, and what other files need to know of that and of a file's classes.

use super::Unit;
use super::gates::{ARCH, newest_level};
use super::visible::Name;
use crate::syntax::conditionals::Macro;
use crate::syntax::scopes::Scope;
use crate::syntax::{Head, LOOKAROUND, Token};
use crate::table::names::{ARCH_MACROS, CONSTRUCTED_TYPES, EXECUTION_SPACES};

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Sides {
    pub host: bool,
    pub device: bool,
}

impl Sides {
    /// As its attributes say. None if a macro may say more.
    pub fn of(head: Head) -> Option<Sides> {
        let words = head.specifiers();
        let may_hide = |word: Token| {
            let is_capital = word.spelling().len() > 1 && !word.spelling().iter().any(u8::is_ascii_lowercase);
            is_capital && word.next().is_word() && word.next() != head.name || word.reads("__global__")
        };
        let has_macro = words.first().until(head.name).outer().filter(|word| word.is_word()).any(may_hide);
        (!has_macro).then(|| Sides { host: words.has_word("__host__"), device: words.has_word("__device__") })
    }

    pub fn with(self, other: Sides) -> Sides {
        Sides { host: self.host || other.host, device: self.device || other.device }
    }
}

/// A declaration with attributes, which a later one must repeat.
#[derive(Clone)]
pub struct Prototype {
    pub owner: Option<Name>,
    pub signature: Vec<u8>,
    pub arity: usize,
    pub is_template: bool,
    pub sides: Sides,
}

impl Unit<'_> {
    /// Those that every build has, each with its function's name.
    pub fn prototypes(&self) -> Vec<(Name, Prototype)> {
        let marks = self.live_uses().map(|used| used.token).filter(|word| word.reads("__device__"));
        let prototype = |head: Head| {
            let is_template = head.lead().first().reads("template") && !head.is_instance();
            if head.has_body() && !is_template || head.is_instance() || !self.is_unconditional(head.name) {
                return None;
            }
            let (owner, arity) = (head.owner().map(Name::from), head.parameters.split().len());
            let sides = Sides::of(head)?;
            Some((
                head.name.spelling().into(),
                Prototype { owner, signature: head.signature(), arity, is_template, sides },
            ))
        };
        marks.filter_map(|word| prototype(word.specified_function()?)).collect()
    }

    /// Whether only the device pass reaches a token, or only the host pass. None if both may.
    pub fn only_pass(&self, token: Token) -> Option<Sides> {
        let branches = &self.conditionals.branches;
        let around = std::iter::successors(self.conditionals.branch_at(token.at), |&branch| branches[branch].parent);
        around.take(LOOKAROUND).find_map(|branch| {
            let gate = Some(self.gate(branches[branch].chain))
                .filter(|gate| gate.tested().any(|word| ARCH_MACROS.has(word.spelling())))?;
            let index = gate.chain().branches.iter().position(|&other| other == branch)?;
            let may_take = |value: Macro| {
                gate.outcomes(&|name| if ARCH_MACROS.has(name) { value } else { Macro::Unknown })[index] != Some(false)
            };
            let sides = Sides { host: may_take(Macro::Undefined), device: may_take(Macro::Is(newest_level())) };
            (sides.host != sides.device).then_some(sides)
        })
    }

    /// The classes that only one pass has, each with that pass.
    pub fn classes_of_one_pass(&self) -> Vec<(Name, Sides)> {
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
                CONSTRUCTED_TYPES.has(name)
                    || found.iter().rev().take(super::variables::NEAREST_DECLARATIONS).any(|it| **it == *name)
            };
            if class.initializes() || class.parts().any(|word| is_constructed(word.spelling())) {
                found.push(class.name.spelling().into());
            }
        }
        found
    }
}

pub fn is_side(word: Token) -> bool {
    EXECUTION_SPACES.has(word.spelling())
}
