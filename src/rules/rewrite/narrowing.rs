//! nvcc only warns where braces narrow a value of a vector or of `dim3`, and clang stops.
//!
//! ```cuda
//! dim3 grid(int count) { return dim3{count, 1, 1}; }
//! ```
//! ```hip
//! #include "gpuport/dialect.h"
//! dim3 grid(int count) { return dim3{count, 1, 1}; }
//! ```

use crate::base::Vendor;
use crate::model::Use;
use crate::rules::common::{Pass, Phase, Rule, Wake};
use crate::syntax::Token;
use crate::table::Kind;

pub static RULE: Rule = Rule {
    phase: Phase::Structure,
    target: Some(Vendor::Hip),
    wakes: &[Wake::Row(&[Kind::Keyword], allow)],
    reports: &[],
};

fn allow<'a>(pass: &mut Pass<'a, '_>, Use { token: vector, .. }: Use<'a>) {
    let model = pass.model;
    let Some(values) = vector.braced_values().filter(|_| vector.reads("dim3") || model.vector_named(vector).is_some())
    else {
        return;
    };
    let is_variable = |word: &Token| !word.is_member_access() && word.member().is_none();
    let may_narrow =
        |variable: Token| !model.declared_type(variable).is_some_and(|of| of.is_element_of(vector.spelling()));
    if values.words().filter(is_variable).any(may_narrow) {
        pass.require("dialect", vector, "a value that braces narrow");
    }
}
