//! A converted tree keeps its undo records in `.gpuport/`. Each run has one file, which gets the originals before they
//! are replaced. All paths in a record are relative to the tree, so the record can be moved and copied with it.
//!
//! A record is a line with the format's version, a line of JSON about the run, entries, and a last line. An entry is a
//! line of JSON, then the path's bytes, then the original's. An entry that was cut short belongs to a file that was not
//! touched. Version 1 has only the first line and the entries, and may lie in any folder above its files.

use super::files::{Attributes, remove_temporaries, write_atomically};
use crate::base::{OnFile, Result, refuse};
use bstr::{ByteSlice, ByteVec};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::fs::{self, File};
use std::io::{BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

pub const FOLDER: &str = ".gpuport";
const FIRST_LINES: [&[u8]; 2] = [b"gpuport undo record, version 1\n", b"gpuport undo record, version 2\n"];
const LAST_LINE: &[u8] = b"complete\n";
/// Version 1 left this in the folder that it ran from, with the path of a tree outside that.
pub const OLD_POINTER: &str = "elsewhere";

pub fn hash(text: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(text)
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Run {
    /// The time is in nanoseconds since 1970. It also tells one run from another.
    pub time: u64,
    pub command: String,
    /// The user named these folders. They are relative to the tree.
    pub paths: Vec<String>,
}

/// `before` and `after` are hashes of a file's contents. Each is None where there is no file.
#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub before: Option<u64>,
    pub after: Option<u64>,
    #[serde(flatten)]
    pub attributes: Attributes,
    path_length: u64,
    length: u64,
    #[serde(skip)]
    pub path: PathBuf,
    #[serde(skip)]
    offset: u64,
}

pub fn numbers(tree: &Path) -> Vec<u64> {
    let entries = fs::read_dir(tree.join(FOLDER)).into_iter().flatten().flatten();
    let mut numbers =
        Vec::from_iter(entries.filter_map(|entry| entry.file_name().to_str()?.strip_prefix("undo-")?.parse().ok()));
    numbers.sort_unstable();
    numbers
}

fn path_of(tree: &Path, number: u64) -> PathBuf {
    tree.join(FOLDER).join(format!("undo-{number}"))
}

pub fn nanoseconds(time: SystemTime) -> u64 {
    time.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |since| since.as_nanos() as u64)
}

/// This removes a tree's folder of records if it holds none. What can't be tidied away does no harm.
pub fn tidy(tree: &Path) {
    let folder = tree.join(FOLDER);
    if numbers(tree).is_empty() && !folder.is_symlink() {
        remove_temporaries(&folder);
        let _ = [OLD_POINTER, ".gitignore"].map(|name| fs::remove_file(folder.join(name)));
        let _ = fs::remove_dir(&folder);
    }
}

pub struct Writer {
    tree: PathBuf,
    pub number: u64,
    path: PathBuf,
    file: BufWriter<File>,
}

impl Writer {
    pub fn create(tree: &Path, run: &Run) -> Result<Writer> {
        let folder = tree.join(FOLDER);
        if folder.is_symlink() {
            return refuse(format!("{} is a link: remove it", folder.display()));
        }
        write_atomically(&folder.join(".gitignore"), b"*\n", Attributes::default())?;
        let number = numbers(tree).last().unwrap_or(&0) + 1;
        let (path, mut options) = (path_of(tree, number), File::options());
        // The originals may be private.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = BufWriter::new(options.write(true).create_new(true).open(&path).on_file("create", &path)?);
        let mut writer = Writer { tree: tree.into(), number, path, file };
        writer.write(&[FIRST_LINES[1], &serde_json::to_vec(run).unwrap_or_default(), b"\n"])?;
        Ok(writer)
    }

    fn write(&mut self, parts: &[&[u8]]) -> Result<()> {
        parts.iter().try_for_each(|part| self.file.write_all(part)).on_file("write", &self.path)
    }

    pub fn add(&mut self, path: &Path, before: Option<&[u8]>, after: Option<&[u8]>) -> Result<()> {
        let (name, original) =
            (Vec::from_path_lossy(path.strip_prefix(&self.tree).unwrap_or(path)), before.unwrap_or_default());
        let entry = Entry {
            before: before.map(hash),
            after: after.map(hash),
            attributes: Attributes::of(path),
            path_length: name.len() as u64,
            length: original.len() as u64,
            path: PathBuf::new(),
            offset: 0,
        };
        self.write(&[&serde_json::to_vec(&entry).unwrap_or_default(), b"\n", &name, original])
    }

    /// After this the originals survive a power cut.
    pub fn commit(&mut self) -> Result<()> {
        self.file.flush().and_then(|()| self.file.get_ref().sync_data()).on_file("write", &self.path)
    }

    pub fn complete(&mut self) -> Result<()> {
        self.write(&[LAST_LINE]).and_then(|()| self.commit())
    }
}

pub struct Record {
    pub tree: PathBuf,
    pub number: u64,
    pub path: PathBuf,
    /// This is None in version 1, and if the run was killed as it started.
    pub run: Option<Run>,
    pub entries: Vec<Entry>,
    pub is_unfinished: bool,
}

impl Record {
    pub fn read(tree: &Path, number: u64) -> Result<Record> {
        let path = path_of(tree, number);
        let mut file = BufReader::new(File::open(&path).on_file("read", &path)?);
        let size = file.get_ref().metadata().on_file("read", &path)?.len();
        let damaged = || refuse(format!("{} is damaged, and nothing was restored", path.display()));
        let next_line = |file: &mut BufReader<File>| {
            let mut line = Vec::new();
            file.read_until(b'\n', &mut line).on_file("read", &path).map(|_| line)
        };
        let first = next_line(&mut file)?;
        if !FIRST_LINES.iter().any(|known| known.starts_with(&first)) {
            return refuse(format!("{} is no undo record of a version that this gpuport reads", path.display()));
        }
        let (mut run, mut entries, mut is_unfinished, mut offset) =
            (None, Vec::<Entry>::new(), first != FIRST_LINES[0], first.len() as u64);
        let mut places: FxHashMap<PathBuf, usize> = FxHashMap::default();
        loop {
            let line = next_line(&mut file)?;
            offset += line.len() as u64;
            if line == LAST_LINE || !line.ends_with(b"\n") {
                is_unfinished &= line != LAST_LINE;
                break;
            }
            if first == FIRST_LINES[1] && run.is_none() {
                let Ok(found) = serde_json::from_slice(&line) else { return damaged() };
                run = Some(found);
                continue;
            }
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
            entry.path = tree.join(name);
            // A run that changes a file again has its original in the first entry.
            match places.entry(entry.path.clone()) {
                Occupied(place) => entries[*place.get()].after = entry.after,
                Vacant(place) => {
                    place.insert(entries.len());
                    entries.push(entry);
                }
            }
        }
        Ok(Record { tree: tree.into(), number, path: path.clone(), run, entries, is_unfinished })
    }

    pub fn original(&self, entry: &Entry) -> Result<Vec<u8>> {
        let mut text = vec![0; entry.length as usize];
        let read = |mut file: File| file.seek(SeekFrom::Start(entry.offset)).and_then(|_| file.read_exact(&mut text));
        File::open(&self.path).and_then(read).on_file("read", &self.path)?;
        if Some(hash(&text)) != entry.before {
            return refuse(format!("{} is damaged where it holds {}", self.path.display(), entry.path.display()));
        }
        Ok(text)
    }

    pub fn remove(self) -> Result<()> {
        fs::remove_file(&self.path).on_file("remove", &self.path)?;
        tidy(&self.tree);
        Ok(())
    }
}
