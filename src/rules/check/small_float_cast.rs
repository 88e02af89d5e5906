//! CUDA converts a bfloat16 to a half, and HIP doesn't. Only a template that takes both, and casts, shows that.

use crate::base::Vendor;
use crate::model::Use;
use crate::rules::common::lints::BEHAVES_DIFFERENTLY;
use crate::rules::common::{Pass, Phase, Rule, Wake};
use crate::syntax::Token;
use crate::table::names::{BFLOAT16S, HALVES};

pub static RULE: Rule = Rule {
    phase: Phase::Check,
    target: Some(Vendor::Hip),
    wakes: &[Wake::Name(&BFLOAT16S, check)],
    reports: &[&BEHAVES_DIFFERENTLY],
};

fn check(pass: &mut Pass, Use { token, .. }: Use) {
    let unit = pass.unit;
    let is_parameter = |name: Token| {
        unit.occurrences(name.spelling())
            .next()
            .is_some_and(|first| matches!(first.previous().spelling(), b"typename" | b"class"))
    };
    let casts_to_parameter =
        || unit.occurrences(b"static_cast").filter_map(Token::template_arguments).any(|to| is_parameter(to.first()));
    if token.paired_template_argument().is_some_and(|other| HALVES.has(other.spelling())) && casts_to_parameter() {
        pass.report(&BEHAVES_DIFFERENTLY, token, "HIP has no cast between bfloat16 and half".into())
            .help(Some("if this template casts one to the other, go through float"));
    }
}
