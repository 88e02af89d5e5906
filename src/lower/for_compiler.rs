//! A text that only a compiler reads gets `#line` directives, or markers that show what the preprocessor makes of it.

use crate::base::{Edit, Edits, line_starts};
use crate::syntax::{Conditionals, Lexed, Source, TokenKind};
use regex::bytes::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// The result is the edited text, in which each line keeps the number that it had.
pub fn keeping_lines(old: &[u8], edits: &Edits) -> Vec<u8> {
    let text = edits.apply(old);
    let lexed = Lexed::new(&text);
    let source = Source::new(&text, &lexed);
    let (mut directives, mut counted, mut has_left_branch) = (Vec::new(), 0, false);
    for (start, origin) in line_starts(&text).zip(edits.line_origins(old, &text)) {
        let first = source.token(source.token_from(start));
        let is_first = text[start..first.span().start].iter().all(|byte| b" \t".contains(byte));
        let is_continued = text[..start].trim_ascii_end().ends_with(b"\\");
        counted += 1;
        if !is_first || is_continued || first.kind() == TokenKind::Nothing {
            continue;
        }
        // The compiler may have skipped the branch that holds the last directive.
        if counted != origin || has_left_branch && !directives.is_empty() {
            directives.push((0, Edit { span: start..start, text: format!("#line {origin}\n").into() }));
            counted = origin;
        }
        has_left_branch = first.directive().is_some_and(|line| line.name.starts_with(b"e"));
    }
    Edits::of_groups(directives).0.apply(&text)
}

/// This says how to learn whether a compilation that reads a file also compiles some code in it.
#[derive(Clone, Copy, PartialEq)]
pub enum Condition {
    None,
    /// A marker at this offset comes out of the preprocessor.
    Marker(usize),
}

/// Code in a macro counts where the macro is expanded. Any other directive counts if its file does.
pub fn conditions(text: &[u8], offsets: &[usize]) -> Vec<Condition> {
    let lexed = Lexed::new(text);
    let source = Source::new(text, &lexed);
    let conditionals = Conditionals::new(&source);
    let condition = |&offset: &usize| {
        let token = source.token(source.token_from(offset));
        let is_joined = token.previous().kind() == TokenKind::Paste || token.previous().is_any(b"#");
        match token.directive() {
            Some(line) if source.define(line).is_some_and(|it| it.body.contains(&token.at)) && !is_joined => {
                Condition::Marker(token.span().start)
            }
            None if !conditionals.is_unconditional(token.at) => Condition::Marker(token.span().start),
            _ => Condition::None,
        }
    };
    offsets.iter().map(condition).collect()
}

/// Each span comes with a number, and gets a marker on either side.
pub fn marked(text: &[u8], spans: impl Iterator<Item = (usize, Range<usize>)>) -> Vec<u8> {
    let insertion = |offset: usize, text: String| (0, Edit { span: offset..offset, text: text.into() });
    let both = spans.flat_map(|(number, span)| {
        let end = if span.start > crate::base::bom_length(text) { " " } else { "\n" };
        [
            insertion(span.start, format!(" gpuport_start_{number}_ ")),
            insertion(span.end, format!(" gpuport_end_{end}")),
        ]
    });
    Edits::of_groups(both.collect()).0.apply(text)
}

/// Each marker in preprocessed text maps to the lists of string literals that its span became.
pub fn markers_in(preprocessed: &[u8]) -> BTreeMap<usize, BTreeSet<Vec<String>>> {
    let pair = Regex::new(r"(?s-u)gpuport_start_(\d+)_(.*?)gpuport_end_").expect("it is valid");
    let mut markers = BTreeMap::<usize, BTreeSet<_>>::new();
    for (_, [number, text]) in pair.captures_iter(preprocessed).map(|found| found.extract()) {
        let Some(number) = crate::syntax::integer(number) else { continue };
        let lexed = Lexed::new(text);
        let source = Source::new(text, &lexed);
        let code = (0..source.len()).map(|at| source.token(at)).filter(|token| !token.in_directive());
        let strings = code.map(|token| (token.kind() == TokenKind::String).then(|| token.shown().into_owned()));
        markers.entry(number as usize).or_default().extend(strings.collect::<Option<Vec<_>>>());
    }
    markers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_keeps_its_number_after_a_branch_that_may_be_skipped() {
        let old = b"#if A\na;\n#endif\n#define B \\\n  b\nc;\n";
        let edits = Edits::one(Edit { span: 6..6, text: "new;\n".into() });
        let wanted = "#if A\nnew;\n#line 2\na;\n#endif\n#line 4\n#define B \\\n  b\nc;\n";
        assert_eq!(String::from_utf8(keeping_lines(old, &edits)).unwrap(), wanted);
    }
}
