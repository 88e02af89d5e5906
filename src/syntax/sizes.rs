//! This module knows the built-in and vector types by name.

use super::{Token, TokenKind};

pub fn size_of(name: &[u8]) -> Option<i64> {
    let (element, count) = match name.split_last() {
        Some((&digit @ b'1'..=b'4', element)) => (element, i64::from(digit - b'0')),
        _ => (name, 1),
    };
    let size = match element.strip_prefix(b"u").unwrap_or(element) {
        b"char" | b"bool" | b"int8_t" => 1,
        b"short" | b"half" | b"__half" | b"int16_t" => 2,
        b"int" | b"nsigned" | b"float" | b"int32_t" => 4,
        b"long" | b"longlong" | b"double" | b"int64_t" | b"size_t" => 8,
        _ => return None,
    };
    Some(size * count)
}

pub fn is_vector_type(name: &[u8]) -> bool {
    matches!(name.last(), Some(b'2'..=b'4')) && size_of(name).is_some() && !name.ends_with(b"half2")
}

pub fn floating_bits(literal: Token) -> Option<u32> {
    let text = literal.spelling();
    let exponent = if matches!(text, [b'0', b'x' | b'X', ..]) { b'p' } else { b'e' };
    let is_floating = literal.kind() == TokenKind::Number
        && text.iter().any(|byte| *byte == b'.' || byte.to_ascii_lowercase() == exponent);
    is_floating.then_some(if matches!(text, [.., b'f' | b'F']) { 32 } else { 64 })
}
