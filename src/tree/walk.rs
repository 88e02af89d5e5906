//! This module finds the files to work on, and the files around them.

use super::config::{Config, Exclusions};
use super::listing::{Listing, files_around};
use super::skipped::{Cause, Skipped};
use crate::base::{BuildSystem, Language, OnFile, Result, common_ancestor, normalize, refuse, relative};
use crate::builds::pytorch::builds_extension;
use crate::model::Goal;
use crate::model::project::{File, Project, Reach, Summary, files_near, map_files};
use crate::table::facts::UNPORTED_FILE;
use bstr::ByteSlice;
use rayon::slice::ParallelSliceMut;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

/// A target is a file that the user asked for.
#[derive(Clone)]
pub struct Target {
    /// The path is absolute, and has no links.
    pub path: PathBuf,
    /// This is the path as the user would write it.
    pub shown: PathBuf,
    /// If this text is given, it is read in place of the file.
    pub text: Option<Arc<[u8]>>,
}

#[derive(Clone, Default)]
pub struct Tree {
    /// This folder holds all that the user named.
    pub root: PathBuf,
    /// The list is in order of path. It has the sources, the odd files and the files around them.
    pub files: Vec<File>,
    /// The keys are indices into `files`.
    pub sources: BTreeMap<usize, Target>,
    pub build_files: Vec<(BuildSystem, Target)>,
    /// Odd files have no source's extension, and are sources only if one includes them. The keys are as in `sources`.
    odd: BTreeMap<usize, Target>,
    /// These are the real paths of the folders that the user named.
    pub folders: Vec<PathBuf>,
    pub links: Vec<PathBuf>,
    /// These repositories lie in the named folders, and weren't named themselves.
    pub submodules: Vec<PathBuf>,
    /// These folders of the tree have undo records.
    pub converted_before: Vec<PathBuf>,
    pub skipped: Skipped,
    /// An idle script is a Python file that builds nothing.
    has_idle_scripts: bool,
}

pub fn current_folder() -> Result<PathBuf> {
    env::current_dir().and_then(fs::canonicalize).on_file("find", Path::new("the current folder"))
}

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
        let parse =
            |folder| Exclusions::new(folder, &here, exclude).or_else(|error| refuse(format!("--exclude: {error}")));
        let exclusions = [&parse(&here)?, &parse(&root)?, &config.exclude];
        let Listing { files: named, folders, links, submodules, converted_before, mut skipped, used_patterns, .. } =
            Listing::new(paths, &exclusions, config)?;
        // A pattern may be for another part of the project than this run has.
        let is_whole = config.folder.as_ref().is_some_and(|folder| folders.contains(folder));
        for (patterns, place, applies) in
            [(exclusions[0], "--exclude", !folders.is_empty()), (exclusions[2], "gpuport.toml", is_whole)]
        {
            let idle = patterns.patterns().filter(|pattern| applies && !used_patterns.contains(pattern));
            skipped.idle_patterns.extend(idle.map(|pattern| (pattern.into(), place)));
        }
        let (surroundings, depth) = surroundings(&root, &here, folders.is_empty());
        let mut all: Vec<_> = named.keys().cloned().collect();
        if !folders.contains(&surroundings) {
            all.extend(files_around(&surroundings, depth));
        }
        let (files, scripts) = describe(all, &surroundings, config);
        // A path's bytes are much quicker to hash than its parts.
        let mut named = FxHashMap::from_iter(named.into_iter().map(|(path, shown)| (path.into_os_string(), shown)));
        let mut target = |path: &PathBuf| {
            let (path, shown) = named.remove_entry(path.as_os_str())?;
            Some(Target { path: path.into(), shown: shown?, text: None })
        };
        let build_files =
            Vec::from_iter(scripts.into_iter().filter_map(|(system, path)| Some((system, target(&path)?))));
        let targets = files.iter().enumerate().filter_map(|(index, file)| Some((index, target(&file.path)?)));
        let (odd, sources) = targets.partition(|&(index, _)| files[index].is_odd);
        let mut tree = Tree {
            root,
            files,
            sources,
            build_files,
            odd,
            folders,
            links,
            submodules,
            converted_before,
            skipped,
            has_idle_scripts: false,
        };
        tree.count_unported();
        tree.add_extension_scripts();
        tree.settle_named_odd_files(paths);
        Ok(tree)
    }

    /// Some files have GPU code in a form that gpuport doesn't port.
    fn count_unported(&mut self) {
        let mark_of = |target: &Target| {
            UNPORTED_FILE
                .iter()
                .find(|it| target.path.extension().is_some_and(|end| end.eq_ignore_ascii_case(it.extension)))
        };
        let files =
            Vec::from_iter(self.odd.iter().filter(|(_, target)| mark_of(target).is_some()).map(|(&file, _)| file));
        let has_mark = |file: usize| {
            mark_of(&self.odd[&file])
                .zip(self.odd[&file].read().ok())
                .is_some_and(|(it, text)| text.contains_str(it.mark))
        };
        for (file, _) in files.iter().zip(map_files(&files, has_mark)).filter(|(_, has_mark)| *has_mark) {
            self.skipped.add(Cause::Unported, false, &self.odd[file].shown);
        }
    }

    /// Any Python file may have PyTorch compile kernels. gpuport ignores those that don't.
    fn add_extension_scripts(&mut self) {
        let is_python =
            |target: &Target| target.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("py"));
        let scripts = Vec::from_iter(self.odd.iter().filter(|(_, target)| is_python(target)).map(|(&file, _)| file));
        let builds = map_files(&scripts, |file| read(&self.files[file].path).is_ok_and(|text| builds_extension(&text)));
        for (file, builds) in scripts.into_iter().zip(builds) {
            let target = self.odd.remove(&file).filter(|_| builds);
            self.has_idle_scripts |= target.is_none();
            self.build_files.extend(target.map(|target| (BuildSystem::Setuptools, target)));
        }
        self.build_files.sort_by(|left, right| left.1.path.cmp(&right.1.path));
    }

    /// An odd file that the user named by itself becomes a source if something includes it.
    fn settle_named_odd_files(&mut self, paths: &[PathBuf]) {
        let paths = FxHashSet::from_iter(paths);
        let named =
            Vec::from_iter(self.odd.iter().filter(|(_, target)| paths.contains(&target.shown)).map(|(&file, _)| file));
        let includers =
            Vec::from_iter((0..self.files.len()).filter(|&file| !named.is_empty() && !self.files[file].is_odd));
        let outlines =
            map_files(&includers, |file| Summary::outline(&read(&self.files[file].path).unwrap_or_default()));
        let included = FxHashSet::from_iter(
            outlines.iter().flat_map(|outline| &outline.includes).map(|include| include.file_name()),
        );
        for (file, target) in named.into_iter().filter_map(|file| self.odd.remove_entry(&file)) {
            if target.path.file_name().is_some_and(|name| included.contains(name.as_encoded_bytes())) {
                self.files[file].is_odd = false;
                self.sources.insert(file, target);
            } else {
                self.skipped.add(Cause::Unknown, false, &target.shown);
            }
        }
    }

    /// The user asked for these files, whatever their kinds.
    pub fn named_files(&self) -> impl Iterator<Item = &Target> {
        self.sources.values().chain(self.odd.values()).chain(self.build_files.iter().map(|(_, target)| target))
    }

    /// The files under the folder are then only among the surroundings.
    pub fn leave_out(&mut self, folder: &Path) {
        [&mut self.sources, &mut self.odd]
            .into_iter()
            .for_each(|it| it.retain(|_, target| !target.path.starts_with(folder)));
        self.build_files.retain(|(_, target)| !target.path.starts_with(folder));
    }

    pub fn is_empty(&self) -> bool {
        self.sources.is_empty() && self.build_files.is_empty()
    }

    /// The tree keeps its files, but its support files go in a folder further up.
    pub fn under(self, root: &Path) -> Tree {
        Tree { root: root.into(), ..self }
    }

    pub fn with_texts(&self, mut texts: FxHashMap<PathBuf, Arc<[u8]>>) -> Tree {
        let mut tree = self.clone();
        tree.sources
            .values_mut()
            .chain(tree.odd.values_mut())
            .for_each(|target| target.text = texts.remove(&target.path));
        tree
    }

    /// The file must be one of those that `with_included` gives.
    pub fn target(&self, file: usize) -> &Target {
        self.asked_for(file).expect("the user asked for it")
    }

    /// The file must be one of those that `with_included` gives.
    pub fn text(&self, project: &Project, file: usize) -> Result<Vec<u8>> {
        project.text(file).map_or_else(|| self.target(file).read(), |text| Ok(text.into()))
    }

    pub fn index_of(&self, path: &Path) -> Option<usize> {
        self.files.binary_search_by(|file| file.path.as_os_str().cmp(path.as_os_str())).ok()
    }

    pub fn asked_for(&self, file: usize) -> Option<&Target> {
        self.sources.get(&file).or_else(|| self.odd.get(&file))
    }

    /// This adds the odd files that the user asked for and that the sources include. The list stays in order.
    pub fn with_included(&self, project: &Project, sources: &[usize]) -> Vec<usize> {
        let mut files = sources.to_vec();
        if self.odd.keys().any(|&file| project.graph.is_named[file]) {
            files.extend(
                project.graph.downward(sources.iter().copied()).into_iter().filter(|file| self.odd.contains_key(file)),
            );
            files.sort_unstable();
        }
        files
    }

    /// This fails if there is nothing to work on, unless the user named only files that they exclude, as a hook may.
    pub fn require_files(self) -> Result<Tree> {
        let is_hook = self.folders.is_empty() && (self.skipped.is_only_excluded() || self.has_idle_scripts);
        if self.is_empty() && !is_hook {
            let causes = self.skipped.summary();
            return refuse(
                format!("found no source or build file to read in {}\n{causes}", self.root.display()).trim_end(),
            );
        }
        Ok(self)
    }

    /// If the user named files by absolute paths, this spells a path in or near the tree in the same way.
    pub fn shown(&self, path: &Path) -> Option<PathBuf> {
        let named = self.sources.values().chain(self.build_files.iter().map(|(_, target)| target)).next()?;
        let folder = named.shown.parent().filter(|folder| folder.is_absolute())?;
        Some(normalize(&folder.join(relative(named.path.parent()?, path))))
    }

    /// Only a file that was asked for fails if it can't be read. Any other counts as empty.
    fn read(&self, file: usize) -> Result<Vec<u8>> {
        self.asked_for(file).map_or_else(|| Ok(read(&self.files[file].path).unwrap_or_default()), Target::read)
    }

    /// A few files of a large tree get a tree of those near them. The list has each file's index in this one.
    pub fn near(&self, wanted: &[usize], goal: &Goal) -> Option<(Tree, Vec<usize>)> {
        let chosen = files_near(&self.files, wanted, goal, &|file| self.read(file).unwrap_or_default())?;
        let [sources, odd] = [&self.sources, &self.odd].map(|targets| {
            let renumbered =
                |(file, target): (&usize, &Target)| Some((chosen.binary_search(file).ok()?, target.clone()));
            targets.iter().filter_map(renumbered).collect()
        });
        let tree = Tree {
            root: self.root.clone(),
            files: chosen.iter().map(|&file| self.files[file].clone()).collect(),
            sources,
            odd,
            folders: self.folders.clone(),
            ..Tree::default()
        };
        Some((tree, chosen))
    }

    /// This reads the tree as far as the files of `wanted` need. It fails if a file that was asked for can't be read.
    pub fn project<'a>(&'a self, wanted: &[usize], reach: Reach, goal: &'a Goal) -> Result<Project<'a>> {
        let failures = std::sync::Mutex::new(BTreeMap::new());
        let project =
            Project::new(&self.files, wanted, reach, goal, &crate::rules::trigger_set(goal.target), &|file| {
                self.read(file)
                    .map_err(|failure| failures.lock().map(|mut failures| failures.insert(file, failure)))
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
        self.text.as_ref().map_or_else(|| read(&self.path).on_file("read", &self.shown), |text| Ok(text.to_vec()))
    }

    /// The path leads from the file's folder to the support files under `root`, and ends in a slash.
    pub fn support_path(&self, root: &Path) -> String {
        let folder = root.join(crate::base::generated::FOLDER);
        crate::base::with_slashes(&relative(self.path.parent().unwrap_or(root), &folder).join(""))
    }

    pub fn name(&self) -> String {
        crate::base::with_slashes(&self.shown)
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

/// The result is the folder whose files may declare names for `root`'s, and how deep to look in it.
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

fn describe(mut paths: Vec<PathBuf>, top: &Path, config: &Config) -> (Vec<File>, Vec<(BuildSystem, PathBuf)>) {
    paths.par_sort_unstable_by(|left, right| left.as_os_str().cmp(right.as_os_str()));
    paths.dedup_by(|left, right| left.as_os_str() == right.as_os_str());
    let is_main = |system| matches!(system, BuildSystem::CMake | BuildSystem::Make | BuildSystem::Setuptools);
    let kind_of = |file: usize| (config.language_of(&paths[file]), BuildSystem::of(&paths[file]));
    let kinds = map_files(&Vec::from_iter(0..paths.len()), kind_of);
    let folders = paths
        .iter()
        .zip(&kinds)
        .filter(|(_, (_, system))| system.is_some_and(is_main))
        .filter_map(|(path, _)| path.parent());
    let programs: FxHashMap<_, Arc<Path>> =
        folders.map(|folder| (folder.as_os_str().to_owned(), folder.into())).collect();
    let (top, mut files, mut scripts): (Arc<Path>, _, _) = (top.into(), Vec::new(), Vec::new());
    for (path, kind) in paths.into_iter().zip(kinds) {
        match kind {
            (None, Some(system)) => scripts.push((system, path)),
            (language, _) => {
                // Sorted files mostly have the folder of the one before.
                let neighbour = files.last().filter(|last: &&File| folder_bytes(&last.path) == folder_bytes(&path));
                let nearest = || path.ancestors().skip(1).find_map(|folder| programs.get(folder.as_os_str()));
                let program = neighbour.map(|last| &last.program).or_else(nearest).unwrap_or(&top).clone();
                files.push(File {
                    path,
                    language: language.unwrap_or(Language::Header),
                    is_odd: language.is_none(),
                    program,
                });
            }
        }
    }
    (files, scripts)
}

fn folder_bytes(path: &Path) -> &[u8] {
    let bytes = path.as_os_str().as_encoded_bytes();
    &bytes[..bytes.iter().rposition(|&byte| std::path::is_separator(byte.into())).unwrap_or(0)]
}
