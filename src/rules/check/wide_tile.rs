//! This rule reports tiles of cooperative groups that are wider than a warp, where no support header may supply them.

use crate::base::{Concern, Lint, Severity, Vendor};
use crate::model::Use;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::{Expr, Token};
use crate::table::names::Names;

pub static RULE: Rule = Rule::new(Phase::Check, &[Trigger::Name(&Names::new(&["tiled_partition"]), check)])
    .to(Vendor::Hip)
    .reports(&[&WIDE_TILE]);

static WIDE_TILE: Lint = Lint {
    name: "wide-tile",
    severity: Severity::Error,
    concern: Concern::Target,
    help: "work in tiles of 32, and combine their results through shared memory and the block's barrier",
    explanation: "HIP's own tiles of cooperative groups don't span wavefronts, so wider ones need a support header. It is \
        reported under `--support none`, as a warning where gpuport can't work out the size and the function has the memory \
        that only wider tiles use.",
    example: None,
};

fn check(pass: &mut Pass, Use { token: name, .. }: Use) {
    let Some(size) = name.template_arguments().filter(|_| !pass.goal.has_helpers) else { return };
    let (file, lanes) = (pass.file, Vendor::Cuda.default_family().lanes);
    let function_of = |token: Token| token.function().map(|function| function.brace.at);
    let has_memory = || file.occurrences(b"block_tile_memory").any(|other| function_of(other) == function_of(name));
    match file.constant(Expr(size)) {
        Some(size) if size > lanes => {
            pass.report(&WIDE_TILE, name, format!("this tile has {size} threads, and HIP's have up to {lanes}"));
        }
        None if has_memory() => {
            pass.report(&WIDE_TILE, name, format!("this tile may have more than {lanes} threads")).severity =
                Severity::Warning;
        }
        _ => {}
    }
}
