//! These methods tell what part a token plays among its neighbours.

use super::{Source, TokenKind, before};
use std::borrow::Cow;
use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub(super) source: &'a Source<'a>,
    /// This is the token's index in its file.
    pub at: usize,
}

impl PartialEq for Token<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.at == other.at
    }
}

impl Source<'_> {
    /// The kind must not be `TokenKind::Identifier`.
    pub fn all_of(&self, kind: TokenKind) -> impl Iterator<Item = Token<'_>> {
        debug_assert!(kind != TokenKind::Identifier);
        memchr::memchr_iter(kind.tag(), self.tags).map(|at| self.token(at))
    }

    /// This yields the first token of each adjacent pair of these punctuators.
    pub fn doubled(&self, marks: &'static [u8; 2]) -> impl Iterator<Item = Token<'_>> {
        memchr::memmem::find_iter(self.tags, marks).map(|at| self.token(at))
    }

    pub fn token(&self, at: usize) -> Token<'_> {
        Token { source: self, at }
    }
}

impl<'a> Token<'a> {
    pub fn to(self, at: usize) -> Token<'a> {
        Token { at, ..self }
    }

    pub fn next(self) -> Token<'a> {
        self.to(self.at.wrapping_add(1))
    }

    pub fn previous(self) -> Token<'a> {
        self.to(before(self.at))
    }

    pub fn kind(self) -> TokenKind {
        self.source.kind(self.at)
    }

    #[inline]
    pub fn spelling(self) -> &'a [u8] {
        self.source.spelling(self.at)
    }

    pub fn shown(self) -> Cow<'a, str> {
        self.source.shown(self.at)
    }

    pub fn span(self) -> Range<usize> {
        self.source.span(self.at)
    }

    #[inline]
    pub fn reads(self, text: &str) -> bool {
        self.spelling() == text.as_bytes()
    }

    pub fn is_any(self, puncts: &[u8]) -> bool {
        self.source.is_any(self.at, puncts)
    }

    pub fn is_identifier(self) -> bool {
        self.source.is_identifier(self.at)
    }

    pub fn integer(self) -> Option<i64> {
        super::integer(self.spelling())
    }

    /// This finds the innermost bracket that is open here.
    pub fn bracket(self) -> Option<Token<'a>> {
        self.source.parent(self.at).map(|open| self.to(open))
    }

    pub fn starts_line(self) -> bool {
        self.source.starts_line(self.at)
    }

    pub fn ends_line(self) -> bool {
        self.source.ends_line(self.at)
    }

    pub fn is_member_access(self) -> bool {
        self.source.is_member_access(self.at)
    }

    pub fn is_qualified(self) -> bool {
        self.source.is_qualified(self.at)
    }

    /// The token is the name in `using ::name`.
    pub fn is_imported(self) -> bool {
        self.previous().reads("::") && self.previous().previous().reads("using")
    }

    /// A `(` follows the token.
    pub fn is_called(self) -> bool {
        self.next().is_any(b"(")
    }

    /// The result is the `member` of `name.member`.
    pub fn member(self) -> Option<Token<'a>> {
        self.next().is_any(b".").then(|| self.to(self.at + 2))
    }

    /// The result is the `member` of `name::member`.
    pub fn scoped_member(self) -> Option<Token<'a>> {
        Some(self.to(self.at + 2)).filter(|member| self.next().kind() == TokenKind::Scope && member.is_identifier())
    }

    /// The token stands where a namespace's name does.
    pub fn names_namespace(self) -> bool {
        let back = |count: usize| self.to(self.at.wrapping_sub(count)).reads("namespace");
        self.next().kind() == TokenKind::Scope || back(1) || back(2) || self.previous().is_any(b"=") && back(3)
    }

    /// The tag is the `struct`, `enum` or `union` before a type's name.
    pub fn tag(self) -> Option<Token<'a>> {
        Some(self.previous()).filter(|tag| matches!(tag.spelling(), b"struct" | b"enum" | b"union"))
    }

    pub fn in_directive(self) -> bool {
        self.source.in_directive(self.at)
    }

    /// The token stands for any number of a macro's arguments.
    pub fn is_variadic(self) -> bool {
        self.source.is_variadic(self.at)
    }
}
