//! This module turns the errors of compilers and linkers into diagnostics at the user's lines.

use super::version::Version;
use crate::base::general_lints::COMPILE_ERROR;
use crate::base::{Diagnostic, Finding, Severity, is_identifier_byte, line_span, line_starts, locate};
use crate::builds::log::{CompilerError, Place};
use crate::model::{Goal, Spot};
use crate::syntax::{Lexed, Source};
use crate::table::Kind;
use crate::table::facts::COMPILER_ERROR;
use crate::table::names::{COMPILER_DECIDES, MISSING_NAME_MARKS};
use bstr::ByteSlice;
use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

/// The code of such a finding doesn't compile, so a compiler that takes the file has shown that it doesn't count.
pub fn is_for_compiler(finding: &Diagnostic) -> bool {
    finding.has_subject || COMPILER_DECIDES.has(finding.rule)
}

/// This is a place in a file on disk, with the lines of its statement.
pub(super) struct Site {
    pub name: String,
    pub text: Vec<u8>,
    pub span: Range<usize>,
    lines: RangeInclusive<usize>,
}

pub struct Naming<'a> {
    pub goal: &'a Goal,
    /// These are gpuport's own findings. One at an error's line knows the cause better than the compiler does.
    pub findings: &'a [Diagnostic],
}

impl Naming<'_> {
    /// The errors that have no place in the user's files come second.
    pub fn placed(
        &self,
        errors: &[CompilerError],
        version: &dyn Fn(&Place) -> Option<Version>,
    ) -> (Vec<Diagnostic>, Vec<String>) {
        let (mut diagnostics, mut unplaced) = (Vec::new(), Vec::new());
        for error in errors {
            let sites = Vec::from_iter(error.places().filter_map(|place| site(&version(place)?, place)));
            if sites.is_empty() {
                unplaced.push(error.main.text.clone());
            }
            diagnostics.extend(self.diagnostic(&error.main.text, &sites));
        }
        (diagnostics, unplaced)
    }

    /// A linker names a symbol or a library, and no line. The first file that has the name gets the error, or else the first of all.
    pub fn by_name(&self, text: &str, mut files: impl Iterator<Item = (String, Vec<u8>)>) -> Option<Diagnostic> {
        let (text, mut first) = (demangled(text), None);
        let subject = subject_of(&text);
        let found = files.find_map(|(name, text)| {
            let Some(span) = subject.and_then(|subject| find_name(&text, subject)) else {
                first.get_or_insert((name, text, 0..0));
                return None;
            };
            Some((name, text, span))
        });
        let (name, file, span) = found.or(first)?;
        let line = line_at(&file, span.start);
        self.diagnostic(&text, &[Site { name, text: file, span, lines: line..=line }])
    }

    fn diagnostic(&self, text: &str, sites: &[Site]) -> Option<Diagnostic> {
        let at = |site: &Site, severity| {
            let mut findings = self.findings.iter().filter(|it| it.path == site.name && it.severity == severity);
            findings.find(|it| site.lines.contains(&it.line) && is_for_compiler(it))
        };
        if let Some(own) = sites.iter().find_map(|site| at(site, Severity::Error)) {
            return Some(own.clone());
        }
        let (site, text) = (sites.first()?, demangled(text).replace('\n', "; "));
        let mut finding =
            Finding::new(&COMPILE_ERROR, site.span.clone(), format!("{} build: {text}", self.goal.target));
        let known = || {
            COMPILER_ERROR
                .iter()
                .find(|known| text.contains(known.mark) || site.name.contains(known.mark))
                .map(|known| known.help.into())
        };
        let caveat = at(site, Severity::Warning).map(|cause| format!("{}: {}", cause.message, cause.help));
        finding.help(caveat.or_else(|| self.help_for_name(&text)).or_else(known));
        locate(&site.name, &site.text, vec![finding]).pop()
    }

    fn help_for_name(&self, text: &str) -> Option<String> {
        let (table, source, target) = (&self.goal.table, self.goal.source(), self.goal.target);
        let names = text.split(['\'', '"', '`']).skip(1).step_by(2).chain(text.split(':').take(1));
        let row = names
            .filter(|_| MISSING_NAME_MARKS.spellings.iter().any(|mark| text.contains(mark)))
            .filter_map(|name| table.get(name.as_bytes()).or(table.exact_header(name.as_bytes())))
            .find(|row| row.kind != Kind::Field && (row.to.as_deref() != Some(&row.name) || row.support.is_some()))?;
        let (name, help) = (&row.name, row.help.as_ref().map(|help| format!(": {help}")).unwrap_or_default());
        Some(match row.to {
            Some(_) => format!("`{name}` is {source}'s: `gpuport convert --to {}` ports it", target.key()),
            None => format!("`{name}` has no counterpart in {target}{help}"),
        })
    }
}

/// The diagnostics end up in order. A line keeps the first of its compilers' errors, and each of gpuport's own once.
pub fn keep_each_once(diagnostics: &mut Vec<Diagnostic>) {
    let mut seen = BTreeSet::new();
    diagnostics.retain(|it| {
        let has_no_line = it.rule == COMPILE_ERROR.name && it.excerpt.marked.is_empty();
        seen.insert((
            it.path.clone(),
            it.line,
            it.rule,
            (it.rule != COMPILE_ERROR.name || has_no_line).then(|| it.message.clone()),
        ))
    });
    diagnostics
        .sort_by(|left, right| (&left.path, left.line, left.column).cmp(&(&right.path, right.line, right.column)));
}

pub(super) fn site(version: &Version, place: &Place) -> Option<Site> {
    let (text, spot) = (version.on_disk(), Spot { line: place.line, ..version.spot(place)? });
    let (lexed, line) = (Lexed::new(&text), line_span(&text, place.line)?);
    let source = Source::new(&text, &lexed);
    let first = source.token(source.token_from(line.start));
    let token = [spot.token_in(&source), Some(first)].into_iter().flatten().find(|it| line.contains(&it.span().start));
    let span = token.map_or(line.start..line.start, |token| token.span());
    let statement = token.map_or(span.clone(), |it| it.enclosing_calls().last().unwrap_or(it).statement().span());
    let lines = line_at(&text, statement.start).min(place.line)..=line_at(&text, statement.end).max(place.line);
    drop(source);
    Some(Site { name: version.name.clone(), text, span, lines })
}

fn line_at(text: &[u8], offset: usize) -> usize {
    line_starts(text).take_while(|&start| start <= offset).count().max(1)
}

fn demangled(text: &str) -> String {
    let word = |word: &str| {
        let name = word.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '_');
        let plain =
            cpp_demangle::Symbol::new(name).ok().filter(|_| name.starts_with("_Z")).and_then(|it| it.demangle().ok());
        plain.map_or(word.into(), |plain| plain + &word[name.len()..])
    };
    text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_').map(word).collect()
}

/// This finds the function, the variable or the library that a message is about.
fn subject_of(text: &str) -> Option<&str> {
    let library = text.split_once(" -l").and_then(|(_, rest)| rest.split([':', ' ']).next());
    let symbol = text.split_once("symbol: ").map(|(_, rest)| rest).or(text.split(['`', '\'', '"']).nth(1));
    let name = symbol.and_then(|it| it.split(['(', '<', '[']).next()?.rsplit([':', ' ']).next());
    library.or(name.map(|name| name.trim_start_matches("__device_stub__"))).filter(|name| !name.is_empty())
}

fn find_name(text: &[u8], name: &str) -> Option<Range<usize>> {
    let is_whole = |span: &Range<usize>| {
        let before = &text[..span.start];
        let starts = before.ends_with(b"-l") || !before.last().copied().is_some_and(is_identifier_byte);
        starts && !text.get(span.end).copied().is_some_and(is_identifier_byte)
    };
    text.find_iter(name).map(|start| start..start + name.len()).find(is_whole)
}
