//! Where converted files go.

pub mod copy;
pub mod in_place;
pub mod journal;
pub mod patch;

use crate::base::edit::{Edit, Edits};
use crate::base::failure::{OnFile, Result};
use std::fs::{self, Permissions};
use std::io::Write;
use std::path::{Path, PathBuf};

/// What becomes of one file.
pub struct Change {
    pub path: PathBuf,
    pub renamed: Option<PathBuf>,
    /// None for a new file.
    pub before: Option<Vec<u8>>,
    pub edits: Edits,
}

impl Change {
    pub fn whole_file(path: PathBuf, before: Option<Vec<u8>>, text: impl Into<Vec<u8>>) -> Change {
        let edits = Edits::new(vec![Edit { span: 0..before.as_ref().map_or(0, Vec::len), text: text.into() }])
            .unwrap_or_default();
        Change { path, renamed: None, before, edits }
    }

    pub fn after(&self) -> Vec<u8> {
        self.edits.apply(self.before.as_deref().unwrap_or_default())
    }

    pub fn destination(&self) -> &Path {
        self.renamed.as_ref().unwrap_or(&self.path)
    }
}

pub trait Output {
    /// Takes the next changes. They come in batches, so that memory doesn't grow with the tree.
    fn write(&mut self, changes: Vec<Change>) -> Result<()>;

    fn finish(&mut self) -> Result<()> {
        Ok(())
    }
}

/// How the name of a file that is being written starts.
pub const TEMPORARY_PREFIX: &str = ".gpuport-part";

/// After this, or a failure of it, the file is wholly old or wholly new.
pub fn write_atomically(path: &Path, text: &[u8], permissions: Option<Permissions>) -> Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let write = || {
        let create = |path: &Path| fs::File::create_new(path);
        let mut temporary = tempfile::Builder::new().prefix(TEMPORARY_PREFIX).make_in(folder, create)?;
        if let Some(permissions) = permissions {
            temporary.as_file().set_permissions(permissions)?;
        }
        temporary.as_file_mut().write_all(text)?;
        #[cfg(unix)]
        if let Ok(old) = fs::metadata(path) {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, and only root would otherwise take it from its owner.
            let _ = fchown(temporary.as_file(), Some(old.uid()), Some(old.gid()));
        }
        temporary.persist(path).map(drop).map_err(|error| error.error)
    };
    if !folder.exists() {
        fs::create_dir_all(folder).on_file("create", folder)?;
    }
    write().on_file("write", path)
}

pub fn permissions_of(path: &Path) -> Option<Permissions> {
    fs::metadata(path).ok().map(|metadata| metadata.permissions())
}
