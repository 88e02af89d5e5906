//! A project knows its files by their indices in a list of these.

use crate::base::Language;
use rayon::prelude::*;
use std::path::{Path, PathBuf, is_separator};
use std::sync::Arc;

#[derive(Clone)]
pub struct File {
    /// The path is absolute, and has no `..`.
    pub path: PathBuf,
    pub language: Language,
    /// It has no source's extension, so it is read only if another file includes it.
    pub is_odd: bool,
    /// This is the nearest folder above that has a build file, or else the tree's root.
    pub program: Arc<Path>,
}

impl File {
    pub(super) fn name(&self) -> &[u8] {
        self.path.as_os_str().as_encoded_bytes().rsplit(|&byte| is_separator(byte.into())).next().unwrap_or_default()
    }
}

/// A reader reads a file by its index. A file that can't be read counts as empty.
pub type Reader<'a> = &'a (dyn Fn(usize) -> Vec<u8> + Sync);

/// The work runs in parallel, unless the files are too few to be worth starting threads for.
pub fn map_files<T: Send>(files: &[usize], work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    if files.len() < 4 {
        files.iter().map(|&file| work(file)).collect()
    } else {
        files.par_iter().map(|&file| work(file)).collect()
    }
}
