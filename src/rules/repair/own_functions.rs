//! A function may have the name of a struct or an enum, such as `cudaError`. A toolkit's macro for that name is in its way.

use crate::model::Message;
use crate::rules::common::{Intent, Pass, Phase, Rule, Step, Trigger};
use crate::syntax::Token;
use crate::table::Kind;

pub static RULE: Rule = Rule::new(Phase::Structure, &[Trigger::Message(&["as different kind of symbol"], free)]);

fn free<'a>(pass: &mut Pass<'a, '_>, name: Token<'a>, _: &Message) {
    let is_types = pass.goal.table.get(name.spelling()).is_some_and(|row| row.kind == Kind::Type);
    if is_types && name.is_called() && !name.in_directive() && pass.is_first_repair(name, "a macro") {
        let mut rewrite = pass.reshape(name, "a function with the name of a vendor's type");
        rewrite.intent = Intent::Shield;
        let start = pass.file.source.line_start(name.statement().span().start);
        pass.emit(rewrite.with(Step::Insert(start, format!("#undef {}\n", name.shown()).into())));
    }
}
