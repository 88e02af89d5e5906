//! The host's compiler can read NVIDIA's Thrust and CUB, and not AMD's.

use crate::base::{Severity, Vendor};
use crate::model::Unit;
use crate::rules::common::lints::DIALECT;
use crate::rules::common::{Pass, Phase, Rule, Wake};
use crate::syntax::Include;
use crate::table::names::TEMPLATE_LIBRARY_HEADERS;

pub static RULE: Rule = Rule {
    phase: Phase::Check,
    target: Some(Vendor::Hip),
    wakes: &[Wake::Text(|unit, _| first_include(unit).is_some(), check)],
    reports: &[&DIALECT],
};

fn first_include<'u>(unit: &'u Unit) -> Option<Include<'u>> {
    unit.source.includes().find(|it| TEMPLATE_LIBRARY_HEADERS.has(it.path()) && unit.is_unconditional(it.name))
}

fn check(pass: &mut Pass) {
    if let Some(include) = first_include(pass.unit).filter(|_| pass.model.context.role.is_in_host_unit) {
        let finding =
            pass.report(&DIALECT, include.name, "only hipcc can read this header, and plain C++ includes it".into());
        // A build may hand its C++ to the GPU compiler already.
        finding.severity = Severity::Warning;
        finding.help =
            "compile those files with hipcc (in CMake, set their LANGUAGE to HIP), or keep the header out of them"
                .into();
    }
}
