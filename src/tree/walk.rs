//! Finds the files to work on, and the files around them.

use crate::base::failure::{OnFile, Result, refuse};
use crate::base::language::{BuildSystem, Language};
use crate::base::paths::{common_ancestor, normalize, relative};
use crate::model::Goal;
use crate::model::project::{File, Project};
use crate::tree::config::{Config, exclusions};
use ignore::gitignore::Gitignore;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs, io};

/// A file that the user asked for.
#[derive(Clone)]
pub struct Target {
    /// Absolute, with no links.
    pub path: PathBuf,
    /// As the user would write it.
    pub shown: PathBuf,
}

pub struct Tree {
    /// The folder that holds all that the user named.
    pub root: PathBuf,
    /// The sources, in order, with those around them.
    pub files: Vec<File>,
    /// By index into `files`.
    pub sources: BTreeMap<usize, Target>,
    pub build_files: Vec<(BuildSystem, Target)>,
    /// The files that were named, and that are neither sources nor build files.
    pub unknown: Vec<PathBuf>,
}

/// Beyond this many entries, the folder around the user's paths is no project.
const MOST_SURROUNDING_ENTRIES: usize = 200_000;

pub fn current_folder() -> Result<PathBuf> {
    env::current_dir().and_then(fs::canonicalize).on_file("find", Path::new("the current folder"))
}

fn walk(folder: &Path) -> ignore::WalkBuilder {
    let mut walk = ignore::WalkBuilder::new(folder);
    // The user's global rules would make the result depend on the machine.
    walk.require_git(false).git_global(false).git_exclude(false).add_custom_ignore_filename(".gpuportignore");
    walk
}

fn walk_failure(error: ignore::Error) -> crate::base::failure::Failure {
    crate::base::failure::Failure::Refused(format!("can't read {error}"))
}

fn is_excluded(path: &Path, rules: &[&Gitignore]) -> bool {
    rules
        .iter()
        .any(|rules| path.starts_with(rules.path()) && rules.matched_path_or_any_parents(path, false).is_ignore())
}

/// The folder that holds all of `paths`.
pub fn root_of(paths: &[PathBuf]) -> Result<PathBuf> {
    let mut root: Option<PathBuf> = None;
    for path in paths {
        let real = fs::canonicalize(path).on_file("read", path)?;
        let folder = if real.is_dir() { &real } else { real.parent().unwrap_or(&real) };
        root = Some(root.map_or(folder.into(), |root| common_ancestor(&root, folder)));
    }
    root.map_or_else(current_folder, Ok)
}

impl Tree {
    pub fn find(paths: &[PathBuf], exclude: &[String], config: &Config) -> Result<Tree> {
        let (root, here) = (root_of(paths)?, current_folder()?);
        let parse = |folder: &Path| exclusions(folder, exclude).or_else(|error| refuse(format!("--exclude: {error}")));
        let rules = [&parse(&here)?, &parse(&root)?, &config.exclude];
        let (mut named, mut unknown) = (BTreeMap::new(), Vec::new());
        let is_known = |path: &Path| config.language_of(path).is_some() || BuildSystem::of(path).is_some();
        let mut walked = Vec::new();
        for path in paths {
            let real = fs::canonicalize(path).on_file("read", path)?;
            if !real.is_dir() {
                if !real.is_file() {
                    return refuse(format!(
                        "{} is neither a file nor a folder: use `-` for standard input",
                        path.display()
                    ));
                }
                if is_known(&real) {
                    drop(named.insert(real, path.clone()))
                } else {
                    unknown.push(path.clone())
                }
                continue;
            }
            for entry in walk(&real).build() {
                let entry = entry.map_err(walk_failure)?;
                if entry.file_type().is_some_and(|kind| kind.is_file()) && is_known(entry.path()) {
                    let inner = entry.path().strip_prefix(&real).unwrap_or(entry.path());
                    let shown = if path.as_os_str() == "." { inner.into() } else { path.join(inner) };
                    named.insert(entry.into_path(), shown);
                }
            }
            walked.push(real);
        }
        let (surroundings, depth) = surroundings(&root, &here, walked.is_empty());
        let mut all: Vec<_> = named.keys().cloned().collect();
        if !walked.contains(&surroundings) {
            let entries = walk(&surroundings).max_depth(depth).build().take(MOST_SURROUNDING_ENTRIES).flatten();
            let files =
                entries.filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()) && is_known(entry.path()));
            all.extend(files.map(ignore::DirEntry::into_path).filter(|path| !named.contains_key(path)));
        }
        named.retain(|path, _| !is_excluded(path, &rules));
        let files = describe(all, &surroundings, config);
        let target = |path: &PathBuf| Some(Target { path: path.clone(), shown: named.get(path)?.clone() });
        let sources = files.iter().enumerate().filter_map(|(index, file)| Some((index, target(&file.path)?))).collect();
        let build_files = named
            .keys()
            .filter_map(|path| {
                Some((BuildSystem::of(path).filter(|_| config.language_of(path).is_none())?, target(path)?))
            })
            .collect();
        Ok(Tree { root, files, sources, build_files, unknown })
    }

    /// A path in or near the tree in the way that the user named its files, if that was by absolute paths.
    pub fn shown(&self, path: &Path) -> Option<PathBuf> {
        let named = self.sources.values().chain(self.build_files.iter().map(|(_, target)| target)).next()?;
        let folder = named.shown.parent().filter(|folder| folder.is_absolute())?;
        Some(normalize(&folder.join(relative(named.path.parent()?, path))))
    }

    /// Reads the tree as far as the files of `wanted` need. Fails if one of those can't be read.
    pub fn project<'a>(&'a self, wanted: &[usize], goal: &'a Goal) -> Result<Project<'a>> {
        let failures = std::sync::Mutex::new(BTreeMap::new());
        let project = Project::new(&self.files, wanted, goal, &|file| {
            let text = self
                .sources
                .get(&file)
                .map(Target::read)
                .unwrap_or_else(|| Ok(read(&self.files[file].path).unwrap_or_default()));
            text.map_err(|failure| failures.lock().map(|mut failures| failures.insert(file, failure)))
                .unwrap_or_default()
        });
        failures
            .into_inner()
            .ok()
            .and_then(|mut failures| failures.pop_first())
            .map_or(Ok(project), |(_, failure)| Err(failure))
    }
}

impl Target {
    pub fn read(&self) -> Result<Vec<u8>> {
        read(&self.path).on_file("read", &self.shown)
    }

    pub fn name(&self) -> String {
        crate::base::paths::with_slashes(&self.shown)
    }
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut file = fs::File::open(path)?;
    let size = usize::try_from(file.metadata()?.len()).unwrap_or(usize::MAX);
    if size > crate::base::unreadable::LARGEST_FILE {
        // Untouched zeroes cost neither time nor memory, and get the file reported for its size.
        return Ok(vec![0; crate::base::unreadable::LARGEST_FILE + 1]);
    }
    let mut text = Vec::with_capacity(size + 1);
    file.by_ref().take(u64::MAX).read_to_end(&mut text)?;
    Ok(text)
}

/// The folder whose files may declare names for `root`'s, and how deep to look in it.
fn surroundings(root: &Path, here: &Path, only_files: bool) -> (PathBuf, Option<usize>) {
    let is_top = |folder: &&Path| folder.join(".git").exists() || folder.join(crate::tree::config::FILE_NAME).exists();
    let has_build_file =
        |folder: &Path| ["CMakeLists.txt", "Makefile", "setup.py"].iter().any(|name| folder.join(name).exists());
    match root.ancestors().find(is_top) {
        Some(top) => (top.into(), None),
        None if root.starts_with(here) && has_build_file(here) => (here.into(), None),
        // A lone file may lie in a home folder.
        None => (normalize(root), only_files.then_some(3).filter(|_| !has_build_file(root))),
    }
}

fn describe(mut paths: Vec<PathBuf>, top: &Path, config: &Config) -> Vec<File> {
    paths.sort_unstable_by(|left, right| left.as_os_str().cmp(right.as_os_str()));
    let is_main = |path: &&PathBuf| {
        matches!(BuildSystem::of(path), Some(BuildSystem::CMake | BuildSystem::Make | BuildSystem::Setuptools))
    };
    let folders = paths.iter().filter(is_main).filter_map(|path| path.parent());
    let programs: FxHashMap<_, Arc<Path>> = folders.map(|folder| (folder.as_os_str(), folder.into())).collect();
    let top: Arc<Path> = top.into();
    let file = |path: &PathBuf| {
        let language: Language = config.language_of(path)?;
        let program = path.ancestors().find_map(|folder| programs.get(folder.as_os_str())).unwrap_or(&top).clone();
        Some(File { path: path.clone(), language, program })
    };
    paths.iter().filter_map(file).collect()
}
