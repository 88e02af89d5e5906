//! Asks tree-sitter about one statement, with CUDA's syntax and the statement's bodies masked out.

use super::scopes::Scope;
use super::{Source, Tokens};
use std::cell::RefCell;
use tree_sitter::{Node, Parser};

thread_local! {
    static PARSER: RefCell<Parser> = {
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_cpp::LANGUAGE.into()).expect("the grammar matches the library");
        RefCell::new(parser)
    };
}

pub(super) fn parse(text: &[u8]) -> Option<tree_sitter::Tree> {
    PARSER.with_borrow_mut(|parser| parser.parse(text, None))
}

/// What the parser makes of a name.
pub enum Reading {
    /// It is declared here, with a type that has this text.
    Declared(Vec<u8>),
    Used,
    /// Macros make the statement unreadable.
    Unknown,
}

const LONGEST_FRAGMENT: usize = 4000;

/// Words like `__global__` and `__launch_bounds__`, which standard C++ has no place for.
pub fn is_attribute(ident: &[u8]) -> bool {
    ident.len() > 4 && ident.starts_with(b"__") && ident.ends_with(b"__") && ident[2].is_ascii_lowercase()
}

/// Reads the name at `name` in `statement`, which stands in `scope`.
pub fn read(source: &Source, statement: Tokens, scope: Scope, name: usize) -> Reading {
    let mut text = Vec::from(match scope {
        Scope::Code => "void f(){",
        Scope::Class => "struct s{",
        Scope::Namespace | Scope::Enum => "namespace{",
    });
    let mut offset = None;
    let mut at = statement.start;
    while at < statement.end {
        if text.len() > LONGEST_FRAGMENT || source.is_any(at, b"([") && source.closer(at).is_none() {
            return Reading::Unknown;
        }
        let touches_next = source.span(at).end == source.span(at + 1).start;
        if at == name {
            offset = Some(text.len());
        } else if is_attribute(source.spelling(at)) || source.in_directive(at) != source.in_directive(name) {
            at = if source.is(at + 1, b'(') { source.skip(at + 1) } else { at + 1 };
            continue;
        } else if source.is(at, b'{') {
            text.extend(b"{}");
            at = source.skip(at);
            continue;
        }
        text.extend(source.spelling(at).iter().take(LONGEST_FRAGMENT));
        text.extend(if touches_next { "" } else { " " }.as_bytes());
        at += 1;
    }
    text.extend(if source.is(statement.end, b'{') { "{};};" } else { ";};" }.as_bytes());
    let (Some(offset), Some(tree)) = (offset, parse(&text)) else {
        return Reading::Unknown;
    };
    let node = tree.root_node().descendant_for_byte_range(offset, offset + source.spelling(name).len());
    match node.and_then(declaration_of) {
        _ if tree.root_node().has_error() => Reading::Unknown,
        Some(declaration) => Reading::Declared(
            declaration.child_by_field_name("type").map_or(Vec::new(), |of| text[of.byte_range()].into()),
        ),
        None => Reading::Used,
    }
}

/// The declaration whose declarator names `node`.
fn declaration_of(mut node: Node) -> Option<Node> {
    loop {
        let parent = node.parent()?;
        let wraps_its_name = matches!(
            parent.kind(),
            "reference_declarator" | "parenthesized_declarator" | "structured_binding_declarator"
        );
        if !wraps_its_name
            && !parent.children_by_field_name("declarator", &mut parent.walk()).any(|child| child == node)
        {
            return None;
        }
        if !parent.kind().ends_with("_declarator") {
            return Some(parent);
        }
        node = parent;
    }
}
