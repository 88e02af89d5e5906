//! What follows a type: the variables that it declares, and how they start.

use super::declarations::is_keyword;
use super::scopes::Scope;
use super::{Expr, Token};

/// How many tokens outside brackets a list of declarators is read for.
const LONGEST_LIST: usize = 40;

pub struct Declarator<'a> {
    pub name: Token<'a>,
    /// It is a pointer or an array.
    pub is_indirect: bool,
}

/// `type(arguments)`, or `type variable(arguments)`.
pub struct Construction<'a> {
    pub variable: Option<Token<'a>>,
    pub arguments: Vec<Expr<'a>>,
}

/// `type first[2][3], second[4]`
pub struct Arrays<'a> {
    pub element: Token<'a>,
    /// For each variable, its lengths.
    pub lengths: Vec<Vec<Expr<'a>>>,
}

impl<'a> Token<'a> {
    /// The names that the type here declares. In a list of parameters, that is one.
    pub fn declarators(self) -> impl Iterator<Item = Declarator<'a>> {
        let is_list = self.bracket().is_none_or(|open| open.is_any(b"{"));
        let rest = self.next().until(self.rest_of_statement().following());
        let names = rest.outer().take(LONGEST_LIST).take_while(move |token| is_list || !token.is_any(b","));
        names.filter(|name| name.is_identifier() && name.next().is_any(b"=,;[)({")).filter_map(move |name| {
            let (lead, is_restricted) = (name.previous(), name.previous().spelling().starts_with(b"__r"));
            let is_indirect = name.declares_indirect() || is_restricted;
            (lead == self || lead.is_any(b",*&") || is_restricted).then_some(Declarator { name, is_indirect })
        })
    }

    /// Whether the name that is declared here is a pointer or an array.
    pub fn declares_indirect(self) -> bool {
        self.previous().is_any(b"*") || self.next().is_any(b"[")
    }

    /// The name that follows this qualifier and a type.
    pub fn qualified_variable(self) -> Option<Token<'a>> {
        (self.at + 2..self.at + 7)
            .map(|at| self.to(at))
            .find(|name| name.is_identifier() && name.next().is_any(b"=,;[)"))
    }

    /// The variable, member, function or alias that the type here declares for other files to see.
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

    /// Whether the type here is all that a `typedef` or a `using` stands for.
    pub fn is_aliased(self) -> bool {
        self.previous().reads("typedef") || self.previous().is_any(b"=") && self.next().is_any(b";")
    }

    pub fn construction(self) -> Option<Construction<'a>> {
        let variable = Some(self.next())
            .filter(|name| name.is_identifier() && !name.reads("operator") && self.scope() == Scope::Code);
        let arguments = variable.unwrap_or(self).arguments()?;
        (!matches!(self.previous().spelling(), b"new" | b"operator")).then_some(Construction { variable, arguments })
    }

    /// The arrays that the statement declares from here on.
    pub fn arrays(self) -> Option<Arrays<'a>> {
        let statement = self.rest_of_statement();
        let element = statement.outer().find(|token| token.is_any(b"["))?.previous().previous();
        let lengths_of = |part| {
            let brackets = self.source.slice(part).outer().filter(|token| token.is_any(b"["));
            brackets.map(|open| open.contents().map(Expr)).collect()
        };
        let lengths =
            self.source.split_as_macro(statement.range()).into_iter().map(lengths_of).collect::<Option<_>>()?;
        Some(Arrays { element, lengths })
    }

    /// The value that the name declared here starts with, or a macro's body.
    pub fn initializer(self) -> Option<Expr<'a>> {
        self.source.initializer(self.at).map(|value| Expr(self.source.slice(value)))
    }
}
