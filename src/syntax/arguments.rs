//! These methods find the extent of arguments, template arguments and postfix expressions.

use super::keywords::is_keyword;
use super::{LOOKAROUND, Source, TokenKind, Tokens, before};

impl Source<'_> {
    /// The tokens are split at the commas outside brackets, as the preprocessor splits them.
    pub fn split_as_macro(&self, tokens: Tokens) -> Vec<Tokens> {
        self.split(tokens, |at| self.skip(at))
    }

    /// The tokens are split at the commas outside brackets and template arguments, as the compiler splits them.
    pub fn split_as_call(&self, tokens: Tokens) -> Vec<Tokens> {
        let end = tokens.end;
        self.split(tokens, |at| match self.template_closer(at).filter(|&close| close < end) {
            // In `a < b, c > d` an operand follows the `>`.
            Some(close) if !matches!(self.kind(close + 1), TokenKind::Identifier | TokenKind::Number) => close + 1,
            _ => self.skip(at),
        })
    }

    fn split(&self, tokens: Tokens, next: impl Fn(usize) -> usize) -> Vec<Tokens> {
        let mut parts = Vec::new();
        let (mut start, mut at) = (tokens.start, tokens.start);
        while at < tokens.end {
            if self.is(at, b',') {
                parts.push(start..at);
                start = at + 1;
            }
            at = next(at);
        }
        if !tokens.is_empty() {
            parts.push(start..tokens.end);
        }
        parts
    }

    /// The result lies between the parentheses that follow a name, past any template arguments.
    pub fn call_parentheses(&self, name: usize) -> Option<Tokens> {
        let open = self.template_closer(name + 1).unwrap_or(name) + 1;
        self.closer(open).filter(|_| self.is(open, b'(')).map(|close| open + 1..close)
    }

    /// The result is None if a directive or `__VA_ARGS__` hides the number of arguments.
    pub fn call_arguments(&self, name: usize) -> Option<Vec<Tokens>> {
        let inside = self.call_parentheses(name)?;
        let hides_count = |at: usize| {
            self.kind(at) == TokenKind::DirectiveStart
                || self.is_variadic(at)
                || self.is(at, b'.') && self.is(at + 1, b'.')
        };
        (!self.outer(inside.clone()).any(hides_count)).then(|| self.split_as_call(inside))
    }

    /// An identifier is variadic if it stands for any number of a macro's arguments.
    pub fn is_variadic(&self, at: usize) -> bool {
        let is_named_rest = |parameters: Tokens| {
            let name = parameters.end.wrapping_sub(4);
            parameters.contains(&name) && self.is(name + 1, b'.') && self.spelling(name) == self.spelling(at)
        };
        self.is_identifier(at)
            && self.in_directive(at)
            && (self.spelling(at) == b"__VA_ARGS__"
                || self.define_at(at).and_then(|define| define.parameters).is_some_and(is_named_rest))
    }

    /// This finds the `>` that would close template arguments opened at `open`.
    pub fn template_closer(&self, open: usize) -> Option<usize> {
        if !self.is(open, b'<') || !self.is_identifier(before(open)) || self.is_any(open + 1, b"<=") {
            return None;
        }
        let mut depth = 0;
        for at in self.outer(open..self.len()).take(LOOKAROUND) {
            match self.kind(at) {
                TokenKind::Punct(b'<') if self.is_identifier(before(at)) && !self.is(at + 1, b'<') => depth += 1,
                TokenKind::Punct(b'>') if depth == 1 => return Some(at),
                TokenKind::Punct(b'>') => depth -= 1,
                TokenKind::Punct(b';' | b')' | b']' | b'}') | TokenKind::DirectiveEnd => break,
                _ => {}
            }
        }
        None
    }

    /// This finds the `<` of the template arguments that `close` would end.
    pub fn template_opener(&self, close: usize) -> Option<usize> {
        let (mut at, mut depth) = (close, 0);
        for _ in 0..LOOKAROUND {
            match self.kind(at) {
                TokenKind::Punct(b'>') => depth += 1,
                TokenKind::Punct(b'<') if self.is_identifier(before(at)) && !self.is(at + 1, b'<') => depth -= 1,
                TokenKind::Punct(b')' | b']') => at = self.opener(at)?,
                TokenKind::Punct(b';' | b'(' | b'[' | b'{' | b'}') | TokenKind::DirectiveStart | TokenKind::Nothing => {
                    break;
                }
                _ => {}
            }
            if depth == 0 {
                return Some(at);
            }
            at = before(at);
        }
        None
    }

    /// This finds the start of the expression that ends with `last`, as in `ns::table[i].get<int>()`.
    pub fn postfix_start(&self, last: usize) -> Option<usize> {
        let floor = self.define_at(last).map_or(0, |define| define.body.start);
        let is_name = |at: usize| at >= floor && self.is_identifier(at) && !is_keyword(self.spelling(at));
        let mut at = last;
        for _ in 0..LOOKAROUND {
            let start = match self.kind(at) {
                TokenKind::Punct(b')' | b']') => self.opener(at)?,
                TokenKind::Punct(b'>') => self.template_opener(at)?,
                TokenKind::Identifier | TokenKind::Number => at,
                _ => return None,
            };
            let previous = before(start);
            // `if (x) (*kernel)<<<...` has a `)` before it that belongs to the statement.
            let ends_operand = |at: usize| {
                let is_condition = |open: usize| open < floor || is_keyword(self.spelling(before(open)));
                is_name(at)
                    || self.is(at, b'>') && self.template_opener(at).is_some()
                    || self.is(at, b']')
                    || self.is(at, b')') && !self.opener(at).is_none_or(is_condition)
            };
            at = match self.kind(previous) {
                _ if start != at && ends_operand(previous) && !(self.is(previous, b')') && self.is(start, b'(')) => {
                    previous
                }
                _ if start != at => return Some(start),
                TokenKind::Scope if !self.is_qualified(at) => return Some(previous),
                TokenKind::Scope | TokenKind::Arrow | TokenKind::Paste | TokenKind::Punct(b'.') => before(previous),
                TokenKind::Identifier if self.spelling(previous) == b"template" => previous,
                _ => return Some(start),
            };
        }
        None
    }

    /// A cast can stand before these tokens with no parentheses around them.
    pub fn is_cast_operand(&self, tokens: &Tokens) -> bool {
        let start = tokens.start + usize::from(self.is_any(tokens.start, b"&*"));
        let is_macro_parameter =
            |at| self.define_at(at).is_some_and(|define| self.parameter_index(&define, at).is_some());
        self.postfix_start(before(tokens.end)) == Some(start) && !is_macro_parameter(start)
    }
}
