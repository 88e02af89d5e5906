//! This module finds lists of values in braces.

use super::keywords::is_keyword;
use super::scopes::Scope;
use super::{Source, Token, TokenKind, TokenRange};

pub struct BracedList<'a> {
    pub values: TokenRange<'a>,
    /// This variable gets the values, or this type is made of them. An argument or a returned list has no target.
    pub target: Option<Token<'a>>,
}

impl<'a> BracedList<'a> {
    pub fn open(&self) -> Token<'a> {
        self.values.first().previous()
    }

    pub fn follows_equals(&self) -> bool {
        self.open().previous().is_any(b"=")
    }
}

impl Source<'_> {
    /// The result has only the outermost lists.
    pub fn braced_lists(&self) -> impl Iterator<Item = BracedList<'_>> {
        let opens = self.all_of(TokenKind::Punct(b'{'));
        opens.filter_map(|open| {
            let (values, lead) = (open.contents()?, open.previous());
            let target = match lead.kind() {
                TokenKind::Punct(b'=') => Some(self.before_subscripts(lead.previous())),
                TokenKind::Punct(b'(' | b',') if open.bracket().is_some_and(|outer| outer.is_any(b"(")) => None,
                TokenKind::Identifier if lead.reads("return") => None,
                TokenKind::Identifier if !is_keyword(lead.spelling()) && values.following().next().is_any(b";,)") => {
                    Some(Some(lead).filter(|_| self.scope_of_brace(open.at) == Scope::Code)?)
                }
                _ => return None,
            };
            (!values.last().is_any(b";")).then_some(BracedList { values, target })
        })
    }

    fn before_subscripts<'a>(&'a self, last: Token<'a>) -> Token<'a> {
        let inner = |close: &Token<'a>| close.bracket().filter(|_| close.is_any(b"]")).map(Token::previous);
        std::iter::successors(Some(last), inner).last().unwrap_or(last)
    }
}
