//! A mode spells the names of the API, in the code that rewrites add, in one of three ways.

use super::{Draft, Spelling};
use crate::base::map_identifiers;
use crate::lower::header::naming::{is_common, prefixed};
use crate::lower::header::parts;
use crate::rules::{Code, Part};
use crate::table::names::TESTED_BY_SUPPORT;
use crate::table::{Kind, Row};

impl Draft<'_> {
    /// The code is to stand at a byte offset, where a neutral name needs its header.
    pub fn spell(&mut self, code: &Code, offset: usize) -> String {
        let spell = |part: &Part| match (part, self.spelling) {
            (Part::Text(text) | Part::Helper(text), _) | (Part::Api(text), Spelling::Target) => text.clone(),
            (Part::Api(text), Spelling::Source) => map_identifiers(text, |name| self.source_name(name)),
            (Part::Api(text), Spelling::Neutral(prefix)) => {
                map_identifiers(text, |name| self.neutral_name(name, prefix, offset))
            }
        };
        code.0.iter().map(spell).collect()
    }

    fn source_name(&self, name: &str) -> Option<String> {
        let row = self.model.goal.target_table.get(name.as_bytes())?;
        let is_renamed = matches!(row.kind, Kind::Type | Kind::Guard) && row.support.is_none();
        row.to.clone().filter(|_| is_renamed && !TESTED_BY_SUPPORT.has(name))
    }

    /// The neutral names follow CUDA's.
    fn neutral_name(&mut self, name: &str, prefix: &str, offset: usize) -> Option<String> {
        let (goal, source) = (self.model.goal, self.model.source);
        let own = goal.target_table.get(name.as_bytes())?;
        let to = own.to.as_ref().filter(|_| matches!(own.kind, Kind::Type | Kind::Namespace) && own.support.is_none());
        let has_neutral_name = |row: &&Row| {
            row.to.is_some() && !is_common(row) && !matches!(row.kind, Kind::Field | Kind::Namespace)
                || row.name == "cub"
        };
        let row =
            goal.target.pick(Some(own), to.and_then(|to| goal.table.get(to.as_bytes()))).filter(has_neutral_name)?;
        self.note_name(&row.name);
        self.need_header(parts::of(row), source.token_from(offset));
        Some(prefixed(prefix, row))
    }
}
