//! These views tell what the tokens beside a name do with it.

use super::{Token, TokenRange};

impl<'a> Token<'a> {
    /// These are the contents of the brackets that follow, of any kind.
    pub fn bracketed(self) -> Option<TokenRange<'a>> {
        self.next().contents()
    }

    pub fn is_indexed(self) -> bool {
        self.next().is_any(b"[")
    }

    /// The name is called, or is the class of an object that is made.
    pub fn may_run_code(self) -> bool {
        self.next().is_any(b"({") || self.next().is_identifier() || self.template_arguments().is_some()
    }

    pub fn follows_dot(self) -> bool {
        self.previous().is_any(b".")
    }

    pub fn is_declared_auto(self) -> bool {
        self.previous().reads("auto")
    }

    /// The value that starts here is assigned to this name, or initialises it.
    pub fn assignee(self) -> Option<Token<'a>> {
        self.previous().is_any(b"=").then(|| self.previous().previous())
    }

    /// A reference is bound to the name, or a stream may read into it.
    pub fn may_get_alias(self) -> bool {
        self.previous().is_any(b">") || self.assignee().is_some_and(|name| name.previous().is_any(b"&"))
    }

    /// The name, or its member, is a whole argument.
    pub fn is_passed(self) -> bool {
        self.previous().is_any(b"(,") && self.member().unwrap_or(self).next().is_any(b"),")
    }

    /// This `=` is a part of `==`, `!=`, `<=` or `>=`.
    pub fn is_in_comparison(self) -> bool {
        let is_shift = self.previous().is_any(b"<>") && self.previous().previous().is_any(b"<>");
        self.next().is_any(b"=") || self.previous().is_any(b"=!<>") && !is_shift
    }

    /// `##` joins these.
    pub fn pasted_parts(self) -> [Token<'a>; 2] {
        [self.previous(), self.next()]
    }
}
