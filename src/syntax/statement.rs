//! A rule gets the statement or the declaration around its trigger as nodes. It gets none if that doesn't parse.

use super::keywords::is_keyword;
use super::scopes::Scope;
use super::tree::Tree;
use super::{Node, Source, Token, TokenKind, Tokens, before};

/// A statement is read past this many lists in braces, on each side of a token.
pub(super) const MOST_LISTS: usize = 16;

impl Source<'_> {
    /// Braces hold either statements and declarations, or a list of values.
    fn is_list(&self, brace: usize) -> bool {
        let (lead, Some(close)) = (before(brace), self.closer(brace).filter(|_| self.is(brace, b'{'))) else {
            return false;
        };
        let ends_type =
            self.is_identifier(lead) && !is_keyword(self.spelling(lead)) || self.spelling(lead) == b"return";
        let last = (brace..close).rev().take(MOST_LISTS).find(|&at| !self.is(at, b'}'));
        (ends_type || self.is_any(lead, b"=,({]>"))
            && !last.is_some_and(|at| self.is(at, b';') || self.in_directive(at) != self.in_directive(brace))
            && !self.is_identifier(close + 1)
            && self.scope_of_brace(brace) == Scope::Code
    }

    /// The statement ends before its semicolon, or after the first block that it has.
    pub(super) fn statement_around(&self, at: usize) -> Tokens {
        let outermost =
            self.ancestors(at).take_while(|&open| !self.is(open, b'{') || self.is_list(open)).last().unwrap_or(at);
        let earlier = |&start: &usize| {
            let brace = self.opener(before(start)).filter(|&open| self.is(open, b'{'))?;
            // The name in `struct { ... } name;` belongs to the type before it.
            let ends_type =
                !self.is_identifier(start + 1) && matches!(self.scope_of_brace(brace), Scope::Class | Scope::Enum);
            (self.is_list(brace) || ends_type).then(|| self.statement_start(brace))
        };
        let later = |&end: &usize| self.is_list(end).then(|| self.statement_end(self.skip(end)));
        let start =
            std::iter::successors(Some(self.statement_start(outermost)), earlier).take(MOST_LISTS).last().unwrap_or(at);
        let end =
            std::iter::successors(Some(self.statement_end(outermost)), later).take(MOST_LISTS).last().unwrap_or(at);
        start + usize::from(matches!(self.spelling(start), b"else" | b"do"))..if self.is(end, b'{') {
            self.skip(end)
        } else {
            end
        }
    }
}

impl<'a> Token<'a> {
    /// The bracket opens a subscript, a block or the head of a statement, so no value in it is one of those around it.
    pub fn keeps_values(self) -> bool {
        match self.kind() {
            TokenKind::Punct(b'(') => matches!(self.previous().spelling(), b"if" | b"for" | b"while" | b"switch"),
            TokenKind::Punct(b'{') => !self.source.is_list(self.at),
            _ => true,
        }
    }

    /// This finds the outermost node of the token's statement, even if the parser doesn't see the token itself.
    pub fn statement_node(self) -> Option<Node<'a>> {
        let (source, tokens) = (self.source, self.source.statement_around(self.at));
        // The search for a statement's start gives up in one that is very long.
        let lead = self.to(before(tokens.start));
        let is_whole = lead.is_any(b";{}")
            || lead.in_directive()
            || lead.reads("else")
            || lead.reads("do")
            || lead.kind() == TokenKind::Nothing;
        let key = Some((tokens.start, source.enclosing_brace(self.at)))
            .filter(|_| is_whole && !self.is_directive_operand())?;
        let parse = || Tree::of_statement(source, tokens.clone(), source.scope_at(tokens.start), self.at);
        let tree = source.statements.get(&key).unwrap_or_else(|| source.statements.insert(key, parse().into()));
        tree.root(source)?.children().find(|node| self.at < node.tokens().range().end)
    }

    /// This is like `statement_node`, but gives None if a directive may have cut the statement short.
    pub fn whole_statement(self) -> Option<Node<'a>> {
        let is_whole = |node: &Node| {
            let code = node.tokens();
            self.in_directive()
                || !self.source.has_directive(&code.first().previous().through(code.following()).range())
                    && !code.first().previous().in_directive()
        };
        self.statement_node().filter(is_whole)
    }

    /// This finds the innermost node of that statement that holds the token.
    pub fn node(self) -> Option<Node<'a>> {
        self.statement_node()?.at(self)
    }

    /// The token ends the expression, as `c` does `a.b[1].c` and `a::c`.
    pub fn expression(self) -> Option<Node<'a>> {
        let node = self.node()?;
        let is_postfix = |it: &Node| {
            matches!(
                it.data().kind,
                "identifier" | "number_literal" | "qualified_identifier" | "field_expression" | "subscript_expression"
            )
        };
        node.outwards().take_while(|it| it.tokens().last() == node.tokens().last()).filter(is_postfix).last()
    }
}
