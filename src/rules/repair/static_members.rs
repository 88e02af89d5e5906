//! nvcc reads a static member through any object in a constant expression. clang refuses an object that `this` leads to.

use crate::base::Vendor;
use crate::model::Message;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::Token;

pub static RULE: Rule =
    Rule::new(Phase::Structure, &[Trigger::Message(&["implicit use of 'this' pointer"], name_class)]).to(Vendor::Hip);

const WHAT: &str = "a static member that is read through an object";

/// If the member isn't static, the line still fails and the repair is dropped.
fn name_class<'a>(pass: &mut Pass<'a, '_>, object: Token<'a>, _: &Message) {
    if let Some(member) = object.member().filter(|_| object.is_identifier() && pass.is_first_repair(object, WHAT)) {
        let mut rewrite = pass.reshape(object, WHAT);
        rewrite.replace_bytes(object.until(member).span(), format!("decltype({})::", object.shown()));
        pass.emit(rewrite);
    }
}
