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
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::{Declared, Token};
use crate::table::names::LEAKED_MACROS;
use crate::table::support::PLAIN_NAMES;

pub static RULE: Rule = Rule::new(Phase::Structure, &[Trigger::Identifier(&LEAKED_MACROS, free)]).to(Vendor::Hip);

fn free<'a>(pass: &mut Pass<'a, '_>, name: Token<'a>) {
    let (file, role) = (pass.file, &pass.model.context.role);
    let first =
        file.declarations_of(name.spelling()).first().map(|declared| (declared.at, declared.what != Declared::Macro));
    if first == Some((name.at, true)) && (role.is_in_gpu_unit || role.sees_source_sdk) {
        pass.require(PLAIN_NAMES, name, "a name that HIP has a macro for");
    }
}
