//! A few constants have their counterpart in another enum, where the same number means something else.

use crate::model::Use;
use crate::rules::common::lints::CALL_SHAPE;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::table::names::FOREIGN_CONSTANTS;

pub static RULE: Rule = Rule::new(Phase::Check, &[Trigger::Name(&FOREIGN_CONSTANTS, check)]).reports(&[&CALL_SHAPE]);

fn check(pass: &mut Pass, Use { token, row }: Use) {
    let before = token.qualifier().map_or(token, |scope| scope.first()).previous();
    let is_argument = before.is_any(b"(,") && token.next().is_any(b",)") && token.enclosing_call().is_some();
    let is_for_field = before.is_any(b"=") && before.previous().is_member_access();
    if let Some(to) = row.to.as_ref().filter(|_| !is_argument && !is_for_field) {
        let message = format!("`{}` becomes `{to}`, which is in another enum", token.shown());
        pass.report(&CALL_SHAPE, token, message).help =
            "name it in the call that takes it, or leave this use out under a test of the vendor's macro".into();
    }
}
