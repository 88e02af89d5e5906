//! This module takes one run back.

use super::files::{Attributes, read_if_present, remove_temporaries, write_atomically};
use super::journal::{self, Entry, Record};
use crate::base::generated::FOLDER;
use crate::base::{OnFile, Result, refuse, relative};
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

/// This restores a record's files, removes the record, and returns how many it restored. `force` discards later edits.
pub fn restore(record: Record, here: &Path, force: bool) -> Result<usize> {
    let mut pending = pending_entries(&record, here, force)?;
    // Originals come back before their renamed copies go.
    pending.sort_by_key(|entry| entry.before.is_none());
    for entry @ Entry { path, .. } in &pending {
        if entry.before.is_none() {
            fs::remove_file(path).on_file("remove", path)?;
        } else {
            let attributes = if path.exists() { Attributes::of(path) } else { entry.attributes };
            write_atomically(path, &record.original(entry)?, attributes)?;
        }
    }
    let is_supports =
        |folder: &&Path| folder.strip_prefix(&record.tree).is_ok_and(|inner| inner.iter().any(|part| part == FOLDER));
    let folders = BTreeSet::from_iter(record.entries.iter().filter_map(|entry| entry.path.parent()));
    for folder in folders.into_iter().rev() {
        remove_temporaries(folder);
        // This fails unless the folder is empty.
        folder.ancestors().take_while(is_supports).for_each(|folder| drop(fs::remove_dir(folder)));
    }
    let count = pending.len();
    record.remove().map(|()| count)
}

/// This holds if a finished run's files are all as they were before it, as after `git stash -u`.
pub fn is_already_back(record: &Record) -> Result<bool> {
    let is_back = |entry: &Entry| Ok(read_if_present(&entry.path)?.as_deref().map(journal::hash) == entry.before);
    let is_change = record.entries.iter().any(|entry| entry.before != entry.after);
    Ok(!record.is_unfinished
        && is_change
        && record.entries.iter().map(is_back).collect::<Result<Vec<_>>>()?.iter().all(|&it| it))
}

/// An entry is pending if its file differs from the original. This fails before any write unless all can be restored.
fn pending_entries<'a>(record: &'a Record, here: &Path, force: bool) -> Result<Vec<&'a Entry>> {
    let (mut pending, mut edited, mut moved) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
    for entry in &record.entries {
        let folder = entry.path.ancestors().skip(1).find_map(|folder| fs::canonicalize(folder).ok());
        if !folder.is_some_and(|folder| folder.starts_with(&record.tree)) {
            return refuse(format!("{} now leads out of the tree, and nothing was restored", entry.path.display()));
        }
        let now = read_if_present(&entry.path)?.as_deref().map(journal::hash);
        if now == entry.before {
            continue;
        }
        if entry.before.is_some() {
            record.original(entry)?;
        }
        edited.extend((now != entry.after && now.is_some()).then_some(&*entry.path));
        // The run itself has removed the folder of an outdated support file.
        let was_removed = entry.after.is_none() && entry.path.ancestors().any(crate::base::generated::is_toolkit);
        moved.extend(entry.path.ancestors().skip(1).take_while(|folder| !folder.exists() && !was_removed).last());
        pending.push(entry);
    }
    let list = |paths: &BTreeSet<&Path>| {
        String::from_iter(paths.iter().map(|path| format!("\n  {}", relative(here, path).display())))
    };
    if !moved.is_empty() && !force {
        let advice = "Nothing was restored. Move them back, or write their converted files anew with `--force`.";
        return refuse(format!("these folders were moved or removed after the conversion:{}\n{advice}", list(&moved)));
    }
    if !edited.is_empty() && !force {
        let advice = "Nothing was restored. Move those edits away, or discard them with `gpuport undo --force`.";
        return refuse(format!("these files were edited after the conversion:{}\n{advice}", list(&edited)));
    }
    Ok(pending)
}
