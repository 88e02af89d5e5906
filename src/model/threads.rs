//! How the threads of a block differ, and what they share.

use super::Unit;
use crate::base::Vendor;
use crate::syntax::{Expr, Token};

/// How far a value is followed through variables, and how many tokens each of those may start with.
const DEEPEST: usize = 3;
const LONGEST_VALUE: usize = 10;

#[derive(PartialEq)]
pub enum Varies {
    ByWarp,
    ByLane,
}

impl Unit<'_> {
    /// How a condition, or a variable in it, tells the threads of one wavefront apart.
    pub fn variation(&self, condition: Expr) -> Option<Varies> {
        self.follow_variation(condition, 0)
    }

    fn follow_variation(&self, expression: Expr, depth: usize) -> Option<Varies> {
        expression.words().filter(|word| !word.is_member_access()).find_map(|word| {
            if word.reads("threadIdx") {
                return self.variation_after(word.member().filter(|axis| axis.reads("x"))?);
            }
            let value = self.initial_value(word).filter(|_| depth < DEEPEST)?;
            let value = value.without_parentheses();
            if value.first().reads("threadIdx") && value.first().member() == Some(value.last()) {
                return self.variation_after(word);
            }
            (value.len() <= LONGEST_VALUE && !value.has_word("blockIdx"))
                .then(|| self.follow_variation(value, depth + 1))?
        })
    }

    /// What the operation on a thread's index, which ends at `index`, makes of it.
    fn variation_after(&self, index: Token) -> Option<Varies> {
        let (lanes, (operator, operand)) = (Vendor::Cuda.default_family().lanes, index.postfix()?.operation()?);
        let value = || if operand.first().reads("warpSize") { Some(lanes) } else { self.constant(operand) };
        match operator {
            b"/" if value()? == lanes => Some(Varies::ByWarp),
            // These cut a wavefront between its warps.
            b"<" | b">=" if value()? % (2 * lanes) == lanes => Some(Varies::ByWarp),
            b"<=" | b">" if value()? % (2 * lanes) == lanes - 1 => Some(Varies::ByWarp),
            b">>" if value()? == i64::from(lanes.trailing_zeros()) => Some(Varies::ByWarp),
            b"%" | b"&" | b"<" if (1..=lanes).contains(&value()?) => Some(Varies::ByLane),
            _ => None,
        }
    }

    /// The uses of the local variable that a qualifier declares, if they are in a function that the GPU runs.
    pub fn uses_in_kernel(&self, qualifier: Token) -> Vec<Token<'_>> {
        let Some(name) = qualifier.qualified_variable() else { return Vec::new() };
        let Some(visible) = self.source.declaration_at(name.at).and_then(|declared| declared.visible) else {
            return Vec::new();
        };
        let uses = Vec::from_iter(self.later_occurrences(name).take_while(|later| visible.contains(&later.at)));
        if uses.first().is_some_and(|&first| self.gpu_function_head(first).is_some()) { uses } else { Vec::new() }
    }
}
