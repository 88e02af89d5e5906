//! These methods find the function around a token, a name's initialiser and a token's place on its line.

use super::scopes::Scope;
use super::{Source, Tokens};
use crate::base::bom_length;

impl Source<'_> {
    /// The result is the opening brace of the outermost function body around a token.
    pub fn function_at(&self, at: usize) -> Option<usize> {
        self.ancestors(at)
            .filter(|&open| self.is(open, b'{'))
            .take_while(|&brace| self.scope_of_brace(brace) == Scope::Code)
            .last()
    }

    /// The result is a declared name's initial value, or a macro's body.
    pub fn initializer(&self, name: usize) -> Option<Tokens> {
        if let Some(define) = self.define_at(name).filter(|define| define.name == name) {
            return define.parameters.is_none().then_some(define.body);
        }
        let end = self.statement_end(name);
        self.is(name + 1, b'=').then(|| name + 2..self.outer(name..end).find(|&at| self.is(at, b',')).unwrap_or(end))
    }

    pub fn starts_line(&self, at: usize) -> bool {
        let lead =
            self.text[bom_length(self.text)..self.span(at).start].iter().rev().find(|byte| !b" \t".contains(byte));
        lead.is_none_or(|byte| b"\r\n".contains(byte))
    }

    /// The token must be the first on its line.
    pub fn indentation(&self, at: usize) -> &str {
        let start = self.span(at).start;
        let blanks = self.text[..start].iter().rev().take_while(|byte| b" \t".contains(byte)).count();
        std::str::from_utf8(&self.text[start - blanks..start]).unwrap_or_default()
    }

    /// Nothing but blanks or a `//` comment follows the token on its line.
    pub fn ends_line(&self, at: usize) -> bool {
        let rest = self.text[self.span(at).end..]
            .iter()
            .position(|byte| !b" \t".contains(byte))
            .map_or(&[][..], |blanks| &self.text[self.span(at).end + blanks..]);
        rest.is_empty() || rest.starts_with(b"//") || b"\r\n".contains(&rest[0])
    }
}
