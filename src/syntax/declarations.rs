//! This module tells whether a name is declared at a token, and how far the declaration is visible.
//!
//! Neighbouring tokens settle nearly every candidate. tree-sitter reads the statements of the rest.

use super::keywords::{is_keyword, is_qualifier};
use super::plain_readings::Reading;
use super::scopes::Scope;
use super::{Source, Token, TokenKind, Tokens, before};
use std::ops::RangeInclusive;

#[derive(Clone, Debug, PartialEq)]
pub enum Declared {
    Macro,
    Function {
        arities: RangeInclusive<usize>,
    },
    Typedef,
    Namespace,
    /// The name is that of a variable, a constant, a label, or a type with a body.
    Other,
}

#[derive(Clone, Debug)]
pub struct Declaration<'a> {
    pub at: usize,
    pub what: Declared,
    /// A local name is visible to these tokens. Any other name has None.
    pub local_scope: Option<Tokens>,
    /// This namespace or class holds the declaration.
    pub owner: Option<&'a [u8]>,
    pub is_member: bool,
    pub type_text: Vec<u8>,
}

impl<'a> Source<'a> {
    pub fn declaration_at(&self, at: usize) -> Option<Declaration<'a>> {
        if let Some(directive) = self.directive_at(at) {
            let define = self.define(directive)?;
            if at < define.body.start {
                let local_scope = (at != define.name).then_some(at..directive.end);
                let what = if at == define.name { Declared::Macro } else { Declared::Other };
                return Some(Declaration {
                    at,
                    what,
                    local_scope,
                    owner: None,
                    is_member: false,
                    type_text: Vec::new(),
                });
            }
        }
        let (what, type_text) =
            self.declared_by_keyword(at).map(|what| (what, Vec::new())).or_else(|| self.declarator(at))?;
        Some(self.place(at, what, type_text))
    }

    fn declared_by_keyword(&self, at: usize) -> Option<Declared> {
        let (previous, next) = (before(at), at + 1);
        let declares = match self.spelling(previous) {
            b"namespace" if self.is(next, b'{') || self.kind(next) == TokenKind::Scope => {
                return (self.spelling(before(previous)) != b"using").then_some(Declared::Namespace);
            }
            b"namespace" | b"using" => self.is(next, b'='),
            b"struct" | b"union" | b"enum" => self.is_any(next, b"{:"),
            b"class" | b"typename" => self.is_any(next, b"{:,>=") && self.kind(before(previous)) != TokenKind::Scope,
            b"goto" => true,
            b"{" | b"," if self.is_any(next, b",=}") => {
                self.parent(at).is_some_and(|open| self.is(open, b'{') && self.scope_of_brace(open) == Scope::Enum)
            }
            b";" | b"{" | b"}" => self.is(next, b':'),
            _ => false,
        };
        declares.then_some(Declared::Other)
    }

    fn declarator(&self, at: usize) -> Option<(Declared, Vec<u8>)> {
        if !self.is_any(at + 1, b"(;=,[){:") || !self.may_follow_type(at) {
            return None;
        }
        let scope = self.scope_at(at);
        // After a macro with no semicolon, a call reads as a declaration. Nobody declares functions inside functions.
        if scope == Scope::Code && self.is(at + 1, b'(') {
            return None;
        }
        let type_text = match self.plain_reading(at, scope) {
            Some(Reading::Declared(type_text)) => type_text,
            Some(Reading::Used) => return None,
            None if self.token(at).node().is_none_or(|node| node.tokens().len() > 1) => self.type_before(at, scope)?,
            None => {
                self.token(at).variable()?.r#type.map_or(Vec::new(), |it| it.tokens().on_one_line(Token::shown).into())
            }
        };
        let what = if self.outer(self.statement_around(at).start..at).any(|ident| self.spelling(ident) == b"typedef") {
            Declared::Typedef
        } else if let Some(parameters) = self.call_arguments(at) {
            let parameters = parameters.iter().filter(|part| part.len() > 1 || self.spelling(part.start) != b"void");
            let required = parameters.clone().filter(|&part| !self.outer(part.clone()).any(|at| self.is(at, b'=')));
            Declared::Function { arities: required.count()..=parameters.count() }
        } else {
            Declared::Other
        };
        Some((what, type_text))
    }

    /// This finds the token before a declarator's stars and qualifiers.
    pub(super) fn type_end(&self, at: usize) -> usize {
        let is_decoration = |&at: &usize| self.is_any(at, b"*&") || is_qualifier(self.spelling(at));
        (1..=16).map(|back| at.wrapping_sub(back)).find(|at| !is_decoration(at)).unwrap_or(at)
    }

    fn may_follow_type(&self, at: usize) -> bool {
        let end = self.type_end(at);
        let in_macro_name = self.define_at(at).is_some_and(|define| end < define.body.start);
        match self.kind(end) {
            _ if in_macro_name => false,
            // In `a = b * c` and `a[b * c]`, `b` is an operand.
            TokenKind::Identifier if self.is_any(before(at), b"*&") && self.follows_operator(end) => false,
            TokenKind::Identifier => !is_keyword(self.spelling(end)),
            TokenKind::Punct(b'>') => {
                self.template_opener(end).is_some_and(|open| self.spelling(before(open)) != b"template")
            }
            TokenKind::Punct(b',') => {
                self.parent(at).is_none_or(|open| self.is(open, b'{') && !self.is_any(before(open), b"={,("))
            }
            TokenKind::Punct(b'}') => {
                !self.is(at + 1, b'(') && self.opener(end).is_some_and(|open| self.scope_of_brace(open) != Scope::Code)
            }
            TokenKind::Punct(b'(') => self.is(before(at), b'*') && self.is(at + 1, b')') && self.is(at + 2, b'('),
            _ => false,
        }
    }

    fn follows_operator(&self, at: usize) -> bool {
        // A macro may stand for a qualifier, as in `int *RESTRICT *name`.
        let follows_factor = self.is(before(at), b'*') && self.is_any(at.wrapping_sub(3), b"=+-/");
        self.is_any(before(at), b"=+-/%[.") || follows_factor
    }

    /// Where the parser gives up, an identifier just before a name is its type. Outside code, so is one before stars.
    fn type_before(&self, at: usize, scope: Scope) -> Option<Vec<u8>> {
        let end = self.type_end(at);
        let has_operator = (end + 1..at).any(|between| self.is_any(between, b"*&"));
        let follows_assignment = self.outer(self.statement_start(at)..at).any(|ident| self.is(ident, b'='));
        let is_type = self.is_identifier(end) && (!has_operator || scope != Scope::Code && !follows_assignment);
        is_type.then(|| self.spelling(end).to_vec())
    }

    fn place(&self, at: usize, what: Declared, type_text: Vec<u8>) -> Declaration<'a> {
        let mut brace = self.enclosing_brace(at);
        let is_scoped_enum =
            |open: usize| self.outer(self.head(open)).any(|at| matches!(self.spelling(at), b"class" | b"struct"));
        if let Some(open) = brace.filter(|&open| self.scope_of_brace(open) == Scope::Enum && !is_scoped_enum(open)) {
            brace = self.enclosing_brace(open);
        }
        let scope = brace.map_or(if self.in_directive(at) { Scope::Code } else { Scope::Namespace }, |open| {
            self.scope_of_brace(open)
        });
        let is_template_parameter =
            matches!(self.spelling(before(at)), b"typename" | b"class") && self.is_any(at + 1, b",>=");
        let mut lists = self.ancestors(at).take_while(|&open| self.is(open, b'('));
        let parameter_list = lists.find(|&open| !self.is(open + 1, b'*')).or(is_template_parameter.then_some(at));
        let local_scope = if let Some(open) = parameter_list {
            let end = self.statement_end(self.skip(open));
            Some(at..if self.is(end, b'{') { self.end_of(Some(end), at) } else { end })
        } else {
            (scope == Scope::Code).then(|| at..self.end_of(brace, at))
        };
        let owner = brace
            .into_iter()
            .chain(brace.into_iter().flat_map(|open| self.ancestors(open)))
            .find_map(|open| self.scope_name(open));
        let is_member = local_scope.is_none() && scope != Scope::Namespace;
        Declaration { at, what, local_scope, owner, is_member, type_text }
    }
}
