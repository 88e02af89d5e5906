//! The syntax tree of one body, as tree-sitter reads it once CUDA's syntax and the preprocessor's are masked out.

use super::fragment::{is_attribute, parse};
use super::sizes::size_of;
use super::{Body, Node, Source, Token, TokenKind, Tokens, asm};
use crate::table::names::STATEMENT_PREFIXES;

/// In tokens. A longer body is a table, or was written by a program.
const LONGEST_BODY: usize = 200_000;
/// Those who walk a tree recurse, so its nodes end at this depth.
const DEEPEST: u32 = 200;

pub(super) struct Data {
    pub kind: &'static str,
    /// What it is to its parent, like `condition`.
    pub field: &'static str,
    pub operator: &'static str,
    pub tokens: Tokens,
    pub parent: Option<usize>,
    /// One past its last descendant.
    pub end: usize,
}

/// Each node comes before its children. The first is the body's block.
#[derive(Default)]
pub struct Tree(pub(super) Vec<Data>);

/// The text for the parser, and the tokens that each piece of it stands for.
struct Text {
    bytes: Vec<u8>,
    pieces: Vec<(usize, Tokens)>,
    /// The token after the body.
    end: usize,
}

impl Text {
    fn new(source: &Source, body: &Body, is_compiled: &dyn Fn(usize) -> bool) -> Text {
        let (open, close) = if body.is_macro { ("void f(){", ";}") } else { ("void f()", "") };
        let (mut text, mut at) = (Text { bytes: open.into(), pieces: Vec::new(), end: body.code.end }, body.code.start);
        while at < body.code.end {
            let (piece, end) = match source.directive_at(at).filter(|_| !body.is_macro) {
                Some(line) => (&b""[..], line.end + 1),
                None if !is_compiled(at) => (&b""[..], at + 1),
                None => piece_at(source.token(at)),
            };
            if !piece.is_empty() {
                text.pieces.push((text.bytes.len(), at..end));
                text.bytes.extend(piece);
            }
            let touches_next = end == at + 1 && !piece.is_empty() && source.span(at).end == source.span(end).start;
            text.bytes.extend((!touches_next).then_some(b' '));
            at = end;
        }
        text.bytes.extend(close.bytes());
        text
    }

    fn tokens_of(&self, bytes: std::ops::Range<usize>) -> Tokens {
        let from = |offset: usize| self.pieces.partition_point(|(start, _)| *start < offset);
        match &self.pieces[from(bytes.start)..from(bytes.end)] {
            // What the parser made up stands before the next piece, so that nodes stay in order.
            [] => self.pieces.get(from(bytes.start)).map_or(self.end..self.end, |(_, next)| next.start..next.start),
            pieces => pieces[0].1.start..pieces[pieces.len() - 1].1.end,
        }
    }
}

/// What the parser reads in place of the tokens that start here, and where those end.
fn piece_at<'a>(token: Token<'a>) -> (&'a [u8], usize) {
    let (source, ident, next) = (token.source, token.spelling(), token.next());
    let after_arguments = |name: Token| if name.is_called() { source.skip(name.at + 1) } else { name.at + 1 };
    match token.kind() {
        TokenKind::String => (b"\"\"", next.at),
        TokenKind::Punct(b'#') => (b"", next.at),
        TokenKind::Paste => (b"", next.at + 1),
        TokenKind::Identifier if asm::KEYWORDS.has(ident) => {
            (b"assembly", after_arguments(if next.is_identifier() { next } else { token }))
        }
        TokenKind::Identifier if is_attribute(ident) || ident == b"_Pragma" || STATEMENT_PREFIXES.has(ident) => {
            (b"", after_arguments(token))
        }
        TokenKind::Punct(b'<') if next.is_any(b"<") && next.next().is_any(b"<") => {
            token.launch().map_or((ident, next.at), |launch| (b"", launch.close.following().at))
        }
        // The parser knows no types, and would take `(x) & y` for a cast.
        TokenKind::Punct(b'(')
            if next.is_identifier()
                && next.next().is_any(b")")
                && source.is_any(token.at + 3, b"&*+-")
                && (!token.previous().is_identifier()
                    || token.previous().reads("return")
                    || token.previous().is_macro_name())
                && !token.previous().is_any(b">")
                && size_of(next.spelling()).is_none() =>
        {
            (next.spelling(), token.at + 3)
        }
        _ => (ident, next.at),
    }
}

impl Tree {
    /// It leaves out the tokens that aren't compiled. What doesn't parse is a node of no known form.
    pub fn new(source: &Source, body: &Body, is_compiled: &dyn Fn(usize) -> bool) -> Tree {
        let text = (body.code.len() <= LONGEST_BODY).then(|| Text::new(source, body, is_compiled));
        let Some((text, parsed)) = text.and_then(|text| parse(&text.bytes).map(|parsed| (text, parsed))) else {
            return Tree::default();
        };
        let root = parsed.root_node();
        let block = root.child(0).filter(|_| root.child_count() == 1).and_then(|it| it.child_by_field_name("body"));
        let (mut cursor, mut nodes, mut open) = (block.unwrap_or(root).walk(), Vec::<Data>::new(), Vec::new());
        loop {
            let (node, field, parent) = (cursor.node(), cursor.field_name().unwrap_or_default(), open.last().copied());
            if node.is_named() {
                let (tokens, end) = (text.tokens_of(node.byte_range()), nodes.len() + 1);
                nodes.push(Data { kind: node.kind(), field, operator: "", tokens, parent, end });
                if (open.len() as u32) < DEEPEST && cursor.goto_first_child() {
                    open.push(end - 1);
                    continue;
                }
            } else if let Some(parent) = parent.filter(|_| field == "operator") {
                nodes[parent].operator = node.kind();
            }
            while open.is_empty() || !cursor.goto_next_sibling() {
                let Some(done) = open.pop() else { return Tree(nodes) };
                nodes[done].end = nodes.len();
                cursor.goto_parent();
            }
        }
    }

    pub fn root<'a>(&'a self, source: &'a Source<'a>) -> Option<Node<'a>> {
        (!self.0.is_empty()).then_some(Node { source, tree: self, index: 0 })
    }
}
