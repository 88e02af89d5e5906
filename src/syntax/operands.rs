//! These methods tell what the code around an expression does with its value.

use super::{Form, Node, Token, TokenRange};

impl<'a> Node<'a> {
    /// This finds the expression or the statement that takes this one's value, past any parentheses.
    pub fn user(self) -> Option<Node<'a>> {
        self.ancestors().find(|it| it.inner() == *it)
    }

    /// This gives the operator that takes the value, and its other operand if it has two.
    pub fn operation(self) -> Option<(&'static str, Option<Node<'a>>)> {
        match self.user()?.form() {
            Form::Binary { operator, left, right } | Form::Assignment { operator, left, right } => {
                Some((operator, Some(if left.contains(self) { right } else { left }.inner())))
            }
            Form::Unary { operator, .. } => Some((operator, None)),
            _ => None,
        }
    }

    /// This goes out through subscripts, as from `a` to `a[i][j]`.
    pub fn element(self) -> Node<'a> {
        let is_array = |user: &Node| matches!(user.form(), Form::Subscript { array, .. } if array.contains(self));
        self.user().filter(is_array).map_or(self, Node::element)
    }

    /// This finds the name or the expression that gets the value, by `=` or as its only initializer.
    pub fn destination(self) -> Option<TokenRange<'a>> {
        let (whole, parent) = (self.outer(), self.outer().parent()?);
        match (parent.data().kind, whole.data().field) {
            ("initializer_list" | "argument_list", _) if parent.children().count() == 1 => parent.destination(),
            ("assignment_expression", "right") if parent.data().operator != "=" => None,
            ("assignment_expression", "right")
            | ("init_declarator" | "initializer_pair", "value")
            | (_, "default_value")
            | ("field_initializer", _) => parent.children().take_while(|it| *it != whole).last().map(Node::tokens),
            _ => None,
        }
    }

    /// The expression is a whole argument of a call, a constructor or a macro.
    pub fn is_argument(self) -> bool {
        self.user().is_some_and(|list| list.data().kind == "argument_list")
    }

    /// The expression is an argument of `printf` or its kin, or follows `<<`.
    pub fn is_printed(self) -> bool {
        match self.user().and_then(|user| if self.is_argument() { user.parent() } else { Some(user) }).map(Node::form) {
            Some(Form::Call { name: Some(name), .. }) => name.spelling().ends_with(b"printf"),
            Some(Form::Binary { operator: "<<", right, .. }) => right.contains(self),
            _ => false,
        }
    }

    /// Evaluating the expression changes nothing.
    pub fn is_pure(self) -> bool {
        !self.descendants().any(|it| {
            matches!(it.form(), Form::Call { .. } | Form::Assignment { .. } | Form::Unary { operator: "++" | "--", .. })
        })
    }

    pub fn integer(self) -> Option<i64> {
        Some(self.inner().tokens()).filter(|it| it.len() == 1)?.first().integer()
    }

    /// The node is the name of a type or a scope, and not one of C++'s own.
    pub fn type_name(self) -> Option<Token<'a>> {
        matches!(self.data().kind, "type_identifier" | "namespace_identifier").then(|| self.tokens().first())
    }

    /// The node is a type, and this finds the value that is cast to it in any of C++'s ways.
    pub fn cast_value(self) -> Option<Node<'a>> {
        self.ancestors().find_map(|it| match it.form() {
            Form::Cast { to, value } if to.last() == self.tokens().last() => Some(value),
            // The parser knows no types, so it takes `Type(value)` and `(Type)(value)` for calls.
            Form::Call { arguments, .. } if arguments.len() == 1 && it.children().next()?.inner() == self => {
                Some(arguments[0])
            }
            _ => None,
        })
    }
}
