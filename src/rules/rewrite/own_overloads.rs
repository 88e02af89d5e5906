//! The project's function or operator must win where HIP has one with the same parameters, and CUDA hasn't.
//!
//! ```cuda
//! __device__ float3 operator*(float3 a, float3 b);
//! ```
//! ```hip
//! GPUPORT_PREFERRED __device__ float3 operator*(float3 a, float3 b);
//! ```

use crate::base::Vendor;
use crate::model::Use;
use crate::rules::common::{Pass, Phase, Rule, Wake};
use crate::syntax::sizes::{is_vector_type, size_of};
use crate::syntax::{Expr, Token};
use crate::table::names::{EXTREMA, Names, WIDER_ATOMICS};

pub static RULE: Rule = Rule {
    phase: Phase::Structure,
    target: Some(Vendor::Hip),
    wakes: &[
        Wake::Name(&EXTREMA, prefer_function),
        Wake::Name(&WIDER_ATOMICS, prefer_function),
        Wake::Word(&Names::new(&["operator"]), prefer_operator),
    ],
    reports: &[],
};

const MARK: &str = "GPUPORT_PREFERRED";

fn prefer_function<'a>(pass: &mut Pass<'a, '_>, Use { token: name, .. }: Use<'a>) {
    if !name.declares_global_function() {
        return;
    }
    let is_number = |word: Token| size_of(word.spelling()).is_some() && !is_vector_type(word.spelling());
    let clashes = if WIDER_ATOMICS.has(name.spelling()) {
        name.call().is_some_and(|call| call.inside.plain_words().any(is_number))
    } else {
        name.specifiers().len() < name.statement_so_far().len()
    };
    if clashes && name.specifiers().has_word("__device__") && pass.unit.is_active(name.at) {
        prefer(pass, name, "a function that HIP has too");
    }
}

fn prefer_operator<'a>(pass: &mut Pass<'a, '_>, keyword: Token<'a>) {
    let Some((symbol, parameters)) = keyword.overloaded_operator() else { return };
    let has_twin = matches!(symbol, b"*" | b"/")
        || symbol.len() > 1 && symbol.ends_with(b"=") && !matches!(symbol, b"==" | b"!=" | b"<=" | b">=");
    let vector_of = |parameter: Expr<'a>| parameter.words().find_map(|word| pass.model.vector_named(word));
    if has_twin
        && let [left, right] = parameters[..]
        && vector_of(left).is_some_and(|left| vector_of(right) == Some(left))
    {
        prefer(pass, keyword, "an operator that HIP's vector types have too");
    }
}

fn prefer<'a>(pass: &mut Pass<'a, '_>, name: Token<'a>, what: &'static str) {
    if !name.specifiers().has_word(MARK) && pass.require("dialect", name, what) {
        let mut rewrite = pass.reshape(name, what);
        rewrite.support = Some("dialect");
        rewrite.prefix(name.specifiers().first().through(name), format!("{MARK} "));
        pass.emit(rewrite);
    }
}
