//! nvcc includes its runtime in every file that it compiles, and hipcc doesn't.

use super::placement;
use crate::base::Vendor;
use crate::base::language::Language;
use crate::lower::options::Options;
use crate::model::{Hit, Meaning, Pass, Unit};
use crate::syntax::before;
use crate::table::Kind;

/// How much a file counts on the runtime's declarations. The values are bits that add up over includes.
pub mod need {
    /// It has something that a project could also supply itself, or that only some builds compile.
    pub const WEAK: u8 = 1;
    /// Every build of it uses the API.
    pub const API: u8 = 2;
    /// Every build of it has kernels or launches.
    pub const KERNELS: u8 = 4;
}

#[derive(Default)]
pub struct RuntimeUse {
    pub need: u8,
    pub first: Option<usize>,
    /// The first include that brings the whole runtime once it is converted.
    pub include: Option<usize>,
}

impl RuntimeUse {
    pub fn new(unit: &Unit, options: &Options, is_vendors: impl Fn(Hit) -> bool) -> RuntimeUse {
        let source = &unit.source;
        let mut found = RuntimeUse::default();
        let mut note = |at: usize, need: u8| {
            let is_certain = unit.conditionals.is_unconditional(at) && !source.in_directive(at);
            found.need |= if is_certain { need } else { need::WEAK };
            found.first = Some(found.first.map_or(at, |first| first.min(at)));
        };
        let mut noted = 0;
        for hit in unit.live_hits().filter(|hit| !unit.status(hit.at).is_disabled) {
            let need = match hit.row.kind {
                Kind::Header | Kind::Field | Kind::Guard | Kind::Version | Kind::Namespace => continue,
                Kind::Keyword if source.spelling(hit.at) == b"__global__" => need::KERNELS,
                Kind::Keyword if hit.row.header.is_none() => continue,
                _ if hit.row.header.as_deref() == Some(options.source().runtime_header()) && hit.is_renamed(source) => {
                    need::API
                }
                _ => need::WEAK,
            };
            let is_defined_here = source.define_at(hit.at).is_some_and(|define| define.name == hit.at);
            if noted & need == 0 && !is_defined_here && !source.is_member_access(hit.at) && is_vendors(hit) {
                noted |= if need == need::WEAK
                    || unit.conditionals.is_unconditional(hit.at) && !source.in_directive(hit.at)
                {
                    need
                } else {
                    0
                };
                note(hit.at, need);
            }
        }
        unit.launches.iter().filter(|&&at| unit.is_active(at)).for_each(|&at| note(at, need::KERNELS));
        let runtime = options.target.runtime_header().as_bytes();
        let brings_runtime = |&at: &usize| {
            let path = source.header_path(at);
            let converted = options.table.header(path).and_then(|row| row.to.as_deref());
            path == runtime || converted.is_some_and(|to| to.as_bytes() == runtime)
        };
        let includes = source.header_names().filter(|&at| !source.is(before(at), b'(') && is_always_included(unit, at));
        found.include = includes.into_iter().find(brings_runtime);
        found
    }
}

/// Whether every GPU build for the target reaches an include.
fn is_always_included(unit: &Unit, at: usize) -> bool {
    let in_dual_chain = |branch: usize| unit.backends.is_dual[unit.conditionals.branches[branch].chain];
    let is_for_gpu = unit.status(at).is_guarded || unit.conditionals.branch_at(at).is_some_and(in_dual_chain);
    unit.is_active(at) && (unit.conditionals.is_unconditional(at) || is_for_gpu)
}

pub fn add(pass: &mut Pass) {
    let (source, unit, context, target) = (pass.source, pass.unit, pass.context, pass.options.target);
    // A header may be included inside a namespace or a function, so its includers do this for it.
    if context.is_included && unit.language != Language::Kernel || context.is_nested {
        return;
    }
    let mut used = RuntimeUse::new(unit, pass.options, |hit| pass.meaning(hit) == Meaning::Vendors);
    let is_own = |at: usize| context.headers.contains_key(source.header_path(at));
    used.include = used.include.filter(|&at| !is_own(at));
    for at in source.header_names().filter(|&at| unit.is_active(at)) {
        let Some(header) = context.headers.get(source.header_path(at)) else { continue };
        if header.brings_runtime && is_always_included(unit, at) {
            used.include = Some(used.include.map_or(at, |other| other.min(at)));
        }
        if header.runtime_need != 0 {
            used.need |= if unit.conditionals.is_unconditional(at) { header.runtime_need } else { need::WEAK };
            used.first = Some(used.first.map_or(at, |other| other.min(at)));
        }
    }
    if !context.paste_fixes.is_empty() {
        used.need |= need::WEAK;
    }
    let first = used.first.unwrap_or(source.len());
    let is_for_gpu_compiler = unit.language == Language::Kernel || used.need & need::KERNELS != 0;
    let is_needed = match target {
        Vendor::Hip if is_for_gpu_compiler => used.need != 0,
        _ => !is_for_gpu_compiler && used.need & need::API != 0 && !context.sees_any_sdk,
    };
    if matches!(pass.options.purpose, crate::lower::options::Purpose::Neutral(_)) {
        if is_for_gpu_compiler
            && used.need != 0
            && used.include.is_none_or(|include| !is_own(include))
            && !pass.included_support.contains_key(super::neutral::HEADER)
        {
            pass.require(super::neutral::HEADER, first);
        }
    } else if is_needed && used.include.is_none_or(|include| include >= first) {
        let header = if unit.language == Language::C { target.runtime_api_header() } else { target.runtime_header() };
        placement::add_at_top(pass, &format!("#include <{header}>"), &(first..source.len()));
    }
}
