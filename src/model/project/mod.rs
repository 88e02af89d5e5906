//! What each file can see of the rest of its tree.

mod call_graph;
mod calls;
mod closures;
mod context;
mod graph;
mod kept;
mod pastes;
mod reading;
mod resolver;
mod roles;
mod summary;
mod waiting;

pub use graph::Graph;
pub use summary::{Author, Summary};

use crate::base::{Language, Vendor};
use crate::model::calls::CallGraph;
use crate::model::closure::{Closures, Index, Name};
use crate::model::context::PastedPart;
use crate::model::remedies::Waiting;
use crate::model::scan::Scanned;
use crate::model::{Goal, Role};
use rayon::prelude::*;
use reading::{read_included, read_sources};
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::{Path, PathBuf, is_separator};
use std::sync::Arc;

#[derive(Clone)]
pub struct File {
    /// Absolute, with no `..`.
    pub path: PathBuf,
    pub language: Language,
    /// It has no source's extension, so it is read only if another file includes it.
    pub is_odd: bool,
    /// The nearest folder above that has a build file, or else the tree's root.
    pub program: Arc<Path>,
}

impl File {
    fn name(&self) -> &[u8] {
        self.path.as_os_str().as_encoded_bytes().rsplit(|&byte| is_separator(byte.into())).next().unwrap_or_default()
    }
}

pub struct Project<'a> {
    pub files: &'a [File],
    pub summaries: Vec<Summary>,
    pub graph: Graph,
    goal: &'a Goal,
    index: Index,
    closures: Vec<Closures>,
    opened_namespaces: Vec<Name>,
    pub roles: Vec<Role>,
    pasted: FxHashMap<usize, Vec<PastedPart>>,
    calls: CallGraph,
    waiting: FxHashMap<usize, Waiting>,
    kept: Vec<Option<Box<Scanned<'a>>>>,
}

/// How far a large tree is read for a few translation units.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// Far enough to find the headers that nothing includes, which a build may force on them.
    Full,
    /// Only what they include.
    Quick,
}

/// In files. Up to here, reading all of a tree is quick too.
const LARGEST_SMALL_TREE: usize = 2000;

/// Reads a file by its index. A file that can't be read counts as empty.
pub type Reader<'a> = &'a (dyn Fn(usize) -> Vec<u8> + Sync);

impl<'a> Project<'a> {
    /// Contexts can be asked for the files of `wanted`, which is in order. The others are read only as far as those need.
    pub fn new(files: &'a [File], wanted: &[usize], reach: Reach, goal: &'a Goal, read: Reader) -> Project<'a> {
        let kept = kept::Kept::new(files.len());
        let summarize = |file: usize| {
            let attempt = || {
                let text = read(file);
                let (summary, scan) = Summary::new(&text, file, files[file].language, goal);
                if let Some(scan) = scan.filter(|_| summary.has_candidates && wanted.binary_search(&file).is_ok()) {
                    kept.offer(file, text, &scan);
                }
                summary
            };
            // The analysis meets the same fault, and reports it.
            let failed = |_| Summary { has_candidates: true, ..Summary::default() };
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(attempt)).unwrap_or_else(failed)
        };
        let is_whole = wanted.len() == files.iter().filter(|file| !file.is_odd).count();
        let is_near = reach == Reach::Quick
            && !is_whole
            && files.len() > LARGEST_SMALL_TREE
            && wanted.iter().all(|&file| files[file].language != Language::Header);
        let summaries = if is_whole {
            read_sources(files, summarize)
        } else if is_near {
            read_included(files, wanted, goal, summarize)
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
            goal,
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
        project.roles = project.find_roles(is_whole);
        if goal.target == Vendor::Hip && project.find_waits(read) {
            project.roles = project.find_roles(is_whole);
        }
        project
    }

    /// A file's text, if it is still in memory.
    pub fn text(&self, file: usize) -> Option<&[u8]> {
        Some(&self.kept[file].as_ref()?.text)
    }

    /// Whether the file can be passed over unread.
    pub fn is_inert(&self, file: usize) -> bool {
        !self.summaries[file].has_candidates && !(self.goal.trigger_set.wants_role)(&self.roles[file], self.goal)
    }

    /// The folders that a compiler must search to find the project's headers that a file includes.
    pub fn include_folders(&self, file: usize) -> std::collections::BTreeSet<&Path> {
        let folders_of = |file: usize| {
            let includes = self.summaries[file]
                .includes
                .iter()
                .zip(&self.graph.resolved[file])
                .filter(|(include, _)| !include.path.starts_with(b"."));
            includes.filter_map(move |(include, header)| {
                let folder = self.files[(*header)?]
                    .path
                    .ancestors()
                    .nth(1 + include.path.iter().filter(|&&byte| byte == b'/').count())?;
                (!include.is_quoted || Some(folder) != self.files[file].path.parent()).then_some(folder)
            })
        };
        self.graph.downward([file]).into_iter().flat_map(folders_of).collect()
    }

    /// The rows of the vendor's headers that a file includes itself, with their names.
    fn vendor_includes(&self, file: usize) -> impl Iterator<Item = (&[u8], &'a crate::table::Row)> {
        self.outside_includes(file).filter_map(|path| Some((path, self.goal.table.header(path)?)))
    }

    fn outside_includes(&self, file: usize) -> impl Iterator<Item = &[u8]> {
        let includes = self.summaries[file].includes.iter().zip(&self.graph.resolved[file]);
        includes
            .filter(|(include, resolved)| include.is_active && resolved.is_none())
            .map(|(include, _)| &*include.path)
    }
}

/// A header that nothing includes may be forced on the compiler's command line.
fn is_forced(files: &[File], graph: &Graph, file: usize) -> bool {
    files[file].language == Language::Header && !files[file].is_odd && !graph.is_named[file]
}

/// The files whose contents can change the analysis of `wanted`.
fn related_files(files: &[File], wanted: &[usize], graph: &Graph) -> Vec<usize> {
    let programs: FxHashSet<_> = wanted.iter().map(|&file| &files[file].program).collect();
    let forced =
        (0..files.len()).filter(|&file| is_forced(files, graph, file) && programs.contains(&files[file].program));
    Vec::from_iter(graph.downward(graph.upward(wanted.iter().copied()).into_iter().chain(forced)))
}

/// Works on files in parallel. A few aren't worth starting threads for.
pub fn map_files<T: Send>(files: &[usize], work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    if files.len() < 4 {
        files.iter().map(|&file| work(file)).collect()
    } else {
        files.par_iter().map(|&file| work(file)).collect()
    }
}
