//! A macro may paste names together, as in `cuda##name`. The macro's uses, in any file, say which names those are.

use super::calls::Calls;
use super::paste_sites::{Paste, Piece, swap_prefix};
use super::{Project, Reader};
use crate::model::{Goal, PasteVerdict, PastedPart};
use crate::syntax::Tokens;
use bstr::ByteSlice;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// This finds, for each file, the parts of the vendor's names that the project pastes together.
pub fn resolve(project: &Project, read: Reader) -> FxHashMap<usize, Vec<PastedPart>> {
    let mut parts: FxHashMap<usize, Vec<PastedPart>> = FxHashMap::default();
    let calls = Calls::new(project, read);
    for (file_id, summary) in project.summaries.iter().enumerate().filter(|(_, summary)| !summary.pastes.is_empty()) {
        let users = project.graph.downward(project.graph.upward([file_id]));
        let mut budget = MOST_EXPANSIONS;
        for paste in &summary.pastes {
            let mut names = Vec::new();
            let is_complete = expand(paste, &calls, &users, 0, &mut names, &mut budget).is_some();
            for (file_id, part) in decide(paste, is_complete.then_some(&names), project.goal) {
                parts.entry(file_id).or_default().push(part);
            }
        }
    }
    parts
}

/// All the pastes of one file share this budget.
const MOST_EXPANSIONS: usize = 200_000;

/// The result is None when the budget is spent.
fn expand(
    paste: &Paste,
    calls: &Calls,
    users: &FxHashSet<usize>,
    depth: usize,
    names: &mut Vec<Vec<Piece>>,
    budget: &mut usize,
) -> Option<()> {
    if !paste.pieces.iter().any(|piece| matches!(piece, Piece::Parameter(_))) {
        names.push(paste.pieces.clone());
        return Some(());
    }
    let places = if depth < 4 && !paste.owner.is_empty() { calls.of(&paste.owner) } else { Default::default() };
    for &(file_id, at) in places.iter().filter(|(file_id, _)| users.contains(file_id)) {
        *budget = budget.checked_sub(1)?;
        let source = calls.source(file_id);
        let Some(arguments) = source.call_parentheses(at).map(|inside| source.split_as_macro(inside)) else { continue };
        let define = source.define_at(at);
        let fill =
            |argument: &Tokens| match define.as_ref().and_then(|define| source.parameter_index(define, argument.start))
            {
                Some(index) if argument.len() == 1 => Piece::Parameter(index),
                _ => {
                    let first = argument.start..argument.end.min(argument.start + 1);
                    Piece::Text(source.text[source.span_of(&first)].into(), file_id, source.span_of(&first))
                }
            };
        let pieces = paste.pieces.iter().map(|piece| match piece {
            Piece::Parameter(index) => arguments.get(*index).map(fill),
            text => Some(text.clone()),
        });
        if let Some(pieces) = pieces.collect::<Option<_>>() {
            let owner = define.as_ref().map(|define| source.spelling(define.name).into()).unwrap_or_default();
            expand(&Paste { owner, pieces }, calls, users, depth + 1, names, budget)?;
        }
    }
    Some(())
}

fn spelled(pieces: &[Piece]) -> String {
    pieces.iter().map(|piece| if let Piece::Text(text, ..) = piece { text.to_str_lossy() } else { "".into() }).collect()
}

fn decide(paste: &Paste, names: Option<&[Vec<Piece>]>, goal: &Goal) -> Vec<(usize, PastedPart)> {
    let Piece::Text(prefix, file_id, span) = &paste.pieces[0] else { return Vec::new() };
    let row = |pieces: &[Piece]| goal.table.get(spelled(pieces).as_bytes());
    let part = |file_id: &usize, span: &Range<usize>, verdict| (*file_id, PastedPart { span: span.clone(), verdict });
    let Some(names) = names else { return vec![part(file_id, span, PasteVerdict::PastLimit(MOST_EXPANSIONS))] };
    let swapped = swap_prefix(prefix, goal.target).unwrap_or_default();
    if names.is_empty() && prefix.len() > 2 && goal.table.has_prefix(prefix) {
        return vec![part(file_id, span, PasteVerdict::UnusedPrefix { new: swapped })];
    }
    match names.iter().filter(|pieces| row(pieces).is_some()).count() {
        0 => return Vec::new(),
        known if known < names.len() => return vec![part(file_id, span, PasteVerdict::MixedPrefix)],
        _ => {}
    }
    let own_prefix =
        |pieces: &Vec<Piece>| Some(row(pieces)?.to.as_ref()?.strip_suffix(&spelled(&pieces[1..]))?.to_owned());
    let new_prefix = if names.iter().any(|pieces| own_prefix(pieces).as_ref() == Some(&swapped)) {
        swapped
    } else {
        names.iter().find_map(own_prefix).unwrap_or(swapped)
    };
    let verdict =
        PasteVerdict::Prefix { new: new_prefix.clone(), names: names.iter().map(|pieces| spelled(pieces)).collect() };
    let mut parts = vec![part(file_id, span, verdict)];
    for pieces in names {
        let to = row(pieces).filter(|row| row.is_plain_rename()).and_then(|row| row.to.as_deref());
        if to == Some(&format!("{new_prefix}{}", spelled(&pieces[1..]))) {
            continue;
        }
        let is_argument = |(_, written): &(&Piece, &Piece)| matches!(written, Piece::Parameter(_));
        let Some((Piece::Text(_, file_id, span), _)) =
            pieces.iter().zip(&paste.pieces).find(is_argument).or(pieces.iter().zip(&paste.pieces).next())
        else {
            continue;
        };
        let rest = to.and_then(|to| to.strip_prefix(&new_prefix)).filter(|_| pieces.len() == 2);
        parts.push(part(file_id, span, PasteVerdict::Rest { name: spelled(pieces), new: rest.map(String::from) }));
    }
    parts
}
