//! The integer result of some maths functions may not fit, as with `abs` of the least integer. Hashes do reach that.
//!
//! ```cuda
//! __device__ int slot(int hash) { return abs(hash) % 7; }
//! ```
//! ```hip
//! #include "gpuport/integer_results.h"
//! __device__ int slot(int hash) { return abs(hash) % 7; }
//! ```

use crate::base::Vendor;
use crate::model::{Interval, Scalar};
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::{Form, Node, Token};
use crate::table::names::INTEGER_RESULTS;
use crate::table::support;

pub static RULE: Rule = Rule::new(Phase::Structure, &[Trigger::Identifier(&INTEGER_RESULTS, require)]).to(Vendor::Hip);

fn require<'a>(pass: &mut Pass<'a, '_>, name: Token<'a>) {
    let model = pass.model;
    let may_matter = model.goal.has_helpers && name.is_called() && !name.is_member_access() && model.space(name).device;
    if pass.has_required(support::INTEGER_RESULTS) || !may_matter {
        return;
    }
    let argument = pass.file.node_at(name).and_then(Node::parent).and_then(|call| match call.form() {
        Form::Call { arguments, .. } => arguments.first().copied(),
        _ => None,
    });
    let fits = |value: Node<'a>| {
        name.spelling().ends_with(b"abs") && matches!(model.scalar_of(value), Scalar::Floating { .. } | Scalar::Class)
            || !name.spelling().starts_with(b"ilogb")
                && model.range_of(value).is_some_and(|it| it.is_within(Interval::new(-i32::MAX, i32::MAX)))
    };
    if !argument.is_some_and(fits) {
        pass.require(support::INTEGER_RESULTS, name, "an integer result that may not fit");
    }
}
