//! The lexer splits any bytes into C++ tokens and pairs their brackets. It never fails.

mod brackets;
mod plain;
mod tokens;

pub use tokens::{FIRST_IDENTIFIER_TAG, Lexed, Lexeme, NO_TOKEN, Tag, TokenKind, identifier_tag, places_where};

use crate::base::{bom_length, is_identifier_byte};
use memchr::{memchr_iter, memchr2, memchr3, memmem};

impl Lexed {
    pub fn new(text: &[u8]) -> Lexed {
        Lexer::new(text).run(Lexer::plain_tokens)
    }
}

struct Lexer<'a> {
    text: &'a [u8],
    /// Its lists of tokens have room past `count`, for many to be written at once.
    found: Lexed,
    count: usize,
    /// This is the index of the `#` of the directive that is being read.
    directive: Option<usize>,
}

impl Lexer<'_> {
    fn new(text: &[u8]) -> Lexer<'_> {
        let tokens = (text.len() / 4).next_power_of_two();
        let found = Lexed { tags: Vec::with_capacity(tokens), lexemes: Vec::with_capacity(tokens), ..Lexed::default() };
        Lexer { text, found, count: 0, directive: None }
    }

    fn byte(&self, at: usize) -> u8 {
        self.text.get(at).copied().unwrap_or(0)
    }

    #[inline]
    fn push(&mut self, kind: TokenKind, start: usize, end: usize) -> usize {
        self.push_tag(kind.tag(), start, end)
    }

    #[inline]
    fn push_tag(&mut self, tag: Tag, start: usize, end: usize) -> usize {
        let (tags, lexemes) = self.room(self.count);
        (*tags, *lexemes) = ([tag], [Lexeme::new(start..end)]);
        self.count += 1;
        end
    }

    #[inline]
    fn room<const COUNT: usize>(&mut self, from: usize) -> (&mut [Tag; COUNT], &mut [Lexeme; COUNT]) {
        let Lexed { tags, lexemes, .. } = &mut self.found;
        if tags.len() < from + COUNT {
            let length = from + COUNT + 256;
            tags.resize(length, 0);
            lexemes.resize(length, Lexeme::new(0..0));
        }
        tags[from..].first_chunk_mut().zip(lexemes[from..].first_chunk_mut()).expect("room was made")
    }

    /// `hurry` may take any number of tokens after one that is outside directives.
    fn run(mut self, hurry: impl Fn(&mut Self, usize) -> usize) -> Lexed {
        let mut at = bom_length(self.text);
        let mut tokens_before_line = 0;
        while let Some(&byte) = self.text.get(at) {
            let count = self.count;
            at = match byte {
                b' ' | b'\t' | 0x0B | 0x0C => self.run_end(at + 1, |next| next == b' '),
                b'\n' | b'\r' => {
                    self.end_directive(at);
                    tokens_before_line = self.count;
                    self.run_end(at + 1, |next| (next == b' ') | (next == b'\n'))
                }
                b'0'..=b'9' => self.push(TokenKind::Number, at, self.number_end(at)),
                _ if is_identifier_byte(byte) => self.identifier(at),
                b'/' if self.byte(at + 1) == b'/' => self.line_end(at),
                b'/' if self.byte(at + 1) == b'*' => self.comment_end(at + 2),
                b'"' | b'<' if self.expects_header_name() => self.header_name(at),
                b'"' => self.push(TokenKind::String, at, self.quote_end(at)),
                b'\'' => self.push(TokenKind::Char, at, self.quote_end(at)),
                b':' if self.byte(at + 1) == b':' => self.push(TokenKind::Scope, at, at + 2),
                b'-' if self.byte(at + 1) == b'>' => self.push(TokenKind::Arrow, at, at + 2),
                b'#' if tokens_before_line == count => self.start_directive(at),
                b'#' if self.byte(at + 1) == b'#' => self.push(TokenKind::Paste, at, at + 2),
                b'\\' if self.splice_end(at).is_some() => self.splice_end(at).unwrap_or(at + 1),
                _ => self.push(TokenKind::Punct(byte), at, at + 1),
            };
            if self.count > count.max(tokens_before_line) && self.directive.is_none() {
                at = hurry(&mut self, at);
            }
            // A lone blank is the commonest byte, and costs no branch here.
            at += usize::from(self.byte(at) == b' ');
        }
        self.end_directive(self.text.len());
        self.found.tags.truncate(self.count);
        self.found.lexemes.truncate(self.count);
        self.found.pair_brackets(self.text);
        self.found
    }

    /// This finds the end of a run of bytes that pass a test. The compiler tests sixteen of them at once.
    #[inline]
    fn run_end(&self, mut at: usize, passes: impl Fn(u8) -> bool) -> usize {
        while let Some(chunk) = self.text[at..].first_chunk::<16>() {
            let failed = u128::from_le_bytes(std::array::from_fn(|index| if passes(chunk[index]) { 0 } else { 0xFF }));
            if failed != 0 {
                return at + failed.trailing_zeros() as usize / 8;
            }
            at += 16;
        }
        at + self.text[at..].iter().take_while(|&&byte| passes(byte)).count()
    }

    /// The result is the offset after `needle`, or else the end of the text.
    fn find(&self, needle: &[u8], from: usize) -> usize {
        memmem::find(&self.text[from..], needle).map_or(self.text.len(), |found| from + found + needle.len())
    }

    fn comment_end(&self, from: usize) -> usize {
        let mut slashes = memchr_iter(b'/', &self.text[from..]).map(|found| from + found);
        slashes.find(|&at| at > from && self.text[at - 1] == b'*').map_or(self.text.len(), |at| at + 1)
    }

    /// The result is the start of the next line, if the backslash at `at` joins that line to this one.
    fn splice_end(&self, at: usize) -> Option<usize> {
        let end = at + 1 + self.text[at + 1..].iter().take_while(|byte| b" \t".contains(byte)).count();
        match (self.byte(end), self.byte(end + 1)) {
            (b'\r', b'\n') => Some(end + 2),
            (b'\r' | b'\n', _) => Some(end + 1),
            _ => None,
        }
    }

    fn line_end(&self, mut at: usize) -> usize {
        while let Some(found) = memchr3(b'\n', b'\r', b'\\', &self.text[at..]) {
            at += found;
            if self.text[at] != b'\\' {
                return at;
            }
            at = self.splice_end(at).unwrap_or(at + 1);
        }
        self.text.len()
    }

    /// A quote that is never closed ends with its line, as in `#error don't`.
    fn quote_end(&self, start: usize) -> usize {
        let mut at = start + 1;
        while let Some(&byte) = self.text.get(at) {
            match byte {
                b'\n' | b'\r' => return at,
                b'\\' => at = self.splice_end(at).unwrap_or(at + 2),
                _ if byte == self.text[start] => return at + 1,
                _ => at += 1,
            }
        }
        self.text.len()
    }

    fn number_end(&self, mut at: usize) -> usize {
        loop {
            at += 1;
            match self.byte(at) {
                byte if is_identifier_byte(byte) || byte == b'.' => {}
                b'+' | b'-' if b"eEpP".contains(&self.text[at - 1]) => {}
                b'\'' if self.byte(at + 1).is_ascii_alphanumeric() => {}
                _ => return at,
            }
        }
    }

    #[inline]
    fn identifier(&mut self, start: usize) -> usize {
        let end = self.run_end(start, is_identifier_byte);
        if self.byte(end) == b'"' && matches!(&self.text[start..end], b"R" | b"LR" | b"uR" | b"UR" | b"u8R") {
            let longest_delimiter = 16;
            let opener = self.text[end + 1..].iter().take(longest_delimiter + 1).position(|&byte| byte == b'(');
            if let Some(length) = opener {
                let closer = [b")", &self.text[end + 1..][..length], b"\""].concat();
                return self.push(TokenKind::String, start, self.find(&closer, end + length + 2));
            }
        }
        self.push_tag(identifier_tag(&self.text[start..end]), start, end)
    }

    #[inline]
    fn expects_header_name(&self) -> bool {
        let ident = |at: usize| self.found.identifier_at(at, self.text);
        self.directive.is_some_and(|hash| match self.count - hash {
            ..2 => false,
            2 => matches!(ident(hash + 1), b"include" | b"include_next" | b"import"),
            _ => self.found.tags[self.count - 1] == b'(' && ident(self.count - 2) == b"__has_include",
        })
    }

    fn header_name(&mut self, start: usize) -> usize {
        let closer = if self.text[start] == b'<' { b'>' } else { b'"' };
        let longest_path = 4096;
        let rest = &self.text[start + 1..self.text.len().min(start + longest_path)];
        match memchr2(closer, b'\n', rest).filter(|&length| rest[length] == closer) {
            Some(length) => self.push(TokenKind::HeaderName, start, start + length + 2),
            None => self.push(TokenKind::Punct(self.text[start]), start, start + 1),
        }
    }

    fn start_directive(&mut self, at: usize) -> usize {
        self.directive = Some(self.count);
        self.push(TokenKind::DirectiveStart, at, at + 1)
    }

    #[inline]
    fn end_directive(&mut self, at: usize) {
        if let Some(hash) = self.directive.take() {
            self.found.directives.push(hash..self.count);
            self.push(TokenKind::DirectiveEnd, at, at);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Lexed, Lexer};
    use proptest::prelude::*;

    const PIECES: &str = "a|R|u8R|name|a_word_that_is_longer_than_one_block_of_sixty_four_bytes_all_by_itself|é|$|_Zz|@|`|\x0B|9|1|0x1p|1e|.|+|-|>|<|\
        :|/|*|#|\\|\"|'|(|)|[|]|{|}|;|\0| | | |\t|\n|\n|\r|                |include|if|else|endif|f(a, b[1]) + c; ";

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), cases: 3000, ..Default::default() })]
        #[test]
        fn the_quick_way_gives_the_tokens_of_the_general_way(
            pieces in prop::collection::vec(prop::sample::select(Vec::from_iter(PIECES.split('|'))), 0..200),
        ) {
            let text = pieces.concat().into_bytes();
            prop_assert_eq!(Lexed::new(&text), Lexer::new(&text).run(|_, at| at));
        }
    }
}
