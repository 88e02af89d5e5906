//! What a file sees of the declarations and includes of its tree.
//!
//! Each fact is stored once, under its name and the number of its file. Files are numbered so that all that one includes
//! makes few runs of numbers, and a file's view is just those runs. So memory and time don't grow with what it sees.

use super::name::{Key, NEAREST_DECLARATIONS, Name, key};
use super::outline::Declaration;
use super::space::{ExecutionSpace, Prototype};
use crate::syntax::{Declared, Head};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::Arc;

/// A set of files by their numbers: runs in order, none touching another.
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

    /// Those of some facts, in order of their files' numbers, that these files hold.
    fn pick<'a, T>(&'a self, facts: &'a [Fact<T>]) -> impl Iterator<Item = &'a Fact<T>> {
        // The shorter list leads.
        let (few, runs) = if facts.len() <= self.0.len() { (facts, &[][..]) } else { (&[][..], &self.0[..]) };
        let from = |number: u32| facts.partition_point(|fact| fact.number < number);
        few.iter()
            .filter(|fact| self.has(fact.number))
            .chain(runs.iter().flat_map(move |run| &facts[from(run.start)..from(run.end)]))
    }
}

/// A name that has a row, and that the project declares outside any function.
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

/// By name, in order of number.
pub type Facts<T> = FxHashMap<Name, Vec<Fact<T>>>;

#[derive(Default)]
pub struct Index {
    pub own: Facts<OwnName>,
    /// Variables, members, functions and aliases of a vendor's type, each with the type's name.
    pub typed: Facts<Name>,
    /// The same by the type's name.
    pub types: Facts<()>,
    pub namespace_aliases: Facts<Name>,
    /// The same by the namespace's name.
    pub aliased_namespaces: Facts<()>,
    /// Each with whether it counts in the files that only inherit from its own.
    pub open_namespaces: Facts<bool>,
    /// The source vendor's headers, those that they bring, and their libraries.
    pub vendor_headers: Facts<()>,
    pub libraries: Facts<()>,
    /// By a function's name.
    pub prototypes: Facts<Prototype>,
    pub constructed_classes: Facts<()>,
    /// The rest comes from outlines. A routine is known by its number in the call graph.
    pub routines: FxHashMap<Key, Vec<Fact<usize>>>,
    /// What each macro says of where a function runs.
    pub macro_spaces: FxHashMap<Key, Vec<Fact<ExecutionSpace>>>,
    pub declarations: FxHashMap<Key, Vec<Fact<Declaration>>>,
}

/// The files that one file sees.
#[derive(Clone, Default)]
pub struct Closures {
    /// Itself, and those that it includes however indirectly.
    pub reached: Files,
    /// Those, and all that every file that includes it sees.
    pub inherited: Files,
    /// The headers of its program that nothing includes, which the build may force on it.
    pub forced: Files,
}

pub struct IncludeClosure<'a> {
    pub index: &'a Index,
    pub files: &'a Closures,
    /// A header that includes the vendor's headers itself means the vendor's names, whoever includes it.
    pub is_self_contained: bool,
}

impl<'a> IncludeClosure<'a> {
    /// Each with whether the file includes it.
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

    /// The project's own declarations of a name that has a row.
    pub fn own(&self, name: &[u8]) -> impl Iterator<Item = &'a OwnName> + use<'a> {
        let is_open = !self.is_self_contained;
        let counts =
            move |(fact, is_reached): &(&Fact<OwnName>, bool)| *is_reached || is_open || fact.value.owner.is_some();
        self.all(&self.index.own, name).filter(counts).map(|(fact, _)| &fact.value)
    }

    /// The vendor's type that a variable, a member, a function or an alias has.
    pub fn type_of(&self, name: &[u8]) -> Option<&'a [u8]> {
        self.last(&self.index.typed, name)
    }

    /// Whether any of those has this type.
    pub fn has_value_of(&self, r#type: &str) -> bool {
        self.all(&self.index.types, r#type.as_bytes()).next().is_some()
    }

    /// The declarations of a function that say where it runs.
    pub fn prototypes(&self, name: &[u8]) -> impl Iterator<Item = &'a Prototype> + use<'a> {
        self.all(&self.index.prototypes, name).map(|(fact, _)| &fact.value)
    }

    /// Where a function that is no kernel runs, as its own head says. None if a macro may say more than is known.
    pub fn space(&self, head: Head) -> Option<ExecutionSpace> {
        ExecutionSpace::of(head, |name| self.macro_space(name))
    }

    /// What a macro says of where a function runs. None if no such macro is known.
    pub fn macro_space(&self, name: &[u8]) -> Option<ExecutionSpace> {
        self.seen(self.index.macro_spaces.get(&key(name))).map(|(fact, _)| fact.value).reduce(ExecutionSpace::with)
    }

    /// The functions and macros of a name, by their numbers in the call graph.
    pub fn routines(&self, name: Key) -> impl Iterator<Item = usize> + use<'a> {
        self.seen(self.index.routines.get(&name)).map(|(fact, _)| fact.value)
    }

    /// What has a name outside any function.
    pub fn declarations(&self, name: Key) -> impl Iterator<Item = &'a Declaration> + use<'a> {
        self.seen(self.index.declarations.get(&name)).map(|(fact, _)| &fact.value)
    }

    /// Whether making an object of a class runs code.
    pub fn is_constructed(&self, class: &[u8]) -> bool {
        self.all(&self.index.constructed_classes, class).next().is_some()
    }

    pub fn namespace_of(&self, alias: &[u8]) -> Option<&'a [u8]> {
        self.last(&self.index.namespace_aliases, alias)
    }

    pub fn has_namespace_aliases(&self) -> bool {
        self.index.aliased_namespaces.keys().any(|name| self.all(&self.index.aliased_namespaces, name).next().is_some())
    }

    /// Whether a `using` directive or declaration opens a namespace.
    pub fn is_open(&self, namespace: &[u8]) -> bool {
        self.all(&self.index.open_namespaces, namespace).any(|(fact, is_reached)| is_reached || fact.value)
    }

    /// Whether it includes one of the source vendor's headers, however indirectly.
    pub fn includes_header(&self, header: &str) -> bool {
        self.is_included(&self.index.vendor_headers, header)
    }

    pub fn includes_library(&self, library: &str) -> bool {
        self.is_included(&self.index.libraries, library)
    }
}
