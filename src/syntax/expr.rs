//! Expressions, and the operations around a token.

use super::{LOOKAROUND, Token, TokenKind, TokenRange, before};

#[derive(Clone, Copy)]
pub struct Expr<'a>(pub TokenRange<'a>);

impl<'a> std::ops::Deref for Expr<'a> {
    type Target = TokenRange<'a>;

    fn deref(&self) -> &TokenRange<'a> {
        &self.0
    }
}

/// `left + right`, `left += right` and their like.
pub struct Operation<'a> {
    pub left: Expr<'a>,
    /// With the `=` of an assignment.
    pub operator: TokenRange<'a>,
    pub is_assignment: bool,
    /// As far as a sum goes.
    pub right: Expr<'a>,
}

/// A part of an arithmetic expression that has a say in its type.
pub enum Operand<'a> {
    Literal(Token<'a>),
    /// A variable, a function, or the last member of a chain.
    Name(Token<'a>),
    /// Parentheses, which may be a cast.
    Group(Expr<'a>),
    /// A comparison, a choice, an assignment or a character.
    Opaque,
}

impl<'a> Expr<'a> {
    /// Whether it is a name with only members, subscripts and calls after it.
    pub fn is_postfix(self) -> bool {
        !self.is_empty() && self.source.postfix_start(self.end - 1) == Some(self.start)
    }

    /// Whether a cast can stand before it with no parentheses around it.
    pub fn takes_bare_cast(self) -> bool {
        self.source.is_cast_operand(&self.range())
    }

    /// The type in `(type)value`.
    pub fn cast_type(self) -> Option<TokenRange<'a>> {
        self.first().contents().filter(|inside| inside.end + 1 < self.end)
    }

    /// Whether a cast stands before it.
    pub fn is_cast(self) -> bool {
        let (source, close) = (self.source, before(self.start));
        let open = source.opener(close);
        let ends_condition =
            open.is_some_and(|open| matches!(source.spelling(before(open)), b"if" | b"for" | b"while"));
        source.is(close, b')')
            && (source.is(before(close), b'*') || open == Some(close.wrapping_sub(2)))
            && !ends_condition
    }

    /// The type in `*(type *)pointer` and `*static_cast<type *>(pointer)`.
    pub fn dereferenced_cast(self) -> Option<Token<'a>> {
        let is_pointee = |ident: &Token| ident.next().is_any(b"*") && ident.next().next().is_any(b">)");
        self.first().is_any(b"*").then(|| self.identifiers().find(is_pointee)).flatten()
    }

    pub fn without_parentheses(self) -> Expr<'a> {
        let inner = |outer: &Expr<'a>| outer.first().contents().filter(|inside| inside.end + 1 == outer.end).map(Expr);
        std::iter::successors(Some(self), inner).last().unwrap_or(self)
    }

    /// What follows a leading `&`, or else the whole.
    pub fn without_address(self) -> Expr<'a> {
        Expr(TokenRange { start: self.start + usize::from(self.first().is_any(b"&")), ..self.0 })
    }

    pub fn is_address_taken(self) -> bool {
        self.source.is_address_of(self.start)
    }

    /// Whether it is a whole argument of `printf` or its kin, or follows `<<`.
    pub fn is_printed(self) -> bool {
        let lead = self.first().previous();
        let is_argument = lead.is_any(b",") && self.following().is_any(b",)");
        is_argument && self.last().enclosing_call().is_some_and(|name| name.spelling().ends_with(b"printf"))
            || lead.is_any(b"<") && lead.previous().is_any(b"<")
    }

    /// The number in `index + 16` and `index - 16`.
    pub fn offset(self) -> Option<i64> {
        self.last().previous().is_any(b"+-").then(|| self.last().integer()).flatten()
    }

    pub fn operands(self) -> impl Iterator<Item = Operand<'a>> {
        let source = self.source;
        self.0.outer().filter_map(move |token| {
            let next = if token.next().is_any(b"[") { source.skip(token.at + 1) } else { token.at + 1 };
            let is_owner = source.is(next, b'.') || matches!(source.kind(next), TokenKind::Arrow | TokenKind::Scope);
            Some(match token.kind() {
                TokenKind::Number => Operand::Literal(token),
                TokenKind::Identifier if !is_owner => Operand::Name(token),
                TokenKind::Punct(b'(') if !token.previous().is_identifier() => {
                    token.contents().map_or(Operand::Opaque, |inside| Operand::Group(Expr(inside)))
                }
                TokenKind::Punct(b'?' | b'<' | b'>' | b'=') | TokenKind::Char => Operand::Opaque,
                _ => return None,
            })
        })
    }
}

impl<'a> Token<'a> {
    /// The expression that ends here, as in `ns::table[i].get<int>()`.
    pub fn postfix(self) -> Option<Expr<'a>> {
        self.source.postfix_start(self.at).map(|start| Expr(self.to(start).through(self)))
    }

    /// The index in `name[index]`.
    pub fn subscript(self) -> Option<Expr<'a>> {
        self.next().contents().map(Expr)
    }

    /// Whether `=` follows.
    pub fn is_assigned(self) -> bool {
        self.next().is_any(b"=") && !self.next().next().is_any(b"=")
    }

    /// Whether it is the `=` of an assignment, and not of a comparison.
    pub fn is_assignment_sign(self) -> bool {
        self.previous().is_assigned() && !self.previous().is_any(b"=!<>")
    }

    /// The last token of what is assigned the expression that starts here.
    pub fn assigned_to(self) -> Option<Token<'a>> {
        self.previous().is_any(b"=").then(|| self.previous().previous())
    }

    /// The number in `name = 64;` and `#define name 64`.
    pub fn given_number(self) -> Option<Token<'a>> {
        let value = if self.next().is_any(b"=") { self.next().next() } else { self.next() };
        let is_whole = value.next().is_any(b";,") || value.next().kind() == TokenKind::DirectiveEnd;
        (is_whole && value.kind() == TokenKind::Number).then_some(value)
    }

    /// The last token of the value that has this field, also where the field is a designator in braces.
    pub fn receiver(self) -> Option<Token<'a>> {
        let owner = self.previous().previous();
        if !owner.is_any(b"{,") {
            return Some(owner);
        }
        self.bracket().map(|brace| brace.assigned_to().unwrap_or(brace.previous()))
    }

    /// The operator before it, if that is `>>` or one character, and the postfix expression before that.
    pub fn operator_before(self) -> Option<(&'a [u8], Expr<'a>)> {
        let last = Some(self.previous()).filter(|last| last.is_any(b"+-*/%&|^>"))?;
        let first = if last.is_any(b">") && last.previous().is_any(b">") { last.previous() } else { last };
        Some((first.through(last).text(), first.previous().postfix()?))
    }

    /// The sum, quotient, remainder, mask or right shift whose left operand ends here.
    pub fn arithmetic_after(self) -> Option<Operation<'a>> {
        let (source, operator) = (self.source, self.next());
        let is_doubled = operator.kind() == operator.next().kind();
        if !operator.is_any(b"+-%&/>|")
            || !(self.is_identifier() || self.is_any(b"]"))
            || is_doubled != operator.is_any(b">")
        {
            return None;
        }
        let is_assignment = operator.next().is_any(b"=");
        let operator = operator.through(if is_assignment { operator.next() } else { operator });
        let ends_sum = |&at: &usize| source.is_any(at, b",;)]}?:=<>&|^!") || source.kind(at) == TokenKind::DirectiveEnd;
        let end = source.outer(operator.end..source.len()).take(LOOKAROUND).find(ends_sum).unwrap_or(operator.end);
        Some(Operation { left: self.postfix()?, operator, is_assignment, right: Expr(source.slice(operator.end..end)) })
    }

    /// Whether the value that this use of a variable gives meets an operator of arithmetic or comparison.
    ///
    /// A pointer or an array gives its element, and only with a subscript or a `*`.
    pub fn is_operand(self, is_indirect: bool) -> bool {
        let (source, start) = (self.source, self.at);
        let end = source.outer(start + 1..source.len()).find(|&next| !source.is_any(next, b"[(")).unwrap_or(start);
        let is_dereferenced = source.is(before(start), b'*') && is_indirect;
        let is_value = (!is_indirect || end > start + 1 || is_dereferenced)
            && !source.is(end, b'.')
            && source.kind(end) != TokenKind::Arrow;
        let operator = before(start).wrapping_sub(usize::from(is_dereferenced));
        let is_comparison = source.is_any(end, b"=!") && source.is(end + 1, b'=')
            || source.is_any(end, b"<>") && source.kind(end) == source.kind(end + 1);
        let is_compound = source.is(operator, b'=') && source.is_any(before(operator), b"+-*/%^|&=!");
        is_value
            && (source.is_any(end, b"+-*/%^|&") || is_comparison || is_compound || source.is_any(operator, b"+-*/%^|~"))
    }
}
