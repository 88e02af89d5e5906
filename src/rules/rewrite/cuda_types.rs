//! Code that counts on the shape of CUDA's vector types gets those in place of HIP's, in every file of its program.
//!
//! ```cuda
//! __device__ float3 operator*(float3 a, float3 b);
//! ```
//! ```hip
//! #include "gpuport/types.h"
//! #include <hip/hip_runtime.h>
//! __device__ float3 operator*(float3 a, float3 b);
//! ```

use crate::base::{Language, Vendor};
use crate::model::Evidence;
use crate::model::project::Fact;
use crate::rules::common::lints::DIALECT;
use crate::rules::common::{Intent, Pass, Phase, Rule, Step, Trigger};
use crate::table::support::TYPES;

pub static RULE: Rule = Rule::new(Phase::Includes, &[Trigger::Role(|role| role.has_cuda_types, include)])
    .to(Vendor::Hip)
    .reports(&[&DIALECT])
    .needs(&[&SHARED_WITH_HIP]);

/// A file that is written for HIP names the vector types, and must agree with this one on what they are.
static SHARED_WITH_HIP: Fact<()> = Fact::derived(|project, files| {
    let includes_types = project.graph.across_units(|file| project.summaries[file].includes_support(TYPES));
    let disagrees = |file: usize| {
        let role = &project.roles[file];
        role.has_cuda_types
            && role.already_ported != Evidence::None
            && project.summaries[file].names_vectors
            && !includes_types[file]
    };
    vec![(0..files.len()).any(disagrees); files.len()]
});

const WHAT: &str = "code that counts on CUDA's vector types";

fn include(pass: &mut Pass) {
    let (file, role, goal) = (pass.file, pass.model.context.role, pass.goal);
    if !role.has_cuda_types || role.already_ported != Evidence::None {
        return;
    }
    let cause = file.counts_on_cuda_types();
    let mut rewrite = pass.rewrite(cause.unwrap_or(file.source.token(0)), Intent::Types);
    if cause.is_some() && SHARED_WITH_HIP.holds(&role) {
        rewrite.report(&DIALECT, format!("this is {WHAT}, and other files of its program are HIP's already")).help =
            "include gpuport/types.h first in those files too, if they don't count on HIP's vector types".into();
    }
    let is_vendors =
        |path: &[u8]| goal.table.header(path).is_some() && !pass.model.context.own_headers.contains_key(path);
    let has_vendor_include = file.source.includes().any(|include| is_vendors(include.path()));
    let is_compiled = !role.is_included || file.language == Language::Kernel;
    let must_include =
        has_vendor_include || is_compiled && (role.is_in_gpu_unit || role.sees_any_sdk || cause.is_some());

    if (goal.has_helpers && must_include && !role.is_nested || !goal.has_helpers && cause.is_some())
        && rewrite.require(TYPES, WHAT)
    {
        rewrite.steps.push(Step::SupportFirst);
    }
    pass.emit(rewrite);
}
