//! Files that are written for the target. Their kernels spell much as the source vendor's do, and mean the target's.

use super::{Rule, hardware, names, warps};
use crate::base::Severity;
use crate::base::Vendor;
use crate::base::diagnostic::Finding;
use crate::lower::options::Options;
use crate::model::project::{Author, Graph, Summary};
use crate::model::{Analysis, Hit, Unit};
use crate::table::Kind;
use bstr::ByteSlice;

pub static ALREADY_PORTED: Rule = Rule {
    name: "already-ported",
    severity: Severity::Warning,
    help: "if it is written for the other vendor, include that vendor's runtime header in it and convert again",
    explanation: "A translation unit that uses the target's API and none of the other vendor's stays as it is: its `warpSize`, \
        shuffles and launch bounds already mean what they do on the target. This file has such code and names neither \
        vendor, so only the files that include it tell whose it is. `convert` reports it, in case those were ported without it.",
    example: None,
};

/// What shows that a file is written for the target.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Evidence {
    #[default]
    None,
    /// The file, or one that it includes.
    Own,
    Includers,
}

/// Whether a file has a name, a header or assembly that only the source vendor has.
pub fn names_source(unit: &Unit, options: &Options) -> bool {
    let is_telling = |hit: Hit| {
        let name = unit.source.spelling(hit.at);
        let differs = hit.row.to.is_none() || hit.is_renamed(&unit.source);
        match hit.row.kind {
            Kind::Guard | Kind::Version | Kind::Field => false,
            Kind::Header => differs,
            _ if name.ends_with(b"_sync") && hit.row.support.is_some() => has_short_mask(unit, hit.at),
            // A helper also stands in for some of the names that both vendors have.
            _ if hit.row.support.is_some() => name.starts_with(prefix(options.source()).as_bytes()),
            _ => differs && hit.is_distinctive(&unit.source) && options.target_table.get(name).is_none(),
        }
    };
    unit.live_hits().any(is_telling) || super::assembly::has_assembly_for(unit, options.source())
}

/// HIP rejects a mask of 32 bits, so one is left over from a port that only renamed.
fn has_short_mask(unit: &Unit, call: usize) -> bool {
    let source = &unit.source;
    let named = || source.initializer(unit.variables.resolve(source, call + 2)?.at).map(|value| value.start);
    let mask = if source.is_word(call + 2) { named() } else { Some(call + 2) };
    mask.is_some_and(|at| source.spelling(at).to_ascii_lowercase().trim_end_with(|c| c == 'u') == b"0xffffffff")
}

/// Whether every build of a file uses the target's API.
pub fn names_target(unit: &Unit, options: &Options) -> bool {
    let (source, table) = (&unit.source, &options.target_table);
    let headers = source
        .header_names()
        .filter(|&at| table.header(source.header_path(at)).is_some_and(|row| Hit { at, row }.is_renamed(source)));
    let words = source.words_starting(prefix(options.target)).filter(|&at| {
        let name = source.spelling(at);
        name.iter().any(u8::is_ascii_uppercase) && table.get(name).is_some()
    });
    headers.chain(words).any(|at| unit.conditionals.is_unconditional(at) && unit.is_active(at))
}

fn prefix(vendor: Vendor) -> &'static str {
    if vendor == Vendor::Hip { "hip" } else { "cuda" }
}

/// By file. One translation unit that may be the source vendor's is enough to have a file converted.
pub fn find(summaries: &[Summary], graph: &Graph) -> Vec<Evidence> {
    let source = graph.gather(summaries.iter().map(|summary| summary.names_source).collect());
    let target = graph.gather(summaries.iter().map(|summary| summary.names_target).collect());
    // What is added to a converted file is in the same dialect as the rest.
    let was_converted =
        |file: usize| graph.includes[file].iter().any(|&header| summaries[header].author != Author::Project);
    let may_be_source =
        |file: usize| source[file] || was_converted(file) || !target[file] && graph.includers[file].is_empty();
    let to_convert = graph.spread((0..summaries.len()).map(may_be_source).collect());
    // Headers that only include each other have no translation unit to go by.
    let is_reached = graph.spread(target.clone());
    let evidence = |file: usize| match (to_convert[file] || !is_reached[file], target[file]) {
        (true, _) => Evidence::None,
        (_, true) => Evidence::Own,
        _ => Evidence::Includers,
    };
    (0..summaries.len()).map(evidence).collect()
}

/// Takes back the edits, and keeps the findings that hold for the target's own code.
pub fn leave_alone(analysis: Analysis, evidence: Evidence, options: &Options) -> Analysis {
    let about_conversion = [
        &names::NEEDS_SUPPORT,
        &warps::WARP_MASK,
        &warps::WARP_WIDTH,
        &warps::WAVEFRONT_WIDTH,
        &hardware::LAUNCH_BOUNDS,
        &hardware::COMPUTE_CAPABILITY,
    ];
    let mut findings = analysis.findings;
    findings.retain(|finding| {
        finding.severity != Severity::Note && about_conversion.iter().all(|rule| rule.name != finding.rule.name)
    });
    if evidence == Evidence::Includers && !analysis.support.is_empty() {
        let message =
            format!("the files that include this one are written for {}, so it stays as it is", options.target);
        let mut warning = vec![Finding::new(&ALREADY_PORTED, 0..0, message)];
        options.apply_levels(&mut warning);
        findings.splice(..0, warning);
    }
    Analysis { findings, ..Analysis::default() }
}
