//! How a rule says when it runs.

use super::Pass;
use crate::base::{Finding, Lint, Vendor};
use crate::model::project::fact::AnyFact;
use crate::model::{Choices, Goal, Model, Role, SourceFile, Use};
use crate::syntax::{Asm, Token};
use crate::table::Kind;
use crate::table::names::Names;

pub struct Rule {
    pub phase: Phase,
    pub triggers: &'static [Trigger],
    pub target: Option<Vendor>,
    pub lints: &'static [&'static Lint],
    pub facts: &'static [&'static dyn AnyFact],
}

impl Rule {
    pub const fn new(phase: Phase, triggers: &'static [Trigger]) -> Rule {
        Rule { phase, triggers, target: None, lints: &[], facts: &[] }
    }

    /// The rule runs only on the way to this vendor.
    pub const fn to(self, target: Vendor) -> Rule {
        Rule { target: Some(target), ..self }
    }

    /// These facts are settled for every file before any rule runs.
    pub const fn needs(self, facts: &'static [&'static dyn AnyFact]) -> Rule {
        Rule { facts, ..self }
    }

    /// The page of rules is made from the lints that rules list here.
    pub const fn reports(self, lints: &'static [&'static Lint]) -> Rule {
        Rule { lints, ..self }
    }
}

/// Where two rewrites collide, the one of the earlier phase stands. Within a phase, rules run in the registry's order.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    /// Gives a word its counterpart. A rule that wakes on a name takes it from those that wake on its kind.
    Names,
    /// Changes the code around names.
    Structure,
    /// Adds includes at the top.
    Includes,
    /// Only reports.
    Check,
}

impl Phase {
    pub const ALL: [Phase; 4] = [Phase::Names, Phase::Structure, Phase::Includes, Phase::Check];
}

/// What wakes a rule, and what it then runs. Code that only the other vendor compiles wakes none.
pub enum Trigger {
    /// Each use of these names, where they have rows.
    Name(&'static Names, for<'a> fn(&mut Pass<'a, '_>, Use<'a>)),
    /// Each use of a row of these kinds.
    Row(&'static [Kind], for<'a> fn(&mut Pass<'a, '_>, Use<'a>)),
    /// The same, all at once and in order.
    Rows(&'static [Kind], for<'a> fn(&mut Pass<'a, '_>, &[Use<'a>])),
    /// Each of these words, which need no rows.
    Identifier(&'static Names, for<'a> fn(&mut Pass<'a, '_>, Token<'a>)),
    /// The same, for words that depend on the vendor that the code comes from.
    SourceIdentifier(fn(Vendor) -> &'static Names, for<'a> fn(&mut Pass<'a, '_>, Token<'a>)),
    /// The first `<` of each `<<<`.
    Launch(for<'a> fn(&mut Pass<'a, '_>, Token<'a>)),
    /// All `asm` statements at once.
    Assembly(for<'a> fn(&mut Pass<'a, '_>, Vec<Asm<'a>>)),
    /// Once in each file that wakes any rule.
    File(fn(&mut Pass)),
    /// The same, and a file whose text passes the test wakes it.
    Text(fn(&SourceFile, &Goal) -> bool, fn(&mut Pass)),
    /// The same, and a file whose role in the project passes the test wakes it.
    Role(fn(&Role) -> bool, fn(&mut Pass)),
    /// After the first pass, with all its findings. A choice has the file read again.
    Afterwards(for<'a> fn(&'a Model<'a>, &[Finding], &mut Choices)),
}
