//! An output mode decides what becomes of each rewrite, and of a tree's builds.

use crate::lower::header::Style;
use crate::lower::text::{Draft, Spelling};
use crate::model::Goal;
use crate::rules::Rewrite;

pub trait Mode: Send + Sync {
    /// The mode writes the rewrite, writes something else for it, or reports it.
    fn lower<'a>(&self, rewrite: Rewrite<'a>, draft: &mut Draft<'a>);

    fn spelling(&self) -> Spelling<'_> {
        if self.keeps_source_macros() { Spelling::Source } else { Spelling::Target }
    }

    fn finish(&self, _: &mut Draft) {}

    /// If this is true, code that is written for the target stays as it is.
    fn leaves_ported_code(&self) -> bool {
        false
    }

    /// If this is true, the source vendor's macros are defined for the target too.
    fn keeps_source_macros(&self) -> bool {
        false
    }

    /// The mode gives the source vendor's versions these names. Each comes with its value.
    fn renamed_versions(&self, _: &Goal) -> Vec<(String, i64)> {
        Vec::new()
    }

    fn builds(&self) -> Builds {
        Builds::Untouched
    }

    /// Converted sources include this header, which is at the tree's root.
    fn header(&self) -> Option<HeaderPlan<'_>> {
        None
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Builds {
    Untouched,
    Ported,
    /// The build files stay, and a stand-in toolkit serves them.
    Redirected,
}

pub struct HeaderPlan<'a> {
    pub file_name: String,
    pub style: Style,
    pub stem: &'a str,
    pub command: String,
}
