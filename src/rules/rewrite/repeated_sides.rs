//! nvcc merges the `__host__` and `__device__` of a function's declarations. For clang, each must have them all.
//!
//! ```cuda
//! struct Ray { __host__ __device__ float length(); };
//! float Ray::length() { return 1; }
//! ```
//! ```hip
//! struct Ray { __host__ __device__ float length(); };
//! __host__ __device__ float Ray::length() { return 1; }
//! ```

use crate::base::Vendor;
use crate::model::sides::{Prototype, Sides};
use crate::rules::common::lints::DIALECT;
use crate::rules::common::{Pass, Phase, Rule, Wake};
use crate::syntax::Head;

pub static RULE: Rule =
    Rule { phase: Phase::Structure, target: Some(Vendor::Hip), wakes: &[Wake::File(repeat_all)], reports: &[&DIALECT] };

fn repeat_all(pass: &mut Pass) {
    let (unit, context) = (pass.unit, pass.model.context);
    if !context.role.is_in_gpu_unit {
        return;
    }
    for head in unit.source.all().heads() {
        let mut namesakes = context.visible.prototypes(head.name.spelling()).peekable();
        let is_method = head.name.is_qualified() && head.has_body();
        if namesakes.peek().is_none() && !is_method
            || !unit.is_unconditional(head.name)
            || !unit.is_active(head.name.at)
        {
            continue;
        }
        let Some(own) = Sides::of(head) else { continue };
        let (owner, signature, arity) = (head.owner(), head.signature(), head.parameters.split().len());
        let is_same = |other: &&Prototype| {
            other.owner.as_deref() == owner
                && if head.is_instance() {
                    other.is_template && other.arity == arity
                } else {
                    other.signature == signature
                }
        };
        let all = Vec::from_iter(namesakes.filter(is_same).map(|other| other.sides));
        match all.first() {
            // Templates that differ only in their conditions may each be for another side.
            Some(&declared) if all.iter().all(|&other| other == declared) && !is_primary_template(head, own) => {
                repeat(pass, head, own, declared)
            }
            None if is_method && own.device => complete_prototype(pass, head, own),
            _ => {}
        }
    }
}

fn is_primary_template(head: Head, own: Sides) -> bool {
    own != Sides::default() && head.lead().first().reads("template") && !head.is_instance() && !head.name.is_qualified()
        || head.specifiers().tokens().any(|word| word.spelling().starts_with(b"enable_if"))
}

fn words(wanted: Sides, present: Sides) -> String {
    let all = [(wanted.host && !present.host, "__host__ "), (wanted.device && !present.device, "__device__ ")];
    all.iter().filter(|(is_missing, _)| *is_missing).map(|(_, word)| *word).collect()
}

fn repeat<'a>(pass: &mut Pass<'a, '_>, head: Head<'a>, own: Sides, declared: Sides) {
    let is_overload = own.host && !own.device && !declared.host;
    if own == declared || is_overload {
        return;
    }
    if own.with(declared) != declared {
        return complete_prototype(pass, head, own);
    }
    let mut rewrite = pass.reshape(head.name, "a declaration that lacks the attributes of another");
    rewrite.insert_before(head.specifiers().first(), words(declared, own));
    pass.emit(rewrite);
}

/// For a definition that says more than its declaration.
fn complete_prototype<'a>(pass: &mut Pass<'a, '_>, definition: Head<'a>, wanted: Sides) {
    let unit = pass.unit;
    let earlier = unit.occurrences(definition.name.spelling()).take_while(|name| name.at < definition.name.at);
    let heads = earlier.filter(|name| name.function().is_none()).filter_map(|name| name.specified_function());
    let mut same = heads.filter(|head| {
        !head.has_body() && head.owner() == definition.owner() && head.signature() == definition.signature()
    });
    match same.next().map(|head| (head, Sides::of(head))) {
        Some((head, Some(present)))
            if present != wanted && present.with(wanted) == wanted && unit.is_unconditional(head.name) =>
        {
            let mut rewrite = pass.reshape(head.name, "a declaration that lacks the attributes of another");
            rewrite.insert_before(head.specifiers().first(), words(wanted, present));
            pass.emit(rewrite);
        }
        None if wanted.host
            && pass.model.context.visible.prototypes(definition.name.spelling()).any(|other| {
                other.owner.as_deref() == definition.owner()
                    && other.signature == definition.signature()
                    && !other.sides.host
            }) =>
        {
            let message = format!("the declaration of `{}` lacks `__host__`", definition.name.shown());
            pass.report(&DIALECT, definition.name, message).help =
                "give it the same attributes as this definition".into();
        }
        _ => {}
    }
}
