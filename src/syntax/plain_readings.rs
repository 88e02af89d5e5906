//! The commonest statements around a name can be read in one way only. Reading them here spares the slow parser.

use super::keywords::{is_attribute, is_keyword, is_qualifier};
use super::scopes::Scope;
use super::{LOOKAROUND, Source, Token, TokenKind, before};

pub(super) enum Reading {
    /// The name is declared here, with a type that has this text.
    Declared(Vec<u8>),
    Used,
}

/// These identifiers are types wherever they stand. `half` and `uint` may be variables.
fn is_basic_type(ident: &[u8]) -> bool {
    matches!(ident, b"void" | b"auto" | b"bool" | b"char" | b"int" | b"float" | b"double" | b"size_t")
        || is_width(ident)
}

fn is_width(ident: &[u8]) -> bool {
    matches!(ident, b"signed" | b"unsigned" | b"short" | b"long")
}

impl Source<'_> {
    pub(super) fn plain_reading(&self, at: usize, scope: Scope) -> Option<Reading> {
        if is_basic_type(self.spelling(at)) && is_width(self.spelling(before(at))) {
            return Some(Reading::Used);
        }
        let follows_comma = self.is(self.type_end(at), b',');
        let r#type = if follows_comma {
            self.first_declarator(at).and_then(|it| self.plain_type(it))
        } else {
            self.plain_type(at)
        };
        match r#type {
            _ if follows_comma && self.is_in_angles(at) => Some(Reading::Used),
            Some(r#type) => Some(Reading::Declared(r#type)),
            None if scope != Scope::Code => None,
            None if follows_comma => self.is_in_braced_list(at).then_some(Reading::Used),
            None => (self.is_factor(at) || self.is_in_value(at)).then_some(Reading::Used),
        }
    }

    /// This reads the type in `const unsigned int *name` and its like, which can be read in one way only.
    fn plain_type(&self, at: usize) -> Option<Vec<u8>> {
        let end = self.type_end(at);
        let run_start = |last: usize, is_part: fn(&[u8]) -> bool| {
            last - (1..=8).take_while(|&back| is_part(self.spelling(last.wrapping_sub(back)))).count()
        };
        if is_attribute(self.spelling(end)) || is_basic_type(self.spelling(at)) {
            return None;
        }
        let is_basic = is_basic_type(self.spelling(end));
        let start = if is_basic { run_start(end, is_width) } else { self.path_start(end)? };
        let first = run_start(start, is_qualifier);
        let starts_statement = self.is_any(before(first), b";{}")
            || matches!(self.kind(before(first)), TokenKind::DirectiveEnd | TokenKind::Nothing);
        let is_listed = self.is_any(before(first), b"(,") || self.spelling(first.wrapping_sub(2)) == b"template";
        // `a * b` and `a & b` may be expressions, though not as a whole statement.
        let is_certain = is_basic
            || first < start
            || self.is_identifier(before(at))
            || self.is_in_definitions_parameters(at)
            || starts_statement && self.is_plain_declaration(first, at);
        ((starts_statement || is_listed) && is_certain)
            .then(|| self.slice(start..end + 1).on_one_line(Token::shown).into())
    }

    /// This finds the `a` of `a::b<c>`, given its last token.
    fn path_start(&self, end: usize) -> Option<usize> {
        let mut start = if self.is(end, b'>') { before(self.template_opener(end)?) } else { end };
        while self.kind(before(start)) == TokenKind::Scope && self.is_identifier(start) && end - start < LOOKAROUND {
            start = start.wrapping_sub(2);
        }
        let is_tagged = self.spelling(before(start)) == b"struct";
        (self.is_identifier(start) && !is_keyword(self.spelling(start))).then(|| start - usize::from(is_tagged))
    }

    fn is_plain_declaration(&self, first: usize, name: usize) -> bool {
        self.is_any(name + 1, b";=")
            && self.is(self.statement_end(name), b';')
            && self.parent(first).is_none_or(|open| self.is(open, b'{'))
    }

    /// The token stands like the `b` of `{a, b, c}`.
    fn is_in_braced_list(&self, at: usize) -> bool {
        self.is(self.statement_end(at), b'}') && self.is(before(self.statement_start(at)), b'{')
    }

    /// The token stands like the `c` of `x = a * b * c;` or of `<<<b * c, d>>>`.
    fn is_in_value(&self, at: usize) -> bool {
        let last_mark = self.outer(self.statement_start(at)..at).filter(|&mark| self.is_any(mark, b"=,<")).last();
        let is_start = |mark: usize| self.is(mark, b'=') || self.is(mark, b'<') && self.is(before(mark), b'<');
        self.is_any(before(at), b"*&") && last_mark.is_some_and(is_start)
    }

    /// This finds the `first` of `float first = 0, *second;`.
    fn first_declarator(&self, at: usize) -> Option<usize> {
        let end = self.outer(self.statement_start(at)..at).find(|&token| self.is_any(token, b",=[(<{"))?;
        let is_listed = self.is_any(end, b",=[") && self.is(self.statement_end(at), b';') && !self.in_directive(at);
        Some(before(end)).filter(|&first| is_listed && self.is_identifier(first))
    }

    /// The token is among a template's arguments, or the sizes of a launch.
    fn is_in_angles(&self, at: usize) -> bool {
        self.outer(self.statement_start(at)..at).filter(|&open| self.is(open, b'<')).any(|open| {
            self.is(open + 1, b'<') && self.is(open + 2, b'<')
                || self.template_closer(open).is_some_and(|close| close > at)
        })
    }

    /// This accepts the `b` of `f(a * b)`. In code, only lambdas and handlers have parameters, and a body follows them.
    fn is_factor(&self, at: usize) -> bool {
        let Some(open) = self.parent(at).filter(|&open| !self.is(open, b'{')) else { return false };
        let is_test = matches!(self.spelling(before(open)), b"if" | b"while");
        let may_have_body = |close: usize| {
            matches!(self.kind(close + 1), TokenKind::Punct(b'{') | TokenKind::Identifier | TokenKind::Arrow)
        };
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
