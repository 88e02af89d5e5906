//! Findings and diagnostics hold what gpuport says about a line.

use super::lint::{Lint, Severity};
use bstr::ByteSlice;
use serde::Serialize;
use std::ops::Range;

/// A finding is a rule's remark on some bytes of a file.
#[derive(Clone, Debug)]
pub struct Finding {
    pub span: Range<usize>,
    pub rule: &'static Lint,
    pub severity: Severity,
    pub message: String,
    pub help: String,
    /// The code is under its vendor's own guard.
    pub is_guarded: bool,
    /// This is the name, the header or the instruction that the target lacks, if the finding is about one.
    pub subject: Option<Box<str>>,
}

impl Finding {
    pub fn new(rule: &'static Lint, span: Range<usize>, message: String) -> Finding {
        Finding {
            span,
            rule,
            severity: rule.severity,
            message,
            help: rule.help.into(),
            is_guarded: false,
            subject: None,
        }
    }

    pub fn help(&mut self, help: Option<impl Into<String>>) -> &mut Finding {
        if let Some(help) = help {
            self.help = help.into();
        }
        self
    }
}

/// A diagnostic describes something that is left to do at a line.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The path is as the caller gave it.
    pub path: String,
    /// Lines count from 1.
    pub line: usize,
    /// Columns count characters, from 1.
    pub column: usize,
    /// This is the rule's stable name.
    pub rule: &'static str,
    /// The severity says how much the diagnostic matters.
    pub severity: Severity,
    /// The message says what is wrong.
    pub message: String,
    /// The help says what to do about it.
    pub help: String,
    #[serde(skip)]
    pub(crate) excerpt: Excerpt,
    /// The target lacks the name that this is about.
    #[serde(skip)]
    pub(crate) has_subject: bool,
}

/// An excerpt is a diagnostic's line, or the part of a long line around it, made safe to print.
#[derive(Clone, Debug, Default, Serialize, serde::Deserialize)]
pub struct Excerpt {
    pub text: String,
    pub marked: Range<usize>,
}

const EXCERPT_REACH: usize = 160;

/// This replaces control and text-direction characters, which a terminal would obey or a reader would misread.
pub fn printable(text: &str) -> String {
    let is_hidden =
        |c: char| c.is_control() && c != '\t' || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    text.chars().map(|c| if is_hidden(c) { char::REPLACEMENT_CHARACTER } else { c }).collect()
}

impl Excerpt {
    fn new(text: &[u8], line_start: usize, span: &Range<usize>) -> Excerpt {
        let rest = &text[span.start..text.len().min(span.start + EXCERPT_REACH)];
        let rest = &rest[..rest.find_byteset(b"\r\n").unwrap_or(rest.len())];
        let (marked, after) = rest.split_at(span.len().min(rest.len()));
        let lead = &text[line_start.max(span.start.saturating_sub(EXCERPT_REACH))..span.start];
        let [lead, marked, after] = [lead, marked, after].map(|part| printable(&part.to_str_lossy()));
        Excerpt { marked: lead.len()..lead.len() + marked.len(), text: lead + &marked + &after }
    }
}

/// This gives findings their lines and columns in `text`. They must be in order of offset.
pub fn locate(path: &str, text: &[u8], findings: Vec<Finding>) -> Vec<Diagnostic> {
    let mut passed = crate::base::text::bom_length(text);
    let (mut line, mut column, mut line_start) = (1, 1, passed);
    let diagnostic = |finding: Finding| {
        let span = finding.span.start.max(passed)..finding.span.end.max(passed);
        for at in memchr::memchr2_iter(b'\n', b'\r', &text[passed..span.start]).map(|found| passed + found) {
            line += usize::from(!text[at..].starts_with(b"\r\n"));
            (line_start, column) = (at + 1, 1);
        }
        column += text[passed.max(line_start)..span.start].chars().count();
        passed = span.start;
        let Finding { rule, severity, message, help, subject, .. } = finding;
        let excerpt = Excerpt::new(text, line_start, &span);
        Diagnostic {
            path: path.into(),
            line,
            column,
            rule: rule.name,
            severity,
            message,
            help,
            excerpt,
            has_subject: subject.is_some(),
        }
    };
    findings.into_iter().map(diagnostic).collect()
}
