//! `kernel<<<...>>>(...)` on its way to HIP.

use super::Rule;
use crate::base::Severity;
use crate::base::Vendor;
use crate::lower::options::LaunchStyle;
use crate::model::Pass;
use crate::syntax::launches::Launch;
use crate::syntax::{Source, Tokens, before};

pub static LAUNCH_SYNTAX: Rule = Rule {
    name: "launch-syntax",
    severity: Severity::Error,
    help: "write the launch out in one statement",
    explanation: "gpuport can't find the parts of this launch, and leaves it as it is.",
    example: Some((Vendor::Hip, "void run() { step<< <1, 32; }")),
};

pub fn convert_all(pass: &mut Pass) {
    let (source, unit) = (pass.source, pass.unit);
    if pass.options.target != Vendor::Hip {
        return;
    }
    for &open in unit.launches.iter().filter(|&&open| !unit.status(open).is_foreign) {
        let Some(launch) = source.launch(open) else {
            if is_spaced(source, open) {
                pass.report(&LAUNCH_SYNTAX, open, "this launch has no closing `>>>`".into());
            }
            continue;
        };
        if is_spaced(source, open) || is_spaced(source, launch.close) {
            pass.note_edit(open, "blanks inside a launch's brackets");
        }
        if pass.options.launch != LaunchStyle::Ggl || !write_macro(pass, &launch) {
            close_up(pass, open, "<<<");
            close_up(pass, launch.close, ">>>");
        }
    }
}

fn is_spaced(source: &Source, first: usize) -> bool {
    source.span_of(&(first..first + 3)).len() > 3
}

/// Writes `text` for three brackets. Comments and line breaks between them stay.
fn close_up(pass: &mut Pass, first: usize, text: &str) {
    let span = pass.source.span_of(&(first..first + 3));
    if pass.source.text[span.clone()].iter().all(|byte| b"<> \t".contains(byte)) {
        return pass.edit(span, text);
    }
    pass.edit(pass.source.span(first), text);
    (first + 1..first + 3).for_each(|at| pass.edit(pass.source.span(at), ""));
}

/// Whether the preprocessor would split these tokens into several arguments.
pub fn has_bare_comma(source: &Source, tokens: &Tokens) -> bool {
    let past_parentheses = |&at: &usize| Some(if source.is(at, b'(') { source.skip(at) } else { at + 1 });
    std::iter::successors(Some(tokens.start), past_parentheses)
        .take_while(|&at| at < tokens.end)
        .any(|at| source.is(at, b','))
}

/// Returns false for a launch that the macro can't express, which keeps its brackets.
fn write_macro(pass: &mut Pass, launch: &Launch) -> bool {
    let source = pass.source;
    let configuration = source.split_as_call(launch.configuration());
    let call = launch.close + 3;
    let (Some(start), Some(end)) = (source.postfix_start(before(launch.open)), source.closer(call)) else {
        return false;
    };
    // The macro is a statement.
    let in_expression =
        source.parent(start).is_some_and(|open| !source.is(open, b'{')) || source.is_any(end + 1, b",:");
    let hides_parts = launch.configuration().any(|at| source.is_variadic(at))
        || (start..end).any(|at| source.in_directive(at) != source.in_directive(start));
    let may_be_empty = end == call + 2 && source.is_variadic(call + 1);
    if !source.is(call, b'(') || !(2..=4).contains(&configuration.len()) || in_expression || hides_parts {
        return false;
    }
    let is_wrapped = has_bare_comma(source, &(start..launch.open));
    pass.insert_before(start, if is_wrapped { "hipLaunchKernelGGL(HIP_KERNEL_NAME(" } else { "hipLaunchKernelGGL(" });
    let is_followed_by_space = |at: usize| source.text.get(source.span(at).end).is_some_and(u8::is_ascii_whitespace);
    let comma = |at: usize| if is_followed_by_space(at) { "," } else { ", " };
    close_up(pass, launch.open, &format!("{}{}", if is_wrapped { ")" } else { "" }, comma(launch.open + 2)));
    for part in configuration.iter().filter(|part| has_bare_comma(source, part)) {
        pass.insert_before(part.start, "(");
        pass.insert_after(part.end - 1, ")");
    }
    close_up(pass, launch.close, &", 0".repeat(4 - configuration.len()));
    pass.edit(
        source.span(call),
        if end == call + 1 {
            ""
        } else if may_be_empty {
            ", ##"
        } else {
            comma(call)
        },
    );
    true
}
