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
use crate::rules::common::{Pass, Phase, Rule, Wake};
use crate::syntax::sizes::is_vector_type;
use crate::table::Kind;

pub static RULE: Rule = Rule {
    phase: Phase::Structure,
    target: Some(Vendor::Cuda),
    wakes: &[Wake::Row(&[Kind::Keyword], convert)],
    reports: &[],
};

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
