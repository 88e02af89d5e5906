//! The host's compiler can read NVIDIA's Thrust and CUB, and not AMD's.

use crate::base::{Severity, Vendor};
use crate::rules::common::lints::DIALECT;
use crate::rules::common::{Pass, Phase, Rule, Wake};
use crate::table::names::TEMPLATE_LIBRARY_HEADERS;

pub static RULE: Rule =
    Rule { phase: Phase::Check, target: Some(Vendor::Hip), wakes: &[Wake::File(check)], reports: &[&DIALECT] };

fn check(pass: &mut Pass) {
    let unit = pass.unit;
    let mut includes = unit.source.includes().filter(|include| TEMPLATE_LIBRARY_HEADERS.has(include.path()));
    let is_read = pass.model.context.role.is_in_host_unit;
    if let Some(include) = includes.find(|include| is_read && unit.is_unconditional(include.name)) {
        let finding =
            pass.report(&DIALECT, include.name, "only hipcc can read this header, and plain C++ includes it".into());
        // A build may hand its C++ to the GPU compiler already.
        finding.severity = Severity::Warning;
        finding.help =
            "compile those files with hipcc (in CMake, set their LANGUAGE to HIP), or keep the header out of them"
                .into();
    }
}
