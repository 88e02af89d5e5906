//! An output takes the converted files, and writes them in place, to a copy or as a patch.

pub mod copy;
pub mod files;
pub mod history;
pub mod in_place;
pub mod journal;
pub mod patch;
pub mod restore;
pub mod rounds;
mod visits;

use crate::base::{Edit, Edits, Failure, Result};
use std::path::{Path, PathBuf};

pub struct Change {
    pub path: PathBuf,
    pub renamed: Option<PathBuf>,
    /// This is None for a new file.
    pub before: Option<Vec<u8>>,
    pub edits: Edits,
    /// The file goes, and its edits say so too.
    pub is_removal: bool,
}

impl Change {
    pub fn whole_file(path: PathBuf, before: Option<Vec<u8>>, text: impl Into<Vec<u8>>) -> Change {
        let edits = Edits::one(Edit { span: 0..before.as_ref().map_or(0, Vec::len), text: text.into() });
        Change { path, renamed: None, before, edits, is_removal: false }
    }

    pub fn removal(path: PathBuf, before: Vec<u8>) -> Change {
        Change { is_removal: true, ..Change::whole_file(path, Some(before), "") }
    }

    pub fn after(&self) -> Vec<u8> {
        self.edits.apply(self.before.as_deref().unwrap_or_default())
    }

    /// A file keeps its original's attributes. A script that gpuport writes is executable.
    pub fn attributes(&self) -> files::Attributes {
        let own = files::Attributes::of(&self.path);
        if self.writes_script() && !own.is_executable() { files::Attributes { mode: Some(0o755), ..own } } else { own }
    }

    pub fn is_new_script(&self) -> bool {
        self.before.is_none() && self.writes_script()
    }

    fn writes_script(&self) -> bool {
        self.edits.as_slice().first().is_some_and(|edit| edit.text.starts_with(b"#!"))
    }

    pub fn destination(&self) -> &Path {
        self.renamed.as_ref().unwrap_or(&self.path)
    }
}

pub trait Output {
    /// The changes come in batches, so that memory doesn't grow with the tree.
    fn write(&mut self, changes: Vec<Change>) -> Result<()>;

    fn finish(&mut self) -> Result<()> {
        Ok(())
    }

    /// This ends a run that failed, and adds to the failure what state the files are left in.
    fn abandon(&mut self, failure: Failure) -> Failure;
}
