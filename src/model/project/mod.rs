//! A project knows what each file can see of the rest of its tree.

mod call_graph;
mod calls;
mod closures;
mod context;
pub mod fact;
mod file;
mod graph;
mod kept;
mod loading;
mod paste_sites;
mod pastes;
mod reading;
mod resolver;
mod roles;
mod summary;
mod waiting;

pub use fact::Fact;
pub use file::{File, Reader, map_files};
pub use graph::{Graph, flow};
pub use loading::{Reach, TriggerSet};
pub use reading::files_near;
pub use summary::{Author, Summary};

use crate::model::calls::CallGraph;
use crate::model::closure::{Closures, Index};
use crate::model::scan::Scanned;
use crate::model::{Goal, Name, PastedPart, Role, Waiting};
use rustc_hash::FxHashMap;
use std::path::Path;

pub struct Project<'a> {
    pub files: &'a [File],
    pub summaries: Vec<Summary>,
    pub graph: Graph,
    /// Every file of the tree was read.
    pub is_whole: bool,
    /// All files of each translation unit were read.
    pub has_whole_units: bool,
    pub goal: &'a Goal,
    wants_role: fn(&Role, &Goal) -> bool,
    index: Index,
    closures: Vec<Closures>,
    opened_namespaces: Vec<Name>,
    pub roles: Vec<Role>,
    pasted: FxHashMap<usize, Vec<PastedPart>>,
    calls: CallGraph,
    pub waiting: FxHashMap<usize, Waiting>,
    kept: Vec<Option<Box<Scanned<'a>>>>,
}

impl<'a> Project<'a> {
    /// The result is None if the file's text is no longer in memory.
    pub fn text(&self, file: usize) -> Option<&[u8]> {
        Some(&self.kept[file].as_ref()?.text)
    }

    /// An inert file can be passed over unread.
    pub fn is_inert(&self, file: usize) -> bool {
        !self.summaries[file].has_candidates && !(self.wants_role)(&self.roles[file], self.goal)
    }

    /// A compiler must search these folders to find the project's headers that a file includes.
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

    /// This lists the names and rows of the vendor's headers that a file includes directly.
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
