//! HIP has atomic functions for more types than CUDA: floating point, and `unsigned long`.
//!
//! ```hip
//! __device__ void keep(float *best, float value) { atomicMax(best, value); }
//! ```
//! ```cuda
//! #include "gpuport/wide_atomics.h"
//! __device__ void keep(float *best, float value) { atomicMax(best, value); }
//! ```

use crate::base::Vendor;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::Token;
use crate::table::names::WIDER_ATOMICS;

pub static RULE: Rule = Rule::new(Phase::Structure, &[Trigger::Identifier(&WIDER_ATOMICS, require)]).to(Vendor::Cuda);

fn require<'a>(pass: &mut Pass<'a, '_>, name: Token<'a>) {
    let Some(address) = name.first_argument().filter(|_| !pass.has_required("wide_atomics")) else { return };
    let function = name.spelling().strip_suffix(b"_system").unwrap_or(name.spelling());
    // Where the type is unknown, the header does no harm.
    let is_cudas = pass.model.leading_type(address).is_some_and(|of| match of.base() {
        b"float" => matches!(function, b"atomicAdd" | b"atomicExch"),
        b"double" => function == b"atomicAdd",
        _ => of.is_narrow_integer() || of.is_long_long() && function != b"atomicSub",
    });
    if !is_cudas && pass.file.is_active(name.at) && pass.goal.has_helpers {
        pass.require("wide_atomics", name, "this atomic function on this type");
    }
}
