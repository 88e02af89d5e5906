//! A node is a statement, an expression or a part of a declaration in a syntax tree.

use super::tree::{Data, Tree};
use super::{Source, Token, TokenRange};

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(super) source: &'a Source<'a>,
    pub(super) tree: &'a Tree,
    pub(super) index: usize,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && std::ptr::eq(self.tree, other.tree)
    }
}

impl<'a> Node<'a> {
    pub(super) fn data(self) -> &'a Data {
        &self.tree.0[self.index]
    }

    fn to(self, index: usize) -> Node<'a> {
        Node { index, ..self }
    }

    pub fn tokens(self) -> TokenRange<'a> {
        self.source.slice(self.data().tokens.clone())
    }

    pub fn parent(self) -> Option<Node<'a>> {
        self.data().parent.map(|parent| self.to(parent))
    }

    /// The innermost ancestor comes first.
    pub fn ancestors(self) -> impl Iterator<Item = Node<'a>> {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    /// This yields the node and then its ancestors.
    pub fn outwards(self) -> impl Iterator<Item = Node<'a>> {
        std::iter::once(self).chain(self.ancestors())
    }

    pub fn later_siblings(self) -> impl Iterator<Item = Node<'a>> {
        self.nodes_from(self.data().end, self.parent().map_or(0, |parent| parent.data().end))
    }

    pub fn children(self) -> impl Iterator<Item = Node<'a>> {
        self.nodes_from(self.index + 1, self.data().end)
    }

    fn nodes_from(self, first: usize, end: usize) -> impl Iterator<Item = Node<'a>> {
        let within = move |index: usize| (index < end).then(|| self.to(index));
        std::iter::successors(within(first), move |node| within(node.data().end))
    }

    /// This yields the node and all within it, in order.
    pub fn descendants(self) -> impl Iterator<Item = Node<'a>> {
        (self.index..self.data().end).map(move |index| self.to(index))
    }

    pub fn contains(self, other: Node) -> bool {
        std::ptr::eq(self.tree, other.tree) && (self.index..self.data().end).contains(&other.index)
    }

    /// This finds the innermost node that holds a token.
    pub fn at(self, token: Token) -> Option<Node<'a>> {
        let later = &self.tree.0[self.index..self.data().end];
        let last = self.index + later.partition_point(|data| data.tokens.start <= token.at).checked_sub(1)?;
        self.to(last).outwards().find(|node| node.data().tokens.contains(&token.at))
    }

    pub(super) fn field(self, name: &str) -> Option<Node<'a>> {
        self.children().find(|child| child.data().field == name)
    }

    /// The result is what the node's parentheses hold, or the expression that is the whole of this statement.
    pub fn inner(self) -> Node<'a> {
        let is_wrapper = matches!(
            self.data().kind,
            "parenthesized_expression"
                | "condition_clause"
                | "expression_statement"
                | "else_clause"
                | "subscript_argument_list"
        );
        self.children().last().filter(|_| is_wrapper).map_or(self, Node::inner)
    }

    /// The result includes any parentheses around the node.
    pub fn outer(self) -> Node<'a> {
        self.parent().filter(|parent| parent.data().kind == "parenthesized_expression").map_or(self, Node::outer)
    }

    pub fn is_discarded(self) -> bool {
        self.outer().parent().is_some_and(|parent| parent.data().kind == "expression_statement")
    }

    /// The node is a type, an array's length, a template's argument or a `case`, or is within one.
    pub fn is_in_constant(self) -> bool {
        self.outwards().any(|node| match (node.data().kind, node.parent().map(|parent| parent.data().kind)) {
            ("template_argument_list" | "static_assert_declaration" | "enumerator", _) => true,
            ("declaration", _) => node.children().any(|part| part.tokens().text() == b"constexpr"),
            (_, Some("array_declarator")) => node.data().field == "size",
            (_, Some("case_statement")) => node.data().field == "value",
            _ => false,
        })
    }

    pub fn declared_names(self) -> impl Iterator<Item = Token<'a>> {
        self.children().filter(|child| child.data().field == "declarator").filter_map(Node::declared_name)
    }

    pub(super) fn declared_name(self) -> Option<Token<'a>> {
        match self.data().kind {
            "identifier" | "field_identifier" | "type_identifier" => self.identifier(),
            _ => self.field("declarator").or(self.children().next())?.declared_name(),
        }
    }

    pub(super) fn identifier(self) -> Option<Token<'a>> {
        self.field("name").map_or(self.tokens().identifiers().next(), Node::identifier)
    }
}

impl Tree {
    pub fn root<'a>(&'a self, source: &'a Source<'a>) -> Option<Node<'a>> {
        (!self.0.is_empty()).then_some(Node { source, tree: self, index: 0 })
    }
}
