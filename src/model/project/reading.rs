//! These functions read as many files as a run needs. Both give each file a summary, which is empty if it is unread.

use super::resolver::Resolver;
use super::{File, Summary, map_files};
use crate::model::Goal;
use rustc_hash::{FxHashMap, FxHashSet};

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

/// This reads the files of `wanted`, and all that they include.
pub fn read_included(
    files: &[File],
    wanted: &[usize],
    goal: &Goal,
    summarize: impl Fn(usize) -> Summary + Sync,
) -> Vec<Summary> {
    let mut summaries = Vec::from_iter(files.iter().map(|_| Summary::default()));
    let (namesakes, mut is_read) = (by_name(files, 0..files.len()), vec![false; files.len()]);
    let (mut batch, mut includers) = (wanted.to_vec(), Vec::new());
    wanted.iter().for_each(|&file| is_read[file] = true);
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
        batch.sort_unstable();
        batch.dedup();
        batch.iter().for_each(|&file| is_read[file] = true);
    }
    summaries
}
