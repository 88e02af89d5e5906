//! What a rule has at hand while it works on one file.

use super::{Intent, Rewrite};
use crate::base::{Finding, Lint};
use crate::model::{Goal, Model, SourceFile};
use crate::syntax::{Token, TokenRange};
use crate::table::support::SupportHeader;

/// Takes the rewrites.
pub trait Sink<'a> {
    fn take(&mut self, rewrite: Rewrite<'a>);
}

/// What the rules found, besides their rewrites.
#[derive(Default)]
pub struct Report {
    pub findings: Vec<Finding>,
    /// How many uses of the API convert.
    pub converted: usize,
    /// The macros that the build must define, to choose the target's branches.
    pub defines: Vec<String>,
}

pub struct Pass<'a, 's> {
    pub model: &'a Model<'a>,
    pub file: &'a SourceFile<'a>,
    pub goal: &'a Goal,
    pub report: Report,
    /// Every lint, for the rows that name one.
    lints: &'static [&'static Lint],
    sink: &'s mut dyn Sink<'a>,
    /// The support headers that every build of the file has by now.
    required: Vec<SupportHeader>,
}

impl<'a, 's> Pass<'a, 's> {
    pub fn new(model: &'a Model<'a>, lints: &'static [&'static Lint], sink: &'s mut dyn Sink<'a>) -> Pass<'a, 's> {
        Pass { model, file: model.file, goal: model.goal, report: Report::default(), lints, sink, required: Vec::new() }
    }

    /// Starts a rewrite about a token. It takes effect once it is emitted.
    pub fn rewrite(&self, token: Token<'a>, intent: Intent<'a>) -> Rewrite<'a> {
        Rewrite::new(self.model, token, intent)
    }

    /// Starts a rewrite that no header could stand in for. `what` names the code that needs it.
    pub fn reshape(&self, token: Token<'a>, what: &'static str) -> Rewrite<'a> {
        let mut rewrite = self.rewrite(token, Intent::Edit);
        rewrite.beyond_headers = Some(what);
        rewrite
    }

    pub fn emit(&mut self, rewrite: Rewrite<'a>) {
        self.sink.take(rewrite);
    }

    /// Asks for a support header for the code at a token. Without helpers, reports `what` needs it and returns false.
    pub fn require(&mut self, header: SupportHeader, token: Token<'a>, what: &str) -> bool {
        let mut rewrite = self.rewrite(token, Intent::Edit);
        let is_allowed = rewrite.require(header, what);
        if is_allowed && self.file.is_unconditional(token) && !self.has_required(header) {
            self.required.push(header);
        }
        self.emit(rewrite);
        is_allowed
    }

    /// Whether asking for a header again would change nothing, which saves working out if it is needed.
    pub fn has_required(&self, header: SupportHeader) -> bool {
        self.required.contains(&header)
    }

    pub fn report(&mut self, lint: &'static Lint, token: Token, message: String) -> &mut Finding {
        self.report_range(lint, token.alone(), message)
    }

    pub fn report_range(&mut self, lint: &'static Lint, place: TokenRange, message: String) -> &mut Finding {
        self.add(self.model.finding(lint, place, message))
    }

    pub fn add(&mut self, finding: Finding) -> &mut Finding {
        debug_assert!(self.lint_named(finding.rule.name).is_some(), "no rule lists {}", finding.rule.name);
        self.report.findings.push(finding);
        self.report.findings.last_mut().expect("one was just added")
    }

    pub fn lint_named(&self, name: &str) -> Option<&'static Lint> {
        self.lints.iter().copied().find(|lint| lint.name == name)
    }
}
