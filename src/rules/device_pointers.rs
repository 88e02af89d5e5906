//! The driver's device pointer is an integer in CUDA, and `void *` in HIP.

use super::calls::cast;
use crate::base::Vendor;
use crate::model::{Pass, Type};
use crate::syntax::declarations::Declaration;
use crate::syntax::{TokenKind, Tokens, before};
use crate::table::Row;

fn type_name(pass: &Pass) -> &'static [u8] {
    if pass.options.target == Vendor::Hip { b"CUdeviceptr" } else { b"hipDeviceptr_t" }
}

pub fn is_in_use(pass: &Pass) -> bool {
    let name = type_name(pass);
    pass.unit.hits.iter().any(|hit| pass.source.spelling(hit.at) == name)
        || pass.context.typed_names.values().any(|typed| **typed == *name)
}

/// Whether the expression that ends at `last` is a device pointer itself, and not an array of them or a pointer to one.
fn is_pointer(pass: &Pass, last: usize) -> bool {
    let source = pass.source;
    let is_indirect = source.is_word(last)
        && pass.unit.variables.resolve(source, last).is_some_and(|declared| {
            declared.at == last || source.is(before(declared.at), b'*') || source.is(declared.at + 1, b'[')
        });
    !is_indirect && matches!(pass.type_of(last), Type::Vendors(name) if *name == *type_name(pass))
}

/// Keeps arithmetic on device pointers legal in HIP. What it writes compiles for both vendors.
pub fn convert_arithmetic(pass: &mut Pass) {
    let source = pass.source;
    if pass.options.target != Vendor::Hip || !pass.uses_device_pointers {
        return;
    }
    for last in
        (0..source.len()).filter(|&at| (source.is_word(at) || source.is(at, b']')) && source.is_any(at + 1, b"+-%&/>|"))
    {
        let operator = last + 1;
        let is_doubled = source.kind(operator) == source.kind(operator + 1);
        if is_doubled != source.is(operator, b'>') || pass.unit.status(last).is_foreign || !is_pointer(pass, last) {
            continue;
        }
        let Some(start) = source.postfix_start(last).filter(|&start| {
            !source.is(before(start), b')')
                || !source.is_any(start.wrapping_sub(2), b"*")
                    && source.opener(start - 1) != Some(start.wrapping_sub(3))
                || is_condition(pass, start)
        }) else {
            continue;
        };
        let is_assignment = source.is(operator + 1, b'=');
        let rest = operator + 1 + usize::from(is_assignment);
        let ends_sum = |&at: &usize| source.is_any(at, b",;)]}?:=<>&|^!") || source.kind(at) == TokenKind::DirectiveEnd;
        let end = source.outer(rest..source.len()).take(400).find(ends_sum).unwrap_or(rest);
        pass.note_edit(start, "arithmetic on a device pointer");
        if !source.is_any(operator, b"+-") {
            pass.insert_before(start, "(size_t)");
        } else if is_assignment {
            let name = String::from_utf8_lossy(&source.text[source.span_of(&(start..operator))]);
            pass.edit(
                source.span_of(&(operator..rest)),
                format!("= (hipDeviceptr_t)((char *){name} {}", source.shown(operator)),
            );
            pass.insert_before(rest, "(");
            pass.insert_after(before(end), "))");
        } else if source.is(operator, b'-')
            && source.postfix_start(before(end)) == Some(rest)
            && is_pointer(pass, before(end))
        {
            [start, rest].into_iter().for_each(|operand| pass.insert_before(operand, "(size_t)"));
        } else if end > rest {
            pass.insert_before(start, "(hipDeviceptr_t)((char *)");
            pass.insert_after(end - 1, ")");
        }
    }
}

/// Casts an integer variable that is assigned to a device pointer.
pub fn convert_assignments(pass: &mut Pass) {
    let source = pass.source;
    if pass.options.target != Vendor::Hip || !pass.uses_device_pointers {
        return;
    }
    for value in source.words().map(|(at, _)| at).filter(|&at| source.is(before(at), b'=') && source.is(at + 1, b';')) {
        let (start, last) = (source.statement_start(value), value.wrapping_sub(2));
        let is_through_cast = || {
            source.is(start, b'*')
                && (start..value).take(6).any(|at| {
                    source.spelling(at) == b"CUdeviceptr" && source.is(at + 1, b'*') && source.is_any(at + 2, b">)")
                })
        };
        let is_integer = |declared: Declaration| {
            let last_word = declared.type_text.rsplit(|&byte| byte == b' ').next().unwrap_or_default();
            matches!(last_word, b"size_t" | b"uintptr_t" | b"uint64_t" | b"long")
                && !source.is(before(declared.at), b'*')
        };
        if (is_through_cast() || is_pointer(pass, last))
            && pass.unit.variables.resolve(source, value).is_some_and(is_integer)
            && !pass.unit.status(value).is_foreign
        {
            pass.note_edit(value, "an integer that is assigned to a device pointer");
            pass.insert_before(value, "(hipDeviceptr_t)");
        }
    }
}

/// Whether the parenthesis before a token ends a statement's condition, and not a cast.
fn is_condition(pass: &Pass, at: usize) -> bool {
    pass.source
        .opener(before(at))
        .is_some_and(|open| matches!(pass.source.spelling(before(open)), b"if" | b"for" | b"while"))
}

/// Casts the device pointers that a call passes to CUDA's runtime, which takes real pointers.
pub fn cast_arguments(pass: &mut Pass, name: usize, row: &Row) {
    let source = pass.source;
    if pass.options.target != Vendor::Cuda
        || !pass.uses_device_pointers
        || !row.adapt.is_empty()
        || row.support.is_some()
    {
        return;
    }
    let Some((signature, arguments)) = row.signatures().next().zip(source.call_arguments(name)) else { return };
    for (parameter, argument) in signature.parameters.iter().zip(arguments) {
        let value: Tokens = argument.start + usize::from(source.is(argument.start, b'&'))..argument.end;
        let is_plain = !value.is_empty() && source.postfix_start(value.end - 1) == Some(value.start);
        if parameter.r#type.contains("void *")
            && (is_plain && is_pointer(pass, value.end - 1) || source.spelling(argument.start + 1) == type_name(pass))
        {
            cast(pass, &argument, parameter.r#type);
        }
    }
}
