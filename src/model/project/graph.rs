//! Which of a project's files include which.

use super::File;
use super::summary::{Include, Summary};
use crate::base::generated;
use crate::base::paths::normalize;
use crate::model::Goal;
use bstr::ByteSlice;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ffi::OsStr;
use std::path::Path;

pub struct Graph {
    /// By file, then by include: the project's file that it names.
    pub resolved: Vec<Vec<Option<usize>>>,
    pub includes: Vec<Vec<usize>>,
    pub includers: Vec<Vec<usize>>,
    /// By file: some include names it, if only in a branch that the target skips.
    pub is_named: Vec<bool>,
}

impl Graph {
    pub fn new(files: &[File], summaries: &[Summary], goal: &Goal) -> Graph {
        let mut by_name: FxHashMap<&OsStr, Vec<usize>> = FxHashMap::default();
        for (index, file) in files.iter().enumerate() {
            by_name.entry(file.path.file_name().unwrap_or_default()).or_default().push(index);
        }
        let by_path = files.iter().enumerate().map(|(index, file)| (file.path.as_os_str(), index)).collect();
        let resolver = Resolver { files, summaries, goal, by_name, by_path };
        let resolve_all = |(file, summary): (usize, &Summary)| {
            summary.includes.iter().map(|include| resolver.resolve(file, include)).collect()
        };
        let resolved: Vec<Vec<_>> = summaries.iter().enumerate().map(resolve_all).collect();
        let (mut includes, mut includers) = (vec![Vec::new(); files.len()], vec![Vec::new(); files.len()]);
        for (file, summary) in summaries.iter().enumerate() {
            let active = resolved[file].iter().zip(&summary.includes).filter(|(_, include)| include.is_active);
            for header in active.filter_map(|(header, _)| *header) {
                includes[file].push(header);
                includers[header].push(file);
            }
        }
        let mut is_named = vec![false; files.len()];
        resolved.iter().flatten().flatten().for_each(|&header| is_named[header] = true);
        Graph { resolved, includes, includers, is_named }
    }

    /// `files` and all that include them, however indirectly.
    pub fn upward(&self, files: impl IntoIterator<Item = usize>) -> FxHashSet<usize> {
        reach(files, &self.includers)
    }

    /// `files` and all that they include, however indirectly.
    pub fn downward(&self, files: impl IntoIterator<Item = usize>) -> FxHashSet<usize> {
        reach(files, &self.includes)
    }

    /// Gives each file the union of its bits and those of all that it includes.
    pub fn gather<T: Bits>(&self, bits: Vec<T>) -> Vec<T> {
        flow(bits, &self.includers)
    }

    /// Gives each file the union of its bits and those of all that include it.
    pub fn spread<T: Bits>(&self, bits: Vec<T>) -> Vec<T> {
        flow(bits, &self.includes)
    }
}

pub trait Bits: Copy + PartialEq + std::ops::BitOr<Output = Self> {}
impl<T: Copy + PartialEq + std::ops::BitOr<Output = T>> Bits for T {}

/// Spreads bits along edges until nothing changes.
pub fn flow<T: Bits>(mut bits: Vec<T>, edges: &[Vec<usize>]) -> Vec<T> {
    let mut pending: Vec<_> = (0..bits.len()).collect();
    while let Some(from) = pending.pop() {
        for &to in &edges[from] {
            if bits[to] | bits[from] != bits[to] {
                bits[to] = bits[to] | bits[from];
                pending.push(to);
            }
        }
    }
    bits
}

fn reach(start: impl IntoIterator<Item = usize>, edges: &[Vec<usize>]) -> FxHashSet<usize> {
    let mut pending = Vec::from_iter(start);
    let mut reached: FxHashSet<_> = pending.iter().copied().collect();
    while let Some(file) = pending.pop() {
        pending.extend(edges[file].iter().filter(|&&next| reached.insert(next)));
    }
    reached
}

struct Resolver<'a> {
    files: &'a [File],
    summaries: &'a [Summary],
    goal: &'a Goal,
    by_name: FxHashMap<&'a OsStr, Vec<usize>>,
    by_path: FxHashMap<&'a OsStr, usize>,
}

impl Resolver<'_> {
    /// The build's include paths are unknown, so the nearest file whose path ends the same way is taken.
    fn resolve(&self, from: usize, include: &Include) -> Option<usize> {
        let wanted = include.path.to_path().ok()?;
        let same_name = self.by_name.get(wanted.file_name()?)?;
        let folder = self.files[from].path.parent()?;
        let beside = self.by_path.get(normalize(&folder.join(wanted)).as_os_str()).filter(|&&file| file != from);
        if let Some(&file) = beside.filter(|_| include.is_quoted) {
            return Some(file);
        }
        let tail: std::path::PathBuf =
            wanted.components().skip_while(|part| part.as_os_str().as_encoded_bytes()[0] == b'.').collect();
        let is_vendors_name =
            self.goal.table.header(&include.path).is_some() || self.goal.target_table.header(&include.path).is_some();
        let candidates =
            same_name.iter().copied().filter(|&file| file != from && self.files[file].path.ends_with(&tail));
        // Support headers are on no include path, so `<memory.h>` is never one of them.
        let is_support = |file: usize| self.files[file].path.ends_with(Path::new(generated::FOLDER).join(&tail));
        let plausible = candidates
            .filter(|&file| !is_support(file) && (!is_vendors_name || self.shadows_vendor_header(file, from, include)));
        plausible.min_by_key(|&file| std::cmp::Reverse(shared_depth(folder, &self.files[file].path)))
    }

    /// A project's `mylib/cuda.h` is not what `<cuda.h>` means, and nor is another program's `cuda.h`.
    fn shadows_vendor_header(&self, header: usize, from: usize, include: &Include) -> bool {
        let file = &self.files[header];
        let wraps_vendors = self.summaries[header].includes.iter().any(|inner| inner.path == include.path);
        let depth = include.path.find_iter("/").count();
        let search_folder = file.path.ancestors().nth(depth + 1).and_then(Path::file_name);
        let is_on_search_path =
            include.is_quoted || depth > 0 || search_folder.is_some_and(|name| name == "include" || name == "inc");
        !wraps_vendors && is_on_search_path && self.files[from].path.starts_with(&file.program)
    }
}

fn shared_depth(first: &Path, second: &Path) -> usize {
    let bytes = first.as_os_str().as_encoded_bytes().iter().chain(b"/").zip(second.as_os_str().as_encoded_bytes());
    bytes.take_while(|(left, right)| left == right).filter(|&(&byte, _)| std::path::is_separator(byte.into())).count()
}
