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
        || may_declare_operand(pass, vector)
            && vector.typed_variables().iter().any(|variable| {
                pass.file.later_occurrences(variable.name).any(|later| is_operand(later, variable.is_indirect()))
            })
}

/// A pointer or an array gives its element only with a subscript or a `*`. Code that doesn't parse may do anything.
fn is_operand(name: Token, is_indirect: bool) -> bool {
    if !may_be_operand(name) {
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

/// This quick test spares most declarations a parse.
fn may_declare_operand(pass: &Pass, vector: Token) -> bool {
    let is_list = vector.bracket().is_none_or(|open| open.is_any(b"{"));
    let names = vector.rest_of_statement().outer().skip(1).take_while(|it| is_list || !it.is_any(b","));
    let mut uses = names.filter(|it| it.is_identifier()).flat_map(|name| pass.file.later_occurrences(name));
    uses.any(may_be_operand)
}

fn may_be_operand(name: Token) -> bool {
    let last = name.subscript().map_or(name, |index| index.following());
    !name.is_member_access() && last.member().is_none() && !last.is_assigned() && last.touches_operator(name)
}
