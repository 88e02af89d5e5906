//! The one pure function behind every command: a file's bytes in, edits and findings out.

pub mod backends;
mod choices;
pub mod comments;
mod meaning;
mod pass;
pub mod project;
mod types;
mod unit;

pub use choices::Choices;
pub use meaning::Meaning;
pub use pass::Pass;
pub use types::Type;
pub use unit::Unit;

use crate::base::diagnostic::{Diagnostic, Finding, locate};
use crate::base::edit::Edits;
use crate::base::language::Language;
use crate::lower::options::Options;
use crate::lower::options::Purpose;
use crate::model::project::Context;
use crate::rules;
use crate::rules::already_ported::{self, Evidence};
use crate::syntax::{Source, TokenKind};
use crate::table::{Kind, Row, Table};
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// A word or header name that has a row.
#[derive(Clone, Copy)]
pub struct Hit<'a> {
    pub at: usize,
    pub row: &'a Row,
}

impl Hit<'_> {
    /// Whether the other vendor spells it differently.
    pub fn is_renamed(&self, source: &Source) -> bool {
        let spelling =
            if self.row.kind == Kind::Header { source.header_path(self.at) } else { source.spelling(self.at) };
        self.row.to.as_ref().is_some_and(|to| to.as_bytes() != spelling)
    }

    /// Whether no project would choose this name by chance.
    pub fn is_distinctive(&self, source: &Source) -> bool {
        let name = source.spelling(self.at);
        name.starts_with(b"__")
            || name.starts_with(b"cu")
            || name.starts_with(b"hip")
            || name.iter().any(u8::is_ascii_uppercase)
    }
}

/// The hits of some words, and of all header names.
pub fn find_hits<'a>(source: &Source, words: impl Iterator<Item = usize>, table: &'a Table) -> Vec<Hit<'a>> {
    let mut hits: Vec<_> = words.filter_map(|at| Some(Hit { at, row: table.get(source.spelling(at))? })).collect();
    hits.extend(source.header_names().filter_map(|at| Some(Hit { at, row: table.header(source.header_path(at))? })));
    hits.sort_by_key(|hit| hit.at);
    debug_assert!(hits.iter().all(|hit| matches!(source.kind(hit.at), TokenKind::Word | TokenKind::HeaderName)));
    hits
}

/// What the build must add for a converted file.
#[derive(Clone, Default, PartialEq)]
pub struct BuildNeeds {
    /// The macros that choose the target's branches.
    pub defines: BTreeSet<String>,
    /// The target's libraries for calls that needed none before.
    pub libraries: BTreeSet<&'static str>,
    /// A file named as plain C++ has device code.
    pub has_kernels_in_cpp: bool,
    /// The oldest C++ standard that will do, like 17.
    pub standard: u8,
}

#[derive(Default)]
pub struct Analysis {
    pub edits: Edits,
    /// In order of offset.
    pub findings: Vec<Finding>,
    /// The support headers that the edits include.
    pub support: BTreeSet<String>,
    /// The keys of the rows in use, unless the purpose is to convert.
    pub names: BTreeSet<String>,
    /// How many uses of the API convert.
    pub converted: usize,
    pub build: BuildNeeds,
}

/// Runs `work` on a file that can be read. It fails with the offset of a fault.
///
/// A fault in gpuport leaves the file as it is, and is reported like any other finding.
pub fn attempt(text: &[u8], work: impl FnOnce() -> Result<Analysis, usize>) -> Analysis {
    let only = |finding| Analysis { findings: vec![finding], ..Analysis::default() };
    if let Some(finding) = rules::unreadable::check(text) {
        return only(finding);
    }
    let result = catch_unwind(AssertUnwindSafe(work)).unwrap_or(Err(0));
    result.unwrap_or_else(|offset| only(rules::unreadable::internal_error(offset)))
}

pub fn analyze(text: &[u8], language: Language, options: &Options, context: &Context) -> Analysis {
    let run = |choices: &Choices| {
        let unit = Unit::new(text, language, options, choices);
        let mut pass = Pass::new(&unit, options, context, choices);
        rules::run(&mut pass);
        (rules::choose(&pass), pass.finish())
    };
    attempt(text, || {
        if crate::table::support::is_generated(text) {
            return Ok(Analysis::default());
        }
        let analysis = match run(&Choices::default()) {
            (choices, _) if choices != Choices::default() => run(&choices).1?,
            (_, analysis) => analysis?,
        };
        let stays = context.already_ported != Evidence::None && options.purpose == Purpose::Convert;
        Ok(if stays { already_ported::leave_alone(analysis, context.already_ported, options) } else { analysis })
    })
}

impl Analysis {
    /// The findings, at their lines in the original text.
    pub fn diagnostics_before(&mut self, path: &str, text: &[u8]) -> Vec<Diagnostic> {
        locate(path, text, std::mem::take(&mut self.findings))
    }

    /// The findings, at their lines in the converted text.
    pub fn diagnostics_after(&mut self, path: &str, converted: &[u8]) -> Vec<Diagnostic> {
        let mut findings = std::mem::take(&mut self.findings);
        let lengths: Vec<_> = findings.iter().map(|finding| finding.span.len()).collect();
        self.edits.shift(findings.iter_mut().map(|finding| &mut finding.span.start));
        for (finding, length) in findings.iter_mut().zip(lengths) {
            finding.span.end = finding.span.start + length;
        }
        locate(path, converted, findings)
    }
}
