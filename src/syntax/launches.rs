//! This module finds `kernel<<<configuration>>>(arguments)`, however its brackets are spaced.

use super::{Expr, Source, Token, TokenKind, TokenRange, before};

#[derive(Clone, Copy)]
pub struct Launch<'a> {
    /// `open` and `close` hold the three `<` and the three `>`.
    pub open: TokenRange<'a>,
    pub close: TokenRange<'a>,
}

impl<'a> Launch<'a> {
    pub fn kernel(self) -> Option<Expr<'a>> {
        self.open.first().previous().postfix()
    }

    pub fn configuration(self) -> TokenRange<'a> {
        self.open.following().until(self.close.first())
    }

    /// The result is the size of dynamic shared memory, if the launch gives it.
    pub fn shared_bytes(self) -> Option<Expr<'a>> {
        self.configuration().split().get(2).copied()
    }

    pub fn arguments(self) -> Option<TokenRange<'a>> {
        Some(self.close.following()).filter(|open| open.is_any(b"("))?.contents()
    }
}

impl Source<'_> {
    /// This yields the first `<` of each `<<<`. Only `operator<< <T>` has three in a row without being a launch.
    pub fn launch_openers(&self) -> impl Iterator<Item = usize> {
        let is_alone = |&at: &usize| !self.is(before(at), b'<') && !self.is(at + 3, b'<');
        let triples = memchr::memmem::find_iter(self.tags, "<<<").filter(is_alone);
        triples.filter(|&at| self.spelling(before(at)) != b"operator")
    }
}

impl<'a> Token<'a> {
    /// This finds the launch of the kernel that has this name.
    pub fn launch_of_kernel(self) -> Option<Launch<'a>> {
        let open = self.template_arguments().map_or(self, TokenRange::following).next();
        open.is_any(b"<").then(|| open.launch())?
    }

    /// A launch's three angle brackets start at this token.
    pub fn chevrons(self) -> TokenRange<'a> {
        self.source.slice(self.at..self.at + 3)
    }

    /// The launch's brackets open here. The result is None if they aren't closed within the statement.
    pub fn launch(self) -> Option<Launch<'a>> {
        let source = self.source;
        let in_statement = |&at: &usize| {
            let ends_macro = self.in_directive() && source.kind(at) == TokenKind::DirectiveEnd;
            let opens_another = (at..at + 3).all(|at| source.is(at, b'<'));
            !(source.is_any(at, b";)]}") || ends_macro || opens_another)
        };
        let mut tokens = source.outer(self.at + 3..source.len()).take(super::LOOKAROUND).take_while(in_statement);
        // In `size<T>>>>(...)` the last three close the launch.
        let close = tokens.find(|&at| (at..at + 3).all(|at| source.is(at, b'>')) && !source.is(at + 3, b'>'))?;
        Some(Launch { open: self.chevrons(), close: self.to(close).chevrons() })
    }
}

impl TokenRange<'_> {
    /// Something stands between the range's tokens, which have one character each.
    pub fn is_spaced(self) -> bool {
        self.span().len() > self.len()
    }
}
