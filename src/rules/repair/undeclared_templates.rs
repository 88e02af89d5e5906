//! nvcc takes the definition of a function template under a namespace's name as a new overload, if that namespace
//! declares none like it. clang wants the definition inside the namespace.

use crate::base::Vendor;
use crate::model::{ExecutionSpace, Message};
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::Token;
use std::iter::successors;

pub static RULE: Rule =
    Rule::new(Phase::Structure, &[Trigger::Message(&["does not match any declaration in namespace"], enclose)])
        .to(Vendor::Hip);

fn enclose<'a>(pass: &mut Pass<'a, '_>, name: Token<'a>, message: &Message) {
    let qualifier = successors(name.qualifier(), |it| it.first().qualifier()).last().map(|it| it.first().until(name));
    let Some((whole, qualifier)) = name.headed_function().and_then(|it| it.whole()).zip(qualifier) else { return };
    // A declaration that differs only in its execution space has a repair of its own.
    let is_new = message.declarations.is_empty() || ExecutionSpace::written_in(whole.first().until(name)).device;
    if is_new && whole.first().reads("template") && pass.is_first_repair(name, "a namespace") {
        let opening = String::from_iter(qualifier.identifiers().map(|it| format!("namespace {} {{ ", it.shown())));
        let mut rewrite = pass.reshape(name, "a template that its namespace doesn't declare");
        rewrite.wrap(whole, opening, " }".repeat(qualifier.identifiers().count()));
        rewrite.replace_bytes(qualifier.span().start..name.span().start, "");
        pass.emit(rewrite);
    }
}
