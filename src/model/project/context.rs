//! One file's view of its project.

use super::{Name, OwnName, Project};
use crate::base::language::Language;
use crate::rules::already_ported::Evidence;
use crate::rules::pasted_names::PasteFix;
use crate::table::HeaderSet;
use rustc_hash::{FxHashMap, FxHashSet};

/// One of the project's headers, as a file that includes it sees it.
#[derive(Clone, Copy)]
pub struct Header {
    /// Once converted, it includes the target's runtime.
    pub brings_runtime: bool,
    /// How much it counts on the file that includes it for the runtime.
    pub runtime_need: u8,
}

/// All that the analysis of one file needs from the others.
#[derive(Default)]
pub struct Context {
    pub file: usize,
    pub own_names: FxHashMap<Name, Vec<OwnName>>,
    pub typed_names: FxHashMap<Name, Name>,
    pub namespace_aliases: FxHashMap<Name, Name>,
    pub open_namespaces: FxHashSet<Name>,
    /// By the spelling of the include.
    pub headers: FxHashMap<Name, Header>,
    /// The source vendor's headers and libraries that the file includes, however indirectly.
    pub vendor_headers: FxHashSet<String>,
    pub libraries: FxHashSet<String>,
    /// The target's headers that a translation unit with this file needs, and that no converted include gives it.
    pub unmet_needs: HeaderSet,
    pub is_included: bool,
    pub already_ported: Evidence,
    /// It is a C file, or one includes it.
    pub is_compiled_as_c: bool,
    /// A build file at or above its folder may make relocatable device code.
    pub is_separable: bool,
    /// It is for the GPU compiler, or such a file includes it.
    pub is_in_gpu_unit: bool,
    /// It has device code, or includes a file that has.
    pub sees_device_code: bool,
    /// Kernels of the tree may count on the width of a warp.
    pub uses_warps: bool,
    /// So do those of a translation unit with this file.
    pub includers_use_warps: bool,
    /// A translation unit with this file needs the support header's cooperative groups.
    pub uses_warp_groups: bool,
    /// A file includes it inside a namespace, a class or a function.
    pub is_nested: bool,
    /// It includes a header of either vendor, however indirectly.
    pub sees_any_sdk: bool,
    pub paste_fixes: Vec<PasteFix>,
    /// The way from the file's folder to the support headers, ending in a slash.
    pub support_path: String,
    /// The way from there to the header of the neutral names that the file is getting.
    pub neutral_path: String,
    /// The neutral header that the file must go through, for messages.
    pub neutral_header: Option<String>,
    /// The project's headers that get new names, by the spelling of the include.
    pub renamed_includes: FxHashSet<Name>,
}

impl Context {
    pub fn sees_header(&self, header: &str, language: Language) -> bool {
        self.vendor_headers.contains(header) || language == Language::Kernel && header == "cuda_runtime.h"
    }
}

impl Project<'_> {
    pub fn context(&self, file: usize) -> Context {
        let mut context = Context {
            file,
            unmet_needs: self.unmet_needs[file],
            is_included: !self.graph.includers[file].is_empty(),
            is_nested: self.is_nested[file],
            already_ported: self.already_ported[file],
            is_compiled_as_c: self.is_compiled_as_c[file],
            is_in_gpu_unit: self.is_in_gpu_unit[file],
            uses_warps: self.may_use_warps,
            includers_use_warps: self.uses_warps[file],
            uses_warp_groups: self.uses_warp_groups[file],
            paste_fixes: self.paste_fixes.get(&file).cloned().unwrap_or_default(),
            ..Context::default()
        };
        for (include, resolved) in self.summaries[file].includes.iter().zip(&self.graph.resolved[file]) {
            if let Some(header) = *resolved {
                let (brings_runtime, runtime_need) = (self.brings_runtime[header], self.runtime_needs[header]);
                context.headers.insert(include.path.clone(), Header { brings_runtime, runtime_need });
            }
        }
        let mut included = Vec::from_iter(self.graph.downward([file]));
        included.sort_unstable();
        for (path, row) in included.iter().flat_map(|&other| self.vendor_includes(other)) {
            context.vendor_headers.extend(row.provides.iter().cloned().chain([String::from_utf8_lossy(path).into()]));
            context.libraries.insert(row.library.clone());
        }
        context.sees_device_code = included.iter().any(|&other| self.summaries[other].has_device_code);
        let is_targets = |path: &[u8]| self.options.target_table.header(path).is_some();
        context.sees_any_sdk = !context.vendor_headers.is_empty()
            || included.iter().any(|&other| self.outside_includes(other).any(is_targets));
        // A header that includes the vendor's headers itself means the vendor's names, whoever includes it.
        let is_self_contained = self.files[file].language == Language::Header && !context.vendor_headers.is_empty();
        let inherited = self.inherited[file].iter().filter(|other| included.binary_search(other).is_err());
        for (&other, is_inherited) in
            included.iter().zip(std::iter::repeat(false)).chain(inherited.zip(std::iter::repeat(true)))
        {
            let summary = &self.summaries[other];
            for (name, own) in
                summary.own_names.iter().filter(|(_, own)| !(is_inherited && is_self_contained && own.owner.is_none()))
            {
                context.own_names.entry(name.clone()).or_default().push(own.clone());
            }
            context.typed_names.extend(summary.typed_names.iter().cloned());
            context.namespace_aliases.extend(summary.namespace_aliases.iter().cloned());
            context.open_namespaces.extend(summary.open_namespaces.iter().cloned());
        }
        context
    }
}
