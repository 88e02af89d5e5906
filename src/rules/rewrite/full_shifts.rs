//! A mask that is made by a shift. NVIDIA's GPUs shift everything out at a count of 32, and AMD's shift nothing.
//!
//! ```cuda
//! __device__ unsigned lowest(int count) { return (1 << count) - 1; }
//! ```
//! ```hip
//! __device__ unsigned lowest(int count) { return (gpuport_shl(1, count)) - 1; }
//! ```

use crate::base::Vendor;
use crate::model::{Goal, Unit};
use crate::rules::common::{MOST_USES, Pass, Phase, Rule, Wake};
use crate::syntax::{Expr, Shift, Token, TokenKind};
use crate::table::names::FULL_MASKS;

pub static RULE: Rule =
    Rule { phase: Phase::Structure, target: Some(Vendor::Hip), wakes: &[Wake::Text(has_any, convert)], reports: &[] };

fn has_any(unit: &Unit, _: &Goal) -> bool {
    masks(unit).next().is_some()
}

fn convert(pass: &mut Pass) {
    for (value, Shift { operator, count }) in masks(pass.unit) {
        let mut rewrite = pass.reshape(operator.first(), "a shift that may be by 32");
        if rewrite.require("shifts", "a shift that may be by 32") {
            let name = if operator.first().is_any(b"<") { "gpuport_shl(" } else { "gpuport_shr(" };
            rewrite.wrap(value.first().through(count.last()), name, ")");
            let gap = value.span().end..count.span().start;
            let is_plain = pass.unit.source.text[gap.clone()].trim_ascii() == operator.text();
            rewrite.replace_bytes(if is_plain { gap } else { operator.span() }, ", ");
        }
        pass.emit(rewrite);
    }
}

/// Each `(1 << n) - 1`, and each shift of all ones, that a GPU may run with a count of the whole width.
fn masks<'a>(unit: &'a Unit) -> impl Iterator<Item = (Expr<'a>, Shift<'a>)> {
    unit.source.doubled(b"<<").chain(unit.source.doubled(b">>")).filter_map(move |operator| {
        let last = operator.previous();
        let shift = last.shift_after()?;
        let value = Expr(if last.previous().is_any(b"~") { last.previous() } else { last }.through(last));
        let (lead, after) = (value.first().previous(), shift.count.following());
        let is_mask = match last.integer().filter(|_| last.kind() == TokenKind::Number) {
            Some(0) => value.len() == 2,
            Some(1 | 2) => {
                value.len() == 1
                    && after.is_any(b")")
                    && after.next().is_any(b"-")
                    && after.next().next().integer() == Some(1)
            }
            Some(number) => value.len() == 1 && matches!(number, -1 | 0xffff_ffff),
            None => FULL_MASKS.has(last.spelling()),
        };
        let is_whole = lead.is_any(b"(=,?:&|^[") || lead.reads("return");
        let is_run = || unit.is_active(last.at) && !last.in_directive() && unit.gpu_function_head(last).is_some();
        (is_mask && is_whole && is_run() && !is_small(unit, shift.count, 2)).then_some((value, shift))
    })
}

/// Whether a count is below 32, or known to the compiler, which then warns of one that is too large.
fn is_small(unit: &Unit, count: Expr, depth: usize) -> bool {
    let count = count.without_parentheses();
    let is_fixed = |word: Token| {
        !word.spelling().iter().any(u8::is_ascii_lowercase)
            || word.reads("sizeof")
            || word.has_template_parameter(word.spelling())
    };
    let bound = Expr(count.last().alone());
    let is_cut = count.last().previous().is_any(b"%&")
        && !count.outer().any(|token| token.is_any(b"+-"))
        && (bound.first().shown().to_lowercase().contains("warp")
            || unit.constant(bound).is_some_and(|number| number <= 32));
    let is_lane =
        count.len() == 1 && count.first().shown().to_lowercase().starts_with("lane") && !count.text().ends_with(b"s");
    let initial = unit
        .initial_value(count.first())
        .filter(|_| count.len() == 1 && depth > 0 && !is_reassigned(unit, count.first()));
    count.words().all(is_fixed)
        || is_cut
        || is_lane
        // Converted PTX makes its masks of lanes so.
        || count.text() == b"ptx::lane()"
        || unit.constant(count).is_some()
        || initial.is_some_and(|value| is_small(unit, value, depth - 1))
}

fn is_reassigned(unit: &Unit, name: Token) -> bool {
    let changes = |other: Token| {
        other.is_assigned()
            || other
                .operator_after()
                .is_some_and(|(operator, _)| matches!(operator, b"++" | b"<<" | [b'+' | b'*' | b'-', b'=']))
            || other.previous().previous().is_any(b"+") && other.previous().is_any(b"+")
    };
    let Some(declared) = unit.resolve(name) else { return true };
    let visible = |other: &Token| declared.visible.as_ref().is_none_or(|tokens| tokens.contains(&other.at));
    unit.later_occurrences(unit.source.token(declared.at)).take_while(visible).take(MOST_USES).any(changes)
}
