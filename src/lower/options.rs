//! Everything besides the source that a conversion depends on.

use crate::base::Vendor;
use crate::table::Table;
use crate::tree::config::{Guards, Level};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum LaunchStyle {
    /// Keep kernel<<<...>>>(...), which hipcc takes
    Chevrons,
    /// Write hipLaunchKernelGGL(kernel, ...)
    Ggl,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Support {
    /// Write the support headers that the tree needs to gpuport/
    Headers,
    /// Put their code into each file that needs it
    Inline,
    /// Only rename, and report what needs more
    None,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, serde::Deserialize)]
pub enum Warp {
    /// Keep CUDA's 32 lanes on any AMD GPU
    #[default]
    #[value(name = "32")]
    #[serde(rename = "32")]
    Cuda,
    /// Use the hardware's width, and report what assumes 32
    #[serde(rename = "native")]
    Native,
}

/// What the analysis is for.
#[derive(Clone, PartialEq)]
pub enum Purpose {
    Convert,
    /// The code stays as it is, and a header bridges its names.
    Header,
    /// The names become neutral ones with this prefix.
    Neutral(String),
}

#[derive(Clone)]
pub struct Options {
    pub purpose: Purpose,
    pub target: Vendor,
    /// The rows for the names to convert.
    pub table: Table,
    /// The rows for the target's own names.
    pub target_table: Table,
    /// The one version of the target's SDK that must work. Without it, every supported one must.
    pub version: Option<String>,
    pub launch: LaunchStyle,
    pub support: Support,
    pub warp: Warp,
    /// The GPUs to build for.
    pub arch: Vec<String>,
    /// The project's own macros for each vendor.
    pub guards: Guards,
    /// The rules whose severity the project sets.
    pub levels: Vec<(&'static str, Level)>,
}

impl Options {
    pub fn new(target: Vendor) -> Options {
        Options {
            purpose: Purpose::Convert,
            target,
            table: Table::new(target.other()),
            target_table: Table::new(target),
            version: None,
            launch: LaunchStyle::Chevrons,
            support: Support::Headers,
            warp: Warp::Cuda,
            arch: Vec::new(),
            guards: Guards::default(),
            levels: Vec::new(),
        }
    }

    /// The same options for a target that may be the other vendor.
    pub fn turned_to(&self, target: Vendor) -> Options {
        let mut options = self.clone();
        if target != self.target {
            std::mem::swap(&mut options.table, &mut options.target_table);
            (options.target, options.version) = (target, None);
        }
        options
    }

    /// Gives findings the severities that the project has set.
    pub fn apply_levels(&self, findings: &mut Vec<crate::base::diagnostic::Finding>) {
        findings.retain_mut(|finding| match self.levels.iter().find(|(rule, _)| *rule == finding.rule.name) {
            Some((_, level)) => level.severity().map(|severity| finding.severity = severity).is_some(),
            None => true,
        });
    }

    pub fn source(&self) -> Vendor {
        self.target.other()
    }
}
