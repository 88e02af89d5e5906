//! This module follows waits from their functions to the kernels that call those, and on to all that such kernels call.

use super::{Project, Reader, map_files};
use crate::model::calls::Vertex;
use crate::model::outline::RoutineKind;
use crate::model::waits::Findings;
use crate::model::{Choices, Effects, Model, Scan, SourceFile, Surroundings, Wait, key};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};

/// A wait is followed through at most this many calls.
const MOST_ROUNDS: usize = 32;

impl Project<'_> {
    /// The result is true if there are any waits.
    pub(super) fn find_waits(&mut self, read: Reader) -> bool {
        let all = 0..self.calls.routines.len();
        let mut pending = Vec::from_iter(all.clone().filter(|&routine| self.may_wait(&self.calls.routines[routine])));
        let mut waits = BTreeMap::<usize, Vec<Wait>>::new();
        for _ in 0..MOST_ROUNDS {
            let mut changed = FxHashSet::default();
            for (routine, found) in self.analyze_waits(&pending, read) {
                let effects = &mut self.calls.routines[routine].effects;
                changed.extend((std::mem::replace(effects, *effects | found.effects) != *effects).then_some(routine));
                waits.insert(routine, found.waits);
            }
            if changed.is_empty() {
                break;
            }
            let is_caller =
                |&routine: &usize| self.calls.routines[routine].callees.iter().any(|(_, it)| changed.contains(it));
            pending = all.clone().filter(is_caller).collect();
        }
        for (routine, waits) in waits.into_iter().filter(|(_, waits)| !waits.is_empty()) {
            self.waiting.entry(self.calls.routines[routine].file).or_default().waits.extend(waits);
        }
        self.find_spread_kernels();
        !self.waiting.is_empty()
    }

    /// Nearly all functions fail this quick test, so few are parsed.
    fn may_wait(&self, vertex: &Vertex) -> bool {
        let Vertex { routine, effects, callees, space, .. } = vertex;
        let (barrier, marker) = (key(b"__syncthreads"), key(b"GPUPORT_WAVE_PER_WARP"));
        let has_barrier = |name| {
            name == barrier
                || callees.iter().any(|&(key, it)| key == name && self.calls.routines[it].effects.has(Effects::BARRIER))
        };
        let has_conditional_barrier =
            || routine.identifiers.iter().any(|ident| ident.is_conditional && has_barrier(ident.key));
        vertex.has_device_code()
            && (self.may_spin(vertex)
                || effects.has(Effects::BARRIER) && (routine.has_early_return || has_conditional_barrier())
                || space.is_kernel && routine.identifiers.iter().any(|ident| ident.key == marker))
    }

    fn may_spin(&self, Vertex { routine, effects, callees, .. }: &Vertex) -> bool {
        routine.has_loop && effects.has(Effects::POLLS | Effects::PAUSES)
            || callees.iter().any(|&(_, it)| self.calls.routines[it].effects.has(Effects::TAKES_LOCK | Effects::WAITS))
    }

    fn analyze_waits(&self, routines: &[usize], read: Reader) -> Vec<(usize, Findings)> {
        let mut by_file = FxHashMap::<usize, Vec<usize>>::default();
        routines
            .iter()
            .for_each(|&routine| by_file.entry(self.calls.routines[routine].file).or_default().push(routine));
        let analyze = |file: usize| {
            let (text, scan);
            let (text, scan) = match &self.kept[file] {
                Some(kept) => (&kept.text, &kept.scan),
                None => {
                    text = read(file);
                    scan = Scan::new(&text, self.goal);
                    (&text, &scan)
                }
            };
            let (choices, context) = (Choices::default(), self.context(file, Surroundings::default()));
            let (routines, file) =
                (&by_file[&file], SourceFile::new(text, scan, self.files[file].language, self.goal, &choices));
            let model =
                Model { file: &file, source: &file.source, goal: self.goal, context: &context, choices: &choices };
            let of_routine = |&routine: &usize| {
                let body = file.body_at(file.source.token(self.calls.routines[routine].routine.start))?;
                let status = file.status(body.code.start);
                // What is written for AMD alone means what it says.
                (file.is_active(body.code.start) && !status.is_targets)
                    .then(|| (routine, model.waits_in(body, self.may_spin(&self.calls.routines[routine]))))
            };
            Vec::from_iter(routines.iter().filter_map(of_routine))
        };
        map_files(&Vec::from_iter(BTreeSet::from_iter(by_file.keys().copied())), analyze)
            .into_iter()
            .flatten()
            .collect()
    }

    /// This notes the kernels that get a wavefront for each warp, the functions that they may call, and who names them.
    fn find_spread_kernels(&mut self) {
        let routines = &self.calls.routines;
        let is_waiting = |vertex: &Vertex| vertex.effects.has(Effects::WARPS_WAIT) && vertex.space.is_kernel;
        // A launch doesn't say which overload it is for, so all of them take the same.
        let names =
            BTreeSet::from_iter(routines.iter().filter(|it| is_waiting(it)).map(|it| (it.file, key(&it.routine.name))));
        let is_spread =
            |vertex: &Vertex| vertex.space.is_kernel && names.contains(&(vertex.file, key(&vertex.routine.name)));
        let kernels = Vec::from_iter((0..routines.len()).filter(|&routine| is_spread(&routines[routine])));
        let mut helpers = BTreeSet::new();
        for of_file in kernels.chunk_by(|&left, &right| routines[left].file == routines[right].file) {
            helpers.extend(self.may_be_called_by(of_file));
        }
        for &kernel in &kernels {
            self.waiting.entry(routines[kernel].file).or_default().kernels.push(routines[kernel].routine.start);
        }
        for Vertex { file, routine, callees, .. } in helpers.into_iter().map(|helper| &routines[helper]) {
            let has_indices = |vertex: &Vertex| vertex.routine.kind.is_macro() && vertex.effects.has(Effects::INDICES);
            let reads_indices =
                routine.effects.has(Effects::INDICES) || callees.iter().any(|&(_, it)| has_indices(&routines[it]));
            if reads_indices && (!routine.kind.is_macro() || routine.has_device_lambda) {
                self.waiting.entry(*file).or_default().helpers.push(routine.start);
            }
        }
        let keys = FxHashSet::from_iter(names.iter().map(|(_, name)| *name));
        for Vertex { file, routine, .. } in routines.iter().filter(|_| !keys.is_empty()) {
            for ident in routine.identifiers.iter().filter(|ident| keys.contains(&ident.key)) {
                let mut found = Vec::from_iter(self.local_scope(*file).routines(ident.key));
                if found.is_empty() {
                    let is_linked =
                        |&&kernel: &&usize| self.files[routines[kernel].file].program == self.files[*file].program;
                    found.extend(
                        kernels
                            .iter()
                            .filter(is_linked)
                            .filter(|&&kernel| key(&routines[kernel].routine.name) == ident.key),
                    );
                }
                if found.iter().any(|routine| kernels.binary_search(routine).is_ok()) {
                    self.waiting.entry(*file).or_default().mentioned.insert(ident.key);
                }
            }
        }
        for kernel in kernels {
            self.calls.routines[kernel].effects |= Effects::WARPS_WAIT;
        }
    }

    /// It errs on the side of more, since a function that is missed would compute with the wrong index.
    fn may_be_called_by(&self, kernels: &[usize]) -> FxHashSet<usize> {
        let routines = &self.calls.routines;
        let files = self.graph.downward(self.graph.upward([routines[kernels[0]].file]));
        let all = Vec::from_iter(files.iter().flat_map(|&file| self.calls.of_files[file].clone()));
        let mentioned = FxHashSet::from_iter(
            all.iter().flat_map(|&it| &routines[it].routine.identifiers).filter(|it| it.is_mentioned).map(|it| it.key),
        );
        let may_run = |&routine: &usize| !routines[routine].space.is_kernel && routines[routine].has_device_code();
        let mut by_name = FxHashMap::<_, Vec<usize>>::default();
        all.iter()
            .copied()
            .filter(may_run)
            .for_each(|routine| by_name.entry(key(&routines[routine].routine.name)).or_default().push(routine));
        // No call names an operator, a lambda or a function that is passed on.
        let is_unnamed = |&routine: &usize| {
            let own = &routines[routine].routine;
            own.kind == RoutineKind::Anonymous
                || own.has_device_lambda
                || !own.kind.is_macro() && mentioned.contains(&key(&own.name))
        };
        let mut found = FxHashSet::from_iter(all.iter().copied().filter(may_run).filter(is_unnamed));
        let mut pending = Vec::from_iter(found.iter().chain(kernels).copied());
        while let Some(caller) = pending.pop() {
            let named =
                routines[caller].routine.identifiers.iter().filter_map(|ident| by_name.get(&ident.key)).flatten();
            let callees = named.chain(routines[caller].callees.iter().map(|(_, callee)| callee));
            pending.extend(callees.copied().filter(|&callee| found.insert(callee)));
        }
        found
    }
}
