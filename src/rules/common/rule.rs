use super::Pass;
use crate::base::{Finding, Lint, Vendor};
use crate::model::Message;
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
    /// These rules give an identifier its counterpart. A trigger on a name takes it from the triggers on its kind.
    Names,
    /// These rules change the code around names.
    Structure,
    /// These rules add includes at the top.
    Includes,
    Check,
}

impl Phase {
    pub const ALL: [Phase; 4] = [Phase::Names, Phase::Structure, Phase::Includes, Phase::Check];
}

/// A trigger says when a rule runs, and which function it calls. Code that only the other vendor compiles fires none.
pub enum Trigger {
    /// The function runs for each use of these names, where they have rows.
    Name(&'static Names, for<'a> fn(&mut Pass<'a, '_>, Use<'a>)),
    /// The function runs for each use of a row of these kinds.
    Row(&'static [Kind], for<'a> fn(&mut Pass<'a, '_>, Use<'a>)),
    /// The function gets all uses of rows of these kinds at once, in order.
    Rows(&'static [Kind], for<'a> fn(&mut Pass<'a, '_>, &[Use<'a>])),
    /// The function runs for each of these identifiers, which need no rows.
    Identifier(&'static Names, for<'a> fn(&mut Pass<'a, '_>, Token<'a>)),
    /// This works like `Identifier`, but the identifiers depend on the vendor that the code comes from.
    SourceIdentifier(fn(Vendor) -> &'static Names, for<'a> fn(&mut Pass<'a, '_>, Token<'a>)),
    /// The function runs for the first `<` of each `<<<`.
    Launch(for<'a> fn(&mut Pass<'a, '_>, Token<'a>)),
    /// The function gets all `asm` statements at once.
    Assembly(for<'a> fn(&mut Pass<'a, '_>, Vec<Asm<'a>>)),
    /// The function runs once in each file that triggers any rule.
    File(fn(&mut Pass)),
    /// This works like `File`, and a file whose text passes the test also triggers it.
    Text(fn(&SourceFile, &Goal) -> bool, fn(&mut Pass)),
    /// This works like `File`, and a file whose role in the project passes the test also triggers it.
    Role(fn(&Role) -> bool, fn(&mut Pass)),
    /// The rule is a repair, and runs at each of a compiler's messages that has one of these texts.
    Message(&'static [&'static str], for<'a> fn(&mut Pass<'a, '_>, Token<'a>, &Message)),
    /// The function runs after the first pass, with all its findings. If it makes a choice, the file is read again.
    Afterwards(for<'a> fn(&'a Model<'a>, &[Finding], &mut Choices)),
}
