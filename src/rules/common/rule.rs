//! How a rule says when it runs.

use super::Pass;
use crate::base::Vendor;
use crate::base::diagnostic::Finding;
use crate::base::lint::Lint;
use crate::model::{Choices, Goal, Model, Role, Unit, Use};
use crate::syntax::{Asm, Token};
use crate::table::Kind;
use crate::table::names::{ByVendor, Names};

pub struct Rule {
    pub phase: Phase,
    /// The one target that it is for.
    pub target: Option<Vendor>,
    pub wakes: &'static [Wake],
    /// What it reports. The rules' page is made from these.
    pub reports: &'static [&'static Lint],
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
pub enum Wake {
    /// Each use of these names, where they have rows.
    Name(&'static Names, for<'a> fn(&mut Pass<'a, '_>, Use<'a>)),
    /// Each use of a row of these kinds.
    Row(&'static [Kind], for<'a> fn(&mut Pass<'a, '_>, Use<'a>)),
    /// The same, all at once and in order.
    Rows(&'static [Kind], for<'a> fn(&mut Pass<'a, '_>, &[Use<'a>])),
    /// Each of these words, which need no rows.
    Word(&'static Names, for<'a> fn(&mut Pass<'a, '_>, Token<'a>)),
    /// The same, for words that depend on the vendor that the code comes from.
    SourceWord(&'static ByVendor, for<'a> fn(&mut Pass<'a, '_>, Token<'a>)),
    /// The first `<` of each `<<<`.
    Launch(for<'a> fn(&mut Pass<'a, '_>, Token<'a>)),
    /// All `asm` statements at once.
    Assembly(for<'a> fn(&mut Pass<'a, '_>, Vec<Asm<'a>>)),
    /// Once in each file that wakes any rule.
    File(fn(&mut Pass)),
    /// The same, and a file whose text passes the test wakes it.
    Text(fn(&Unit, &Goal) -> bool, fn(&mut Pass)),
    /// The same, and a file whose role in the project passes the test wakes it.
    Role(fn(&Role) -> bool, fn(&mut Pass)),
    /// After the first pass, with all its findings. A choice has the file read again.
    Afterwards(for<'a> fn(&'a Model<'a>, &[Finding], &mut Choices)),
}
