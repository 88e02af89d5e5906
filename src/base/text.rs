//! These functions read bytes as lines and identifiers.

const BOM: &[u8] = b"\xEF\xBB\xBF";

pub fn bom_length(text: &[u8]) -> usize {
    if text.starts_with(BOM) { BOM.len() } else { 0 }
}

#[inline]
pub const fn is_identifier_byte(byte: u8) -> bool {
    // The test has no branches, so that the lexer can test many bytes at once.
    ((byte | 32).wrapping_sub(b'a') < 26)
        | (byte.wrapping_sub(b'0') < 10)
        | (byte == b'_')
        | (byte == b'$')
        | (byte > 127)
}

/// The end of the text's first line decides the result.
pub fn newline(text: &[u8]) -> &'static str {
    match memchr::memchr2(b'\r', b'\n', text).map(|at| &text[at..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
