//! This module reads expressions, and the operations around a token.

use super::{Token, TokenKind, TokenRange};

#[derive(Clone, Copy)]
pub struct Expr<'a>(pub TokenRange<'a>);

impl<'a> std::ops::Deref for Expr<'a> {
    type Target = TokenRange<'a>;

    fn deref(&self) -> &TokenRange<'a> {
        &self.0
    }
}

/// An operand is a part of an arithmetic expression that has a say in its type.
pub enum Operand<'a> {
    Literal(Token<'a>),
    /// The name is that of a variable, a function, or the last member of a chain.
    Name(Token<'a>),
    /// The parentheses may be a cast.
    Group(Expr<'a>),
    /// The expression has a comparison, a conditional operator, an assignment or a character.
    Opaque,
}

impl<'a> Expr<'a> {
    /// The expression is a literal such as `0`, `0u` or `0.0f`.
    pub fn is_zero(self) -> bool {
        let spelling = self.first().spelling();
        self.len() == 1
            && spelling.contains(&b'0')
            && spelling.iter().all(|byte| b"0.fFuUlL".contains(byte))
            && !self.first().is_identifier()
    }

    /// The expression is a name with only members, subscripts and calls after it.
    pub fn is_postfix(self) -> bool {
        !self.is_empty() && self.source.postfix_start(self.end - 1) == Some(self.start)
    }

    /// A cast can stand before the expression with no parentheses around it.
    pub fn takes_bare_cast(self) -> bool {
        self.source.is_cast_operand(&self.range())
    }

    /// The result is the `type` of `(type)value`.
    pub fn cast_type(self) -> Option<TokenRange<'a>> {
        self.first().contents().filter(|inside| inside.end + 1 < self.end)
    }

    pub fn without_parentheses(self) -> Expr<'a> {
        let inner = |outer: &Expr<'a>| outer.first().contents().filter(|inside| inside.end + 1 == outer.end).map(Expr);
        std::iter::successors(Some(self), inner).last().unwrap_or(self)
    }

    pub fn without_address(self) -> Expr<'a> {
        Expr(TokenRange { start: self.start + usize::from(self.first().is_any(b"&")), ..self.0 })
    }

    pub fn is_address_taken(self) -> bool {
        self.source.is_address_of(self.start)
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
    /// The token ends a value that starts at `first`. A value with no operator on either side needs no parse.
    pub fn touches_operator(self, first: Token) -> bool {
        let (lead, after) = (first.previous(), self.next());
        let ends_launch = [after, after.next(), after.next().next()].iter().all(|it| it.is_any(b">"));
        lead.is_any(b"+-*/%^|&~")
            || lead.is_any(b"=") && lead.previous().is_any(b"+-*/%^|&=!<>")
            || after.is_any(b"+-*/%^|&=!<>([") && !ends_launch
            || lead.is_any(b"(") && after.is_any(b")") && !lead.previous().is_identifier()
    }

    /// This finds the expression that ends here, as in `ns::table[i].get<int>()`.
    pub fn postfix(self) -> Option<Expr<'a>> {
        self.source.postfix_start(self.at).map(|start| Expr(self.to(start).through(self)))
    }

    /// This finds the expression or the scope whose member this is.
    pub fn owner(self) -> Option<Expr<'a>> {
        (self.is_member_access() || self.is_qualified()).then(|| self.previous().previous().postfix())?
    }

    pub fn subscript(self) -> Option<Expr<'a>> {
        self.next().contents().filter(|_| self.next().is_any(b"[")).map(Expr)
    }

    /// An `=` follows the token.
    pub fn is_assigned(self) -> bool {
        self.next().is_any(b"=") && !self.next().next().is_any(b"=")
    }

    pub fn is_assignment_sign(self) -> bool {
        self.previous().is_assigned() && !self.previous().is_any(b"=!<>")
    }

    /// An assignment's right side starts here, and the result is the last token of its left side.
    pub fn assigned_to(self) -> Option<Token<'a>> {
        self.previous().is_any(b"=").then(|| self.previous().previous())
    }

    /// The result is the number in `name = 64;` or `#define name 64`.
    pub fn given_number(self) -> Option<Token<'a>> {
        let value = if self.next().is_any(b"=") { self.next().next() } else { self.next() };
        let is_whole = value.next().is_any(b";,") || value.next().kind() == TokenKind::DirectiveEnd;
        (is_whole && value.kind() == TokenKind::Number).then_some(value)
    }

    /// This finds the last token of the value that has this field, even if the field is a designator in braces.
    pub fn receiver(self) -> Option<Token<'a>> {
        let owner = self.previous().previous();
        if !owner.is_any(b"{,") {
            return Some(owner);
        }
        self.bracket().map(|brace| brace.assigned_to().unwrap_or(brace.previous()))
    }
}

impl<'a> Token<'a> {
    /// A shift's operator starts here. Most counts are literals, which need no parse.
    pub fn shift_count(self) -> Option<Expr<'a>> {
        const LONGEST_COUNT: usize = 24;
        let (source, second, third) = (self.source, self.next(), self.next().next());
        let closes_template = |sign: Token| sign.is_any(b">") && source.template_opener(sign.at).is_some();
        let is_shift = !third.is_any(b"<>")
            && !self.previous().is_any(b"<>")
            && !closes_template(self)
            && !closes_template(second);
        let first = third.at + usize::from(third.is_any(b"="));
        let is_end = |&at: &usize| {
            at > first && (source.is_any(at, b",;)]}?:=<>&|^!") || source.kind(at) == TokenKind::DirectiveEnd)
        };
        let end = source.outer(first..source.len()).take(LONGEST_COUNT).find(is_end)?;
        (is_shift && !self.previous().reads("operator")).then(|| Expr(source.slice(first..end)))
    }
}
