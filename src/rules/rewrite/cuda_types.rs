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
use crate::model::context::Evidence;
use crate::rules::common::lints::DIALECT;
use crate::rules::common::{Intent, Pass, Phase, Rule, Step, Trigger};

pub static RULE: Rule = Rule::new(Phase::Includes, &[Trigger::Role(|role| role.has_cuda_types, include)])
    .to(Vendor::Hip)
    .reports(&[&DIALECT]);

const WHAT: &str = "code that counts on CUDA's vector types";

fn include(pass: &mut Pass) {
    let (file, role, goal) = (pass.file, pass.model.context.role, pass.goal);
    // A toolkit that keeps CUDA's macros always has its types.
    if !role.has_cuda_types || goal.keeps_source_macros || role.already_ported != Evidence::None {
        return;
    }
    let cause = file.counts_on_cuda_types();
    if let Some(cause) = cause.filter(|_| role.shares_types_with_hip) {
        pass.report(&DIALECT, cause, format!("this is {WHAT}, and other files of its program are HIP's already"))
            .help =
            "include gpuport/types.h first in those files too, if they don't count on HIP's vector types".into();
    }
    let is_vendors =
        |path: &[u8]| goal.table.header(path).is_some() && !pass.model.context.own_headers.contains_key(path);
    let has_vendor_include = file.source.includes().any(|include| is_vendors(include.path()));
    let is_compiled = !role.is_included || file.language == Language::Kernel;
    let must_include =
        has_vendor_include || is_compiled && (role.is_in_gpu_unit || role.sees_any_sdk || cause.is_some());
    let mut rewrite = pass.rewrite(cause.unwrap_or(file.source.token(0)), Intent::Edit);
    if (goal.has_helpers && must_include && !role.is_nested || !goal.has_helpers && cause.is_some())
        && rewrite.require("types", WHAT)
    {
        rewrite.steps.push(Step::SupportFirst);
    }
    pass.emit(rewrite);
}
