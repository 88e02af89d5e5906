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
use crate::model::project::{Author, Fact, Project, Summary, flow};
use crate::model::runtime::{RuntimeUse, need};
use crate::model::{Meaning, Use};
use crate::rules::common::{Intent, Pass, Phase, Rule, Step, Trigger};
use crate::syntax::Include;
use crate::table::Kind;

pub static RULE: Rule = Rule::new(Phase::Includes, &[Trigger::Role(|role| RUNTIME_NEED.holds(role), add)]).needs(&[
    &OWN_HANDLES,
    &BRINGS_RUNTIME,
    &RUNTIME_NEED,
]);

/// The file includes a header that declares the vendor's handles itself.
static OWN_HANDLES: Fact<bool> = Fact::new(
    |file, _| file.declared_handles().next().is_some(),
    |project, declares| project.graph.gather(declares.iter().map(|it| **it).collect()),
);

/// Once it is converted, the file includes the target's runtime.
static BRINGS_RUNTIME: Fact<bool> = Fact::new(
    |file, goal| file.runtime_include(goal).is_some(),
    |project, includes| {
        let brings = |(summary, includes): (&Summary, &&bool)| **includes || summary.author == Author::NeutralHeader;
        project.graph.gather(project.summaries.iter().zip(includes).map(brings).collect())
    },
);

/// This says how much the file counts on the runtime before anything that it includes has brought that.
static RUNTIME_NEED: Fact<RuntimeUse, u8> = Fact::new(
    |file, goal| RuntimeUse::new(file, goal, |used| !file.declarations.contains_key(used.name())),
    find_early_needs,
);

fn find_early_needs(project: &Project, uses: &[&RuntimeUse]) -> Vec<u8> {
    let mut early_includers = vec![Vec::new(); uses.len()];
    let own_need = |(file, used): (usize, &&RuntimeUse)| {
        let mut brought = used.include.unwrap_or(usize::MAX);
        for (include, header) in project.summaries[file].includes.iter().zip(&project.graph.resolved[file]) {
            if let Some(header) = header.filter(|_| include.is_active && include.at < brought) {
                early_includers[header].push(file);
                brought = if BRINGS_RUNTIME.holds(&project.roles[header]) { include.at } else { brought };
            }
        }
        if used.first.is_some_and(|first| first < brought) { used.need } else { 0 }
    };
    let needs = uses.iter().enumerate().map(own_need).collect();
    flow(needs, &early_includers)
}

fn add(pass: &mut Pass) {
    let (model, file, context, target) = (pass.model, pass.file, pass.model.context, pass.goal.target);
    // A header may be included inside a namespace or a function, so its includers do this for it.
    if context.role.is_included && file.language != Language::Kernel || context.role.is_nested {
        return;
    }
    let own_header = |at: usize| context.own_headers.get(Include { name: file.source.token(at) }.path());
    let is_declared =
        |used: Use| OWN_HANDLES.holds(&context.role) && used.row.kind == Kind::Type && !context.role.is_in_gpu_unit;
    let mut used =
        RuntimeUse::new(file, pass.goal, |used| !is_declared(used) && model.meaning(used) == Meaning::Vendors);
    used.include = used.include.filter(|&at| own_header(at).is_none());
    for include @ Include { name } in file.source.includes().filter(|include| file.is_active(include.name.at)) {
        let Some(header) = own_header(name.at) else { continue };
        if BRINGS_RUNTIME.holds(header) && file.always_includes(include) {
            used.include = Some(used.include.map_or(name.at, |other| other.min(name.at)));
        }
        if RUNTIME_NEED.holds(header) {
            used.add(name, if file.is_unconditional(name) { RUNTIME_NEED.value(header) as u8 } else { need::WEAK });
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
