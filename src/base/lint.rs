//! A lint is a kind of diagnostic, with its page. Users know lints as rules.

use super::Vendor;
use serde::{Deserialize, Serialize};

/// A severity says how much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// gpuport made a judgement for you.
    Note,
    /// The result works, with a caveat.
    Warning,
    /// The result won't build, or may compute something else.
    Error,
}

impl Severity {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Severity::Note => "note",
            Severity::Warning => "warning",
            Severity::Error => "error",
        }
    }
}

#[derive(Debug)]
pub struct Lint {
    pub name: &'static str,
    pub severity: Severity,
    pub concern: Concern,
    pub help: &'static str,
    pub explanation: &'static str,
    /// The example has a target, and code that is reported on the way there.
    pub example: Option<(Vendor, &'static str)>,
}

/// A lint's concern is what it is about, which decides where it holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Concern {
    /// The lint is about code on the target, whichever vendor it was written for.
    Target,
    /// The lint is about the step from one vendor to the other, which code written for the target doesn't take.
    Conversion,
    /// The lint is about the file's text, whether the target compiles that part or not.
    Text,
}

/// A level is the severity that a project gives a lint.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Off,
    Note,
    Warning,
    Error,
}

impl Level {
    pub fn severity(self) -> Option<Severity> {
        [None, Some(Severity::Note), Some(Severity::Warning), Some(Severity::Error)][self as usize]
    }
}
