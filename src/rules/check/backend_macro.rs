//! Some conditionals take the source vendor's branch unless the build says otherwise.

use crate::base::{Concern, Lint, Severity};
use crate::model::sign_of;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::{Token, TokenRange};
use crate::table::facts::Sign;
use crate::table::names::BUILD_PLATFORM_MACROS;

pub static RULE: Rule =
    Rule::new(Phase::Check, &[Trigger::Text(|file, _| file.backends.is_dual.contains(&true), check)])
        .reports(&[&BACKEND_MACRO]);

static BACKEND_MACRO: Lint = Lint {
    name: "backend-macro",
    severity: Severity::Warning,
    concern: Concern::Target,
    help: "define the macro in the build for that vendor, and in no other",
    explanation: "The file has a branch for each vendor, and a macro that no compiler defines chooses between them. gpuport \
        leaves both branches as they are, so the build must set the macro. `check` doesn't report it.",
    example: None,
};

fn is_builds(ident: Token) -> bool {
    BUILD_PLATFORM_MACROS.has(ident.spelling()) || matches!(sign_of(ident.spelling()), Some((_, Sign::Switch)))
}

/// Only the first such conditional is reported.
fn check(pass: &mut Pass) {
    let (file, conditionals, target) = (pass.file, &pass.file.conditionals, pass.goal.target);
    let dual = conditionals
        .chains
        .iter()
        .zip(&file.backends.is_dual)
        .filter(|(chain, is_dual)| **is_dual && chain.branches.len() > 1);
    let branches = dual.flat_map(|(chain, _)| &chain.branches).map(|&branch| &conditionals.branches[branch]);
    let only_the_build_decides =
        |test: &TokenRange| test.tokens().all(|ident| sign_of(ident.spelling()).is_none() || is_builds(ident));
    let tests = branches.map(|branch| file.source.operands_of(branch.directive)).filter(only_the_build_decides);
    let Some(switch) = tests.flat_map(TokenRange::tokens).find(|&ident| is_builds(ident) && file.is_active(ident.at))
    else {
        return;
    };
    let is_targets = sign_of(switch.spelling()).is_some_and(|(of, _)| of == target);
    pass.report.defines.extend(is_targets.then(|| switch.shown().into()));
    let state = if is_targets { "defined" } else { "undefined" };
    pass.report(&BACKEND_MACRO, switch, format!("the build for {target} must have `{}` {state}", switch.shown()))
        .is_guarded = true;
}
