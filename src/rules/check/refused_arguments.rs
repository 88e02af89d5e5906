//! NVIDIA's libraries take some arguments that AMD's refuse.

use crate::base::Vendor;
use crate::model::Use;
use crate::rules::common::lints::REFUSED_WHEN_RUN;
use crate::rules::common::{MOST_USES, Pass, Phase, Rule, Trigger};
use crate::syntax::{Expr, Token};
use crate::table::Kind;
use crate::table::facts::REFUSED_ARGUMENT;
use bstr::ByteSlice;

pub static RULE: Rule =
    Rule::new(Phase::Check, &[Trigger::Row(&[Kind::Function], check)]).to(Vendor::Hip).reports(&[&REFUSED_WHEN_RUN]);

fn check<'a>(pass: &mut Pass<'a, '_>, Use { token, row }: Use<'a>) {
    for refused in REFUSED_ARGUMENT.iter().filter(|refused| refused.functions.has(&row.name)) {
        let position =
            row.signatures().find_map(|it| it.parameters.iter().position(|it| refused.parameters.has(it.name)));
        let Some(argument) = position.and_then(|position| token.arguments()?.get(position).copied()) else { continue };
        let mut values = values_of(pass, argument).into_iter().filter(|value| value.len() == 1);
        if let Some(value) = values.find(|value| refused.values.has(value.text())) {
            let message = format!("HIP refuses `{}` with `{}` here", token.shown(), value.text().as_bstr());
            pass.report(&REFUSED_WHEN_RUN, argument.first(), message).help = refused.help.into();
        }
    }
}

/// The list has the argument and, for a descriptor, the data types that it is created with.
fn values_of<'a>(pass: &Pass<'a, '_>, argument: Expr<'a>) -> Vec<Expr<'a>> {
    let file = pass.file;
    let given = |name: Token<'a>| {
        let creator = name.enclosing_call().filter(|it| it.spelling().contains_str("Create"))?;
        let (row, arguments) = (pass.goal.table.get(creator.spelling())?, creator.arguments()?);
        let position = row.signatures().next()?.parameters.iter().position(|it| it.r#type.contains("DataType"))?;
        arguments
            .get(position)
            .copied()
            .filter(|_| file.resolve(name).map(|it| it.at) == file.resolve(argument.last()).map(|it| it.at))
    };
    let types = file.occurrences(argument.last().spelling()).take(MOST_USES).filter_map(given);
    let is_constant = |value: &Expr| pass.goal.table.get(value.text()).is_some();
    let followed = |value: Expr<'a>| file.initial_value(value.first()).filter(is_constant).unwrap_or(value);
    types.chain([argument]).map(followed).collect()
}
