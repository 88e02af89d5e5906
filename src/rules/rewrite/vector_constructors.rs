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
use crate::rules::common::{Pass, Phase, Rule, Trigger, code};
use crate::syntax::{Expr, Token, TokenKind, is_vector_type};
use crate::table::Kind;
use crate::table::names::HALF_PAIRS;
use crate::table::support::{Helper, LENIENCY};

pub static RULE: Rule =
    Rule::new(Phase::Structure, &[Trigger::Row(&[Kind::Keyword], convert), Trigger::Identifier(&HALF_PAIRS, spread)])
        .to(Vendor::Cuda);

const FILLED: Helper = LENIENCY.helper("gpuport::filled");
const FILLING: &str = "a vector that one number fills";

fn convert<'a>(pass: &mut Pass<'a, '_>, Use { token: vector, .. }: Use<'a>) {
    if !is_vector_type(vector.spelling()) || pass.model.vector_named(vector).is_none() {
        return;
    }
    let name = vector.shown();
    // One number fills all of HIP's vector. CUDA's takes it for the first element, in parentheses too since C++20.
    let is_value = |it: &Expr| {
        it.first().is_any(b"-")
            || it.first().kind() == TokenKind::Number
            || pass.model.declared_type(it.first()).is_some()
    };
    let in_parentheses =
        || <[_; 1]>::try_from(vector.construction()?.arguments).ok().map(|[only]| only).filter(is_value);
    if let Some(value) = vector.lone_braced_value().or_else(in_parentheses).filter(|_| !name.ends_with('1')) {
        let is_zero = value.len() == 1 && value.first().spelling().iter().all(|byte| b"0.fu".contains(byte));
        let mut rewrite = pass.reshape(vector, FILLING);
        let is_right = is_zero && value.following().is_any(b"}") || value.has_identifier("filled");
        if !is_right && pass.is_first_repair(value.first(), FILLING) && rewrite.require(LENIENCY, FILLING) {
            rewrite.wrap(*value, code![FILLED, format!("<{name}>(")], ")");
        }
        return pass.emit(rewrite);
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
