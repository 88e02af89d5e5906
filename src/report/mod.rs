//! This layer prints diagnostics and pages. It analyses nothing.

pub mod html;
mod machine;
pub mod manual;
pub mod statistics;
mod terminal;

use crate::base::{Diagnostic, Severity, counted};
use std::collections::BTreeMap;
use std::io::{self, Write};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Each diagnostic with its source line
    Full,
    /// One line each
    Concise,
    /// One JSON object
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

/// `details` holds further fields for the JSON format's object.
pub fn print(
    out: &mut dyn Write,
    format: Format,
    diagnostics: &[Diagnostic],
    details: serde_json::Value,
) -> io::Result<()> {
    let mut out = io::BufWriter::new(out);
    match format {
        Format::Full => folded(diagnostics).iter().try_for_each(|diagnostic| terminal::full(&mut out, diagnostic))?,
        Format::Concise => {
            folded(diagnostics).iter().try_for_each(|diagnostic| terminal::concise(&mut out, diagnostic))?
        }
        Format::Github => diagnostics.iter().try_for_each(|diagnostic| machine::github(&mut out, diagnostic))?,
        Format::Json => machine::json(&mut out, diagnostics, details)?,
        Format::Sarif => machine::sarif(&mut out, diagnostics)?,
    }
    out.flush()
}

/// A person reads a note that repeats only once.
fn folded(diagnostics: &[Diagnostic]) -> Vec<Diagnostic> {
    let is_note = |it: &Diagnostic| it.severity == Severity::Note;
    let mut counts =
        BTreeMap::from_iter(tally(diagnostics.iter().filter(|it| is_note(it)).map(|it| (it.rule, &it.message))));
    let fold = |it| match (is_note(it), it) {
        (false, _) => Some(Diagnostic::clone(it)),
        (true, Diagnostic { rule, message, .. }) => counts.remove(&(*rule, message)).map(|count| {
            let others =
                if count > 1 { format!(", here and in {}", counted(count - 1, "more place")) } else { String::new() };
            Diagnostic { message: format!("{message}{others}"), ..it.clone() }
        }),
    };
    diagnostics.iter().filter_map(fold).collect()
}

pub fn has_errors(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
}

/// The commonest key comes first.
pub fn tally<K: Ord>(keys: impl Iterator<Item = K>) -> Vec<(K, usize)> {
    let mut counts = BTreeMap::new();
    keys.for_each(|key| *counts.entry(key).or_insert(0) += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counts
}

/// Each severity that occurs gets a line, like `3 errors: warp-mask (2), arch-gate (1)`.
pub fn summary(diagnostics: &[Diagnostic]) -> String {
    let line = |severity: Severity| {
        let rules = tally(diagnostics.iter().filter(|found| found.severity == severity).map(|found| found.rule));
        let total = rules.iter().map(|(_, count)| count).sum();
        let rules: Vec<_> = rules.iter().map(|(rule, count)| format!("{rule} ({count})")).collect();
        (total > 0).then(|| format!("{}: {}\n", counted(total, severity.name()), rules.join(", ")))
    };
    [Severity::Error, Severity::Warning, Severity::Note].into_iter().filter_map(line).collect()
}

/// These errors are in code that a build didn't compile, so they don't fail it.
pub fn unbuilt(errors: &[Diagnostic]) -> String {
    if errors.is_empty() {
        return String::new();
    }
    format!(
        "The build didn't compile {} that won't port. `gpuport check` lists them.\n",
        counted(errors.len(), "more line")
    )
}
