//! Changes to a file, as byte ranges. Bytes outside them never change.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub span: Range<usize>,
    pub text: Vec<u8>,
}

/// Edits in order, none overlapping another.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edits(Vec<Edit>);

impl Edits {
    /// Insertions at one offset keep their order, ahead of a replacement that starts there.
    ///
    /// Fails with the offset of an overlap.
    pub fn new(mut edits: Vec<Edit>) -> Result<Edits, usize> {
        edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
        match edits.windows(2).find(|pair| pair[0].span.end > pair[1].span.start) {
            Some(pair) => Err(pair[1].span.start),
            None => Ok(Edits(edits)),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn as_slice(&self) -> &[Edit] {
        &self.0
    }

    pub fn apply(&self, text: &[u8]) -> Vec<u8> {
        apply_within(&self.0, text, 0..text.len())
    }

    /// Moves ascending offsets of the old text to their places in the new.
    pub fn shift<'a>(&self, offsets: impl IntoIterator<Item = &'a mut usize>) {
        let mut edits = self.0.iter().peekable();
        let (mut added, mut removed) = (0, 0);
        for offset in offsets {
            while let Some(edit) = edits.next_if(|edit| edit.span.end <= *offset) {
                (added, removed) = (added + edit.text.len(), removed + edit.span.len());
            }
            let outside_edit = edits.peek().map_or(*offset, |edit| edit.span.start.min(*offset));
            *offset = outside_edit + added - removed;
        }
    }
}

/// What `span` of the text becomes. It holds all of `edits`.
pub fn apply_within(edits: &[Edit], text: &[u8], span: Range<usize>) -> Vec<u8> {
    let mut result = Vec::with_capacity(span.len() + span.len() / 16);
    let mut copied = span.start;
    for edit in edits {
        result.extend_from_slice(&text[copied..edit.span.start]);
        result.extend_from_slice(&edit.text);
        copied = edit.span.end;
    }
    result.extend_from_slice(&text[copied..span.end]);
    result
}
