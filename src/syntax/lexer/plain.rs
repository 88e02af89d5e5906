//! This is the fast path for plain code: identifiers, integers, brackets and single punctuators, outside directives.
//!
//! Branching on each byte's kind is what makes a lexer slow. Here the tokens of 64 bytes are found at once, as bits, and
//! taken with no branch on their kind. Anything else is left to the general path.

use super::Lexer;
use super::tokens::{FIRST_IDENTIFIER_TAG, Lexeme, Tag, TokenKind, hashed_tag};
use crate::base::is_identifier_byte;
use wide::u8x16;

const BLOCK: usize = 64;

/// A byte's class describes the token that it starts, and one that ends just before it.
#[derive(Clone, Copy)]
struct Class {
    tag: Tag,
    /// The mask is all ones for an identifier, whose tag takes a hash.
    hashed: Tag,
    /// `starts` and `follows` have a bit for each case in `NOT_PLAIN`.
    starts: u8,
    follows: u8,
}

/// A token is left to the general path if it starts with one of the first bytes, and one of the second follows it.
/// An empty second list matches every byte.
const NOT_PLAIN: [(&[u8], &[u8]); 6] =
    [(b"\"'#\\", b""), (b"/", b"/*"), (b":", b":"), (b"-", b">"), (b"0123456789", b".'+-"), (b"RLuU", b"\"")];

static CLASSES: [Class; 256] = {
    const fn holds(bytes: &[u8], byte: u8) -> bool {
        matches!(bytes, [first, rest @ ..] if *first == byte || holds(rest, byte))
    }
    let (mut classes, mut index) = ([Class { tag: 0, hashed: 0, starts: 0, follows: 0 }; 256], 0);
    while index < classes.len() {
        let (class, byte, mut case) = (&mut classes[index], index as u8, 0);
        (class.tag, class.hashed) = match byte {
            b'0'..=b'9' => (TokenKind::Number.tag(), 0),
            _ if is_identifier_byte(byte) => (FIRST_IDENTIFIER_TAG, !0),
            _ => (byte, 0),
        };
        while case < NOT_PLAIN.len() {
            let (starts, follows) = NOT_PLAIN[case];
            class.starts |= (holds(starts, byte) as u8) << case;
            class.follows |= ((follows.is_empty() || holds(follows, byte)) as u8) << case;
            case += 1;
        }
        index += 1;
    }
    classes
};

/// The result has a bit for each byte that passes the test.
#[inline]
fn bits(block: &[u8], test: impl Fn(u8x16) -> u8x16) -> u64 {
    let parts = block.as_chunks().0.iter().rev();
    parts.fold(0, |bits, &part| bits << 16 | u64::from(test(u8x16::new(part)).to_bitmask()))
}

#[inline]
fn between(bytes: u8x16, low: u8, high: u8) -> u8x16 {
    (bytes - u8x16::splat(low)).saturating_sub(u8x16::splat(high - low)).simd_eq(u8x16::ZERO)
}

#[inline]
fn equal(bytes: u8x16, byte: u8) -> u8x16 {
    bytes.simd_eq(u8x16::splat(byte))
}

/// This matches `is_identifier_byte`. Only each byte's top bit counts, which those past ASCII have already.
#[inline]
fn in_identifier(bytes: u8x16) -> u8x16 {
    let letters = between(bytes | u8x16::splat(32), b'a', b'z');
    letters | between(bytes, b'0', b'9') | equal(bytes, b'_') | equal(bytes, b'$') | bytes
}

impl Lexer<'_> {
    /// This takes tokens for as long as they are plain, and returns where the last one ends.
    #[inline(never)]
    pub(super) fn plain_tokens(&mut self, from: usize) -> usize {
        let (mut at, mut count) = (from, self.count);
        while let Some(block) = self.text[at..].first_chunk::<{ BLOCK + 1 }>() {
            let idents = bits(block, in_identifier);
            let filled = !bits(block, |bytes| equal(bytes, b' ') | between(bytes, b'\t', b'\r'));
            // An identifier that reaches the end may go on, so the next block starts with it.
            let length = BLOCK - idents.leading_ones() as usize;
            if length == 0 {
                break;
            }
            let (mut starts, mut lasts) = (filled & !(idents & idents << 1), filled & !(idents & idents >> 1));
            starts &= u64::MAX >> (BLOCK - length);
            let (tags, lexemes) = self.room::<BLOCK>(count);
            let mut taken = 0;
            while starts != 0 {
                let (start, last) = (starts.trailing_zeros() as usize, lasts.trailing_zeros() as usize % BLOCK);
                let class = CLASSES[usize::from(block[start])];
                if class.starts & CLASSES[usize::from(block[last + 1])].follows != 0 {
                    break;
                }
                tags[taken % BLOCK] =
                    class.tag | class.hashed & hashed_tag(block[start], block[last], last + 1 - start);
                lexemes[taken % BLOCK] = Lexeme::new(at + start..at + last + 1);
                (starts, lasts, taken) = (starts & (starts - 1), lasts & (lasts - 1), taken + 1);
            }
            (at, count) = (at + length, count + taken);
            if starts != 0 {
                break;
            }
        }
        let taken = std::mem::replace(&mut self.count, count)..count;
        self.found.lexemes[taken].last().map_or(from, |last| last.extent as usize)
    }
}
