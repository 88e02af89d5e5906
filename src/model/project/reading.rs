//! These functions read as many files as a run needs. They give each file a summary, which is empty if it is unread.

use super::resolver::Resolver;
use super::{File, Graph, Summary, map_files};
use crate::base::Language;
use crate::model::Goal;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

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

/// This reads each source file, and each file with another extension that an include may name.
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

/// The result is `wanted`, with the nearest files that include each of its headers. `files` are in the order of their paths.
pub fn with_includers(
    files: &[File],
    wanted: &[usize],
    goal: &Goal,
    outline: impl Fn(usize) -> Summary + Sync,
) -> Vec<usize> {
    let is_header = |file: usize| files[file].language == Language::Header;
    let nearest = |header: usize, mut others: Vec<usize>, most: usize| {
        others.sort_by_key(|&other| other.abs_diff(header));
        others.into_iter().take(most)
    };
    let headers = Vec::from_iter(wanted.iter().copied().filter(|&file| is_header(file)));
    if headers.is_empty() {
        return wanted.to_vec();
    }
    let kinds: [Vec<_>; 2] = (0..files.len()).filter(|&it| !files[it].is_odd).partition(|&it| is_header(it)).into();
    let around = |&header: &usize| kinds.iter().flat_map(move |kind| nearest(header, kind.clone(), NEIGHBOURS));
    let neighbours = Vec::from_iter(BTreeSet::from_iter(headers.iter().flat_map(around)));
    let mut summaries = Vec::from_iter(files.iter().map(|_| Summary::default()));
    neighbours.iter().zip(map_files(&neighbours, outline)).for_each(|(&file, summary)| summaries[file] = summary);
    // Only an include that may lead to one of the headers is worth resolving.
    let mut names = FxHashSet::from_iter(headers.iter().map(|&header| files[header].name()));
    let mut others = neighbours.clone();
    loop {
        let leads_there = |file: &mut usize| summaries[*file].includes.iter().any(|it| names.contains(it.file_name()));
        let includers = Vec::from_iter(others.extract_if(.., leads_there));
        if includers.is_empty() {
            break;
        }
        names.extend(includers.into_iter().map(|file| files[file].name()));
    }
    neighbours.iter().for_each(|&file| summaries[file].includes.retain(|it| names.contains(it.file_name())));
    let graph = Graph::new(files, &summaries, goal);
    let mut found = BTreeSet::from_iter(wanted.iter().copied());
    for &header in &headers {
        let (above, sources): (Vec<_>, Vec<_>) = graph.upward([header]).into_iter().partition(|&it| is_header(it));
        found.extend([above, sources].into_iter().flat_map(|them| nearest(header, them, MOST_INCLUDERS)));
    }
    Vec::from_iter(found)
}

/// This reads the files of `wanted` and what they include, for `asked` files that a user has named.
pub fn read_included(
    files: &[File],
    wanted: &[usize],
    asked: usize,
    goal: &Goal,
    summarize: impl Fn(usize) -> Summary + Sync,
) -> Vec<Summary> {
    let mut summaries = Vec::from_iter(files.iter().map(|_| Summary::default()));
    let (namesakes, mut is_read) = (by_name(files, 0..files.len()), vec![false; files.len()]);
    let (mut batch, mut includers) = (wanted.to_vec(), Vec::new());
    wanted.iter().for_each(|&file| is_read[file] = true);
    let mut room = asked * MOST_INCLUDED;
    while !batch.is_empty() {
        batch.iter().zip(map_files(&batch, &summarize)).for_each(|(&file, summary)| summaries[file] = summary);
        includers.append(&mut batch);
        let includes = |file: usize| summaries[file].includes.iter().map(move |include| (file, include));
        let names = FxHashSet::from_iter(includers.iter().flat_map(|&it| includes(it)).map(|(_, it)| it.file_name()));
        let candidates = names.into_iter().filter_map(|name| namesakes.get(name)).flatten().copied();
        let resolver = Resolver::new((files, &summaries, goal), includers.iter().copied(), candidates);
        for (file, include) in std::mem::take(&mut includers).into_iter().flat_map(includes) {
            if let Some(header) = resolver.resolve(file, include).filter(|&header| !is_read[header]) {
                batch.push(header);
                // Once it is read, the header may turn out to be a wrapper, and the include to mean another file.
                includers.extend(resolver.is_vendors_name(include).then_some(file));
            }
        }
        let mut seen = FxHashSet::default();
        batch.retain(|&file| seen.insert(file));
        batch.truncate(room);
        room -= batch.len();
        batch.iter().for_each(|&file| is_read[file] = true);
    }
    summaries
}
