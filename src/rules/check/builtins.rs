use crate::rules::common::lints::INLINE_ASSEMBLY;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::Token;
use crate::table::names::BUILTINS;

pub static RULE: Rule = Rule::new(Phase::Check, &[Trigger::SourceIdentifier(|source| BUILTINS.of(source), check)])
    .reports(&[&INLINE_ASSEMBLY]);

fn check(pass: &mut Pass, name: Token) {
    let is_tested = name.directive().is_some_and(|line| line.is_condition());
    if !is_tested && pass.goal.table.get(name.spelling()).is_none() {
        pass.report(&INLINE_ASSEMBLY, name, format!("`{}` is a builtin that {} lacks", name.shown(), pass.goal.target));
    }
}
