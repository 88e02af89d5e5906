//! This module finds barriers in branches that the threads of a wavefront don't all take.

use super::{Remedy, Wait};
use crate::model::{Effects, Model, Varies, ends_in_jump, last_statement};
use crate::syntax::{Form, Node};

impl<'a> Model<'a> {
    pub(super) fn waits_at_barriers(&self, root: Node<'a>, waits: &mut Vec<Wait>) {
        let has_barrier = |code: Node| self.effects_in(code).has(Effects::BARRIER);
        for branch in root.descendants() {
            let (test, sides) = match branch.form() {
                Form::If { test, then, otherwise } => (test, Vec::from_iter([then].into_iter().chain(otherwise))),
                Form::Switch { test, body } => (test, body.children().collect()),
                _ => continue,
            };
            let later = || branch.outwards().flat_map(Node::later_siblings).filter(|it| has_barrier(*it));
            let Some(&side) = sides.iter().find(|side| has_barrier(**side)) else {
                if sides.iter().any(|side| self.signs_off(*side))
                    && later().next().is_some()
                    && self.variation(test) >= Varies::ByWarp
                {
                    waits.push(Wait {
                        at: branch.tokens().range().start,
                        remedy: Remedy::Converge(branch.tokens().range()),
                    });
                }
                continue;
            };
            let varies = self.variation(test).derived();
            if varies < Varies::ByWarp {
                continue;
            }
            let is_rival = |other: Node<'a>| match other.form() {
                Form::If { test: theirs, .. } => self.variation(theirs) >= Varies::ByWarp && !may_nest(test, theirs),
                _ => ends_in_jump(side),
            };
            let has_rival = sides.iter().filter(|side| has_barrier(**side)).count() > 1 || later().any(is_rival);
            // The other warp must not stand still while this one waits, unless it has nothing left to do.
            let has_more = || {
                sides.len() > 1
                    || later().next().is_some()
                    || branch.ancestors().any(|it| matches!(it.form(), Form::Loop(_)))
            };
            let remedy = match varies {
                Varies::ByWarp if has_rival || has_more() => Remedy::WavePerWarp { guarded: None },
                Varies::Somewhere if has_rival => Remedy::WavePerWarp { guarded: Some(test.tokens().range()) },
                Varies::ByLane if has_rival => Remedy::DividedWarp,
                _ => continue,
            };
            let is_barrier =
                |node: &Node| matches!(node.form(), Form::Call { .. } | Form::Assembly) && has_barrier(*node);
            waits.push(Wait { at: side.descendants().find(is_barrier).unwrap_or(side).tokens().range().start, remedy });
        }
    }

    /// A branch signs off if it writes what the block shares, and ends the thread. Its exit then counts as its arrival.
    fn signs_off(&self, side: Node<'a>) -> bool {
        let is_shared = |ident: crate::syntax::Token| {
            let declaration = self.file.resolve(ident).map(|it| self.source.token(it.at));
            declaration.is_some_and(|name| name.statement_so_far().has_identifier("__shared__"))
        };
        matches!(last_statement(side).form(), Form::Return(_))
            && self.space(side.tokens().first()).is_kernel
            && self.accesses_in(side).iter().any(|it| {
                it.writes && it.operands.iter().take(1).any(|place| place.tokens().identifiers().any(is_shared))
            })
    }
}

/// Two tests may nest if the threads that pass one may be among those that pass the other, as in a reduction's steps.
fn may_nest(one: Node, other: Node) -> bool {
    let is_below = |test: Node| matches!(test.form(), Form::Binary { operator: "<" | "<=" | "&&", .. });
    one.tokens().squeezed() == other.tokens().squeezed() || is_below(one) && is_below(other)
}
