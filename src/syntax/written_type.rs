//! This module reads the type of a declared name, as its declaration writes it.

use super::keywords::{is_attribute, is_keyword};
use super::statement::MOST_LISTS;
use super::{Token, TokenKind, TokenRange};

#[derive(Clone, Default)]
pub struct WrittenType {
    /// Blanks separate the identifiers, which omit qualifiers, attributes and scopes. A template's name ends in `<`.
    pub identifiers: Box<[u8]>,
    /// This many pointers and arrays lead to a value of that type.
    pub depth: u8,
    pub is_volatile: bool,
    pub is_reference: bool,
}

impl WrittenType {
    pub fn of_cast(tokens: TokenRange) -> WrittenType {
        let depth = tokens.outer().filter(|token| token.is_any(b"*")).count() as u8;
        WrittenType { depth, is_reference: tokens.last().is_any(b"&"), ..WrittenType::of_specifiers(tokens) }
    }

    fn of_specifiers(tokens: TokenRange) -> WrittenType {
        let (mut idents, mut end, mut is_volatile) = (Vec::new(), 0, false);
        for ident in tokens.outer().filter(|token| token.is_identifier()) {
            is_volatile |= ident.reads("volatile");
            if ident.at < end {
                continue;
            }
            let (name, arguments) = (ident.spelling(), ident.template_arguments());
            end = arguments.map_or(ident, TokenRange::following).at + 1;
            let is_scope = ident.to(end).kind() == TokenKind::Scope;
            if !is_keyword(name) && !is_attribute(name) && name != b"template" && !is_scope && !ident.is_called() {
                idents.extend((!idents.is_empty()).then_some(b' '));
                idents.extend_from_slice(name);
                idents.extend(arguments.map(|_| b'<'));
            }
        }
        WrittenType { identifiers: idents.into(), is_volatile, ..WrittenType::default() }
    }
}

impl<'a> Token<'a> {
    /// The type is that of the variable, member, parameter or alias that is declared here, or of a function's result.
    pub fn written_type(self) -> WrittenType {
        if self.previous().reads("using") {
            return WrittenType::of_cast(self.next().next().rest_of_statement());
        }
        // An earlier name of the declaration may have a list in braces.
        let earlier = |part: &TokenRange<'a>| {
            let list = self.source.opener(part.first().previous().at).filter(|_| part.first().is_any(b","))?;
            Some(self.to(list).statement_so_far().first().until(self))
        };
        let statement = std::iter::successors(Some(self.statement_so_far()), earlier).take(MOST_LISTS).last();
        let statement = statement.unwrap_or(self.until(self));
        let is_parameter = self.bracket().is_some_and(|open| open.is_any(b"(") && !open.previous().reads("for"));
        let parts = statement.first().through(self).split();
        let Some(part) = (if is_parameter { parts.last() } else { parts.first() }).filter(|it| !it.is_empty()) else {
            return WrittenType::default();
        };
        // The first name that the statement declares follows its type.
        let is_declared = |ident: &Token| {
            ident.is_identifier()
                && ident.next().is_any(b"=[({")
                && ident.bracket() == self.bracket()
                && !is_attribute(ident.spelling())
        };
        let first =
            if part.last() == self { self } else { part.identifiers().find(is_declared).unwrap_or(part.last()) };
        let is_decoration = |token: &Token| token.is_any(b"*&") || is_keyword(token.spelling());
        let marks = || statement.tokens().rev().take_while(is_decoration);
        let lengths = self.next().until(self.to(self.source.len())).outer().take_while(|it| it.is_any(b"[")).count();
        WrittenType {
            depth: (marks().filter(|mark| mark.is_any(b"*")).count() + lengths) as u8,
            is_reference: marks().any(|mark| mark.is_any(b"&")),
            ..WrittenType::of_specifiers(part.first().until(first))
        }
    }
}
