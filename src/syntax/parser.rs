//! tree-sitter parses one body or one statement at a time, with CUDA's syntax and the preprocessor's masked out.

use super::keywords::is_attribute;
use super::scopes::Scope;
use super::sizes::size_of;
use super::tree::{Data, Tree};
use super::{Body, Source, Token, TokenKind, Tokens, asm};
use crate::table::names::STATEMENT_PREFIXES;
use std::cell::RefCell;
use std::ops::ControlFlow;
use std::sync::LazyLock;
use tree_sitter::{Language, ParseOptions, ParseState, Parser};

/// A body of more tokens is a table, or was written by a program.
const LONGEST_BODY: usize = 200_000;
const LONGEST_STATEMENT: usize = 1000;
/// The code that walks a tree recurses, so the nodes end at this depth.
const DEEPEST: usize = 200;

/// The names of kinds and of fields are listed by number, since tree-sitter measures and checks one each time it gives it.
static NAMES: LazyLock<[Vec<&str>; 2]> = LazyLock::new(|| {
    let language = Language::from(tree_sitter_cpp::LANGUAGE);
    let kinds = (0..language.node_kind_count() as u16).map(|id| language.node_kind_for_id(id));
    let fields = (0..=language.field_count() as u16).map(|id| language.field_name_for_id(id));
    [kinds.map(Option::unwrap_or_default).collect(), fields.map(Option::unwrap_or_default).collect()]
});

thread_local! {
    static PARSER: RefCell<Parser> = {
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_cpp::LANGUAGE.into()).expect("the grammar matches the library");
        RefCell::new(parser)
    };
}

impl Tree {
    /// The tree leaves out the tokens that aren't compiled. What doesn't parse is a node of no known form.
    pub fn of_body(source: &Source, body: &Body, is_compiled: &dyn Fn(usize) -> bool) -> Tree {
        let frame = if body.is_macro { ["void f(){", ";}"] } else { ["void f()", ""] };
        let piece = |token: Token<'_>| (!is_compiled(token.at)).then_some((&b""[..], token.at + 1));
        Text::new(source, body.code.clone(), frame, LONGEST_BODY, &piece)
            .and_then(|text| text.parse(false))
            .unwrap_or_default()
    }

    /// Braces are left empty unless they hold the token at `kept`. The tree is empty unless the whole statement parses.
    pub(super) fn of_statement(source: &Source, tokens: Tokens, scope: Scope, kept: usize) -> Tree {
        let frame = match scope {
            Scope::Code => ["void f(){", ";}"],
            Scope::Class => ["struct s{", ";};"],
            Scope::Namespace | Scope::Enum => ["namespace{", ";}"],
        };
        let piece = |token: Token<'_>| {
            let end = source.skip(token.at);
            (token.is_any(b"{") && !(token.at + 1..end).contains(&kept)).then_some((&b"{}"[..], end))
        };
        Text::new(source, tokens, frame, LONGEST_STATEMENT, &piece)
            .and_then(|text| text.parse(true))
            .unwrap_or_default()
    }
}

/// The parser reads these bytes in place of the tokens that end at this index.
type Piece<'a> = (&'a [u8], usize);

struct Text {
    bytes: Vec<u8>,
    /// Each piece has its offset in the bytes, and the tokens that it stands for.
    pieces: Vec<(usize, Tokens)>,
    end: usize,
}

impl Text {
    fn new(
        source: &Source,
        tokens: Tokens,
        [open, close]: [&str; 2],
        longest: usize,
        mask: &dyn Fn(Token) -> Option<Piece<'static>>,
    ) -> Option<Text> {
        let (mut text, mut at) = (Text { bytes: open.into(), pieces: Vec::new(), end: tokens.end }, tokens.start);
        let is_in_macro = source.in_directive(at);
        while at < tokens.end {
            let (piece, end) = match source.directive_at(at).filter(|_| !is_in_macro) {
                Some(line) => (&b""[..], line.end + 1),
                None => mask(source.token(at)).unwrap_or_else(|| piece_at(source.token(at))),
            };
            if !piece.is_empty() {
                (text.pieces.len() < longest).then_some(())?;
                text.pieces.push((text.bytes.len(), at..end));
                text.bytes.extend(piece);
            }
            let touches_next = end == at + 1 && !piece.is_empty() && source.span(at).end == source.span(end).start;
            text.bytes.extend((!touches_next).then_some(b' '));
            at = end;
        }
        text.bytes.extend(close.bytes());
        Some(text)
    }

    fn parse(&self, is_strict: bool) -> Option<Tree> {
        // Recovery from an error is the slowest part of a parse, and a strict one has no use for it.
        let mut progress = |state: &ParseState| {
            if is_strict && state.has_error() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let parsed = PARSER.with_borrow_mut(|parser| {
            parser.reset();
            let options = ParseOptions::new().progress_callback(&mut progress);
            parser.parse_with_options(
                &mut |offset, _| self.bytes.get(offset..).unwrap_or_default(),
                None,
                Some(options),
            )
        })?;
        let root = Some(parsed.root_node()).filter(|root| !is_strict || !root.has_error())?;
        let block = root
            .child(0)
            .filter(|_| is_strict || root.child_count() == 1)
            .and_then(|it| it.child_by_field_name("body"));
        let (mut cursor, mut nodes, mut open) = (block.unwrap_or(root).walk(), Vec::<Data>::new(), Vec::new());
        let [kinds, fields] = &*NAMES;
        loop {
            let (node, parent) = (cursor.node(), open.last().copied());
            let field = cursor.field_id().map_or("", |id| fields[usize::from(id.get())]);
            let kind = kinds.get(usize::from(node.kind_id())).copied().unwrap_or("ERROR");
            if node.is_named() {
                let (tokens, end) = (self.tokens_of(node.byte_range()), nodes.len() + 1);
                nodes.push(Data { kind, field, operator: "", tokens, parent, end });
                if open.len() < DEEPEST && cursor.goto_first_child() {
                    open.push(end - 1);
                    continue;
                }
            } else if let Some(parent) = parent.filter(|_| field == "operator") {
                nodes[parent].operator = kind;
            }
            while open.is_empty() || !cursor.goto_next_sibling() {
                let Some(done) = open.pop() else { return Some(Tree(nodes)) };
                nodes[done].end = nodes.len();
                cursor.goto_parent();
            }
        }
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

/// The result says what the parser reads in place of the tokens that start here, and where those end.
fn piece_at<'a>(token: Token<'a>) -> Piece<'a> {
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
        TokenKind::Punct(b'[') if next.is_any(b"[") => (b"", source.skip(token.at)),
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
