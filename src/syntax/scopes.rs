//! These methods find the edges of statements, and the kind of scope that a brace opens.

use super::keywords::is_keyword;
use super::{LOOKAROUND, Source, Token, TokenKind, Tokens, before};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// The scope is a file, a namespace or an `extern "C"` block.
    Namespace,
    Class,
    Enum,
    /// The scope is a function's body, a block, an initialiser or a macro's body.
    Code,
}

impl<'a> Source<'a> {
    /// This finds the first token of the statement that holds `at`, inside the bracket that holds `at`.
    pub fn statement_start(&self, mut at: usize) -> usize {
        let floor = self.directive_at(at).map(|line| self.define(line).map_or(line.start, |define| define.body.start));
        for _ in 0..LOOKAROUND {
            let previous = before(at);
            at = match self.kind(previous) {
                _ if floor.is_some_and(|floor| at <= floor) => break,
                TokenKind::Punct(b';' | b'{' | b'}' | b'(' | b'[') | TokenKind::DirectiveEnd | TokenKind::Nothing => {
                    break;
                }
                _ => self.opener(previous).unwrap_or(previous),
            };
        }
        at
    }

    /// This finds the `;` or `{` that ends the statement's head, or the bracket or directive that cuts it short.
    pub fn statement_end(&self, at: usize) -> usize {
        let mut outer = self.outer(at..self.len()).take(LOOKAROUND);
        let ends = |&at: &usize| {
            self.is_any(at, b";{})]") || matches!(self.kind(at), TokenKind::DirectiveStart | TokenKind::DirectiveEnd)
        };
        outer.find(ends).unwrap_or(self.len().min(at + LOOKAROUND))
    }

    /// The head is the part of a brace's statement before the brace, without a leading `template <...>`.
    pub fn head(&self, brace: usize) -> Tokens {
        let mut start = self.statement_start(brace);
        while let Some(close) = self.template_closer(start + 1).filter(|_| self.spelling(start) == b"template") {
            start = close + 1;
        }
        start.min(brace)..brace
    }

    pub fn scope_of_brace(&self, brace: usize) -> Scope {
        let mut scope = Scope::Code;
        for at in self.outer(self.head(brace)) {
            match self.spelling(at) {
                b"namespace" => return Scope::Namespace,
                b"enum" if scope == Scope::Code => scope = Scope::Enum,
                b"struct" | b"class" | b"union" if scope == Scope::Code => scope = Scope::Class,
                b"=" => return Scope::Code,
                // `struct point origin() {` is a function, and `struct __align__(16) point {` is not.
                b"(" if !self.spelling(before(at)).starts_with(b"__") && self.spelling(before(at)) != b"alignas" => {
                    scope = Scope::Code;
                }
                _ => {}
            }
        }
        let is_linkage = self.kind(before(brace)) == TokenKind::String;
        if is_linkage { Scope::Namespace } else { scope }
    }

    pub fn enclosing_brace(&self, at: usize) -> Option<usize> {
        self.ancestors(at).find(|&open| self.is(open, b'{'))
    }

    pub fn scope_at(&self, at: usize) -> Scope {
        match self.enclosing_brace(at) {
            Some(brace) => self.scope_of_brace(brace),
            None if self.in_directive(at) => Scope::Code,
            None => Scope::Namespace,
        }
    }

    /// This finds the end of a bracket's contents, or with no bracket, of the directive or the file around `at`.
    pub fn end_of(&self, open: Option<usize>, at: usize) -> usize {
        let outermost = || self.directive_at(at).map_or(self.len(), |directive| directive.end);
        open.and_then(|open| self.closer(open)).unwrap_or_else(outermost)
    }

    pub fn scope_name(&self, brace: usize) -> Option<&'a [u8]> {
        let head = self.outer(self.head(brace)).take_while(|&at| !self.is_any(at, b":<"));
        let name = head.filter(|&at| self.is_identifier(at) && self.spelling(at) != b"final").last()?;
        Some(self.spelling(name)).filter(|name| !is_keyword(name) && *name != b"extern")
    }

    /// The code at `at` is inside the namespace or class `name`, one derived from it, or one of its methods.
    pub fn is_within(&self, at: usize, name: &[u8]) -> bool {
        let outermost = self.ancestors(at).take_while(|&open| !self.is(open, b'{')).last().unwrap_or(at);
        let braces = self.ancestors(at).filter(|&open| self.is(open, b'{'));
        // A constructor's initializers come before its brace.
        let heads =
            braces.map(|brace| self.head(brace)).chain(std::iter::once(self.statement_start(outermost)..outermost));
        heads.into_iter().any(|head| {
            let opens_named_scope = self.is(head.end, b'{') && self.scope_of_brace(head.end) != Scope::Code;
            let qualifies = |at: usize| self.kind(self.template_closer(at + 1).unwrap_or(at) + 1) == TokenKind::Scope;
            (opens_named_scope || self.scope_at(head.start) != Scope::Code)
                && self.outer(head).any(|at| self.spelling(at) == name && (opens_named_scope || qualifies(at)))
        })
    }

    /// The call that starts at `start` is a statement of its own, so nothing reads its result.
    pub fn discards_result(&self, start: usize, close: usize) -> bool {
        let previous = before(start);
        let follows_condition = self.opener(previous).is_some_and(|open| {
            matches!(self.spelling(before(open)), b"if" | b"for" | b"while") || self.spelling(open + 1) == b"void"
        });
        let starts_statement = self.statement_start(start) == start && !self.is_any(previous, b"([");
        self.is(close + 1, b';') && (starts_statement || follows_condition || self.spelling(previous) == b"else")
    }
}

impl Token<'_> {
    pub fn scope(self) -> Scope {
        self.source.scope_at(self.at)
    }
}
