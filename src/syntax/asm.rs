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
        let is_colon = |token: &Token| token.is_any(b":") || token.kind() == TokenKind::Scope;
        let colon = inside.outer().find(is_colon).unwrap_or(inside.following());
        let (template, rest) = (inside.first().until(colon), colon.until(inside.following()));
        let is_string = |token: &Token| token.kind() == TokenKind::String;
        // A macro makes a string of its parameter.
        let is_stringized = |token: &Token| token.is_any(b"#") || token.previous().is_any(b"#");
        let outputs_end = rest.outer().skip(1).find(is_colon).filter(|_| colon.is_any(b":"));
        let operand = |open: Token<'a>| {
            let is_written = colon.is_any(b":") && outputs_end.is_none_or(|end| open.at < end.at);
            Some(AsmOperand { value: Expr(open.contents()?), is_written })
        };
        Some(Asm {
            tokens: self.through(inside.following()),
            template,
            text: joined(template.tokens().filter(is_string).map(Token::spelling)),
            expansions: forms_of(template).unwrap_or_default(),
            has_own_operands: rest.outer().all(|token| {
                token.is_any(b"(,")
                    || is_colon(&token)
                    || is_string(&token)
                    || token.in_directive() && is_stringized(&token)
            }) && !self.source.has_directive(&rest.range()),
            operands: rest.outer().filter(|token| token.is_any(b"(")).map(operand).collect::<Option<_>>()?,
        })
    }
}

/// A statement's text has at most this many forms.
const MOST_FORMS: usize = 16;

/// A template of string literals and conditionals has a form for each way through those. Any other gives None.
fn forms_of(template: TokenRange) -> Option<Vec<Vec<String>>> {
    // Each open conditional has the forms before it, those of its earlier branches, and whether it has an `#else`.
    let (mut forms, mut open) = (vec![Vec::new()], Vec::<(Vec<Vec<String>>, Vec<Vec<String>>, bool)>::new());
    for token in template.tokens().filter(|_| template.source.has_directive(&template.range())) {
        match token.directive() {
            None if token.kind() == TokenKind::String => forms.iter_mut().for_each(|it| it.push(token.shown().into())),
            _ if token.kind() == TokenKind::DirectiveEnd => {}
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

    /// A template with directives in it can only be repeated line by line.
    pub fn conditional_lines(&self) -> Option<impl Iterator<Item = String>> {
        let Asm { template: template @ TokenRange { source, .. }, .. } = self;
        let lines = source.text[template.span()].lines().map(|line| line.trim().to_str_lossy().into());
        source.has_directive(&template.range()).then_some(lines)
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
