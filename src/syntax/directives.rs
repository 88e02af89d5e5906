//! This module reads preprocessor directives.

use super::{Source, Token, TokenKind, TokenRange, Tokens};
use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Directive<'a> {
    /// This is the index of the `#`.
    pub start: usize,
    /// This is the index of the empty token at the end of the line.
    pub end: usize,
    pub name: &'a [u8],
}

impl Directive<'_> {
    pub fn operands(&self) -> Tokens {
        self.end.min(self.start + 2)..self.end
    }

    pub fn is_condition(&self) -> bool {
        self.name.starts_with(b"if") || self.name.starts_with(b"elif")
    }
}

pub struct Define {
    pub name: usize,
    /// These tokens lie between the parentheses. An object-like macro has None.
    pub parameters: Option<Tokens>,
    pub body: Tokens,
}

/// This is a header's name in an include or in `__has_include`.
#[derive(Clone, Copy)]
pub struct Include<'a> {
    /// The token includes the quotes or angle brackets.
    pub name: Token<'a>,
}

impl<'a> Include<'a> {
    pub fn path(self) -> &'a [u8] {
        self.name.source.header_path(self.name.at)
    }

    pub fn path_span(self) -> Range<usize> {
        self.name.span().start + 1..self.name.span().end - 1
    }

    pub fn is_quoted(self) -> bool {
        self.name.spelling()[0] == b'"'
    }

    /// The line holds nothing else, not even a comment.
    pub fn is_alone_on_line(self) -> bool {
        let source = self.name.source;
        let Some(line) = self.name.directive() else { return false };
        let (hash, end) = (source.span(line.start).start, source.span(line.end).start);
        source.text[self.name.span().end..end].trim_ascii().is_empty()
            && source.text[source.line_start(hash)..hash].trim_ascii().is_empty()
    }

    /// A test only asks whether the header exists.
    pub fn is_test(self) -> bool {
        self.name.previous().is_any(b"(")
    }
}

/// A test has a form like `defined NAME`, `!defined(NAME)` or `#ifdef NAME`.
pub struct DefinedTest<'a> {
    pub operator: Token<'a>,
    pub negation: Option<Token<'a>>,
}

impl<'a> Token<'a> {
    pub fn directive(self) -> Option<Directive<'a>> {
        self.source.directive_at(self.at)
    }

    /// The token is no name by itself: `##` joins it to another, or it is in the prose of `#error` or `#warning`.
    pub fn is_inert(self) -> bool {
        self.next().kind() == TokenKind::Paste
            || self.previous().kind() == TokenKind::Paste
            || self.directive().is_some_and(|line| matches!(line.name, b"error" | b"warning"))
    }

    /// The token is in a directive, outside any macro's body.
    pub fn is_directive_operand(self) -> bool {
        self.directive().is_some_and(|line| self.source.define(line).is_none_or(|define| self.at < define.body.start))
    }

    pub fn defined_test(self) -> Option<DefinedTest<'a>> {
        let operator = if self.previous().is_any(b"(") { self.previous().previous() } else { self.previous() };
        let negation = Some(operator.previous()).filter(|mark| mark.is_any(b"!"));
        matches!(operator.spelling(), b"defined" | b"ifdef" | b"ifndef" | b"elifdef" | b"elifndef")
            .then_some(DefinedTest { operator, negation })
    }

    /// A directive defines, removes or tests a macro of this name here.
    pub fn is_macro_name(self) -> bool {
        self.defined_test().is_some() || self.is_defined_here() || self.is_undefined_here()
    }

    pub fn is_defined_here(self) -> bool {
        self.previous().reads("define")
    }

    pub fn is_undefined_here(self) -> bool {
        self.previous().reads("undef")
    }

    /// The result is the name of the macro whose definition holds the token.
    pub fn enclosing_macro(self) -> Option<Token<'a>> {
        self.source.define_at(self.at).map(|define| self.to(define.name))
    }

    pub fn macro_parameters(self) -> impl Iterator<Item = Token<'a>> {
        let list = self.source.define_at(self.at).and_then(|define| define.parameters).unwrap_or_default();
        self.source.slice(list).identifiers().take(super::LOOKAROUND)
    }

    pub fn is_macro_parameter(self) -> bool {
        self.source.define_at(self.at).is_some_and(|define| self.source.parameter_index(&define, self.at).is_some())
    }
}

impl<'a> Source<'a> {
    pub fn includes(&self) -> impl Iterator<Item = Include<'_>> {
        self.header_names().map(|at| Include { name: self.token(at) })
    }

    pub fn operands_of(&self, directive: Directive) -> TokenRange<'_> {
        self.slice(directive.operands())
    }

    pub fn name_of(&self, directive: Directive) -> Token<'_> {
        self.token(directive.start + 1)
    }

    pub fn line_of(&self, directive: Directive) -> TokenRange<'_> {
        self.slice(directive.start..directive.end)
    }

    fn directive(&self, index: usize) -> Directive<'a> {
        let Range { start, end } = self.directive_lines[index];
        Directive { start, end, name: self.spelling(start + 1) }
    }

    pub fn directives(&self) -> impl Iterator<Item = Directive<'a>> {
        (0..self.directive_lines.len()).map(|index| self.directive(index))
    }

    pub fn directive_at(&self, at: usize) -> Option<Directive<'a>> {
        self.in_directive(at).then(|| self.directive(self.directive_lines.partition_point(|line| line.start <= at) - 1))
    }

    /// The span holds both directives with their line ends, and all between them.
    pub fn lines_between(&self, first: Directive, last: Directive) -> Range<usize> {
        let end = self.span(last.end).start;
        let line_break = 1 + usize::from(self.text[end..].starts_with(b"\r\n"));
        self.line_start(self.span(first.start).start)..self.text.len().min(end + line_break)
    }

    pub fn has_directive(&self, tokens: &Tokens) -> bool {
        let next = self.directive_lines.partition_point(|line| line.start < tokens.start);
        self.directive_lines.get(next).is_some_and(|line| tokens.contains(&line.start))
    }

    pub fn define(&self, directive: Directive) -> Option<Define> {
        let name = directive.start + 2;
        if directive.name != b"define" || name >= directive.end || !self.is_identifier(name) {
            return None;
        }
        let touches_name = self.is(name + 1, b'(') && self.span(name).end == self.span(name + 1).start;
        let parameters = self.closer(name + 1).filter(|_| touches_name).map(|close| name + 2..close);
        let body = parameters.as_ref().map_or(name + 1, |parameters| parameters.end + 1)..directive.end;
        Some(Define { name, parameters, body })
    }

    pub fn define_at(&self, at: usize) -> Option<Define> {
        self.define(self.directive_at(at)?)
    }

    /// The index counts from 0.
    pub fn parameter_index(&self, define: &Define, at: usize) -> Option<usize> {
        let mut names = define.parameters.clone()?.take(super::LOOKAROUND).filter(|&name| self.is_identifier(name));
        names.position(|name| self.spelling(name) == self.spelling(at))
    }

    /// The names come from includes and from `__has_include`.
    pub fn header_names(&self) -> impl Iterator<Item = usize> {
        let is_in_macro = |name: &Token| name.directive().is_some_and(|line| line.name == b"define");
        self.all_of(TokenKind::HeaderName).filter(move |name| !is_in_macro(name)).map(|name| name.at)
    }

    /// The path has no quotes or angle brackets.
    pub fn header_path(&self, at: usize) -> &'a [u8] {
        let spelling = self.spelling(at);
        &spelling[1..spelling.len() - 1]
    }
}
