//! HIP's vector types have constructors. Both vendors have the makers.
//!
//! ```hip
//! float2 origin() { return float2(0, 0); }
//! ```
//! ```cuda
//! float2 origin() { return make_float2(0, 0); }
//! ```

use crate::base::Vendor;
use crate::model::Use;
use crate::rules::common::lints::DIFFERENT_RESULT;
use crate::rules::common::{Pass, Phase, Rule, Trigger, code};
use crate::syntax::{Expr, Token, TokenKind, is_vector_type, size_of};
use crate::table::Kind;
use crate::table::names::HALF_PAIRS;
use crate::table::support::{Helper, LENIENCY};

pub static RULE: Rule =
    Rule::new(Phase::Structure, &[Trigger::Row(&[Kind::Keyword], convert), Trigger::Identifier(&HALF_PAIRS, spread)])
        .to(Vendor::Cuda)
        .reports(&[&DIFFERENT_RESULT]);

const FILLED: Helper = LENIENCY.helper("gpuport::filled");
const ZEROS: &str = "a vector that is made from a zero";

fn convert<'a>(pass: &mut Pass<'a, '_>, Use { token: vector, .. }: Use<'a>) {
    if !is_vector_type(vector.spelling()) || pass.model.vector_named(vector).is_none() {
        return;
    }
    let name = vector.shown();
    let is_number = |it: &Expr| {
        let is_scalar = |name: &[u8]| size_of(name).is_some() && !is_vector_type(name);
        let is_variable =
            it.len() == 1 && pass.model.leading_type(*it).is_some_and(|of| is_scalar(of.last_identifier()));
        it.first().is_any(b"-") || it.first().kind() == TokenKind::Number || is_variable
    };
    let in_parentheses = || <[_; 1]>::try_from(vector.construction()?.arguments).ok().map(|[only]| only);
    let lone_value = vector.lone_braced_value().or_else(in_parentheses).filter(is_number);
    if let Some(value) = lone_value.filter(|_| !name.ends_with('1')) {
        if !value.is_zero() {
            let message = format!(
                "ROCm 6 gives this number to every element, and ROCm 7 only to the first: call `make_{name}` with all of them"
            );
            pass.report(&DIFFERENT_RESULT, vector, message);
        } else if !value.following().is_any(b"}") && pass.is_first_repair(value.first(), ZEROS) {
            let mut rewrite = pass.reshape(vector, ZEROS);
            if rewrite.require(LENIENCY, ZEROS) {
                rewrite.wrap(*value, code![FILLED, format!("<{name}>(")], ")");
            }
            pass.emit(rewrite);
        }
        return;
    }
    let Some(construction) = vector.construction().filter(|found| name.ends_with(&found.arguments.len().to_string()))
    else {
        return;
    };
    let mut rewrite = pass.reshape(vector, "a constructor of a vector type");
    match construction.variable {
        Some(variable) => rewrite.insert_after(variable, format!(" = make_{name}")),
        None => rewrite.prefix(vector.alone(), "make_"),
    }
    pass.emit(rewrite);
}

/// One number fills both halves of HIP's pair.
fn spread<'a>(pass: &mut Pass<'a, '_>, pair: Token<'a>) {
    let Some(construction) = pair.construction() else { return };
    if let [only] = construction.arguments[..]
        && only.len() == 1
        && only.first().kind() == TokenKind::Number
    {
        let mut rewrite = pass.reshape(pair, "a pair of halves that one number fills");
        rewrite.wrap(*only, "__float2half2_rn(", ")");
        pass.emit(rewrite);
    }
}
