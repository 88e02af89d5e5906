//! These methods tell what depends on the parameters of a template.

use super::SourceFile;
use crate::base::is_identifier_byte;
use crate::syntax::{Token, TokenRange};

/// A name is followed through at most this many declarations.
const DEEPEST: usize = 3;

impl SourceFile<'_> {
    /// Only the type or the value that the code starts with counts, as far as this file's declarations tell.
    pub fn is_dependent(&self, code: TokenRange) -> bool {
        self.starts_dependent(code, DEEPEST)
    }

    fn starts_dependent(&self, code: TokenRange, depth: usize) -> bool {
        let mut idents = code.lead().outer().filter(|ident| ident.is_identifier() && !ident.is_member_access());
        idents.any(|ident| self.depends(ident, ident.spelling(), depth))
    }

    fn depends(&self, place: Token, name: &[u8], depth: usize) -> bool {
        if place.has_template_parameter(name) {
            return true;
        }
        let all = if depth == 0 { Default::default() } else { self.declarations_of(name) };
        let is_seen =
            |local_scope: &Option<std::ops::Range<usize>>| local_scope.as_ref().is_none_or(|it| it.contains(&place.at));
        let Some(declared) =
            all.iter().rev().take(super::name::NEAREST_DECLARATIONS).find(|it| is_seen(&it.local_scope))
        else {
            return depth > 0
                && self.constructed_type(place, name).is_some_and(|it| self.starts_dependent(it, depth - 1));
        };
        let token = self.source.token(declared.at);
        if matches!(&declared.type_text[..], b"" | b"auto") && token.is_assigned() {
            return self.starts_dependent(token.next().rest_of_statement(), depth - 1);
        }
        let mut idents = declared.type_text.split(|&byte| !is_identifier_byte(byte)).filter(|ident| !ident.is_empty());
        idents.any(|ident| self.depends(place, ident, depth - 1))
    }

    /// This finds the type in `Type name(arguments);`, earlier in the same function.
    fn constructed_type<'t>(&'t self, place: Token, name: &[u8]) -> Option<TokenRange<'t>> {
        let start = place.function()?.brace.at;
        let follows_type = |ident: &Token| ident.previous().is_identifier() || ident.previous().is_any(b">");
        let earlier = self.occurrences(name).filter(|ident| (start..place.at).contains(&ident.at));
        let declared = earlier.filter(|ident| ident.is_called() && follows_type(ident)).last()?;
        Some(declared.statement_so_far()).filter(|lead| !lead.has_identifier("return"))
    }
}
