//! Atomics that the bus to the host doesn't carry become loops of compare-and-swap, where kernels may get its memory.
//!
//! ```cuda
//! __managed__ int best;
//! __global__ void offer(int value) { atomicMax(&best, value); }
//! ```
//! ```hip
//! #include "gpuport/host_atomics.h"
//! __managed__ int best;
//! __global__ void offer(int value) { atomicMax(&best, value); }
//! ```

use crate::base::{Concern, Lint, Severity, Vendor};
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::Token;
use crate::table::names::LOCAL_ATOMICS;

pub static RULE: Rule = Rule::new(Phase::Structure, &[Trigger::Identifier(&LOCAL_ATOMICS, require)])
    .to(Vendor::Hip)
    .reports(&[&HOST_MEMORY_ATOMIC]);

static HOST_MEMORY_ATOMIC: Lint = Lint {
    name: "host-memory-atomic",
    severity: Severity::Note,
    concern: Concern::Conversion,
    help: "if this is slow, keep what it changes in device memory",
    explanation: "PCIe carries only atomic sums, exchanges and compare-and-swaps. On managed or pinned memory, \
        `atomicMax`, `atomicMin`, `atomicAnd`, `atomicOr`, `atomicXor`, `atomicInc` and `atomicDec` can silently do nothing \
        on an AMD GPU. In a program that has such memory they become loops of compare-and-swap, except on shared memory.",
    example: Some((
        Vendor::Hip,
        "__managed__ int best;\n__global__ void offer(int value) { atomicMax(&best, value); }",
    )),
};

fn require<'a>(pass: &mut Pass<'a, '_>, name: Token<'a>) {
    let is_needed = pass.model.context.role.may_reach_host_memory && name.is_called() && pass.file.is_active(name.at);
    if is_needed
        && !pass.has_required("host_atomics")
        && pass.require("host_atomics", name, "an atomic on the host's memory")
    {
        pass.report(
            &HOST_MEMORY_ATOMIC,
            name,
            format!("`{}` is now a loop, since it may get the host's memory", name.shown()),
        );
    }
}
