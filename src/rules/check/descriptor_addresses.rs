//! hipBLASLt has no descriptors on the stack. A helper makes one only where it is given the variable's address itself.

use crate::base::Vendor;
use crate::model::Use;
use crate::rules::common::lints::CALL_SHAPE;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::table::names::Names;

pub static RULE: Rule = Rule::new(Phase::Check, &[Trigger::Name(&Names::new(&["cublasLt*Init"]), check)])
    .to(Vendor::Hip)
    .reports(&[&CALL_SHAPE]);

fn check(pass: &mut Pass, Use { token, row }: Use) {
    if row.support.is_some() && token.first_argument().is_none_or(|first| !first.first().is_any(b"&")) {
        let finding = pass.report(&CALL_SHAPE, token, format!("`{}` needs `&` and the variable here", token.shown()));
        finding.help =
            "pass the descriptor's address in the call, or make the descriptor with the Create function".into();
    }
}
