//! This module splits command lines and lists of flags into words.

use std::borrow::Cow;
use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Word<'a> {
    pub span: Range<usize>,
    /// The text is empty if the word isn't UTF-8, which a `readable` text always is.
    pub text: &'a str,
}

impl<'a> Word<'a> {
    pub fn new(text: &'a [u8], span: Range<usize>) -> Word<'a> {
        Word { text: std::str::from_utf8(&text[span.clone()]).unwrap_or_default(), span }
    }

    /// A word refers to a variable as `$(NAME)`, `${NAME}` or `$NAME`.
    pub fn references(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let name = |rest: &'a str| {
            rest.trim_start_matches(['(', '{']).split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()
        };
        self.text.split('$').skip(1).filter_map(name).filter(|name| !name.is_empty())
    }

    pub fn variable(&self) -> Option<&'a str> {
        self.references()
            .next()
            .filter(|name| self.text.starts_with('$') && self.text.trim_matches(['$', '(', ')', '{', '}']) == *name)
    }
}

/// Each byte that isn't UTF-8 becomes `_`, so that words with such bytes are still read. Offsets stay the same.
pub fn readable(text: &[u8]) -> Cow<'_, [u8]> {
    if str::from_utf8(text).is_ok() {
        return text.into();
    }
    text.utf8_chunks().flat_map(|chunk| chunk.valid().bytes().chain(chunk.invalid().iter().map(|_| b'_'))).collect()
}

/// Words end at blanks, quotes, `separators`, and closing brackets that they didn't open.
pub fn split<'a>(text: &'a [u8], span: Range<usize>, separators: &[u8]) -> Vec<Word<'a>> {
    let (mut words, mut start, mut depth) = (Vec::new(), span.start, 0usize);
    for at in span.start..=span.end {
        let byte = if at == span.end { b' ' } else { text[at] };
        let is_escape = byte == b'\\' && text.get(at + 1).is_none_or(|next| b"\r\n\"".contains(next));
        let ends = match byte {
            b'(' if at > start && text[at - 1] == b'$' || depth > 0 && byte == b'(' => {
                depth += 1;
                false
            }
            b'(' | b')' if depth == 0 => true,
            b')' => {
                depth -= 1;
                false
            }
            _ => is_escape || byte.is_ascii_whitespace() || b"\"'`".contains(&byte) || separators.contains(&byte),
        };
        if ends {
            words.extend((at > start).then(|| Word::new(text, start..at)));
            (start, depth) = (at + 1, 0);
        }
    }
    words
}

/// The result is the rest of the line from `offset`, as far as a line of a build file is worth reading.
pub fn line_at(text: &[u8], offset: usize) -> &[u8] {
    let rest = &text[offset..text.len().min(offset + 1000)];
    &rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())]
}
