//! This module turns what compilers print into diagnostics at the user's lines.

use super::process::Ending;
use crate::base::general_lints::COMPILE_ERROR;
use crate::base::{Diagnostic, Finding, Result, Severity, locate};
use crate::lower::Options;
use crate::model::project::Project;
use crate::table::facts::COMPILER_ERROR;
use crate::tree::walk::Tree;
use bstr::ByteSlice;
use regex::Regex;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Error {
    file: usize,
    line: usize,
    column: usize,
    message: String,
}

/// The pattern matches `file:1:2`, `file(1)` and `line 1 of file`, as clang, gcc and nvcc write them.
static PLACE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:In file included from |\s+from )?(?<file>[^ ].*?)(?::(?<line>\d+)(?::(?<column>\d+))?[:,]|\((?<edg>\d+)\):)|at line (?<at>\d+) of (?<of>.*?)$").expect("it is valid")
});

/// The result is None for a support file, and for a path that the tree doesn't list.
pub fn file_at(path: &Path, tree: &Tree) -> Option<usize> {
    let path = std::fs::canonicalize(path).ok()?;
    let is_users = !path.parent().is_some_and(|folder| folder.ends_with(crate::base::generated::FOLDER));
    tree.files.binary_search_by(|file| file.path.as_os_str().cmp(path.as_os_str())).ok().filter(|_| is_users)
}

/// An error that has no place in the tree is reported at the start of the translation unit.
pub fn errors(ending: Ending, folder: &Path, tree: &Tree, unit: usize, limit: Duration) -> Vec<Error> {
    let whole = |message: String| Error { file: unit, line: 1, column: 1, message };
    let log = match ending {
        Ending::Passed => return Vec::new(),
        Ending::Stopped => {
            return vec![whole(format!(
                "the compiler was stopped after {} s; --time-limit sets that",
                limit.as_secs()
            ))];
        }
        Ending::Failed(log) => log,
    };
    let lines = Vec::from_iter(log.lines());
    let place = |line: &&str| {
        let found = PLACE.captures(line)?;
        let number = |names: &[&str]| names.iter().find_map(|name| found.name(name)?.as_str().parse().ok());
        let file = file_at(&folder.join(found.name("file").or(found.name("of"))?.as_str()), tree)?;
        Some((file, number(&["line", "edg", "at"])?, number(&["column"]).unwrap_or(1)))
    };
    let message = |line: &str| {
        line.split_once("error: ")
            .or(line.split_once("error   : "))
            .filter(|_| !line.starts_with(' ') && !line.contains("too many errors"))
            .map(|(_, message)| message.to_owned())
    };
    let error = |(index, line): (usize, &&str)| {
        let message = message(line)?;
        // An error inside an SDK's header is followed by how the user's code got there, or preceded by its includes.
        let after = lines[index + 1..].iter().take_while(|line| !line.contains("error"));
        let before = lines[..index].iter().rev().take_while(|line| line.contains(" from "));
        Some(match std::iter::once(line).chain(after).chain(before).find_map(place) {
            Some((file, line, column)) => Error { file, line, column, message },
            None => whole(message),
        })
    };
    let errors = Vec::from_iter(lines.iter().enumerate().filter_map(error));
    if errors.is_empty() {
        vec![whole(
            lines
                .iter()
                .find(|line| !line.trim().is_empty())
                .map_or("the compiler failed, and printed nothing".into(), |&line| line.into()),
        )]
    } else {
        errors
    }
}

fn help_for(message: &str, options: &Options) -> Option<String> {
    let quoted = message.split(['\'', '"']).skip(1).step_by(2).chain(message.split(':').take(1));
    let mut rows = quoted.filter_map(|name| {
        options.goal.table.get(name.as_bytes()).or(options.goal.table.exact_header(name.as_bytes()))
    });
    let row = rows.find(|row| {
        row.kind != crate::table::Kind::Field && (row.to.as_deref() != Some(&row.name) || row.support.is_some())
    })?;
    let (name, source, target) = (&row.name, options.goal.source(), options.goal.target);
    Some(match (&row.to, &row.help) {
        (Some(_), _) => format!("`{name}` is {source}'s: `gpuport convert --to {}` ports it", target.key()),
        (None, help) => format!(
            "`{name}` has no counterpart in {target}{}",
            help.as_ref().map(|help| format!(": {help}")).unwrap_or_default()
        ),
    })
}

/// A message that repeats in a file gives only one diagnostic.
pub fn diagnostics(
    mut errors: Vec<Error>,
    tree: &Tree,
    project: &Project,
    options: &Options,
) -> Result<Vec<Diagnostic>> {
    errors.sort();
    let mut seen = BTreeSet::new();
    errors.retain(|error| seen.insert((error.file, error.message.clone())));
    let mut diagnostics = Vec::new();
    for errors in errors.chunk_by(|left, right| left.file == right.file) {
        let (file, here) = (errors[0].file, crate::tree::walk::current_folder()?);
        let path = tree.files[file].path.clone();
        let target = tree.sources.get(&file).cloned().unwrap_or(crate::tree::walk::Target {
            shown: crate::base::relative(&here, &path),
            path,
            text: None,
        });
        let text = target.read()?;
        let known = crate::lower::analyze(
            &text,
            tree.files[file].language,
            options,
            &project.context(file, Default::default()),
            &Default::default(),
        )
        .diagnostics_before("", &text);
        let starts = Vec::from_iter([0].into_iter().chain(text.find_iter("\n").map(|at| at + 1)));
        let finding = |error: &Error| {
            let start = starts.get(error.line.saturating_sub(1)).map_or(0, |&start| {
                start + (error.column.max(1) - 1).min(text[start..].find("\n").unwrap_or(text.len() - start))
            });
            let length = text[start..].iter().take_while(|&&byte| crate::base::is_identifier_byte(byte)).count();
            let mut finding = Finding::new(
                &COMPILE_ERROR,
                start..start + length,
                format!("{}: {}", options.goal.target.compiler(), error.message),
            );
            let cause = known.iter().find(|known| known.line == error.line && known.severity != Severity::Note);
            finding.help(
                cause
                    .map(|cause| format!("{}: {}", cause.message, cause.help))
                    .or_else(|| {
                        COMPILER_ERROR
                            .iter()
                            .find(|known| error.message.contains(known.mark))
                            .map(|known| known.help.into())
                    })
                    .or_else(|| help_for(&error.message, options)),
            );
            finding
        };
        let mut findings = Vec::from_iter(errors.iter().map(finding));
        findings.sort_by_key(|finding| finding.span.start);
        diagnostics.extend(locate(&target.name(), &text, findings));
    }
    Ok(diagnostics)
}
