//! The comments that speak to gpuport: `gpuport: ignore[rule]`, `gpuport: off` and `gpuport: on`.

use crate::base::diagnostic::Finding;
use crate::syntax::{LOOKAROUND, Source, Tokens, before};
use bstr::ByteSlice;
use std::ops::Range;

const MARK: &str = "gpuport:";

#[derive(Default)]
pub struct Comments {
    pub off: Vec<Tokens>,
    /// The bytes of a line, in order, each with a rule to ignore there. None stands for all.
    ignored: Vec<(Range<usize>, Option<String>)>,
    /// Each name in an `ignore[...]`, with the bytes of its comment's mark.
    pub named: Vec<(Range<usize>, String)>,
}

impl Comments {
    pub fn new(source: &Source) -> Comments {
        let (text, mut found, mut off_since) = (source.text, Comments::default(), None);
        let line_end = |from: usize| text[from..].find_byteset(b"\r\n").map_or(text.len(), |length| from + length);
        let mut line = 0..0;
        for offset in text.find_iter(MARK) {
            let next = source.token_from(offset + 1);
            let previous_end = if next == 0 { 0 } else { source.span(before(next)).end };
            if previous_end > offset || offset < line.end {
                continue;
            }
            line = source.line_start(offset)..line_end(offset);
            let rest = text[offset + MARK.len()..line.end].trim_ascii_start();
            let (word, list) = rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count());
            match word {
                b"off" => off_since = off_since.or(Some(next)),
                b"on" => found.off.extend(off_since.take().map(|start| start..next)),
                b"ignore" => {
                    // On a line of its own, the comment is about the next line of code.
                    let next_start = source.span(next).start;
                    let is_alone = previous_end <= line.start && next_start >= line.end;
                    let covered = if is_alone { next_start..line_end(next_start) } else { line.clone() };
                    found.add_ignored(covered, list, offset..offset + MARK.len());
                }
                _ => {}
            }
        }
        found.off.extend(off_since.map(|start| start..usize::MAX));
        found.ignored.sort_by_key(|(line, _)| line.end);
        found
    }

    fn add_ignored(&mut self, line: Range<usize>, list: &[u8], mark: Range<usize>) {
        let Some(names) = list.trim_ascii_start().strip_prefix(b"[").and_then(|list| list.split_str("]").next()) else {
            return self.ignored.push((line, None));
        };
        for name in names.split_str(",").map(|name| name.trim_ascii().to_str_lossy()).take(LOOKAROUND) {
            self.ignored.push((line.clone(), Some(name.as_ref().into())));
            self.named.push((mark.clone(), name.into()));
        }
    }

    pub fn ignores(&self, finding: &Finding) -> bool {
        let later = &self.ignored[self.ignored.partition_point(|(line, _)| line.end <= finding.span.start)..];
        let mut here = later.iter().take_while(|(line, _)| line.contains(&finding.span.start));
        here.any(|(_, rule)| rule.as_ref().is_none_or(|rule| rule == finding.rule.name))
    }
}
