//! nvcc takes a dependent member template without the keyword `template`.
//!
//! ```cuda
//! template <class T> __device__ int first() { return Traits<T>::get<0>(); }
//! ```
//! ```hip
//! template <class T> __device__ int first() { return Traits<T>::template get<0>(); }
//! ```

use crate::base::Vendor;
use crate::base::language::Language;
use crate::rules::common::{Pass, Phase, Rule, Wake};

pub static RULE: Rule =
    Rule { phase: Phase::Structure, target: Some(Vendor::Hip), wakes: &[Wake::File(add)], reports: &[] };

fn add(pass: &mut Pass) {
    let unit = pass.unit;
    if !matches!(unit.language, Language::Kernel | Language::Header) {
        return;
    }
    for call in unit.source.member_template_calls().filter(|call| unit.is_live(call.scope)) {
        let Some(function) = call.scope.function() else { continue };
        if call.owner_arguments.words().any(|word| function.has_template_parameter(word.spelling())) {
            let mut rewrite = pass.reshape(call.scope, "a missing `template` keyword");
            rewrite.insert_after(call.scope, "template ");
            pass.emit(rewrite);
        }
    }
}
