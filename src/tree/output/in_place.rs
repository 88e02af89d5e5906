//! This output rewrites files where they are. A run that fails is taken back.

use super::files::{read_if_present, write_atomically};
use super::journal::{self, Record, Run, Writer};
use super::restore::restore;
use super::visits::{self, Visit};
use super::{Change, Output, history};
use crate::base::{Failure, OnFile, Result, as_argument, refuse, relative, with_slashes};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub struct InPlace {
    root: PathBuf,
    here: PathBuf,
    run: Run,
    /// The journal starts at the first change, so that a run that changes nothing leaves the last record on top.
    journal: Option<Writer>,
}

impl InPlace {
    pub fn new(root: &Path, here: &Path, paths: &[PathBuf], command: String) -> InPlace {
        let named = paths.iter().filter_map(|path| fs::canonicalize(path).ok()).filter(|path| path.is_dir());
        let paths = named.map(|path| with_slashes(&relative(root, &path))).collect();
        let run = Run { time: journal::nanoseconds(SystemTime::now()), command, paths };
        InPlace { root: root.into(), here: here.into(), run, journal: None }
    }

    /// This restores all that the run has written. The run may then start again.
    pub fn take_back(&mut self) -> Result<()> {
        let Some(number) = self.journal.take().map(|journal| journal.number) else {
            journal::tidy(&self.root);
            return Ok(());
        };
        let mut record = Record::read(&self.root, number)?;
        // A file that someone else changed meanwhile is theirs.
        let is_ours =
            |path: &Path, after| read_if_present(path).is_ok_and(|text| text.as_deref().map(journal::hash) == after);
        record.entries.retain(|entry| is_ours(&entry.path, entry.after));
        restore(record, &self.here, false).map(drop)
    }
}

/// This takes back what killed runs left half done under a folder, and returns the trees that they were in.
pub fn take_back_unfinished(root: &Path, inner: &[PathBuf], here: &Path) -> Result<Vec<PathBuf>> {
    let mut trees = Vec::new();
    for record in history::unfinished(root, inner) {
        let (tree, command) = (record.tree.clone(), record.undo_command(here));
        let state =
            format!("an earlier run left {} half converted: take it back with {command}", as_argument(here, &tree));
        if !tree.starts_with(root) {
            return refuse(state);
        }
        restore(record, here, false).or_else(|failure| refuse(format!("{state}\n{failure}")))?;
        trees.push(tree);
    }
    Ok(trees)
}

impl Output for InPlace {
    fn write(&mut self, changes: Vec<Change>) -> Result<()> {
        if changes.is_empty() {
            return Ok(());
        }
        let journal = match &mut self.journal {
            Some(journal) => journal,
            none => none.insert(Writer::create(&self.root, &self.run)?),
        };
        let texts: Vec<_> = changes.iter().map(Change::after).collect();
        for (change, text) in changes.iter().zip(&texts) {
            journal.add(
                &change.path,
                change.before.as_deref(),
                (change.renamed.is_none() && !change.is_removal).then_some(text),
            )?;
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
            if change.is_removal {
                fs::remove_file(&change.path).on_file("remove", &change.path)?;
                // This stops at the first folder that isn't empty.
                let _ = change.path.ancestors().skip(1).take_while(|it| *it != self.root).try_for_each(fs::remove_dir);
                continue;
            }
            write_atomically(change.destination(), text, change.attributes())?;
            if change.renamed.is_some() {
                fs::remove_file(&change.path).on_file("remove", &change.path)?;
            }
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        let Some(journal) = &mut self.journal else { return Ok(()) };
        journal.complete()?;
        if !self.root.starts_with(&self.here) && !self.here.starts_with(&self.root) {
            visits::add(&self.here, Visit { tree: self.root.clone(), time: self.run.time });
        }
        Ok(())
    }

    fn abandon(&mut self, failure: Failure) -> Failure {
        let taken_back = self.take_back();
        let root = as_argument(&self.here, &self.root);
        Failure::Refused(match taken_back {
            Ok(()) => format!("{failure}\nNothing was changed."),
            Err(second) => format!(
                "{failure}\nTaking the run back failed too: {second}\n{root} is half converted. Mend the cause, and run `gpuport undo {root}`."
            ),
        })
    }
}
