//! A version is one of the user's files as a compiler read it. It leads from a compiler's place to the file's own text.

use crate::base::{Edits, line_span};
use crate::builds::log::Place;
use crate::model::Spot;
use bstr::ByteSlice;
use std::path::PathBuf;
use std::sync::Arc;

pub struct Version {
    pub path: PathBuf,
    /// This is the path as the user would write it.
    pub name: String,
    /// Rules and repairs read this text.
    pub base: Arc<[u8]>,
    pub edits: Edits,
    /// The edits are in the file on disk. Otherwise the compiler read a copy, whose lines kept their numbers.
    pub is_written: bool,
}

impl Version {
    pub fn on_disk(&self) -> Vec<u8> {
        if self.is_written { self.edits.apply(&self.base) } else { self.base.to_vec() }
    }

    /// The spot's line is one of `base`.
    pub fn spot(&self, place: &Place) -> Option<Spot> {
        let text = self.edits.apply(&self.base);
        let origins = self.edits.line_origins(&self.base, &text);
        let line = if self.is_written { *origins.get(place.line.checked_sub(1)?)? } else { place.line };
        let original = &self.base[line_span(&self.base, line)?];
        if let Some((before, after)) = place.snippet.clone() {
            return Some(Spot { line, before, after });
        }
        let line_of = |number: usize| line_span(&text, number).map(|span| &text[span]);
        // Lines that an edit has added share the number of their neighbour.
        let likeness = |seen: &&[u8]| original.fields().filter(|word| seen.contains_str(word)).count();
        let numbered = (1..).zip(&origins).filter(|&(_, &origin)| origin == line).filter_map(|(it, _)| line_of(it));
        let seen = if self.is_written { line_of(place.line) } else { numbered.max_by_key(likeness) }?;
        let (before, after) = seen.split_at(place.column.unwrap_or(1).saturating_sub(1).min(seen.len()));
        Some(Spot { line, before: before.to_str_lossy().into(), after: after.to_str_lossy().into() })
    }
}
