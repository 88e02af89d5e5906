//! This module works out each file's include closure, and indexes what the files declare and include.

use super::{Graph, Project, Summary};
use crate::model::Key;
use crate::model::closure::{Closures, Fact, Facts, Files, Index};
use crate::model::outline::Declaration;
use crate::table::Kind;
use rustc_hash::FxHashMap;
use std::path::Path;

impl Summary {
    fn declares(&self) -> bool {
        !(self.own_names.is_empty() && self.typed_names.is_empty() && self.namespace_aliases.is_empty())
    }
}

impl Project<'_> {
    pub(super) fn find_closures(&self, mut declarations: Vec<Vec<(Key, Declaration)>>) -> (Index, Vec<Closures>) {
        let (graph, groups) = (&self.graph, circles(&self.graph));
        let (mut index, mut closures) = (Index::default(), vec![Closures::default(); self.files.len()]);
        let mut forced: FxHashMap<&Path, Vec<_>> = FxHashMap::default();
        let mut count = 0;
        for group in &groups {
            let first = count;
            // A file with no facts gets no number, so that it breaks no range of numbers.
            for &file in group {
                let has_outline =
                    self.index_outline(&mut index, (file, count), std::mem::take(&mut declarations[file]));
                if self.add_facts(&mut index, file, count) || has_outline {
                    if graph.is_forced(self.files, file) && self.summaries[file].declares() {
                        forced.entry(&self.files[file].program).or_default().push(count..count + 1);
                    }
                    count += 1;
                }
            }
            let headers = group.iter().flat_map(|&file| &graph.includes[file]);
            let reached = Files::new(
                headers.flat_map(|&header| closures[header].reached.runs()).chain(std::iter::once(first..count)),
            );
            group.iter().for_each(|&file| closures[file].reached = reached.clone());
        }
        let forced = FxHashMap::from_iter(forced.into_iter().map(|(program, runs)| (program, Files::new(runs))));
        for group in groups.iter().rev() {
            for &file in group {
                let includers = graph.includers[file].iter().filter(|_| group.len() == 1);
                let shared = includers
                    .map(|&includer| closures[includer].inherited.clone())
                    .reduce(|all, next| all.common(&next));
                closures[file].inherited = shared.unwrap_or(closures[file].reached.clone());
                closures[file].forced = forced.get(&*self.files[file].program).cloned().unwrap_or_default();
            }
        }
        (index, closures)
    }

    /// The result is true if the file has any facts.
    fn add_facts(&self, index: &mut Index, file: usize, number: u32) -> bool {
        fn add<T>(facts: &mut Facts<T>, name: &[u8], (file, number): (usize, u32), value: T) {
            facts.entry(name.into()).or_default().push(Fact { number, file, value });
        }
        let (summary, place) = (&self.summaries[file], (file, number));
        summary.own_names.iter().for_each(|(name, own)| add(&mut index.own, name, place, own.clone()));
        for (name, r#type) in &summary.typed_names {
            add(&mut index.typed, name, place, r#type.clone());
            add(&mut index.types, r#type, place, ());
        }
        for (alias, namespace) in &summary.namespace_aliases {
            add(&mut index.namespace_aliases, alias, place, namespace.clone());
            add(&mut index.aliased_namespaces, namespace, place, ());
        }
        summary
            .open_namespaces
            .iter()
            .for_each(|name| add(&mut index.open_namespaces, name, place, summary.declares()));
        summary.prototypes.iter().for_each(|(name, it)| add(&mut index.prototypes, name, place, it.clone()));
        summary.constructed_classes.iter().for_each(|name| add(&mut index.constructed_classes, name, place, ()));
        let mut includes_any = false;
        for (path, row) in self.vendor_includes(file) {
            row.provides
                .iter()
                .map(String::as_bytes)
                .chain([path])
                .for_each(|header| add(&mut index.vendor_headers, header, place, ()));
            add(&mut index.libraries, row.library.as_bytes(), place, ());
            includes_any = true;
        }
        let has_others = !(summary.prototypes.is_empty() && summary.constructed_classes.is_empty());
        includes_any || has_others || summary.declares() || !summary.open_namespaces.is_empty()
    }

    /// This lists, in order, the vendor's namespaces that some file opens.
    pub(super) fn opened_namespaces(&self) -> Vec<Box<[u8]>> {
        let is_vendors = |name: &[u8]| self.goal.table.get(name).is_some_and(|row| row.kind == Kind::Namespace);
        let mut names = Vec::from_iter(self.index.open_namespaces.keys().filter(|name| is_vendors(name)).cloned());
        names.sort();
        names
    }
}

/// Files that include each other form a group, which comes after all that it includes. Most groups are one file.
fn circles(graph: &Graph) -> Vec<Vec<usize>> {
    const DONE: usize = usize::MAX;
    // This is Tarjan's algorithm. `lowest` is 0 until a file's visit, then the lowest stack place (from 1) it leads to.
    let (mut lowest, mut stack, mut groups) = (vec![0; graph.includes.len()], Vec::new(), Vec::new());
    // Translation units go first, so that each one's own headers get neighbouring numbers.
    let all = 0..lowest.len();
    for start in all.clone().filter(|&file| graph.includers[file].is_empty()).chain(all) {
        let (mut path, mut next) = (Vec::new(), Some(start));
        loop {
            if let Some(file) = next.filter(|&file| lowest[file] == 0) {
                stack.push(file);
                lowest[file] = stack.len();
                path.push((file, stack.len(), graph.includes[file].iter()));
            }
            let Some((file, place, headers)) = path.last_mut() else { break };
            lowest[*file] = lowest[*file].min(next.map_or(DONE, |header| lowest[header]));
            next = headers.next().copied();
            if next.is_none() {
                if lowest[*file] == *place {
                    groups.push(stack.split_off(*place - 1));
                    groups.last().into_iter().flatten().for_each(|&member| lowest[member] = DONE);
                }
                // Its includer takes up what it leads to.
                next = Some(*file);
                path.pop();
            }
        }
    }
    groups
}
