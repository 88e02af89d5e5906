//! The project's function must win where HIP has one with the same parameters, and CUDA hasn't.
//!
//! ```cuda
//! __device__ float atomicMax(float *to, float value);
//! ```
//! ```hip
//! GPUPORT_PREFERRED __device__ float atomicMax(float *to, float value);
//! ```

use crate::base::Vendor;
use crate::model::Message;
use crate::rules::common::{Pass, Phase, Rule, Trigger, code};
use crate::syntax::{Expr, Scope, Token, is_vector_type};
use crate::table::names::{COMPLEX_VECTORS, EXTREMA, FREE_NAMES, Names, SMALL_FLOATS, WIDER_ATOMICS};
use crate::table::support::{DIALECT, Helper};
use bstr::ByteSlice;

pub static RULE: Rule = Rule::new(
    Phase::Structure,
    &[
        Trigger::Name(&EXTREMA, |pass, used| prefer_function(pass, used.token)),
        Trigger::Identifier(&WIDER_ATOMICS, prefer_function),
        Trigger::SourceIdentifier(|source| FREE_NAMES.of(source), prefer_function),
        Trigger::Identifier(&Names::new(&["operator"]), prefer_operator),
        Trigger::Message(&["redefinition of", "cannot overload __", "differ only in their return type"], repair),
    ],
)
.to(Vendor::Hip);

const MARK: Helper = DIALECT.helper("GPUPORT_PREFERRED");

fn prefer_function<'a>(pass: &mut Pass<'a, '_>, name: Token<'a>) {
    if !name.declares_global_function() {
        return;
    }
    // A name that isn't known may be an alias of a number.
    let is_other = |ident: Token| {
        is_vector_type(ident.spelling()) || SMALL_FLOATS.has(ident.spelling()) || COMPLEX_VECTORS.has(ident.spelling())
    };
    let clashes = if !EXTREMA.has(name.spelling()) {
        !name.is_in_template()
            && name
                .first_argument()
                .is_some_and(|first| !first.identifiers().any(is_other) && !first.text().contains(&b'<'))
    } else {
        name.specifiers().len() < name.statement_so_far().len()
    };
    if clashes && name.specifiers().has_identifier("__device__") && pass.file.is_active(name.at) {
        prefer(pass, name, "a function that HIP has too");
    }
}

/// HIP's operators for bfloat16 have no switch, where CUDA's have.
fn prefer_operator<'a>(pass: &mut Pass<'a, '_>, keyword: Token<'a>) {
    let Some((_, parameters)) = keyword.overloaded_operator() else { return };
    let is_bfloat16 =
        |parameter: &Expr| parameter.identifiers().any(|ident| ident.spelling().contains_str("nv_bfloat16"));
    if keyword.scope() == Scope::Namespace
        && !parameters.is_empty()
        && parameters.iter().all(is_bfloat16)
        && pass.file.is_active(keyword.at)
    {
        prefer(pass, keyword, "an operator that HIP has too");
    }
}

/// The other definition is in none of the project's files, so it is HIP's.
fn repair<'a>(pass: &mut Pass<'a, '_>, name: Token<'a>, message: &Message) {
    if message.declarations.is_empty() && name.declares_global_function() && !name.is_in_template() {
        prefer(pass, name, "a function that HIP has too");
    }
}

fn prefer<'a>(pass: &mut Pass<'a, '_>, name: Token<'a>, what: &'static str) {
    if !name.specifiers().has_identifier(MARK.name)
        && pass.is_first_repair(name, MARK.name)
        && pass.require(DIALECT, name, what)
    {
        let mut rewrite = pass.reshape(name, what);
        rewrite.support = Some(DIALECT);
        rewrite.prefix(name.specifiers().first().through(name), code![MARK, " "]);
        pass.emit(rewrite);
    }
}
