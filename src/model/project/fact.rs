//! A rule that needs to know something of a file's whole project declares that as a fact.

use super::Project;
use crate::model::{Goal, Role, SourceFile};
use std::any::Any;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Each file gives some evidence, and the evidence of all gives each file a value.
pub struct Fact<T, V = bool> {
    of_file: fn(&SourceFile, &Goal) -> T,
    of_project: fn(&Project, &[&T]) -> Vec<V>,
    /// This is the value's place in a role.
    slot: OnceLock<usize>,
}

impl<T, V> Fact<T, V> {
    pub const fn new(of_file: fn(&SourceFile, &Goal) -> T, of_project: fn(&Project, &[&T]) -> Vec<V>) -> Self {
        Fact { of_file, of_project, slot: OnceLock::new() }
    }

    fn slot(&self) -> usize {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        *self.slot.get_or_init(|| NEXT.fetch_add(1, Ordering::Relaxed))
    }

    pub fn value(&self, role: &Role) -> u16 {
        role.facts[self.slot()]
    }

    pub fn holds(&self, role: &Role) -> bool {
        self.value(role) != 0
    }
}

impl<V> Fact<(), V> {
    /// Such a fact follows from the summaries and the roles, with no evidence of its own.
    pub const fn derived(of_project: fn(&Project, &[&()]) -> Vec<V>) -> Self {
        Fact::new(|_, _| (), of_project)
    }
}

/// Facts with evidence of different types stand in one list through this.
pub trait AnyFact: Sync {
    fn evidence(&self, file: &SourceFile, goal: &Goal) -> Box<dyn Any + Send + Sync>;
    /// The fact's evidence has this index in each summary.
    fn settle(&self, project: &mut Project, index: usize);
}

impl<T: Default + Send + Sync + 'static, V: Into<u16>> AnyFact for Fact<T, V> {
    fn evidence(&self, file: &SourceFile, goal: &Goal) -> Box<dyn Any + Send + Sync> {
        Box::new((self.of_file)(file, goal))
    }

    fn settle(&self, project: &mut Project, index: usize) {
        let unread = T::default();
        let all = project
            .summaries
            .iter()
            .map(|it| it.evidence.get(index).and_then(|it| it.downcast_ref()).unwrap_or(&unread));
        let values = (self.of_project)(project, &Vec::from_iter(all));
        project.roles.iter_mut().zip(values).for_each(|(role, value)| role.facts[self.slot()] = value.into());
    }
}

/// A file has the fact if any file of one of its translation units has the evidence.
pub fn in_any_unit(project: &Project, evidence: &[&bool]) -> Vec<bool> {
    project.graph.across_units(|file| *evidence[file])
}
