//! The cache holds a toolkit for each vendor at a path that builds can remember, and entries that are named for their
//! contents. An entry appears whole and never changes, so any number of runs can share it.

use crate::base::generated::FOLDER;
use crate::base::{OnFile, Result, Vendor, refuse};
use crate::lower::Options;
use crate::lower::modes::Both;
use crate::lower::toolkit::Contents;
use crate::model::Message;
use crate::table::{stamp, support};
use crate::tree::output::files::{Attributes, read_if_present, set_time, write_atomically};
use std::collections::BTreeMap;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, SystemTime};
use std::{env, fs, io};
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

const VARIABLE: &str = "GPUPORT_CACHE";
/// Past this size the entries that were used longest ago are removed.
const MOST_KIBIBYTES: u64 = 512 * 1024;
/// An entry that was used as lately as this may be in use by another run.
const IN_USE: Duration = Duration::from_secs(15 * 60);
/// The size of each file is rounded up to a block of this many KiB.
const BLOCK: u64 = 4;

pub struct Cache {
    pub folder: PathBuf,
}

#[derive(Hash)]
pub enum Content {
    Folder,
    Text(Vec<u8>),
    /// The link leads to a file outside the cache.
    Link(PathBuf),
    /// This is a second name for a file of the same entry.
    Same(PathBuf),
}

pub type Entry = BTreeMap<PathBuf, Content>;

impl Cache {
    pub fn open() -> Result<Cache> {
        let given = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let usual = || given("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
        let Some(folder) = given(VARIABLE).or_else(|| Some(usual()?.join("gpuport/run"))) else {
            return refuse(format!("there is no home folder for the cache: set {VARIABLE}"));
        };
        let created = fs::create_dir_all(folder.join("entries")).and_then(|()| fs::canonicalize(&folder));
        Ok(Cache { folder: created.on_file("create the cache", &folder)? })
    }

    pub fn pass_on(&self, command: &mut Command) {
        command.env(VARIABLE, &self.folder);
    }

    /// This folder has the toolkit and all the support headers.
    pub fn support_folder(&self, target: Vendor) -> PathBuf {
        self.folder.join(target.key()).join(FOLDER)
    }

    /// The result is the folder that holds `gpuport/`. A list beside that says which gpuport wrote which files.
    pub fn renew_toolkit(&self, target: Vendor) -> Result<PathBuf> {
        let (top, folder) = (self.folder.join(target.key()), self.support_folder(target));
        let program = env::current_exe().and_then(fs::metadata).on_file("find", Path::new("gpuport"))?;
        let (author, list) = (format!("{} {:?}\n", program.len(), program.modified().ok()), top.join("files"));
        let listed = fs::read_to_string(&list).unwrap_or_default();
        if listed.strip_prefix(&author).is_some_and(|names| names.lines().all(|name| folder.join(name).exists())) {
            return Ok(top);
        }
        let goal = &Options::new(target).with_mode(Arc::new(Both::default())).goal;
        let mut files = crate::tree::toolkit::files(&Contents::for_any_tree(goal), goal);
        files.extend(support::all().map(|(name, text)| (support::file_name(name), stamp::stamped(name, text))));
        for (name, text) in &files {
            let path = folder.join(name);
            let existing = read_if_present(&path)?;
            if existing.as_deref() != Some(text.as_bytes()) {
                let mode = text.starts_with("#!").then_some(0o755);
                write_atomically(&path, text.as_bytes(), Attributes { mode, owner: None })?;
            }
            // A build must not take a cache that was deleted for a new toolkit, and make everything again.
            if existing.is_none() {
                set_time(&path, SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000));
            }
        }
        let names = String::from_iter(files.keys().map(|name| format!("{name}\n")));
        write_atomically(&list, (author + &names).as_bytes(), Attributes::default()).map(|()| top)
    }

    /// The name of an entry ends in its size, so that pruning needn't look inside.
    pub fn entry(&self, entry: &Entry) -> Result<PathBuf> {
        let mut hasher = Xxh3::new();
        entry.hash(&mut hasher);
        let size = |content: &Content| match content {
            Content::Text(text) => (text.len() as u64).div_ceil(1024 * BLOCK) * BLOCK,
            _ => BLOCK,
        };
        let entries = self.folder.join("entries");
        let path = entries.join(format!("{:032x}-{}", hasher.digest128(), entry.values().map(size).sum::<u64>()));
        if path.exists() {
            set_time(&path, SystemTime::now());
            return Ok(path);
        }
        let write = || {
            let part = tempfile::Builder::new().prefix("part").suffix("-0").tempdir_in(&entries)?;
            let (seconds, firsts): (Vec<_>, Vec<_>) = entry.iter().partition(|(_, it)| matches!(it, Content::Same(_)));
            firsts.into_iter().chain(seconds).try_for_each(|(name, content)| create(part.path(), name, content))?;
            // Another job may have made the same entry meanwhile.
            fs::rename(part.path(), &path).or_else(|error| if path.exists() { Ok(()) } else { Err(error) })
        };
        write().on_file("write to the cache", &self.folder).map(|()| path)
    }

    fn repairs_path(&self, target: Vendor, text: &[u8]) -> PathBuf {
        self.folder.join(format!("entries/{:032x}{}-{BLOCK}", xxh3_128(text), target.key()))
    }

    /// Compilers have said these of a file with this text, and repairs have answered them.
    pub fn messages(&self, target: Vendor, text: &[u8]) -> Vec<Message> {
        let path = self.repairs_path(target, text);
        let Ok(stored) = fs::read(&path) else { return Vec::new() };
        set_time(&path, SystemTime::now());
        serde_json::from_slice(&stored).unwrap_or_default()
    }

    pub fn add_messages(&self, target: Vendor, text: &[u8], messages: &[Message]) -> Result<()> {
        let mut all = self.messages(target, text);
        let news = Vec::from_iter(messages.iter().filter(|new| !all.iter().any(|old| old.is_like(new))).cloned());
        if news.is_empty() {
            return Ok(());
        }
        all.extend(news);
        write_atomically(
            &self.repairs_path(target, text),
            &serde_json::to_vec(&all).unwrap_or_default(),
            Attributes::default(),
        )
    }

    /// What can't be removed now is tried again by the next run.
    pub fn prune(&self) {
        let described = |entry: fs::DirEntry| {
            let size: u64 = entry.file_name().to_str()?.rsplit_once('-')?.1.parse().ok()?;
            Some((entry.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default(), size, entry.path()))
        };
        let folder = self.folder.join("entries");
        let mut entries = Vec::from_iter(fs::read_dir(&folder).into_iter().flatten().flatten().filter_map(described));
        entries.sort();
        let mut total = 0;
        for (age, size, path) in entries {
            total += size;
            if age > IN_USE && (total > MOST_KIBIBYTES || size == 0) {
                // An entry goes in one step, so that no job finds half of it.
                let Ok(bin) = tempfile::Builder::new().prefix("part").suffix("-0").tempdir_in(&folder) else { return };
                let _ = fs::rename(&path, bin.path().join("entry"));
            }
        }
    }
}

fn create(top: &Path, name: &Path, content: &Content) -> io::Result<()> {
    let path = top.join(name);
    fs::create_dir_all(path.parent().unwrap_or(top))?;
    match content {
        Content::Folder => fs::create_dir_all(path),
        Content::Text(text) => fs::write(path, text),
        #[cfg(unix)]
        Content::Link(original) => std::os::unix::fs::symlink(original, path),
        #[cfg(not(unix))]
        Content::Link(original) => fs::copy(original, path).map(drop),
        Content::Same(first) => fs::hard_link(top.join(first), path),
    }
}
