//! A fix is an insertion that clang proposes, and that only spells out what nvcc took the code to mean.

use super::messages::file_at;
use crate::base::{Edit, Edits, Result};
use crate::table::facts::COMPILER_ERROR;
use crate::tree::output::Change;
use crate::tree::walk::Tree;
use regex::Regex;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fix {
    file: usize,
    line: usize,
    /// The column counts bytes, from 1.
    column: usize,
    /// Of two fixes at one place, the earlier goes first.
    order: usize,
    text: String,
}

static FIX_IT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r#"^fix-it:"(?<file>[^"\\]*)":\{(?<start>(?<line>\d+):(?<column>\d+))-(?<end>\d+:\d+)\}:"(?<text>[^"\\]*)"$"#,
    )
    .expect("it is valid")
});

/// The log is of one compilation. The fixes of an error are taken all together, or not at all.
pub fn in_log(log: &str, folder: &Path, tree: &Tree) -> Vec<Fix> {
    let lines = Vec::from_iter(log.lines());
    let is_safe = |line: &str| COMPILER_ERROR.iter().any(|known| known.is_fixable && line.contains(known.mark));
    let fix = |(order, line): (usize, &&str)| {
        let found = FIX_IT.captures(line).filter(|found| found["start"] == found["end"])?;
        let file = file_at(&folder.join(&found["file"]), tree).filter(|&file| tree.asked_for(file).is_some())?;
        Some(Fix {
            file,
            line: found["line"].parse().ok()?,
            column: found["column"].parse().ok()?,
            order,
            text: found["text"].into(),
        })
    };
    let errors = lines.chunk_by(|_, next| !next.contains(" error: ") && !next.contains(" warning: "));
    let of_error = |error: &[&str]| {
        error.iter().filter(|line| line.starts_with("fix-it:")).enumerate().map(fix).collect::<Option<Vec<_>>>()
    };
    errors.filter(|error| error[0].contains(" error: ") && is_safe(error[0])).filter_map(of_error).flatten().collect()
}

/// A template that is used in several ways may get different proposals for one place. Then it gets none in that file.
pub fn changes(fixes: &BTreeSet<Fix>, tree: &Tree) -> Result<Vec<Change>> {
    let (all, mut changes) = (Vec::from_iter(fixes), Vec::new());
    for fixes in all.chunk_by(|left, right| left.file == right.file) {
        let target = tree.target(fixes[0].file);
        let text = target.read()?;
        let ends = memchr::memchr2_iter(b'\n', b'\r', &text).filter(|&at| !text[at..].starts_with(b"\r\n"));
        let starts = Vec::from_iter([0].into_iter().chain(ends.map(|at| at + 1)));
        let edit = |fix: &&Fix| {
            let offset = starts.get(fix.line.checked_sub(1)?)? + fix.column.checked_sub(1)?;
            (offset <= text.len()).then(|| (0, Edit { span: offset..offset, text: fix.text.clone().into() }))
        };
        let is_clear = fixes
            .windows(2)
            .all(|pair| (pair[0].line, pair[0].column, pair[0].order) != (pair[1].line, pair[1].column, pair[1].order));
        if let Some(edits) = fixes.iter().map(edit).collect::<Option<_>>().filter(|_| is_clear) {
            changes.push(Change {
                path: target.path.clone(),
                renamed: None,
                edits: Edits::of_groups(edits).0,
                before: Some(text),
            });
        }
    }
    Ok(changes)
}
