//! The host's compiler can read NVIDIA's Thrust and CUB, and not AMD's.

use crate::base::{Severity, Vendor};
use crate::model::SourceFile;
use crate::rules::common::lints::DIALECT;
use crate::rules::common::{Intent, Pass, Phase, Rule, Trigger};
use crate::syntax::Include;
use crate::table::names::TEMPLATE_LIBRARY_HEADERS;

pub static RULE: Rule = Rule::new(Phase::Check, &[Trigger::Text(|file, _| first_include(file).is_some(), check)])
    .to(Vendor::Hip)
    .reports(&[&DIALECT]);

fn first_include<'u>(file: &'u SourceFile) -> Option<Include<'u>> {
    file.source.includes().find(|it| TEMPLATE_LIBRARY_HEADERS.has(it.path()) && file.is_unconditional(it.name))
}

fn check(pass: &mut Pass) {
    if let Some(include) = first_include(pass.file).filter(|_| pass.model.context.role.is_in_host_unit) {
        // A toolkit hands such a file to the GPU compiler.
        let mut rewrite = pass.rewrite(include.name, Intent::Flag);
        let finding = rewrite.report(&DIALECT, "only hipcc can read this header, and plain C++ includes it".into());
        // A build may hand its C++ to the GPU compiler already.
        finding.severity = Severity::Warning;
        finding.help =
            "compile those files with hipcc (in CMake, set their LANGUAGE to HIP), or keep the header out of them"
                .into();
        pass.emit(rewrite);
    }
}
