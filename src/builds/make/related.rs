//! This module finds which makefiles include which.

use super::script::{Role, parse};
use crate::base::{BuildSystem, nearest_first};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::Path;

const MOST_RELATED: usize = 64;

/// Each build file gets the makefiles that it includes or that include it, however indirectly.
pub fn related_makefiles(files: &[(BuildSystem, &Path)], scripts: &[Vec<u8>]) -> Vec<BTreeSet<usize>> {
    let mut namesakes: FxHashMap<&OsStr, Vec<usize>> = FxHashMap::default();
    let mut in_order = Vec::from_iter(0..files.len());
    in_order.sort_by_key(|&index| files[index].1.as_os_str());
    in_order
        .into_iter()
        .for_each(|index| namesakes.entry(files[index].1.file_name().unwrap_or_default()).or_default().push(index));
    // Variables hide most of a path, so the nearest file of that name is taken.
    let nearest = |from: usize, name: &str| {
        let mut rings = nearest_first(
            namesakes.get(Path::new(name).file_name()?)?,
            |index| files[index].1,
            files[from].1.parent()?,
        );
        rings.find_map(|ring| ring.iter().copied().rfind(|&other| other != from))
    };
    let includes_of = |index: usize| {
        let names = if files[index].0 == BuildSystem::Make { included_names(&scripts[index]) } else { Vec::new() };
        Vec::from_iter(names.into_iter().filter_map(|name| nearest(index, name)))
    };
    let includes = Vec::from_iter((0..files.len()).map(includes_of));
    let mut related = vec![BTreeSet::new(); files.len()];
    for top in 0..files.len() {
        let (mut pending, mut family) = (vec![top], BTreeSet::from([top]));
        while let Some(index) = pending.pop() {
            pending
                .extend(includes[index].iter().filter(|&&other| family.len() <= MOST_RELATED && family.insert(other)));
        }
        for &member in &family {
            let room = MOST_RELATED.saturating_sub(related[member].len());
            let new = Vec::from_iter(
                family.iter().filter(|&&other| other != member && !related[member].contains(&other)).take(room),
            );
            related[member].extend(new);
        }
    }
    related
}

fn included_names(text: &[u8]) -> Vec<&str> {
    if !bstr::ByteSlice::contains_str(text, "include") {
        return Vec::new();
    }
    let mut statements = parse(text, BuildSystem::Make);
    statements.retain(|statement| {
        statement.role == Role::Other
            && statement.words.first().is_some_and(|word| matches!(word.text, "include" | "-include" | "sinclude"))
    });
    statements.iter().flat_map(|statement| &statement.words[1..]).map(|word| word.text).collect()
}
