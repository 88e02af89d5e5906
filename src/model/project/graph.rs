//! The graph records which of a project's files include which.

use super::resolver::Resolver;
use super::{File, Summary};
use crate::base::Language;
use crate::model::Goal;
use rustc_hash::FxHashSet;

pub struct Graph {
    /// `resolved[file][include]` is the project's file that the include names.
    pub resolved: Vec<Vec<Option<usize>>>,
    pub includes: Vec<Vec<usize>>,
    pub includers: Vec<Vec<usize>>,
    /// A file is named if some include names it, even in a branch that the target skips.
    pub is_named: Vec<bool>,
}

impl Graph {
    pub fn new(files: &[File], summaries: &[Summary], goal: &Goal) -> Graph {
        let names = FxHashSet::from_iter(summaries.iter().flat_map(|it| &it.includes).map(|it| it.file_name()));
        let candidates = (0..files.len()).filter(|&file| names.contains(files[file].name()));
        let resolver = Resolver::new((files, summaries, goal), 0..files.len(), candidates);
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

    /// A header that nothing includes may be forced on the compiler's command line.
    pub fn is_forced(&self, files: &[File], file: usize) -> bool {
        files[file].language == Language::Header && !files[file].is_odd && !self.is_named[file]
    }

    /// A file passes if any file of one of its translation units passes the test.
    pub fn across_units(&self, test: impl Fn(usize) -> bool) -> Vec<bool> {
        self.spread(self.gather((0..self.includes.len()).map(test).collect()))
    }

    /// The result holds `files` and all that include them, however indirectly.
    pub fn upward(&self, files: impl IntoIterator<Item = usize>) -> FxHashSet<usize> {
        reach(files, &self.includers)
    }

    /// The result holds `files` and all that they include, however indirectly.
    pub fn downward(&self, files: impl IntoIterator<Item = usize>) -> FxHashSet<usize> {
        reach(files, &self.includes)
    }

    /// Each file gets the union of its bits and those of all that it includes.
    pub fn gather<T: Bits>(&self, bits: Vec<T>) -> Vec<T> {
        flow(bits, &self.includers)
    }

    /// Each file gets the union of its bits and those of all that include it.
    pub fn spread<T: Bits>(&self, bits: Vec<T>) -> Vec<T> {
        flow(bits, &self.includes)
    }
}

pub trait Bits: Copy + PartialEq + std::ops::BitOr<Output = Self> {}
impl<T: Copy + PartialEq + std::ops::BitOr<Output = T>> Bits for T {}

/// The bits spread along the edges until nothing changes.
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
