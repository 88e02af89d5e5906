//! Loops that do nothing but wait for memory to change.

use crate::base::Vendor;
use crate::model::threads::Varies;
use crate::rules::common::lints::{SPIN_WAIT, WAIT_BY_WAVEFRONT};
use crate::rules::common::{Pass, Phase, Rule, Wake};
use crate::syntax::{Condition, Token};
use crate::table::names::{Names, POLLING_ATOMICS, WAITING_METHODS};

pub static RULE: Rule = Rule {
    phase: Phase::Check,
    target: Some(Vendor::Hip),
    wakes: &[
        Wake::Name(&POLLING_ATOMICS, |pass, used| check(pass, used.token)),
        Wake::Word(&Names::new(&["volatile"]), check_volatile),
        Wake::Word(&WAITING_METHODS, check_barrier),
    ],
    reports: &[&SPIN_WAIT],
};

fn check_barrier(pass: &mut Pass, method: Token) {
    let parts_warps = |condition: Condition| pass.unit.variation(condition.test) == Some(Varies::ByWarp);
    if method.is_member_access() && method.conditions().any(parts_warps) {
        pass.report(&SPIN_WAIT, method, "this may wait for the other warp of its wavefront".into()).help =
            WAIT_BY_WAVEFRONT.into();
    }
}

fn check_volatile(pass: &mut Pass, keyword: Token) {
    pass.unit.uses_in_kernel(keyword).into_iter().for_each(|read| check(pass, read));
}

fn check(pass: &mut Pass, read: Token) {
    let idle = read.testing_loop().filter(|found| found.is_idle).map(|found| found.keyword);
    let Some(keyword) = idle.or_else(|| read.flag_loop()) else { return };
    let picks_one_thread = |condition: Condition| {
        !condition.is_else && condition.test.tests_for_zero() && pass.unit.variation(condition.test).is_none()
    };
    if !keyword.conditions().any(picks_one_thread) {
        pass.report(&SPIN_WAIT, keyword, "this loop may wait for a lane of its own wavefront".into());
    }
}
