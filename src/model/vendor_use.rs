//! These methods tell which vendor a file is written for, and whether it serves the other already.

use super::backends::sign_of;
use super::{Goal, SourceFile, Use};
use crate::syntax::Token;
use crate::table::Kind;
use crate::table::facts::Sign;
use bstr::ByteSlice;

impl SourceFile<'_> {
    /// The result is true if the file has a name, a header or assembly that only the source vendor has.
    pub fn names_source(&self, goal: &Goal) -> bool {
        let is_telling = |used: Use| {
            let (name, row) = (used.name(), used.row);
            let differs = row.to.is_none() || used.is_renamed();
            match row.kind {
                Kind::Guard | Kind::Version | Kind::Field => false,
                Kind::Header => differs,
                _ if name.ends_with(b"_sync") && row.support.is_some() => self.has_short_mask(used.token),
                // A helper also replaces some of the names that both vendors have.
                _ if row.support.is_some() => name.starts_with(goal.source().key().as_bytes()),
                _ => differs && used.is_distinctive() && goal.target_table.get(name).is_none(),
            }
        };
        self.live_uses().any(is_telling)
            || self.assembly().any(|statement| {
                self.is_unconditional(statement.tokens.first()) && statement.instruction_for(goal.source()).is_some()
            })
    }

    /// HIP rejects a mask of 32 bits, so one is left over from a port that only renamed.
    fn has_short_mask(&self, function: Token) -> bool {
        let is_short = |mask: Token| mask.spelling().to_ascii_lowercase().trim_end_with(|c| c == 'u') == b"0xffffffff";
        let mask = function.next().next();
        if mask.is_identifier() {
            self.initial_value(mask).is_some_and(|value| is_short(value.first()))
        } else {
            is_short(mask)
        }
    }

    /// This finds the first of many macros that define the source vendor's functions as the target's.
    pub fn bridge(&self, goal: &Goal) -> Option<Token<'_>> {
        const FEWEST: usize = 5;
        let is_bridged = |used: &Use| {
            let body = used.token.initializer().filter(|_| used.token.previous().reads("define"));
            let is_targets = |ident: Token| ident.spelling().starts_with(goal.target.key().as_bytes());
            used.row.kind == Kind::Function && body.is_some_and(|body| body.identifiers().any(is_targets))
        };
        let mut names = self.uses().filter(|used| used.token.in_directive()).filter(is_bridged).map(|used| used.token);
        names.next().filter(|_| names.count() + 1 >= FEWEST)
    }

    /// A file knows the target if a conditional tests for the target's compiler or platform.
    pub fn knows_target(&self, goal: &Goal) -> bool {
        let is_targets = |ident: Token| matches!(sign_of(ident.spelling()), Some((of, Sign::Compiler | Sign::Platform)) if of == goal.target);
        (0..self.conditionals.chains.len())
            .any(|chain| self.backends.is_dual[chain] && self.gate(chain).tested().any(is_targets))
    }

    /// The result is true if every build of the file uses the target's API.
    pub fn names_target(&self, goal: &Goal) -> bool {
        let (source, table) = (&self.source, &goal.target_table);
        let headers = source
            .includes()
            .filter(|include| {
                table.header(include.path()).is_some_and(|row| Use { token: include.name, row }.is_renamed())
            })
            .map(|include| include.name);
        let idents = source.identifiers_starting(goal.target.key()).map(|at| source.token(at)).filter(|ident| {
            ident.spelling().iter().any(u8::is_ascii_uppercase) && table.get(ident.spelling()).is_some()
        });
        headers.chain(idents).any(|token| self.is_unconditional(token) && self.is_active(token.at))
    }
}
