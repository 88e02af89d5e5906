//! HIP has more atomic functions on floating point than CUDA.
//!
//! ```hip
//! __device__ void keep(float *best, float value) { atomicMax(best, value); }
//! ```
//! ```cuda
//! #include "gpuport/amd_builtins.h"
//! __device__ void keep(float *best, float value) { atomicMax(best, value); }
//! ```

use crate::base::Vendor;
use crate::model::Use;
use crate::rules::common::{Pass, Phase, Rule, Wake};
use crate::table::names::WIDER_ATOMICS;

pub static RULE: Rule = Rule {
    phase: Phase::Structure,
    target: Some(Vendor::Cuda),
    wakes: &[Wake::Name(&WIDER_ATOMICS, require)],
    reports: &[],
};

fn require<'a>(pass: &mut Pass<'a, '_>, Use { token: name, .. }: Use<'a>) {
    let given = name.first_argument().and_then(|address| pass.model.leading_type(address));
    if given.is_some_and(|of| matches!(of.base(), b"float" | b"double")) && !pass.unit.declares(name.spelling()) {
        pass.require("amd_builtins", name, "this atomic function on floating point");
    }
}
