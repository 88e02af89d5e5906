//! What each file's translation units make of it.

use super::graph::flow;
use super::{Author, Graph, Project, Summary};
use crate::base::Language;
use crate::model::context::{Evidence, Role};
use crate::model::gates::level_of_header;
use crate::table::HeaderSet;
use rustc_hash::{FxHashMap, FxHashSet};

impl Project<'_> {
    /// `is_whole` says that every file of the tree was read.
    pub(super) fn find_roles(&self, is_whole: bool) -> Vec<Role> {
        let (files, summaries, graph) = (self.files, &self.summaries, &self.graph);
        let each = |test: &dyn Fn(usize) -> bool| Vec::from_iter((0..files.len()).map(test));
        let brings_runtime = graph.gather(each(&|file| {
            summaries[file].runtime.include.is_some() || summaries[file].author == Author::NeutralHeader
        }));
        let runtime_needs = runtime_needs(summaries, graph, &brings_runtime);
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
        let uses_warps = graph.spread(graph.gather(each(&|file| summaries[file].uses_warps)));
        let has_wavefront_width = graph.spread(graph.gather(each(&|file| summaries[file].has_wavefront_width)));
        let tree_uses_warps = !is_whole || each(&|file| uses_warps[file] && !has_wavefront_width[file]).contains(&true);
        let (uses_warp_groups, already_ported) = (warp_group_users(summaries, graph), already_ported(summaries, graph));
        let sees_device_code = graph.gather(each(&|file| summaries[file].has_device_code));
        let is_in_host_unit =
            graph.spread(each(&|file| files[file].language == Language::Cpp && !is_in_gpu_unit[file]));
        let sees_source_sdk = graph.gather(each(&|file| self.vendor_includes(file).next().is_some()));
        let sees_target_sdk = graph.gather(each(&|file| {
            self.outside_includes(file).any(|path| self.goal.target_table.header(path).is_some())
        }));
        let may_reach_host_memory = self.may_reach_host_memory(&sees_device_code);
        let tree_reads_capability = !is_whole || summaries.iter().any(|summary| summary.reads_capability);
        let tree_arch = summaries.iter().flat_map(|it| &it.includes).filter_map(|it| level_of_header(&it.path)).min();
        let tree_uses_arrays = !is_whole || summaries.iter().any(|summary| summary.uses_arrays);
        let indexes_fragments = graph.spread(graph.gather(each(&|file| summaries[file].indexes_fragments)));
        let has_fast_fragments = graph.spread(graph.gather(each(&|file| {
            summaries[file].includes.iter().any(|include| include.path.ends_with(b"fast_wmma.h"))
        })));
        let tree_overloads_handles = overloads_handles(summaries);
        let classes = |file: usize| summaries[file].classes_of_one_pass.iter();
        let for_device =
            FxHashSet::from_iter((0..files.len()).flat_map(classes).filter(|(_, it)| it.device).map(|(name, _)| name));
        let has_fallback_class = graph
            .spread(graph.gather(each(&|file| classes(file).any(|(name, it)| it.host && for_device.contains(name)))));
        let has_static_shared_memory =
            graph.spread(graph.gather(each(&|file| summaries[file].has_static_shared_memory)));
        let sees_own_handles = graph.gather(each(&|file| summaries[file].declares_handles));
        let has_cuda_types = self.cuda_type_users();
        let includes_types = graph.spread(graph.gather(each(&|file| includes_types(&summaries[file]))));
        let shares_types_with_hip = (0..files.len()).any(|file| {
            has_cuda_types[file]
                && already_ported[file] != Evidence::None
                && summaries[file].names_vectors
                && !includes_types[file]
        });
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
            brings_runtime: brings_runtime[file],
            sees_own_handles: sees_own_handles[file],
            runtime_need: runtime_needs[file],
            unmet_needs: unmet_needs[file],
            uses_warps: uses_warps[file],
            has_wavefront_width: has_wavefront_width[file],
            tree_uses_warps,
            tree_uses_arrays,
            has_fallback_class: has_fallback_class[file],
            tree_overloads_handles,
            indexes_fragments: indexes_fragments[file] || !is_whole,
            has_fast_fragments: has_fast_fragments[file],
            uses_warp_groups: uses_warp_groups[file],
            has_cuda_types: has_cuda_types[file],
            shares_types_with_hip: shares_types_with_hip && has_cuda_types[file],
            may_reach_host_memory: may_reach_host_memory[file],
            tree_reads_capability,
            tree_arch,
            has_pasted_parts: self.pasted.contains_key(&file),
            has_device_routines: self.calls.routines[self.calls.of_files[file].clone()]
                .iter()
                .any(|it| it.space.device || it.routine.has_device_lambda),
            has_static_shared_memory: has_static_shared_memory[file],
            has_waits: self.waiting.contains_key(&file),
        };
        (0..files.len()).map(role).collect()
    }

    /// By file. The types are part of a function's symbol, so all files that may pass one a vector must agree.
    fn cuda_type_users(&self) -> Vec<bool> {
        let (files, summaries, graph) = (self.files, &self.summaries, &self.graph);
        let each = |test: &dyn Fn(usize) -> bool| Vec::from_iter((0..files.len()).map(test));
        // What an earlier run has converted stays with the types that it got.
        let is_hips = graph.gather(each(&|file| summaries[file].names_target));
        let is_unconverted = graph.spread(each(&|file| graph.includers[file].is_empty() && !is_hips[file]));
        let mut causes = each(&|file| {
            summaries[file].counts_on_cuda_types && is_unconverted[file] || includes_types(&summaries[file])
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
                return users;
            }
            causes = widened;
        }
        causes
    }

    /// By file. Memory from a unit with no kernels may go to any kernel of the tree, and other memory stays in its program.
    fn may_reach_host_memory(&self, sees_device_code: &[bool]) -> Vec<bool> {
        let (files, graph) = (self.files, &self.graph);
        let shares = graph.gather(self.summaries.iter().map(|summary| summary.shares_host_memory).collect());
        let units = || (0..files.len()).filter(|&file| shares[file] && graph.includers[file].is_empty());
        let programs = FxHashSet::from_iter(units().map(|file| &files[file].program));
        let is_anywhere = units().any(|file| !sees_device_code[file] && files[file].language != Language::Header);
        graph.spread(files.iter().map(|file| is_anywhere || programs.contains(&file.program)).collect())
    }

    fn find_unmet_needs(&self) -> Vec<HeaderSet> {
        let provided = |file: usize| {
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

/// By file: how much it counts on the runtime before anything that it includes has brought that.
fn runtime_needs(summaries: &[Summary], graph: &Graph, brings_runtime: &[bool]) -> Vec<u8> {
    let mut early_includers = vec![Vec::new(); summaries.len()];
    let own_need = |(file, summary): (usize, &Summary)| {
        let mut brought = summary.runtime.include.unwrap_or(usize::MAX);
        for (include, header) in summary.includes.iter().zip(&graph.resolved[file]) {
            if let Some(header) = header.filter(|_| include.is_active && include.at < brought) {
                early_includers[header].push(file);
                brought = if brings_runtime[header] { include.at } else { brought };
            }
        }
        if summary.runtime.first.is_some_and(|first| first < brought) { summary.runtime.need } else { 0 }
    };
    let needs = summaries.iter().enumerate().map(own_need).collect();
    flow(needs, &early_includers)
}

/// By file: whether it takes the support header's groups. A translation unit can't mix those with HIP's.
fn warp_group_users(summaries: &[Summary], graph: &Graph) -> Vec<bool> {
    let includes_groups =
        |summary: &Summary| summary.includes.iter().any(|include| *include.path == *b"cooperative_groups.h");
    let mut causes = Vec::from_iter(summaries.iter().map(|summary| summary.uses_warp_groups));
    loop {
        let users = graph.spread(graph.gather(causes.clone()));
        let widened = Vec::from_iter(
            (0..summaries.len()).map(|file| causes[file] || users[file] && includes_groups(&summaries[file])),
        );
        if widened == causes {
            return users;
        }
        causes = widened;
    }
}

/// By file. One translation unit that may be the source vendor's is enough to have a file converted.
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

fn includes_types(summary: &Summary) -> bool {
    summary.includes.iter().any(|include| include.path.ends_with(b"gpuport/types.h"))
}

fn overloads_handles(summaries: &[Summary]) -> bool {
    let mut seen = FxHashMap::default();
    let mut places = summaries.iter().flat_map(|summary| &summary.handle_places);
    places.any(|(place, handle)| *seen.entry(place).or_insert(handle) != handle)
        || summaries
            .iter()
            .flat_map(|summary| &summary.includes)
            .any(|include| include.path.ends_with(b"gpuport/handles.h"))
}
