//! hipcc gives a kernel so few registers that a block of 1,024 threads fits. nvcc does so only if it is asked to.
//!
//! ```hip
//! __global__ void mix(float *p, int n) { for (int i = 0; i < n; i++) p[i] *= p[n]; }
//! ```
//! ```cuda
//! __global__ __launch_bounds__(1024) void mix(float *p, int n) { for (int i = 0; i < n; i++) p[i] *= p[n]; }
//! ```

use crate::base::Vendor;
use crate::model::Use;
use crate::rules::common::blocks::{Kernel, block_of, threads};
use crate::rules::common::{Intent, Pass, Phase, Rule, Trigger};
use crate::syntax::Token;
use crate::table::names::Names;

pub static RULE: Rule =
    Rule::new(Phase::Structure, &[Trigger::Name(&Names::new(&["__global__"]), bound)]).to(Vendor::Cuda);

/// So many threads fit even with all the registers that a thread can have.
const SMALL_BLOCK: i64 = 256;

fn bound<'a>(pass: &mut Pass<'a, '_>, Use { token: attribute, .. }: Use<'a>) {
    let Some(kernel) = Kernel::at(pass, attribute) else { return };
    let is_small =
        |name: &Token<'a>| block_of(*name).and_then(|it| threads(pass, it)).is_some_and(|it| it <= SMALL_BLOCK);
    let has_small_blocks = kernel.is_private && !kernel.uses.is_empty() && kernel.uses.iter().all(is_small);
    if !(kernel.has_bound || kernel.is_short && !kernel.has_loop && !kernel.has_callees || has_small_blocks) {
        let mut rewrite = pass.reshape(attribute, "a kernel that may be launched with a large block");
        rewrite.intent = Intent::Flag;
        rewrite.insert_after(attribute, " __launch_bounds__(1024)");
        pass.emit(rewrite);
    }
}
