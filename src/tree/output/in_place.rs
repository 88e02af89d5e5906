//! Rewrites files where they are, and takes that back.

use super::journal::{self, Record, Writer};
use super::{Change, Output, TEMPORARY_PREFIX, permissions_of, write_atomically};
use crate::base::failure::{OnFile, Result, refuse};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

/// Keeps other runs out of a folder, of those in it and of those around it, until it is dropped.
pub fn lock(folder: &Path) -> Vec<File> {
    let mut folders: Vec<_> = folder.ancestors().collect();
    folders.reverse();
    // Where folders can't be locked, the check of each file's contents before a write remains.
    let lock_one = |path: &Path| {
        let file = File::open(path).ok()?;
        let is_own = path == folder;
        if let Err(fs::TryLockError::WouldBlock) = if is_own { file.try_lock() } else { file.try_lock_shared() } {
            anstream::eprintln!("Waiting for another run in {}", path.display());
            if is_own { file.lock() } else { file.lock_shared() }.ok()?;
        }
        Some(file)
    };
    folders.into_iter().filter_map(lock_one).collect()
}

pub struct InPlace {
    root: PathBuf,
    here: PathBuf,
    /// Started at the first change, so that a run that changes nothing leaves the last record on top.
    journal: Option<Writer>,
}

impl InPlace {
    pub fn new(root: &Path, here: &Path) -> InPlace {
        InPlace { root: root.into(), here: here.into(), journal: None }
    }
}

fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).on_file("read", path),
    }
}

impl Output for InPlace {
    fn write(&mut self, changes: Vec<Change>) -> Result<()> {
        if changes.is_empty() {
            return Ok(());
        }
        let journal = match &mut self.journal {
            Some(journal) => journal,
            none => none.insert(Writer::create(&self.root, &self.here)?),
        };
        let texts: Vec<_> = changes.iter().map(Change::after).collect();
        for (change, text) in changes.iter().zip(&texts) {
            journal.add(&change.path, change.before.as_deref(), change.renamed.is_none().then_some(text))?;
            change.renamed.iter().try_for_each(|renamed| journal.add(renamed, None, Some(text)))?;
        }
        journal.commit()?;
        for (change, text) in changes.iter().zip(&texts) {
            if read_if_present(&change.path)? != change.before {
                return refuse(format!(
                    "{} changed during the run, and was left as it is: run again",
                    change.path.display()
                ));
            }
            write_atomically(change.destination(), text, permissions_of(&change.path))?;
            if change.renamed.is_some() {
                fs::remove_file(&change.path).on_file("remove", &change.path)?;
            }
        }
        Ok(())
    }
}

/// Removes what a killed run was writing.
pub fn remove_temporaries(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().as_encoded_bytes().starts_with(TEMPORARY_PREFIX.as_bytes()) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Restores the files of the last run, and returns their number. With `force`, edits made since are discarded.
pub fn undo(here: &Path, force: bool) -> Result<usize> {
    let Some(base) = journal::find_base(here) else {
        return refuse("there is no conversion to undo in this folder or above it");
    };
    let _lock = lock(&base);
    let mut record = Record::open_latest(&base)?;
    let (mut pending, mut edited) = (Vec::new(), Vec::new());
    for (index, entry) in record.entries.iter().enumerate() {
        let folder = entry.path.ancestors().skip(1).find_map(|folder| fs::canonicalize(folder).ok());
        if !folder.is_some_and(|folder| folder.starts_with(&base)) {
            return refuse(format!("{} now leads out of the tree, and nothing was restored", entry.path.display()));
        }
        let now = read_if_present(&entry.path)?.as_deref().map(journal::hash);
        if now != entry.before {
            pending.push(index);
            edited.extend(
                (now != entry.after && now.is_some())
                    .then(|| format!("\n  {}", crate::base::paths::relative(here, &entry.path).display())),
            );
        }
    }
    if !edited.is_empty() && !force {
        let advice = "Nothing was restored. Move those edits away, or discard them with `gpuport undo --force`.";
        return refuse(format!("these files were edited after the conversion:{}\n{advice}", edited.concat()));
    }
    // Originals come back before their renamed copies go.
    pending.sort_by_key(|&index| record.entries[index].before.is_none());
    for &index in &pending {
        let path = record.entries[index].path.clone();
        if record.entries[index].before.is_none() {
            fs::remove_file(&path).on_file("remove", &path)?;
            continue;
        }
        #[cfg(unix)]
        let recorded = record.entries[index].mode.map(std::os::unix::fs::PermissionsExt::from_mode);
        #[cfg(not(unix))]
        let recorded = None;
        write_atomically(&path, &record.original(index)?, permissions_of(&path).or(recorded))?;
    }
    for folder in record.entries.iter().filter_map(|entry| entry.path.parent()).collect::<BTreeSet<_>>() {
        remove_temporaries(folder);
        if folder.ends_with(crate::base::generated::FOLDER) {
            let _ = fs::remove_dir(folder); // fails unless it is empty
        }
    }
    record.remove(here)?;
    Ok(pending.len())
}
