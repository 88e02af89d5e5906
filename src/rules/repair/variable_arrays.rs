//! nvcc takes first values for an array whose length is no constant, and clang doesn't.

use crate::base::Vendor;
use crate::model::Message;
use crate::rules::common::{Pass, Phase, Rule, Trigger, code};
use crate::syntax::{Form, Token, TokenRange, Variable, size_of};

pub static RULE: Rule =
    Rule::new(Phase::Structure, &[Trigger::Message(&["variable-sized object may not be initialized"], assign)])
        .to(Vendor::Hip);

fn assign<'a>(pass: &mut Pass<'a, '_>, length: Token<'a>, _: &Message) {
    let statement = length.statement_node().filter(|it| matches!(it.form(), Form::Declaration));
    // The declaration must end with the array, since statements are put after it.
    let last = statement.and_then(|it| it.declared_names().last());
    let Some(name) = last.filter(|it| it.span().start < length.span().start) else { return };
    let Some(Variable { r#type: Some(element), value: Some(list), lengths, is_pointer, .. }) = name.variable() else {
        return;
    };
    let (list, element) = (list.tokens(), element.tokens().last());
    let values = list.first().contents().map(TokenRange::split).unwrap_or_default();
    let is_zero = values.iter().all(|it| it.tokens().all(|it| it.is_any(b"{}") || it.integer() == Some(0)));
    // Zero bytes are the value of a number or a pointer, and a class may have another.
    if !(is_pointer || size_of(element.spelling()).is_some()) || !is_zero && lengths.len() > 1 {
        return;
    }
    let mut rewrite = pass.reshape(name, "first values for an array of variable length");
    let declarator =
        name.rest_of_statement().outer().take_while(|it| !it.is_any(b"={")).last().and_then(Token::contents);
    let end = declarator.map_or(name, TokenRange::following).span().end;
    let clear = code!["; __builtin_memset(", name, ", 0, sizeof ", name, ")"];
    match values.first().zip(values.last()).filter(|_| !is_zero) {
        Some((first, last)) => {
            rewrite.replace_bytes(end..first.span().start, clear);
            rewrite.replace_bytes(last.span().end..list.span().end, "");
            values.iter().enumerate().for_each(|(index, it)| {
                rewrite.prefix(**it, code![if index == 0 { "; " } else { "" }, name, format!("[{index}] = ")])
            });
        }
        None => rewrite.replace_bytes(end..list.span().end, clear),
    }
    pass.emit(rewrite);
}
