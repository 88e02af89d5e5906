//! Adapters make the changes that a call needs besides its new name.

use super::lints::CALL_SHAPE;
use super::{Part, Pass, Rewrite, code};
use crate::base::{Finding, Language, Severity, Vendor, map_identifiers};
use crate::syntax::{Expr, Form, Node, Token};
use crate::table::names::DEVICE_POINTER;
use crate::table::support::{self, Helper, SupportHeader};
use crate::table::{Adapter, DRIVER_CALLS, Kind, Parameter, Row, Signature, forwarding_call, wider_type};

const DRIVER_CALL: Helper = support::DRIVER_CALLS.helper(DRIVER_CALLS.1);

/// This adapts the call at the rewrite's token. If the name must stay, it reports why and returns false.
pub fn adapt<'a>(
    pass: &Pass,
    rewrite: &mut Rewrite<'a>,
    general: &Row,
    row: &Row,
    arguments: Option<&[Expr<'a>]>,
) -> bool {
    let name = rewrite.token;
    let Some((arguments, call)) = arguments.and_then(|arguments| Some((arguments, name.call()?))) else {
        return adapt_blindly(rewrite, general);
    };
    // The built-in rows also adapt arguments that have defaults.
    let missing =
        row.adapt.iter().filter_map(Adapter::position).find(|&position| general.is_users && position > arguments.len());
    let missing = missing.map(|position| format!("has no argument {position}, which its row adapts"));
    if let Some(obstacle) =
        missing.or_else(|| row.adapt.iter().find_map(|adapter| obstacle(pass, row, adapter, arguments)))
    {
        rewrite.report(&CALL_SHAPE, format!("`{}` {obstacle}", name.shown()));
        return false;
    }
    let argument = |position: &usize| arguments.get(position - 1).copied();
    // A cast encloses the function that the same argument goes through.
    for adapter in &row.adapt {
        if let Adapter::Cast { cast, r#type } = adapter {
            argument(cast).into_iter().for_each(|value| rewrite.cast(value, r#type));
        }
    }
    for adapter in &row.adapt {
        match adapter {
            Adapter::Wrap { wrap, function } => {
                if let Some(value) = argument(wrap).filter(|value| !value.is_empty()) {
                    rewrite.wrap(*value, code![Part::counterpart(function), "("], ")");
                }
            }
            Adapter::Insert { only_in_c: true, .. } if pass.file.language != Language::C => {}
            Adapter::Insert { insert, text, .. } => match argument(insert) {
                Some(next) => rewrite.insert_before(next.first(), code![Part::Api(text.clone()), ", "]),
                None if arguments.is_empty() => rewrite.insert_before(call.close(), Part::Api(text.clone())),
                None => rewrite.insert_after(call.inside.last(), code![", ", Part::Api(text.clone())]),
            },
            Adapter::Drop { drop, .. } => drop_argument(rewrite, arguments, drop - 1),
            Adapter::Result { .. } if rewrite.support == Some(DRIVER_CALL.header) => {
                rewrite.call(DRIVER_CALL, *call.whole())
            }
            Adapter::Result { result } if !call.discards_result() => {
                rewrite.prefix(*call.whole(), code!["(", Part::Api(result.clone()), ")"])
            }
            Adapter::Cast { .. } | Adapter::Result { .. } => {}
        }
    }
    true
}

/// This converts a function passed as a value if its counterpart has another type. Otherwise it returns false.
pub fn as_value<'a>(pass: &Pass, rewrite: &mut Rewrite<'a>, row: &'a Row) -> bool {
    let name = rewrite.token;

    // A macro that gets the name may call it, paste it or print it.
    let is_macro = |callee: Token| {
        callee.is_identifier() && !callee.spelling().iter().any(u8::is_ascii_lowercase) || callee.reads("decltype")
    };
    let differs = row.overloaded
        || !row.adapt.is_empty()
        || row.calls.iter().any(|call| call.to != row.to || !call.adapt.is_empty());
    if !differs
        || name.call().is_some()
        || name.in_directive()
        || name.enclosing_call().is_some_and(is_macro)
        || pass.model.context.role.is_compiled_as_c
    {
        return false;
    }
    let address = |it: Node<'a>| it.user().filter(|_| matches!(it.operation(), Some(("&", None)))).unwrap_or(it);
    let is_listed =
        |it: &Node| it.destination().is_some() || it.user().is_some_and(|list| matches!(list.form(), Form::List));
    let Some(value) = name.expression().map(address).filter(is_listed) else { return false };
    // A stand-in has an overload for each signature and arity. A pointer's type picks one, and `auto` can't.
    let forms: usize = row.signatures().filter(Signature::is_spellable).map(|it| it.arities().count()).sum();
    let is_deduced = name.statement_so_far().has_identifier("auto") || value.is_argument();
    let message = format!("`{}` has no one function in {}", name.shown(), pass.goal.target);
    let error = Finding {
        help: "pass a lambda that calls it".into(),
        ..pass.model.finding(&CALL_SHAPE, name.alone(), message)
    };
    let Some((lambda, support)) = lambda(pass, row) else {
        rewrite.findings.push(error);
        return true;
    };
    let is_ambiguous = forms != 1 && is_deduced || row.overloaded && row.support.is_some() && row.adapt.is_empty();
    (rewrite.support, rewrite.if_bridged) = (rewrite.support.or(support), is_ambiguous.then(|| error.into()));
    rewrite.replace_bytes(value.tokens().span(), Part::Api(lambda));
    true
}

/// The lambda has the function's signature and calls its counterpart. It comes with any support header that it needs.
fn lambda(pass: &Pass, row: &Row) -> Option<(String, Option<SupportHeader>)> {
    let signature = row.signatures().find(|it| !it.is_template && it.is_spellable())?;
    let count = signature.parameters.len();
    let chosen = row.for_call(count, |index, r#type| signature.parameters[index].r#type.contains(r#type));
    let drops = chosen.adapt.iter().any(|adapter| matches!(adapter, Adapter::Drop { .. }));
    // A helper that serves some constants alone must be chosen by the call.
    let depends_on_values =
        chosen.support.is_none() && row.calls.iter().any(|call| call.support.is_some() && call.args == Some(count));
    let call = forwarding_call(row, chosen, &signature, count).filter(|_| !drops && !depends_on_values)?;
    let converted = |ident: &str| pass.goal.table.get(ident.as_bytes()).filter(|it| it.kind == Kind::Type)?.to.clone();
    let declared = |(index, it): (usize, &Parameter)| {
        format!(
            "{} a{}",
            wider_type(chosen, it).map_or_else(|| map_identifiers(it.r#type, converted), String::from),
            index + 1
        )
    };
    let parameters = Vec::from_iter(signature.parameters.iter().enumerate().map(declared)).join(", ");
    let result = map_identifiers(signature.result, converted);
    Some((format!("+[]({parameters}) -> {result} {{ return {call}; }}"), chosen.support_header()))
}

/// Where the arguments are hidden, a use is safe if a wrong guess can only fail to compile or changes nothing.
fn adapt_blindly(rewrite: &mut Rewrite, row: &Row) -> bool {
    if row.adapt.is_empty() && row.calls.is_empty() || row.is_plain_rename() {
        return true;
    }
    let message = format!("`{}` needs its arguments adapted, and they aren't written here", rewrite.token.shown());
    let only_casts = row.adapt.iter().all(|adapter| matches!(adapter, Adapter::Cast { .. } | Adapter::Result { .. }));
    let finding = rewrite.report(&CALL_SHAPE, message);
    if only_casts {
        finding.severity = Severity::Warning;
    }
    only_casts
}

fn obstacle(pass: &Pass, row: &Row, adapter: &Adapter, arguments: &[Expr]) -> Option<String> {
    // Default arguments follow one another.
    let added = row
        .adapt
        .iter()
        .filter(|other| matches!(other, Adapter::Insert { insert, .. } if *insert > arguments.len()))
        .count();
    match adapter {
        Adapter::Insert { insert, .. } if *insert > arguments.len() + added => {
            Some("has fewer arguments than expected".into())
        }
        Adapter::Drop { drop, value } => {
            let text = arguments.get(drop - 1)?.text();
            let is_harmless = match value {
                Some(value) => text.eq_ignore_ascii_case(value.as_bytes()),
                None => matches!(text, b"0" | b"NULL" | b"nullptr"),
            };
            (!is_harmless).then(|| format!("has an argument {drop} that {} has no place for", pass.goal.target))
        }
        _ => None,
    }
}

fn drop_argument(rewrite: &mut Rewrite, arguments: &[Expr], index: usize) {
    let Some(argument) = arguments.get(index) else { return };
    if arguments.len() > 1 {
        rewrite.replace(arguments[index.saturating_sub(1)].following(), "");
    }
    rewrite.remove_last(**argument);
}

/// CUDA's runtime takes real pointers, so the device pointers that a call passes to it need casts.
pub fn cast_device_pointers(pass: &Pass, rewrite: &mut Rewrite, row: &Row) {
    let model = pass.model;
    if model.goal.target != Vendor::Cuda
        || !row.adapt.is_empty()
        || row.support.is_some()
        || !model.has_device_pointers()
    {
        return;
    }
    let Some((signature, arguments)) = row.signatures().next().zip(rewrite.token.arguments()) else { return };
    for (parameter, argument) in signature.parameters.iter().zip(arguments) {
        let value = argument.without_address();
        let is_cast = argument.cast_type().is_some_and(|to| DEVICE_POINTER.hip.has(to.first().spelling()));
        if parameter.r#type.contains("void *")
            && (is_cast || value.is_postfix() && model.is_device_pointer(value.last()))
        {
            rewrite.cast(argument, parameter.r#type);
        }
    }
}
