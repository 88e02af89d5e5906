//! Splits any bytes into C++ tokens and pairs their brackets, in one pass that never fails.

use crate::base::text::{bom_length, is_word_byte};
use memchr::{memchr_iter, memchr2, memchr3, memmem};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    Number,
    String,
    Char,
    /// The `<...>` or `"..."` of an include.
    HeaderName,
    /// The `#` that starts a directive.
    DirectiveStart,
    /// An empty token where a directive's line ends.
    DirectiveEnd,
    /// `::`
    Scope,
    /// `->`
    Arrow,
    /// `##`
    Paste,
    /// Any other byte. `<<<` is three of these.
    Punct(u8),
    /// What lies before the first token and after the last.
    Nothing,
}

pub const NO_TOKEN: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub struct Lexeme {
    pub start: u32,
    /// The end offset. An opening bracket is one byte long and keeps its closer's index here instead.
    pub extent: u32,
    /// The innermost bracket that is open here. For a closing bracket that is its own opener.
    pub parent: u32,
    pub kind: TokenKind,
    pub in_directive: bool,
}

/// The tokens, and by index those that would otherwise take another look at all of them.
#[derive(Default)]
pub struct Lexed {
    pub tokens: Vec<Lexeme>,
    /// Each directive's `#`.
    pub directives: Vec<usize>,
    /// Each `<` that follows two others.
    pub third_angles: Vec<usize>,
    /// The words that passed `picks`.
    pub picked: Vec<usize>,
}

pub fn lex(text: &[u8], picks: impl Fn(&[u8]) -> bool) -> Lexed {
    let mut lexer = Lexer {
        text,
        found: Lexed { tokens: Vec::with_capacity(text.len() / 4), ..Lexed::default() },
        open: NO_TOKEN,
        open_outside_directive: None,
        open_at_if: Vec::new(),
    };
    lexer.run(picks);
    lexer.found
}

struct Lexer<'a> {
    text: &'a [u8],
    found: Lexed,
    open: u32,
    /// Set inside a directive, whose brackets pair among themselves.
    open_outside_directive: Option<u32>,
    /// Each branch of a conditional starts from the brackets that were open at its `#if`.
    open_at_if: Vec<u32>,
}

impl Lexer<'_> {
    fn byte(&self, at: usize) -> u8 {
        self.text.get(at).copied().unwrap_or(0)
    }

    #[inline]
    fn push(&mut self, kind: TokenKind, start: usize, end: usize) -> usize {
        let in_directive = self.open_outside_directive.is_some();
        self.found.tokens.push(Lexeme {
            start: start as u32,
            extent: end as u32,
            parent: self.open,
            kind,
            in_directive,
        });
        end
    }

    fn run(&mut self, picks: impl Fn(&[u8]) -> bool) {
        let mut at = bom_length(self.text);
        let mut tokens_before_line = 0;
        while let Some(&byte) = self.text.get(at) {
            at = match byte {
                b' ' | b'\t' | 0x0B | 0x0C => self.run_end(at + 1, |next| next == b' '),
                b'\n' | b'\r' => {
                    self.end_directive(at);
                    tokens_before_line = self.found.tokens.len();
                    self.run_end(at + 1, |next| next == b' ')
                }
                b'0'..=b'9' => self.push(TokenKind::Number, at, self.number_end(at)),
                _ if is_word_byte(byte) => self.word(at, &picks),
                b'(' | b'[' | b'{' => {
                    self.push(TokenKind::Punct(byte), at, NO_TOKEN as usize);
                    self.open = self.found.tokens.len() as u32 - 1;
                    at + 1
                }
                b')' | b']' | b'}' => self.close(byte, at),
                b'/' if self.byte(at + 1) == b'/' => self.line_end(at),
                b'/' if self.byte(at + 1) == b'*' => self.comment_end(at + 2),
                b'"' | b'<' if self.expects_header_name() => self.header_name(at),
                b'<' => self.angle(at),
                b'"' => self.push(TokenKind::String, at, self.quote_end(at)),
                b'\'' => self.push(TokenKind::Char, at, self.quote_end(at)),
                b':' if self.byte(at + 1) == b':' => self.push(TokenKind::Scope, at, at + 2),
                b'-' if self.byte(at + 1) == b'>' => self.push(TokenKind::Arrow, at, at + 2),
                b'#' if tokens_before_line == self.found.tokens.len() => self.start_directive(at),
                b'#' if self.byte(at + 1) == b'#' => self.push(TokenKind::Paste, at, at + 2),
                b'\\' if self.splice_end(at).is_some() => self.splice_end(at).unwrap_or(at + 1),
                _ => self.push(TokenKind::Punct(byte), at, at + 1),
            };
            // A lone blank is the commonest byte, and costs no branch here.
            at += usize::from(self.byte(at) == b' ');
        }
        self.end_directive(self.text.len());
    }

    /// Where a run of bytes that pass a test ends. The compiler tests sixteen of them at once.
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

    /// The offset after `needle`, or the end of the text.
    fn find(&self, needle: &[u8], from: usize) -> usize {
        memmem::find(&self.text[from..], needle).map_or(self.text.len(), |found| from + found + needle.len())
    }

    fn comment_end(&self, from: usize) -> usize {
        let mut slashes = memchr_iter(b'/', &self.text[from..]).map(|found| from + found);
        slashes.find(|&at| at > from && self.text[at - 1] == b'*').map_or(self.text.len(), |at| at + 1)
    }

    /// Where the next line starts, if the backslash at `at` joins it to this one.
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
                byte if is_word_byte(byte) || byte == b'.' => {}
                b'+' | b'-' if b"eEpP".contains(&self.text[at - 1]) => {}
                b'\'' if self.byte(at + 1).is_ascii_alphanumeric() => {}
                _ => return at,
            }
        }
    }

    #[inline]
    fn word(&mut self, start: usize, picks: impl Fn(&[u8]) -> bool) -> usize {
        let end = self.run_end(start, is_word_byte);
        if self.byte(end) == b'"' && matches!(&self.text[start..end], b"R" | b"LR" | b"uR" | b"UR" | b"u8R") {
            let longest_delimiter = 16;
            let opener = self.text[end + 1..].iter().take(longest_delimiter + 1).position(|&byte| byte == b'(');
            if let Some(length) = opener {
                let closer = [b")", &self.text[end + 1..][..length], b"\""].concat();
                return self.push(TokenKind::String, start, self.find(&closer, end + length + 2));
            }
        }
        if picks(&self.text[start..end]) {
            self.found.picked.push(self.found.tokens.len());
        }
        self.push(TokenKind::Word, start, end)
    }

    fn angle(&mut self, at: usize) -> usize {
        let angle = TokenKind::Punct(b'<');
        if self.found.tokens.last_chunk::<2>().is_some_and(|pair| pair.iter().all(|token| token.kind == angle)) {
            self.found.third_angles.push(self.found.tokens.len());
        }
        self.push(angle, at, at + 1)
    }

    fn close(&mut self, closer: u8, at: usize) -> usize {
        let opener = TokenKind::Punct(if closer == b')' { b'(' } else { closer - 2 });
        // A brace ends any parenthesis that was left open inside it.
        while let Some(token) =
            self.found.tokens.get(self.open as usize).filter(|open| closer == b'}' && open.kind != opener)
        {
            self.open = token.parent;
        }
        let index = self.found.tokens.len() as u32;
        self.push(TokenKind::Punct(closer), at, at + 1);
        if let Some(token) = self.found.tokens.get_mut(self.open as usize).filter(|open| open.kind == opener) {
            token.extent = index;
            self.open = token.parent;
        }
        at + 1
    }

    fn directive_name(&self) -> &[u8] {
        let name = self.found.directives.last().and_then(|start| self.found.tokens.get(start + 1));
        name.filter(|token| token.kind == TokenKind::Word).map_or(b"", |word| self.spelling(word))
    }

    fn spelling(&self, word: &Lexeme) -> &[u8] {
        &self.text[word.start as usize..word.extent as usize]
    }

    #[inline]
    fn expects_header_name(&self) -> bool {
        if self.open_outside_directive.is_none() {
            return false;
        }
        match self.found.tokens[..] {
            [.., Lexeme { kind: TokenKind::DirectiveStart, .. }, _] => {
                matches!(self.directive_name(), b"include" | b"include_next" | b"import")
            }
            [.., word @ Lexeme { kind: TokenKind::Word, .. }, Lexeme { kind: TokenKind::Punct(b'('), .. }] => {
                self.spelling(&word) == b"__has_include"
            }
            _ => false,
        }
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
        self.open_outside_directive = Some(std::mem::replace(&mut self.open, NO_TOKEN));
        self.found.directives.push(self.found.tokens.len());
        self.push(TokenKind::DirectiveStart, at, at + 1)
    }

    #[inline]
    fn end_directive(&mut self, at: usize) {
        let Some(mut open) = self.open_outside_directive else { return };
        self.open = open;
        self.push(TokenKind::DirectiveEnd, at, at);
        match self.directive_name() {
            b"if" | b"ifdef" | b"ifndef" => self.open_at_if.push(open),
            b"else" | b"elif" | b"elifdef" | b"elifndef" => open = self.open_at_if.last().copied().unwrap_or(open),
            b"endif" => drop(self.open_at_if.pop()),
            _ => {}
        }
        (self.open, self.open_outside_directive) = (open, None);
    }
}
