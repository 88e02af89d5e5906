//! A project is read in steps: its files' summaries, their include graph, and what follows from both.

use super::fact::AnyFact;
use super::file::{File, Reader, map_files};
use super::reading::read_sources;
use super::{Graph, Project, Summary, kept, pastes};
use crate::base::Vendor;
use crate::model::{Goal, Role, SourceFile};
use rustc_hash::FxHashSet;

/// The rules say through this what they look for, so that a file with none of it is read only once.
pub struct TriggerSet {
    pub wants_text: fn(&SourceFile, &Goal) -> bool,
    pub wants_role: fn(&Role, &Goal) -> bool,
    pub facts: Vec<&'static dyn AnyFact>,
}

/// This says how far a large tree is read for a few translation units.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// The tree is read far enough to find the headers that nothing includes, which a build may force on them.
    Full,
    /// The files are those that `files_near` has chosen from a larger tree.
    Near,
    /// The files are one translation unit of a tree that is otherwise unknown.
    Unit,
}

impl<'a> Project<'a> {
    /// Only the files of `wanted`, which is sorted, can have contexts. The others are read only as far as those need.
    pub fn new(
        files: &'a [File],
        wanted: &[usize],
        reach: Reach,
        goal: &'a Goal,
        triggers: &TriggerSet,
        read: Reader,
    ) -> Project<'a> {
        let kept = kept::Kept::new(files.len());
        let summarize = |file: usize| {
            let attempt = || {
                let text = read(file);
                let (summary, scan) = Summary::new(&text, file, files[file].language, goal, &|file, summary| {
                    summary.has_candidates = (triggers.wants_text)(file, goal);
                    summary.evidence = triggers.facts.iter().map(|fact| fact.evidence(file, goal)).collect();
                });
                if let Some(scan) = scan.filter(|_| summary.has_candidates && wanted.binary_search(&file).is_ok()) {
                    kept.offer(file, text, &scan);
                }
                summary
            };
            // The analysis meets the same fault, and reports it.
            let failed = |_| Summary { has_candidates: true, ..Summary::default() };
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(attempt)).unwrap_or_else(failed)
        };
        let is_near = reach == Reach::Near;
        let is_whole = !is_near && wanted.len() == files.iter().filter(|file| !file.is_odd).count();
        let summaries = if is_whole || is_near {
            read_sources(files, summarize)
        } else {
            let mut summaries = read_sources(files, |file| Summary::outline(&read(file)));
            let related = related_files(files, wanted, &Graph::new(files, &summaries, goal));
            related.iter().zip(map_files(&related, summarize)).for_each(|(&file, summary)| summaries[file] = summary);
            summaries
        };
        let mut graph = Graph::new(files, &summaries, goal);
        // What wasn't read may include any header, so none counts as forced.
        graph.is_named.iter_mut().for_each(|is_named| *is_named |= is_near);
        let (index, closures, opened_namespaces, roles, pasted, calls, waiting) = Default::default();
        let kept = kept.into_files();
        let mut project = Project {
            files,
            summaries,
            graph,
            is_whole: is_whole && reach != Reach::Unit,
            has_whole_units: is_whole,
            goal,
            wants_role: triggers.wants_role,
            index,
            closures,
            opened_namespaces,
            roles,
            pasted,
            calls,
            waiting,
            kept,
        };
        let declarations;
        (project.calls, declarations) = project.read_outlines(read);
        (project.index, project.closures) = project.find_closures(declarations);
        project.link_calls();
        project.opened_namespaces = project.opened_namespaces();
        project.pasted = pastes::resolve(&project, read);
        project.roles = project.find_roles();
        if goal.target == Vendor::Hip && project.find_waits(read) {
            project.roles = project.find_roles();
        }
        triggers.facts.iter().enumerate().for_each(|(index, fact)| fact.settle(&mut project, index));
        project
    }
}

/// This lists the files whose contents can change the analysis of `wanted`.
fn related_files(files: &[File], wanted: &[usize], graph: &Graph) -> Vec<usize> {
    let programs: FxHashSet<_> = wanted.iter().map(|&file| &files[file].program).collect();
    let forced =
        (0..files.len()).filter(|&file| graph.is_forced(files, file) && programs.contains(&files[file].program));
    Vec::from_iter(graph.downward(graph.upward(wanted.iter().copied()).into_iter().chain(forced)))
}
