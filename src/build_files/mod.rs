//! Ports the files that drive a build, with the same edits and findings as sources get.

mod cmake;
mod commands;
pub mod flags;
mod script;
mod setuptools;
mod words;

use crate::analysis::{Analysis, BuildNeeds};
use crate::diagnostic::Finding;
use crate::edit::{Edit, Edits};
use crate::language::BuildSystem;
use crate::rules::{self, Rule};
use crate::{Options, Severity, Vendor};
use std::collections::BTreeSet;
use std::ops::Range;

pub use script::included_names;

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

/// The edits and findings of one build file so far.
pub struct Porter<'a> {
    text: &'a [u8],
    options: &'a Options,
    edits: Vec<Edit>,
    findings: Vec<Finding>,
    support: BTreeSet<String>,
    /// The oldest C++ standard that the converted sources take.
    standard: u8,
}

impl<'a> Porter<'a> {
    fn new(text: &'a [u8], options: &'a Options) -> Porter<'a> {
        Porter { text, options, edits: Vec::new(), findings: Vec::new(), support: BTreeSet::new(), standard: 0 }
    }

    fn edit(&mut self, span: Range<usize>, text: impl AsRef<[u8]>) {
        if self.text[span.clone()] != *text.as_ref() {
            self.edits.push(Edit { span, text: text.as_ref().into() });
        }
    }

    fn insert(&mut self, offset: usize, text: &str) {
        self.edit(offset..offset, text.replace('\n', crate::syntax::newline(self.text)));
    }

    /// Removes a word with the blank before it, or else the one after.
    fn remove(&mut self, mut span: Range<usize>) {
        let is_taken = self.edits.last().is_some_and(|last| last.span.end >= span.start);
        // A word that starts a continued line takes the line break along.
        let joined =
            self.text[..span.start].trim_ascii_end().strip_suffix(b"\\").map(|lead| lead.trim_ascii_end().len());
        let floor = self.edits.last().map_or(0, |last| last.span.end);
        if let Some(start) = joined.filter(|&start| {
            start >= floor
                && self.text[span.end..]
                    .trim_ascii_start()
                    .first()
                    .is_none_or(|_| !words::line_at(self.text, span.end).iter().any(u8::is_ascii_alphanumeric))
        }) {
            span.start = start;
        } else if !is_taken && span.start > 0 && b" ;".contains(&self.text[span.start - 1]) {
            span.start -= 1;
        }
        self.edit(span, "");
    }

    fn report(&mut self, rule: &'static Rule, span: Range<usize>, message: String) -> &mut Finding {
        self.findings.push(Finding::new(rule, span, message));
        self.findings.last_mut().expect("one was just added")
    }

    /// What takes the place of a standard's year, like `11`, that is too old for the converted sources.
    fn raised_standard(&self, year: &str) -> Option<u8> {
        let rank = match year {
            "98" | "03" => 3,
            "0x" | "11" => 11,
            "1y" | "14" => 14,
            _ => return None,
        };
        (rank < self.standard).then_some(self.standard)
    }

    /// The programs that come with the source vendor's SDK or driver alone.
    fn report_vendor_tools(&mut self) {
        let tools: &[&str] = match self.options.source() {
            Vendor::Cuda => &["nvidia-smi", "__nvcc_device_query", "cuobjdump", "fatbinary"],
            Vendor::Hip => {
                &["hipify-perl", "hipify-clang", "hipconfig", "rocm_agent_enumerator", "clang-offload-bundler"]
            }
        };
        let text = self.text;
        for tool in tools {
            let is_code = |&at: &usize| {
                !text[..at].iter().rev().take_while(|&&byte| byte != b'\n').take(1000).any(|&byte| byte == b'#')
            };
            if let Some(at) = memchr::memmem::find_iter(text, tool).find(is_code) {
                let message = format!("`{tool}` doesn't come with {}", self.options.target);
                self.report(&BUILD_STEP, at..at + tool.len(), message).severity = Severity::Warning;
            }
        }
    }

    /// The GPUs to build for. A default is reported, once.
    fn architectures(&mut self, place: &Range<usize>) -> Vec<String> {
        let default = self.options.target.default_arch();
        if self.options.arch.is_empty() && !self.findings.iter().any(|finding| finding.rule.name == DEFAULT_ARCH.name) {
            self.report(&DEFAULT_ARCH, place.clone(), format!("the build is now for {default}"));
        }
        if self.options.arch.is_empty() { vec![default.into()] } else { self.options.arch.clone() }
    }

    fn arch_flags(&mut self, place: &Range<usize>) -> String {
        flags::arch_flags(&self.architectures(place), self.options.target)
    }
}

pub fn is_candidate(text: &[u8], options: &Options) -> bool {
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
    marks.iter().any(|mark| memchr::memmem::find(text, mark.as_bytes()).is_some())
}

/// Whether a build file may ask for relocatable device code.
pub fn is_separable(text: &[u8]) -> bool {
    let marks = ["-rdc", " -dc", "--device-c", "relocatable-device-code", "SEPARABLE_COMPILATION"];
    marks.iter().any(|mark| memchr::memmem::find(text, mark.as_bytes()).is_some())
}

/// `renames` are edits that the result takes too, where nothing else changes those bytes.
pub fn analyze(
    text: &[u8],
    system: Option<BuildSystem>,
    options: &Options,
    surroundings: &Surroundings,
    renames: Vec<Edit>,
) -> Analysis {
    if let Some(finding) = rules::unreadable::check(text) {
        return Analysis { findings: vec![finding], ..Analysis::default() };
    }
    let mut porter = Porter { standard: surroundings.needs.standard, ..Porter::new(text, options) };
    let is_wanted = !crate::support::is_generated(text)
        && [text].iter().chain(&surroundings.related).any(|text| is_candidate(text, options));
    match system.filter(|_| is_wanted) {
        Some(BuildSystem::CMake) => cmake::port(&mut porter, surroundings),
        Some(BuildSystem::Setuptools) => setuptools::port(&mut porter),
        Some(system) => commands::port(&mut porter, system, surroundings),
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
    findings.retain(|finding| {
        !words::line_at(text, finding.span.start).windows(15).any(|window| window == b"gpuport: ignore")
    });
    findings.sort_by_key(|finding| finding.span.start);
    match Edits::new(edits) {
        Ok(edits) => Analysis { edits, findings, support, ..Analysis::default() },
        Err(offset) => Analysis { findings: vec![rules::unreadable::internal_error(offset)], ..Analysis::default() },
    }
}
