//! HIP counts a grid's threads along each axis in 32 bits, where CUDA counts its blocks.

use crate::base::Vendor;
use crate::rules::common::lints::REFUSED_WHEN_RUN;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::Token;

pub static RULE: Rule =
    Rule::new(Phase::Check, &[Trigger::Launch(check_launch)]).to(Vendor::Hip).reports(&[&REFUSED_WHEN_RUN]);

const HELP: &str = "keep blocks times threads below 2^32 along each axis, and let each thread loop over the rest";

fn check_launch(pass: &mut Pass, open: Token) {
    let Some(sizes) = open.launch().map(|launch| launch.configuration().split()) else { return };
    let size = |index: usize| pass.file.first_value(*sizes.get(index)?);
    if size(0).and_then(|grid| Some(grid.saturating_mul(size(1)?))).is_some_and(|all| all > i64::from(u32::MAX)) {
        pass.report(&REFUSED_WHEN_RUN, open, "HIP refuses a grid of 2^32 threads or more".into()).help = HELP.into();
    }
}
