//! nvcc includes its runtime in every file that it compiles, and hipcc doesn't.
//!
//! ```cuda
//! __global__ void step() {}
//! ```
//! ```hip
//! #include <hip/hip_runtime.h>
//! __global__ void step() {}
//! ```

use crate::base::{Language, Vendor};
use crate::model::runtime::{RuntimeUse, need};
use crate::model::{Meaning, Use};
use crate::rules::common::{Intent, Pass, Phase, Rule, Step, Trigger};
use crate::syntax::Include;
use crate::table::Kind;

pub static RULE: Rule = Rule::new(Phase::Includes, &[Trigger::Role(|role| role.runtime_need != 0, add)]);

fn add(pass: &mut Pass) {
    let (model, file, context, target) = (pass.model, pass.file, pass.model.context, pass.goal.target);
    // A header may be included inside a namespace or a function, so its includers do this for it.
    if context.role.is_included && file.language != Language::Kernel || context.role.is_nested {
        return;
    }
    let own_header = |at: usize| context.own_headers.get(Include { name: file.source.token(at) }.path());
    let is_declared =
        |used: Use| context.role.sees_own_handles && used.row.kind == Kind::Type && !context.role.is_in_gpu_unit;
    let mut used =
        RuntimeUse::new(file, pass.goal, |used| !is_declared(used) && model.meaning(used) == Meaning::Vendors);
    used.include = used.include.filter(|&at| own_header(at).is_none());
    for include @ Include { name } in file.source.includes().filter(|include| file.is_active(include.name.at)) {
        let Some(header) = own_header(name.at) else { continue };
        if header.brings_runtime && file.always_includes(include) {
            used.include = Some(used.include.map_or(name.at, |other| other.min(name.at)));
        }
        if header.runtime_need != 0 {
            used.add(name, if file.is_unconditional(name) { header.runtime_need } else { need::WEAK });
        }
    }
    if context.role.has_pasted_parts {
        used.need |= need::WEAK;
    }
    let first = used.first.map_or(file.source.all().following(), |at| file.source.token(at));
    let is_for_gpu_compiler = file.language == Language::Kernel || used.need & need::KERNELS != 0;
    let is_needed = match target {
        Vendor::Hip if is_for_gpu_compiler => used.need != 0,
        _ => !is_for_gpu_compiler && used.need & need::API != 0 && !context.role.sees_any_sdk,
    };
    let is_implicit = is_for_gpu_compiler && used.need != 0 && used.include.and_then(own_header).is_none();
    let mut rewrite = pass.rewrite(first, Intent::Runtime { is_implicit });
    if is_needed && used.include.is_none_or(|include| include >= first.at) {
        let is_c = file.language == Language::C;
        rewrite.steps.push(Step::IncludeFirst(if is_c {
            target.runtime_api_header()
        } else {
            target.runtime_header()
        }));
    }
    pass.emit(rewrite);
}
