//! The commonest statements around a name, which can be read in one way only. They spare the parser, which is slow.

use super::declarations::is_qualifier;
use super::fragment::{self, Reading};
use super::scopes::Scope;
use super::{Source, TokenKind, before};

/// The words that are types wherever they stand. `half` and `uint` may be variables.
fn is_basic_type(word: &[u8]) -> bool {
    matches!(word, b"void" | b"auto" | b"bool" | b"char" | b"int" | b"float" | b"double" | b"size_t") || is_width(word)
}

fn is_width(word: &[u8]) -> bool {
    matches!(word, b"signed" | b"unsigned" | b"short" | b"long")
}

impl Source<'_> {
    pub(super) fn plain_reading(&self, at: usize, scope: Scope) -> Option<Reading> {
        let follows_comma = self.is(self.type_end(at), b',');
        let r#type = if follows_comma {
            self.first_declarator(at).and_then(|it| self.plain_type(it))
        } else {
            self.plain_type(at)
        };
        match r#type {
            _ if follows_comma && self.is_in_angles(at) => Some(Reading::Used),
            Some(r#type) => Some(Reading::Declared(r#type)),
            None => (scope == Scope::Code && self.is_factor(at)).then_some(Reading::Used),
        }
    }

    /// The type in `const unsigned int *name` and its like, which can be read in one way only.
    fn plain_type(&self, at: usize) -> Option<Vec<u8>> {
        let end = self.type_end(at);
        let run_start = |last: usize, is_part: fn(&[u8]) -> bool| {
            last - (1..=8).take_while(|&back| is_part(self.spelling(last.wrapping_sub(back)))).count()
        };
        if !self.is_word(end) || fragment::is_attribute(self.spelling(end)) || is_basic_type(self.spelling(at)) {
            return None;
        }
        let is_basic = is_basic_type(self.spelling(end));
        let start = if is_basic { run_start(end, is_width) } else { end };
        let first = run_start(start, is_qualifier);
        let stands_first = self.is_any(before(first), b";{}(,")
            || matches!(self.kind(before(first)), TokenKind::DirectiveEnd | TokenKind::Nothing);
        // `a * b` and `a & b` may be expressions.
        let is_certain = is_basic || first < start || self.is_word(before(at)) || self.is_in_definitions_parameters(at);
        (stands_first && is_certain).then(|| bstr::join(" ", (start..=end).map(|word| self.spelling(word))))
    }

    /// The `first` of `float first = 0, *second;`.
    fn first_declarator(&self, at: usize) -> Option<usize> {
        let end = self.outer(self.statement_start(at)..at).find(|&token| self.is_any(token, b",=[(<{"))?;
        let is_listed = self.is_any(end, b",=[") && self.is(self.statement_end(at), b';') && !self.in_directive(at);
        Some(before(end)).filter(|&first| is_listed && self.is_word(first))
    }

    /// Among a template's arguments, or the sizes of a launch.
    fn is_in_angles(&self, at: usize) -> bool {
        self.outer(self.statement_start(at)..at).filter(|&open| self.is(open, b'<')).any(|open| {
            self.is(open + 1, b'<') && self.is(open + 2, b'<')
                || self.template_closer(open).is_some_and(|close| close > at)
        })
    }

    /// The `b` of `f(a * b)`. In code, only a lambda and a handler have parameters, and a body follows those.
    fn is_factor(&self, at: usize) -> bool {
        let Some(open) = self.parent(at).filter(|&open| !self.is(open, b'{')) else { return false };
        let is_test = matches!(self.spelling(before(open)), b"if" | b"while");
        let may_have_body =
            |close: usize| matches!(self.kind(close + 1), TokenKind::Punct(b'{') | TokenKind::Word | TokenKind::Arrow);
        self.is_any(before(at), b"*&")
            && self.is_any(at + 1, b",)")
            && (is_test || self.closer(open).is_some_and(|close| !may_have_body(close)))
    }

    fn is_in_definitions_parameters(&self, at: usize) -> bool {
        let Some(open) = self.parent(at).filter(|&open| self.is(open, b'(')) else { return false };
        let start = self.statement_start(open);
        self.closer(open).is_some_and(|close| self.is(close + 1, b'{'))
            && self.is_any(at + 1, b",)")
            && open > start + 1
            && self.outer(start..open).all(|token| !self.is_any(token, b"(:="))
            && self.scope_at(start) != Scope::Code
    }
}
