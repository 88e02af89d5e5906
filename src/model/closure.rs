//! A file's include closure holds the declarations and includes that the file sees in its tree.
//!
//! Each fact is stored once, under its name and its file's number. Files are numbered so that an include closure makes
//! few ranges of numbers, and only those ranges are stored. So memory and time don't grow with the closure's size.

use super::name::{Key, NEAREST_DECLARATIONS, Name, key};
use super::outline::Declaration;
use super::space::{ExecutionSpace, Prototype};
use crate::syntax::{Declared, Head};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::Arc;

/// A set of files is stored as ranges of their numbers. The ranges are in order, and none touches another.
#[derive(Clone, Default)]
pub struct Files(Arc<[Range<u32>]>);

impl Files {
    pub fn new(runs: impl IntoIterator<Item = Range<u32>>) -> Files {
        let mut runs = Vec::from_iter(runs.into_iter().filter(|run| !run.is_empty()));
        runs.sort_unstable_by_key(|run| run.start);
        runs.dedup_by(|later, earlier| {
            let touches = later.start <= earlier.end;
            earlier.end = if touches { earlier.end.max(later.end) } else { earlier.end };
            touches
        });
        Files(runs.into())
    }

    pub fn runs(&self) -> impl Iterator<Item = Range<u32>> {
        self.0.iter().cloned()
    }

    pub fn common(&self, other: &Files) -> Files {
        let overlaps = |run: Range<u32>| {
            let later = other.0[other.0.partition_point(|theirs| theirs.end <= run.start)..].iter();
            later
                .take_while(move |theirs| theirs.start < run.end)
                .map(move |theirs| theirs.start.max(run.start)..theirs.end.min(run.end))
        };
        Files::new(self.runs().flat_map(overlaps))
    }

    fn has(&self, number: u32) -> bool {
        self.0.get(self.0.partition_point(|run| run.end <= number)).is_some_and(|run| run.contains(&number))
    }

    /// This picks the facts that come from these files. `facts` must be in order of file number.
    fn pick<'a, T>(&'a self, facts: &'a [Fact<T>]) -> impl Iterator<Item = &'a Fact<T>> {
        // The shorter list leads.
        let (few, runs) = if facts.len() <= self.0.len() { (facts, &[][..]) } else { (&[][..], &self.0[..]) };
        let from = |number: u32| facts.partition_point(|fact| fact.number < number);
        few.iter()
            .filter(|fact| self.has(fact.number))
            .chain(runs.iter().flat_map(move |run| &facts[from(run.start)..from(run.end)]))
    }
}

/// The project declares this name outside any function, and the name also has a row.
#[derive(Clone, Debug)]
pub struct OwnName {
    pub file: usize,
    pub at: usize,
    pub what: Declared,
    pub owner: Option<Name>,
    pub is_member: bool,
}

pub struct Fact<T> {
    pub number: u32,
    pub file: usize,
    pub value: T,
}

/// The facts of each name are in order of file number.
pub type Facts<T> = FxHashMap<Name, Vec<Fact<T>>>;

#[derive(Default)]
pub struct Index {
    pub own: Facts<OwnName>,
    /// This maps each variable, member, function and alias of a vendor's type to the type's name.
    pub typed: Facts<Name>,
    /// This holds the facts of `typed` under the type's name.
    pub types: Facts<()>,
    pub namespace_aliases: Facts<Name>,
    /// This holds the facts of `namespace_aliases` under the namespace's name.
    pub aliased_namespaces: Facts<()>,
    /// The flag is true if the namespace is also open in files that inherit the fact's file without including it.
    pub open_namespaces: Facts<bool>,
    /// These two hold the source vendor's included headers, the headers that those bring, and their libraries.
    pub vendor_headers: Facts<()>,
    pub libraries: Facts<()>,
    pub prototypes: Facts<Prototype>,
    pub constructed_classes: Facts<()>,
    /// The rest comes from outlines. A routine is known by its number in the call graph.
    pub routines: FxHashMap<Key, Vec<Fact<usize>>>,
    pub macro_spaces: FxHashMap<Key, Vec<Fact<ExecutionSpace>>>,
    pub declarations: FxHashMap<Key, Vec<Fact<Declaration>>>,
}

/// One file sees these sets of files.
#[derive(Clone, Default)]
pub struct Closures {
    /// The set holds the file itself and all that it includes, however indirectly.
    pub reached: Files,
    /// The set adds to `reached` the files that all of the file's includers see.
    pub inherited: Files,
    /// Nothing includes these headers of the file's program, so the build may force them on it.
    pub forced: Files,
}

pub struct IncludeClosure<'a> {
    pub index: &'a Index,
    pub files: &'a Closures,
    /// A header that includes the vendor's headers itself means the vendor's names, whoever includes it.
    pub is_self_contained: bool,
}

impl<'a> IncludeClosure<'a> {
    /// Each fact comes with a flag that is true if the file includes the fact's file.
    fn all<T>(&self, facts: &'a Facts<T>, name: &[u8]) -> impl Iterator<Item = (&'a Fact<T>, bool)> + use<'a, T> {
        self.seen(facts.get(name))
    }

    fn seen<T>(&self, facts: Option<&'a Vec<Fact<T>>>) -> impl Iterator<Item = (&'a Fact<T>, bool)> + use<'a, T> {
        let (files, facts) = (self.files, facts.map_or(&[][..], Vec::as_slice));
        let nearest = move |files: &'a Files| files.pick(facts).take(NEAREST_DECLARATIONS);
        let others =
            nearest(&files.inherited).chain(nearest(&files.forced)).filter(|fact| !files.reached.has(fact.number));
        nearest(&files.reached).map(|fact| (fact, true)).chain(others.map(|fact| (fact, false)))
    }

    fn last(&self, facts: &'a Facts<Name>, name: &[u8]) -> Option<&'a [u8]> {
        facts.get(name)?;
        self.all(facts, name).max_by_key(|(fact, is_reached)| (!is_reached, fact.file)).map(|(fact, _)| &*fact.value)
    }

    fn is_included(&self, facts: &Facts<()>, name: &str) -> bool {
        facts.get(name.as_bytes()).is_some_and(|facts| self.files.reached.pick(facts).next().is_some())
    }

    pub fn own(&self, name: &[u8]) -> impl Iterator<Item = &'a OwnName> + use<'a> {
        let is_open = !self.is_self_contained;
        let counts =
            move |(fact, is_reached): &(&Fact<OwnName>, bool)| *is_reached || is_open || fact.value.owner.is_some();
        self.all(&self.index.own, name).filter(counts).map(|(fact, _)| &fact.value)
    }

    /// This gives the vendor's type that a variable, a member, a function or an alias has.
    pub fn type_of(&self, name: &[u8]) -> Option<&'a [u8]> {
        self.last(&self.index.typed, name)
    }

    /// The result is true if any variable, member, function or alias has this type.
    pub fn has_value_of(&self, r#type: &str) -> bool {
        self.all(&self.index.types, r#type.as_bytes()).next().is_some()
    }

    /// This lists the declarations of a function that state its execution space.
    pub fn prototypes(&self, name: &[u8]) -> impl Iterator<Item = &'a Prototype> + use<'a> {
        self.all(&self.index.prototypes, name).map(|(fact, _)| &fact.value)
    }

    /// This reads a head's execution space. The result is None for a kernel, or if an unknown macro may say more.
    pub fn space(&self, head: Head) -> Option<ExecutionSpace> {
        ExecutionSpace::of(head, |name| self.macro_space(name))
    }

    /// This gives the execution space that a macro states. The result is None if no such macro is known.
    pub fn macro_space(&self, name: &[u8]) -> Option<ExecutionSpace> {
        self.seen(self.index.macro_spaces.get(&key(name))).map(|(fact, _)| fact.value).reduce(ExecutionSpace::with)
    }

    pub fn routines(&self, name: Key) -> impl Iterator<Item = usize> + use<'a> {
        self.seen(self.index.routines.get(&name)).map(|(fact, _)| fact.value)
    }

    pub fn declarations(&self, name: Key) -> impl Iterator<Item = &'a Declaration> + use<'a> {
        self.seen(self.index.declarations.get(&name)).map(|(fact, _)| &fact.value)
    }

    /// A class counts as constructed if making an object of it runs code.
    pub fn is_constructed(&self, class: &[u8]) -> bool {
        self.all(&self.index.constructed_classes, class).next().is_some()
    }

    pub fn namespace_of(&self, alias: &[u8]) -> Option<&'a [u8]> {
        self.last(&self.index.namespace_aliases, alias)
    }

    pub fn has_namespace_aliases(&self) -> bool {
        self.index.aliased_namespaces.keys().any(|name| self.all(&self.index.aliased_namespaces, name).next().is_some())
    }

    /// A namespace is open if a `using` directive or declaration names it.
    pub fn is_open(&self, namespace: &[u8]) -> bool {
        self.all(&self.index.open_namespaces, namespace).any(|(fact, is_reached)| is_reached || fact.value)
    }

    /// Only the source vendor's headers count, and the include may be indirect.
    pub fn includes_header(&self, header: &str) -> bool {
        self.is_included(&self.index.vendor_headers, header)
    }

    pub fn includes_library(&self, library: &str) -> bool {
        self.is_included(&self.index.libraries, library)
    }
}
