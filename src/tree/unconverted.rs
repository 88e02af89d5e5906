//! Converted sources may include headers that stay as they are. In those, `warpSize` is the wavefront's width.

use super::left_alone::LeftAlone;
use super::walk::read;
use crate::base::{Vendor, normalize};
use crate::model::outline::Outline;
use crate::model::project::{Author, Project, Summary};
use crate::model::{Goal, Key, Warp, key};
use crate::syntax::{Lexed, Source};
use bstr::ByteSlice;
use rustc_hash::FxHashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Default)]
pub struct Unconverted {
    /// These functions and macros of such headers are for kernels, and read `warpSize`, however indirectly.
    wavefront_functions: Arc<FxHashSet<Key>>,
    /// A file's entry is true if one of its translation units has such a header.
    is_seen: Vec<bool>,
}

impl Unconverted {
    pub fn find(project: &Project, sources: &[usize], left: &LeftAlone, goal: &Goal) -> Unconverted {
        if goal.target != Vendor::Hip || goal.warp != Warp::Cuda {
            return Unconverted::default();
        }
        let is_converted = |file: &usize| sources.binary_search(file).is_ok() && !left.sources.contains(file);
        let (mut headers, mut is_seen) = (FxHashSet::default(), vec![false; project.files.len()]);
        for &file in sources.iter().filter(|file| is_converted(file) && project.role(**file).is_in_gpu_unit) {
            let includes = project.summaries[file].includes.iter().zip(&project.graph.resolved[file]);
            for (include, header) in includes.filter(|(include, _)| include.is_active) {
                let found = match header {
                    Some(header) if is_converted(header) => continue,
                    Some(header) => Vec::from_iter(project.graph.downward([*header]).into_iter().filter_map(|it| {
                        let stays = !is_converted(&it) && project.summaries[it].author == Author::Project;
                        stays.then(|| project.files[it].path.clone())
                    })),
                    None => {
                        Vec::from_iter(beside(&project.files[file].path, &include.path).filter(|_| include.is_quoted))
                    }
                };
                is_seen[file] |= !found.is_empty();
                headers.extend(found);
            }
        }
        let is_seen = project.graph.spread(project.graph.gather(is_seen));
        Unconverted { wavefront_functions: readers_of_width(&texts_from(headers)).into(), is_seen }
    }

    pub fn seen_by(&self, file: usize) -> Arc<FxHashSet<Key>> {
        if self.is_seen.get(file) == Some(&true) { self.wavefront_functions.clone() } else { Arc::default() }
    }
}

fn beside(includer: &Path, included: &[u8]) -> Option<PathBuf> {
    Some(normalize(&includer.with_file_name(included.to_path().ok()?))).filter(|path| path.is_file())
}

/// The result has the texts of the headers, and of those that they include from beside them.
fn texts_from(mut seen: FxHashSet<PathBuf>) -> Vec<Vec<u8>> {
    let (mut pending, mut texts) = (Vec::from_iter(seen.iter().cloned()), Vec::new());
    while let Some(path) = pending.pop() {
        let text = read(&path).unwrap_or_default();
        let includes = Summary::outline(&text).includes.into_iter().filter(|include| include.is_quoted);
        pending.extend(includes.filter_map(|it| beside(&path, &it.path)).filter(|path| seen.insert(path.clone())));
        texts.extend(Some(text).filter(|text| crate::base::unreadable::check(text).is_none()));
    }
    texts
}

fn readers_of_width(texts: &[Vec<u8>]) -> FxHashSet<Key> {
    if !texts.iter().any(|text| text.contains_str("warpSize")) {
        return FxHashSet::default();
    }
    let mut routines =
        Vec::from_iter(texts.iter().flat_map(|it| Outline::new(&Source::new(it, &Lexed::new(it))).routines));
    // A kernel of such a header agrees with itself, and the host reads a field of this name.
    routines.retain(|it| {
        !it.space.is_kernel && (it.space.device || it.may_be_unmarked || it.specifiers.0.len() > it.specifiers.1)
    });
    let mut found = FxHashSet::from_iter([key(b"warpSize")]);
    loop {
        let readers =
            routines.extract_if(.., |routine| routine.identifiers.iter().any(|word| found.contains(&word.key)));
        let names = Vec::from_iter(readers.map(|routine| key(&routine.name)));
        if names.is_empty() {
            found.remove(&key(b"warpSize"));
            return found;
        }
        found.extend(names);
    }
}
