//! HIP overloads `__ffs` and `__ffsll`, so an argument of another width is ambiguous.
//!
//! ```cuda
//! __device__ int lowest(size_t bits) { return __ffsll(bits); }
//! ```
//! ```hip
//! #include "gpuport/intrinsics.h"
//! __device__ int lowest(size_t bits) { return __ffsll(bits); }
//! ```

use crate::model::Use;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::sizes::size_of;
use crate::table::names::FIRST_SET_FUNCTIONS;

pub static RULE: Rule = Rule::new(Phase::Structure, &[Trigger::Name(&FIRST_SET_FUNCTIONS, require)]);

fn require<'a>(pass: &mut Pass<'a, '_>, Use { token: name, .. }: Use<'a>) {
    let Some(given) = name.first_argument().and_then(|value| pass.model.leading_type(value)) else { return };
    let fits = match given.base() {
        base if name.reads("__ffsll") => base == b"longlong",
        base => base == b"auto" || size_of(base).is_some_and(|size| size <= 4),
    };
    if !fits {
        pass.require("intrinsics", name, "this function on this type");
    }
}
