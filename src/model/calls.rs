//! Which functions and macros call which, by name, and what each does once its calls are counted.

use super::effects::Effects;
use super::name::Key;
use super::outline::Routine;
use super::space::ExecutionSpace;
use std::ops::Range;

/// A routine is known by its place in `routines`.
#[derive(Default)]
pub struct CallGraph {
    pub routines: Vec<Vertex>,
    /// By file: its routines.
    pub of_files: Vec<Range<usize>>,
}

pub struct Vertex {
    pub file: usize,
    pub routine: Routine,
    /// With what macros say, and both for what has no attribute and is called by the GPU's code.
    pub space: ExecutionSpace,
    /// In order of their names. They are known only for what the GPU may run.
    pub callees: Vec<(Key, usize)>,
    pub effects: Effects,
}

impl CallGraph {
    /// The routine whose code starts at a token.
    pub fn at(&self, file: usize, start: usize) -> Option<usize> {
        let own = self.of_files.get(file)?.clone();
        let routines = &self.routines[own.clone()];
        // The macros follow the functions, and each kind is in order.
        let macros = routines.partition_point(|vertex| !vertex.routine.kind.is_macro());
        [0..macros, macros..routines.len()].into_iter().find_map(|part| {
            let found = routines[part.clone()].binary_search_by_key(&start, |vertex| vertex.routine.start);
            found.ok().map(|index| own.start + part.start + index)
        })
    }

    pub fn callees_named(&self, caller: usize, name: Key) -> impl Iterator<Item = &Vertex> {
        let all = &self.routines[caller].callees;
        let later = &all[all.partition_point(|(key, _)| *key < name)..];
        later.iter().take_while(move |(key, _)| *key == name).map(|&(_, callee)| &self.routines[callee])
    }

    pub fn space(&self, file: usize, start: usize) -> ExecutionSpace {
        self.at(file, start).map(|routine| self.routines[routine].space).unwrap_or_default()
    }
}
