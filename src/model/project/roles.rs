//! This module derives each file's role from its translation units.

use super::{Author, Graph, Project, Summary};
use crate::base::Language;
use crate::model::{Evidence, Role};
use crate::table::HeaderSet;
use crate::table::support::TYPES;
use rustc_hash::FxHashSet;

impl Project<'_> {
    pub(super) fn find_roles(&self) -> Vec<Role> {
        let (files, summaries, graph) = (self.files, &self.summaries, &self.graph);
        let each = |test: &dyn Fn(usize) -> bool| Vec::from_iter((0..files.len()).map(test));

        let mut is_nested = vec![false; files.len()];
        for (include, header) in
            summaries.iter().flat_map(|summary| &summary.includes).zip(graph.resolved.iter().flatten())
        {
            header.iter().for_each(|&header| is_nested[header] |= include.is_nested && include.is_active);
        }
        let is_nested = graph.spread(is_nested);
        let is_compiled_as_c = graph.spread(each(&|file| files[file].language == Language::C));
        let is_in_gpu_unit =
            graph.spread(each(&|file| files[file].language == Language::Kernel || summaries[file].has_device_code));
        let uses_warps = graph.across_units(|file| summaries[file].uses_warps);
        let has_wavefront_width = graph.across_units(|file| summaries[file].has_wavefront_width);

        let already_ported = already_ported(summaries, graph);
        let sees_device_code = graph.gather(each(&|file| summaries[file].has_device_code));
        let is_in_host_unit =
            graph.spread(each(&|file| files[file].language == Language::Cpp && !is_in_gpu_unit[file]));
        let sees_source_sdk = graph.gather(each(&|file| self.vendor_includes(file).next().is_some()));
        let sees_target_sdk = graph.gather(each(&|file| {
            self.outside_includes(file).any(|path| self.goal.target_table.header(path).is_some())
        }));

        let tree_reads_capability = !self.is_whole || summaries.iter().any(|summary| summary.reads_capability);
        let has_cuda_types = self.cuda_type_users();

        let unmet_needs = self.find_unmet_needs();
        let role = |file: usize| Role {
            is_included: !graph.includers[file].is_empty(),
            is_nested: is_nested[file],
            is_compiled_as_c: is_compiled_as_c[file],
            is_in_gpu_unit: is_in_gpu_unit[file],
            is_in_host_unit: is_in_host_unit[file],
            already_ported: already_ported[file],
            sees_device_code: sees_device_code[file],
            sees_source_sdk: sees_source_sdk[file],
            sees_any_sdk: sees_source_sdk[file] || sees_target_sdk[file],
            unmet_needs: unmet_needs[file],
            uses_warps: uses_warps[file],
            has_wavefront_width: has_wavefront_width[file],
            has_cuda_types: has_cuda_types[file],
            tree_reads_capability,
            has_pasted_parts: self.pasted.contains_key(&file),
            has_device_routines: self.calls.routines[self.calls.of_files[file].clone()]
                .iter()
                .any(|it| it.has_device_code()),
            has_waits: self.waiting.contains_key(&file),
            facts: Default::default(),
        };
        (0..files.len()).map(role).collect()
    }

    /// The types are part of a function's symbol, so all files that may pass a vector to a function must agree.
    fn cuda_type_users(&self) -> Vec<bool> {
        let (files, summaries, graph) = (self.files, &self.summaries, &self.graph);
        let each = |test: &dyn Fn(usize) -> bool| Vec::from_iter((0..files.len()).map(test));
        // What an earlier run has converted stays with the types that it got.
        let is_hips = graph.gather(each(&|file| summaries[file].names_target));
        let is_unconverted = graph.spread(each(&|file| graph.includers[file].is_empty() && !is_hips[file]));
        let mut causes = each(&|file| {
            summaries[file].counts_on_cuda_types && is_unconverted[file] || summaries[file].includes_support(TYPES)
        });
        let sees_vectors = graph.gather(each(&|file| summaries[file].names_vectors));
        while causes.contains(&true) {
            let users = graph.spread(graph.gather(causes.clone()));
            let passes_vectors = |file: usize| graph.includers[file].is_empty() && sees_vectors[file];
            let programs = FxHashSet::from_iter(
                (0..files.len()).filter(|&it| users[it] && passes_vectors(it)).map(|it| &files[it].program),
            );
            let widened = each(&|file| {
                causes[file]
                    || users[file] && summaries[file].names_vectors
                    || passes_vectors(file) && programs.contains(&files[file].program)
            });
            if widened == causes {
                // A header that other units include too leaves the types to its includers, since they must come first.
                let is_shared = graph.spread(each(&|file| graph.includers[file].is_empty() && !users[file]));
                return each(&|file| users[file] && !is_shared[file]);
            }
            causes = widened;
        }
        causes
    }

    fn find_unmet_needs(&self) -> Vec<HeaderSet> {
        let provided = |file: usize| {
            if self.summaries[file].author == Author::NeutralHeader {
                return HeaderSet::MAX;
            }
            let converted = self.vendor_includes(file).filter_map(|(_, row)| row.to.as_deref().map(str::as_bytes));
            let headers = converted.chain(self.outside_includes(file));
            headers.fold(0, |set, header| set | self.goal.provided_by(header))
        };
        let provided = self.graph.gather((0..self.files.len()).map(provided).collect());
        let needed = self.graph.gather(self.summaries.iter().map(|summary| summary.needs).collect());
        let is_compiled =
            |file: usize| self.files[file].language != Language::Header || self.graph.includers[file].is_empty();
        let unmet =
            (0..self.files.len()).map(|file| if is_compiled(file) { needed[file] & !provided[file] } else { 0 });
        self.graph.spread(unmet.collect())
    }
}

/// One translation unit that may be the source vendor's is enough to have a file converted.
fn already_ported(summaries: &[Summary], graph: &Graph) -> Vec<Evidence> {
    let source = graph.gather(summaries.iter().map(|summary| summary.names_source).collect());
    let target = graph.gather(summaries.iter().map(|summary| summary.names_target).collect());
    // What is added to a converted file is in the same dialect as the rest.
    let was_converted =
        |file: usize| graph.includes[file].iter().any(|&header| summaries[header].author != Author::Project);
    let may_be_source =
        |file: usize| source[file] || was_converted(file) || !target[file] && graph.includers[file].is_empty();
    let to_convert = graph.spread((0..summaries.len()).map(may_be_source).collect());
    // Headers that only include each other have no translation unit to go by.
    let is_reached = graph.spread(target.clone());
    let evidence = |file: usize| match (to_convert[file] || !is_reached[file], target[file]) {
        (true, _) => Evidence::None,
        (_, true) => Evidence::Own,
        _ => Evidence::Includers,
    };
    (0..summaries.len()).map(evidence).collect()
}
