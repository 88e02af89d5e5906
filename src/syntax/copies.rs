//! An edit that the first vendor must not see is made in a copy of its lines, which stands in a conditional beside them:
//!
//! ```c
//! #ifdef __HIP__ // gpuport copy: shifts 3f2a91
//!     return value << gpuport_count(width);
//! #else
//!     return value << width;
//! #endif
//! ```
//!
//! The comment names the support headers that the copy needs, and ends in a hash of the original.

use super::{Branch, Chain, Conditionals, Source, TokenKind, Tokens};
use bstr::ByteSlice;

pub const MARK: &str = "// gpuport copy:";

pub struct Copied<'a> {
    pub copy: &'a Branch<'a>,
    pub original: &'a Branch<'a>,
    pub headers: Vec<&'a str>,
    /// The original is as it was when the copy was made.
    pub is_current: bool,
}

/// Only the tokens count, so a formatter leaves the hash as it is.
pub fn hash_of(source: &Source, tokens: Tokens) -> String {
    let code = tokens.filter(|&at| source.kind(at) != TokenKind::DirectiveEnd).flat_map(|at| source.spelling(at));
    format!("{:06x}", xxhash_rust::xxh3::xxh3_64(&Vec::from_iter(code.copied())) >> 40)
}

impl Conditionals<'_> {
    pub fn copied<'a>(&'a self, source: &'a Source, chain: &Chain) -> Option<Copied<'a>> {
        let [copy, original] = <[usize; 2]>::try_from(&chain.branches[..]).ok()?.map(|it| &self.branches[it]);
        let line = &source.text[source.span(copy.directive.start).start..source.span(copy.directive.end).start];
        let mut headers = Vec::from_iter(line.split_once_str(MARK)?.1.to_str().ok()?.split_whitespace());
        let is_current = headers.pop()? == hash_of(source, original.body.clone());
        Some(Copied { copy, original, headers, is_current })
    }
}
