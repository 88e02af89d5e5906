//! CUDA's `atomicAdd` takes halves, bfloat16s and vectors of floats, and HIP's doesn't.
//!
//! ```cuda
//! __device__ void add(float2 *sum, float2 value) { atomicAdd(sum, value); }
//! ```
//! ```hip
//! #include "gpuport/atomics.h"
//! __device__ void add(float2 *sum, float2 value) { atomicAdd(sum, value); }
//! ```

use crate::model::Use;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::Token;
use crate::syntax::sizes::{is_vector_type, size_of};
use crate::table::Kind;
use crate::table::names::{ATOMIC_VECTORS, SMALL_FLOAT_HEADERS, SMALL_FLOATS};

pub static RULE: Rule = Rule::new(Phase::Structure, &[Trigger::Rows(&[Kind::Keyword, Kind::Function], require)]);

fn require<'a>(pass: &mut Pass<'a, '_>, uses: &[Use<'a>]) {
    let mut calls = uses.iter().map(|used| used.token).filter(|name| name.reads("atomicAdd")).peekable();
    let closure = &pass.model.context.closure;
    let sees_small_floats = SMALL_FLOAT_HEADERS.spellings.iter().any(|&header| closure.includes_header(header));
    let is_special = |used: Use| SMALL_FLOATS.has(used.name()) || ATOMIC_VECTORS.has(used.name());
    if calls.peek().is_none() || !sees_small_floats && !pass.file.uses().any(is_special) {
        return;
    }
    for name in calls {
        if !pass.has_required("atomics") && needs_help(pass, name).unwrap_or(sees_small_floats && pass.goal.has_helpers)
        {
            pass.require("atomics", name, "`atomicAdd` on this type");
        }
    }
}

/// None if the type is unknown.
fn needs_help(pass: &Pass, name: Token) -> Option<bool> {
    let address = name.first_argument()?;
    match pass.model.leading_type(address)?.base() {
        of if SMALL_FLOATS.has(of) => Some(true),
        of if is_vector_type(of) => Some(!address.tokens().any(Token::is_member_access)),
        of => size_of(of).map(|_| false),
    }
}
