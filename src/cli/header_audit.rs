//! `check` audits each header that `gpuport header` wrote, by making it again with the command on its first line.

use super::header::{Generated, recorded};
use crate::base::general_lints::STALE_GENERATED;
use crate::base::generated::{holds, is_generated};
use crate::base::{Diagnostic, Finding, Result, Severity, as_argument, normalize};
use crate::lower::modes::Destination;
use crate::tree::config::Config;
use crate::tree::output::files::read_if_present;
use crate::tree::toolkit::about_files;
use crate::tree::walk::current_folder;
use bstr::ByteSlice;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The result has the diagnostics that the generated headers add to the `known` ones of the sources.
pub fn audit_all(
    headers: &BTreeSet<PathBuf>,
    sources: &[PathBuf],
    known: &[Diagnostic],
    config: &Config,
) -> Result<Vec<Diagnostic>> {
    let here = current_folder()?;
    let place = |path: &Path| normalize(&here.join(path));
    let key = |found: &Diagnostic| (place(found.path.as_ref()), found.line, found.column, found.rule);
    let mut added = Vec::new();
    for header in headers.iter().map(|file| behind_shim(file)).collect::<Result<BTreeSet<_>>>()? {
        added.extend(audit(&header, &here, config)?);
    }
    if !added.is_empty() {
        let (checked, mut seen) =
            (BTreeSet::from_iter(sources.iter().map(|path| place(path))), BTreeSet::from_iter(known.iter().map(key)));
        let is_wanted =
            |found: &Diagnostic| found.severity == Severity::Error && checked.contains(&place(found.path.as_ref()));
        added.retain(|found| (found.rule == STALE_GENERATED.name || is_wanted(found)) && seen.insert(key(found)));
    }
    Ok(added)
}

/// A shim leads to the header that it includes. Any other file stands for itself.
fn behind_shim(file: &Path) -> Result<PathBuf> {
    let text = read_if_present(file)?
        .filter(|text| is_generated(text) && text.contains_str("#include_next"))
        .unwrap_or_default();
    let included = text.lines().find_map(|line| line.strip_prefix(b"#include \"")?.strip_suffix(b"\"")?.to_path().ok());
    Ok(included.map_or(file.into(), |included| normalize(&file.with_file_name(included))))
}

/// This reports what no header can bridge, and the generated files that are out of date.
fn audit(header: &Path, here: &Path, config: &Config) -> Result<Vec<Diagnostic>> {
    let Some((arguments, folder)) = recorded(header)? else { return Ok(Vec::new()) };
    let Generated { files, mut diagnostics, names, .. } = arguments.generate(&folder, here)?;
    let is_recorded = config.target == Some(Destination::Neutral) && config.folder.as_ref() == Some(&folder);
    let place = if folder == here { String::new() } else { format!(" in {}", as_argument(here, &folder)) };
    let help = format!("run `{}`{place}", if is_recorded { "gpuport convert .".into() } else { arguments.command()? });
    for (path, text) in files {
        let existing = read_if_present(&path)?;
        let (had, has) = (words(existing.as_deref().unwrap_or_default()), words(text.as_bytes()));
        let lacking = names.iter().find(|name| has.contains(name.as_bytes()) && !had.contains(name.as_bytes()));
        // A header that another version wrote still works.
        let (fault, is_error) = match (&existing, lacking) {
            (Some(existing), _) if holds(existing, &text) => continue,
            (None, _) => ("is missing".into(), true),
            (_, Some(name)) => (format!("lacks `{name}`"), true),
            _ => ("is out of date".into(), is_recorded),
        };
        let severity = if is_error { Severity::Error } else { Severity::Warning };
        let finding = |name: &str| Finding {
            help: help.clone(),
            severity,
            ..Finding::new(&STALE_GENERATED, 0..0, format!("{name} {fault}"))
        };
        diagnostics.extend(about_files(vec![path], finding, &config.options(arguments.style.model()))?);
    }
    Ok(diagnostics)
}

fn words(text: &[u8]) -> BTreeSet<&[u8]> {
    text.split(|&byte| !crate::base::is_identifier_byte(byte)).collect()
}
