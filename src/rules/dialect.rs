//! What one compiler takes or supplies, and the other doesn't.

use super::names::require_or_report;
use super::placement;
use crate::base::Vendor;
use crate::base::language::Language;
use crate::model::Pass;
use crate::syntax::control::size_of;
use crate::syntax::scopes::Scope;
use crate::syntax::{TokenKind, Tokens, before};

/// The C headers that one vendor's runtime brings and the other's doesn't, each with the headers that bring it too.
pub const IMPLICIT_HEADERS: [(&str, &[&str]); 5] = [
    ("math.h", &[]),
    ("string.h", &["cstring", "memory.h", "bits/stdc++.h"]),
    ("stdio.h", &["cstdio", "iostream", "string", "fstream", "sstream", "random", "bits/stdc++.h"]),
    ("stdint.h", &["cstdint", "inttypes.h", "cinttypes", "chrono", "random", "thread", "cuda.h", "bits/stdc++.h"]),
    ("assert.h", &["cassert", "bits/stdc++.h"]),
];

pub fn add_implicit_headers(pass: &mut Pass) {
    let (context, options) = (pass.context, pass.options);
    // Going to CUDA they came with HIP's header, so a file that is converted has had them added.
    let had_them = if options.target == Vendor::Hip {
        pass.unit.language == Language::Kernel && !context.is_included
    } else {
        !context.is_included && !context.vendor_headers.is_empty()
    };
    for (header, _) in IMPLICIT_HEADERS
        .iter()
        .filter(|(header, _)| had_them && options.table.target_header_set(header) & context.unmet_needs != 0)
    {
        placement::add_at_top(pass, &format!("#include <{header}>"), &(pass.source.len()..pass.source.len()));
    }
}

/// The project's function must win where HIP has one with the same parameters, and CUDA hasn't.
pub fn prefer_own_function(pass: &mut Pass, at: usize) {
    let source = pass.source;
    if !source.is(at + 1, b'(')
        || !(source.is_word(before(at)) || source.is(before(at), b'&'))
        || source.spelling(before(at)) == b"return"
        || source.parent(at).is_some()
        || source.in_directive(at)
    {
        return;
    }
    let head = source.head(at);
    let is_template = head.start > source.statement_start(at);
    let first_is_number = (at + 2..at + 5).any(|word| {
        size_of(source.spelling(word)).is_some() && !crate::syntax::control::is_vector_type(source.spelling(word))
    });
    let clashes = if source.spelling(at).starts_with(b"atomic") { first_is_number } else { is_template };
    let has = |word: &[u8]| head.clone().any(|at| source.spelling(at) == word);
    if clashes
        && has(b"__device__")
        && !has(b"GPUPORT_PREFERRED")
        && source.scope_at(at) == Scope::Namespace
        && pass.unit.is_active(at)
        && require_or_report(pass, "dialect", at, "a function that HIP has too")
    {
        pass.note_edit(at, "a function that HIP has too");
        pass.insert_before(head.start, "GPUPORT_PREFERRED ");
    }
}

/// nvcc takes `Traits<T>::make<N>(...)` without the keyword `template`.
pub fn add_template_keywords(pass: &mut Pass) {
    let source = pass.source;
    if pass.options.target != Vendor::Hip || !matches!(pass.unit.language, Language::Kernel | Language::Header) {
        return;
    }
    let scopes = memchr::memmem::find_iter(source.text, ">::").map(|offset| source.token_from(offset + 1));
    for scope in scopes.filter(|&scope| {
        source.kind(scope) == TokenKind::Scope && source.is(scope + 2, b'<') && source.is(before(scope), b'>')
    }) {
        let is_call = source.template_closer(scope + 2).is_some_and(|close| source.is(close + 1, b'('));
        let (Some(open), Some(function), true) =
            (source.template_opener(scope - 1), source.function_at(scope), is_call)
        else {
            continue;
        };
        let parameters: Tokens = source.statement_start(function)..source.head(function).start;
        let is_parameter = |word: usize| {
            parameters.clone().any(|at| source.spelling(at) == source.spelling(word) && source.is_any(at + 1, b",>="))
        };
        if (open..scope).any(|word| source.is_word(word) && is_parameter(word)) && !pass.unit.status(scope).is_foreign {
            pass.note_edit(scope, "a missing `template` keyword");
            pass.insert_after(scope, "template ");
        }
    }
}

/// nvcc only warns of `register` in C++17, and hipcc stops. It means something only where `asm` names the register.
pub fn drop_register(pass: &mut Pass, at: usize) {
    let source = pass.source;
    let is_macro_name =
        source.directive_at(at).is_some_and(|line| source.define(line).is_none_or(|define| at < define.body.start));
    let names_register =
        || source.outer(at..source.statement_end(at)).any(|word| super::assembly::is_keyword(source.spelling(word)));
    if pass.context.is_in_gpu_unit && !is_macro_name && pass.unit.is_active(at) && !names_register() {
        pass.note_edit(at, "`register`, which C++17 lacks");
        pass.replace_spaced(at, "");
    }
}
