//! Ports the files that drive a build, with the same edits and findings as sources get.

mod cmake;
pub mod common;
mod make;
mod setuptools;

use crate::base::Severity;
use crate::base::Vendor;
use crate::base::edit::{Edit, Edits};
use crate::base::language::BuildSystem;
use crate::lower::options::Options;
use crate::model::{Analysis, BuildNeeds, attempt};
use crate::rules::Rule;
use bstr::ByteSlice;

pub use make::related::related_makefiles;

use common::porter::Porter;
use common::{flags, words};

pub static DROPPED_FLAG: Rule = Rule {
    name: "dropped-flag",
    severity: Severity::Note,
    help: "check that the build doesn't depend on it",
    explanation: "The target's compiler has no such flag, and builds the same program without it.",
    example: None,
};

pub static BUILD_STEP: Rule = Rule {
    name: "build-step",
    severity: Severity::Error,
    help: "port this step by hand: docs/builds.md has what converts",
    explanation: "A flag, a library or a command of a build file has no counterpart.",
    example: None,
};

pub static DEFAULT_ARCH: Rule = Rule {
    name: "default-arch",
    severity: Severity::Warning,
    help: "for another GPU, change it here, or undo and convert with --arch",
    explanation: "No `--arch` was given, so the build is for gfx942 (MI300), or for sm_80 and later. Left to itself, on a \
        machine with no GPU, hipcc would silently build for gfx906.",
    example: None,
};

/// What a build file's port depends on, besides its own text.
#[derive(Default)]
pub struct Surroundings<'a> {
    /// The makefiles that it includes, and those that include it.
    pub related: Vec<&'a [u8]>,
    /// What the sources at and under its folder need.
    pub needs: BuildNeeds,
    /// The way from its folder to the support files, ending in a slash.
    pub support_path: String,
}

fn is_candidate(text: &[u8], options: &Options) -> bool {
    let marks: &[&str] = if options.source() == Vendor::Cuda {
        &[
            "cuda",
            "CUDA",
            "nvcc",
            "NVCC",
            "-lcu",
            "-arch",
            "-gencode",
            "-Xcompiler",
            "-x cu",
            "-rdc",
            "_fast_math",
            "--expt",
        ]
    } else {
        &["hip", "HIP", "rocm", "ROCM", "offload", "roc::"]
    };
    marks.iter().any(|mark| text.contains_str(mark))
}

/// Whether a build file may ask for relocatable device code.
pub fn is_separable(text: &[u8]) -> bool {
    let mut flags = flags::TABLE.separable_names().map(|name| format!("-{name}"));
    text.contains_str("SEPARABLE_COMPILATION") || flags.any(|flag| text.contains_str(flag))
}

/// `renames` are edits that the result takes too, where nothing else changes those bytes.
pub fn analyze(
    text: &[u8],
    system: Option<BuildSystem>,
    options: &Options,
    surroundings: &Surroundings,
    renames: Vec<Edit>,
) -> Analysis {
    attempt(text, || port(text, system, options, surroundings, renames))
}

/// Fails with the offset at which two edits overlap.
fn port(
    text: &[u8],
    system: Option<BuildSystem>,
    options: &Options,
    surroundings: &Surroundings,
    renames: Vec<Edit>,
) -> Result<Analysis, usize> {
    let mut porter = Porter { standard: surroundings.needs.standard, ..Porter::new(text, options) };
    let is_wanted = !crate::table::support::is_generated(text)
        && [text].iter().chain(&surroundings.related).any(|text| is_candidate(text, options));
    match system.filter(|_| is_wanted) {
        Some(BuildSystem::CMake) => cmake::port(&mut porter, surroundings),
        Some(BuildSystem::Setuptools) => setuptools::port(&mut porter),
        Some(system) => make::port(&mut porter, system, surroundings),
        None => {}
    }
    if !porter.edits.is_empty() {
        porter.report_vendor_tools();
    }
    let Porter { mut edits, mut findings, support, .. } = porter;
    // The first rewrite of some bytes is the one that knew most about them.
    let mut taken = std::collections::BTreeMap::new();
    edits.extend(renames);
    edits.retain(|Edit { span, .. }| {
        let is_free = taken.range(..span.end).next_back().is_none_or(|(_, &end)| end <= span.start);
        if is_free && !span.is_empty() {
            taken.insert(span.start, span.end);
        }
        is_free
    });
    options.apply_levels(&mut findings);
    findings.retain(|finding| !words::line_at(text, finding.span.start).contains_str("gpuport: ignore"));
    findings.sort_by_key(|finding| finding.span.start);
    Ok(Analysis { edits: Edits::new(edits)?, findings, support, ..Analysis::default() })
}
