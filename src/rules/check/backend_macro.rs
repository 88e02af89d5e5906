//! Conditionals that take the source vendor's branch unless the build says otherwise.

use crate::base::Severity;
use crate::base::lint::{Concern, Lint};
use crate::model::backends::sign_of;
use crate::rules::common::{Pass, Phase, Rule, Wake};
use crate::syntax::{Run, Token};
use crate::table::facts::Sign;
use crate::table::names::BUILD_PLATFORM_MACROS;

pub static RULE: Rule = Rule {
    phase: Phase::Check,
    target: None,
    wakes: &[Wake::Text(|unit, _| unit.backends.is_dual.contains(&true), check)],
    reports: &[&BACKEND_MACRO],
};

static BACKEND_MACRO: Lint = Lint {
    name: "backend-macro",
    severity: Severity::Warning,
    concern: Concern::Target,
    help: "define the macro in the build for that vendor, and in no other",
    explanation: "The file has a branch for each vendor, and a macro that no compiler defines chooses between them. gpuport \
        leaves both branches as they are, so the build must set the macro. `check` doesn't report it.",
    example: None,
};

fn is_builds(word: Token) -> bool {
    BUILD_PLATFORM_MACROS.has(word.spelling()) || matches!(sign_of(word.spelling()), Some((_, Sign::Switch)))
}

/// Reports the first of them.
fn check(pass: &mut Pass) {
    let (unit, conditionals, target) = (pass.unit, &pass.unit.conditionals, pass.goal.target);
    let dual = conditionals
        .chains
        .iter()
        .zip(&unit.backends.is_dual)
        .filter(|(chain, is_dual)| **is_dual && chain.branches.len() > 1);
    let branches = dual.flat_map(|(chain, _)| &chain.branches).map(|&branch| &conditionals.branches[branch]);
    let only_the_build_decides =
        |test: &Run| test.tokens().all(|word| sign_of(word.spelling()).is_none() || is_builds(word));
    let tests = branches.map(|branch| unit.source.operands_of(branch.directive)).filter(only_the_build_decides);
    let Some(switch) = tests.flat_map(Run::tokens).find(|&word| is_builds(word) && unit.is_active(word.at)) else {
        return;
    };
    let is_targets = sign_of(switch.spelling()).is_some_and(|(of, _)| of == target);
    pass.report.defines.extend(is_targets.then(|| switch.shown().into()));
    let state = if is_targets { "defined" } else { "undefined" };
    pass.report(&BACKEND_MACRO, switch, format!("the build for {target} must have `{}` {state}", switch.shown()))
        .is_guarded = true;
}
