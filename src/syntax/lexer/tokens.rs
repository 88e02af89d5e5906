//! This module defines how tokens are stored.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Identifier,
    Number,
    String,
    Char,
    /// The token is the `<...>` or `"..."` of an include.
    HeaderName,
    /// The token is the `#` that starts a directive.
    DirectiveStart,
    /// This empty token stands where a directive's line ends.
    DirectiveEnd,
    /// The token is `::`.
    Scope,
    Arrow,
    /// The token is `##`.
    Paste,
    /// Any other byte is a token of its own, so `<<<` is three tokens.
    Punct(u8),
    /// This kind lies before the first token and after the last.
    Nothing,
}

/// A tag is a token's kind in one byte, so that a search for a kind or an identifier is a search for a byte.
///
/// Punctuation stands for itself. Identifiers hash their spelling into the upper half. The other kinds take letters.
pub type Tag = u8;

pub const FIRST_IDENTIFIER_TAG: Tag = 128;

#[inline]
pub fn identifier_tag(ident: &[u8]) -> Tag {
    let [first, last] = [ident.first(), ident.last()].map(|byte| byte.copied().unwrap_or(0));
    hashed_tag(first, last, ident.len())
}

#[inline]
pub fn hashed_tag(first: u8, last: u8, length: usize) -> Tag {
    first.wrapping_mul(9).wrapping_add(last).wrapping_mul(5).wrapping_add(length as u8) | FIRST_IDENTIFIER_TAG
}

impl TokenKind {
    #[inline]
    pub const fn tag(self) -> Tag {
        match self {
            Self::Identifier => FIRST_IDENTIFIER_TAG,
            Self::Number => b'a',
            Self::String => b'b',
            Self::Char => b'c',
            Self::HeaderName => b'd',
            Self::DirectiveStart => b'e',
            Self::DirectiveEnd => b'f',
            Self::Scope => b'g',
            Self::Arrow => b'h',
            Self::Paste => b'i',
            Self::Nothing => b'j',
            Self::Punct(byte) => byte,
        }
    }

    #[inline]
    pub fn of(tag: Tag) -> TokenKind {
        static KINDS: [TokenKind; 256] = {
            use TokenKind::*;
            let lettered =
                [Number, String, Char, HeaderName, DirectiveStart, DirectiveEnd, Scope, Arrow, Paste, Nothing];
            let (mut kinds, mut tag) = ([Identifier; 256], 0);
            while tag < FIRST_IDENTIFIER_TAG {
                let letter = tag.wrapping_sub(b'a') as usize;
                kinds[tag as usize] = if letter < lettered.len() { lettered[letter] } else { Punct(tag) };
                tag += 1;
            }
            kinds
        };
        KINDS[usize::from(tag)]
    }
}

pub const NO_TOKEN: u32 = u32::MAX >> 1;
const IN_DIRECTIVE: u32 = !NO_TOKEN;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lexeme {
    pub start: u32,
    /// This is the end offset. An opening bracket is one byte long and keeps its closer's index here instead.
    pub extent: u32,
    /// The low bits hold the token's parent, and the top bit says whether it is in a directive.
    place: u32,
}

impl Lexeme {
    #[inline]
    pub fn new(span: Range<usize>) -> Lexeme {
        Lexeme { start: span.start as u32, extent: span.end as u32, place: 0 }
    }

    #[inline]
    pub fn place(&mut self, parent: u32, in_directive: bool) {
        self.place = parent | if in_directive { IN_DIRECTIVE } else { 0 };
    }

    /// The parent is the innermost bracket that is open here. For a closing bracket that is its own opener.
    #[inline]
    pub fn parent(self) -> u32 {
        self.place & NO_TOKEN
    }

    #[inline]
    pub fn in_directive(self) -> bool {
        self.place & IN_DIRECTIVE != 0
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lexed {
    /// `tags` and `lexemes` have one entry for each token.
    pub tags: Vec<Tag>,
    pub lexemes: Vec<Lexeme>,
    /// Each range goes from a directive's `#` to the token that ends its line.
    pub directives: Vec<Range<usize>>,
}

impl Lexed {
    pub fn bytes_held(&self) -> usize {
        self.tags.len() * (size_of::<Tag>() + size_of::<Lexeme>())
    }

    /// The result is empty if the token is no identifier.
    pub(super) fn identifier_at<'a>(&self, at: usize, text: &'a [u8]) -> &'a [u8] {
        let ident = self.lexemes.get(at).filter(|_| self.tags[at] >= FIRST_IDENTIFIER_TAG);
        ident.map_or(b"", |ident| &text[ident.start as usize..ident.extent as usize])
    }

    /// The result has the indices of the identifiers that pass a test.
    pub fn pick(&self, text: &[u8], passes: impl Fn(&[u8]) -> bool) -> Vec<usize> {
        let mut picked = Vec::with_capacity(self.tags.len() / 8);
        places_where(&self.tags, |tag| tag >= FIRST_IDENTIFIER_TAG).for_each(|at| {
            if passes(&text[self.lexemes[at].start as usize..self.lexemes[at].extent as usize]) {
                picked.push(at);
            }
        });
        picked
    }
}

/// The tags that pass are found as bits, since a branch on each would take longer than what is done with them.
#[inline]
pub fn places_where(tags: &[Tag], passes: impl Fn(Tag) -> bool) -> impl Iterator<Item = usize> {
    tags.chunks(64).enumerate().flat_map(move |(chunk, tags)| {
        let mut bits = tags.iter().rev().fold(0, |bits, &tag| bits << 1 | u64::from(passes(tag)));
        std::iter::from_fn(move || {
            let place = (bits != 0).then(|| chunk * 64 + bits.trailing_zeros() as usize);
            bits &= bits.wrapping_sub(1);
            place
        })
    })
}
