//! A remedy puts a region of statements into a block of its own.

use super::loops::target_of;
use crate::model::{Effects, Model};
use crate::syntax::{Form, Node, Tokens};

/// The statements of a region follow each other in one block.
#[derive(Clone, Copy)]
pub struct Region<'a> {
    pub first: Node<'a>,
    pub last: Node<'a>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Obstacle {
    Barrier,
    /// It has a `goto`, a label, a part of a conditional directive, or a variable that is used after a barrier.
    Shape,
}

pub fn is_listed(statement: Node) -> bool {
    statement.parent().is_some_and(|parent| matches!(parent.form(), Form::Block | Form::Case))
}

impl<'a> Region<'a> {
    /// The region has the fewest statements that hold both nodes.
    pub fn around(one: Node<'a>, other: Node<'a>) -> Option<Region<'a>> {
        let holds_other =
            |statement: &Node| is_listed(*statement) && statement.parent().is_some_and(|it| it.contains(other));
        let own = one.outwards().find(holds_other)?;
        let theirs = own.parent()?.children().find(|statement| statement.contains(other))?;
        let is_first = own.tokens().range().start <= theirs.tokens().range().start;
        Some(if is_first { Region { first: own, last: theirs } } else { Region { first: theirs, last: own } })
    }

    pub fn with(self, node: Node<'a>) -> Option<Region<'a>> {
        Some(Region { first: Region::around(self.first, node)?.first, last: Region::around(self.last, node)?.last })
    }

    pub fn statements(self) -> impl Iterator<Item = Node<'a>> {
        let end = self.tokens().end;
        std::iter::once(self.first)
            .chain(self.first.later_siblings())
            .take_while(move |it| it.tokens().range().start < end)
    }

    pub fn tokens(self) -> Tokens {
        self.first.tokens().range().start..self.last.tokens().range().end
    }

    pub fn contains(self, node: Node) -> bool {
        self.tokens().contains(&node.tokens().range().start)
    }

    pub fn overlaps(self, other: Region) -> bool {
        self.contains(other.first) || other.contains(self.first)
    }

    /// This finds the last later statement that uses a variable that the region declares.
    fn last_user(self) -> Option<Node<'a>> {
        let declarations = self.statements().filter(|statement| matches!(statement.form(), Form::Declaration));
        let names = Vec::from_iter(declarations.flat_map(Node::declared_names).map(|name| name.spelling()));
        let is_user = |later: &Node| {
            later.tokens().tokens().any(|ident| names.contains(&ident.spelling()) && !ident.is_member_access())
        };
        self.last.later_siblings().filter(is_user).last()
    }

    /// This finds a loop or a `switch` outside the region that a jump in the region targets.
    fn jump_target(self) -> Option<Node<'a>> {
        let jumps = self
            .statements()
            .flat_map(Node::descendants)
            .filter(|it| matches!(it.form(), Form::Break | Form::Continue));
        jumps.filter_map(target_of).find(|target| !self.contains(*target))
    }
}

impl<'a> Model<'a> {
    pub(super) fn effects_of_region(&self, region: Region<'a>) -> Effects {
        region.statements().fold(Effects::NONE, |all, statement| all | self.effects_in(statement))
    }

    /// This widens a region until braces and a loop around it change nothing else.
    pub(super) fn closed(&self, mut region: Region<'a>) -> Result<Region<'a>, Obstacle> {
        if self.effects_of_region(region).has(Effects::BARRIER) {
            return Err(Obstacle::Barrier);
        }
        while let Some(node) = region.jump_target().or_else(|| region.last_user()) {
            let wider = region.with(node).filter(|wider| wider.tokens() != region.tokens());
            region = wider.ok_or(Obstacle::Shape)?;
        }
        let (branch_at, tokens) = (|at: usize| self.file.conditionals.branch_at(at), region.tokens());
        let has_label = region.statements().flat_map(Node::descendants).any(|node| matches!(node.form(), Form::Goto));
        // A macro's body may lack its last semicolon.
        let is_whole =
            self.source.is_any(tokens.end - 1, b";}") && branch_at(tokens.start) == branch_at(tokens.end - 1);
        let is_closed = is_whole && !has_label && !self.effects_of_region(region).has(Effects::BARRIER);
        if is_closed { Ok(region) } else { Err(Obstacle::Shape) }
    }
}
