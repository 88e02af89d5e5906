//! The lines that have a hidden edit get a branch for each vendor. `syntax/copies.rs` shows the form.

use super::Draft;
use crate::base::{Edit, Edits, apply_within};
use crate::syntax::copies::{MARK, hash_of};
use crate::syntax::{Lexed, Source, Token};
use std::collections::BTreeSet;
use std::ops::Range;

impl<'a> Draft<'a> {
    /// Only the target's compiler gets past this line. The toolkit's header defines the macro of its platform.
    pub(super) fn test_for_target(&self) -> String {
        let (target, role) = (self.model.goal.target, &self.model.context.role);
        let name = if role.sees_source_sdk {
            target.pick("__HIP_PLATFORM_NVIDIA__", "__HIP_PLATFORM_AMD__")
        } else {
            target.pick("__CUDACC__", "__HIP__")
        };
        format!("#ifdef {name}")
    }

    /// `all` are the file's edits, and `shown` those of them that both vendors read. Each of `hidden` has its support header.
    pub(super) fn with_copies(&self, all: Edits, shown: &Edits, hidden: Vec<(Range<usize>, &'a str)>) -> Edits {
        let (source, newline) = (self.model.source, self.model.source.newline());
        let mut needed = Vec::from_iter(hidden.into_iter().map(|(span, header)| (lines_around(source, span), header)));
        needed.sort_by_key(|(lines, _)| lines.start);
        let mut blocks = Vec::<(Range<usize>, BTreeSet<&str>)>::new();
        for (mut lines, header) in needed {
            let edits = all.as_slice();
            let later = &edits[edits.partition_point(|edit| edit.span.end <= lines.start)..];
            for edit in later.iter().take_while(|edit| edit.span.start < lines.end).collect::<Vec<_>>() {
                if edit.span.start < lines.start || edit.span.end > lines.end {
                    lines = lines_around(source, edit.span.start.min(lines.start)..edit.span.end.max(lines.end - 1));
                }
            }
            match blocks.last_mut().filter(|(last, _)| lines.start <= last.end) {
                Some((last, headers)) => (last.end, _) = (last.end.max(lines.end), headers.insert(header)),
                None => blocks.push((lines, BTreeSet::from([header]))),
            }
        }
        let (mut before, mut after) = (Vec::new(), Vec::new());
        for (lines, headers) in blocks {
            let edits = &shown.as_slice()[shown.as_slice().partition_point(|edit| edit.span.start < lines.start)..];
            let is_open = !source.text[..lines.end].ends_with(newline.as_bytes());
            let own = &edits[..edits.partition_point(|edit| edit.span.start < lines.end + usize::from(is_open))];
            let original = apply_within(own, source.text, lines.clone());
            let lexed = Lexed::new(&original);
            let tokens = Source::new(&original, &lexed);
            let note = Vec::from_iter(headers).join(" ");
            let opening =
                format!("{} {MARK} {note} {}{newline}", self.test_for_target(), hash_of(&tokens, 0..tokens.len()));
            let gap = if is_open { newline } else { "" };
            let closing =
                [format!("{gap}#else{newline}").as_bytes(), &original, format!("{gap}#endif{newline}").as_bytes()]
                    .concat();
            before.push(Edit { span: lines.start..lines.start, text: opening.into() });
            after.push((is_open, Edit { span: lines.end..lines.end, text: closing }));
        }
        // Of the insertions at one offset, a block's end goes before those of the next line, and its start before its own.
        let (last, first): (Vec<_>, Vec<_>) = after.into_iter().partition(|(is_open, _)| *is_open);
        let [first, last] = [first, last].map(|edits| edits.into_iter().map(|(_, edit)| edit));
        Edits::of_groups(
            first.chain(before).chain(all.as_slice().iter().cloned()).chain(last).map(|edit| (0, edit)).collect(),
        )
        .0
    }
}

/// The result has whole lines, and a whole directive. It has all of any call too, since a macro's arguments take no directives.
fn lines_around(source: &Source, span: Range<usize>) -> Range<usize> {
    let around = |token: Token| match token.directive() {
        Some(line) => line.start..line.end,
        None => {
            let parentheses = source.ancestors(token.at).filter(|&open| source.is(open, b'(')).last();
            let call = parentheses.and_then(|open| Some(open - usize::from(open > 0)..source.closer(open)?));
            call.filter(|call| !source.has_directive(call) && call.len() < MOST_TOKENS).unwrap_or(token.at..token.at)
        }
    };
    // An insertion at the end of a line belongs to the token before it.
    let next = source.token(source.token_from(span.start));
    let is_on_line =
        !source.text[span.start..next.span().start].iter().any(|byte| b"\r\n".contains(byte)) && next.at < source.len();
    let first = if is_on_line { next } else { next.previous() };
    let last = source.token(source.token_from(span.end).saturating_sub(1).max(first.at));
    let (mut first, mut last) = (source.token(around(first).start), source.token(around(last).end));
    while !first.starts_line() && first.at > 0 {
        first = source.token(around(first.previous()).start);
    }
    while !last.ends_line() && last.at + 1 < source.len() {
        last = source.token(around(last.next()).end);
    }
    let end = if last.kind() == crate::syntax::TokenKind::DirectiveEnd { last.span().start } else { last.span().end };
    let next_line = crate::base::line_starts(&source.text[end..]).nth(1);
    source.line_start(first.span().start)..next_line.map_or(source.text.len(), |length| end + length)
}

/// A call that is longer than this, such as one with a lambda in it, is likelier a function's than a macro's.
const MOST_TOKENS: usize = 200;
