use crate::base::{Concern, Lint, Severity, Vendor};
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::{Form, Token, TokenKind, TokenRange};
use crate::table::names::{SHUFFLES, THREAD_INDEX_NAMES, WARP_SIZE_NAMES};
use bstr::ByteSlice;
use rustc_hash::FxHashSet;

pub static RULE: Rule =
    Rule::new(Phase::Check, &[Trigger::Role(|role| role.uses_warps, check)]).reports(&[&WARP_WIDTH]);

static WARP_WIDTH: Lint = Lint {
    name: "warp-width",
    severity: Severity::Error,
    concern: Concern::Conversion,
    help: "write warpSize, or a constant that each vendor's build sets",
    explanation: "Code near shuffles or votes has a number for the warp's width that the target doesn't share: 64, 63 or \
        6 on the way to CUDA, and 32, 31 or 5 with `--warp native` or with no support headers.",
    example: Some((Vendor::Cuda, "__device__ int first(int v) { return threadIdx.x % 64 ? __shfl(v, 0) : v; }")),
};

fn check(pass: &mut Pass) {
    let file = pass.file;
    if pass.model.keeps_warp_width() {
        if let Some(width) = pass.model.context.role.has_wavefront_width.then(|| file.own_wavefront_width()).flatten() {
            pass.report(
                &WARP_WIDTH,
                width,
                "this takes a warp for a wavefront, and the toolkit's have 32 lanes".into(),
            )
            .help = "write 32 here too, or convert with `--to hip`".into();
        }
        return;
    }
    let width = pass.goal.source().default_family().lanes;
    let calls = Vec::from_iter(file.live_uses().filter(|used| used.is_lane_operation() && used.token.is_called()));
    if calls.is_empty() && !pass.model.context.role.uses_warps {
        return;
    }
    let mut found = Vec::from_iter(file.source.all().tokens().filter_map(|name| named_width(name, width)));
    let mut functions = FxHashSet::default();
    for name in calls.iter().map(|used| used.token) {
        found.extend(spans_width(pass, name, width).then_some(name));
        if let Some(function) = name.function().filter(|function| functions.insert(function.brace.at)) {
            found.extend(lane_arithmetic(function.body(), width));
        }
    }
    let (target, lanes) = (pass.goal.target, pass.goal.target.default_family().lanes);
    for token in found.into_iter().filter(|token| !file.status(token.at).is_targets) {
        let actual = target.pick("CUDA's have", "AMD's have up to");
        pass.report(&WARP_WIDTH, token, format!("this takes a warp for {width} lanes, and {actual} {lanes}"));
    }
}

/// This finds the number in `#define WARP_SIZE 64` and `const int wavefront = 64;`.
fn named_width(name: Token<'_>, width: i64) -> Option<Token<'_>> {
    let value = name.is_identifier().then(|| name.given_number())?.filter(|value| value.integer() == Some(width))?;
    WARP_SIZE_NAMES.has(name.spelling().to_ascii_lowercase().replace("_", "")).then_some(value)
}

/// This finds the numbers that split a thread's index into a warp and a lane.
fn lane_arithmetic(body: TokenRange<'_>, width: i64) -> impl Iterator<Item = Token<'_>> {
    body.tokens().filter(move |number| {
        let shift = i64::from(width.trailing_zeros());
        let value = (number.kind() == TokenKind::Number)
            .then(|| number.integer())
            .flatten()
            .filter(|it| [width, width - 1, shift].contains(it));
        let Some((operator, Some(mut index))) = value.and_then(|_| number.node()?.operation()) else { return false };
        while let Form::Binary { right, .. } = index.form()
            && index.outer() == index
        {
            index = right;
        }
        let wanted = match operator {
            "%" | "/" => width,
            "&" => width - 1,
            ">>" => shift,
            _ => return false,
        };
        value == Some(wanted)
            && index.tokens().last().at < number.at
            && index.tokens().identifiers().any(|name| THREAD_INDEX_NAMES.has(name.spelling().to_ascii_lowercase()))
    })
}

/// This holds if a shuffle names the whole width, or is the first step of a reduction, which spans half of it.
fn spans_width(pass: &Pass, name: Token, width: i64) -> bool {
    let Some(arguments) = name.arguments().filter(|_| SHUFFLES.has(name.spelling())) else { return false };
    let mut rest = arguments.into_iter().skip(1 + usize::from(name.spelling().ends_with(b"_sync")));
    let (step, lanes) = (rest.next(), rest.next().and_then(|lanes| pass.file.constant(lanes)));
    let step = || step.and_then(|step| pass.file.first_value(step));
    if pass.goal.target == Vendor::Cuda {
        lanes == Some(width) || step().is_some_and(|step| (width / 2..width).contains(&step))
    } else {
        lanes.is_none() && !name.reads("__shfl_sync") && step() == Some(width / 2)
    }
}
