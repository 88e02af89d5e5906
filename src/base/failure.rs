//! A failure says why a command could not run.

use std::io;
use std::path::{Path, PathBuf};

pub type Result<T> = std::result::Result<T, Failure>;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("can't {action} {}: {cause}", path.display())]
    File { action: &'static str, path: PathBuf, cause: io::Error },
    #[error("can't write the output: {0}")]
    Output(#[from] io::Error),
    #[error("{0}")]
    Refused(String),
}

pub trait OnFile<T> {
    /// The error then names the file and what was being done to it.
    fn on_file(self, action: &'static str, path: &Path) -> Result<T>;
}

impl<T> OnFile<T> for io::Result<T> {
    fn on_file(self, action: &'static str, path: &Path) -> Result<T> {
        self.map_err(|cause| Failure::File { action, path: path.into(), cause })
    }
}

pub fn refuse<T>(reason: impl Into<String>) -> Result<T> {
    Err(Failure::Refused(reason.into()))
}
