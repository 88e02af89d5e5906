//! A shift's count may reach the width. NVIDIA's GPUs then shift everything out, and AMD's take the count's low bits.
//!
//! ```cuda
//! __device__ unsigned lowest(int count) { return (1 << count) - 1; }
//! ```
//! ```hip
//! __device__ unsigned lowest(int count) { return (1 << gpuport_count(count)) - 1; }
//! ```

use crate::base::Vendor;
use crate::model::{Interval, Model, Scalar};
use crate::rules::common::{Pass, Phase, Rule, Trigger, is_cuda_device_code};
use crate::syntax::{Expr, Form, Node, Token, TokenKind, TokenRange};
use crate::table::support::{Helper, SHIFTS};
use bstr::ByteSlice;

pub static RULE: Rule =
    Rule::new(Phase::Structure, &[Trigger::Role(|role| role.has_device_routines, convert_all)]).to(Vendor::Hip);

const COUNT: Helper = SHIFTS.helper("gpuport_count");
const WHAT: &str = "a shift that may be by the whole width";

fn convert_all<'a>(pass: &mut Pass<'a, '_>) {
    let (model, source) = (pass.model, pass.model.source);
    if !model.context.role.has_device_routines {
        return;
    }
    for operator in source.doubled(b"<<").chain(source.doubled(b">>")) {
        let written = operator.shift_count();
        let is_literal =
            |count: Expr| count.len() == 1 && count.first().integer().is_some_and(|it| (0..32).contains(&it));
        let is_small = |count: Expr| pass.file.constant(count).is_some_and(|it| (0..32).contains(&it));
        // A constant parameter may be given another value than its default.
        let is_shared = |name: Token| pass.file.resolve(name).is_some_and(|it| it.local_scope.is_none());
        // A function's head has only constants, but for the members that a constructor sets.
        let is_in_head = || {
            pass.file.body_at(operator).is_some_and(|body| operator.at < body.code.start)
                && operator.bracket().is_none_or(|it| it.is_any(b"["))
        };
        if written.is_some_and(is_literal)
            || is_in_head()
            || !is_cuda_device_code(model, operator)
            || written.is_some_and(|count| count.identifiers().all(is_shared) && is_small(count))
            || is_in_condition(pass, operator)
        {
            continue;
        }
        let shift = pass.file.node_at(operator).and_then(|node| match node.form() {
            Form::Binary { operator: "<<" | ">>", left, right } => Some((left, right, false)),
            Form::Assignment { operator: "<<=" | ">>=", left, right } => Some((left, right, true)),
            _ => None,
        });
        match (shift, written) {
            (Some((value, count, is_assignment)), _) if may_overflow(model, value, count) => {
                wrap(pass, operator, count.tokens(), Some(value).filter(|_| is_assignment))
            }
            (None, Some(count)) if !is_small(count) => wrap(pass, operator, *count, None),
            _ => {}
        }
    }
}

/// The preprocessor calls no function, so a macro that an `#if` tests stays as it is.
fn is_in_condition(pass: &Pass, operator: Token) -> bool {
    let is_tested =
        |used: Token| used.directive().is_some_and(|line| line.is_condition()) && used.defined_test().is_none();
    operator.enclosing_macro().is_some_and(|name| pass.file.occurrences(name.spelling()).any(is_tested))
}

fn may_overflow<'a>(model: &Model<'a>, value: Node<'a>, count: Node<'a>) -> bool {
    let width = match (model.scalar_of(value), model.scalar_of(count)) {
        (Scalar::Class | Scalar::Floating { .. }, _) | (_, Scalar::Class | Scalar::Floating { .. }) => return false,
        (Scalar::Integer { bits: 64, .. }, _) => 64,
        // No one writes such a number for fewer bits.
        (Scalar::Unknown | Scalar::Parameter(_), _) if matches!(count.inner().form(), Form::Literal(_)) => 64,
        _ => 32,
    };
    let is_stream = value.tokens().tokens().any(|token| token.kind() == TokenKind::String);
    // In a constant the compiler refuses such a count.
    !is_stream
        && !count.is_in_constant()
        && !model.range_of(count).is_some_and(|range| range.is_within(Interval::new(0, width - 1)))
}

fn wrap<'a>(pass: &mut Pass<'a, '_>, operator: Token<'a>, count: TokenRange<'a>, assigned: Option<Node<'a>>) {
    if count.is_empty() || count.first().reads(COUNT.name) {
        return;
    }
    let mut rewrite = pass.reshape(operator, WHAT);
    if rewrite.require(SHIFTS, WHAT) {
        // No reference binds to a bit-field, so a member is written out twice.
        let is_plain = |path: &Node| {
            path.descendants().all(|it| matches!(it.form(), Form::Member { .. } | Form::Name(_) | Form::Other))
        };
        if let Some(member) = assigned.filter(|it| matches!(it.form(), Form::Member { .. })).filter(is_plain) {
            let (signs, member) = (member.tokens().following().until(count.first()), member.tokens().squeezed());
            let text = format!("= {} {1}{1}", member.as_bstr(), operator.shown());
            rewrite.replace_bytes(signs.span(), text);
        }
        let is_enclosed = Expr(count).without_parentheses().len() < count.len() && !count.has_bare_comma();
        if is_enclosed { rewrite.prefix(count, COUNT) } else { rewrite.call(COUNT, count) }
    }
    pass.emit(rewrite);
}
