//! In relocatable code, hipcc loses a file's private device variable if a kernel names it before the host does. The
//! attribute `used` keeps each that the host reaches by its symbol.

use crate::base::Vendor;
use crate::model::Use;
use crate::rules::common::{Pass, Phase, Rule, Wake};
use crate::syntax::Token;
use crate::table::Kind;
use crate::table::names::SYMBOL_FUNCTIONS;
use std::collections::BTreeMap;

pub static RULE: Rule = Rule {
    phase: Phase::Structure,
    target: Some(Vendor::Hip),
    wakes: &[Wake::Rows(&[Kind::Function], keep)],
    reports: &[],
};

fn keep<'a>(pass: &mut Pass<'a, '_>, functions: &[Use<'a>]) {
    let unit = pass.unit;
    if !pass.model.context.surroundings.is_separable {
        return;
    }
    let calls = functions.iter().filter(|used| SYMBOL_FUNCTIONS.has(used.name()));
    let words = calls.filter_map(|used| used.token.arguments()).flatten().map(|argument| argument.last());
    let variables = words.filter(|word| word.is_word()).filter_map(|word| unit.resolve(word));
    let names = variables.filter(|declared| declared.visible.is_none()).map(|declared| unit.source.token(declared.at));
    let statements = names.filter(|&name| is_private(name)).map(Token::statement);
    for statement in BTreeMap::from_iter(statements.map(|statement| (statement.first().at, statement))).into_values() {
        if !statement.first().reads("template") && unit.is_live(statement.first()) {
            let mut rewrite =
                pass.reshape(statement.first(), "a private device variable, which hipcc drops from relocatable code");
            rewrite.prefix(statement, "__attribute__((used)) ");
            pass.emit(rewrite);
        }
    }
}

fn is_private(name: Token) -> bool {
    let has = |word| name.statement_so_far().has_word(word);
    (has("static") || name.is_in_anonymous_namespace()) && (has("__constant__") || has("__device__")) && !has("used")
}
