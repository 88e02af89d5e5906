//! Which rows a header holds.

use super::{Style, naming};
use crate::base::Diagnostic;
use crate::base::failure::Result;
use crate::lower::options::Options;
use crate::lower::options::Purpose;
use crate::model::analyze;
use crate::model::project::map_files;
use crate::syntax::Source;
use crate::table::{Kind, Row, Table};
use crate::tree::walk::Tree;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Selection {
    /// Keys of the model vendor's table.
    pub names: BTreeSet<String>,
    /// Support headers that no row names.
    pub support: BTreeSet<String>,
    /// The header is for whole libraries, not for certain sources.
    pub is_general: bool,
}

/// The library that `--library` knows a row by. The runtime's headers also declare the device's functions.
pub fn library_of(row: &Row) -> &str {
    let is_api = row.name.starts_with(|c: char| c != '_' && c != 'a') && row.to.as_deref() != Some(&row.name);
    if row.library == "runtime" && !is_api && row.kind != Kind::Header { "device" } else { &row.library }
}

impl Selection {
    pub fn add_libraries(&mut self, table: &Table, libraries: &[&str]) {
        let is_wanted = |row: &Row| match row.kind {
            // A macro for one of these would change the meaning of the vendor's own headers, or of any struct.
            Kind::Guard | Kind::Version | Kind::Keyword | Kind::Header => false,
            Kind::Field => row.name == "hipDeviceProp_t.gcnArchName",
            // ROCm's headers for these two formats cannot be included together.
            _ if row.header.as_ref().is_some_and(|header| header.contains("_fp4") || header.contains("_fp6")) => false,
            _ if row.to.is_none() => {
                row.kind == Kind::Function && ["cuda", "hip"].iter().any(|start| row.name.starts_with(start))
            }
            _ => !row.removed && row.support.as_deref() != Some("launch"),
        };
        let is_index = |row: &Row| {
            row.to.as_ref().is_some_and(|to| to.contains("Idx.") || to.contains("Dim.")) || row.name == "wall_clock64"
        };
        let rows =
            table.rows().filter(|(_, row)| is_wanted(row) && (libraries.contains(&library_of(row)) || is_index(row)));
        self.names.extend(rows.map(|(name, _)| name.to_owned()));
        self.is_general = true;
    }

    /// Adds what a tree uses, and returns what no header can bridge.
    pub fn add_tree(&mut self, tree: &Tree, options: &Options, style: Style, stem: &str) -> Result<Vec<Diagnostic>> {
        let options = &Options { purpose: Purpose::Header, ..options.clone() };
        let rows = options.table.rows().filter(|(_, row)| !naming::is_common(row) && row.kind != Kind::Field);
        let mut neutral: FxHashMap<Vec<u8>, &Row> = FxHashMap::default();
        for (_, row) in rows.take_while(|_| style.is_neutral()) {
            let known = neutral.entry(naming::name_in(style, stem, row).into()).or_insert(row);
            *known = if known.to.is_none() || row.name.ends_with("_t") && row.to.is_some() { row } else { known };
        }
        let sources = Vec::from_iter(tree.sources.keys().copied());
        let project = tree.project(&sources, options)?;
        let active = Vec::from_iter(sources.into_iter().filter(|&file| style.is_neutral() || !project.is_inert(file)));
        let results = map_files(&active, |file| {
            let (target, language) = (&tree.sources[&file], tree.files[file].language);
            let text = target.read()?;
            let mut analysis = analyze(&text, language, options, &project.context(file));
            if style.is_neutral() && !crate::table::support::is_generated(&text) {
                add_neutral_uses(&Source::new(&text), &neutral, style, options, &mut analysis);
            }
            Ok((analysis.diagnostics_before(&target.name(), &text), analysis.names, analysis.support))
        });
        let mut diagnostics = Vec::new();
        for (found, names, support) in results.into_iter().collect::<Result<Vec<_>>>()? {
            diagnostics.extend(found);
            self.names.extend(names);
            self.support.extend(support);
        }
        Ok(diagnostics)
    }
}

fn add_neutral_uses(
    source: &Source,
    neutral: &FxHashMap<Vec<u8>, &Row>,
    style: Style,
    options: &Options,
    analysis: &mut crate::model::Analysis,
) {
    let has_using = source.words().any(|(at, word)| {
        word == b"using" && source.spelling(at + 1) == b"namespace" && source.spelling(at + 2) != b"std"
    });
    for (at, word) in source.words() {
        let is_qualified = source.is_qualified(at) && source.spelling(at - 2) != b"std";
        let Some(row) = neutral
            .get(word)
            .filter(|_| !matches!(word, b"launch" | b"check" | b"version")) // the header's own conveniences
            .filter(|_| style == Style::Prefix || is_qualified || has_using && !source.is_member_access(at))
        else {
            continue;
        };
        if row.to.is_none() && (style == Style::Prefix || is_qualified) {
            let message = format!(
                "`{}` stands for `{}`, which has no counterpart in {}",
                source.shown(at),
                row.name,
                options.target
            );
            let mut finding =
                crate::base::diagnostic::Finding::new(&crate::rules::names::UNSUPPORTED_NAME, source.span(at), message);
            finding.help(row.help.as_ref());
            analysis.findings.push(finding);
        }
        analysis.names.insert(row.name.clone());
    }
    analysis.findings.sort_by_key(|finding| finding.span.start);
}
