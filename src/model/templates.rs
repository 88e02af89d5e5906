//! What depends on the parameters of a template.

use super::Unit;
use crate::base::text::is_word_byte;
use crate::syntax::{Run, Token};

/// How many declarations deep a name is followed.
const DEEPEST: usize = 3;

impl Unit<'_> {
    /// Whether the type or the value that some code starts with does, as far as this file's declarations tell.
    pub fn is_dependent(&self, code: Run) -> bool {
        self.starts_dependent(code, DEEPEST)
    }

    fn starts_dependent(&self, code: Run, depth: usize) -> bool {
        let mut words = code.lead().outer().filter(|word| word.is_word() && !word.is_member_access());
        words.any(|word| self.depends(word, word.spelling(), depth))
    }

    fn depends(&self, place: Token, name: &[u8], depth: usize) -> bool {
        if place.has_template_parameter(name) {
            return true;
        }
        let all = if depth == 0 { Default::default() } else { self.declarations_of(name) };
        let is_seen =
            |visible: &Option<std::ops::Range<usize>>| visible.as_ref().is_none_or(|it| it.contains(&place.at));
        let Some(declared) =
            all.iter().rev().take(super::variables::NEAREST_DECLARATIONS).find(|it| is_seen(&it.visible))
        else {
            return depth > 0
                && self.constructed_type(place, name).is_some_and(|it| self.starts_dependent(it, depth - 1));
        };
        let token = self.source.token(declared.at);
        if matches!(&declared.type_text[..], b"" | b"auto") && token.is_assigned() {
            return self.starts_dependent(token.next().rest_of_statement(), depth - 1);
        }
        let mut words = declared.type_text.split(|&byte| !is_word_byte(byte)).filter(|word| !word.is_empty());
        words.any(|word| self.depends(place, word, depth - 1))
    }

    /// The type in `Type name(arguments);`, earlier in the same function.
    fn constructed_type<'t>(&'t self, place: Token, name: &[u8]) -> Option<Run<'t>> {
        let start = place.function()?.brace.at;
        let follows_type = |word: &Token| word.previous().is_word() || word.previous().is_any(b">");
        let earlier = self.occurrences(name).filter(|word| (start..place.at).contains(&word.at));
        let declared = earlier.filter(|word| word.is_called() && follows_type(word)).last()?;
        Some(declared.statement_so_far()).filter(|lead| !lead.has_word("return"))
    }
}
