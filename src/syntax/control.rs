//! Functions, and the conditions that code stands under.

use super::scopes::Scope;
use super::{Source, Tokens, before};
use crate::base::text::bom_length;

const DEEPEST_CONDITION: usize = 32;

impl Source<'_> {
    /// The brace of the outermost function body around a token.
    pub fn function_at(&self, at: usize) -> Option<usize> {
        self.ancestors(at)
            .filter(|&open| self.is(open, b'{'))
            .take_while(|&brace| self.scope_of_brace(brace) == Scope::Code)
            .last()
    }

    /// The conditions of the `if`s and `switch`es around a token, innermost first, each with whether it is in the `else`.
    pub fn conditions_around(&self, at: usize) -> impl Iterator<Item = (Tokens, bool)> {
        let outermost = self.ancestors(at).take_while(|&open| !self.is(open, b'{')).last().unwrap_or(at);
        let statements = std::iter::once(outermost)
            .chain(self.ancestors(at).filter(|&open| self.is(open, b'{')).take(DEEPEST_CONDITION));
        statements.flat_map(|end| {
            let start = self.statement_start(end);
            let earlier = (self.spelling(start) == b"else").then(|| self.condition_before_else(start)).flatten();
            self.last_condition(start..end)
                .map(|test| (test, false))
                .into_iter()
                .chain(earlier.map(|test| (test, true)))
        })
    }

    fn last_condition(&self, head: Tokens) -> Option<Tokens> {
        let keyword = self.outer(head.clone()).filter(|&at| matches!(self.spelling(at), b"if" | b"switch")).last()?;
        self.call_parentheses(keyword).filter(|tokens| tokens.end < head.end)
    }

    fn condition_before_else(&self, keyword: usize) -> Option<Tokens> {
        let end = self.opener(before(keyword)).unwrap_or(before(keyword));
        self.last_condition(self.statement_start(end)..end)
    }

    /// The value that a declared name starts with, or a macro's body.
    pub fn initializer(&self, name: usize) -> Option<Tokens> {
        if let Some(define) = self.define_at(name).filter(|define| define.name == name) {
            return define.parameters.is_none().then_some(define.body);
        }
        let end = self.statement_end(name);
        self.is(name + 1, b'=').then(|| name + 2..self.outer(name..end).find(|&at| self.is(at, b',')).unwrap_or(end))
    }

    /// Whether a token is the first on its line.
    pub fn starts_line(&self, at: usize) -> bool {
        let lead =
            self.text[bom_length(self.text)..self.span(at).start].iter().rev().find(|byte| !b" \t".contains(byte));
        lead.is_none_or(|byte| b"\r\n".contains(byte))
    }

    /// The blanks before a token that starts its line.
    pub fn indentation(&self, at: usize) -> &str {
        let start = self.span(at).start;
        let blanks = self.text[..start].iter().rev().take_while(|byte| b" \t".contains(byte)).count();
        std::str::from_utf8(&self.text[start - blanks..start]).unwrap_or_default()
    }

    /// Whether a token is the last on its line, comments aside.
    pub fn ends_line(&self, at: usize) -> bool {
        let rest = self.text[self.span(at).end..]
            .iter()
            .position(|byte| !b" \t".contains(byte))
            .map_or(&[][..], |blanks| &self.text[self.span(at).end + blanks..]);
        rest.is_empty() || rest.starts_with(b"//") || b"\r\n".contains(&rest[0])
    }
}
