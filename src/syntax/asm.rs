//! This module reads `asm` statements.

use super::{Expr, Token, TokenKind, TokenRange};
use crate::base::Vendor;
use crate::table::names::{AMD_INSTRUCTIONS, BARE_PTX, Names, UNTYPED_PTX};
use bstr::ByteSlice;

pub static KEYWORDS: Names = Names::new(&["asm", "__asm", "__asm__"]);

pub struct Asm<'a> {
    /// The range goes from `asm` to its closing parenthesis.
    pub tokens: TokenRange<'a>,
    /// The template is what stands before the operands.
    pub template: TokenRange<'a>,
    /// The text is that of the template's string literals.
    pub text: String,
    /// If known macros or conditionals supply a part of the template, each entry holds string literals that it can expand to.
    pub expansions: Vec<Vec<String>>,
    /// A text with directives in it can only be repeated line by line.
    pub conditional_lines: Option<Vec<String>>,
    /// No macro or directive supplies an operand.
    pub has_own_operands: bool,
    pub operands: Vec<AsmOperand<'a>>,
}

pub struct AsmOperand<'a> {
    pub value: Expr<'a>,
    pub is_written: bool,
}

impl<'a> Token<'a> {
    pub fn asm(self) -> Option<Asm<'a>> {
        let open = (self.at + 1..self.at + 4).map(|at| self.to(at)).find(|token| !token.is_identifier())?;
        let inside = open.contents().filter(|_| open.is_any(b"("))?;
        let colon = inside.outer().find(is_colon).unwrap_or(inside.following());
        let (template, rest) = (inside.first().until(colon), colon.until(inside.following()));
        let forms = forms_of(inside).unwrap_or_default();
        let parts =
            Vec::from_iter(forms.iter().map(|it| it.split_at(it.iter().position(is_colon).unwrap_or(it.len()))));
        let spelled = |rest: &[Token<'a>]| {
            Vec::from_iter(rest.iter().map(|it| it.contents().map_or(it.spelling(), TokenRange::text)))
        };
        let is_plain = |(text, rest): &(&[Token], &[Token<'a>])| {
            text.iter().all(is_string) && spelled(rest) == spelled(parts[0].1)
        };
        // Conditionals may choose among texts, if they leave the operands the same.
        let parts = if parts.iter().all(is_plain) { &parts[..] } else { &[] };
        let after = parts.first().map_or_else(|| rest.outer().collect(), |(_, rest)| rest.to_vec());
        // A macro makes a string of its parameter.
        let is_stringized = |token: &Token| token.is_any(b"#") || token.previous().is_any(b"#");
        let has_outputs = after.first().is_some_and(|colon| colon.is_any(b":"));
        let outputs_end = after.iter().copied().skip(1).find(is_colon);
        let operand = |open: &Token<'a>| {
            let is_written = has_outputs && outputs_end.is_none_or(|end| open.at < end.at);
            Some(AsmOperand { value: Expr(open.contents()?), is_written })
        };
        let is_in_text = |token: &Token| parts.is_empty() || parts.iter().any(|(text, _)| text.contains(token));
        let line = |token: Token| match token.directive() {
            Some(line) => (line.start == token.at).then(|| self.source.line_of(line).text().to_str_lossy().into()),
            None => (token.kind() != TokenKind::DirectiveEnd && is_in_text(&token)).then(|| token.shown().into()),
        };
        let conditional = if parts.is_empty() { template } else { inside };
        Some(Asm {
            tokens: self.through(inside.following()),
            template,
            text: joined(template.tokens().filter(is_string).map(Token::spelling)),
            expansions: parts.iter().map(|(text, _)| text.iter().map(|it| it.shown().into()).collect()).collect(),
            conditional_lines: (self.source.has_directive(&conditional.range()))
                .then(|| conditional.tokens().filter_map(line).collect()),
            has_own_operands: after.iter().all(|token| {
                token.is_any(b"(,")
                    || is_colon(token)
                    || is_string(token)
                    || token.in_directive() && is_stringized(token)
            }) && (!parts.is_empty() || !self.source.has_directive(&rest.range())),
            operands: after.iter().filter(|token| token.is_any(b"(")).map(operand).collect::<Option<_>>()?,
        })
    }
}

fn is_colon(token: &Token) -> bool {
    token.is_any(b":") || token.kind() == TokenKind::Scope
}

fn is_string(token: &Token) -> bool {
    token.kind() == TokenKind::String
}

/// A statement's text has at most this many forms.
const MOST_FORMS: usize = 16;

/// Code with conditionals in it has a form for each way through those. A form lists the tokens outside brackets.
fn forms_of(code: TokenRange<'_>) -> Option<Vec<Vec<Token<'_>>>> {
    // Each open conditional has the forms before it, those of its earlier branches, and whether it has an `#else`.
    let (mut forms, mut open) = (vec![Vec::new()], Vec::<(Vec<Vec<Token>>, Vec<Vec<Token>>, bool)>::new());
    for token in code.source.has_directive(&code.range()).then(|| code.outer())? {
        match token.directive() {
            _ if token.kind() == TokenKind::DirectiveEnd => {}
            None => forms.iter_mut().for_each(|it| it.push(token)),

            Some(line) if line.start != token.at => {}
            Some(line) if line.name.starts_with(b"if") => open.push((forms.clone(), Vec::new(), false)),
            Some(line) if line.name.starts_with(b"el") => {
                let (before, earlier, has_else) = open.last_mut()?;
                earlier.extend(std::mem::replace(&mut forms, before.clone()));
                *has_else = line.name == b"else";
            }
            Some(line) if line.name == b"endif" => {
                let (before, earlier, has_else) = open.pop()?;
                forms.extend(earlier.into_iter().chain(before.into_iter().filter(|_| !has_else)));
                (forms.len() <= MOST_FORMS).then_some(())?;
            }
            _ => return None,
        }
    }
    (open.is_empty() && forms.len() > 1).then_some(forms)
}

pub fn joined(strings: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    strings.into_iter().map(|string| unquoted(string.as_ref())).collect()
}

fn unquoted(string: &[u8]) -> String {
    let text = match string {
        [b'"', inner @ .., b'"'] => {
            inner.replace("\\\r\n", "").replace("\\\n", "").replace("\\n", "\n").replace("\\t", " ").replace("\\r", " ")
        }
        raw => raw
            .split_once_str("(")
            .and_then(|(_, rest)| rest.rsplit_once_str(")"))
            .map_or(Vec::new(), |(inner, _)| inner.into()),
    };
    text.to_str_lossy().into()
}

impl Asm<'_> {
    pub fn has_own_text(&self) -> bool {
        self.template.tokens().all(|token| token.kind() == TokenKind::String)
    }

    /// The span takes in the blanks on both sides, since the template may start or end with a directive.
    pub fn around_template(&self) -> std::ops::Range<usize> {
        self.template.first().previous().span().end..self.template.following().span().start
    }

    /// Only the preprocessor can tell the text, or the macros of the file.
    pub fn has_macros(&self) -> bool {
        !self.has_own_text() && self.expansions.is_empty()
    }

    /// This finds the first instruction that is for a vendor's GPUs.
    pub fn instruction_for(&self, vendor: Vendor) -> Option<&str> {
        // PTX's blocks and registers may stand in statements of their own.
        let bare = self.text.trim_matches([' ', '\t', '\n', ';']);
        let frame = matches!(bare, "{" | "}").then_some(bare).or(bare.contains(".reg").then_some(".reg"));
        let idents = self.text.split([' ', '\t', '\n', ';', '{', '}', '(', ')', ',']);
        idents
            .filter(|ident| ident.starts_with(|c: char| c.is_ascii_lowercase()))
            .find(|ident| if vendor == Vendor::Cuda { is_ptx(ident.as_bytes()) } else { AMD_INSTRUCTIONS.has(ident) })
            .or(frame.filter(|_| vendor == Vendor::Cuda))
    }
}

/// PTX joins an instruction's modifiers with dots. Some host architectures do too, with other modifiers.
fn is_ptx(ident: &[u8]) -> bool {
    let mut parts = ident.split_str(".");
    let (name, mut modifiers) = (parts.next().unwrap_or_default(), parts.peekable());
    let is_type = |part: &[u8]| {
        matches!(part, [b'b' | b's' | b'u' | b'f', b'1' | b'3' | b'6' | b'8', ..] | b"pred" | b"bf16" | b"bf16x2")
    };
    BARE_PTX.has(name)
        || UNTYPED_PTX.has(name) && modifiers.peek().is_some()
        || !name.starts_with(b"v") && modifiers.any(is_type)
        || name.starts_with(b"v") && ident.split_str(".").filter(|part| matches!(*part, b"u32" | b"s32")).count() > 1
        || ident.starts_with(b"vote.")
}
