//! This module reads the comments that instruct gpuport: `gpuport: ignore[rule]`, `gpuport: off` and `gpuport: on`.

use crate::base::bom_length;
use crate::syntax::{LOOKAROUND, Source};
use bstr::ByteSlice;
use std::ops::Range;

const MARK: &str = "gpuport:";
const WORDS: [&str; 3] = ["ignore", "off", "on"];

#[derive(Default)]
pub struct Comments {
    /// Each range holds the bytes between an `off` and its `on`. The ranges are in order.
    pub off: Vec<Range<usize>>,
    /// The list is in order of line.
    pub ignores: Vec<Ignore>,
    /// These marks do nothing, or more than was meant. Each comes with a message that says what is wrong.
    pub mistakes: Vec<(Range<usize>, String)>,
}

pub struct Ignore {
    pub mark: Range<usize>,
    /// The range holds the bytes of the line that the comment applies to.
    pub line: Range<usize>,
    /// None stands for all rules.
    pub rule: Option<String>,
}

impl Comments {
    pub fn of_source(source: &Source) -> Comments {
        Comments::new(source.text, |line_start, offset| {
            let next = source.token(source.token_from(offset + 1));
            let previous_end = if next.at == 0 { 0 } else { next.previous().span().end };
            (previous_end <= offset).then_some((previous_end <= line_start, next.span().start))
        })
    }

    /// A script's comments run from `#` to the end of the line.
    pub fn of_script(text: &[u8]) -> Comments {
        Comments::new(text, |line_start, offset| {
            let lead = &text[line_start..offset];
            let mut next = line_start;
            for line in text[line_start..].lines_with_terminator().enumerate().take(LOOKAROUND) {
                match line {
                    (1.., line) if line.trim_ascii().first().is_some_and(|&first| first != b'#') => break,
                    (_, line) => next += line.len(),
                }
            }
            lead.contains(&b'#').then_some((lead.trim_ascii().starts_with(b"#"), next))
        })
    }

    /// `place` takes the start of a mark's line, and its offset. If that is in a comment, it tells whether no code comes
    /// before it on the line, and where the next code starts.
    fn new(text: &[u8], place: impl Fn(usize, usize) -> Option<(bool, usize)>) -> Comments {
        let (mut found, mut off_since, mut line) = (Comments::default(), None, 0..0);
        let line_end = |from: usize| text[from..].find_byteset(b"\r\n").map_or(text.len(), |length| from + length);
        let mut line_start = bom_length(text);
        let mut searched = line_start;
        for offset in text.find_iter(MARK) {
            line_start = text[searched..offset].rfind_byteset(b"\r\n").map_or(line_start, |at| searched + at + 1);
            searched = offset;
            let Some((is_first, next_code)) = (offset >= line.end).then(|| place(line_start, offset)).flatten() else {
                continue;
            };
            line = line_start..line_end(offset);
            let (mark, rest) = (offset..offset + MARK.len(), text[offset + MARK.len()..line.end].trim_ascii_start());
            let (ident, list) = rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count());
            match (&*ident.to_str_lossy(), &off_since) {
                ("off", None) => off_since = Some(mark),
                ("off", Some(_)) => found.mistakes.push((mark, "gpuport is off here already".into())),
                ("on", None) => found.mistakes.push((mark, "no `gpuport: off` comes before this".into())),
                ("on", Some(_)) => found.off.extend(off_since.take().map(|start| start.start..offset)),
                // On a line of its own, the comment is about the next line of code.
                ("ignore", _) if is_first && next_code >= line.end => {
                    found.add_ignores(mark, next_code..line_end(next_code), list)
                }
                ("ignore", _) => found.add_ignores(mark, line.clone(), list),
                (ident, _) => {
                    let is_meant = |meant: &&str| {
                        ident.eq_ignore_ascii_case(meant) || ident.len() > 4 && strsim::osa_distance(ident, meant) < 2
                    };
                    let meant = WORDS.into_iter().find(is_meant).or(list.starts_with(b"[").then_some(WORDS[0]));
                    found.mistakes.extend(
                        meant.map(|meant| (mark, format!("gpuport reads `{meant}` here, and no other spelling"))),
                    );
                }
            }
        }
        if let Some(mark) = off_since {
            found.off.push(mark.start..text.len());
            found.mistakes.push((
                mark,
                "no `gpuport: on` follows, so the rest of the file is neither converted nor checked".into(),
            ));
        }
        found.ignores.sort_by_key(|ignore| ignore.line.end);
        found
    }

    fn add_ignores(&mut self, mark: Range<usize>, line: Range<usize>, list: &[u8]) {
        let ignore = |rule| Ignore { mark: mark.clone(), line: line.clone(), rule };
        match list.trim_ascii_start().strip_prefix(b"[").and_then(|list| list.split_str("]").next()) {
            Some(names) => {
                let names = names.split_str(",").take(LOOKAROUND);
                self.ignores.extend(names.map(|name| ignore(Some(name.trim_ascii().to_str_lossy().into()))));
            }
            None => self.ignores.push(ignore(None)),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.ignores.is_empty() && self.mistakes.is_empty()
    }

    pub fn is_off(&self, offset: usize) -> bool {
        super::choices::any_holds(&self.off, offset)
    }
}
