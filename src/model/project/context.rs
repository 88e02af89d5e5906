//! One file's view of its project.

use super::Project;
use crate::base::language::Language;
use crate::model::context::{Context, Evidence, Included, Surroundings, VisibleNames};

impl Project<'_> {
    pub fn context(&self, file: usize, surroundings: Surroundings) -> Context<'_> {
        let mut reached = Vec::from_iter(self.graph.downward([file]));
        reached.sort_unstable();
        let included = self.included(file, &reached);
        let mut role = self.roles[file];
        if surroundings.includers_may_be_converted && role.already_ported == Evidence::Includers {
            role.already_ported = Evidence::None;
        }
        let pasted = self.pasted.get(&file).map_or(&[][..], Vec::as_slice);
        Context { file, names: self.visible_names(file, &reached, &included), included, role, pasted, surroundings }
    }

    fn included(&self, file: usize, reached: &[usize]) -> Included {
        let mut included = Included::default();
        for (include, resolved) in self.summaries[file].includes.iter().zip(&self.graph.resolved[file]) {
            included.own_headers.extend(resolved.map(|header| (include.path.clone(), self.roles[header])));
        }
        for (path, row) in reached.iter().flat_map(|&other| self.vendor_includes(other)) {
            included.vendor_headers.extend(row.provides.iter().cloned().chain([String::from_utf8_lossy(path).into()]));
            included.libraries.insert(row.library.clone());
        }
        included.has_device_code = reached.iter().any(|&other| self.summaries[other].has_device_code);
        let is_targets = |path: &[u8]| self.goal.target_table.header(path).is_some();
        included.has_any_sdk = !included.vendor_headers.is_empty()
            || reached.iter().any(|&other| self.outside_includes(other).any(is_targets));
        included
    }

    fn visible_names(&self, file: usize, reached: &[usize], included: &Included) -> VisibleNames {
        let mut names = VisibleNames::default();
        // A header that includes the vendor's headers itself means the vendor's names, whoever includes it.
        let is_self_contained = self.files[file].language == Language::Header && !included.vendor_headers.is_empty();
        let inherited = self.inherited[file].iter().filter(|other| reached.binary_search(other).is_err());
        for (&other, is_inherited) in
            reached.iter().map(|other| (other, false)).chain(inherited.map(|other| (other, true)))
        {
            let summary = &self.summaries[other];
            for (name, own) in
                summary.own_names.iter().filter(|(_, own)| !(is_inherited && is_self_contained && own.owner.is_none()))
            {
                names.own.entry(name.clone()).or_default().push(own.clone());
            }
            names.typed.extend(summary.typed_names.iter().cloned());
            names.namespace_aliases.extend(summary.namespace_aliases.iter().cloned());
            names.open_namespaces.extend(summary.open_namespaces.iter().cloned());
        }
        names
    }
}
