//! The call graph links functions and macros by name, and holds the effects of each together with its callees.

use super::effects::Effects;
use super::name::Key;
use super::outline::Routine;
use super::space::ExecutionSpace;
use std::ops::Range;

/// A routine is known by its place in `routines`.
#[derive(Default)]
pub struct CallGraph {
    pub routines: Vec<Vertex>,
    pub of_files: Vec<Range<usize>>,
}

pub struct Vertex {
    pub file: usize,
    pub routine: Routine,
    /// The space includes what macros say. An unmarked routine that device code calls runs on both host and device.
    pub space: ExecutionSpace,
    /// The callees are in order of their names' keys. They are known only for what the GPU may run.
    pub callees: Vec<(Key, usize)>,
    pub effects: Effects,
}

impl Vertex {
    /// The GPU runs the routine, or a lambda in it.
    pub fn has_device_code(&self) -> bool {
        self.space.device || self.routine.has_device_lambda
    }
}

impl CallGraph {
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
