//! CMake files and Python scripts are parsed with a grammar.

use crate::base::BuildSystem;
use std::ops::Range;
use tree_sitter::{Node, Parser, Tree};

#[derive(Clone, Copy)]
pub enum Grammar {
    CMake,
    Python,
}

impl Grammar {
    pub fn of(system: BuildSystem) -> Option<Grammar> {
        match system {
            BuildSystem::CMake => Some(Grammar::CMake),
            BuildSystem::Setuptools => Some(Grammar::Python),
            BuildSystem::Make | BuildSystem::Shell | BuildSystem::Presets | BuildSystem::Other => None,
        }
    }

    pub fn parse(self, text: &[u8]) -> Option<Tree> {
        let language = match self {
            Grammar::CMake => tree_sitter_cmake::LANGUAGE,
            Grammar::Python => tree_sitter_python::LANGUAGE,
        };
        let mut parser = Parser::new();
        parser.set_language(&language.into()).expect("the grammar matches the library");
        parser.parse(text, None)
    }

    /// The list has every node under the root, in order, each with its parent.
    pub fn nodes(tree: &Tree) -> Vec<(Node<'_>, Node<'_>)> {
        let (mut nodes, mut cursor, mut parents) = (Vec::new(), tree.walk(), Vec::new());
        loop {
            let node = cursor.node();
            nodes.extend(parents.last().map(|&parent| (node, parent)));
            if cursor.goto_first_child() {
                parents.push(node);
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return nodes;
                }
                parents.pop();
            }
        }
    }

    pub fn comments(nodes: &[(Node, Node)]) -> Vec<Range<usize>> {
        nodes.iter().filter(|(node, _)| node.kind().ends_with("comment")).map(|(node, _)| node.byte_range()).collect()
    }

    /// A fault is a place that doesn't parse. A template that the build fills in may have some from the start.
    pub fn count_faults(self, text: &[u8]) -> usize {
        let Some(tree) = self.parse(text).filter(|tree| tree.root_node().has_error()) else { return 0 };
        Grammar::nodes(&tree).iter().filter(|(node, _)| node.is_error() || node.is_missing()).count().max(1)
    }
}
