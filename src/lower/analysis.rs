//! One pure function lies behind every command. It takes a file's bytes, and returns edits and findings.

use super::modes::Mode;
use super::text::{BuildNeeds, Draft, Site};
use super::{Options, apply_comments};
use crate::base::general_lints::ALREADY_PORTED;
use crate::base::{Concern, Diagnostic, Edits, Finding, Language, Severity, generated, locate, unreadable};
use crate::model::project::{File, Project, Reach};
use crate::model::{Choices, Context, Evidence, Model, Scan, SourceFile, Surroundings};
use crate::rules::{self, Intent, Rewrite, Selection, Sink};
use std::collections::BTreeSet;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

#[derive(Default)]
pub struct Analysis {
    pub edits: Edits,
    /// The findings are in order of offset.
    pub findings: Vec<Finding>,
    pub support: BTreeSet<String>,
    /// These are the keys of the rows that the mode's header must hold.
    pub names: BTreeSet<String>,
    /// This many uses of the API convert.
    pub converted: usize,
    pub build: BuildNeeds,
    /// Macros supply these texts of `asm` statements, each after the offset of its keyword.
    pub macro_assembly: Vec<(usize, Range<usize>)>,
    /// These kernels would get a bound if their blocks' sizes were known. Each name comes after its `__global__`'s offset.
    pub unbounded_kernels: Vec<(usize, String)>,
    /// The whole tree must count as this older architecture.
    pub arch: Option<i64>,
}

/// [`convert`](crate::convert) returns this result.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Conversion {
    /// This is the text of the converted file.
    pub text: Vec<u8>,
    /// The diagnostics say what is left to do. Their lines are those of `text`.
    pub diagnostics: Vec<Diagnostic>,
}

/// `work` runs only if the file can be read.
///
/// A fault in gpuport leaves the file as it is, and is reported like any other finding.
pub fn attempt(text: &[u8], work: impl FnOnce() -> Analysis) -> Analysis {
    let only = |finding| Analysis { findings: vec![finding], ..Analysis::default() };
    if let Some(finding) = unreadable::check(text) {
        return only(finding);
    }
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| only(unreadable::internal_error()))
}

struct Lowering<'a> {
    mode: &'a dyn Mode,
    draft: Draft<'a>,
}

impl<'a> Sink<'a> for Lowering<'a> {
    fn take(&mut self, rewrite: Rewrite<'a>) {
        // A toolkit that defines the source vendor's macros has its types too, and only such macros can do harm.
        let is_needed = match rewrite.intent {
            Intent::Own(_) | Intent::Shield => self.mode.keeps_source_macros(),
            Intent::Types => !self.mode.keeps_source_macros(),
            _ => true,
        };
        if is_needed {
            self.mode.lower(rewrite, &mut self.draft);
        }
    }
}

pub fn analyze(text: &[u8], language: Language, options: &Options, context: &Context, site: &Site) -> Analysis {
    let evidence = if options.mode.leaves_ported_code() { context.role.already_ported } else { Evidence::None };
    let selection = if evidence == Evidence::Own { Selection::ForTargetCode } else { Selection::All };
    let pass = |scan: &Scan, choices: &Choices, selection| {
        let file = SourceFile::new(text, scan, language, &options.goal, choices);
        let model = Model { file: &file, source: &file.source, goal: &options.goal, context, choices };
        let mut lowering =
            Lowering { mode: &*options.mode, draft: Draft::new(&model, options.layout, options.mode.spelling(), site) };
        let report = rules::run(&model, selection, &mut lowering);
        let mut draft = lowering.draft;
        options.mode.finish(&mut draft);
        draft.add_support();
        let (edits, mut findings) = (draft.take_edits(), report.findings);
        findings.append(&mut draft.findings);
        let next = rules::choose(&model, &findings);
        let build = BuildNeeds { defines: BTreeSet::from_iter(report.defines), ..draft.build_needs() };
        let (findings, support) =
            (that_hold(findings, &model, evidence == Evidence::None, options), draft.support_names());
        let arch = choices.agreed.iter().map(|&chain| choices.level(chain, &options.goal)).min();
        (
            next,
            Analysis {
                edits,
                findings,
                support,
                names: draft.names,
                converted: report.converted,
                macro_assembly: report.macro_assembly,
                unbounded_kernels: report.unbounded_kernels,
                build,
                arch,
            },
        )
    };
    attempt(text, || {
        if generated::is_generated(text) {
            return Analysis::default();
        }
        let scan = match context.scanned.filter(|scanned| scanned.text == text) {
            Some(scanned) => &scanned.scan,
            None => &Scan::new(text, &options.goal),
        };
        let repairs = || Analysis { findings: Vec::new(), ..pass(scan, &Choices::default(), Selection::Repairs).1 };
        if context.surroundings.is_only_repaired {
            return repairs();
        }
        let analysis = match pass(scan, &Choices::default(), selection) {
            (choices, _) if choices != Choices::default() => pass(scan, &choices, selection).1,
            (_, analysis) => analysis,
        };
        match evidence {
            Evidence::None => analysis,
            _ if context.surroundings.messages.is_empty() => leave_alone(analysis, evidence, options),
            _ => Analysis { findings: leave_alone(analysis, evidence, options).findings, ..repairs() },
        }
    })
}

pub fn analyze_alone(language: Language, text: &[u8], options: &Options) -> Analysis {
    let files = [File { path: "/alone".into(), language, is_odd: false, program: Path::new("/").into() }];
    let project =
        Project::new(&files, &[0], Reach::Full, &options.goal, &rules::trigger_set(options.goal.target), &|_| {
            text.into()
        });
    analyze(text, language, options, &project.context(0, Surroundings::default()), &Site::default())
}

pub fn convert_alone(name: &str, text: &[u8], options: &Options) -> Conversion {
    let mut analysis = analyze_alone(Language::of(Path::new(name)).unwrap_or(Language::Kernel), text, options);
    let text = analysis.edits.apply(text);
    Conversion { diagnostics: analysis.diagnostics_after(name, &text), text }
}

/// A finding holds if the target compiles its code and the project doesn't ignore it. The result is in order.
fn that_hold(mut findings: Vec<Finding>, model: &Model, is_converted: bool, options: &Options) -> Vec<Finding> {
    findings.retain(|finding| {
        let at = model.source.token_from(finding.span.start);
        let starts_fence = || model.choices.fenced.binary_search_by_key(&at, |tokens| tokens.start).is_ok();
        model.file.is_active(at) || starts_fence()
    });
    let is_judged = |line| is_converted && model.file.is_active(model.source.token_from(line));
    apply_comments(&model.file.comments, &mut findings, is_judged);
    options.apply_levels(&mut findings);
    findings.sort_by_key(|finding| (finding.span.start, finding.rule.name));
    findings.dedup_by_key(|finding| (finding.span.start, finding.rule.name));
    super::constructs::gather(&mut findings);
    findings
}

/// A file that is written for the target gets no edits, and keeps only the findings that hold for its code.
fn leave_alone(analysis: Analysis, evidence: Evidence, options: &Options) -> Analysis {
    let mut findings = analysis.findings;
    findings.retain(|finding| finding.severity != Severity::Note && finding.rule.concern != Concern::Conversion);
    if evidence == Evidence::Includers && !analysis.support.is_empty() {
        let message =
            format!("the files that include this one are written for {}, so it stays as it is", options.goal.target);
        let mut warning = vec![Finding::new(&ALREADY_PORTED, 0..0, message)];
        options.apply_levels(&mut warning);
        findings.splice(..0, warning);
    }
    Analysis { findings, ..Analysis::default() }
}

impl Analysis {
    pub fn diagnostics_before(&mut self, path: &str, text: &[u8]) -> Vec<Diagnostic> {
        locate(path, text, std::mem::take(&mut self.findings))
    }

    pub fn diagnostics_after(&mut self, path: &str, converted: &[u8]) -> Vec<Diagnostic> {
        let mut findings = std::mem::take(&mut self.findings);
        let lengths: Vec<_> = findings.iter().map(|finding| finding.span.len()).collect();
        self.edits.shift(findings.iter_mut().map(|finding| &mut finding.span.start));
        for (finding, length) in findings.iter_mut().zip(lengths) {
            finding.span.end = finding.span.start + length;
        }
        locate(path, converted, findings)
    }
}
