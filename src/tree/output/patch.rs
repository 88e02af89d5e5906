//! `--diff` prints the changes as a unified diff that `git apply` takes.

use super::files::Attributes;
use super::{Change, Output};
use crate::base::{Edit, Edits, Failure, Result, relative};
use anstyle::{AnsiColor, Style};
use bstr::{ByteSlice, ByteVec};
use memchr::memchr_iter;
use similar::algorithms::{Capture, DiffHook, NoFinishHook, Replace, myers};
use similar::udiff::UnifiedHunkHeader;
use similar::{ChangeTag, DiffOp, group_diff_ops};
use std::convert::Infallible;
use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};

const CONTEXT_LINES: usize = 3;

pub struct Patch {
    base: PathBuf,
    is_coloured: bool,
    buffer: Vec<u8>,
    /// These changes need git's own headers. They go last, since git would take a plain header for a part of one.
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
                self.file(
                    Some(&change.path),
                    None,
                    before,
                    &Edits::one(Edit { span: 0..before.len(), text: Vec::new() }),
                );
                self.file(None, Some(renamed), b"", &Edits::one(Edit { span: 0..0, text: change.after() }));
            } else {
                let old = change.before.as_ref().map(|_| &*change.path);
                self.file(
                    old,
                    (!change.is_removal).then_some(&change.path),
                    change.before.as_deref().unwrap_or_default(),
                    &change.edits,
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
                Some(_) => [&b"rename from "[..], &name("", &old), b"\nrename to ", &name("", &new)].concat(),
                None => b"new file mode 100755".into(),
            };
            let header = [&b"diff --git "[..], &name("a/", &old), b" ", &name("b/", &new), b"\n", &what, b"\n"];
            self.lines("", &header.concat(), Style::new().bold());
            if !change.edits.is_empty() {
                let before = change.before.as_deref().unwrap_or_default();
                self.file(
                    change.before.as_ref().map(|_| &*change.path),
                    Some(change.destination()),
                    before,
                    &change.edits,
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

/// `similar` compares only the lines that each edit touches, which keeps time linear.
fn operations(
    old: &[&[u8]],
    new: &[&[u8]],
    text: &[u8],
    edits: &[Edit],
) -> std::result::Result<Vec<DiffOp>, Infallible> {
    let breaks = |bytes: &[u8]| memchr_iter(b'\n', bytes).count();
    let mut touched: Vec<[Range<usize>; 2]> = Vec::new();
    let (mut lines, mut offset) = ([0, 0], 0);
    for Edit { span, text: replacement } in edits {
        let starts = lines.map(|line| line + breaks(&text[offset..span.start]));
        (lines, offset) = ([starts[0] + breaks(&text[span.clone()]), starts[1] + breaks(replacement)], span.end);
        let earlier = touched.pop_if(|[old, _]| starts[0] < old.end).map_or(starts, |ranges| ranges.map(|it| it.start));
        touched.push([earlier[0]..lines[0] + 1, earlier[1]..lines[1] + 1]);
    }
    let (mut hook, mut done) = (Replace::new(Capture::new()), [0, 0]);
    for [before, after] in touched.into_iter().chain([[old.len()..old.len(), new.len()..new.len()]]) {
        if before.start > done[0] {
            hook.equal(done[0], done[1], before.start - done[0])?;
        }
        done = [before.end.min(old.len()), after.end.min(new.len())];
        myers::diff(&mut NoFinishHook::new(&mut hook), old, before.start..done[0], new, after.start..done[1])?;
    }
    hook.finish()?;
    Ok(hook.into_inner().into_ops())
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

    fn file(&mut self, old: Option<&Path>, new: Option<&Path>, text: &[u8], edits: &Edits) {
        for (sign, side, path) in [("--- ", "a/", old), ("+++ ", "b/", new)] {
            let name = path.map_or("/dev/null".into(), |path| quoted(side, &relative(&self.base, path)));
            self.lines(sign, &[&name[..], b"\n"].concat(), Style::new().bold());
        }
        let after = edits.apply(text);
        let [old, new] = [text, &after].map(|text| Vec::from_iter(text.lines_with_terminator()));
        let Ok(operations) = operations(&old, &new, text, edits.as_slice());
        for hunk in group_diff_ops(operations, CONTEXT_LINES) {
            self.lines("", format!("{}\n", UnifiedHunkHeader::new(&hunk)).as_bytes(), AnsiColor::Cyan.on_default());
            for change in hunk.iter().flat_map(|operation| operation.iter_changes(&old[..], &new[..])) {
                let (sign, style) = match change.tag() {
                    ChangeTag::Equal => (" ", Style::new()),
                    ChangeTag::Delete => ("-", AnsiColor::Red.on_default()),
                    ChangeTag::Insert => ("+", AnsiColor::Green.on_default()),
                };
                self.lines(sign, change.value(), style);
            }
        }
    }

    fn lines(&mut self, sign: &str, text: &[u8], style: Style) {
        for line in text.lines_with_terminator() {
            if self.is_coloured {
                let shown = crate::base::printable(&line.trim_end_with(|c| c == '\n' || c == '\r').to_str_lossy());
                self.buffer.push_str(format!("{style}{sign}{shown}{style:#}\n"));
            } else {
                self.buffer.push_str(sign);
                self.buffer.push_str(line);
                self.buffer.push_str(if line.ends_with(b"\n") { "" } else { "\n\\ No newline at end of file\n" });
            }
        }
    }
}

/// The path is quoted as git reads it in a patch.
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
