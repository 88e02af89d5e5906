//! Loops that do nothing but wait for memory to change.

use crate::base::lint::{Concern, Lint};
use crate::base::{Severity, Vendor};
use crate::rules::common::{Pass, Phase, Rule, Wake};
use crate::syntax::{Condition, Token};
use crate::table::names::{Names, POLLING_ATOMICS};

pub static RULE: Rule = Rule {
    phase: Phase::Check,
    target: Some(Vendor::Hip),
    wakes: &[
        Wake::Name(&POLLING_ATOMICS, |pass, used| check(pass, used.token)),
        Wake::Word(&Names::new(&["volatile"]), check_volatile),
    ],
    reports: &[&SPIN_WAIT],
};

static SPIN_WAIT: Lint = Lint {
    name: "spin-wait",
    severity: Severity::Warning,
    concern: Concern::Target,
    help: "do the work inside the loop, as in `while (!done) if (try_lock()) { ...; unlock(); done = true; }`, or let one thread of a block wait",
    explanation: "The lanes of a wavefront leave a loop together. If one waits here for a lane of its own warp or the \
        neighbouring one, it waits for ever.",
    example: Some((Vendor::Hip, "__device__ void lock(int *mutex) { while (atomicCAS(mutex, 0, 1) != 0) {} }")),
};

fn check_volatile(pass: &mut Pass, keyword: Token) {
    pass.unit.uses_in_kernel(keyword).into_iter().for_each(|read| check(pass, read));
}

fn check(pass: &mut Pass, read: Token) {
    let Some(waiting) = read.testing_loop().filter(|found| found.is_idle) else { return };
    let picks_one_thread = |condition: Condition| {
        !condition.is_else && condition.test.tests_for_zero() && pass.unit.variation(condition.test).is_none()
    };
    if !waiting.keyword.conditions().any(picks_one_thread) {
        pass.report(&SPIN_WAIT, waiting.keyword, "this loop may wait for a lane of its own wavefront".into());
    }
}
