//! Functions that HIP has for fewer types than CUDA.
//!
//! ```cuda
//! __device__ void set(long long *flags) { atomicOr(flags, 4); }
//! ```
//! ```hip
//! #include "gpuport/atomics.h"
//! __device__ void set(long long *flags) { atomicOr(flags, 4); }
//! ```

use crate::base::Vendor;
use crate::model::types::Type;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::Token;
use crate::table::names::{ATOMIC_VECTORS, Names, SIGNED_ATOMICS, UNLOADED_TYPES};

pub static RULE: Rule = Rule::new(
    Phase::Structure,
    &[
        Trigger::Identifier(&SIGNED_ATOMICS, |pass, name| require(pass, name, "atomics", |of| of.is_signed_long())),
        Trigger::Identifier(&Names::new(&["atomicAdd_system"]), |pass, name| {
            require(pass, name, "atomics", |of| ATOMIC_VECTORS.has(of.base()))
        }),
        Trigger::Identifier(&Names::new(&["__ldg"]), |pass, name| {
            require(pass, name, "cache_hints", |of| UNLOADED_TYPES.has(of.base()))
        }),
    ],
)
.to(Vendor::Hip);

fn require<'a>(pass: &mut Pass<'a, '_>, name: Token<'a>, header: &'static str, is_missing: fn(&Type) -> bool) {
    let given = || name.first_argument().and_then(|address| pass.model.leading_type(address));
    if !pass.has_required(header)
        && given().is_some_and(|of| is_missing(&of) || name.has_template_parameter(of.base()) && header == "atomics")
        && !pass.file.declares(name.spelling())
    {
        pass.require(header, name, "this function on this type");
    }
}
