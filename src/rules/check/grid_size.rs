//! HIP counts a grid's threads along each axis in 32 bits, where CUDA counts its blocks.

use crate::base::{Severity, Vendor};
use crate::rules::common::lints::REFUSED_WHEN_RUN;
use crate::rules::common::{Pass, Phase, Rule, Wake};
use crate::syntax::Token;
use crate::table::names::GRID_LIMITS;

pub static RULE: Rule = Rule {
    phase: Phase::Check,
    target: Some(Vendor::Hip),
    wakes: &[Wake::Launch(check_launch), Wake::Word(&GRID_LIMITS, check_limit)],
    reports: &[&REFUSED_WHEN_RUN],
};

const HELP: &str = "keep blocks times threads below 2^32 along each axis, and let each thread loop over the rest";

fn check_launch(pass: &mut Pass, open: Token) {
    let Some(sizes) = open.launch().map(|launch| launch.configuration().split()) else { return };
    let size = |index: usize| pass.unit.first_value(*sizes.get(index)?);
    if size(0).and_then(|grid| Some(grid.saturating_mul(size(1)?))).is_some_and(|all| all > i64::from(u32::MAX)) {
        pass.report(&REFUSED_WHEN_RUN, open, "HIP refuses a grid of 2^32 threads or more".into()).help = HELP.into();
    }
}

/// The device's limit on blocks reads as in CUDA, and the one on threads comes first.
fn check_limit(pass: &mut Pass, name: Token) {
    let is_field = name.is_member_access() && name.subscript().is_some_and(|axis| axis.text() == b"0");
    let is_printed = || name.next().next().next().postfix().is_some_and(|value| value.is_printed());
    if is_field && !is_printed() || pass.goal.table.get(name.spelling()).is_some_and(|row| row.values.is_some()) {
        let finding = pass.report(
            &REFUSED_WHEN_RUN,
            name,
            "HIP refuses a grid of this many blocks of more than two threads".into(),
        );
        (finding.severity, finding.help) = (Severity::Warning, HELP.into());
    }
}
