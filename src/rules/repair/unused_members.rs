//! nvcc looks a member up only when its template is instantiated, so a function that nobody uses may name one that
//! doesn't exist. An operator on the object makes clang wait too.

use crate::base::Vendor;
use crate::model::Message;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::Token;

pub static RULE: Rule = Rule::new(Phase::Structure, &[Trigger::Message(&["no member named"], defer)]).to(Vendor::Hip);

fn defer<'a>(pass: &mut Pass<'a, '_>, member: Token<'a>, message: &Message) {
    let is_in_definition = member.is_in_template() && !message.context.contains("in instantiation of");
    let Some(object) = member.receiver().filter(|_| is_in_definition && message.text.ends_with(">'")) else { return };
    let is_name = object.is_identifier() && !object.is_member_access() && !object.is_qualified();
    if is_name && pass.is_first_repair(member, "a member") {
        let mut rewrite = pass.reshape(member, "a member that no instance of its template uses");
        rewrite.wrap(object.alone(), if member.follows_dot() { "(*&" } else { "(&*" }, ")");
        pass.emit(rewrite);
    }
}
