//! A token range holds consecutive tokens of one file.

use super::lexer::{FIRST_IDENTIFIER_TAG, Tag, identifier_tag, places_where};
use super::{LOOKAROUND, Source, Token, TokenKind, Tokens};
use std::borrow::Cow;
use std::ops::Range;

#[derive(Clone, Copy)]
pub struct TokenRange<'a> {
    pub(super) source: &'a Source<'a>,
    pub(super) start: usize,
    pub(super) end: usize,
}

impl Source<'_> {
    pub fn slice(&self, tokens: Tokens) -> TokenRange<'_> {
        TokenRange { source: self, start: tokens.start, end: tokens.end }
    }

    pub fn all(&self) -> TokenRange<'_> {
        self.slice(0..self.len())
    }

    /// A string is one literal, or several that follow each other.
    pub fn strings(&self) -> impl Iterator<Item = TokenRange<'_>> {
        let is_string = |at: usize| self.kind(at) == TokenKind::String;
        let firsts =
            self.all_of(TokenKind::String).map(|token| token.at).filter(move |&at| !is_string(super::before(at)));
        firsts.map(move |first| self.slice(first..first + (first..).take_while(|&at| is_string(at)).count()))
    }
}

impl<'a> TokenRange<'a> {
    pub fn range(self) -> Tokens {
        self.start..self.end
    }

    pub fn len(self) -> usize {
        self.range().len()
    }

    pub fn is_empty(self) -> bool {
        self.range().is_empty()
    }

    pub fn first(self) -> Token<'a> {
        self.source.token(self.start)
    }

    pub fn last(self) -> Token<'a> {
        self.following().previous()
    }

    /// The result is the token after the range, such as the comma after an argument.
    pub fn following(self) -> Token<'a> {
        self.source.token(self.end)
    }

    pub fn span(self) -> Range<usize> {
        self.source.span_of(&self.range())
    }

    pub fn text(self) -> &'a [u8] {
        &self.source.text[self.span()]
    }

    /// The text has no blanks or comments.
    pub fn squeezed(self) -> Vec<u8> {
        self.tokens().flat_map(Token::spelling).copied().collect()
    }

    pub fn tokens(self) -> impl DoubleEndedIterator<Item = Token<'a>> + Clone {
        self.range().map(|at| self.source.token(at))
    }

    fn tags(self) -> &'a [Tag] {
        self.source.tags.get(self.start..self.end.min(self.source.len())).unwrap_or_default()
    }

    /// This yields the identifiers, the strings and each `=`.
    pub fn words_and_signs(self) -> impl Iterator<Item = Token<'a>> {
        let is_wanted = |tag: Tag| (tag >= FIRST_IDENTIFIER_TAG) | (tag == b'=') | (tag == TokenKind::String.tag());
        places_where(self.tags(), is_wanted).map(move |at| self.source.token(self.start + at))
    }

    /// This yields the tokens that aren't inside one of the range's brackets.
    pub fn outer(self) -> impl Iterator<Item = Token<'a>> {
        self.source.outer(self.range()).map(|at| self.source.token(at))
    }

    /// The lead is as much of the start as a check of structure reads. It keeps time linear however deep ranges nest.
    pub fn lead(self) -> TokenRange<'a> {
        TokenRange { end: self.end.min(self.start.saturating_add(LOOKAROUND)), ..self }
    }

    /// Only the range's `lead` is searched.
    pub fn identifiers(self) -> impl Iterator<Item = Token<'a>> + Clone {
        self.lead().tokens().filter(|token| token.is_identifier())
    }

    pub fn has_identifier(self, ident: &str) -> bool {
        memchr::memchr_iter(identifier_tag(ident.as_bytes()), self.tags())
            .any(|at| self.first().to(self.start + at).reads(ident))
    }

    /// One blank stands wherever two tokens don't touch.
    pub fn on_one_line(self, spell: impl Fn(Token<'a>) -> Cow<'a, str>) -> String {
        let gap = |token: Token| {
            if token.at > self.start && token.previous().span().end < token.span().start { " " } else { "" }
        };
        self.tokens().flat_map(|token| [gap(token).into(), spell(token)]).collect()
    }

    /// A tree leaves out the `typename` that starts a cast such as `typename T::Size(n)`.
    pub fn with_typename(self) -> TokenRange<'a> {
        let before = self.first().previous();
        if !self.is_empty() && before.reads("typename") { before.through(self.last()) } else { self }
    }

    /// A comment follows one of the range's tokens.
    pub fn has_comment(self) -> bool {
        self.tokens().any(|token| self.source.text[token.span().end..token.next().span().start].contains(&b'/'))
    }

    /// The preprocessor would split the range into several arguments.
    pub fn has_bare_comma(self) -> bool {
        let source = self.source;
        let past_parentheses = |&at: &usize| Some(if source.is(at, b'(') { source.skip(at) } else { at + 1 });
        std::iter::successors(Some(self.start), past_parentheses)
            .take_while(|&at| at < self.end)
            .any(|at| source.is(at, b','))
    }
}

impl<'a> Token<'a> {
    /// The range includes both this token and `last`.
    pub fn through(self, last: Token) -> TokenRange<'a> {
        self.source.slice(self.at..last.at.wrapping_add(1))
    }

    /// The range stops before `end`.
    pub fn until(self, end: Token) -> TokenRange<'a> {
        self.source.slice(self.at..end.at)
    }

    pub fn alone(self) -> TokenRange<'a> {
        self.through(self)
    }

    pub fn contents(self) -> Option<TokenRange<'a>> {
        self.source.closer(self.at).map(|close| self.next().until(self.to(close)))
    }

    /// The qualifier is the `Name::` before the token, with any leading `::`.
    pub fn qualifier(self) -> Option<TokenRange<'a>> {
        let name = self.previous().previous();
        let first =
            if name.previous().kind() == TokenKind::Scope && !name.is_qualified() { name.previous() } else { name };
        self.is_qualified().then(|| first.until(self))
    }
}
