//! A unified diff, built from the edits themselves, so its time is linear.

use super::files::Attributes;
use super::{Change, Output};
use crate::base::edit::{Edit, apply_within};
use crate::base::failure::{Failure, Result};
use crate::base::paths::relative;
use anstyle::{AnsiColor, Style};
use bstr::{ByteSlice, ByteVec};
use memchr::{memchr, memchr_iter, memrchr};
use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};

const CONTEXT_LINES: usize = 3;

pub struct Patch {
    /// The folder in which the patch applies.
    base: PathBuf,
    is_coloured: bool,
    buffer: Vec<u8>,
    /// What only git's own headers can say. It goes last, since git would take a plain header for a part of one.
    for_git: Vec<Change>,
}

impl Output for Patch {
    fn write(&mut self, changes: Vec<Change>) -> Result<()> {
        for change in changes {
            if change.is_new_script()
                || change.renamed.is_some()
                    && (change.before.as_ref().is_some_and(Vec::is_empty)
                        || Attributes::of(&change.path).is_executable())
            {
                self.for_git.push(change);
            } else if let Some(renamed) = &change.renamed {
                let before = change.before.as_deref().unwrap_or_default();
                self.file(Some(&change.path), None, before, &[Edit { span: 0..before.len(), text: Vec::new() }]);
                self.file(None, Some(renamed), b"", &[Edit { span: 0..0, text: change.after() }]);
            } else {
                let old = change.before.as_ref().map(|_| &*change.path);
                self.file(
                    old,
                    Some(&change.path),
                    change.before.as_deref().unwrap_or_default(),
                    change.edits.as_slice(),
                );
            }
        }
        self.flush()
    }

    fn finish(&mut self) -> Result<()> {
        // With its own headers, git reads paths from the repository's top.
        self.base = self.base.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&self.base).into();
        for change in std::mem::take(&mut self.for_git) {
            let [old, new] = [&*change.path, change.destination()].map(|path| relative(&self.base, path));
            let name = |side, path| quoted(side, path).trim_end_with(|c| c == '\t').to_vec();
            let what = match change.renamed {
                Some(_) => [
                    &b"rename from "[..],
                    &name("", &old),
                    b"
rename to ",
                    &name("", &new),
                ]
                .concat(),
                None => b"new file mode 100755".into(),
            };
            let header = [
                &b"diff --git "[..],
                &name("a/", &old),
                b" ",
                &name("b/", &new),
                b"
",
                &what,
                b"
",
            ];
            self.lines("", &header.concat(), Style::new().bold());
            if !change.edits.is_empty() {
                let before = change.before.as_deref().unwrap_or_default();
                self.file(
                    change.before.as_ref().map(|_| &*change.path),
                    Some(change.destination()),
                    before,
                    change.edits.as_slice(),
                );
            }
        }
        self.flush()
    }

    fn abandon(&mut self, failure: Failure) -> Failure {
        match failure {
            Failure::Output(_) => failure,
            _ => Failure::Refused(format!("{failure}\nThe patch is incomplete: don't apply it.")),
        }
    }
}

/// Whole lines of the old text, and what they become.
struct Block {
    old: Range<usize>,
    new: Vec<u8>,
}

fn line_start(text: &[u8], offset: usize) -> usize {
    memrchr(b'\n', &text[..offset]).map_or(0, |at| at + 1)
}

fn line_end(text: &[u8], offset: usize) -> usize {
    memchr(b'\n', &text[offset..]).map_or(text.len(), |at| offset + at + 1)
}

fn count_lines(text: &[u8]) -> usize {
    memchr_iter(b'\n', text).count() + usize::from(text.last().is_some_and(|&last| last != b'\n'))
}

fn blocks(text: &[u8], mut edits: &[Edit]) -> Vec<Block> {
    let mut blocks = Vec::new();
    while let Some(first) = edits.first() {
        let mut old = line_start(text, first.span.start)..line_end(text, first.span.end);
        let mut taken = 1;
        while let Some(next) = edits.get(taken).filter(|next| {
            next.span.start < old.end || old.end == text.len() || line_start(text, next.span.start) == old.end
        }) {
            old.end = if next.span.end < old.end { old.end } else { line_end(text, next.span.end) };
            taken += 1;
        }
        let new = apply_within(&edits[..taken], text, old.clone());
        // An inserted line leaves its neighbour as it was.
        let same = |pair: &(&[u8], &[u8])| pair.0 == pair.1;
        let head: usize = text[old.clone()]
            .lines_with_terminator()
            .zip(new.lines_with_terminator())
            .take_while(same)
            .map(|pair| pair.0.len())
            .sum();
        let tails = text[old.start + head..old.end]
            .lines_with_terminator()
            .rev()
            .zip(new[head..].lines_with_terminator().rev());
        let tail: usize = tails.take_while(same).map(|pair| pair.0.len()).sum();
        blocks.push(Block { old: old.start + head..old.end - tail, new: new[head..new.len() - tail].into() });
        edits = &edits[taken..];
    }
    blocks
}

impl Patch {
    pub fn new(base: &Path) -> Patch {
        let is_coloured = anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never;
        Patch { base: base.into(), is_coloured, buffer: Vec::new(), for_git: Vec::new() }
    }

    /// The bytes go out as they are: a stream that strips colours would also strip the source's own escapes.
    fn flush(&mut self) -> Result<()> {
        std::io::stdout().write_all(&self.buffer)?;
        self.buffer.clear();
        Ok(())
    }

    fn file(&mut self, old: Option<&Path>, new: Option<&Path>, text: &[u8], edits: &[Edit]) {
        for (sign, side, path) in [("--- ", "a/", old), ("+++ ", "b/", new)] {
            let name = path.map_or("/dev/null".into(), |path| quoted(side, &relative(&self.base, path)));
            self.lines(sign, &[&name[..], b"\n"].concat(), Style::new().bold());
        }
        let blocks = blocks(text, edits);
        let is_near = |left: &Block, right: &Block| {
            memchr_iter(b'\n', &text[left.old.end..right.old.start]).nth(2 * CONTEXT_LINES).is_none()
        };
        let (mut counted, mut old_line, mut new_line) = (0, 0, 0);
        for hunk in blocks.chunk_by(is_near) {
            let start = (0..CONTEXT_LINES).fold(hunk[0].old.start, |at, _| line_start(text, at.saturating_sub(1)));
            let end = (0..CONTEXT_LINES).fold(hunk[hunk.len() - 1].old.end, |at, _| line_end(text, at));
            let skipped = count_lines(&text[counted..start]);
            let old_count = count_lines(&text[start..end]);
            let new_count = hunk.iter().fold(old_count, |count, block| {
                count + count_lines(&block.new) - count_lines(&text[block.old.clone()])
            });
            let first = |line: usize, count: usize| line + skipped + usize::from(count > 0);
            let (old_first, new_first) = (first(old_line, old_count), first(new_line, new_count));
            let heading = format!("-{old_first},{old_count} +{new_first},{new_count} @@\n");
            self.lines("@@ ", heading.as_bytes(), AnsiColor::Cyan.on_default());
            let mut shown = start;
            for block in hunk {
                self.lines(" ", &text[shown..block.old.start], Style::new());
                self.lines("-", &text[block.old.clone()], AnsiColor::Red.on_default());
                self.lines("+", &block.new, AnsiColor::Green.on_default());
                shown = block.old.end;
            }
            self.lines(" ", &text[shown..end], Style::new());
            (counted, old_line, new_line) = (end, old_line + skipped + old_count, new_line + skipped + new_count);
        }
    }

    fn lines(&mut self, sign: &str, text: &[u8], style: Style) {
        for line in text.lines_with_terminator() {
            if self.is_coloured {
                let shown =
                    crate::base::diagnostic::printable(&line.trim_end_with(|c| c == '\n' || c == '\r').to_str_lossy());
                self.buffer.push_str(format!("{style}{sign}{shown}{style:#}\n"));
            } else {
                self.buffer.push_str(sign);
                self.buffer.push_str(line);
                self.buffer.push_str(if line.ends_with(b"\n") { "" } else { "\n\\ No newline at end of file\n" });
            }
        }
    }
}

/// A path as git reads it in a patch.
fn quoted(side: &str, path: &Path) -> Vec<u8> {
    let name = [side.as_bytes(), &Vec::from_path_lossy(path).replace(std::path::MAIN_SEPARATOR_STR, "/")].concat();
    let is_special = |byte: &u8| byte.is_ascii_control() || b"\"\\".contains(byte);
    if name.iter().any(is_special) {
        let escaped = name
            .iter()
            .flat_map(|byte| if is_special(byte) { format!("\\{byte:03o}").into_bytes() } else { vec![*byte] });
        return [b'"'].into_iter().chain(escaped).chain([b'"']).collect();
    }
    [&name[..], if name.contains(&b' ') { b"\t" } else { b"" }].concat()
}
