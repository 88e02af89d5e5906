//! Device functions that both vendors have, and not for the same types.

use super::names::{BEHAVES_DIFFERENTLY, require_or_report};
use crate::model::Pass;
use crate::syntax::before;
use crate::syntax::control::{is_vector_type, size_of};

/// The last word of the type of the first variable in a call's first argument.
fn first_type(pass: &Pass, name: usize) -> Option<Vec<u8>> {
    let source = pass.source;
    let argument = source.call_arguments(name)?.into_iter().next()?;
    let declared = argument.take(40).filter(|&at| source.is_word(at)).find_map(|at| {
        let is_type = size_of(source.spelling(at)).is_some()
            || pass.options.table.get(source.spelling(at)).is_some_and(|row| row.kind == crate::table::Kind::Type);
        if is_type {
            Some(source.spelling(at).to_vec())
        } else {
            pass.unit.variables.resolve(source, at).map(|declared| declared.type_text)
        }
    })?;
    if bstr::ByteSlice::contains_str(&declared[..], "long long") {
        return Some(b"longlong".into());
    }
    Some(
        declared
            .split(|&byte| byte == b' ')
            .find(|word| *word == b"long")
            .or(declared.rsplit(|&byte| byte == b' ').next())?
            .into(),
    )
}

pub fn convert_atomic_add(pass: &mut Pass, at: usize) {
    let sees_small_floats =
        ["cuda_fp16.h", "cuda_bf16.h"].iter().any(|header| pass.context.vendor_headers.contains(*header));
    if pass.support.contains_key("atomics") && pass.unit.conditionals.is_unconditional(pass.support["atomics"].start) {
        return;
    }
    let is_small =
        |name: &[u8]| bstr::ByteSlice::contains_str(name, "half") || bstr::ByteSlice::contains_str(name, "bfloat");
    let is_special = |name: &[u8]| is_small(name) || matches!(name, b"float2" | b"float4");
    let has_special = || pass.unit.hits.iter().any(|hit| is_special(pass.source.spelling(hit.at)));
    if !sees_small_floats && !*pass.has_special_floats.get_or_init(has_special) {
        return;
    }
    let needs_help = match first_type(pass, at) {
        Some(name) if is_small(&name) => true,
        Some(name) if is_vector_type(&name) => pass
            .source
            .call_arguments(at)
            .is_some_and(|arguments| !arguments[0].clone().any(|at| pass.source.is_member_access(at))),
        Some(name) if size_of(&name).is_some() => false,
        _ => sees_small_floats && pass.options.support != crate::lower::options::Support::None,
    };
    if needs_help {
        require_or_report(pass, "atomics", at, "`atomicAdd` on this type");
    }
}

pub fn convert_first_set(pass: &mut Pass, at: usize) {
    let is_wide = pass.source.spelling(at) == b"__ffsll";
    let fits = |name: Vec<u8>| {
        if is_wide { name == b"longlong" } else { name == b"auto" || size_of(&name).is_some_and(|size| size <= 4) }
    };
    if first_type(pass, at).is_some_and(|name| !fits(name)) {
        require_or_report(pass, "intrinsics", at, "this function on this type");
    }
}

/// CUDA has these for integers only.
pub fn convert_float_atomic(pass: &mut Pass, at: usize) {
    let is_declared = || !pass.unit.variables.declarations(pass.source, pass.source.spelling(at)).is_empty();
    if first_type(pass, at).is_some_and(|name| matches!(&name[..], b"float" | b"double")) && !is_declared() {
        require_or_report(pass, "amd_builtins", at, "this atomic function on floating point");
    }
}

/// CUDA converts a bfloat16 to a half, and HIP doesn't. Only a template that takes both, and casts, shows that.
pub fn check_small_float_cast(pass: &mut Pass, at: usize) {
    let source = pass.source;
    let is_half = |at: usize| matches!(source.spelling(at), b"half" | b"__half");
    let follows_half = source.is(before(at), b',') && is_half(at.wrapping_sub(2)) && source.is(at + 1, b'>');
    let precedes_half = source.is(before(at), b'<') && source.is(at + 1, b',') && is_half(at + 2);
    let casts_to_parameter = || {
        let variables = &pass.unit.variables;
        variables.occurrences(source, b"static_cast").iter().take(200).any(|&cast| {
            let declared = variables.occurrences(source, source.spelling(cast + 2)).first();
            declared.is_some_and(|&name| matches!(source.spelling(before(name)), b"typename" | b"class"))
        })
    };
    if (follows_half || precedes_half) && casts_to_parameter() {
        pass.report(&BEHAVES_DIFFERENTLY, at, "HIP has no cast between bfloat16 and half".into())
            .help(Some("if this template casts one to the other, go through float"));
    }
}
