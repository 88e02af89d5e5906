//! A header's entries are the rows that it holds, each under the name that the code calls it.

use super::{Style, naming, selection};
use crate::base::Vendor;
use crate::table::{Row, Table};
use std::collections::BTreeSet;

pub(super) const OWN_MEMBERS: [&str; 3] = ["launch", "check", "version"];

pub struct Header<'a> {
    pub style: Style,
    /// The stem is the prefix or the namespace.
    pub stem: &'a str,
    pub backend_macro: Option<&'a str>,
    pub command: &'a str,
    /// The table holds the model vendor's rows.
    pub table: &'a Table,
    pub selection: &'a selection::Selection,
}

pub struct Entry<'a> {
    pub name: String,
    pub(super) row: &'a Row,
}

impl<'a> Header<'a> {
    /// The entries are in order of topic. If several rows get one name, the first keeps it.
    pub fn entries(&self) -> Vec<Entry<'a>> {
        let row = |name: &String| self.table.get(name.as_bytes());
        let chosen = self
            .selection
            .spellings
            .iter()
            .filter_map(|(name, key)| Some(Entry { name: name.clone(), row: row(key)? }));
        let rows = self.selection.names.iter().filter_map(row);
        let usual = rows.map(|row| Entry { name: naming::name_in(self.style, self.stem, row), row });
        let mut entries =
            Vec::from_iter(chosen.chain(usual.filter(|entry| !self.selection.spellings.contains_key(&entry.name))));
        entries.sort_by_key(|&Entry { row, .. }| {
            (
                row.library != "runtime",
                &row.library,
                &row.header,
                naming::topic(row),
                row.to.is_none(),
                !row.name.ends_with("_t"),
            )
        });
        // The styles with no macros have functions of these names.
        let mut taken =
            BTreeSet::from_iter(OWN_MEMBERS.into_iter().filter(|_| !self.style.has_macros()).map(String::from));
        entries.retain(|entry| taken.insert(entry.name.clone()));
        entries
    }

    /// The result spells a type or a constant of the model vendor for `vendor`.
    pub(super) fn spelled_for(&self, vendor: Vendor, text: &str) -> String {
        let converted = |ident: &str| {
            self.table.get(ident.as_bytes()).filter(|row| row.kind != crate::table::Kind::Field)?.to.clone()
        };
        if vendor == self.style.model() { text.into() } else { crate::base::map_identifiers(text, converted) }
    }
}

/// Each line goes under its topic, and under the condition that it needs.
pub(super) fn sections<'a>(lines: impl Iterator<Item = (&'a Entry<'a>, String, String)>) -> String {
    let lines: Vec<_> = lines.filter(|(_, _, line)| !line.is_empty()).collect();
    let topic = |entry: &Entry| format!("{}: {}", entry.row.library, naming::topic(entry.row));
    let mut text = String::new();
    for section in lines.chunk_by(|left, right| topic(left.0) == topic(right.0)) {
        text += &format!("\n// {}\n", topic(section[0].0));
        let mut section = Vec::from_iter(section);
        section.sort_by_key(|(_, condition, _)| condition);
        for run in section.chunk_by(|left, right| left.1 == right.1) {
            text += &under(&run[0].1, &run.iter().map(|(_, _, line)| line.as_str()).collect::<String>());
        }
    }
    text
}

pub fn under(condition: &str, lines: &str) -> String {
    if condition.is_empty() || lines.is_empty() { lines.into() } else { format!("#if {condition}\n{lines}#endif\n") }
}

pub(super) fn explanation(entry: &Entry, vendor: Vendor) -> String {
    let help = entry.row.help.as_ref().map(|help| format!(": {help}")).unwrap_or_default();
    let text = format!("{} has no counterpart in {vendor}{help}", entry.row.name);
    text.replace(|c: char| c.is_control() || "\"\\?".contains(c), " ")
}
