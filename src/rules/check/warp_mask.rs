//! Masks and ballots of 32 bits are too narrow where the code runs on whole wavefronts.

use crate::base::{Concern, Lint, Severity, Vendor};
use crate::model::Use;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::table::Kind;
use crate::table::names::{BALLOTS, NARROW_BIT_COUNTERS};

pub static RULE: Rule =
    Rule::new(Phase::Check, &[Trigger::Row(&[Kind::Function], check)]).to(Vendor::Hip).reports(&[&WARP_MASK]);

static WARP_MASK: Lint = Lint {
    name: "warp-mask",
    severity: Severity::Error,
    concern: Concern::Conversion,
    help: "keep masks and ballots in 64 bits, and count them with __popcll and __ffsll",
    explanation: "A wavefront has up to 64 lanes, so a mask or a ballot of 32 bits drops half of them. It is reported with \
        `--warp native` and with no support headers. By default each half of a wavefront is a warp, and the code is right.",
    example: Some((Vendor::Hip, "__device__ int count(int v) { return __popc(__ballot_sync(0xffffffff, v)); }")),
};

const FULL_MASK: i64 = u32::MAX as i64;

fn check(pass: &mut Pass, used: Use) {
    let name = used.token;
    if pass.model.keeps_warp_width() || !used.is_lane_operation() || !name.is_called() {
        return;
    }
    let Some(arguments) = name.arguments() else { return };
    if let Some(&mask) = arguments.first().filter(|_| used.name().ends_with(b"_sync"))
        && let Some(bits @ 0..=FULL_MASK) = pass.file.constant(mask)
    {
        let message = format!("the mask {bits:#x} names 32 lanes at most, and a wavefront has up to 64");
        let finding = pass.report(&WARP_MASK, mask.first(), message);
        if bits == FULL_MASK {
            (finding.severity, finding.help) =
                (Severity::Warning, "write ~0ull if every lane of the wavefront takes part".into());
        }
    }
    let is_cut = || {
        name.assigned_to().and_then(|target| pass.model.declared_type(target)).is_some_and(|of| of.is_narrow_integer())
            || name.enclosing_call().is_some_and(|outer| NARROW_BIT_COUNTERS.has(outer.spelling()))
    };
    if BALLOTS.has(used.name()) && is_cut() {
        pass.report(&WARP_MASK, name, format!("the result of `{}` is cut to 32 bits", name.shown()));
    }
}
