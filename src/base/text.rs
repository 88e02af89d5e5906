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

/// Each line starts at one of these offsets. A line ends in LF, CRLF or CR.
pub fn line_starts(text: &[u8]) -> impl Iterator<Item = usize> {
    let ends = memchr::memchr2_iter(b'\n', b'\r', text).filter(|&at| !text[at..].starts_with(b"\r\n"));
    [bom_length(text)].into_iter().chain(ends.map(|at| at + 1))
}

/// Lines count from 1, and the span has the line's end in it.
pub fn line_span(text: &[u8], line: usize) -> Option<std::ops::Range<usize>> {
    let mut starts = line_starts(text).skip(line.checked_sub(1)?);
    Some(starts.next()?..starts.next().unwrap_or(text.len()))
}
