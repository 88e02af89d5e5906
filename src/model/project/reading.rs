//! These functions choose and read as many files as a run needs.

use super::resolver::Resolver;
use super::{File, Reader, Summary, map_files};
use crate::base::Language;
use crate::model::Goal;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// A tree of up to this many files is quick to read in full.
const LARGEST_SMALL_TREE: usize = 2000;
/// For more headers than this, it is as quick to find all includers.
const MOST_HEADERS: usize = 16;
/// In a large tree, one file has at most this many others read for it. The nearest includes come first.
const MOST_INCLUDED: usize = 300;
/// The includers of a header are looked for among this many headers and as many sources, and this many of them count.
const NEIGHBOURS: usize = 500;
const MOST_INCLUDERS: usize = 8;

fn by_name(files: &[File], chosen: impl Iterator<Item = usize>) -> FxHashMap<&[u8], Vec<usize>> {
    let mut found: FxHashMap<_, Vec<_>> = FxHashMap::default();
    chosen.for_each(|file| found.entry(files[file].name()).or_default().push(file));
    found
}

/// This reads each source file, and each file with another extension that an include may name. Others get an empty summary.
pub fn read_sources(files: &[File], summarize: impl Fn(usize) -> Summary + Sync) -> Vec<Summary> {
    let mut summaries = Vec::from_iter(files.iter().map(|_| Summary::default()));
    let (odd, mut pending): (Vec<_>, Vec<_>) = (0..files.len()).partition(|&file| files[file].is_odd);
    let mut unread = by_name(files, odd.into_iter());
    while !pending.is_empty() {
        let batch = std::mem::take(&mut pending);
        for (&file, summary) in batch.iter().zip(map_files(&batch, &summarize)) {
            let includes = summary.includes.iter().filter(|include| include.may_be_odd());
            pending.extend(includes.filter_map(|include| unread.remove(include.file_name())).flatten());
            summaries[file] = summary;
        }
    }
    summaries
}

/// This lists, in order, a few files of a large tree with what they include and what includes them nearby.
/// The result is None if the whole tree is as quick to read. `files` are in the order of their paths.
pub fn files_near(files: &[File], wanted: &[usize], goal: &Goal, read: Reader) -> Option<Vec<usize>> {
    let headers = Vec::from_iter(wanted.iter().copied().filter(|&file| files[file].language == Language::Header));
    let is_whole = wanted.len() == files.iter().filter(|file| !file.is_odd).count();
    if is_whole || files.len() <= LARGEST_SMALL_TREE || headers.len() > MOST_HEADERS {
        return None;
    }
    let summaries = Vec::from_iter(files.iter().map(|_| Summary::default()));
    let mut search = Search { files, goal, read, summaries, namesakes: by_name(files, 0..files.len()) };
    let mut start = search.includers_of(&headers);
    start.extend(wanted);
    Some(Vec::from_iter(search.with_included(start, wanted.len() * MOST_INCLUDED)))
}

struct Search<'a> {
    files: &'a [File],
    goal: &'a Goal,
    read: Reader<'a>,
    /// These have only the includes of the files that were read.
    summaries: Vec<Summary>,
    namesakes: FxHashMap<&'a [u8], Vec<usize>>,
}

impl Search<'_> {
    fn read(&mut self, batch: &[usize]) {
        let outlines = map_files(batch, |file| Summary::outline(&(self.read)(file)));
        batch.iter().zip(outlines).for_each(|(&file, summary)| self.summaries[file] = summary);
    }

    /// Each include of the files that passes a test gives its includer, its header, and whether it has a vendor's name.
    fn resolved(&self, includers: &[usize], has_name: impl Fn(&[u8]) -> bool) -> Vec<(usize, usize, bool)> {
        let all = includers.iter().flat_map(|&file| self.summaries[file].includes.iter().map(move |it| (file, it)));
        let includes = Vec::from_iter(all.filter(|(_, include)| has_name(include.file_name())));
        let names = FxHashSet::from_iter(includes.iter().map(|(_, include)| include.file_name()));
        let candidates = names.into_iter().filter_map(|name| self.namesakes.get(name)).flatten().copied();
        let resolver = Resolver::new((self.files, &self.summaries, self.goal), includers.iter().copied(), candidates);
        let resolve =
            |(file, include)| Some((file, resolver.resolve(file, include)?, resolver.is_vendors_name(include)));
        includes.into_iter().filter_map(resolve).collect()
    }

    fn includers_of(&mut self, headers: &[usize]) -> BTreeSet<usize> {
        let files = self.files;
        let is_header = |file: usize| files[file].language == Language::Header;
        let nearest = |header: usize, others: &[usize], most: usize| {
            let middle = others.partition_point(|&other| other < header);
            let mut around = others[middle.saturating_sub(most)..others.len().min(middle + most)].to_vec();
            around.sort_by_key(|&other| other.abs_diff(header));
            around.into_iter().take(most)
        };
        let kinds: [Vec<_>; 2] = (0..files.len()).filter(|&it| !files[it].is_odd).partition(|&it| is_header(it)).into();
        let around = |&header: &usize| kinds.iter().flat_map(move |kind| nearest(header, kind, NEIGHBOURS));
        let neighbours = Vec::from_iter(BTreeSet::from_iter(headers.iter().flat_map(around)));
        self.read(&neighbours);
        let mut found = BTreeSet::new();
        for &header in headers {
            let (mut above, mut newest) = (BTreeSet::from([header]), vec![header]);
            while !newest.is_empty() {
                let names = FxHashSet::from_iter(newest.iter().map(|&file| files[file].name()));
                let names_one =
                    |file: &usize| self.summaries[*file].includes.iter().any(|it| names.contains(it.file_name()));
                let includers = Vec::from_iter(neighbours.iter().copied().filter(names_one));
                let mut edges = self.resolved(&includers, |name| names.contains(name));
                edges.retain(|(_, header, _)| above.contains(header));
                newest = edges.into_iter().map(|(file, ..)| file).filter(|&file| above.insert(file)).collect();
            }
            let kinds: [Vec<_>; 2] = above.into_iter().partition(|&it| is_header(it)).into();
            found.extend(kinds.iter().flat_map(|kind| nearest(header, kind, MOST_INCLUDERS)));
        }
        found
    }

    /// At most `room` files are added.
    fn with_included(&mut self, mut found: BTreeSet<usize>, mut room: usize) -> BTreeSet<usize> {
        let (mut batch, mut includers) = (Vec::from_iter(found.iter().copied()), Vec::new());
        while !batch.is_empty() && room > 0 {
            self.read(&batch);
            includers.append(&mut batch);
            for (file, header, is_vendors_name) in self.resolved(&std::mem::take(&mut includers), |_| true) {
                if room > 0 && found.insert(header) {
                    batch.push(header);
                    room -= 1;
                    // Once it is read, the header may turn out to be a wrapper, and the include to mean another file.
                    includers.extend(is_vendors_name.then_some(file));
                }
            }
        }
        found
    }
}
