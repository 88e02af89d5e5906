//! A source answers by the index of a token, for the views and the model.

use super::keywords::is_keyword;
use super::lexer::{FIRST_IDENTIFIER_TAG, Lexed, Lexeme, NO_TOKEN, Tag, TokenKind, identifier_tag};
use super::tree::Tree;
use crate::base::{bom_length, newline};
use elsa::FrozenMap;
use std::borrow::Cow;
use std::ops::Range;

/// The range holds indices of tokens.
pub type Tokens = Range<usize>;

/// A search for the edge of a statement or of template arguments stops after this many tokens, to keep time linear.
pub const LOOKAROUND: usize = 400;

/// Methods take a token's index. One past either end is `TokenKind::Nothing`, so neighbours need no bounds check.
pub struct Source<'a> {
    pub text: &'a [u8],
    pub(super) tags: &'a [Tag],
    lexemes: &'a [Lexeme],
    pub(super) directive_lines: &'a [Tokens],
    newline: &'static str,
    /// A statement is parsed when it is first asked for, once for each list in it that holds the token in question.
    pub(super) statements: FrozenMap<(usize, Option<usize>), Box<Tree>>,
}

/// The index before the first token wraps round, and has the kind `TokenKind::Nothing`.
pub fn before(at: usize) -> usize {
    at.wrapping_sub(1)
}

pub fn integer(spelling: &[u8]) -> Option<i64> {
    let digits = std::str::from_utf8(spelling).ok()?.trim_end_matches(['u', 'U', 'l', 'L']).replace('\'', "");
    let (digits, radix) = match digits.get(..2) {
        Some("0x" | "0X") => (&digits[2..], 16),
        Some("0b" | "0B") => (&digits[2..], 2),
        _ => (&digits[..], if digits.starts_with('0') { 8 } else { 10 }),
    };
    u64::from_str_radix(digits, radix).ok().map(|value| value as i64)
}

impl<'a> Source<'a> {
    pub fn new(text: &'a [u8], lexed: &'a Lexed) -> Source<'a> {
        let Lexed { tags, lexemes, directives, .. } = lexed;
        Source {
            text,
            tags,
            lexemes,
            directive_lines: directives,
            newline: newline(text),
            statements: FrozenMap::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.tags.len()
    }

    #[inline]
    pub fn kind(&self, at: usize) -> TokenKind {
        self.tags.get(at).map_or(TokenKind::Nothing, |&tag| TokenKind::of(tag))
    }

    #[inline]
    pub fn is(&self, at: usize, punct: u8) -> bool {
        self.tags.get(at) == Some(&punct)
    }

    #[inline]
    pub fn is_any(&self, at: usize, puncts: &[u8]) -> bool {
        self.tags.get(at).is_some_and(|tag| puncts.iter().fold(false, |is_one, punct| is_one | (punct == tag)))
    }

    #[inline]
    pub fn is_identifier(&self, at: usize) -> bool {
        self.tags.get(at).is_some_and(|&tag| tag >= FIRST_IDENTIFIER_TAG)
    }

    #[inline]
    pub fn span(&self, at: usize) -> Range<usize> {
        let Some(&Lexeme { start, extent, .. }) = self.lexemes.get(at) else { return self.text.len()..self.text.len() };
        let end = if self.is_any(at, b"([{") { start + 1 } else { extent };
        start as usize..end as usize
    }

    pub fn span_of(&self, tokens: &Tokens) -> Range<usize> {
        let start = self.span(tokens.start).start;
        start..if tokens.is_empty() { start } else { self.span(tokens.end - 1).end }
    }

    #[inline]
    pub fn spelling(&self, at: usize) -> &'a [u8] {
        &self.text[self.span(at)]
    }

    pub fn shown(&self, at: usize) -> Cow<'a, str> {
        String::from_utf8_lossy(self.spelling(at))
    }

    /// This yields every identifier and keyword, with its index.
    pub fn identifiers(&self) -> impl Iterator<Item = (usize, &'a [u8])> {
        (0..self.len()).filter(|&at| self.is_identifier(at)).map(|at| (at, self.spelling(at)))
    }

    pub fn places_of(&self, ident: &[u8]) -> impl Iterator<Item = usize> {
        memchr::memchr_iter(identifier_tag(ident), self.tags).filter(move |&at| self.spelling(at) == ident)
    }

    /// For a rare prefix, this is quicker than a look at each identifier.
    pub fn identifiers_starting(&self, prefix: &'static str) -> impl Iterator<Item = usize> {
        let identifier_at = |offset| {
            Some(self.token_from(offset)).filter(|&at| self.is_identifier(at) && self.span(at).start == offset)
        };
        memchr::memmem::find_iter(self.text, prefix).filter_map(identifier_at)
    }

    pub fn in_directive(&self, at: usize) -> bool {
        self.lexemes.get(at).is_some_and(|lexeme| lexeme.in_directive())
    }

    /// The parent is the innermost bracket that is open at a token. For a closing bracket that is its own opener.
    pub fn parent(&self, at: usize) -> Option<usize> {
        Some(self.lexemes.get(at)?.parent()).filter(|&parent| parent != NO_TOKEN).map(|parent| parent as usize)
    }

    /// This yields the brackets that are open at a token, innermost first.
    pub fn ancestors(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parent(at), |&open| self.parent(open)).take(LOOKAROUND)
    }

    pub fn closer(&self, open: usize) -> Option<usize> {
        let close = self.is_any(open, b"([{").then(|| self.lexemes[open].extent)?;
        (close != NO_TOKEN).then_some(close as usize)
    }

    pub fn opener(&self, close: usize) -> Option<usize> {
        self.parent(close).filter(|_| self.is_any(close, b")]}"))
    }

    /// The result is the next token, past all that a bracket at `at` holds.
    pub fn skip(&self, at: usize) -> usize {
        self.closer(at).unwrap_or(at) + 1
    }

    /// This yields the tokens of a range that aren't inside one of its brackets.
    pub fn outer(&self, tokens: Tokens) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(tokens.start), |&at| Some(self.skip(at))).take_while(move |&at| at < tokens.end)
    }

    pub fn is_member_access(&self, at: usize) -> bool {
        let is_ellipsis = self.is(before(before(at)), b'.');
        self.is(before(at), b'.') && !is_ellipsis
            || self.kind(before(at)) == TokenKind::Arrow && !self.starts_trailing_return(before(at))
    }

    /// The name follows `something::`. A leading `::` alone doesn't count.
    pub fn is_qualified(&self, at: usize) -> bool {
        let owner = before(before(at));
        let is_name = self.is_identifier(owner) && !is_keyword(self.spelling(owner));
        let is_template = self.is(owner, b'>') && self.template_opener(owner).is_some();
        self.kind(before(at)) == TokenKind::Scope && (is_name || is_template)
    }

    /// The expression that starts at `start` follows a unary `&`.
    pub fn is_address_of(&self, start: usize) -> bool {
        self.is(before(start), b'&') && self.is_any(start.wrapping_sub(2), b"(,=")
    }

    /// The directive that holds `at` stands inside a bracket of the code around it.
    pub fn is_in_brackets(&self, at: usize) -> bool {
        self.directive_at(at).is_some_and(|line| self.parent(line.end).is_some())
    }

    /// This finds the first token at or after a byte offset.
    pub fn token_from(&self, offset: usize) -> usize {
        self.lexemes.partition_point(|lexeme| (lexeme.start as usize) < offset)
    }

    pub fn newline(&self) -> &'static str {
        self.newline
    }

    pub fn line_start(&self, offset: usize) -> usize {
        memchr::memrchr2(b'\r', b'\n', &self.text[..offset]).map_or(bom_length(self.text), |at| at + 1)
    }
}
