//! A pass holds what a rule needs while it works on one file.

use super::{Intent, Rewrite};
use crate::base::{Finding, Lint};
use crate::model::{Goal, Model, SourceFile};
use crate::syntax::{Token, TokenRange};
use crate::table::support::SupportHeader;
use rustc_hash::FxHashSet;
use std::ops::Range;

pub trait Sink<'a> {
    fn take(&mut self, rewrite: Rewrite<'a>);
}

#[derive(Default)]
pub struct Report {
    pub findings: Vec<Finding>,
    /// This counts the uses of the API that convert.
    pub converted: usize,
    /// Macros supply these texts of `asm` statements, each after the offset of its keyword.
    pub macro_assembly: Vec<(usize, Range<usize>)>,
    /// These kernels would get a bound if their blocks' sizes were known. Each name comes after its `__global__`'s offset.
    pub unbounded_kernels: Vec<(usize, String)>,
    /// The build must define these macros to choose the target's branches.
    pub defines: Vec<String>,
}

pub struct Pass<'a, 's> {
    pub model: &'a Model<'a>,
    pub file: &'a SourceFile<'a>,
    pub goal: &'a Goal,
    pub report: Report,
    /// The list has every lint, because a row may name any of them.
    lints: &'static [&'static Lint],
    sink: &'s mut dyn Sink<'a>,
    /// Every build of the file already has these support headers.
    required: Vec<SupportHeader>,
    repaired: FxHashSet<(usize, &'static str)>,
}

impl<'a, 's> Pass<'a, 's> {
    pub fn new(model: &'a Model<'a>, lints: &'static [&'static Lint], sink: &'s mut dyn Sink<'a>) -> Pass<'a, 's> {
        Pass {
            model,
            file: model.file,
            goal: model.goal,
            report: Report::default(),
            lints,
            sink,
            required: Vec::new(),
            repaired: Default::default(),
        }
    }

    /// The new rewrite takes effect only once it is emitted.
    pub fn rewrite(&self, token: Token<'a>, intent: Intent<'a>) -> Rewrite<'a> {
        Rewrite::new(self.model, token, intent)
    }

    /// This starts a rewrite that no header could replace. `what` names the code that needs it.
    pub fn reshape(&self, token: Token<'a>, what: &'static str) -> Rewrite<'a> {
        let mut rewrite = self.rewrite(token, Intent::Edit);
        rewrite.beyond_headers = Some(what);
        rewrite
    }

    pub fn emit(&mut self, rewrite: Rewrite<'a>) {
        self.sink.take(rewrite);
    }

    /// This asks for a support header at a token. Without helpers, it reports that `what` needs one and returns false.
    pub fn require(&mut self, header: SupportHeader, token: Token<'a>, what: &str) -> bool {
        let mut rewrite = self.rewrite(token, Intent::Edit);
        let is_allowed = rewrite.require(header, what);
        if is_allowed && self.file.is_unconditional(token) && !self.has_required(header) {
            self.required.push(header);
        }
        self.emit(rewrite);
        is_allowed
    }

    /// If this holds, asking for the header again changes nothing, so a rule needn't work out whether it is needed.
    pub fn has_required(&self, header: SupportHeader) -> bool {
        self.required.contains(&header)
    }

    /// Several messages, or a message and a rule that needs none, may lead to one change. This is true for the first.
    pub fn is_first_repair(&mut self, token: Token, change: &'static str) -> bool {
        self.repaired.insert((token.at, change))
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
