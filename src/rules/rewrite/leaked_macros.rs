//! HIP's runtime defines a few macros with everyday names.
//!
//! ```cuda
//! __device__ int low(int value, int MASK1) { return value & MASK1; }
//! ```
//! ```hip
//! #include "gpuport/plain_names.h"
//! __device__ int low(int value, int MASK1) { return value & MASK1; }
//! ```

use crate::base::Vendor;
use crate::rules::common::{Pass, Phase, Rule, Wake};
use crate::syntax::Token;
use crate::syntax::declarations::Declared;
use crate::table::names::LEAKED_MACROS;

pub static RULE: Rule = Rule {
    phase: Phase::Structure,
    target: Some(Vendor::Hip),
    wakes: &[Wake::Word(&LEAKED_MACROS, free)],
    reports: &[],
};

fn free<'a>(pass: &mut Pass<'a, '_>, name: Token<'a>) {
    let (unit, role) = (pass.unit, &pass.model.context.role);
    let first =
        unit.declarations_of(name.spelling()).first().map(|declared| (declared.at, declared.what != Declared::Macro));
    if first == Some((name.at, true)) && (role.is_in_gpu_unit || role.sees_source_sdk) {
        pass.require("plain_names", name, "a name that HIP has a macro for");
    }
}
