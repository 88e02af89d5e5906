//! Where code treats a value as a number.

use super::{Expr, Token, TokenKind};

#[derive(Debug, PartialEq)]
pub enum NumericUse {
    /// It is a condition, or negated.
    Truth,
    /// It is compared with this literal, or assigned it.
    Against(i64),
    Index,
    /// A sum, a product or an order.
    Arithmetic,
    Printed,
}

/// How many tokens outside brackets an operand is read for.
const LONGEST_OPERAND: usize = 24;

impl<'a> Token<'a> {
    /// How the variable or constant here is used as a number, through a cast to `int` too.
    pub fn numeric_use(self) -> Option<NumericUse> {
        let is_int = |token: Token| token.reads("int") || token.reads("unsigned") || token.reads("size_t");
        let (mut lead, mut after) = (self.previous(), self.next());
        if lead.is_any(b")") && is_int(lead.previous()) {
            lead = lead.previous().bracket()?.previous();
        } else if lead.is_any(b"(")
            && after.is_any(b")")
            && lead.previous().is_any(b">")
            && is_int(lead.previous().previous())
        {
            (lead, after) = (self.to(lead.at.checked_sub(5)?), after.next());
        }
        let is_pair = |first: Token, marks: &[u8]| first.is_any(marks) && first.next().kind() == first.kind();
        let value = Expr(lead.next().until(after));
        let literal = |token: Token| token.integer().filter(|_| token.kind() == TokenKind::Number);
        if after.is_any(b"=!") && after.next().is_any(b"=") {
            return literal(after.next().next()).map(NumericUse::Against);
        }
        if lead.is_any(b"=") && lead.previous().is_any(b"=!") {
            return literal(lead.previous().previous()).map(NumericUse::Against);
        }
        if after.is_any(b"=") {
            let is_zeroed = after.next().is_any(b"{") && after.next().next().is_any(b"}");
            let number = literal(after.next()).filter(|_| after.next().next().is_any(b";,)"));
            return number.or(is_zeroed.then_some(0)).map(NumericUse::Against);
        }
        let is_condition =
            lead.is_any(b"(") && after.is_any(b")") && ["if", "while"].iter().any(|ident| lead.previous().reads(ident));
        let is_joined = is_pair(after, b"&|") || is_pair(lead.previous(), b"&|") && after.is_any(b");?");
        Some(match () {
            () if is_condition || is_joined || lead.is_any(b"!") || after.is_any(b"?") => NumericUse::Truth,
            () if lead.is_any(b"[") && after.is_any(b"]") && !after.next().is_any(b"({") => NumericUse::Index,
            () if value.is_printed() => NumericUse::Printed,
            () if after.is_any(b"+-*/%") || lead.is_any(b"+-/%") => NumericUse::Arithmetic,
            () if after.is_any(b"<>")
                && literal(if after.next().is_any(b"=") { after.next().next() } else { after.next() }).is_some() =>
            {
                NumericUse::Arithmetic
            }
            () => return None,
        })
    }

    /// The value that is cast to the type here, in any of the three ways.
    pub fn cast_operand(self) -> Option<Expr<'a>> {
        let (lead, after) = (self.tag().unwrap_or(self).previous(), self.next());
        let in_parentheses =
            |open: Token<'a>| open.contents().filter(|inside| open.is_any(b"(") && !inside.is_empty()).map(Expr);
        if lead.is_any(b"<") && lead.previous().reads("static_cast") {
            return in_parentheses(after.next());
        }
        let is_cast = lead.is_any(b"(")
            && after.is_any(b")")
            && (!lead.previous().is_identifier() || lead.previous().reads("return"));
        let first = after.next();
        match in_parentheses(if is_cast { first } else { after }) {
            Some(value) => Some(value).filter(|value| {
                !value.first().is_any(b"*&") && (is_cast || !lead.is_identifier() || lead.reads("return"))
            }),
            None => (is_cast && (first.is_identifier() || first.is_any(b"!") || first.kind() == TokenKind::Number))
                .then(|| first.operand(b"+-*/%")),
        }
    }

    /// The count of the shift whose operator starts here, where no tree tells it.
    pub fn shift_count(self) -> Option<Expr<'a>> {
        let closes_template = |sign: Token| sign.is_any(b">") && self.source.template_opener(sign.at).is_some();
        let (second, third) = (self.next(), self.next().next());
        let is_shift = !third.is_any(b"<>")
            && !self.previous().is_any(b"<>")
            && !closes_template(self)
            && !closes_template(second);
        let count = if third.is_any(b"=") { third.next() } else { third }.operand(b"");
        (is_shift && !count.is_empty() && !self.previous().reads("operator")).then_some(count)
    }

    /// The expression that starts here, as far as a sum goes, or as one of `ends`.
    fn operand(self, ends: &[u8]) -> Expr<'a> {
        let source = self.source;
        let is_end = |&at: &usize| {
            at > self.at
                && (source.is_any(at, b",;)]}?:=<>&|^!")
                    || source.is_any(at, ends)
                    || source.kind(at) == TokenKind::DirectiveEnd)
        };
        let end = source.outer(self.at..source.len()).take(LONGEST_OPERAND).find(is_end).unwrap_or(self.at);
        Expr(source.slice(self.at..end))
    }
}
