//! HIP's vector types have operators, and CUDA's are plain structs.
//!
//! ```hip
//! float2 sum(float2 a, float2 b) { return a + b; }
//! ```
//! ```cuda
//! #include "gpuport/vector_operators.h"
//! float2 sum(float2 a, float2 b) { return a + b; }
//! ```

use crate::base::Vendor;
use crate::model::Use;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::Token;
use crate::syntax::sizes::is_vector_type;
use crate::table::Kind;

pub static RULE: Rule = Rule::new(Phase::Structure, &[Trigger::Row(&[Kind::Keyword], require)]).to(Vendor::Cuda);

fn require<'a>(pass: &mut Pass<'a, '_>, Use { token: vector, .. }: Use<'a>) {
    let is_vector = is_vector_type(vector.spelling()) && pass.model.vector_named(vector).is_some();
    if is_vector && !pass.has_required("vector_operators") && meets_operator(pass, vector) {
        pass.require("vector_operators", vector, "arithmetic on vector types");
    }
}

/// Whether a value of this type may be an operand. Through a macro, an alias or a template, any may be.
fn meets_operator(pass: &Pass, vector: Token) -> bool {
    vector.in_directive()
        || vector.is_aliased()
        || vector.is_template_argument()
        || vector.declarators().any(|declared| {
            pass.file.later_occurrences(declared.name).any(|later| later.is_operand(declared.is_indirect))
        })
}
