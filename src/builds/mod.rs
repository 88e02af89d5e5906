//! Ports the files that drive a build, with the same edits and findings as sources get.
//! It reads no source: what those need comes to it as data.

mod cmake;
pub mod common;
mod make;
mod setuptools;

use crate::base::edit::{Edit, Edits};
use crate::base::language::BuildSystem;
use crate::lower::Options;
use crate::lower::{Analysis, attempt};
use crate::table::names::BUILD_MARKS;
use bstr::ByteSlice;

pub use cmake::included_support;
pub use make::related::related_makefiles;

use common::{Porter, Surroundings, flags, words};

fn is_candidate(text: &[u8], options: &Options) -> bool {
    BUILD_MARKS.of(options.goal.source()).spellings.iter().any(|mark| text.contains_str(mark))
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
    let is_wanted = !crate::base::generated::is_generated(text)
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
