//! This module reads function definitions, and the statements in them.

use super::scopes::Scope;
use super::{Call, Expr, Source, Token, TokenKind, TokenRange, before};

#[derive(Clone, Copy)]
pub struct Function<'a> {
    /// The head is all that stands before the body, including `template <...>`.
    pub head: TokenRange<'a>,
    pub brace: Token<'a>,
}

impl<'a> Function<'a> {
    /// The range includes the braces. A body that is never closed goes to the end of the file.
    pub fn body(self) -> TokenRange<'a> {
        let source = self.brace.source;
        source.slice(self.brace.at..source.len().min(source.end_of(Some(self.brace.at), self.brace.at) + 1))
    }

    /// The result is None if the function has no closing brace.
    pub fn whole(self) -> Option<TokenRange<'a>> {
        self.brace.contents().map(|inside| self.head.first().through(inside.following()))
    }
}

impl<'a> Call<'a> {
    /// This finds the definition that has these parameters, and leaves out any access label before it.
    pub fn definition(self) -> Option<Function<'a>> {
        let (after, start) = (self.close().next(), self.open().statement_so_far());
        let brace = if after.reads("const") { after.next() } else { after };
        let first = start.outer().find(|token| token.is_any(b":")).map_or(start.first(), Token::next);
        (brace.is_any(b"{") && self.name.scope() != Scope::Code).then(|| Function { head: first.until(brace), brace })
    }

    /// This yields a definition's name and parameters as overloading sees them, without the parameters' names.
    pub fn signature(self, definition: Function) -> impl Iterator<Item = Token<'a>> + Clone + use<'a> {
        let is_parameter_name = move |ident: &Token| {
            ident.is_identifier()
                && ident.next().is_any(b",)")
                && ident.at > self.inside.start
                && !ident.previous().is_any(b",")
        };
        self.name.until(definition.brace).tokens().filter(move |ident| !is_parameter_name(ident))
    }
}

impl<'a> Token<'a> {
    /// This finds the outermost function around the token.
    pub fn function(self) -> Option<Function<'a>> {
        let brace = self.to(self.source.function_at(self.at)?);
        Some(Function { head: brace.statement_so_far(), brace })
    }

    /// This finds the function in whose head the token stands.
    pub fn headed_function(self) -> Option<Function<'a>> {
        let head = self.statement();
        let is_definition = head.following().is_any(b"{") && !self.in_directive() && self.scope() != Scope::Code;
        is_definition.then(|| Function { head, brace: head.following() })
    }

    /// This finds the parentheses that directly hold the token, such as a parameter's type, and the name before them.
    pub fn parameter_list(self) -> Option<Call<'a>> {
        let open = self.bracket().filter(|open| open.is_any(b"(") && open.previous().is_identifier())?;
        Some(Call { name: open.previous(), inside: open.contents()? })
    }

    /// The token is the name of a function that is declared outside any bracket.
    pub fn declares_global_function(self) -> bool {
        let lead = self.previous();
        self.is_called()
            && (lead.is_identifier() && !lead.reads("return") || lead.is_any(b"&"))
            && self.bracket().is_none()
            && !self.in_directive()
    }

    /// The token is `operator`, and the result has the symbol after it and the parameters.
    pub fn overloaded_operator(self) -> Option<(&'a [u8], Vec<Expr<'a>>)> {
        let open = (self.at + 2..self.at + 5).map(|at| self.to(at)).find(|token| token.is_any(b"("))?;
        Some((self.next().until(open).text(), open.previous().arguments()?))
    }

    /// The statement ends before its `;` or `{`.
    pub fn statement(self) -> TokenRange<'a> {
        self.source.slice(self.source.statement_start(self.at)..self.source.statement_end(self.at))
    }

    pub fn statement_so_far(self) -> TokenRange<'a> {
        self.to(self.source.statement_start(self.at)).until(self)
    }

    /// The range is that of `statement_so_far`, without a leading `template <...>`.
    pub fn specifiers(self) -> TokenRange<'a> {
        self.source.slice(self.source.head(self.at))
    }

    /// The range starts with this token.
    pub fn rest_of_statement(self) -> TokenRange<'a> {
        self.until(self.to(self.source.statement_end(self.at)))
    }

    /// The token is the `name` of `case name:`, and the result is that whole label.
    pub fn case_label(self) -> Option<TokenRange<'a>> {
        (self.previous().reads("case") && self.next().is_any(b":")).then(|| self.previous().through(self.next()))
    }

    pub fn is_in_anonymous_namespace(self) -> bool {
        self.source.ancestors(self.at).any(|open| self.source.spelling(before(open)) == b"namespace")
    }

    pub fn starts_directive(self) -> bool {
        self.kind() == TokenKind::DirectiveStart
    }
}

impl Source<'_> {
    /// This yields the second `n` of each `(int n = n)`.
    pub fn defaults_named_like_parameters(&self) -> impl Iterator<Item = Token<'_>> {
        let values = self.all_of(super::TokenKind::Punct(b'=')).map(Token::next);
        values.filter(|value| {
            let name = value.previous().previous();
            value.is_identifier()
                && value.next().is_any(b",)")
                && name.spelling() == value.spelling()
                && (name.previous().is_identifier() || name.previous().is_any(b"&*"))
                && value.bracket().is_some_and(|open| open.is_any(b"("))
        })
    }

    /// The `->` follows the parameters of a lambda, or of a function that is declared with `auto`.
    pub fn starts_trailing_return(&self, arrow: usize) -> bool {
        const QUALIFIERS: [&str; 6] = ["const", "noexcept", "mutable", "constexpr", "__device__", "__host__"];
        let is_qualifier = |token: Token| QUALIFIERS.iter().any(|ident| token.reads(ident));
        let last = self.token(before(arrow));
        let Some(name) = self.opener(last.at).filter(|_| last.is_any(b")")).map(|open| self.token(open).previous())
        else {
            return is_qualifier(last) || last.is_any(b"&");
        };
        if let Some(captures) = self.opener(name.at).filter(|_| name.is_any(b"]")) {
            let lead = self.token(captures).previous();
            let is_subscript = lead.is_any(b")]") || lead.is_identifier() && !lead.reads("return");
            return !is_subscript || lead.reads("operator");
        }
        let earlier = std::iter::successors(Some(name), |token| {
            Some(self.token(self.opener(token.at).unwrap_or(token.at)).previous())
        });
        let is_in_head =
            |token: &Token| token.is_identifier() || token.kind() == TokenKind::Scope || token.is_any(b")<>*&");
        let is_operator = name.previous().reads("operator") || name.previous().previous().reads("operator");
        is_qualifier(name)
            || is_operator && !name.is_identifier() && !name.is_any(b")")
            || earlier.take(LONGEST_NAME).take_while(is_in_head).any(|token| token.reads("auto"))
    }
}

/// The limit counts the tokens from `auto` to a function's parameters.
const LONGEST_NAME: usize = 16;
