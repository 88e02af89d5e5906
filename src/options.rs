//! Everything besides the source that a conversion depends on.

use crate::Vendor;
use crate::config::{Guards, Level};
use crate::mapping::Table;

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
    /// Only rename, and report what needs more
    None,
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

    pub fn source(&self) -> Vendor {
        self.target.other()
    }
}
