//! nvcc takes a dependent name without `typename`, `template` or `this->`. clang tells where the types alone show one.

use crate::base::Vendor;
use crate::model::Message;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::Token;

pub static RULE: Rule = Rule::new(
    Phase::Structure,
    &[
        Trigger::Message(&["missing 'typename'", "did you forget 'typename'"], add_typename),
        // Without the keyword, clang reads a comparison, and then complains of its operands.
        Trigger::Message(
            &[
                "'template' keyword",
                "expected expression",
                "expected '(' for function-style cast",
                "must be called",
                "invalid operands to binary",
                "does not refer to a value",
                "missing template arguments",
                "expected unqualified-id",
                "expected ';'",
            ],
            add_template,
        ),
        Trigger::Message(&["explicit qualification required to use member"], add_this),
    ],
)
.to(Vendor::Hip);

fn add_typename<'a>(pass: &mut Pass<'a, '_>, first: Token<'a>, _: &Message) {
    insert(pass, first, "a missing `typename` keyword", "typename ");
}

fn add_template<'a>(pass: &mut Pass<'a, '_>, place: Token<'a>, _: &Message) {
    let outermost = place.enclosing_calls().last().unwrap_or(place);
    let statement =
        outermost.statement().first().at..place.statement().range().end.max(outermost.statement().range().end);
    let is_missing = |name: &Token| {
        statement.contains(&name.at)
            && (name.in_directive() || name.is_in_template() || name.statement().has_identifier("template"))
    };
    // A namespace's templates need no keyword.
    let is_scope =
        |name: &Token| name.is_qualified() && name.owner().is_some_and(|it| it.len() == 1 && it.first().reads("std"));
    for name in pass.file.source.member_templates().filter(is_missing).filter(|it| !is_scope(it)) {
        insert(pass, name, "a missing `template` keyword", "template ");
    }
}

fn add_this<'a>(pass: &mut Pass<'a, '_>, member: Token<'a>, message: &Message) {
    if message.quoted().any(|name| member.reads(name)) {
        insert(pass, member, "a member of a dependent base", "this->");
    }
}

fn insert<'a>(pass: &mut Pass<'a, '_>, name: Token<'a>, what: &'static str, text: &'static str) {
    if pass.is_first_repair(name, text) {
        let mut rewrite = pass.reshape(name, what);
        rewrite.insert_before(name, text);
        pass.emit(rewrite);
    }
}
