//! A syntax tree keeps what tree-sitter found, in terms of the file's own tokens.

use std::ops::Range;

pub(super) struct Data {
    pub kind: &'static str,
    /// The field says what the node is to its parent, such as `condition`.
    pub field: &'static str,
    pub operator: &'static str,
    pub tokens: Range<usize>,
    pub parent: Option<usize>,
    /// This index is one past the node's last descendant.
    pub end: usize,
}

/// Each node comes before its children. The first is the block that holds the code.
#[derive(Default)]
pub struct Tree(pub(super) Vec<Data>);
