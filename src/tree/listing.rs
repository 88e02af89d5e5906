//! A listing has the files under the paths that the user named, and counts those that it passes over.

use super::config::{Config, Exclusions};
use super::foreign::Foreign;
use super::output::journal;
use super::skipped::{Cause, Skipped};
use crate::base::generated::is_toolkit;
use crate::base::{BuildSystem, OnFile, Result, refuse};
use ignore::{DirEntry, WalkBuilder, WalkState};
use rustc_hash::{FxHashMap, FxHashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Beyond this many entries, a folder that the user didn't ask for is no project.
const MOST_UNASKED_ENTRIES: usize = 200_000;

/// The walk sees a folder as git and similar tools do.
fn walk(folder: &Path) -> WalkBuilder {
    let mut walk = WalkBuilder::new(folder);
    // In a repository, rules from above its top don't count. The user's global ones would depend on the machine.
    let is_in_repository = folder.ancestors().any(|above| above.join(".git").exists());
    walk.require_git(is_in_repository)
        .git_global(false)
        .git_exclude(false)
        .add_custom_ignore_filename(".gpuportignore")
        .filter_entry(|entry| !is_toolkit(entry.path()) && foreign(entry).is_none());
    walk
}

fn is_folder(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_dir())
}

/// A folder that the user names is theirs.
fn foreign(entry: &DirEntry) -> Option<Foreign> {
    (entry.depth() > 0 && is_folder(entry)).then(|| Foreign::of(entry.path())).flatten()
}

fn is_file(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_file())
}

/// The user didn't ask for these files, which come in any order. Without a depth the folder may be a large repository.
pub fn files_around(folder: &Path, depth: Option<usize>) -> Vec<PathBuf> {
    let (files, count) = (Mutex::new(Vec::new()), AtomicUsize::new(0));
    walk(folder).max_depth(depth).threads(depth.map_or(0, |_| 1)).build_parallel().run(|| {
        Box::new(|entry| {
            if let (Some(entry), Ok(mut files)) = (entry.ok().filter(is_file), files.lock()) {
                files.push(entry.into_path());
            }
            if count.fetch_add(1, Ordering::Relaxed) < MOST_UNASKED_ENTRIES {
                WalkState::Continue
            } else {
                WalkState::Quit
            }
        })
    });
    files.into_inner().unwrap_or_default()
}

pub struct Listing<'a> {
    config: &'a Config,
    exclusions: &'a [&'a Exclusions],
    /// Each real path maps to the path as the user would write it, or to None if the file is excluded.
    pub files: FxHashMap<PathBuf, Option<PathBuf>>,
    pub folders: Vec<PathBuf>,
    pub links: Vec<PathBuf>,
    pub submodules: Vec<PathBuf>,
    /// These folders have undo records.
    pub converted_before: Vec<PathBuf>,
    pub skipped: Skipped,
    pub used_patterns: FxHashSet<&'a str>,
}

impl<'a> Listing<'a> {
    pub fn new(paths: &[PathBuf], exclusions: &'a [&'a Exclusions], config: &'a Config) -> Result<Listing<'a>> {
        let (files, folders, links, submodules, converted_before, skipped, used_patterns) = Default::default();
        let mut listing =
            Listing { config, exclusions, files, folders, links, submodules, converted_before, skipped, used_patterns };
        let (mut named_folders, mut named) = (Vec::new(), Vec::new());
        for path in paths {
            let real = fs::canonicalize(path).on_file("read", path)?;
            named.push(real.clone());
            if real.is_dir() {
                listing.add_folder(&real, path)?;
                named_folders.push((real, path));
            } else if real.ancestors().any(is_toolkit) {
                // A hook names these when they are committed.
                listing.skipped.add(Cause::Excluded, false, path);
            } else if real.is_file() {
                listing.add_file(real, path.clone());
            } else {
                return refuse(format!(
                    "{} is neither a file nor a folder: use `-` for standard input",
                    path.display()
                ));
            }
        }
        listing.submodules.retain(|folder| !named.iter().any(|path| path.starts_with(folder)));
        named_folders.sort();
        named_folders.dedup_by(|inner, outer| inner.0.starts_with(&outer.0));
        for (real, shown) in named_folders {
            listing.count_passed_over(&real, shown);
            listing.folders.push(real);
        }
        Ok(listing)
    }

    /// The result is true for a build file, false for a source, and None for any other file.
    fn kind_of(&self, path: &Path) -> Option<bool> {
        self.config.language_of(path).map(|_| false).or_else(|| BuildSystem::of(path).map(|_| true))
    }

    fn is_excluded(&mut self, path: &Path, is_folder: bool) -> bool {
        let decisions = self.exclusions.iter().filter_map(|exclusions| exclusions.decide(path, is_folder));
        decisions.fold(false, |is_excluded, (pattern, excludes)| {
            self.used_patterns.insert(pattern);
            is_excluded || excludes
        })
    }

    fn add_file(&mut self, real: PathBuf, shown: PathBuf) {
        let is_excluded = self.is_excluded(&real, false);
        if is_excluded
            && !self.files.contains_key(&real)
            && let Some(is_build_file) = self.kind_of(&real)
        {
            self.skipped.add(Cause::Excluded, is_build_file, &shown);
        }
        self.files.insert(real, (!is_excluded).then_some(shown));
    }

    fn add_folder(&mut self, real: &Path, shown: &Path) -> Result<()> {
        // A folder of several repositories has no submodules.
        let is_in_repository = real.ancestors().any(|above| above.join(".git").exists());
        for entry in walk(real).build() {
            match entry {
                Ok(entry) if is_file(&entry) => {
                    let shown = shown_under(shown, real, entry.path());
                    self.add_file(entry.into_path(), shown);
                }
                Ok(entry) => {
                    let is_inner = is_in_repository
                        && entry.depth() > 0
                        && is_folder(&entry)
                        && entry.path().join(".git").exists();
                    self.submodules.extend(is_inner.then(|| entry.into_path()));
                }
                Err(ignore::Error::WithPath { path, .. }) if self.is_excluded(&path, true) => {}
                Err(error) => return refuse(format!("can't read {error}\n  help: to go on without it, --exclude it")),
            }
        }
        Ok(())
    }

    /// This walks a folder again with no ignore rules, to see what those hid.
    fn count_passed_over(&mut self, real: &Path, shown: &Path) {
        let everything = WalkBuilder::new(real)
            .standard_filters(false)
            .filter_entry(|entry| entry.file_name() != ".git" && !is_toolkit(entry.path()))
            .build();
        let mut inside: Option<(PathBuf, Foreign)> = None;
        for entry in everything.flatten().take(self.files.len() * 2 + MOST_UNASKED_ENTRIES) {
            let (path, is_link) = (entry.path(), entry.path_is_symlink());
            inside =
                inside.filter(|(folder, _)| path.starts_with(folder)).or_else(|| Some((path.into(), foreign(&entry)?)));
            if self.files.contains_key(path) {
                continue;
            }
            let is_folder = is_folder(&entry) || is_link && path.is_dir();
            let is_excluded = self.is_excluded(path, is_folder);
            self.links.extend(is_link.then(|| path.into()));
            self.converted_before
                .extend(path.parent().filter(|_| entry.file_name() == journal::FOLDER).map(Path::to_owned));
            let Some(is_build_file) = (if is_folder { is_link.then_some(false) } else { self.kind_of(path) }) else {
                continue;
            };
            let is_hidden = || {
                path.strip_prefix(real).is_ok_and(|inner| inner.iter().any(|part| part.as_encoded_bytes()[0] == b'.'))
            };
            let leads_inside = || {
                fs::canonicalize(path)
                    .is_ok_and(|to| if is_folder { to.starts_with(real) } else { self.files.contains_key(&to) })
            };
            let cause = match (is_link, is_folder) {
                (true, _) if leads_inside() || is_excluded && is_folder => continue,
                _ if is_excluded => Cause::Excluded,

                (true, true) => Cause::LinkedFolder,
                (true, false) => Cause::Link,
                _ if is_hidden() => Cause::Hidden,
                _ => Cause::Ignored,
            };
            let cause = inside.as_ref().filter(|_| !is_excluded).map_or(cause, |&(_, kind)| Cause::Foreign(kind));
            self.skipped.add(cause, is_build_file, &shown_under(shown, real, path));
        }
    }
}

fn shown_under(shown: &Path, real: &Path, path: &Path) -> PathBuf {
    let inner = path.strip_prefix(real).unwrap_or(path);
    if shown.as_os_str() == "." { inner.into() } else { shown.join(inner) }
}
