//! The resolver finds which of a project's files an include names.

use super::File;
use super::summary::{Include, Summary};
use crate::base::{generated, nearest_first, normalize};
use crate::model::Goal;
use bstr::ByteSlice;
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::{MAIN_SEPARATOR, Path};

/// At most this many files under one folder are tried for an include, which keeps time linear.
const MOST_NAMESAKES: usize = 64;

pub struct Resolver<'a> {
    files: &'a [File],
    summaries: &'a [Summary],
    goal: &'a Goal,
    /// This maps the end of an include's path to the files whose paths end the same way, in order.
    by_tail: FxHashMap<Cow<'a, [u8]>, Vec<usize>>,
    by_path: FxHashMap<&'a OsStr, usize>,
}

impl<'a> Resolver<'a> {
    /// The includes of `includers` may name any of `candidates`. Candidates of one name must be in order.
    pub fn new(
        (files, summaries, goal): (&'a [File], &'a [Summary], &'a Goal),
        includers: impl Iterator<Item = usize>,
        candidates: impl Iterator<Item = usize>,
    ) -> Resolver<'a> {
        let tails = includers.flat_map(|file| &summaries[file].includes).map(tail_of);
        let (mut by_tail, mut by_path) =
            (FxHashMap::from_iter(tails.map(|tail| (tail, Vec::new()))), FxHashMap::default());
        let longest = by_tail.keys().map(|tail| tail.len()).max().unwrap_or(0);
        for file in candidates {
            let path = files[file].path.as_os_str();
            let bytes = path.as_encoded_bytes();
            let tails = memchr::memrchr2_iter(b'/', MAIN_SEPARATOR as u8, bytes).map(|at| &bytes[at + 1..]);
            for tail in tails.take_while(|tail| tail.len() <= longest) {
                if let Some(namesakes) = by_tail.get_mut(&*with_slashes(tail)) {
                    namesakes.push(file);
                }
            }
            by_path.insert(path, file);
        }
        Resolver { files, summaries, goal, by_tail, by_path }
    }

    /// The build's include paths are unknown, so the nearest file whose path ends the same way is taken.
    pub fn resolve(&self, from: usize, include: &Include) -> Option<usize> {
        let (wanted, folder) = (include.path.to_path().ok()?, || self.files[from].path.parent());
        let beside = include.is_quoted.then(|| self.by_path.get(normalize(&folder()?.join(wanted)).as_os_str()));
        if let Some(&file) = beside.flatten().filter(|&&file| file != from) {
            return Some(file);
        }
        let tail = tail_of(include);
        let namesakes = self.by_tail.get(&*tail).filter(|files| !files.is_empty())?;
        let is_vendors_name = self.is_vendors_name(include);
        // Support headers are on no include path, so `<memory.h>` is never one of them.
        let is_support = |file: usize| {
            let path = with_slashes(self.files[file].path.as_os_str().as_encoded_bytes());
            path[..path.len() - tail.len()].rsplit(|&byte| byte == b'/').nth(1) == Some(generated::FOLDER.as_bytes())
        };
        let is_plausible = |&file: &usize| {
            file != from
                && (!self.files[file].is_odd || include.may_be_odd())
                && !is_support(file)
                && (!is_vendors_name || self.shadows_vendor_header(file, from, include))
        };
        if let [only] = namesakes[..] {
            return Some(only).filter(is_plausible);
        }
        nearest_first(namesakes, |file| &self.files[file].path, folder()?)
            .find_map(|ring| ring.iter().copied().take(MOST_NAMESAKES).find(is_plausible))
    }

    /// What such an include resolves to depends on what the candidate header itself includes.
    pub fn is_vendors_name(&self, include: &Include) -> bool {
        self.goal.table.header(&include.path).is_some() || self.goal.target_table.header(&include.path).is_some()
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

/// The tail is an include's path without the leading dots, which depend on the include path.
fn tail_of(include: &Include) -> Cow<'_, [u8]> {
    if include.path.split(|&byte| byte == b'/').all(|part| part.first().is_some_and(|&first| first != b'.')) {
        return Cow::Borrowed(&include.path);
    }
    let parts = include.path.split_str("/").filter(|part| !matches!(*part, b"" | b"."));
    bstr::join("/", parts.skip_while(|part| part.starts_with(b"."))).into()
}

fn with_slashes(path: &[u8]) -> Cow<'_, [u8]> {
    if cfg!(windows) { path.replace("\\", "/").into() } else { path.into() }
}
