//! This module links the outlines of the files that have to do with kernels.

use super::{Project, Reader, map_files};
use crate::base::Language;
use crate::model::calls::{CallGraph, Vertex};
use crate::model::closure::{Fact, IncludeClosure};
use crate::model::outline::{Declaration, Identifier, Outline, RoutineKind};
use crate::model::{Effects, ExecutionSpace, Key, key};
use crate::syntax::{Lexed, Source};

const DEEPEST_MACRO: usize = 4;

impl Project<'_> {
    pub(super) fn read_outlines(&self, read: Reader) -> (CallGraph, Vec<Vec<(Key, Declaration)>>) {
        let (files, summaries) = (self.files, &self.summaries);
        let has_kernels = |file: usize| files[file].language == Language::Kernel || summaries[file].has_device_code;
        let is_related = self.graph.spread(self.graph.gather((0..files.len()).map(has_kernels).collect()));
        let outline = |file: usize| match &self.kept[file] {
            _ if !is_related[file] || !summaries[file].is_read => Outline::default(),
            Some(kept) => Outline::new(&Source::new(&kept.text, &kept.scan.lexed)),
            None => {
                let text = read(file);
                Outline::new(&Source::new(&text, &Lexed::new(&text)))
            }
        };
        // The analysis meets the same fault, and reports it.
        let attempt =
            |file| std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| outline(file))).unwrap_or_default();
        let (mut graph, mut declarations) = (CallGraph::default(), Vec::new());
        for (file, outline) in map_files(&Vec::from_iter(0..files.len()), attempt).into_iter().enumerate() {
            let first = graph.routines.len();
            graph.routines.extend(outline.routines.into_iter().map(|routine| Vertex {
                file,
                space: routine.space,
                callees: Vec::new(),
                effects: routine.effects,
                routine,
            }));
            graph.of_files.push(first..graph.routines.len());
            declarations.push(outline.declarations);
        }
        (graph, declarations)
    }

    pub(super) fn local_scope(&self, file: usize) -> IncludeClosure<'_> {
        IncludeClosure { index: &self.index, files: &self.closures[file], is_self_contained: false }
    }

    /// This finds each routine's execution space, what the GPU's routines call, and their effects with their callees.
    pub(super) fn link_calls(&mut self) {
        self.follow_macros();
        let roots = self.calls.routines.iter().map(Vertex::has_device_code);
        let mut is_reached = Vec::from_iter(roots);
        let mut pending = Vec::from_iter((0..is_reached.len()).filter(|&routine| is_reached[routine]));
        let mut callers = vec![Vec::new(); is_reached.len()];
        while !pending.is_empty() {
            let links = map_files(&pending, |routine| self.links_of(routine));
            for (caller, (callees, effects)) in std::mem::take(&mut pending).into_iter().zip(links) {
                for &(_, callee) in &callees {
                    callers[callee].push(caller);
                    let vertex = &mut self.calls.routines[callee];
                    vertex.space = if vertex.space.device { vertex.space } else { ExecutionSpace::BOTH };
                    pending.extend((!std::mem::replace(&mut is_reached[callee], true)).then_some(callee));
                }
                let vertex = &mut self.calls.routines[caller];
                (vertex.callees, vertex.effects) = (callees, vertex.effects | effects);
            }
        }
        let mut changed = Vec::from_iter((0..is_reached.len()).filter(|&routine| is_reached[routine]));
        while let Some(callee) = changed.pop() {
            let effects = self.calls.routines[callee].effects.inherited();
            for &caller in &callers[callee] {
                let known = &mut self.calls.routines[caller].effects;
                changed.extend((std::mem::replace(known, *known | effects) != *known).then_some(caller));
            }
        }
    }

    fn follow_macros(&mut self) {
        let all = Vec::from_iter(0..self.calls.routines.len());
        let followed = map_files(&all, |routine| self.space_with_macros(routine, 0));
        for (vertex, (space, has_unknown_macro)) in self.calls.routines.iter_mut().zip(followed) {
            let has_prototype = || {
                let prototypes = self.index.prototypes.get(&vertex.routine.name).into_iter().flatten();
                prototypes.take(64).any(|prototype| prototype.value.arity == vertex.routine.arity)
            };
            vertex.routine.may_be_unmarked |= has_unknown_macro || has_prototype();
            // Only the GPU has the indices, so a macro from outside the tree must say so.
            let is_for_device = has_unknown_macro && vertex.effects.has(Effects::INDICES | Effects::BARRIER);
            vertex.space = ExecutionSpace { device: space.device || is_for_device, ..space };
        }
        for (name, facts) in &self.index.routines {
            let macros = facts.iter().filter(|fact| self.calls.routines[fact.value].routine.kind.is_macro());
            let with_space = |&Fact { number, file, value }: &Fact<usize>| Fact {
                number,
                file,
                value: self.calls.routines[value].space,
            };
            let spaces = Vec::from_iter(macros.map(with_space));
            if !spaces.is_empty() {
                self.index.macro_spaces.insert(*name, spaces);
            }
        }
    }

    /// The flag is true if a macro that no file defines may say more.
    fn space_with_macros(&self, routine: usize, depth: usize) -> (ExecutionSpace, bool) {
        let Vertex { file, routine, .. } = &self.calls.routines[routine];
        let (mut space, mut unknown, (idents, types)) = (routine.space, 0, &routine.specifiers);
        for &ident in idents.iter().take(16).filter(|_| depth < DEEPEST_MACRO) {
            let is_macro = |&other: &usize| self.calls.routines[other].routine.kind.is_macro();
            let macros = self.local_scope(*file).routines(ident).filter(is_macro).take(4);
            match macros.map(|other| self.space_with_macros(other, depth + 1).0).reduce(ExecutionSpace::with) {
                Some(said) => space = space.with(said),
                None => unknown += 1,
            }
        }
        (space, unknown > *types)
    }

    /// This finds a routine's callees, and the effects that it gets from the volatile variables that it names.
    fn links_of(&self, caller: usize) -> (Vec<(Key, usize)>, Effects) {
        let Vertex { file, routine, .. } = &self.calls.routines[caller];
        let (mut callees, mut effects) = (Vec::new(), Effects::NONE);
        for ident in &routine.identifiers {
            let is_run = |&callee: &usize| {
                ident.is_called || self.calls.routines[callee].routine.kind == RoutineKind::ObjectMacro
            };
            callees.extend(self.callees(*file, ident).into_iter().filter(is_run).map(|callee| (ident.key, callee)));
            if self.local_scope(*file).declarations(ident.key).any(|declared| declared.r#type.is_volatile) {
                effects |= Effects::POLLS
                    | Effects::SIGNALS.only_if(ident.is_assigned || routine.effects.has(Effects::STORES));
            }
        }
        (callees, effects)
    }

    /// This lists the routines of a name that the GPU can call. One outside the include closure may be linked in.
    pub(super) fn callees(&self, file: usize, ident: &Identifier) -> Vec<usize> {
        let mut found = Vec::from_iter(self.local_scope(file).routines(ident.key));
        if found.is_empty() && ident.is_called {
            let all = self.index.routines.get(&ident.key).into_iter().flatten().take(1024);
            let linked = all.filter(|fact| self.files[fact.file].program == self.files[file].program);
            found.extend(linked.map(|fact| fact.value).take(16));
        }
        found.retain(|&callee| {
            let Vertex { space, routine, .. } = &self.calls.routines[callee];
            !space.is_kernel && (space.device || routine.may_be_unmarked)
        });
        found
    }

    /// This adds a file's routines and declarations to the index, and returns whether the file has any.
    pub(super) fn index_outline(
        &self,
        index: &mut crate::model::closure::Index,
        (file, number): (usize, u32),
        declarations: Vec<(Key, Declaration)>,
    ) -> bool {
        let (routines, declares) = (self.calls.of_files[file].clone(), !declarations.is_empty());
        for value in routines.clone() {
            let name = key(&self.calls.routines[value].routine.name);
            index.routines.entry(name).or_default().push(Fact { number, file, value });
        }
        for (name, value) in declarations {
            index.declarations.entry(name).or_default().push(Fact { number, file, value });
        }
        declares || !routines.is_empty()
    }
}
