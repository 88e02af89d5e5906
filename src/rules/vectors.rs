//! Vector types. HIP's have operators and constructors, and CUDA's are plain structs.

use super::names::require_or_report;
use crate::base::Vendor;
use crate::model::Pass;
use crate::model::project::OwnName;
use crate::syntax::control::is_vector_type;
use crate::syntax::{TokenKind, Tokens, before};

/// The vector type that a word names, itself or through an alias.
fn vector_named<'a>(pass: &Pass<'a>, at: usize) -> Option<&'a [u8]> {
    let word = pass.source.spelling(at);
    let named = pass.context.typed_names.get(word).map_or(word, |aliased| aliased);
    // The GPU compiler has the global name already, so the project's type of that name is for other builds.
    let is_shadowed = |all: &Vec<OwnName>| !pass.context.is_in_gpu_unit || all.iter().any(|own| own.owner.is_some());
    (is_vector_type(named) && !pass.context.own_names.get(named).is_some_and(is_shadowed)).then_some(named)
}

pub fn convert(pass: &mut Pass) {
    let (source, unit) = (pass.source, pass.unit);
    for at in unit.live_hits().map(|hit| hit.at) {
        match (source.spelling(at), pass.options.target) {
            (b"operator", Vendor::Hip) => prefer_own_operator(pass, at),
            (name, Vendor::Hip) if (name == b"dim3" || vector_named(pass, at).is_some()) && narrows(pass, at) => {
                require_or_report(pass, "dialect", at, "a value that braces narrow");
            }
            (name, Vendor::Cuda) if is_vector_type(name) && vector_named(pass, at).is_some() => {
                convert_construction(pass, at);
                if !pass
                    .support
                    .get("vector_operators")
                    .is_some_and(|uses| unit.conditionals.is_unconditional(uses.start))
                    && meets_operator(pass, at)
                {
                    require_or_report(pass, "vector_operators", at, "arithmetic on vector types");
                }
            }
            _ => {}
        }
    }
}

/// A project's operator on two vectors ties with HIP's, and must win.
fn prefer_own_operator(pass: &mut Pass, keyword: usize) {
    let source = pass.source;
    let Some(open) = (keyword + 2..keyword + 5).find(|&at| source.is(at, b'(')) else { return };
    let symbol = &source.text[source.span_of(&(keyword + 1..open))];
    let has_twin = matches!(symbol, b"*" | b"/")
        || symbol.len() > 1 && symbol.ends_with(b"=") && !matches!(symbol, b"==" | b"!=" | b"<=" | b">=");
    let Some([left, right]) =
        source.call_arguments(open - 1).filter(|_| has_twin).and_then(|parts| <[Tokens; 2]>::try_from(parts).ok())
    else {
        return;
    };
    let [left, right] = [left, right].map(|parameter| parameter.into_iter().find_map(|at| vector_named(pass, at)));
    let head = source.head(keyword);
    let is_marked = head.clone().any(|at| source.spelling(at) == b"GPUPORT_PREFERRED");
    if left.is_some()
        && left == right
        && !is_marked
        && require_or_report(pass, "dialect", keyword, "an operator that HIP's vector types have too")
    {
        pass.note_edit(keyword, "an operator that HIP's vector types have too");
        pass.insert_before(head.start, "GPUPORT_PREFERRED ");
    }
}

/// Whether braces after the type at `at`, or after the name that it declares, may narrow a value.
fn narrows(pass: &Pass, at: usize) -> bool {
    let source = pass.source;
    let name_length = usize::from(source.is_word(at + 1));
    let open = at + 1 + name_length + usize::from(source.is(at + 2, b'=') && name_length == 1);
    let Some(close) = source.closer(open).filter(|_| source.is(open, b'{')) else { return false };
    let element = match source.spelling(at) {
        b"dim3" | [b'u', b'i', b'n', b't', _] => &b"unsigned"[..],
        [element @ .., _] => element,
        [] => return false,
    };
    (open + 1..close)
        .take(100)
        .filter(|&word| source.is_word(word) && !source.is_member_access(word) && !source.is_any(word + 1, b"."))
        .any(|word| {
            let declared = pass.unit.variables.resolve(source, word);
            !declared.is_some_and(|declared| {
                declared.type_text.starts_with(element)
                    || element == b"unsigned" && matches!(&declared.type_text[..], b"uint" | b"uint32_t")
            })
        })
}

/// `float4(a, b, c, d)` and `float4 v(a, b, c, d)` become calls of the maker, which both vendors have.
fn convert_construction(pass: &mut Pass, at: usize) {
    let source = pass.source;
    let name = source.shown(at);
    let is_variable = source.is_word(at + 1)
        && source.scope_at(at) == crate::syntax::scopes::Scope::Code
        && source.spelling(at + 1) != b"operator";
    let Some(arguments) = source.call_arguments(at + usize::from(is_variable)) else { return };
    if name.ends_with(&arguments.len().to_string()) && !matches!(source.spelling(before(at)), b"new" | b"operator") {
        pass.note_edit(at, "a constructor of a vector type");
        if is_variable { pass.insert_after(at + 1, format!(" = make_{name}")) } else { pass.insert_before(at, "make_") }
    }
}

/// Whether a value of the type at `at` may be an operand. Through an alias or a template, any may be.
fn meets_operator(pass: &Pass, at: usize) -> bool {
    let source = pass.source;
    let is_argument = source.is_any(before(at), b"<,")
        && source.is_any(at + 1, b">,")
        && source
            .template_opener(source.outer(at..source.len()).take(20).find(|&next| source.is(next, b'>')).unwrap_or(at))
            .is_some();
    if is_argument
        || source.in_directive(at)
        || source.spelling(before(at)) == b"typedef"
        || source.is(before(at), b'=') && source.is(at + 1, b';')
    {
        return true;
    }
    let names = source
        .outer(at + 1..source.statement_end(at))
        .take(40)
        .take_while(|&next| !source.is(next, b',') || source.parent(at).is_none_or(|open| source.is(open, b'{')));
    names
        .filter(|&name| {
            source.is_word(name)
                && source.is_any(name + 1, b"=,;[)({")
                && (name == at + 1
                    || source.is_any(before(name), b",*&")
                    || source.spelling(before(name)).starts_with(b"__r"))
        })
        .any(|name| {
            let is_indirect = source.is(before(name), b'*')
                || source.spelling(before(name)).starts_with(b"__r")
                || source.is(name + 1, b'[');
            let uses = pass.unit.variables.occurrences(source, source.spelling(name));
            uses[uses.partition_point(|&other| other <= name)..].iter().take(200).any(|&start| {
                let end =
                    source.outer(start + 1..source.len()).find(|&next| !source.is_any(next, b"[(")).unwrap_or(start);
                let is_dereferenced = source.is(before(start), b'*') && is_indirect;
                let is_value = (!is_indirect || end > start + 1 || is_dereferenced)
                    && !source.is(end, b'.')
                    && source.kind(end) != TokenKind::Arrow;
                let operator = before(start).wrapping_sub(usize::from(is_dereferenced));
                let is_comparison = source.is_any(end, b"=!") && source.is(end + 1, b'=')
                    || source.is_any(end, b"<>") && source.kind(end) == source.kind(end + 1);
                let is_compound = source.is(operator, b'=') && source.is_any(before(operator), b"+-*/%^|&=!");
                is_value
                    && (source.is_any(end, b"+-*/%^|&")
                        || is_comparison
                        || is_compound
                        || source.is_any(operator, b"+-*/%^|~"))
            })
        })
}
