//! A library's header may call a function that the target lacks, in a template or an inline function that nobody uses.

use crate::base::Vendor;
use crate::model::Message;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::Token;
use crate::table::Kind;
use crate::table::support::{Helper, UNREACHED};

pub static RULE: Rule =
    Rule::new(Phase::Structure, &[Trigger::Message(&["undeclared identifier", "declaration of"], defer)])
        .to(Vendor::Hip);

const UNREACHED_CALL: Helper = UNREACHED.helper("gpuportUnreached");

/// No file of the user's gets this edit, since the function is gone from the result.
fn defer<'a>(pass: &mut Pass<'a, '_>, name: Token<'a>, _: &Message) {
    let is_missing =
        pass.goal.table.get(name.spelling()).is_some_and(|it| it.kind == Kind::Function && it.to.is_none());
    if is_missing
        && name.is_called()
        && pass.model.context.surroundings.is_one_unit
        && pass.is_first_repair(name, "a call")
    {
        let mut rewrite = pass.reshape(name, "a call that nothing reaches");
        rewrite.support = Some(UNREACHED_CALL.header);
        rewrite.replace(name, UNREACHED_CALL);
        pass.emit(rewrite);
    }
}
