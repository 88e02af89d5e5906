//! A baseline lists the findings that a project has accepted. It knows them by their line's text, so lines may move.

use crate::base::{Diagnostic, Result, normalize, relative, with_slashes};
use crate::rules;
use crate::tree::config::Document;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const FORMAT_VERSION: u32 = 1;

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    version: u32,
    findings: Vec<Entry>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    /// The path is relative to the baseline's folder.
    path: String,
    rule: String,
    /// The line's text is stored without whitespace.
    code: String,
}

pub struct Baseline {
    path: PathBuf,
    here: PathBuf,
    counts: BTreeMap<Entry, usize>,
}

impl Baseline {
    pub fn empty(path: &Path, here: &Path) -> Baseline {
        Baseline { path: normalize(&here.join(path)), here: here.into(), counts: BTreeMap::new() }
    }

    pub fn read(path: &Path, here: &Path) -> Result<Baseline> {
        let document = Document::read(path)?;
        let advice = "correct it, or delete it and run `gpuport check` with --update-baseline";
        let stored: Stored = serde_json::from_str(&document.text)
            .map_err(|error| document.mistake_on_line(error.line().max(1), &error.to_string(), advice))?;
        let line_of = |text: &str| document.text.lines().position(|line| line.contains(text)).unwrap_or(0) + 1;
        if stored.version != FORMAT_VERSION {
            return Err(document.mistake_on_line(
                line_of("\"version\""),
                &format!("this gpuport reads version {FORMAT_VERSION}"),
                "upgrade gpuport",
            ));
        }
        let mut baseline = Baseline::empty(path, here);
        for entry in stored.findings {
            if rules::lint_named(&entry.rule).is_none() {
                let message = format!("unknown rule `{}`", entry.rule);
                return Err(document.mistake_on_line(
                    line_of(&format!("\"{}\"", entry.rule)),
                    &message,
                    &crate::rules::suggest_lint(&entry.rule),
                ));
            }
            *baseline.counts.entry(entry).or_default() += 1;
        }
        Ok(baseline)
    }

    fn place(&self, path: &Path) -> String {
        with_slashes(&relative(self.path.parent().unwrap_or(&self.here), &normalize(&self.here.join(path))))
    }

    fn entry(&self, diagnostic: &Diagnostic) -> Entry {
        let code = diagnostic.excerpt.text.split_whitespace().collect();
        Entry { path: self.place(Path::new(&diagnostic.path)), rule: diagnostic.rule.into(), code }
    }

    /// Each entry of the baseline removes at most one diagnostic. The result is the number removed.
    pub fn filter(mut self, diagnostics: &mut Vec<Diagnostic>) -> usize {
        let before = diagnostics.len();
        diagnostics.retain(|diagnostic| {
            let entry = self.entry(diagnostic);
            self.counts.get_mut(&entry).filter(|count| **count > 0).map(|count| *count -= 1).is_none()
        });
        before - diagnostics.len()
    }

    /// This replaces the entries of the files that were checked, and drops those of files that are gone.
    pub fn update<'a>(&mut self, checked: impl Iterator<Item = &'a Path>, diagnostics: &[Diagnostic]) -> Result<()> {
        let checked: std::collections::BTreeSet<_> = checked.map(|path| self.place(path)).collect();
        self.counts.retain(|entry, _| !checked.contains(&entry.path) && self.path.with_file_name(&entry.path).exists());
        for diagnostic in diagnostics {
            *self.counts.entry(self.entry(diagnostic)).or_default() += 1;
        }
        let findings =
            self.counts.iter().flat_map(|(entry, &count)| std::iter::repeat_n(entry.clone(), count)).collect();
        let text =
            serde_json::to_string_pretty(&Stored { version: FORMAT_VERSION, findings }).unwrap_or_default() + "\n";
        crate::tree::output::files::write_named(&self.path, text.as_bytes())
    }
}
