//! This module reads makefiles and shell scripts as assignments and commands.

use crate::base::BuildSystem;
use crate::builds::common::words::{Word, split};
use bstr::ByteSlice;
use std::ops::Range;

#[derive(PartialEq)]
pub enum Role<'a> {
    Assignment(&'a str),
    /// The range holds the prerequisites of the command's rule.
    Command(Range<usize>),
    /// The statement is a conditional, a rule's head or a function's call.
    Other,
}

pub struct Statement<'a> {
    pub role: Role<'a>,
    pub span: Range<usize>,
    pub words: Vec<Word<'a>>,
    pub is_conditional: bool,
    /// The statement stands in the last branch of an outermost conditional.
    pub is_otherwise: bool,
}

/// The lines are joined at backslashes, and have no comments.
fn logical_lines(text: &[u8], system: BuildSystem) -> Vec<Range<usize>> {
    let (mut lines, mut offset) = (Vec::new(), crate::base::bom_length(text));
    let mut start = offset;
    for line in text[offset..].lines_with_terminator() {
        let content = line.trim_end_with(|c| c == '\n' || c == '\r');
        if !content.ends_with(b"\\") || offset + line.len() == text.len() {
            let whole = &text[start..offset + content.len()];
            let is_for_shell = system == BuildSystem::Shell || whole.starts_with(b"\t") && assignment(whole).is_none();
            lines.push(start..start + comment_start(whole, is_for_shell).unwrap_or(whole.len()));
            start = offset + line.len();
        }
        offset += line.len();
    }
    lines
}

/// For the shell, a comment starts only as a word outside quotes. For make, quotes mean nothing.
fn comment_start(line: &[u8], is_for_shell: bool) -> Option<usize> {
    let mut quote = None;
    (0..line.len()).find(|&at| {
        let previous = at.checked_sub(1).map_or(b' ', |previous| line[previous]);
        match line[at] {
            _ if previous == b'\\' => {}
            b'#' if is_for_shell => {
                return quote.is_none() && (previous.is_ascii_whitespace() || b";&|(@".contains(&previous));
            }
            b'#' => return !b"${".contains(&previous),
            mark @ (b'"' | b'\'') if quote.is_none_or(|open| open == mark) => quote = quote.xor(Some(mark)),
            _ => {}
        }
        false
    })
}

/// The result is the variable that the line sets, and the offset of its value.
fn assignment(line: &[u8]) -> Option<(&str, usize)> {
    let equals = line.find_byte(b'=')?;
    let head = line[..equals].to_str().ok()?.trim_end_matches([':', '+', '?', '!']);
    // `target: NAME = value` sets it for one rule.
    let mut names = head
        .rsplit(':')
        .next()?
        .split_whitespace()
        .filter(|word| !matches!(*word, "export" | "override" | "local" | "readonly"));
    let name = names.next().filter(|name| {
        name.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c)) && !name.starts_with('-')
    })?;
    names.next().is_none().then_some((name, equals + 1))
}

fn commands(text: &[u8], line: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let ends = line.clone().filter(|&at| b";|&".contains(&text[at])).chain([line.end]);
    ends.scan(line.start, |start, end| Some(std::mem::replace(start, end + 1)..end))
}

pub fn parse(text: &[u8], system: BuildSystem) -> Vec<Statement<'_>> {
    let (mut statements, mut depth, mut rule): (_, usize, Option<Range<usize>>) = (Vec::new(), 0, None);
    let mut is_in_else = false;
    for span in logical_lines(text, system) {
        let line = &text[span.clone()];
        let first = line.fields_with(|c| c.is_whitespace() || c == '(').next().unwrap_or_default();
        let is_directive = matches!(first, b"ifeq" | b"ifneq" | b"ifdef" | b"ifndef" | b"else" | b"endif");
        depth = if matches!(first, b"endif" | b"fi") {
            depth.saturating_sub(1)
        } else {
            depth
                + usize::from(
                    first.starts_with(b"if") && (is_directive || system == BuildSystem::Shell && first == b"if"),
                )
        };
        is_in_else = depth > 0 && (is_in_else || depth == 1 && line.trim() == b"else");
        let (is_conditional, is_otherwise) = (depth > 0, depth == 1 && is_in_else);
        let mut add = |role, span: Range<usize>| {
            statements.push(Statement {
                role,
                words: split(text, span.clone(), b""),
                span,
                is_conditional,
                is_otherwise,
            })
        };
        let recipe = if system == BuildSystem::Shell {
            Some(0..0)
        } else {
            rule.clone().filter(|_| line.starts_with(b"\t") && !is_directive)
        };
        match (assignment(line).filter(|_| recipe.is_none() || system == BuildSystem::Shell), recipe) {
            _ if first.is_empty() => {}
            (Some((name, value)), _) => {
                add(Role::Other, span.start..span.start + value);
                add(Role::Assignment(name), span.start + value..span.end);
                rule = None;
            }
            (None, Some(prerequisites)) => {
                commands(text, span).for_each(|command| add(Role::Command(prerequisites.clone()), command));
            }
            (None, None) => {
                if !is_directive {
                    rule = line
                        .split_once_str(":")
                        .map(|(_, prerequisites)| span.end - prerequisites.len()..span.end)
                        .filter(|_| !first.starts_with(b"$") || line.find(":") > line.find(")"));
                }
                // A rule's first recipe may follow a semicolon.
                let inline = rule
                    .clone()
                    .filter(|_| !is_directive)
                    .and_then(|after| Some((after.start, after.start + text[after].find(";")?)));
                match inline {
                    Some((start, end)) => {
                        rule = Some(start..end);
                        add(Role::Other, span.start..end);
                        commands(text, end + 1..span.end).for_each(|command| add(Role::Command(start..end), command));
                    }
                    None => add(Role::Other, span),
                }
            }
        }
    }
    statements
}
