//! This is the one list of rules. It drives dispatch, the test for files with nothing to do and the rules' page.
//!
//! A rule reads the typed views and the model, and says what the code needs on the target. It doesn't know which
//! command is running, or how its rewrites become text.

mod common;
mod dispatch;
mod ptx;

pub use common::{Code, Intent, Part, Rewrite, Sink, Step, lints};
pub use dispatch::{Selection, choose, has_repair, identifiers, run, trigger_set};

use crate::base::{Lint, general_lints, suggestion};
use std::sync::LazyLock;

/// This declares each listed file of a folder as a module, and adds its `RULE` to `RULES`.
macro_rules! registry {
    ($($folder:ident { $($file:ident,)* })*) => {
        $(mod $folder { $(pub mod $file;)* })*
        static RULES: &[&common::Rule] = &[$($(&$folder::$file::RULE,)*)*];
    };
}

registry! {
    rewrite {
        assembly,
        bfloat16_casts,
        call_headers,
        clang_vectors,
        copied_lines,
        cuda_types,
        device_constructors,
        device_pointers,
        extra_maths,
        extrema,
        fallback_branches,
        fast_maths,
        fields,
        float_casts,
        guards,
        half_pairs,
        hip_macros,
        host_atomics,
        host_builtins,
        host_fallbacks,
        idle_pragmas,
        idle_restrict,
        implicit_constants,
        includes,
        integer_handles,
        integer_results,
        lambda_spaces,
        large_blocks,
        launch_bounds,
        launches,
        leaked_macros,
        merged_names,
        names,
        namespaces,
        narrowing,
        nvidia_platform,
        omitted_operators,
        own_overloads,
        pasted_names,
        pragma_macros,
        private_symbols,
        redeclared_indices,
        register,
        renamed_includes,
        repeated_spaces,
        runtime_include,
        shadowed_defaults,
        shared_alignment,
        shared_variables,
        shielded_branches,
        shifts,
        small_blocks,
        space_overloads,
        standard_headers,
        template_keyword,
        texture_references,
        torch_names,
        torch_warps,
        untyped_handles,
        vector_constructors,
        vector_operators,
        waits,
        wave_per_warp,
    }
    repair {
        constant_addresses,
        declared_spaces,
        dependent_names,
        foreign_calls,
        implicit_conversions,
        late_linkage,
        member_kernels,
        missing_headers,
        missing_names,
        omitted_includes,
        own_functions,
        pointer_casts,
        static_members,
        symbol_addresses,
        throwing_calls,
        undeclared_templates,
        unreached_calls,
        unused_members,
        variable_arrays,
    }
    check {
        array_copies,
        backend_macro,
        builtins,
        constant_values,
        descriptor_addresses,
        foreign_constants,
        direct_vendor_call,
        divergence,
        dynamic_parallelism,
        encodings,
        legacy_blas,
        fragment_layout,
        gemm_types,
        grid_size,
        host_calls,
        host_templates,
        module_loading,
        name_in_string,
        refused_arguments,
        shared_memory,
        taken_names,
        unconverted_headers,
        warp_mask,
        warp_synchronous,
        warp_width,
        wide_tile,
    }
}

/// The lints are in order of name.
pub fn all_lints() -> &'static [&'static Lint] {
    static ALL: LazyLock<Vec<&Lint>> = LazyLock::new(|| {
        let mut all = Vec::from_iter(RULES.iter().flat_map(|rule| rule.lints).chain(general_lints::ALL).copied());
        all.sort_by_key(|lint| lint.name);
        all.dedup_by_key(|lint| lint.name);
        all
    });
    &ALL
}

pub fn lint_named(name: &str) -> Option<&'static Lint> {
    all_lints().iter().copied().find(|lint| lint.name == name)
}

pub fn suggest_lint(name: &str) -> String {
    suggestion(name, all_lints().iter().map(|lint| lint.name)).unwrap_or("`gpuport explain` lists the rules".into())
}
