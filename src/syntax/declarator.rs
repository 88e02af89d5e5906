//! These methods read what follows a type: the variables that it declares, and their initial values.

use super::keywords::is_keyword;
use super::scopes::Scope;
use super::{Expr, Token};

/// A construction has the form `type(arguments)` or `type variable(arguments)`.
pub struct Construction<'a> {
    pub variable: Option<Token<'a>>,
    pub arguments: Vec<Expr<'a>>,
}

impl<'a> Token<'a> {
    /// The name that is declared here is a pointer or an array.
    pub fn declares_indirect(self) -> bool {
        self.previous().is_any(b"*") || self.next().is_any(b"[")
    }

    /// This finds the variable, member, function or alias that the type here declares for other files to see.
    pub fn shared_name(self) -> Option<Token<'a>> {
        if let Some(alias) = self.assigned_to().filter(|alias| alias.previous().reads("using")) {
            return Some(alias);
        }
        if let Some(define) = self.source.define_at(self.at).filter(|define| define.body == self.alone().range()) {
            return Some(self.to(define.name));
        }
        let mut following = (self.at + 1..self.at + 6).map(|at| self.to(at));
        let name = following.find(|token| !token.is_any(b"*&>") && !is_keyword(token.spelling()))?;
        let is_shared = name.is_identifier() && self.bracket().is_none_or(|open| open.is_any(b"{"));
        (is_shared && self.scope() != Scope::Code).then_some(name)
    }

    /// The type here is all that a `typedef` or a `using` stands for.
    pub fn is_aliased(self) -> bool {
        self.previous().reads("typedef") || self.previous().is_any(b"=") && self.next().is_any(b";")
    }

    /// This is the name in `using name = ...`.
    pub fn names_alias(self) -> bool {
        self.previous().reads("using")
    }

    pub fn construction(self) -> Option<Construction<'a>> {
        let variable = Some(self.next())
            .filter(|name| name.is_identifier() && !name.reads("operator") && self.scope() == Scope::Code);
        let arguments = variable.unwrap_or(self).arguments()?;
        (!matches!(self.previous().spelling(), b"new" | b"operator")).then_some(Construction { variable, arguments })
    }

    /// The type here, or a variable of it, is followed by braces with just this value in them.
    pub fn lone_braced_value(self) -> Option<Expr<'a>> {
        let last = if self.next().is_identifier() { self.next() } else { self };
        let inside = Some(last.next()).filter(|open| open.is_any(b"{"))?.contents()?;
        let is_value =
            !inside.is_empty() && !inside.outer().any(|it| it.is_any(b",;{")) && !inside.first().is_any(b".");
        is_value.then_some(Expr(inside))
    }

    /// The result is the initial value of the name that is declared here, or a macro's body.
    pub fn initializer(self) -> Option<Expr<'a>> {
        self.source.initializer(self.at).map(|value| Expr(self.source.slice(value)))
    }
}
