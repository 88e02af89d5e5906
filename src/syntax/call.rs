//! This module reads calls of functions and macros, and template arguments.

use super::keywords::is_keyword;
use super::{Expr, Source, Token, TokenKind, TokenRange, Tokens, before};

#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub name: Token<'a>,
    pub inside: TokenRange<'a>,
}

impl<'a> Call<'a> {
    pub fn open(self) -> Token<'a> {
        self.inside.first().previous()
    }

    pub fn close(self) -> Token<'a> {
        self.inside.following()
    }

    /// The expression includes the callee's qualifiers.
    pub fn whole(self) -> Expr<'a> {
        Expr(self.name.postfix().map_or(self.name, |callee| callee.first()).through(self.close()))
    }

    pub fn macro_arguments(self) -> Vec<Expr<'a>> {
        self.inside.parts(self.inside.source.split_as_macro(self.inside.range()))
    }

    /// The call is a statement of its own, so nothing reads its result.
    pub fn discards_result(self) -> bool {
        self.inside.source.discards_result(self.whole().start, self.inside.end)
    }
}

impl<'a> TokenRange<'a> {
    fn parts(self, ranges: Vec<Tokens>) -> Vec<Expr<'a>> {
        ranges.into_iter().map(|part| Expr(self.source.slice(part))).collect()
    }

    /// The range is split at its commas, as the compiler splits arguments.
    pub fn split(self) -> Vec<Expr<'a>> {
        self.parts(self.source.split_as_call(self.range()))
    }

    /// The range is what stands between the angle brackets.
    pub fn count_template_arguments(self) -> usize {
        let mut depth = 0;
        let is_separator = |token: &Token| {
            depth += i32::from(token.is_any(b"<")) - i32::from(token.is_any(b">"));
            depth == 0 && token.is_any(b",")
        };
        self.outer().filter(is_separator).count() + 1
    }
}

impl<'a> Token<'a> {
    /// The token is the callee's name, which template arguments may follow.
    pub fn call(self) -> Option<Call<'a>> {
        self.source.call_parentheses(self.at).map(|inside| Call { name: self, inside: self.source.slice(inside) })
    }

    /// The token is the callee's name. The result is None if a directive or `__VA_ARGS__` hides the arguments' number.
    pub fn arguments(self) -> Option<Vec<Expr<'a>>> {
        self.source.call_arguments(self.at).map(|arguments| self.alone().parts(arguments))
    }

    pub fn first_argument(self) -> Option<Expr<'a>> {
        self.arguments()?.first().copied()
    }

    /// The result is the token before the innermost bracket around this one.
    pub fn enclosing_call(self) -> Option<Token<'a>> {
        self.bracket().map(Token::previous)
    }

    /// This yields the token before each parenthesis around this one, innermost first.
    pub fn enclosing_calls(self) -> impl Iterator<Item = Token<'a>> {
        let parentheses = self.source.ancestors(self.at).filter(move |&open| self.source.is(open, b'('));
        parentheses.map(move |open| self.to(before(open)))
    }

    /// If this identifier is a whole argument, the result holds the arguments that follow it in the same call.
    pub fn later_arguments(self) -> Option<Expr<'a>> {
        let end = self.source.end_of(self.source.parent(self.at), self.at);
        self.next().is_any(b",").then(|| Expr(self.source.slice(self.at + 2..end)))
    }

    pub fn template_arguments(self) -> Option<TokenRange<'a>> {
        self.source.template_closer(self.at + 1).map(|close| self.source.slice(self.at + 2..close))
    }

    /// The name is a whole argument of a call. Most constants are, and then need no parse.
    pub fn is_whole_argument(self) -> bool {
        self.previous().is_any(b"(,")
            && self.next().is_any(b",)")
            && self.bracket().is_some_and(|open| open.is_any(b"("))
            && self.enclosing_call().is_some_and(|name| name.is_identifier() && !is_keyword(name.spelling()))
    }

    pub fn is_template_argument(self) -> bool {
        let source = self.source;
        let close = || source.outer(self.at..source.len()).take(super::LOOKAROUND).find(|&at| source.is(at, b'>'));
        self.previous().is_any(b"<,")
            && self.next().is_any(b">,")
            && close().and_then(|close| source.template_opener(close)).is_some_and(|open| open < self.at)
    }
}

impl Source<'_> {
    /// This yields each `name` of `owner.name<...>(`, `owner::name<...>(` and `owner::name<...>::`.
    pub fn member_templates(&self) -> impl Iterator<Item = Token<'_>> {
        let names = self.all_of(TokenKind::Punct(b'<')).map(Token::previous);
        names.filter(|name| name.is_member_access() || name.is_qualified()).filter(|name| {
            let after = name.template_arguments().map(|arguments| arguments.following().next());
            name.span().end == name.next().span().start
                && after.is_some_and(|after| after.is_any(b"(") || after.kind() == TokenKind::Scope)
        })
    }
}

impl<'a> Token<'a> {
    fn template_parameters(self) -> impl Iterator<Item = TokenRange<'a>> {
        let braces = self.source.ancestors(self.at).map(move |open| self.to(open)).filter(|open| open.is_any(b"{"));
        let keywords =
            braces.flat_map(|brace| brace.statement_so_far().outer()).filter(|ident| ident.reads("template"));
        keywords.filter_map(Token::template_arguments)
    }

    pub fn is_in_template(self) -> bool {
        self.template_parameters().next().is_some()
    }

    pub fn has_template_parameter(self, name: &[u8]) -> bool {
        let mut idents = self.template_parameters().flat_map(TokenRange::identifiers);
        idents.any(|ident| ident.spelling() == name && ident.next().is_any(b",>=") && !ident.previous().is_any(b"="))
    }
}
