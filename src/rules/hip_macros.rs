//! HIP's macros for launches, names and shared memory, which CUDA has as syntax.

use super::launches::has_bare_comma;
use super::names;
use crate::model::{Hit, Meaning, Pass};
use crate::syntax::{Source, TokenKind, Tokens, before};

pub fn unfold<'a>(pass: &mut Pass<'a>, hit: Hit<'a>) {
    let (source, at) = (pass.source, hit.at);
    // Every header in HIP's names has these macros.
    if pass.meaning(hit) != Meaning::Vendors || pass.options.purpose == crate::lower::options::Purpose::Header {
        return;
    }
    let inside = source.closer(at + 1).filter(|_| source.is(at + 1, b'(')).map(|close| at + 2..close);
    let unfolded = inside.is_some_and(|inside| match source.spelling(at) {
        b"hipLaunchKernelGGL" => unfold_launch(pass, at, inside),
        b"HIP_DYNAMIC_SHARED" => unfold_shared(pass, at, inside),
        _ => unwrap(pass, at, inside),
    });
    if !unfolded {
        names::rewrite(pass, at, hit.row);
    }
}

/// The parts of a launch macro's call, if the first five are written out.
fn launch_parts(source: &Source, inside: Tokens) -> Option<Vec<Tokens>> {
    let parts = source.split_as_call(inside);
    let is_hidden = |at: usize| source.is_variadic(at) || source.kind(at) == TokenKind::DirectiveStart;
    let is_written = |part: &Tokens| !part.is_empty() && !source.outer(part.clone()).any(is_hidden);
    (parts.len() >= 5 && parts[..5].iter().all(is_written)).then_some(parts)
}

fn unfold_launch(pass: &mut Pass, name: usize, inside: Tokens) -> bool {
    let source = pass.source;
    let Some(parts) = launch_parts(source, inside.clone()) else { return false };
    // Inside another macro's argument, the launch's commas would split that argument.
    let is_argument = source.parent(name).is_some_and(|open| source.is(open, b'('))
        || source.ancestors(name).any(|open| source.is(open, b'(') && is_macro_name(source.spelling(before(open))));
    let kernel = &parts[0];
    let is_operand = source.postfix_start(kernel.end - 1) == Some(kernel.start);
    pass.edit(source.span(name), "");
    pass.replace_spaced(name + 1, &"(".repeat(usize::from(is_argument) + usize::from(!is_operand)));
    pass.replace_spaced(kernel.end, if is_operand { "<<<" } else { ")<<<" });
    match parts.get(5) {
        Some(first) => {
            pass.replace_spaced(parts[4].end, ">>>(");
            if source.kind(first.start) == TokenKind::Paste {
                pass.replace_spaced(first.start, "");
            }
        }
        None => pass.insert_before(inside.end, ">>>("),
    }
    if is_argument {
        pass.insert_after(inside.end, ")");
    }
    true
}

fn is_macro_name(word: &[u8]) -> bool {
    word.len() > 1 && word[0].is_ascii_uppercase() && !word.iter().any(u8::is_ascii_lowercase)
}

/// Leaves only the argument of `HIP_KERNEL_NAME` or `HIP_SYMBOL`.
fn unwrap(pass: &mut Pass, name: usize, inside: Tokens) -> bool {
    let source = pass.source;
    let outer = name.wrapping_sub(2);
    let is_launched = source.spelling(outer) == b"hipLaunchKernelGGL"
        && source.call_parentheses(outer).and_then(|call| launch_parts(source, call)).is_some();
    let may_have_commas = has_bare_comma(source, &inside) || inside.clone().any(|at| source.is_variadic(at));
    pass.edit(source.span(name), "");
    if is_launched || !may_have_commas || source.is(inside.end + 1, b'<') {
        pass.edit(source.span(name + 1), "");
        pass.edit(source.span(inside.end), "");
    }
    true
}

fn unfold_shared(pass: &mut Pass, name: usize, inside: Tokens) -> bool {
    let source = pass.source;
    let [of, _] = &source.split_as_macro(inside.clone())[..] else { return false };
    pass.edit(source.span(name), "extern __shared__");
    pass.replace_spaced(name + 1, " ");
    pass.replace_spaced(of.end, " ");
    pass.edit(source.span(inside.end), if source.is(inside.end + 1, b';') { "[]" } else { "[];" });
    true
}
