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
use crate::model::{ExecutionSpace, Prototype};
use crate::rules::common::lints::DIALECT;
use crate::rules::common::{MOST_USES, Pass, Phase, Rule, Trigger};
use crate::syntax::{Head, Scope};

pub static RULE: Rule = Rule::new(Phase::Structure, &[Trigger::File(repeat_all)]).to(Vendor::Hip).reports(&[&DIALECT]);

fn repeat_all(pass: &mut Pass) {
    let (file, context) = (pass.file, pass.model.context);
    if !context.role.is_in_gpu_unit {
        return;
    }
    for head in file.source.all().heads().filter(|head| file.is_active(head.name.at)) {
        let (name, is_instance) = (head.name.spelling(), head.is_instance());
        check_defaults(pass, head);
        // Anything else has an earlier declaration in this file only if the index has one too.
        let is_later = is_instance || head.name.is_qualified() && head.has_body();
        if !is_later && context.closure.prototypes(name).next().is_none()
            || !is_instance && !file.is_unconditional(head.name)
        {
            continue;
        }
        let Some(own) = context.closure.space(head).filter(|&own| !is_own_template(head, own)) else { continue };
        let wanted = Prototype::new(head, own);
        let is_same = |other: &Prototype| {
            other.owner == wanted.owner
                && if is_instance {
                    other.is_template && other.arity == wanted.arity
                } else {
                    other.signature == wanted.signature
                }
        };
        let earlier = Vec::from_iter(earlier_heads(pass, head).filter(|(_, other)| is_same(other)));
        let elsewhere = context.closure.prototypes(name).filter(|other| is_same(other));
        let all = Vec::from_iter(earlier.iter().map(|(_, other)| other).chain(elsewhere).map(|other| other.space));
        // Templates that differ only in their conditions may each be for another execution space.
        let Some(&declared) = all.first().filter(|&first| all.iter().all(|other| other == first)) else { continue };
        let whole = own.with(declared);
        let is_overload = whole != own && whole != declared;
        if own == declared || !whole.device || is_overload {
            continue;
        }
        add(pass, head, own, whole);
        match earlier.first() {
            _ if declared == whole || is_instance => {}
            Some(&(declaration, _)) => add(pass, declaration, declared, whole),
            None => {
                let message = format!("the declaration of `{}` lacks `__host__`", head.name.shown());
                pass.report(&DIALECT, head.name, message).help =
                    "give it the same attributes as this definition".into();
            }
        }
    }
}

fn is_own_template(head: Head, own: ExecutionSpace) -> bool {
    own != ExecutionSpace::default() && head.is_template() && !head.name.is_qualified()
        || head.specifiers().tokens().any(|ident| ident.spelling().starts_with(b"enable_if"))
}

/// This lists the file's declarations that a head may repeat.
fn earlier_heads<'a>(pass: &Pass<'a, '_>, later: Head<'a>) -> impl Iterator<Item = (Head<'a>, Prototype)> + use<'a> {
    let (file, closure) = (pass.file, &pass.model.context.closure);
    let names = file.occurrences(later.name.spelling()).take_while(move |name| name.at < later.name.at).take(MOST_USES);
    let heads = names.filter(move |name| name.scope() != Scope::Code && file.is_unconditional(*name));
    let heads = heads.filter_map(|name| name.specified_function().filter(|head| head.name == name));
    let prototypes = heads.filter(|head| (head.is_template() || !head.has_body()) && !head.is_instance());
    prototypes.filter_map(move |head| Some((head, Prototype::new(head, closure.space(head)?))))
}

fn add<'a>(pass: &mut Pass<'a, '_>, head: Head<'a>, present: ExecutionSpace, wanted: ExecutionSpace) {
    let all = [(wanted.host && !present.host, "__host__ "), (wanted.device && !present.device, "__device__ ")];
    let missing = String::from_iter(all.iter().filter(|(is_missing, _)| *is_missing).map(|(_, ident)| *ident));
    if !missing.is_empty() {
        let mut rewrite = pass.reshape(head.name, "a declaration that lacks the attributes of another");
        rewrite.insert_before(head.specifiers().first(), missing);
        pass.emit(rewrite);
    }
}

/// nvcc also merges the default arguments of a class template's member.
fn check_defaults(pass: &mut Pass, head: Head) {
    let is_of_template = head.name.owner().is_some_and(|class| class.last().is_any(b">")) && head.is_template();
    if let Some(sign) = head.parameters.outer().find(|token| is_of_template && token.is_any(b"=")) {
        let message = "clang takes no default argument here, outside the class template".into();
        pass.report(&DIALECT, sign, message).help = "move it to the declaration in the class".into();
    }
}
