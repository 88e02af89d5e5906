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
use crate::syntax::{Form, Node, Token, is_vector_type};
use crate::table::Kind;
use crate::table::support::VECTOR_OPERATORS;

pub static RULE: Rule = Rule::new(Phase::Structure, &[Trigger::Row(&[Kind::Keyword], require)]).to(Vendor::Cuda);

fn require<'a>(pass: &mut Pass<'a, '_>, Use { token: vector, .. }: Use<'a>) {
    let is_vector = is_vector_type(vector.spelling()) && pass.model.vector_named(vector).is_some();
    if is_vector && !pass.has_required(VECTOR_OPERATORS) && meets_operator(pass, vector) {
        pass.require(VECTOR_OPERATORS, vector, "arithmetic on vector types");
    }
}

/// This holds if a value of the type may be an operand. Through a macro, an alias or a template, any value may be.
fn meets_operator(pass: &Pass, vector: Token) -> bool {
    vector.in_directive()
        || vector.is_aliased()
        || vector.is_template_argument()
        || vector.typed_variables().iter().any(|variable| {
            let mut uses = pass.file.later_occurrences(variable.name).filter(|later| !later.is_member_access());
            uses.any(|later| is_operand(later, variable.is_indirect()))
        })
}

/// A pointer or an array gives its element only with a subscript or a `*`. Code that doesn't parse may do anything.
fn is_operand(name: Token, is_indirect: bool) -> bool {
    let last = name.subscript().map_or(name, |index| index.following());
    if last.member().is_some() || last.is_whole_argument() {
        return false;
    }
    let Some(variable) = name.expression() else { return name.statement_node().is_none() };
    let is_callee = |user: &Node| matches!(user.form(), Form::Call { .. });
    let mut value = variable.user().filter(is_callee).unwrap_or(variable).element();
    value = value.user().filter(|_| matches!(value.operation(), Some(("*", None)))).unwrap_or(value);
    (!is_indirect || value != variable)
        && value.operation().is_some_and(|(operator, other)| {
            !matches!((operator, other), ("=" | "," | "&&" | "||" | "<" | ">" | "<=" | ">=" | "!", _) | ("&", None))
        })
}
