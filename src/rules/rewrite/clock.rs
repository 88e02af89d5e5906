//! A kernel's count of cycles has 64 bits on NVIDIA's GPUs, and 20 on some of AMD's.
//!
//! ```cuda
//! __device__ long long now() { return clock64(); }
//! ```
//! ```hip
//! #include "gpuport/clock.h"
//! __device__ long long now() { return clock64(); }
//! ```

use crate::base::Vendor;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::Token;
use crate::table::names::Names;

pub static RULE: Rule =
    Rule::new(Phase::Structure, &[Trigger::Identifier(&Names::new(&["clock", "clock64"]), require)]).to(Vendor::Hip);

fn require<'a>(pass: &mut Pass<'a, '_>, name: Token<'a>) {
    if pass.goal.has_helpers && name.is_called() && !name.is_member_access() && pass.model.space(name).device {
        pass.require("clock", name, "the count of cycles");
    }
}
