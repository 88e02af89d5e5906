//! The undo records in `.gpuport/`: one file for each run, to which originals are added before they are replaced.
//!
//! A record is a first line with the format's version, then entries. An entry is a line of JSON, then the path's
//! bytes, then the original's. An entry that was cut short belongs to a file that was never touched.

use crate::base::failure::{OnFile, Result, refuse};
use bstr::{ByteSlice, ByteVec};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Component, Path, PathBuf};

pub const FOLDER: &str = ".gpuport";
const FIRST_LINE: &str = "gpuport undo record, version 1\n";
/// Names the folder of the last run, where that lay outside this one.
const POINTER: &str = "elsewhere";

pub fn hash(text: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(text)
}

/// Hashes of a file's contents. None where there is no file.
#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub before: Option<u64>,
    pub after: Option<u64>,
    pub mode: Option<u32>,
    path_length: u64,
    length: u64,
    #[serde(skip)]
    pub path: PathBuf,
    #[serde(skip)]
    offset: u64,
}

fn prepare(base: &Path) -> Result<PathBuf> {
    let folder = base.join(FOLDER);
    fs::create_dir_all(&folder).on_file("create", &folder)?;
    if folder.is_symlink() {
        return refuse(format!("{} is a link: remove it", folder.display()));
    }
    super::write_atomically(&folder.join(".gitignore"), b"*\n", None)?;
    Ok(folder)
}

/// The number of the latest record in a folder.
fn latest(folder: &Path) -> Option<u64> {
    fs::read_dir(folder)
        .ok()?
        .flatten()
        .filter_map(|entry| entry.file_name().to_str()?.strip_prefix("undo-")?.parse().ok())
        .max()
}

pub struct Writer {
    base: PathBuf,
    path: PathBuf,
    file: BufWriter<File>,
}

impl Writer {
    /// Starts a record for files under `root`, where `undo` finds it from `here` and from `root`.
    pub fn create(root: &Path, here: &Path) -> Result<Writer> {
        let is_writable = || tempfile::tempfile_in(here).is_ok();
        let base = if root.starts_with(here) && is_writable() { here } else { root };
        let folder = prepare(base)?;
        let _ = fs::remove_file(folder.join(POINTER));
        if base != here && is_writable() {
            super::write_atomically(&prepare(here)?.join(POINTER), &Vec::from_path_lossy(base), None)?;
        }
        let path = folder.join(format!("undo-{}", latest(&folder).unwrap_or(0) + 1));
        let mut options = File::options();
        // The originals may be private.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file = BufWriter::new(options.write(true).create_new(true).open(&path).on_file("create", &path)?);
        file.write_all(FIRST_LINE.as_bytes()).on_file("write", &path)?;
        Ok(Writer { base: base.into(), path, file })
    }

    pub fn add(&mut self, path: &Path, before: Option<&[u8]>, after: Option<&[u8]>) -> Result<()> {
        let name = Vec::from_path_lossy(path.strip_prefix(&self.base).unwrap_or(path));
        #[cfg(unix)]
        let mode = super::permissions_of(path).map(|permissions| std::os::unix::fs::PermissionsExt::mode(&permissions));
        #[cfg(not(unix))]
        let mode = None;
        let original = before.unwrap_or_default();
        let (path_length, length) = (name.len() as u64, original.len() as u64);
        let entry = Entry {
            before: before.map(hash),
            after: after.map(hash),
            mode,
            path_length,
            length,
            path: PathBuf::new(),
            offset: 0,
        };
        let line = serde_json::to_vec(&entry).unwrap_or_default();
        [&line, &b"\n"[..], &name, original]
            .iter()
            .try_for_each(|part| self.file.write_all(part))
            .on_file("write", &self.path)
    }

    /// After this the originals survive a power cut.
    pub fn commit(&mut self) -> Result<()> {
        self.file.flush().and_then(|()| self.file.get_ref().sync_data()).on_file("write", &self.path)
    }
}

pub struct Record {
    pub base: PathBuf,
    pub path: PathBuf,
    pub entries: Vec<Entry>,
    file: BufReader<File>,
}

/// The folder of the record that `undo` means in a folder.
pub fn find_base(here: &Path) -> Option<PathBuf> {
    let has_record = |base: &PathBuf| latest(&base.join(FOLDER)).is_some();
    let pointed = |base: &Path| fs::read(base.join(FOLDER).join(POINTER)).ok()?.into_path_buf().ok().filter(has_record);
    here.ancestors().find_map(|base| pointed(base).or(Some(base.into()).filter(has_record)))
}

impl Record {
    pub fn open_latest(base: &Path) -> Result<Record> {
        let folder = base.join(FOLDER);
        let path = folder.join(format!("undo-{}", latest(&folder).unwrap_or(1)));
        let mut file = BufReader::new(File::open(&path).on_file("read", &path)?);
        let size = file.get_ref().metadata().on_file("read", &path)?.len();
        let mut line = Vec::new();
        let mut offset = file.read_until(b'\n', &mut line).on_file("read", &path)? as u64;
        if !FIRST_LINE.as_bytes().starts_with(&line) {
            return refuse(format!("{} is no undo record of a version that this gpuport reads", path.display()));
        }
        let mut entries = Vec::new();
        loop {
            line.clear();
            offset += file.read_until(b'\n', &mut line).on_file("read", &path)? as u64;
            if !line.ends_with(b"\n") {
                break;
            }
            let damaged = || refuse(format!("{} is damaged, and nothing was restored", path.display()));
            let Ok(mut entry) = serde_json::from_slice::<Entry>(&line) else { return damaged() };
            entry.offset = offset.saturating_add(entry.path_length);
            offset = entry.offset.saturating_add(entry.length);
            if offset > size {
                break;
            }
            let mut name = vec![0; entry.path_length as usize];
            file.read_exact(&mut name).and_then(|()| file.seek_relative(entry.length as i64)).on_file("read", &path)?;
            let name = name.to_path_lossy();
            if !name.components().all(|part| matches!(part, Component::Normal(_))) {
                return damaged();
            }
            entry.path = base.join(name);
            entries.push(entry);
        }
        Ok(Record { base: base.into(), path, entries, file })
    }

    pub fn original(&mut self, index: usize) -> Result<Vec<u8>> {
        let entry = &self.entries[index];
        let mut text = vec![0; entry.length as usize];
        self.file
            .seek(SeekFrom::Start(entry.offset))
            .and_then(|_| self.file.read_exact(&mut text))
            .on_file("read", &self.path)?;
        if Some(hash(&text)) != entry.before {
            return refuse(format!("{} is damaged where it holds {}", self.path.display(), entry.path.display()));
        }
        Ok(text)
    }

    /// Removes the record, and the folders that hold nothing else.
    pub fn remove(self, here: &Path) -> Result<()> {
        fs::remove_file(&self.path).on_file("remove", &self.path)?;
        for folder in [here, &self.base].map(|base| base.join(FOLDER)) {
            if folder.join(POINTER).exists() && find_base(here).as_ref() == Some(&self.base) {
                continue;
            }
            if latest(&folder).is_none() {
                super::in_place::remove_temporaries(&folder);
                // What can't be tidied away does no harm.
                let _ = [POINTER, ".gitignore"].map(|name| fs::remove_file(folder.join(name)));
                let _ = fs::remove_dir(&folder);
            }
        }
        Ok(())
    }
}
