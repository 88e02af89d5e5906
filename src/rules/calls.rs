//! Adapters: what a call needs besides its new name. Arguments are never reprinted, so nested calls compose.

use super::Rule;
use crate::base::Severity;
use crate::base::Vendor;
use crate::base::language::Language;
use crate::model::Pass;
use crate::syntax::{Tokens, before};
use crate::table::{Adapter, Row};

pub static CALL_SHAPE: Rule = Rule {
    name: "call-shape",
    severity: Severity::Error,
    help: "call it directly, with its arguments written out, or adapt this use by hand",
    explanation: "The counterpart takes other arguments, and gpuport can't adapt this use: it isn't a call, a macro \
        hides its arguments, or it passes something that the counterpart has no place for.",
    example: Some((Vendor::Hip, "#define WAIT(...) cuStreamWaitValue32(__VA_ARGS__)")),
};

/// Adapts the call at `name`. Returns false, having reported why, if the name must stay.
pub fn adapt(pass: &mut Pass, name: usize, general: &Row, row: &Row, arguments: Option<&[Tokens]>) -> bool {
    let source = pass.source;
    let Some(arguments) = arguments else { return adapt_blindly(pass, name, general) };
    if let Some(obstacle) = row.adapt.iter().find_map(|adapter| obstacle(pass, adapter, arguments)) {
        pass.report(&CALL_SHAPE, name, format!("`{}` {obstacle}", source.shown(name)));
        return false;
    }
    for adapter in &row.adapt {
        if let Adapter::Cast { cast: position, r#type } = adapter {
            arguments.get(position - 1).into_iter().for_each(|argument| cast(pass, argument, r#type));
        }
    }
    let close = source.call_parentheses(name).map_or(name, |inside| inside.end);
    for adapter in &row.adapt {
        match adapter {
            Adapter::Cast { .. } => {}
            Adapter::Wrap { wrap, function } => {
                if let Some(argument) = arguments.get(wrap - 1).filter(|argument| !argument.is_empty()) {
                    pass.insert_before(argument.start, format!("{function}("));
                    pass.insert_after(argument.end - 1, ")");
                }
            }
            Adapter::Insert { only_in_c: true, .. } if pass.unit.language != Language::C => {}
            Adapter::Insert { insert, text, .. } => match arguments.get(insert - 1) {
                Some(next) => pass.insert_before(next.start, format!("{text}, ")),
                None if arguments.is_empty() => pass.insert_before(close, text),
                None => pass.insert_after(before(close), format!(", {text}")),
            },
            Adapter::Drop { drop, .. } => drop_argument(pass, arguments, drop - 1),
            Adapter::Result { result } => {
                let start = source.postfix_start(name).unwrap_or(name);
                if !source.discards_result(start, close) {
                    pass.insert_before(start, format!("({result})"));
                }
            }
        }
    }
    true
}

/// With the arguments out of sight, a use is safe if a wrong guess can only fail to compile or changes nothing.
fn adapt_blindly(pass: &mut Pass, name: usize, row: &Row) -> bool {
    let is_plain = row.is_plain_rename() || row.adapt.is_empty() && row.calls.is_empty();
    if !is_plain {
        let message =
            format!("`{}` needs its arguments adapted, and they aren't written here", pass.source.shown(name));
        let only_casts =
            row.adapt.iter().all(|adapter| matches!(adapter, Adapter::Cast { .. } | Adapter::Result { .. }));
        let finding = pass.report(&CALL_SHAPE, name, message);
        if only_casts {
            finding.severity = Severity::Warning;
        }
        return only_casts;
    }
    true
}

fn obstacle(pass: &Pass, adapter: &Adapter, arguments: &[Tokens]) -> Option<String> {
    match adapter {
        Adapter::Insert { insert, .. } if *insert > arguments.len() + 1 => {
            Some("has fewer arguments than expected".into())
        }
        Adapter::Drop { drop, value } => {
            let argument = arguments.get(drop - 1)?;
            let text = &pass.source.text[pass.source.span_of(argument)];
            let is_harmless = match value {
                Some(value) => text.eq_ignore_ascii_case(value.as_bytes()),
                None => matches!(text, b"0" | b"NULL" | b"nullptr"),
            };
            (!is_harmless).then(|| format!("has an argument {drop} that {} has no place for", pass.options.target))
        }
        _ => None,
    }
}

pub fn cast(pass: &mut Pass, operand: &Tokens, to: &str) {
    let source = pass.source;
    let spelled = |tokens: Tokens| tokens.flat_map(|at| source.spelling(at)).copied().collect::<Vec<_>>();
    let written = source
        .closer(operand.start)
        .filter(|&close| close + 1 < operand.end)
        .map(|close| spelled(operand.start + 1..close));
    let converted = written.as_ref().and_then(|name| pass.options.table.get(name)?.to.as_deref());
    if operand.is_empty() || converted == Some(to) || written.as_deref() == Some(to.replace(' ', "").as_bytes()) {
        return;
    }
    if source.is_cast_operand(operand) {
        pass.insert_before(operand.start, format!("({to})"));
    } else {
        pass.insert_before(operand.start, format!("({to})("));
        pass.insert_after(operand.end - 1, ")");
    }
}

fn drop_argument(pass: &mut Pass, arguments: &[Tokens], index: usize) {
    let source = pass.source;
    let Some(argument) = arguments.get(index) else { return };
    let comma = if index == 0 { argument.end } else { argument.start - 1 };
    if arguments.len() > 1 {
        pass.edit(source.span(comma), "");
    }
    let mut span = source.span_of(argument);
    span.start -= usize::from(source.text[span.start - 1] == b' ');
    pass.edit(span, "");
}
