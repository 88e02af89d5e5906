//! These functions write one file safely.

use crate::base::{OnFile, Result};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

const TEMPORARY_PREFIX: &str = ".gpuport-part";

/// A file keeps these when it is replaced or renamed. A new file has neither, and gets the system's defaults.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
pub struct Attributes {
    pub mode: Option<u32>,
    /// The pair holds the user's ID and the group's.
    pub owner: Option<(u32, u32)>,
}

impl Attributes {
    #[cfg(unix)]
    pub fn of(path: &Path) -> Attributes {
        use std::os::unix::fs::MetadataExt;
        let of = |found: fs::Metadata| Attributes { mode: Some(found.mode()), owner: Some((found.uid(), found.gid())) };
        fs::metadata(path).map(of).unwrap_or_default()
    }

    #[cfg(unix)]
    fn give(self, file: &File) -> io::Result<()> {
        // Only root may give a file away, and only root would otherwise take it from its owner.
        let _ = std::os::unix::fs::fchown(file, self.owner.map(|owner| owner.0), self.owner.map(|owner| owner.1));
        self.mode.map_or(Ok(()), |mode| file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(mode)))
    }

    #[cfg(not(unix))]
    pub fn of(_: &Path) -> Attributes {
        Attributes::default()
    }

    #[cfg(not(unix))]
    fn give(self, _: &File) -> io::Result<()> {
        Ok(())
    }

    pub fn is_executable(self) -> bool {
        self.mode.is_some_and(|mode| mode & 0o100 != 0)
    }
}

/// The file ends up wholly old or wholly new, even if the write fails.
pub fn write_atomically(path: &Path, text: &[u8], attributes: Attributes) -> Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let write = || {
        let mut temporary =
            tempfile::Builder::new().prefix(TEMPORARY_PREFIX).make_in(folder, |path| File::create_new(path))?;
        attributes.give(temporary.as_file())?;
        temporary.as_file_mut().write_all(text)?;
        temporary.persist(path).map(drop).map_err(|error| error.error)
    };
    if !folder.exists() {
        fs::create_dir_all(folder).on_file("create", folder)?;
    }
    write().on_file("write", path)
}

/// This writes a file that the user named. A link stays a link, and a device stays a device.
pub fn write_named(path: &Path, text: &[u8]) -> Result<()> {
    match fs::canonicalize(path) {
        Ok(real) if real.is_file() => write_atomically(&real, text, Attributes::of(&real)),
        _ if path.symlink_metadata().is_ok() => fs::write(path, text).on_file("write", path),
        _ => write_atomically(path, text, Attributes::default()),
    }
}

pub fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).on_file("read", path),
    }
}

/// A run that is killed leaves behind the temporary file that it was writing.
pub fn remove_temporaries(folder: &Path) {
    let names = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_temporary = |path: &PathBuf| {
        path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(TEMPORARY_PREFIX.as_bytes()))
    };
    names.filter(is_temporary).for_each(|path| drop(fs::remove_file(path)));
}

/// Until the result is dropped, it keeps other runs out of the folder, of those in it and of those around it.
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

/// A file's time only decides when it is built again or pruned, so a failure is ignored.
pub fn set_time(path: &Path, time: std::time::SystemTime) {
    let _ = File::open(path).and_then(|file| file.set_modified(time));
}
