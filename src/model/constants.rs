//! These methods evaluate integer expressions.

use super::SourceFile;
use super::name::NEAREST_DECLARATIONS;
use crate::syntax::{Declared, Expr, Macro, evaluate};
use std::cell::Cell;

/// One expression may have at most this many names looked up.
const MOST_NAMES: usize = 64;

impl SourceFile<'_> {
    /// An integer expression has a value only if each of its names has one definition in the file.
    pub fn constant(&self, expression: Expr) -> Option<i64> {
        self.evaluate(expression, &Cell::new(MOST_NAMES), false)
    }

    /// No flag of the build can change such a value, since none of its definitions stands under a condition.
    pub fn fixed_constant(&self, expression: Expr) -> Option<i64> {
        self.evaluate(expression, &Cell::new(MOST_NAMES), true)
    }

    fn evaluate(&self, expression: Expr, budget: &Cell<usize>, is_fixed: bool) -> Option<i64> {
        let value_of = |name: &[u8]| {
            budget.set(budget.get().checked_sub(1)?);
            let all = self.declarations_of(name);
            let mut active = all.iter().take(NEAREST_DECLARATIONS).filter(|declared| self.is_active(declared.at));
            let only = active.next().filter(|_| active.next().is_none())?;
            let name = self.source.token(only.at);
            let is_constant = only.what == Declared::Macro
                || name.statement_so_far().tokens().any(|ident| ident.spelling().starts_with(b"const"));
            let is_usable = is_constant && (!is_fixed || self.is_unconditional(name));
            self.evaluate(name.initializer().filter(|_| is_usable)?, budget, is_fixed)
        };
        evaluate(&self.source, &expression.range(), &|name| value_of(name).map_or(Macro::Unknown, Macro::Is))
    }

    /// This gives the value of a constant, or the value that a variable starts with.
    pub fn first_value(&self, expression: Expr) -> Option<i64> {
        let initial = || self.initial_value(expression.first()).filter(|_| expression.len() == 1);
        self.constant(expression).or_else(|| self.constant(initial()?))
    }
}
