//! CUDA's vector types are plain structs, which braces may fill in part. HIP's are classes, and its pairs of halves have
//! several assignments that take braces.
//!
//! ```cuda
//! void clear(half2 &pair) { float4 sum = {0}; float2 all[8] = {0}; pair = {}; }
//! ```
//! ```hip
//! void clear(half2 &pair) { float4 sum = {0, 0, 0, 0}; float2 all[8] = {}; pair = half2{}; }
//! ```

use crate::base::Vendor;
use crate::model::types::Type;
use crate::rules::common::{Pass, Phase, Rewrite, Rule, Wake};
use crate::syntax::sizes::{is_vector_type, size_of};
use crate::syntax::{BracedList, Expr, Token, TokenKind};
use crate::table::names::HALF_PAIRS;
use bstr::ByteSlice;

pub static RULE: Rule =
    Rule { phase: Phase::Structure, target: Some(Vendor::Hip), wakes: &[Wake::File(complete_all)], reports: &[] };

fn complete_all(pass: &mut Pass) {
    let (model, unit) = (pass.model, pass.unit);
    if model.context.role.is_compiled_as_c
        || !unit.uses().any(|used| is_vector_type(used.name()) || HALF_PAIRS.has(used.name()))
    {
        return;
    }
    for list in unit.source.braced_lists().filter(|list| unit.is_active(list.open().at)) {
        let Some(target) = list.target.filter(|target| target.is_word()) else { continue };
        let declared = unit.resolve(target).map(|declared| declared.at == target.at);
        let of = model.declared_type(target).unwrap_or(Type::named(target));
        let mut rewrite = pass.reshape(list.open(), "braces that HIP's vector types don't take");
        match (of.base(), declared) {
            (pair, Some(false)) if HALF_PAIRS.has(pair) && list.follows_equals() => {
                let name = pass.goal.table.get(pair).and_then(|row| row.to.as_deref()).map(String::from);
                rewrite.insert_before(list.open(), name.unwrap_or(pair.to_str_lossy().into()));
            }
            (vector @ [.., digit], _)
                if is_vector_type(vector) && model.context.visible.own(vector).next().is_none() =>
            {
                let count = usize::from(digit - b'0');
                if declared == Some(true) && target.next().is_any(b"[") {
                    complete_array(&mut rewrite, &list, count);
                } else if is_whole_variable(pass, target) {
                    complete(pass, &mut rewrite, &list, count);
                }
            }
            _ => {}
        }
        if !rewrite.steps.is_empty() {
            pass.emit(rewrite);
        }
    }
}

/// A field of a vector may share its name with a variable.
fn is_whole_variable(pass: &Pass, target: Token) -> bool {
    !pass.model.is_indirect(target) || target.next().is_any(b"[") || target.previous().is_any(b"*")
}

fn is_number(value: &Expr) -> bool {
    value.last().kind() == TokenKind::Number && value.len() == 1 + usize::from(value.first().is_any(b"-"))
}

fn complete(pass: &Pass, rewrite: &mut Rewrite, list: &BracedList, count: usize) {
    let values = Vec::from_iter(list.values.split().into_iter().filter(|value| !value.is_empty()));
    let is_designated =
        |(value, field): (&Expr, &u8)| value.first().is_any(b".") && value.first().next().spelling() == [*field];
    let is_in_order = values.iter().zip(b"xyzw").all(is_designated);
    let is_scalar = |value: &Expr| {
        is_number(value)
            || pass
                .model
                .leading_type(*value)
                .is_some_and(|of| size_of(of.base()).is_some() && !is_vector_type(of.base()))
    };
    let is_partial = match &values[..] {
        [] => false,
        [only] => is_in_order || is_scalar(only) && list.follows_equals(),
        _ => values.len() < count,
    };
    if list.values.tokens().any(Token::starts_directive) || !is_in_order && list.values.first().is_any(b".") {
        return;
    }
    // A macro may stand for several values.
    let may_be_more = |value: &Expr| value.len() == 1 && value.first().is_word() && !is_scalar(value);
    for value in values.iter().filter(|value| is_in_order && value.len() > 3) {
        rewrite.replace_bytes(value.span().start..value.first().next().next().next().span().start, "");
    }
    if let Some(last) = values.last().filter(|_| is_partial && !values.iter().any(may_be_more)) {
        rewrite.insert_after(last.last(), ", 0".repeat(count.saturating_sub(values.len())));
    }
}

fn complete_array<'a>(rewrite: &mut Rewrite<'a>, list: &BracedList<'a>, count: usize) {
    let (values, mut inside) = (list.values.split(), list.values.tokens().filter(|token| !token.is_any(b"{}")));
    let is_zero = |token: Token| {
        token.kind() == TokenKind::Number && token.spelling().iter().all(|byte| b"0.fFuU".contains(byte))
    };
    let is_sized = list.target.and_then(Token::subscript).is_some_and(|length| !length.is_empty());
    if inside.next().is_some_and(is_zero) && inside.next().is_none() && is_sized {
        rewrite.replace_bytes(list.values.span(), "");
    } else if values.iter().all(is_number) && values.len() % count == 0 {
        values
            .chunks(count)
            .for_each(|group| rewrite.wrap(group[0].first().through(group[count - 1].last()), "{", "}"));
    }
}
