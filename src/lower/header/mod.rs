//! Compatibility headers: one source that builds for both vendors, from the same table as `convert`.

mod declarations;
mod frame;
pub mod macros;
pub mod naming;
pub mod neutral_uses;
pub mod parts;
pub mod selection;
pub mod shims;
mod wrappers;

use crate::base::Vendor;
use crate::table::{Row, Table};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Style {
    /// The code is written in CUDA's names
    Cuda,
    /// The code is written in HIP's names
    Hip,
    /// Neutral names that start with --prefix
    Prefix,
    /// Aliases and inline functions in --namespace, with no macros
    Namespace,
    /// A struct for each vendor, of types, constants and static functions
    Traits,
}

impl Style {
    /// The vendor whose names and signatures the header follows.
    pub fn model(self) -> Vendor {
        if self == Style::Hip { Vendor::Hip } else { Vendor::Cuda }
    }

    pub fn is_neutral(self) -> bool {
        !matches!(self, Style::Cuda | Style::Hip)
    }

    fn has_macros(self) -> bool {
        !matches!(self, Style::Namespace | Style::Traits)
    }
}

const OWN_MEMBERS: [&str; 3] = ["launch", "check", "version"];

pub struct Header<'a> {
    pub style: Style,
    /// The prefix or the namespace.
    pub stem: &'a str,
    pub backend_macro: Option<&'a str>,
    /// The command that writes this header.
    pub command: &'a str,
    /// The model vendor's rows.
    pub table: &'a Table,
    pub selection: &'a selection::Selection,
}

/// A row under the name that the code calls it.
pub struct Entry<'a> {
    pub name: String,
    row: &'a Row,
}

impl<'a> Header<'a> {
    /// The header at a path, and its parts beside it.
    pub fn files(&self, path: &Path) -> BTreeMap<PathBuf, String> {
        let main = path.file_name().unwrap_or_default().to_string_lossy();
        let part = |part: &&str| (path.with_file_name(parts::path(&main, part)), self.text(part, &main));
        self.selection.parts.iter().map(part).chain([(path.into(), self.text(parts::MAIN, &main))]).collect()
    }

    fn text(&self, part: &str, main: &str) -> String {
        let (mut entries, is_main) = (self.entries(), part == parts::MAIN);
        entries.retain(|entry| *self.selection.parts.get(parts::of(entry.row)).unwrap_or(&parts::MAIN) == part);
        let opening = if is_main { frame::opening(self) } else { format!("#pragma once\n\n#include \"{main}\"\n") };
        let mut text = format!("{}. To regenerate: {}\n{opening}", crate::base::generated::MARKER, self.command);
        for (vendor, condition) in
            [(Vendor::Hip, "#if defined(GPUPORT_USE_HIP)"), (Vendor::Cuda, "#elif defined(GPUPORT_USE_CUDA)")]
        {
            let body = if !is_main {
                macros::names(self, &entries, vendor)
            } else if self.style.has_macros() {
                macros::body(self, &entries, vendor)
            } else {
                declarations::body(self, &entries, vendor)
            };
            let condition =
                if self.style.has_macros() { condition.into() } else { frame::condition_without_macros(self, vendor) };
            text += &format!(
                "\n{condition}\n\n{}{}{body}",
                frame::includes(self, &entries, vendor),
                frame::helpers(self, &entries, vendor, &body)
            );
        }
        text + &if is_main { frame::closing() } else { "\n#endif\n".into() }
    }

    /// In order of topic. Of rows that get one name, the first has it.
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

    /// What the model vendor's type or constant is for `vendor`.
    fn spelled_for(&self, vendor: Vendor, text: &str) -> String {
        let converted = |ident: &str| {
            self.table.get(ident.as_bytes()).filter(|row| row.kind != crate::table::Kind::Field)?.to.clone()
        };
        if vendor == self.style.model() { text.into() } else { crate::base::spelling::map_identifiers(text, converted) }
    }
}

/// Joins lines under their topics, and under the conditions that they need.
fn sections<'a>(lines: impl Iterator<Item = (&'a Entry<'a>, String, String)>) -> String {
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

/// The text of the compile error for a name with no counterpart.
fn explanation(entry: &Entry, vendor: Vendor) -> String {
    let help = entry.row.help.as_ref().map(|help| format!(": {help}")).unwrap_or_default();
    let text = format!("{} has no counterpart in {vendor}{help}", entry.row.name);
    text.replace(|c: char| c.is_control() || "\"\\?".contains(c), " ")
}
