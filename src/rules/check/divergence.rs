//! Code that counts on the threads of a wavefront running their branches apart.

use crate::base::lint::{Concern, Lint};
use crate::base::{Severity, Vendor};
use crate::model::Use;
use crate::model::threads::Varies;
use crate::rules::common::{Pass, Phase, Rule, Wake};
use crate::table::Kind;
use crate::table::names::{MASKED_FUNCTIONS, Names};
use rustc_hash::FxHashSet;

pub static RULE: Rule = Rule {
    phase: Phase::Check,
    target: Some(Vendor::Hip),
    wakes: &[Wake::Name(&Names::new(&["__syncthreads"]), check_barrier), Wake::Rows(&[Kind::Function], check_meetings)],
    reports: &[&DIVERGENT_BARRIER, &DIVERGENT_SYNC],
};

static DIVERGENT_BARRIER: Lint = Lint {
    name: "divergent-barrier",
    severity: Severity::Error,
    concern: Concern::Target,
    help: "move the barrier out of the branch, so that every thread reaches the same one",
    explanation: "Two warps share a wavefront of 64 lanes, which runs their branches one after the other. The first \
        branch passes its barrier before the second has started.",
    example: Some((
        Vendor::Hip,
        "__global__ void k(int *p) {\n  if (threadIdx.x / 32 == 0) { p[0] = 1; __syncthreads(); }\n  else { __syncthreads(); p[1] = p[0]; }\n}",
    )),
};

static DIVERGENT_SYNC: Lint = Lint {
    name: "divergent-sync",
    severity: Severity::Error,
    concern: Concern::Target,
    help: "choose the value in the branches, and make one call after them",
    explanation: "On NVIDIA's GPUs, `_sync` calls in two branches wait for each other and exchange values. A wavefront runs \
        the branches one after the other, so each call sees only its own lanes.",
    example: Some((
        Vendor::Hip,
        "__device__ int swap(int a, int b) {\n  if (threadIdx.x % 2) return __shfl_xor_sync(~0u, a, 1);\n  else return __shfl_xor_sync(~0u, b, 1);\n}",
    )),
};

fn check_barrier(pass: &mut Pass, Use { token: barrier, .. }: Use) {
    if barrier.conditions().any(|condition| pass.unit.variation(condition.test) == Some(Varies::ByWarp)) {
        pass.report(&DIVERGENT_BARRIER, barrier, "this barrier is in a branch that only some warps take".into());
    }
}

fn check_meetings(pass: &mut Pass, functions: &[Use]) {
    let unit = pass.unit;
    // Each condition, with the functions that its first branch calls.
    let mut waiting = FxHashSet::default();
    for name in functions
        .iter()
        .map(|used| used.token)
        .filter(|name| MASKED_FUNCTIONS.has(name.spelling()) || name.reads("__syncwarp"))
    {
        let mask =
            name.arguments().and_then(|arguments| arguments.first().map_or(Some(-1), |&mask| unit.constant(mask)));
        let Some(condition) = name.conditions().next().filter(|_| matches!(mask, Some(-1 | 0xffff_ffff))) else {
            continue;
        };
        let key = (condition.test.first().at, name.spelling());
        if !condition.is_else {
            waiting.insert(key);
        } else if waiting.contains(&key) && unit.variation(condition.test) == Some(Varies::ByLane) {
            pass.report(
                &DIVERGENT_SYNC,
                name,
                format!("this `{}` must meet the one in the other branch", name.shown()),
            );
        }
    }
}
