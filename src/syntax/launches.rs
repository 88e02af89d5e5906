//! Finds `kernel<<<configuration>>>(arguments)`, however its brackets are spaced.

use super::{Source, TokenKind, Tokens, before};

pub struct Launch {
    /// The first `<`.
    pub open: usize,
    /// The first `>`.
    pub close: usize,
}

impl Launch {
    pub fn configuration(&self) -> Tokens {
        self.open + 3..self.close
    }
}

impl Source<'_> {
    /// The first `<` of each `<<<`. Only `operator<< <T>` has three in a row without being a launch.
    pub fn launch_openers(&self) -> impl Iterator<Item = usize> {
        let is_alone = |&at: &usize| !self.is(before(at), b'<') && !self.is(at + 3, b'<');
        let triples = self.third_angles.iter().map(|third| third - 2).filter(is_alone);
        triples.filter(|&at| self.spelling(before(at)) != b"operator")
    }

    /// None if the brackets aren't closed within the statement.
    pub fn launch(&self, open: usize) -> Option<Launch> {
        let in_statement = |&at: &usize| {
            let ends_macro = self.in_directive(open) && self.kind(at) == TokenKind::DirectiveEnd;
            let opens_another = (at..at + 3).all(|at| self.is(at, b'<'));
            !(self.is_any(at, b";)]}") || ends_macro || opens_another)
        };
        let mut tokens = self.outer(open + 3..self.len()).take(super::LOOKAROUND).take_while(in_statement);
        // In `size<T>>>>(...)` the last three close the launch.
        let close = tokens.find(|&at| (at..at + 3).all(|at| self.is(at, b'>')) && !self.is(at + 3, b'>'))?;
        Some(Launch { open, close })
    }
}
