//! Functions, and the conditions that code stands under.

use super::{Source, Tokens, before, scopes::Scope};

/// A statement that runs only if a condition holds, or only if it doesn't.
#[derive(Clone)]
pub struct Condition {
    pub tokens: Tokens,
    pub is_else: bool,
}

impl Source<'_> {
    /// The brace of the outermost function body around a token.
    pub fn function_at(&self, at: usize) -> Option<usize> {
        self.ancestors(at)
            .filter(|&open| self.is(open, b'{'))
            .take_while(|&brace| self.scope_of_brace(brace) == Scope::Code)
            .last()
    }

    /// Whether the head of the function around a token has one of some words.
    pub fn is_in_function_with(&self, at: usize, words: &[&[u8]]) -> bool {
        self.function_at(at).is_some_and(|brace| self.head(brace).any(|word| words.contains(&self.spelling(word))))
    }

    /// The conditions of the `if`s and `switch`es around a token, innermost first.
    pub fn conditions_around(&self, at: usize) -> impl Iterator<Item = Condition> {
        let outermost = self.ancestors(at).take_while(|&open| !self.is(open, b'{')).last().unwrap_or(at);
        let statements =
            std::iter::once(outermost).chain(self.ancestors(at).filter(|&open| self.is(open, b'{')).take(32));
        statements.flat_map(|end| {
            let start = self.statement_start(end);
            let earlier = (self.spelling(start) == b"else").then(|| self.condition_before_else(start)).flatten();
            self.last_condition(start..end).into_iter().chain(earlier)
        })
    }

    fn last_condition(&self, head: Tokens) -> Option<Condition> {
        let keyword = self.outer(head.clone()).filter(|&at| matches!(self.spelling(at), b"if" | b"switch")).last()?;
        self.call_parentheses(keyword)
            .filter(|tokens| tokens.end < head.end)
            .map(|tokens| Condition { tokens, is_else: false })
    }

    fn condition_before_else(&self, keyword: usize) -> Option<Condition> {
        let end = self.opener(before(keyword)).unwrap_or(before(keyword));
        self.last_condition(self.statement_start(end)..end).map(|condition| Condition { is_else: true, ..condition })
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
        let lead = self.text[..self.span(at).start].iter().rev().find(|byte| !b" \t".contains(byte));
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

/// The size of a built-in or vector type.
pub fn size_of(name: &[u8]) -> Option<i64> {
    let (element, count) = match name.split_last() {
        Some((&digit @ b'1'..=b'4', element)) => (element, i64::from(digit - b'0')),
        _ => (name, 1),
    };
    let size = match element.strip_prefix(b"u").unwrap_or(element) {
        b"char" | b"bool" | b"int8_t" => 1,
        b"short" | b"half" | b"__half" | b"int16_t" => 2,
        b"int" | b"nsigned" | b"float" | b"int32_t" => 4,
        b"long" | b"longlong" | b"double" | b"int64_t" | b"size_t" => 8,
        _ => return None,
    };
    Some(size * count)
}

pub fn is_vector_type(name: &[u8]) -> bool {
    matches!(name.last(), Some(b'2'..=b'4')) && size_of(name).is_some() && !name.ends_with(b"half2")
}
