//! Which of a project's files include which.

use super::File;
use super::summary::{Include, Summary};
use crate::base::generated;
use crate::base::paths::{nearest_first, normalize};
use crate::model::Goal;
use bstr::ByteSlice;
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;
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
        let tails = summaries.iter().flat_map(|summary| &summary.includes).map(tail_of);
        let mut by_tail = FxHashMap::from_iter(tails.map(|tail| (tail, Vec::new())));
        for (index, file) in files.iter().enumerate() {
            let path = file.path.as_os_str().as_encoded_bytes();
            for separator in memchr::memchr2_iter(b'/', std::path::MAIN_SEPARATOR as u8, path) {
                by_tail.get_mut(&*with_slashes(&path[separator + 1..])).into_iter().for_each(|files| files.push(index));
            }
        }
        let by_path = files.iter().enumerate().map(|(index, file)| (file.path.as_os_str(), index)).collect();
        let resolver = Resolver { files, summaries, goal, by_tail, by_path };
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
    /// By the end of a path that an include has: the files whose paths end so, in order.
    by_tail: FxHashMap<Vec<u8>, Vec<usize>>,
    by_path: FxHashMap<&'a OsStr, usize>,
}

impl Resolver<'_> {
    /// The build's include paths are unknown, so the nearest file whose path ends the same way is taken.
    fn resolve(&self, from: usize, include: &Include) -> Option<usize> {
        let wanted = include.path.to_path().ok()?;
        let folder = self.files[from].path.parent()?;
        let beside = self.by_path.get(normalize(&folder.join(wanted)).as_os_str()).filter(|&&file| file != from);
        if let Some(&file) = beside.filter(|_| include.is_quoted) {
            return Some(file);
        }
        let tail = tail_of(include);
        let is_vendors_name =
            self.goal.table.header(&include.path).is_some() || self.goal.target_table.header(&include.path).is_some();
        // Support headers are on no include path, so `<memory.h>` is never one of them.
        let is_support =
            |file: usize| self.files[file].path.ends_with(Path::new(generated::FOLDER).join(tail.to_path_lossy()));
        let is_plausible = |&file: &usize| {
            file != from
                && (!self.files[file].is_odd || include.may_be_odd())
                && !is_support(file)
                && (!is_vendors_name || self.shadows_vendor_header(file, from, include))
        };
        let namesakes = self.by_tail.get(&tail).filter(|files| !files.is_empty())?;
        nearest_first(namesakes, |file| &self.files[file].path, folder)
            .find_map(|ring| ring.iter().copied().take(MOST_NAMESAKES).find(is_plausible))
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

/// How many files under one folder are tried for an include. It keeps time linear.
const MOST_NAMESAKES: usize = 64;

/// An include's path without the leading dots, which depend on the include path.
pub fn tail_of(include: &Include) -> Vec<u8> {
    let parts = include.path.split_str("/").filter(|part| !matches!(*part, b"" | b"."));
    bstr::join("/", parts.skip_while(|part| part.starts_with(b".")))
}

fn with_slashes(path: &[u8]) -> Cow<'_, [u8]> {
    if cfg!(windows) { path.replace("\\", "/").into() } else { path.into() }
}
