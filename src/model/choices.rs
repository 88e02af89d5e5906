//! A first pass over a file learns these choices, and a second pass must know them from its start.

use super::Goal;
use crate::syntax::Tokens;

#[derive(Default, PartialEq)]
pub struct Choices {
    /// The conditions of these chains stay the source vendor's. The list is sorted.
    pub frozen: Vec<usize>,
    /// These chains see an older NVIDIA architecture, whose number comes with each. The list is sorted.
    pub levels: Vec<(usize, i64)>,
    /// The host must agree with these chains on the architecture. The list is sorted.
    pub agreed: Vec<usize>,
    /// The target must skip these token ranges. The list is sorted.
    pub fenced: Vec<Tokens>,
}

impl Choices {
    pub fn is_frozen(&self, chain: usize) -> bool {
        self.frozen.binary_search(&chain).is_ok()
    }

    pub fn level(&self, chain: usize, goal: &Goal) -> i64 {
        self.levels.binary_search_by_key(&chain, |&(chain, _)| chain).map_or(goal.level, |index| self.levels[index].1)
    }
}

/// The ranges must be in order.
#[inline]
pub fn any_holds(runs: &[Tokens], at: usize) -> bool {
    runs.get(runs.partition_point(|tokens| tokens.end <= at)).is_some_and(|tokens| tokens.contains(&at))
}
