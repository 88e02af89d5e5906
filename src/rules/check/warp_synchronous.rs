use crate::base::{Concern, Lint, Severity, Vendor};
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::Token;
use crate::table::names::Names;
use bstr::ByteSlice;

pub static RULE: Rule =
    Rule::new(Phase::Check, &[Trigger::Identifier(&Names::new(&["volatile"]), check)]).reports(&[&WARP_SYNCHRONOUS]);

static WARP_SYNCHRONOUS: Lint = Lint {
    name: "warp-synchronous",
    severity: Severity::Warning,
    concern: Concern::Target,
    help: "put __syncwarp between the steps, or reduce with shuffles",
    explanation: "Lanes read each other's `volatile` memory with no barrier between the steps. That holds only while they \
        run in step, which NVIDIA doesn't promise since Volta, and AMD only within one wavefront. It is an error \
        where a step spans more than one of the target's warps.",
    example: Some((
        Vendor::Cuda,
        "__device__ void last(volatile int *s, int t) {\n  s[t] += s[t + 32];\n  s[t] += s[t + 16];\n}",
    )),
};

/// Two reads that are further apart than this many tokens aren't steps of one reduction.
const WIDEST_STEP: usize = 100;

fn check<'a>(pass: &mut Pass<'a, '_>, keyword: Token<'a>) {
    let is_lane_distance = |offset: i64| offset <= Vendor::Hip.default_family().lanes && offset.count_ones() == 1;
    let mut steps = uses_in_kernel(pass, keyword);
    steps.retain(|&array| offset_of(array).is_some_and(is_lane_distance));
    let is_unsynchronized = |pair: &&[Token]| {
        let between = pair[0].until(pair[1]);
        between.len() < WIDEST_STEP
            && between.tokens().any(|token| token.is_any(b";"))
            && !between.tokens().any(|token| token.spelling().contains_str("sync"))
    };
    if let Some(pair) = steps.windows(2).find(is_unsynchronized) {
        let lanes = pass.goal.target.default_family().lanes;
        let spans_warps = offset_of(pair[0]).is_some_and(|offset| offset > lanes);
        let message = "lanes read each other's memory with no barrier between the steps".into();
        let finding = pass.report(&WARP_SYNCHRONOUS, pair[0], message);
        if spans_warps {
            (finding.severity, finding.help) = (Severity::Error, "put __syncthreads after this step".into());
        }
    }
}

/// The list has the uses of the local variable that a qualifier declares, if the GPU runs them.
fn uses_in_kernel<'a>(pass: &Pass<'a, '_>, qualifier: Token<'a>) -> Vec<Token<'a>> {
    let name = pass.model.space(qualifier).device.then(|| Some(qualifier.variables().first()?.name)).flatten();
    let local_scope = name.and_then(|name| pass.model.source.declaration_at(name.at)?.local_scope).unwrap_or_default();
    name.into_iter()
        .flat_map(|name| pass.file.later_occurrences(name))
        .take_while(|later| local_scope.contains(&later.at))
        .collect()
}

/// This finds the number in `array[index + 16]` and `array[index - 16]`.
fn offset_of(array: Token) -> Option<i64> {
    let index = array.subscript().filter(|index| index.last().integer().is_some())?;
    let offset = index.last().node()?;
    matches!(offset.operation()?, ("+" | "-", Some(_))).then(|| offset.integer())?
}
