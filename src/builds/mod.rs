//! This layer ports the files that drive a build, with the same edits and findings as sources get.
//! It reads no source: what those need comes to it as data.

pub mod archive;
mod cmake;
pub mod command_line;
pub mod common;
pub mod log;
mod make;
pub mod obstacles;
pub mod pytorch;
pub mod redirect;
mod setuptools;
mod setuptools_flags;
mod setuptools_hipify;
pub mod toolkit;

pub use cmake::included_support;
pub use make::related::related_makefiles;

use crate::base::general_lints::BUILD_STEP;
use crate::base::{BuildSystem, Edit, Edits, Finding, Vendor, generated};
use crate::lower::modes::Builds;
use crate::lower::{Analysis, Options, apply_comments, attempt};
use crate::model::comments::Comments;
use crate::table::names::BUILD_MARKS;
use bstr::ByteSlice;
use common::{Grammar, Porter, Surroundings, flags, words};

fn is_candidate(text: &[u8], options: &Options) -> bool {
    BUILD_MARKS.of(options.goal.source()).spellings.iter().any(|mark| text.contains_str(mark))
}

/// A build is separable if its file may ask for relocatable device code.
pub fn is_separable(text: &[u8]) -> bool {
    let mut flags = flags::TABLE.separable_names().map(|name| format!("-{name}"));
    text.contains_str("SEPARABLE_COMPILATION") || flags.any(|flag| text.contains_str(flag))
}

/// `renames` are edits that the result takes too, where nothing else changes those bytes. With `is_ported` false they
/// are all that it takes.
pub fn analyze(
    text: &[u8],
    system: BuildSystem,
    is_ported: bool,
    options: &Options,
    surroundings: &Surroundings,
    renames: Vec<Edit>,
) -> Analysis {
    attempt(text, || {
        let readable = words::readable(text);
        let mut porter =
            Porter { standard: surroundings.needs.standard, original: text, ..Porter::new(&readable, options) };
        let is_ported = is_ported && !generated::is_generated(text) && !obstacles::is_autoconfs(text);
        if is_ported && system == BuildSystem::Setuptools {
            pytorch::check_copies(&mut porter);
        }
        if is_ported && options.mode.builds() == Builds::Redirected {
            redirect::redirect(&mut porter, system);
        } else if is_ported
            && ([text].iter().chain(&surroundings.related).any(|text| is_candidate(text, options))
                || surroundings.needs.has_cuda_kernels && matches!(system, BuildSystem::Make | BuildSystem::Shell))
        {
            match system {
                BuildSystem::CMake => cmake::port(&mut porter, surroundings),
                BuildSystem::Setuptools => setuptools::port(&mut porter),
                BuildSystem::Make | BuildSystem::Shell => make::port(&mut porter, system, surroundings),
                BuildSystem::Presets => redirect::redirect(&mut porter, system),
                BuildSystem::Other => {
                    if let Some((span, reason)) = obstacles::find(text, system, options.goal.source()) {
                        let finding = porter.report(&BUILD_STEP, span, reason.into());
                        finding.severity = crate::base::Severity::Warning;
                        finding.help = "build with the tree's other files, or undo and convert with --to both".into();
                    }
                }
            }
        }
        if is_ported && options.goal.target == Vendor::Cuda {
            porter.report_wavefront_width();
        }
        if !porter.edits.is_empty() && options.mode.builds() == Builds::Ported {
            porter.report_vendor_tools();
        }
        let Porter { mut edits, erased, mut findings, support, .. } = porter;
        findings.retain(|finding| !erased.iter().any(|span| span.contains(&finding.span.start)));
        edits.splice(..0, erased.into_iter().map(|span| Edit { span, text: Vec::new() }));
        let comments = if is_ported { Comments::of_script(text) } else { Comments::default() };
        edits.retain(|edit| !comments.is_off(edit.span.start));
        findings.retain(|finding| !comments.is_off(finding.span.start));
        apply_comments(&comments, &mut findings, |line| !comments.is_off(line));
        // The first rewrite of some bytes is the one that knew most about them.
        let (edits, _) = Edits::of_groups(edits.into_iter().chain(renames).enumerate().collect());
        let mut analysis = match still_parses(text, &edits, system) {
            Ok(()) => Analysis { edits, findings, support, ..Analysis::default() },
            Err(finding) => Analysis { findings: vec![finding], ..Analysis::default() },
        };
        options.apply_levels(&mut analysis.findings);
        analysis.findings.sort_by_key(|finding| finding.span.start);
        analysis
    })
}

fn still_parses(text: &[u8], edits: &Edits, system: BuildSystem) -> Result<(), Finding> {
    let (Some(grammar), Some(first)) = (Grammar::of(system), edits.as_slice().first()) else { return Ok(()) };
    let count_faults = |text: &[u8]| grammar.count_faults(&words::readable(text));
    match count_faults(&edits.apply(text)) {
        faults if faults == 0 || faults <= count_faults(text) => Ok(()),
        _ => Err(Finding::new(
            &BUILD_STEP,
            first.span.clone(),
            "this file would no longer parse once ported, so it stays as it is".into(),
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_its_edits_would_break_stays_and_is_reported() {
        for (system, text) in [
            (BuildSystem::CMake, "find_package(CUDA)\nset(a)"),
            (BuildSystem::Setuptools, "CUDAExtension(['-rdc=true'])"),
        ] {
            let port = |edits| {
                analyze(text.as_bytes(), system, true, &Options::new(Vendor::Hip), &Surroundings::default(), edits)
            };
            assert!(!port(Vec::new()).edits.is_empty());
            let broken = port(vec![Edit { span: text.len() - 1..text.len(), text: Vec::new() }]);
            assert!(
                broken.edits.is_empty()
                    && broken.support.is_empty()
                    && broken.findings[0].message.contains("no longer parse")
            );
        }
    }
}
