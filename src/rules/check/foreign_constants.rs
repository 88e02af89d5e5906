//! A few constants have their counterpart in another enum, where the same number means something else.

use crate::model::Use;
use crate::rules::common::lints::CALL_SHAPE;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::Node;
use crate::table::names::FOREIGN_CONSTANTS;

pub static RULE: Rule = Rule::new(Phase::Check, &[Trigger::Name(&FOREIGN_CONSTANTS, check)]).reports(&[&CALL_SHAPE]);

fn check(pass: &mut Pass, Use { token, row }: Use) {
    let is_for_field = |value: Node| value.destination().is_some_and(|it| it.last().is_member_access());
    let is_in_place = token.expression().is_some_and(|value| value.is_argument() || is_for_field(value));
    if let Some(to) = row.to.as_ref().filter(|_| !is_in_place) {
        let message = format!("`{}` becomes `{to}`, which is in another enum", token.shown());
        pass.report(&CALL_SHAPE, token, message).help =
            "name it in the call that takes it, or leave this use out under a test of the vendor's macro".into();
    }
}
