//! ROCm's compiler tells which kernels are short of registers or shared memory. This module reads that from its output.

use super::naming::site;
use super::version::Version;
use crate::base::general_lints::REGISTER_SPILL;
use crate::base::{Diagnostic, Finding, Severity, locate};
use crate::builds::log::{self, Place};
use crate::lower::Options;
use crate::rules::lints::SHARED_MEMORY;
use regex::bytes::Regex;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// With this flag the compiler remarks on each kernel.
pub const FLAG: &str = "-Rpass-analysis=kernel-resource-usage";
/// `support/runtime/shared_requests.h` gives this warning.
const TOO_LARGE: &str = "this asks for more shared memory than a block has";

/// The user didn't ask for the remarks. Each may come with its includes, its line and its macros.
pub fn without_remarks(output: &[u8]) -> Vec<u8> {
    static REMARK: LazyLock<Regex> = LazyLock::new(|| {
        let after = r"(?:(?: +\d* \|.*|.*note: .*(?:expanded from|skipping \d+ expansions|could not determine) .*)\n)*";
        Regex::new(&format!(r"(?m-u)(?:^In file included from .*\n)*^.*\[{FLAG}\].*\n{after}")).expect("it is valid")
    });
    REMARK.replace_all(output, b"").into()
}

/// All instances of a template get one warning.
pub fn find(output: &str, options: &Options, version: &dyn Fn(&Place) -> Option<Version>) -> Vec<Diagnostic> {
    let mut worst = BTreeMap::new();
    for remark in log::remarks(output) {
        let spilled = || remark.text.trim().strip_prefix("VGPRs Spill: ")?.split(' ').next()?.parse::<u32>().ok();
        let shortage = if remark.text.starts_with(TOO_LARGE) { Some(0) } else { spilled().filter(|&count| count > 0) };
        if let Some((count, place)) = shortage.zip(remark.place) {
            let (most, _) = worst.entry((place.path.clone(), place.line, count > 0)).or_insert((count, place));
            *most = count.max(*most);
        }
    }
    let diagnostic = |(spilled, place): (u32, Place)| {
        let site = site(&version(&place)?, &place)?;
        let (lint, message) = match spilled {
            0 => (&SHARED_MEMORY, format!("{TOO_LARGE} on the GPU, so the launch will fail if it is reached")),
            _ => (&REGISTER_SPILL, format!("this kernel spills up to {spilled} registers to memory")),
        };
        let mut findings = vec![Finding { severity: Severity::Warning, ..Finding::new(lint, site.span, message) }];
        options.apply_levels(&mut findings);
        locate(&site.name, &site.text, findings).pop()
    };
    worst.into_values().filter_map(diagnostic).collect()
}
