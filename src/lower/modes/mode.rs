//! An output mode decides what becomes of each rewrite, and of a tree's builds.

use crate::lower::header::Style;
use crate::lower::text::{Draft, Spelling};
use crate::rules::Rewrite;

pub trait Mode: Send + Sync {
    /// Writes a rewrite, writes something else for it, or reports it.
    fn lower<'a>(&self, rewrite: Rewrite<'a>, draft: &mut Draft<'a>);

    fn spelling(&self) -> Spelling<'_> {
        if self.keeps_source_names() { Spelling::Source } else { Spelling::Target }
    }

    /// Runs after a file's last rewrite.
    fn finish(&self, _: &mut Draft) {}

    /// Whether code that is written for the target stays as it is.
    fn leaves_ported_code(&self) -> bool {
        false
    }

    /// Whether the source vendor's macros are defined for the target too.
    fn keeps_source_macros(&self) -> bool {
        false
    }

    /// Whether the sources stay in their vendor's spelling.
    fn keeps_source_names(&self) -> bool {
        self.keeps_source_macros()
    }

    fn builds(&self) -> Builds {
        Builds::Untouched
    }

    /// The header that converted sources include, at the tree's root.
    fn header(&self) -> Option<HeaderPlan<'_>> {
        None
    }
}

/// What becomes of a tree's builds.
#[derive(Clone, Copy, PartialEq)]
pub enum Builds {
    Untouched,
    /// Their files are rewritten for the target.
    Ported,
    /// They stay, and a stand-in toolkit serves them.
    Redirected,
}

pub struct HeaderPlan<'a> {
    pub file_name: String,
    pub style: Style,
    pub stem: &'a str,
    /// The command that writes it again.
    pub command: String,
}
