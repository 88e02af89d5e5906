//! A name of the vendor's may have passed for the project's own, as when a branch that the build skips defines it, or may
//! come from a macro that pastes it. A compiler that misses the name shows that it is the vendor's.

use crate::model::{Message, Use};
use crate::rules::common::{Intent, Pass, Phase, Rule, Trigger, rename::rename};
use crate::syntax::Token;
use crate::table::Kind;

pub static RULE: Rule = Rule::new(
    Phase::Structure,
    &[Trigger::Message(&["undeclared identifier", "unknown type name", "is undefined", "was not declared"], supply)],
);

fn supply<'a>(pass: &mut Pass<'a, '_>, token: Token<'a>, message: &Message) {
    let row = message.quoted().next().and_then(|name| pass.goal.table.get(name.as_bytes()));
    let Some(row) = row.filter(|row| row.to.is_some() && row.kind != Kind::Field) else { return };
    if token.reads(&row.name) {
        rename(pass, Use { token, row });
    } else {
        // No edit reaches a pasted name, and a toolkit can still define it.
        pass.emit(pass.rewrite(token, Intent::Use(row)));
    }
}
