//! A file's summary lists the places where its macros paste a vendor's prefix into a name.

use crate::base::Vendor;
use crate::model::{Goal, Name, SourceFile};
use crate::syntax::{TokenKind, before};
use crate::table::facts::NAME_PREFIX;
use bstr::ByteSlice;
use std::ops::Range;

#[derive(Clone)]
pub(super) enum Piece {
    /// The text comes with its file and its range of bytes.
    Text(Name, usize, Range<usize>),
    Parameter(usize),
}

#[derive(Clone)]
pub struct Paste {
    /// The pieces name the parameters of this macro.
    pub(super) owner: Name,
    pub(super) pieces: Vec<Piece>,
}

pub(super) fn swap_prefix(ident: &[u8], target: Vendor) -> Option<String> {
    let mut prefixes =
        NAME_PREFIX.iter().map(|prefix| target.pick((prefix.hip, prefix.cuda), (prefix.cuda, prefix.hip)));
    prefixes.find_map(|(from, to)| Some(format!("{to}{}", ident.strip_prefix(from.as_bytes())?.as_bstr())))
}

/// This finds `prefix##a##b` and `JOIN(prefix, a, b)`.
pub fn find_pastes(file: &SourceFile, file_id: usize, goal: &Goal) -> Vec<Paste> {
    let (source, mut found) = (&file.source, Vec::new());
    for define in
        source.directives().filter_map(|line| source.define(line)).filter(|define| !file.status(define.name).is_foreign)
    {
        let piece = |at: usize| match source.parameter_index(&define, at) {
            Some(index) => Piece::Parameter(index),
            None => Piece::Text(source.spelling(at).into(), file_id, source.span(at)),
        };
        for at in
            define.body.clone().filter(|&at| source.is_identifier(at) && source.kind(before(at)) != TokenKind::Paste)
        {
            let is_pasted = source.kind(at + 1) == TokenKind::Paste;
            let is_joined = source.is(before(at), b'(')
                && source.is(at + 1, b',')
                && !source.spelling(at.wrapping_sub(2)).iter().any(u8::is_ascii_lowercase)
                && source.is_identifier(at - 2);
            let has_no_row = || {
                goal.table
                    .get(source.spelling(at))
                    .is_none_or(|row| row.to.as_ref().is_none_or(|to| to.as_bytes() == source.spelling(at)))
            };
            if (is_pasted || is_joined && has_no_row())
                && swap_prefix(source.spelling(at), goal.target).is_some()
                && source.parameter_index(&define, at).is_none()
            {
                let joins = |&last: &usize| {
                    (source.kind(last + 1) == source.kind(at + 1) && last + 2 < define.body.end).then_some(last + 2)
                };
                let pieces = std::iter::successors(Some(at), joins).take(16).map(piece).collect();
                found.push(Paste { owner: source.spelling(define.name).into(), pieces });
            }
        }
    }
    found
}
