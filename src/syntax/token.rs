//! One token, and the part that it plays among its neighbours.

use super::scopes::Scope;
use super::{Directive, Source, TokenKind, TokenRange, before};
use std::borrow::Cow;
use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub(super) source: &'a Source<'a>,
    /// Its place among the file's tokens.
    pub at: usize,
}

impl PartialEq for Token<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.at == other.at
    }
}

/// `defined NAME`, `!defined(NAME)`, `#ifdef NAME` and their like.
pub struct DefinedTest<'a> {
    pub operator: Token<'a>,
    pub negation: Option<Token<'a>>,
}

impl Source<'_> {
    pub fn token(&self, at: usize) -> Token<'_> {
        Token { source: self, at }
    }
}

impl<'a> Token<'a> {
    /// Another token of the same file.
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

    /// Its text, for a message.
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

    /// From this token to a later one, both included.
    pub fn through(self, last: Token) -> TokenRange<'a> {
        self.source.slice(self.at..last.at.wrapping_add(1))
    }

    /// From this token up to a later one.
    pub fn until(self, end: Token) -> TokenRange<'a> {
        self.source.slice(self.at..end.at)
    }

    pub fn alone(self) -> TokenRange<'a> {
        self.through(self)
    }

    /// The innermost bracket that is open here.
    pub fn bracket(self) -> Option<Token<'a>> {
        self.source.parent(self.at).map(|open| self.to(open))
    }

    /// What the bracket that opens here holds.
    pub fn contents(self) -> Option<TokenRange<'a>> {
        self.source.closer(self.at).map(|close| self.next().until(self.to(close)))
    }

    pub fn scope(self) -> Scope {
        self.source.scope_at(self.at)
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

    /// The `Name::` before it, with a leading `::`.
    pub fn qualifier(self) -> Option<TokenRange<'a>> {
        let name = self.previous().previous();
        let first =
            if name.previous().kind() == TokenKind::Scope && !name.is_qualified() { name.previous() } else { name };
        self.is_qualified().then(|| first.until(self))
    }

    /// Whether a `(` follows.
    pub fn is_called(self) -> bool {
        self.next().is_any(b"(")
    }

    /// The name after `name.`.
    pub fn member(self) -> Option<Token<'a>> {
        self.next().is_any(b".").then(|| self.to(self.at + 2))
    }

    /// The name after `name::`.
    pub fn scoped_member(self) -> Option<Token<'a>> {
        Some(self.to(self.at + 2)).filter(|member| self.next().kind() == TokenKind::Scope && member.is_identifier())
    }

    /// Whether it stands where a namespace's name does.
    pub fn names_namespace(self) -> bool {
        let back = |count: usize| self.to(self.at.wrapping_sub(count)).reads("namespace");
        self.next().kind() == TokenKind::Scope || back(1) || back(2) || self.previous().is_any(b"=") && back(3)
    }

    /// The `struct`, `enum` or `union` before a type's name.
    pub fn tag(self) -> Option<Token<'a>> {
        Some(self.previous()).filter(|tag| matches!(tag.spelling(), b"struct" | b"enum" | b"union"))
    }

    pub fn in_directive(self) -> bool {
        self.source.in_directive(self.at)
    }

    pub fn directive(self) -> Option<Directive<'a>> {
        self.source.directive_at(self.at)
    }

    /// Whether it is no name by itself: `##` joins it to another, or it is in the prose of `#error` or `#warning`.
    pub fn is_inert(self) -> bool {
        self.next().kind() == TokenKind::Paste
            || self.previous().kind() == TokenKind::Paste
            || self.directive().is_some_and(|line| matches!(line.name, b"error" | b"warning"))
    }

    /// Whether it is in a directive, outside any macro's body.
    pub fn is_directive_operand(self) -> bool {
        self.directive().is_some_and(|line| self.source.define(line).is_none_or(|define| self.at < define.body.start))
    }

    /// Whether it stands for any number of a macro's arguments.
    pub fn is_variadic(self) -> bool {
        self.source.is_variadic(self.at)
    }

    pub fn defined_test(self) -> Option<DefinedTest<'a>> {
        let operator = if self.previous().is_any(b"(") { self.previous().previous() } else { self.previous() };
        let negation = Some(operator.previous()).filter(|mark| mark.is_any(b"!"));
        matches!(operator.spelling(), b"defined" | b"ifdef" | b"ifndef" | b"elifdef" | b"elifndef")
            .then_some(DefinedTest { operator, negation })
    }

    /// Whether a directive defines, removes or tests a macro of this name.
    pub fn is_macro_name(self) -> bool {
        self.defined_test().is_some() || self.is_defined_here() || self.is_undefined_here()
    }

    pub fn is_defined_here(self) -> bool {
        self.previous().reads("define")
    }

    pub fn is_undefined_here(self) -> bool {
        self.previous().reads("undef")
    }
}
