//! nvcc takes blanks inside a launch's brackets, and braces for its sizes. hipcc doesn't.
//!
//! ```cuda
//! void run() { step<< <1, {8, 8}>> >(); }
//! ```
//! ```hip
//! void run() { step<<<1, dim3{8, 8}>>>(); }
//! ```

use crate::base::{Concern, Lint, Severity, Vendor};
use crate::rules::common::{Intent, Pass, Phase, Rule, Step, Trigger};
use crate::syntax::Token;

pub static RULE: Rule =
    Rule::new(Phase::Structure, &[Trigger::Launch(convert)]).to(Vendor::Hip).reports(&[&LAUNCH_SYNTAX]);

static LAUNCH_SYNTAX: Lint = Lint {
    name: "launch-syntax",
    severity: Severity::Error,
    concern: Concern::Target,
    help: "write the launch out in one statement",
    explanation: "gpuport can't find the parts of this launch, and leaves it as it is.",
    example: Some((Vendor::Hip, "void run() { step<< <1, 32; }")),
};

fn convert<'a>(pass: &mut Pass<'a, '_>, open: Token<'a>) {
    match open.launch() {
        Some(launch) => {
            let mut rewrite = pass.rewrite(open, Intent::Edit).with(Step::Launch(launch));
            let is_spaced = launch.open.is_spaced() || launch.close.is_spaced();
            rewrite.beyond_headers = is_spaced.then_some("blanks inside a launch's brackets");
            pass.emit(rewrite);
            let arguments = launch.configuration().split();
            let [grid, block, ..] = &arguments[..] else { return };
            for size in [grid, block].into_iter().filter(|size| size.first().is_any(b"{")) {
                let mut rewrite = pass.reshape(size.first(), "braces between a launch's brackets");
                rewrite.prefix(**size, "dim3");
                pass.emit(rewrite);
            }
        }
        None if open.chevrons().is_spaced() => {
            pass.report(&LAUNCH_SYNTAX, open, "this launch has no closing `>>>`".into());
        }
        None => {}
    }
}
