//! A build with fast maths gets the approximations that clang's flag leaves out.
//!
//! ```Makefile
//! FLAGS = --use_fast_math
//! ```
//! ```cuda
//! __device__ float decay(float time) { return expf(-time); }
//! ```
//! ```hip
//! #include "gpuport/fast_maths.h"
//! __device__ float decay(float time) { return expf(-time); }
//! ```

use crate::base::Vendor;
use crate::rules::common::{Intent, Pass, Phase, Rule, Trigger};
use crate::syntax::Token;
use crate::table::names::FAST_FUNCTIONS;
use crate::table::support::FAST_MATHS;

pub static RULE: Rule = Rule::new(Phase::Names, &[Trigger::Identifier(&FAST_FUNCTIONS, require)]).to(Vendor::Hip);

/// Every toolkit has the header.
fn require<'a>(pass: &mut Pass<'a, '_>, name: Token<'a>) {
    let is_wanted = pass.model.context.surroundings.has_fast_math && pass.goal.has_helpers;
    if is_wanted && name.is_called() && !name.is_member_access() && pass.model.space(name).device {
        let mut rewrite = pass.rewrite(name, Intent::OneWay);
        rewrite.support = Some(FAST_MATHS);
        pass.emit(rewrite);
    }
}
