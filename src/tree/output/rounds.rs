//! A tree may be converted several times from the same originals. This output passes on only what differs from the last
//! round, so that a build remakes nothing else.

use super::{Change, Output};
use crate::base::{Edits, Failure, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

pub struct Rounds<'a> {
    output: &'a mut dyn Output,
    /// Each file that a round has changed maps to its latest change.
    pub changes: BTreeMap<PathBuf, Change>,
    in_this_round: BTreeSet<PathBuf>,
    written: BTreeSet<PathBuf>,
}

impl<'a> Rounds<'a> {
    pub fn new(output: &'a mut dyn Output) -> Rounds<'a> {
        Rounds { output, changes: BTreeMap::new(), in_this_round: BTreeSet::new(), written: BTreeSet::new() }
    }

    /// Each of `sources` that this round has left alone gets its original back. The result has the files that the round wrote.
    pub fn end_round<'p>(&mut self, sources: impl Iterator<Item = &'p PathBuf>) -> Result<BTreeSet<PathBuf>> {
        let left = sources.filter(|path| !self.in_this_round.contains(*path)).filter_map(|path| self.changes.get(path));
        let original = |it: &Change| Change {
            path: it.path.clone(),
            renamed: None,
            before: it.before.clone(),
            edits: Edits::default(),
            is_removal: false,
        };
        self.write(left.map(original).collect())?;
        self.in_this_round.clear();
        Ok(std::mem::take(&mut self.written))
    }
}

impl Output for Rounds<'_> {
    fn write(&mut self, changes: Vec<Change>) -> Result<()> {
        let mut news = Vec::new();
        for change in changes {
            if change.is_removal {
                news.push(change);
                continue;
            }
            let (path, after) = (change.path.clone(), change.after());
            let present = self.changes.get(&path).map(Change::after).or_else(|| change.before.clone());
            // A change that keeps the text gives a script its permissions back.
            if present.as_ref() != Some(&after) || change.before.as_ref() == Some(&after) && !change.edits.is_empty() {
                self.written.insert(path.clone());
                news.push(Change::whole_file(path.clone(), present, after));
            }
            self.in_this_round.insert(path.clone());
            self.changes.insert(path, change);
        }
        self.output.write(news)
    }

    /// The owner of the inner output ends that.
    fn abandon(&mut self, failure: Failure) -> Failure {
        failure
    }
}
