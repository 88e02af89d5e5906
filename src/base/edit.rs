//! An edit changes a byte range of a file. Bytes outside the edits never change.

use super::text::line_starts;
use std::collections::BTreeSet;
use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub span: Range<usize>,
    pub text: Vec<u8>,
}

/// The edits are in order, and none overlaps another.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edits(Vec<Edit>);

impl Edits {
    pub fn one(edit: Edit) -> Edits {
        Edits(vec![edit])
    }

    /// The edits of a group stand or fall together. A group that overlaps an earlier one, or itself, is left out.
    ///
    /// Each edit comes with its group's number, and insertions at one offset keep their order, ahead of a
    /// replacement that starts there. The result also has the numbers of the groups that were left out.
    pub fn of_groups(mut edits: Vec<(usize, Edit)>) -> (Edits, BTreeSet<usize>) {
        edits.sort_by_key(|(_, edit)| (edit.span.start, edit.span.end));
        let mut left_out = BTreeSet::new();
        if edits.windows(2).any(|pair| pair[0].1.span.end > pair[1].1.span.start) {
            let mut by_group =
                Vec::from_iter(edits.iter().map(|(group, edit)| (*group, edit.span.start, edit.span.end)));
            by_group.sort_unstable();
            let mut taken = BTreeSet::new();
            for group in by_group.chunk_by(|left, right| left.0 == right.0) {
                // Taken spans don't overlap, so the last one that starts before an end reaches furthest.
                let is_free = |&(_, start, end): &(_, usize, usize)| {
                    taken.range(..(end, 0)).next_back().is_none_or(|&(_, other_end)| other_end <= start)
                };
                if group.iter().all(is_free) && group.windows(2).all(|pair| pair[0].2 <= pair[1].1) {
                    taken.extend(group.iter().map(|&(_, start, end)| (start, end)));
                } else {
                    left_out.insert(group[0].0);
                }
            }
        }
        let kept = edits.into_iter().filter(|(group, _)| !left_out.contains(group));
        (Edits(kept.map(|(_, edit)| edit).collect()), left_out)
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

    /// This moves ascending offsets of the old text to their places in the new.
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

    /// For each line of the new text, this gives the line of the old that it comes from. Both count from 1.
    pub fn line_origins(&self, old: &[u8], new: &[u8]) -> Vec<usize> {
        let mut starts = Vec::from_iter(line_starts(old));
        let (mut edits, mut added, mut removed) = (self.0.iter().peekable(), 0, 0);
        for start in &mut starts {
            // Whole lines that are inserted before a line count as that line.
            while let Some(edit) = edits.next_if(|edit| edit.span.start < *start && edit.span.end <= *start) {
                (added, removed) = (added + edit.text.len(), removed + edit.span.len());
            }
            *start = edits.peek().map_or(*start, |edit| edit.span.start.min(*start)) + added - removed;
        }
        line_starts(new).map(|start| starts.partition_point(|&old| old <= start).max(1)).collect()
    }
}

/// The result is what `span` of the text becomes. The span must hold all of `edits`.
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

#[cfg(test)]
mod tests {
    use super::*;

    fn apply(edits: &[(usize, Range<usize>, &str)]) -> (String, Vec<usize>) {
        let edits = edits.iter().map(|(group, span, text)| (*group, Edit { span: span.clone(), text: (*text).into() }));
        let (edits, left_out) = Edits::of_groups(edits.collect());
        (String::from_utf8(edits.apply(b"abcdef")).unwrap(), Vec::from_iter(left_out))
    }

    #[test]
    fn a_group_that_collides_is_left_out_whole() {
        let edits = [(0, 1..3, "X"), (1, 0..0, "("), (1, 2..4, "Y"), (2, 3..5, "Z")];
        assert_eq!(apply(&edits), ("aXZf".into(), vec![1]));
    }

    #[test]
    fn an_insertion_collides_only_inside_a_replacement() {
        assert_eq!(
            apply(&[(0, 1..3, "X"), (1, 1..1, "<"), (2, 3..3, ">"), (3, 2..2, "!")]),
            ("a<X>def".into(), vec![3])
        );
        assert_eq!(apply(&[(0, 2..2, "!"), (1, 1..3, "X")]), ("ab!cdef".into(), vec![1]));
    }
}
