//! A project that has a build for HIP leaves out there the operators that HIP's vector types have. Its build for CUDA gets
//! CUDA's types from the toolkit, and still needs them.
//!
//! ```cuda
//! #ifndef __HIP__
//! __device__ float3 operator-(float3 a) { return {-a.x, -a.y, -a.z}; }
//! #endif
//! ```
//! ```both
//! #if defined(GPUPORT_STANDS_IN) || !defined(__HIP__)
//! __device__ float3 operator-(float3 a) { return {-a.x, -a.y, -a.z}; }
//! #endif
//! ```

use crate::base::Vendor;
use crate::model::SourceFile;
use crate::rules::common::conditions::{WITH_CUDA_TYPES, omitted_branches, shield};
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::{Branch, is_vector_type};

pub static RULE: Rule =
    Rule::new(Phase::Structure, &[Trigger::Text(|file, _| omitted(file).next().is_some(), restore)]).to(Vendor::Hip);

fn omitted<'f, 'a>(file: &'f SourceFile<'a>) -> impl Iterator<Item = &'f Branch<'a>> {
    omitted_branches(file).filter(|branch| {
        let body = file.source.slice(branch.body.clone());
        let has_vectors = || body.identifiers().any(|it| is_vector_type(it.spelling()));
        body.has_identifier("operator") && has_vectors() && !file.source.has_directive(&branch.body)
    })
}

fn restore(pass: &mut Pass) {
    omitted(pass.file).for_each(|branch| shield(pass, branch.directive, WITH_CUDA_TYPES));
}
