//! This module records where each identifier of a file stands.

use super::Source;
use super::lexer::{FIRST_IDENTIFIER_TAG, identifier_tag};
use rustc_hash::FxHashMap;

/// All identifiers share one list, since a list for each would spend most of its time in the allocator.
pub struct IdentifierIndex<'a> {
    numbers: FxHashMap<&'a [u8], usize>,
    /// An identifier's number gives the start of its places, and the next number gives their end.
    starts: Vec<usize>,
    places: Vec<usize>,
}

impl<'a> IdentifierIndex<'a> {
    pub fn new(source: &Source<'a>) -> IdentifierIndex<'a> {
        let mut numbers = FxHashMap::with_capacity_and_hasher((source.len() / 8).min(4096), Default::default());
        let (mut starts, mut numbered) = (vec![0], Vec::with_capacity(source.len() / 2));
        for (at, ident) in source.identifiers() {
            let number = *numbers.entry(ident).or_insert_with(|| {
                starts.push(0);
                starts.len() - 2
            });
            starts[number] += 1;
            numbered.push((number, at));
        }
        // Counts become ends, which the placing then moves down to starts.
        (1..starts.len()).for_each(|number| starts[number] += starts[number - 1]);
        let mut places = vec![0; numbered.len()];
        for (number, at) in numbered.into_iter().rev() {
            starts[number] -= 1;
            places[starts[number]] = at;
        }
        IdentifierIndex { numbers, starts, places }
    }

    /// The places are in ascending order.
    pub fn find(&self, ident: &[u8]) -> &[usize] {
        self.numbers.get(ident).map_or(&[], |&number| &self.places[self.starts[number]..self.starts[number + 1]])
    }
}

/// A sketch approximates a set of identifiers with one bit for each tag.
#[derive(Clone, Copy, Default)]
pub struct Sketch(u128);

impl Sketch {
    /// The sketch holds the identifiers that a `(` follows.
    pub fn of_calls(source: &Source) -> Sketch {
        let mut is_called = [false; 256];
        source
            .tags
            .windows(2)
            .for_each(|pair| is_called[usize::from(if pair[1] == b'(' { pair[0] } else { 0 })] = true);
        Sketch(
            is_called[FIRST_IDENTIFIER_TAG.into()..].iter().rev().fold(0, |bits, &is_in| bits << 1 | u128::from(is_in)),
        )
    }

    pub fn may_have(self, ident: &[u8]) -> bool {
        self.0 >> (identifier_tag(ident) - FIRST_IDENTIFIER_TAG) & 1 != 0
    }
}
