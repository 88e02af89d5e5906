//! A name of the vendor's may have passed for the project's own, as when a branch that the build skips defines it, or may
//! come from a macro that pastes it. A compiler that misses the name shows that it is the vendor's.

use crate::model::{Message, Use};
use crate::rules::common::{Intent, Pass, Phase, Rule, Trigger, rename::rename};
use crate::syntax::Token;
use crate::table::Kind;

pub static RULE: Rule = Rule::new(
    Phase::Structure,
    &[
        Trigger::Message(&["undeclared identifier", "unknown type name", "is undefined", "was not declared"], supply),
        Trigger::Message(&["file not found", "No such file"], supply_header),
    ],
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

/// A toolkit has only the headers of the branches that its target seemed to take.
fn supply_header<'a>(pass: &mut Pass<'a, '_>, token: Token<'a>, _: &Message) {
    let include = pass.file.source.includes().find(|it| it.name.at == token.at);
    let row = include
        .and_then(|it| pass.goal.table.header(it.path()))
        .filter(|row| row.to.is_some() || row.support.is_some());
    if let Some(row) = row.filter(|_| pass.file.status(token.at).is_foreign) {
        pass.emit(pass.rewrite(token, Intent::Include(row)));
    }
}
