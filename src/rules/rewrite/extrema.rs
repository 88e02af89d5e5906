//! HIP has `min` and `max` for fewer types than CUDA, and calls them with any other types all the same.
//!
//! ```cuda
//! float lower(float a, float b) { return min(a, b); }
//! ```
//! ```hip
//! #include "gpuport/extrema.h"
//! float lower(float a, float b) { return min(a, b); }
//! ```

use crate::base::Vendor;
use crate::model::{Meaning, Number, Use};
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::Declared;
use crate::table::names::EXTREMA;
use crate::table::support;

pub static RULE: Rule = Rule::new(Phase::Structure, &[Trigger::Name(&EXTREMA, require)]).to(Vendor::Hip);

fn require<'a>(pass: &mut Pass<'a, '_>, used: Use<'a>) {
    let (model, file, name) = (pass.model, pass.file, used.token);
    let is_call = || name.function().is_some() || name.in_directive() || name.assigned_to().is_some();
    if pass.has_required(support::EXTREMA)
        || !model.context.role.is_in_gpu_unit
        || !file.is_active(name.at)
        || !is_call()
        || model.meaning(used) != Meaning::Vendors
    {
        return;
    }
    let Some(&[first, second]) = name.arguments().as_deref() else { return };
    // A project's macro that only some builds define leaves the call to the vendor in the others.
    if file.resolve(name).is_some_and(|own| own.what == Declared::Macro && is_always_defined(pass, own.at)) {
        return;
    }
    let is_right = match (model.number_type(first), model.number_type(second)) {
        (Number::Int, Number::Int) => true,
        _ if !model.space(name).is_device_only() => false,
        (Number::Floating, _) | (_, Number::Floating) => true,
        (first, second) => first == second && first != Number::Unknown,
    };
    if !is_right {
        pass.require(support::EXTREMA, name, &format!("`{}` on these types", name.shown()));
    }
}

fn is_always_defined(pass: &Pass, name: usize) -> bool {
    let conditionals = &pass.file.conditionals;
    let defines_if_missing = |branch: usize| conditionals.branches[branch].defines_what_it_tests(&pass.file.source);
    conditionals.is_unconditional(name) || conditionals.branch_at(name).is_some_and(defines_if_missing)
}
