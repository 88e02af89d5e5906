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
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::{Token, TokenKind, is_vector_type};
use crate::table::Kind;
use crate::table::names::HALF_PAIRS;

pub static RULE: Rule =
    Rule::new(Phase::Structure, &[Trigger::Row(&[Kind::Keyword], convert), Trigger::Identifier(&HALF_PAIRS, spread)])
        .to(Vendor::Cuda);

fn convert<'a>(pass: &mut Pass<'a, '_>, Use { token: vector, .. }: Use<'a>) {
    if !is_vector_type(vector.spelling()) || pass.model.vector_named(vector).is_none() {
        return;
    }
    let name = vector.shown();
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
