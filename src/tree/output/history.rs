//! This module decides which run `undo` means.

use super::journal::{self, FOLDER, OLD_POINTER, Record};
use super::visits;
use crate::base::{Result, as_argument, common_ancestor, normalize, refuse};
use bstr::ByteVec;
use std::fs;
use std::path::{Path, PathBuf};

impl Record {
    pub fn undo_command(&self, here: &Path) -> String {
        format!("`gpuport undo {}`", as_argument(here, &self.extent()))
    }

    /// The extent is the tree that the run converted. A record of version 1 may lie above that.
    pub fn extent(&self) -> PathBuf {
        let folders = self.entries.iter().filter(|_| self.run.is_none()).filter_map(|entry| entry.path.parent());
        folders.map(Path::to_owned).reduce(|left, right| common_ancestor(&left, &right)).unwrap_or(self.tree.clone())
    }

    fn touches(&self, folder: &Path) -> bool {
        self.tree.starts_with(folder) || self.entries.iter().any(|entry| entry.path.starts_with(folder))
    }

    fn stays_within(&self, folder: &Path) -> bool {
        self.entries.iter().all(|entry| entry.path.starts_with(folder))
    }

    /// A run covers the folders that lie in what the user asked to convert.
    fn covers(&self, folder: &Path) -> bool {
        match &self.run {
            Some(run) => run.paths.iter().any(|path| folder.starts_with(normalize(&self.tree.join(path)))),
            None => folder.starts_with(self.extent()) || folder.join(FOLDER).join(OLD_POINTER).exists(),
        }
    }
}

/// An age orders runs. Those of version 1 come first, and have only their files' times to go by.
type Age = (bool, u64);

/// Within one tree the records' numbers decide the order of their ages, whatever the clock did.
fn records_of(tree: &Path) -> Result<Vec<(Age, Record)>> {
    let mut age = (false, 0);
    let dated = |number| {
        let record = Record::read(tree, number)?;
        let written = || fs::metadata(&record.path).and_then(|file| file.modified()).map_or(0, journal::nanoseconds);
        let own = record.run.as_ref().map_or_else(|| (record.is_unfinished, written()), |run| (true, run.time));
        age = own.max((age.0, age.1 + 1));
        Ok((age, record))
    };
    journal::numbers(tree).into_iter().map(dated).collect()
}

fn trees_under(folder: &Path) -> Vec<PathBuf> {
    let is_searched =
        |entry: &ignore::DirEntry| entry.file_type().is_some_and(|kind| kind.is_dir()) && entry.file_name() != ".git";
    let folders = ignore::WalkBuilder::new(folder).standard_filters(false).filter_entry(is_searched).build().flatten();
    folders
        .filter(|entry| entry.file_name() == FOLDER)
        .filter_map(|entry| Some(entry.path().parent()?.into()))
        .collect()
}

/// This picks the newest run that touched a folder. `is_named` is false if the user only stands in that folder.
pub fn choose(folder: &Path, is_named: bool, here: &Path) -> Result<Record> {
    let mut records = Vec::new();
    for tree in trees_under(folder).iter().map(PathBuf::as_path).chain(folder.ancestors().skip(1)) {
        records.extend(records_of(tree)?);
    }
    records.sort_by_key(|(age, _)| *age);
    let (mut own, others): (Vec<_>, Vec<_>) =
        records.into_iter().partition(|(_, record)| record.touches(folder) || !is_named && record.covers(folder));
    let started_here = if is_named { None } else { newest_visit(folder)? };
    let unsure = |first: &Record, second: &Record| {
        refuse(format!(
            "two trees could be meant, and nothing was restored: run {} or {}",
            first.undo_command(here),
            second.undo_command(here)
        ))
    };
    match (own.pop(), started_here) {
        (Some((age, record)), Some((other_age, other))) if other_age > age => unsure(&record, &other),
        (Some((age, record)), _) => match own.last() {
            // A tree and its copy have the same runs.
            Some((other_age, other)) if *other_age == age => unsure(&record, other),
            _ if is_named && !record.stays_within(folder) => refuse(format!(
                "the last run in {} changed files outside it too, and nothing was restored: {} takes all of it back",
                as_argument(here, folder),
                record.undo_command(here)
            )),
            _ => Ok(record),
        },
        (None, Some((_, record))) => Ok(record),
        (None, None) => {
            let pointed =
                fs::read(folder.join(FOLDER).join(OLD_POINTER)).ok().and_then(|path| path.into_path_buf().ok());
            let near = pointed
                .filter(|tree| !journal::numbers(tree).is_empty())
                .or(others.last().map(|(_, record)| record.extent()));
            let hint =
                near.map(|tree| format!("\n  help: for another tree, run `gpuport undo {}`", as_argument(here, &tree)));
            refuse(format!("there is no conversion to undo in {}{}", folder.display(), hint.unwrap_or_default()))
        }
    }
}

/// This finds the newest run that was started in a folder for a tree elsewhere, and is still that tree's last.
fn newest_visit(folder: &Path) -> Result<Option<(Age, Record)>> {
    for visit in visits::read(folder).into_iter().rev() {
        let is_visit = |(_, record): &(Age, Record)| record.run.as_ref().is_some_and(|run| run.time == visit.time);
        if let Some(found) = records_of(&visit.tree)?.pop().filter(is_visit) {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// These runs were killed, and left files under `folder` half converted. `inner` lists its folders that have records.
pub fn unfinished(folder: &Path, inner: &[PathBuf]) -> Vec<Record> {
    let trees = inner.iter().map(PathBuf::as_path).filter(|tree| *tree != folder).chain(folder.ancestors());
    // A record that can't be read, such as another user's, is for `undo` to complain of.
    let newest = trees.filter_map(|tree| Record::read(tree, *journal::numbers(tree).last()?).ok());
    newest.filter(|record| record.is_unfinished && record.touches(folder)).collect()
}
