//! Atomics that the bus to the host doesn't carry.

use crate::base::lint::{Concern, Lint};
use crate::base::{Severity, Vendor};
use crate::model::Use;
use crate::rules::common::{Pass, Phase, Rule, Wake};
use crate::syntax::Token;
use crate::table::Kind;
use crate::table::names::{HOST_VISIBLE_MEMORY, PINNED_ALLOCATORS};

pub static RULE: Rule = Rule {
    phase: Phase::Check,
    target: Some(Vendor::Hip),
    wakes: &[Wake::Rows(&[Kind::Function, Kind::Keyword], check)],
    reports: &[&HOST_MEMORY_ATOMIC],
};

static HOST_MEMORY_ATOMIC: Lint = Lint {
    name: "host-memory-atomic",
    severity: Severity::Warning,
    concern: Concern::Target,
    help: "keep what they change in device memory, or make this coarse-grained: hipMemAdviseSetCoarseGrain, hipHostMallocNonCoherent",
    explanation: "PCIe carries only atomic sums, exchanges and compare-and-swaps. On managed or pinned memory, \
        `atomicMax`, `atomicMin`, `atomicAnd`, `atomicOr`, `atomicXor`, `atomicInc` and `atomicDec` can silently do nothing \
        on an AMD GPU. It is reported once in a file that has such memory, if its kernels have such atomics.",
    example: Some((
        Vendor::Hip,
        "__managed__ int best;\n__global__ void offer(int value) { atomicMax(&best, value); }",
    )),
};

/// Keeps time linear.
const MOST_LAUNCHES: usize = 256;

fn check(pass: &mut Pass, uses: &[Use]) {
    if !pass.model.context.role.may_run_local_atomics {
        return;
    }
    let launches =
        Vec::from_iter(pass.unit.launch_openers().filter_map(|open| open.launch()?.arguments()).take(MOST_LAUNCHES));
    // Most pinned memory is only copied from.
    let is_launched = |name: Token| {
        let pointer = name.first_argument().and_then(|address| address.words().last());
        pointer.is_some_and(|pointer| launches.iter().any(|arguments| arguments.has_word(&pointer.shown())))
    };
    let is_reached = |used: &&Use| {
        HOST_VISIBLE_MEMORY.has(used.name()) || PINNED_ALLOCATORS.has(used.name()) && is_launched(used.token)
    };
    if let Some(used) = uses.iter().find(is_reached) {
        let message =
            "the kernels' integer atomics, other than sums and exchanges, may do nothing on this memory".into();
        pass.report(&HOST_MEMORY_ATOMIC, used.token, message);
    }
}
