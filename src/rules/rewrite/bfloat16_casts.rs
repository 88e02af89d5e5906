//! CUDA converts a bfloat16 to and from a half, and from an integer of 64 bits. HIP doesn't.
//!
//! ```cuda
//! __device__ half narrow(__nv_bfloat16 value) { return half(value); }
//! ```
//! ```hip
//! #include "gpuport/small_floats.h"
//! #include <hip/hip_runtime.h>
//! __device__ half narrow(__hip_bfloat16 value) { return half(value); }
//! ```

use crate::base::Vendor;
use crate::rules::common::{Intent, Pass, Phase, Rule, Step, Trigger};
use crate::table::names::{BFLOAT16S, HALVES};
use crate::table::support::SMALL_FLOATS;

pub static RULE: Rule = Rule::new(Phase::Includes, &[Trigger::File(include)]).to(Vendor::Hip);

fn include(pass: &mut Pass) {
    let (file, role, goal) = (pass.file, pass.model.context.role, pass.goal);
    // CUDA's types bring the header too.
    if role.has_cuda_types || !goal.has_helpers || role.is_nested {
        return;
    }
    let Some(used) = file.live_uses().find(|used| BFLOAT16S.has(used.name()) && file.is_active(used.token.at)) else {
        return;
    };
    let has_long_longs = || file.occurrences(b"long").any(|ident| ident.next().reads("long"));
    if file.live_uses().any(|used| HALVES.has(used.name())) || has_long_longs() {
        let mut rewrite = pass.rewrite(used.token, Intent::Types).with(Step::SupportFirst);
        rewrite.support = Some(SMALL_FLOATS);
        pass.emit(rewrite);
    }
}
