//! The options hold everything that a result depends on, besides the sources.

use super::modes::{Builds, Mode, OneVendor};
use super::text::Layout;
use crate::base::{Finding, Level, Vendor};
use crate::model::Goal;
use crate::rules;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Support {
    /// Write the support headers that the tree needs to gpuport/
    Headers,
    /// Put their code into each file that needs it
    Inline,
    /// Only rename, and report what needs more
    None,
}

#[derive(Clone)]
pub struct Options {
    /// Rules see only this part of the options.
    pub goal: Goal,
    pub mode: Arc<dyn Mode>,
    pub layout: Layout,
    /// The project sets the severity of these lints.
    pub levels: Vec<(&'static str, Level)>,
    /// Each pair holds one of the project's own names in a header, and the vendor's name for it.
    pub spellings: Vec<(String, String)>,
}

impl Options {
    pub fn new(target: Vendor) -> Options {
        let goal = Goal::new(target, rules::identifiers(target));
        let (layout, levels, spellings) = Default::default();
        Options { goal, mode: Arc::new(OneVendor(Builds::Ported)), layout, levels, spellings }
    }

    pub fn with_support(mut self, support: Support) -> Options {
        (self.goal.has_helpers, self.layout.inlines_support) = (support != Support::None, support == Support::Inline);
        self
    }

    pub fn with_mode(mut self, mode: Arc<dyn Mode>) -> Options {
        self.goal.keep_source_macros(mode.keeps_source_macros());
        self.goal.renamed_versions = mode.renamed_versions(&self.goal);
        self.mode = mode;
        self
    }

    /// The result is true if the support code goes into files of its own.
    pub fn writes_support(&self) -> bool {
        self.goal.has_helpers && !self.layout.inlines_support
    }

    /// The result has the same options for `target`, which may be the other vendor.
    pub fn turned_to(&self, target: Vendor) -> Options {
        let mut options = self.clone();
        let goal = &mut options.goal;
        if target != goal.target {
            std::mem::swap(&mut goal.table, &mut goal.target_table);
            (goal.target, goal.version, goal.identifiers) = (target, None, rules::identifiers(target));
            goal.renamed_versions = self.mode.renamed_versions(goal);
        }
        options
    }

    /// The findings get the severities that the project has set.
    pub fn apply_levels(&self, findings: &mut Vec<Finding>) {
        findings.retain_mut(|finding| match self.levels.iter().find(|(rule, _)| *rule == finding.rule.name) {
            Some((_, level)) => level.severity().map(|severity| finding.severity = severity).is_some(),
            None => true,
        });
    }
}
