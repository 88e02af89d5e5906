//! Where a function runs, and what other files need to know of that and of a file's classes.

use super::Unit;
use super::gates::{ARCH, newest_level};
use super::variables::NEAREST_DECLARATIONS;
use super::visible::Name;
use crate::syntax::conditionals::Macro;
use crate::syntax::scopes::Scope;
use crate::syntax::{Head, LOOKAROUND, Run, Token};
use crate::table::names::{ARCH_MACROS, CONSTRUCTED_TYPES, EXECUTION_SPACES};

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Sides {
    pub host: bool,
    pub device: bool,
}

impl Sides {
    /// As its attributes say. None if a macro may say more.
    pub fn of(head: Head) -> Option<Sides> {
        Sides::with_macros(head, |_| None)
    }

    /// The same, where some macros are known.
    pub fn with_macros(head: Head, known: impl Fn(&[u8]) -> Option<Sides>) -> Option<Sides> {
        let of_word = |word: Token| {
            let name = word.spelling();
            let is_capital = name.len() > 1 && !name.iter().any(u8::is_ascii_lowercase);
            let may_hide = is_capital && word.next().is_word() && word.next() != head.name || word.reads("__global__");
            known(name).or((!may_hide).then(|| Sides::in_code(word.alone())))
        };
        head.specifiers()
            .outer()
            .filter(|word| word.is_word())
            .try_fold(Sides::default(), |all, word| Some(all.with(of_word(word)?)))
    }

    fn in_code(code: Run) -> Sides {
        Sides { host: code.has_word("__host__"), device: code.has_word("__device__") }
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

impl Prototype {
    pub fn new(head: Head, sides: Sides) -> Prototype {
        let (owner, arity) = (head.owner().map(Name::from), head.parameters.split().len());
        Prototype { owner, signature: head.signature(), arity, is_template: head.is_template(), sides }
    }
}

impl Unit<'_> {
    /// Those that every build has, each with its function's name.
    pub fn prototypes(&self) -> Vec<(Name, Prototype)> {
        let marks = self.live_uses().map(|used| used.token).filter(|word| word.reads("__device__"));
        let prototype = |head: Head| {
            let is_first =
                (head.is_template() || !head.has_body()) && !head.is_instance() && self.is_unconditional(head.name);
            Some((head.name.spelling().into(), Prototype::new(head, Sides::of(head).filter(|_| is_first)?)))
        };
        marks.filter_map(|word| prototype(word.specified_function()?)).collect()
    }

    /// The macros that stand for attributes, themselves or through an earlier one of the file.
    pub fn side_macros(&self) -> Vec<(Name, Sides)> {
        let mut found: Vec<(Name, Sides)> = Vec::new();
        if !self.live_uses().any(|used| used.token.in_directive() && is_side(used.token)) {
            return found;
        }
        for define in self.source.directives().filter_map(|line| self.source.define(line)) {
            let (name, body) = (self.source.token(define.name), self.source.run(define.body));
            if body.len() < 12 && self.is_live(name) && !body.tokens().any(|token| token.is_any(b";{")) {
                let earlier = found
                    .iter()
                    .rev()
                    .take(NEAREST_DECLARATIONS)
                    .filter(|(name, _)| body.words().any(|word| word.spelling() == &**name));
                let sides = earlier.fold(Sides::in_code(body), |all, (_, sides)| all.with(*sides));
                found.extend((sides != Sides::default()).then(|| (name.spelling().into(), sides)));
            }
        }
        found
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
                CONSTRUCTED_TYPES.has(name) || found.iter().rev().take(NEAREST_DECLARATIONS).any(|it| **it == *name)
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
