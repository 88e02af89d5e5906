//! A kernel's second launch bound counts blocks in CUDA, and wavefronts in HIP.
//!
//! ```cuda
//! __global__ void __launch_bounds__(256, 4) step() {}
//! ```
//! ```hip
//! __global__ void GPUPORT_BLOCK_BOUNDS(256, 4) step() {}
//! ```

use crate::base::{Concern, Finding, Lint, Severity, Vendor};
use crate::model::{Meaning, Use};
use crate::rules::common::lints::CLUSTER;
use crate::rules::common::{Intent, Pass, Phase, Rule, Trigger};
use crate::table::names::Names;
use crate::table::support::{self, Helper};

pub static RULE: Rule = Rule::new(Phase::Names, &[Trigger::Name(&Names::new(&["__launch_bounds__"]), rescale)])
    .reports(&[&CLUSTER, &LAUNCH_BOUNDS]);

const BLOCK_BOUNDS: Helper = support::LAUNCH_BOUNDS.helper("GPUPORT_BLOCK_BOUNDS");
const WAVE_BOUNDS: Helper = support::LAUNCH_BOUNDS.helper("GPUPORT_WAVE_BOUNDS");

static LAUNCH_BOUNDS: Lint = Lint {
    name: "launch-bounds",
    severity: Severity::Note,
    concern: Concern::Conversion,
    help: "tune the bound on the target: it limits registers, and never changes results",
    explanation: "The second bound counts blocks on a multiprocessor in CUDA, and wavefronts on a SIMD in HIP. gpuport asks \
        for as many threads as before. With no support headers this is a warning.",
    example: Some((Vendor::Hip, "__global__ void __launch_bounds__(256, 4) k() {}")),
};

fn rescale<'a>(pass: &mut Pass<'a, '_>, used: Use<'a>) {
    let (token, target) = (used.token, pass.goal.target);
    let count = token.call().map_or(0, |call| call.macro_arguments().len());
    if count < 2 || pass.model.meaning(used) != Meaning::Vendors || token.is_macro_name() {
        return;
    }
    if count > 2 {
        pass.report(&CLUSTER, token, "the third launch bound is about clusters".into());
        return;
    }
    let message = format!("the second launch bound means something else in {target}");
    let warning = Finding { severity: Severity::Warning, ..pass.model.finding(&LAUNCH_BOUNDS, token.alone(), message) };
    if !pass.goal.has_helpers {
        pass.add(warning);
        return;
    }
    let mut rewrite = pass.rewrite(token, Intent::Edit);
    (rewrite.support, rewrite.if_left_out) = (Some(BLOCK_BOUNDS.header), Some(warning.into()));
    rewrite.replace(token, target.pick(WAVE_BOUNDS, BLOCK_BOUNDS));
    rewrite.report(&LAUNCH_BOUNDS, format!("the second launch bound is rescaled for {target}"));
    pass.emit(rewrite);
}
