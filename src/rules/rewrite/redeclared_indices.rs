//! A project may declare `threadIdx` and its kin again, for the host or for an editor. HIP's have other types.
//!
//! ```cuda
//! extern const uint3 threadIdx;
//! ```
//! ```hip
//! #ifndef __HIP_PLATFORM_AMD__
//! extern const uint3 threadIdx;
//! #endif
//! ```

use crate::base::Vendor;
use crate::rules::common::{Pass, Phase, Rule, Step, Trigger};
use crate::syntax::{Scope, Token};
use crate::table::names::BUILTIN_INDICES;

pub static RULE: Rule = Rule::new(Phase::Structure, &[Trigger::File(fence_all)]).to(Vendor::Hip);

fn fence_all(pass: &mut Pass) {
    if !pass.model.context.role.is_in_gpu_unit {
        return;
    }
    let (file, source) = (pass.file, &pass.file.source);
    let declared = BUILTIN_INDICES.spellings.iter().map(|name| file.declarations_of(name.as_bytes()));
    let names = declared.flat_map(|all| Vec::from_iter(all.iter().map(|it| source.token(it.at))));
    let is_global = |name: &Token| name.scope() == Scope::Namespace && !name.in_directive() && file.is_live(*name);
    for name in names.filter(is_global) {
        let code = name.statement();
        if code.has_identifier("extern") && code.following().is_any(b";") {
            let step = Step::KeepFor(Vendor::Cuda, code.first().through(code.following()));
            pass.emit(pass.reshape(name, "a declaration of a built-in variable").with(step));
        }
    }
}
