//! With `gpuport header`, the code stays as it is, and a header bridges its names.

use super::Mode;
use crate::base::general_lints::NEEDS_EDIT;
use crate::lower::text::Draft;
use crate::rules::{Intent, Rewrite};
use crate::table::names::SYNTAX_MACROS;

pub struct Bridged;

impl Mode for Bridged {
    fn lower<'a>(&self, mut rewrite: Rewrite<'a>, draft: &mut Draft<'a>) {
        if let Some(finding) = rewrite.if_left_out {
            return draft.findings.push(*finding);
        }
        match rewrite.intent {
            Intent::Rename(row) if SYNTAX_MACROS.has(&row.name) => return,
            Intent::Rename(row) | Intent::Use(row) | Intent::Include(row) => draft.note_name(&row.name),
            // The preprocessor rescans a pasted name, so the header's macros reach it.
            Intent::PastePrefix(names) => names.iter().for_each(|name| draft.note_name(name)),
            Intent::PasteRest | Intent::Own(_) | Intent::Shield | Intent::OneWay => return,
            Intent::Runtime { .. } | Intent::Types | Intent::Flag | Intent::Edit => {}
        }
        if let Some(what) = rewrite.beyond_headers {
            rewrite.report(&NEEDS_EDIT, format!("no header can bridge {what}"));
        }
        rewrite.steps.clear();
        draft.write(rewrite);
    }
}
