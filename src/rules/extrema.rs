//! `min` and `max`, which HIP has for fewer types than CUDA, and calls with any others all the same.

use super::names::require_or_report;
use crate::model::{Hit, Meaning, Pass};
use crate::syntax::control::size_of;
use crate::syntax::declarations::Declared;
use crate::syntax::{TokenKind, Tokens, before};
use bstr::ByteSlice;

/// The type of an arithmetic expression, as far as it matters here.
#[derive(Clone, PartialEq)]
enum Number {
    Int,
    Floating,
    Named(Vec<u8>),
    Unknown,
}

impl Number {
    fn from_type(text: &[u8]) -> Number {
        match text {
            b"int" | b"int32_t" => Number::Int,
            b"float" | b"double" => Number::Floating,
            b"unsigned int" | b"uint" | b"uint32_t" => Number::Named(b"unsigned".into()),
            b"" | b"auto" => Number::Unknown,
            _ => Number::Named(text.into()),
        }
    }

    fn from_literal(text: &[u8]) -> Number {
        let marks: &[u8] = if text.starts_with(b"0x") { b".p" } else { b".eE" };
        match text.last() {
            _ if text.find_byteset(marks).is_some() => Number::Floating,
            _ if text.find_byteset(b"lL").is_some() || text.len() > 9 => Number::Unknown,
            Some(b'u' | b'U') => Number::from_type(b"unsigned"),
            _ => Number::Int,
        }
    }

    /// The type of an operation on both.
    fn with(self, other: Number) -> Number {
        match (self, other) {
            (Number::Floating, _) | (_, Number::Floating) => Number::Floating,
            (left, right) if left == right => left,
            (Number::Int, Number::Named(name)) | (Number::Named(name), Number::Int)
                if matches!(&name[..], b"unsigned" | b"size_t") =>
            {
                Number::Named(name)
            }
            _ => Number::Unknown,
        }
    }
}

pub fn convert(pass: &mut Pass, hit: Hit) {
    let (source, unit, at) = (pass.source, pass.unit, hit.at);
    let is_covered = pass.support.get("extrema").is_some_and(|uses| unit.conditionals.is_unconditional(uses.start));
    let is_call = source.function_at(at).is_some() || source.in_directive(at) || source.is(before(at), b'=');
    if is_covered
        || !pass.context.is_in_gpu_unit
        || !is_call
        || !unit.is_active(at)
        || pass.meaning(hit) != Meaning::Vendors
    {
        return;
    }
    let Some([first, second]) = source.call_arguments(at).and_then(|all| <[Tokens; 2]>::try_from(all).ok()) else {
        return;
    };
    // A project's macro that only some builds define leaves the call to the vendor in the others.
    if unit
        .variables
        .resolve(source, at)
        .is_some_and(|own| own.what == Declared::Macro && is_always_defined(pass, own.at))
    {
        return;
    }
    let is_right = match (number(pass, first, 0), number(pass, second, 0)) {
        (Number::Int, Number::Int) => true,
        _ if !pass.unit.is_in_device_code(at) => false,
        (Number::Floating, _) | (_, Number::Floating) => true,
        (first, second) => first == second && first != Number::Unknown,
    };
    if !is_right {
        require_or_report(pass, "extrema", at, &format!("`{}` on these types", source.shown(at)));
    }
}

fn is_always_defined(pass: &Pass, name: usize) -> bool {
    let conditionals = &pass.unit.conditionals;
    let defines_if_missing = |branch: usize| conditionals.branches[branch].defines_what_it_tests(pass.source);
    conditionals.is_unconditional(name) || conditionals.branch_at(name).is_some_and(defines_if_missing)
}

fn number(pass: &Pass, tokens: Tokens, depth: usize) -> Number {
    let source = pass.source;
    if depth > 6 || tokens.len() > 200 {
        return Number::Unknown;
    }
    let mut found = None;
    let mut is_cast = false;
    for at in source.outer(tokens) {
        let next = if source.is(at + 1, b'[') { source.skip(at + 1) } else { at + 1 };
        let is_owner = source.is(next, b'.') || matches!(source.kind(next), TokenKind::Arrow | TokenKind::Scope);
        let operand = match source.kind(at) {
            TokenKind::Number => Number::from_literal(source.spelling(at)),
            TokenKind::Word if !is_owner => word(pass, at, depth),
            TokenKind::Punct(b'(') if !source.is_word(before(at)) => {
                let inside = at + 1..before(source.skip(at));
                if inside.len() == 1 && size_of(source.spelling(at + 1)).is_some() {
                    is_cast = true;
                    found = Some(joined(found, Number::from_type(source.spelling(at + 1))));
                    continue;
                }
                number(pass, inside, depth + 1)
            }
            TokenKind::Punct(b'?' | b'<' | b'>' | b'=') | TokenKind::Char => Number::Unknown,
            _ => continue,
        };
        if !std::mem::take(&mut is_cast) {
            found = Some(joined(found, operand));
        }
    }
    found.unwrap_or(Number::Unknown)
}

fn joined(earlier: Option<Number>, next: Number) -> Number {
    earlier.map_or(next.clone(), |earlier| earlier.with(next))
}

/// A variable, a member, a constant or a call.
fn word(pass: &Pass, at: usize, depth: usize) -> Number {
    let source = pass.source;
    let owner = source.spelling(at.wrapping_sub(2));
    if source.is_member_access(at) && matches!(owner, b"threadIdx" | b"blockIdx" | b"blockDim" | b"gridDim") {
        return Number::from_type(b"unsigned");
    }
    match (source.spelling(at), source.call_arguments(at)) {
        (b"min" | b"max" | b"abs", Some(arguments)) => {
            let each = arguments.into_iter().map(|argument| number(pass, argument, depth + 1));
            return each.reduce(Number::with).unwrap_or(Number::Unknown);
        }
        (name, Some(_)) if size_of(name).is_some() => return Number::from_type(name),
        _ => {}
    }
    match pass.unit.variables.resolve(source, at) {
        Some(declared) if declared.what == Declared::Macro => {
            source.initializer(declared.at).map_or(Number::Unknown, |body| number(pass, body, depth + 1))
        }
        Some(declared) => Number::from_type(&declared.type_text),
        None => Number::Unknown,
    }
}
