//! What rules read and write while they work on one file.

use super::{Analysis, BuildNeeds, Choices, Unit};
use crate::base::Vendor;
use crate::base::diagnostic::Finding;
use crate::base::edit::{Edit, Edits};
use crate::lower::options::Options;
use crate::lower::options::Purpose;
use crate::model::project::Context;
use crate::rules;
use crate::rules::Rule;
use crate::syntax::{Source, Tokens};
use crate::table::{HeaderSet, Row};
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

pub struct Pass<'a> {
    pub unit: &'a Unit<'a>,
    pub source: &'a Source<'a>,
    pub options: &'a Options,
    pub context: &'a Context,
    pub choices: &'a Choices,
    pub uses_device_pointers: bool,
    /// Whether the file names halves, bfloat16s or vectors of floats.
    pub has_special_floats: OnceCell<bool>,
    pub findings: Vec<Finding>,
    /// Each support header in use, with the run of tokens that holds its uses.
    pub support: BTreeMap<String, Tokens>,
    /// The support headers that take the place of an include, each with that include.
    pub included_support: BTreeMap<String, usize>,
    /// The target's headers that edits have added so far.
    pub added_headers: HeaderSet,
    /// The keys of the rows in use, unless the purpose is to convert.
    pub names: BTreeSet<String>,
    /// How many uses of the API convert.
    pub converted: usize,
    pub build: BuildNeeds,
    edits: Vec<Edit>,
}

impl<'a> Pass<'a> {
    pub fn new(unit: &'a Unit<'a>, options: &'a Options, context: &'a Context, choices: &'a Choices) -> Pass<'a> {
        let (findings, support, included_support, added_headers, names, edits) = Default::default();
        Pass {
            unit,
            source: &unit.source,
            options,
            context,
            choices,
            uses_device_pointers: false,
            has_special_floats: OnceCell::new(),
            findings,
            support,
            included_support,
            added_headers,
            names,
            converted: 0,
            build: BuildNeeds::default(),
            edits,
        }
    }

    pub fn edit(&mut self, span: Range<usize>, text: impl AsRef<[u8]>) {
        if self.source.text[span.clone()] == *text.as_ref() || self.options.purpose == Purpose::Header {
            return;
        }
        let text = match (&self.options.purpose, std::str::from_utf8(text.as_ref())) {
            (Purpose::Neutral(prefix), Ok(text)) if self.options.target == Vendor::Cuda && !text.contains('"') => {
                rules::neutral::from_cuda(self, prefix, text, self.source.token_from(span.start)).into()
            }
            _ => text.as_ref().into(),
        };
        self.edits.push(Edit { span, text });
    }

    /// Adds whole lines at the start of a line, ahead of any text that is inserted into that line.
    pub fn insert_lines(&mut self, offset: usize, lines: String) {
        let count = self.edits.len();
        self.edit(offset..offset, lines);
        let is_within_line =
            |edit: &Edit| edit.span == (offset..offset) && !edit.text.ends_with(self.source.newline().as_bytes());
        if let Some(first) = self.edits[..count].iter().position(is_within_line).filter(|_| self.edits.len() > count) {
            self.edits[first..].rotate_right(1);
        }
    }

    /// Notes that the code uses a row, for a header to hold.
    pub fn note_name(&mut self, row: &Row) {
        let is_wanted = self.options.purpose != Purpose::Convert && self.options.target == Vendor::Hip
            || self.options.purpose == Purpose::Header;
        if is_wanted && !row.name.is_empty() && !self.names.contains(&row.name) {
            self.names.insert(row.name.clone());
        }
    }

    /// Notes a rewrite that no header could stand in for.
    pub fn note_edit(&mut self, at: usize, what: &str) {
        if self.options.purpose == Purpose::Header {
            self.report(&rules::neutral::NEEDS_EDIT, at, format!("no header can bridge {what}"));
        }
    }

    /// Puts text in a token's place. Empty text also takes a space after the token.
    pub fn replace(&mut self, at: usize, text: impl AsRef<[u8]>) {
        let mut span = self.source.span(at);
        let follows_space = span.start == 0 || b" (".contains(&self.source.text[span.start - 1]);
        span.end +=
            usize::from(text.as_ref().is_empty() && follows_space && self.source.text.get(span.end) == Some(&b' '));
        self.edit(span, text);
    }

    /// Puts text in the place of a token and of a space that separates it from the next on its line.
    pub fn replace_spaced(&mut self, at: usize, text: &str) {
        let mut span = self.source.span(at);
        span.end += usize::from(self.source.span(at + 1).start == span.end + 1 && self.source.text[span.end] == b' ');
        self.edit(span, text);
    }

    pub fn insert_before(&mut self, at: usize, text: impl AsRef<[u8]>) {
        let offset = self.source.span(at).start;
        self.edit(offset..offset, text);
    }

    pub fn insert_after(&mut self, at: usize, text: impl AsRef<[u8]>) {
        let offset = self.source.span(at).end;
        self.edit(offset..offset, text);
    }

    pub fn report(&mut self, rule: &'static Rule, at: usize, message: String) -> &mut Finding {
        self.report_run(rule, at..at + 1, message)
    }

    pub fn report_run(&mut self, rule: &'static Rule, tokens: Tokens, message: String) -> &mut Finding {
        let mut finding = Finding::new(rule, self.source.span_of(&tokens), message);
        finding.is_guarded = self.unit.status(tokens.start).is_guarded;
        self.findings.push(finding);
        self.findings.last_mut().expect("one was just added")
    }

    /// Notes that the code at a token needs a support header.
    pub fn require(&mut self, header: &str, at: usize) {
        let uses = self.support.entry(header.into()).or_insert(at..at + 1);
        *uses = uses.start.min(at)..uses.end.max(at + 1);
    }

    /// Fails with the offset at which two edits overlap.
    pub fn finish(mut self) -> Result<Analysis, usize> {
        let is_about_fence = |finding: &Finding| {
            self.choices
                .fenced
                .binary_search_by_key(&finding.span.start, |tokens| self.source.span(tokens.start).start)
                .is_ok()
        };
        self.findings.retain(|finding| {
            self.unit.is_active(self.source.token_from(finding.span.start)) || is_about_fence(finding)
        });
        self.findings.retain(|finding| !self.unit.comments.ignores(finding));
        self.findings.extend(self.unit.comments.mistakes.iter().cloned());
        self.options.apply_levels(&mut self.findings);
        self.findings.sort_by_key(|finding| (finding.span.start, finding.rule.name));
        self.findings.dedup_by_key(|finding| (finding.span.start, finding.rule.name));
        let support = self.support.into_keys().collect();
        Ok(Analysis {
            edits: Edits::new(self.edits)?,
            findings: self.findings,
            support,
            names: self.names,
            converted: self.converted,
            build: self.build,
        })
    }
}
