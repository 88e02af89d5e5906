//! Exclusions come from `--exclude`, and from `exclude` in `gpuport.toml`.

use crate::base::{normalize, with_slashes};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use std::path::Path;

/// The patterns have the syntax of `.gitignore`, and apply under one folder.
#[derive(Clone)]
pub struct Exclusions {
    matcher: Gitignore,
    /// Each pair has a pattern as the user wrote it, and as the matcher has it.
    patterns: Vec<(String, String)>,
}

impl Exclusions {
    /// A pattern may also be a path from `here`, and may have Windows' backslashes.
    pub fn new(folder: &Path, here: &Path, patterns: &[String]) -> Result<Exclusions, String> {
        let patterns =
            Vec::from_iter(patterns.iter().map(|pattern| (pattern.clone(), as_pattern(pattern, folder, here))));
        let mut builder = GitignoreBuilder::new(folder);
        for (_, pattern) in &patterns {
            builder.add_line(None, pattern).map_err(|error| error.to_string())?;
        }
        Ok(Exclusions { matcher: builder.build().map_err(|error| error.to_string())?, patterns })
    }

    /// The result has the deciding pattern as the user wrote it, and says whether that excludes the path.
    pub fn decide(&self, path: &Path, is_folder: bool) -> Option<(&str, bool)> {
        if self.patterns.is_empty() || !path.starts_with(self.matcher.path()) {
            return None;
        }
        let found = self.matcher.matched_path_or_any_parents(path, is_folder);
        let (written, _) = self
            .patterns
            .iter()
            .find(|(_, pattern)| found.inner().is_some_and(|glob| glob.original() == pattern.trim_end()))?;
        Some((written, found.is_ignore()))
    }

    /// A pattern that was a path from elsewhere is given relative to the folder.
    pub fn as_written_in_folder(&self) -> impl Iterator<Item = &str> {
        self.patterns.iter().map(|(_, pattern)| pattern.as_str())
    }

    pub fn patterns(&self) -> impl Iterator<Item = &str> {
        self.patterns.iter().map(|(written, _)| written.as_str())
    }
}

fn as_pattern(written: &str, folder: &Path, here: &Path) -> String {
    let is_escape = |at: usize| written[at + 1..].starts_with(['#', '!', ' ', '[', ']', '?']);
    let pattern =
        String::from_iter(written.char_indices().map(|(at, c)| if c == '\\' && !is_escape(at) { '/' } else { c }));
    let path = normalize(&here.join(&pattern));
    let real = path
        .ancestors()
        .find_map(|existing| Some(existing.canonicalize().ok()?.join(path.strip_prefix(existing).ok()?)));
    let inner = [Some(&path), real.as_ref()].into_iter().flatten().find_map(|path| path.strip_prefix(folder).ok());
    match inner.filter(|_| Path::new(&pattern).is_absolute() || pattern.starts_with("../")) {
        Some(inner) if inner.as_os_str().is_empty() => "*".into(),
        Some(inner) => format!("/{}", with_slashes(inner)),
        None => pattern.strip_prefix("./").unwrap_or(&pattern).into(),
    }
}
