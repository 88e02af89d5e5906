//! These methods give one file's view of its project.

use super::Project;
use crate::base::Language;
use crate::model::closure::IncludeClosure;
use crate::model::{Context, Evidence, Role, Surroundings};

impl Project<'_> {
    pub fn role(&self, file: usize) -> &Role {
        &self.roles[file]
    }

    pub fn context(&self, file: usize, surroundings: Surroundings) -> Context<'_> {
        let mut role = self.roles[file];
        if surroundings.includers_may_be_converted && role.already_ported == Evidence::Includers {
            role.already_ported = Evidence::None;
        }
        let includes = self.summaries[file].includes.iter().zip(&self.graph.resolved[file]);
        let is_self_contained = self.files[file].language == Language::Header && role.sees_source_sdk;
        Context {
            file,
            closure: IncludeClosure { index: &self.index, files: &self.closures[file], is_self_contained },
            opened_namespaces: &self.opened_namespaces,
            own_headers: includes
                .filter_map(|(include, header)| Some((&*include.path, &self.roles[(*header)?])))
                .collect(),
            role,
            pasted: self.pasted.get(&file).map_or(&[][..], Vec::as_slice),
            calls: &self.calls,
            waiting: self.waiting.get(&file),
            surroundings,
            scanned: self.kept[file].as_deref(),
        }
    }
}
