//! The rewrites and the checks. Each file has its rules' pages beside their code.

pub mod assembly;
mod calls;
pub mod fields;
pub mod guards;
mod hip_macros;
pub mod includes;
mod launches;
pub mod names;
mod namespaces;
pub mod neutral;
pub mod pasted_names;
mod placement;
pub mod runtime_include;
pub mod unreadable;

use crate::analysis::{Hit, Pass};
use crate::mapping::Kind;
use crate::syntax::{TokenKind, before};
use crate::{Severity, Vendor};

/// A kind of diagnostic, with its page.
#[derive(Debug)]
pub struct Rule {
    pub name: &'static str,
    pub severity: Severity,
    pub help: &'static str,
    pub explanation: &'static str,
    /// A target, and code that the rule reports on the way there.
    pub example: Option<(Vendor, &'static str)>,
}

pub static ALL: &[&Rule] = &[
    &assembly::INLINE_ASSEMBLY,
    &crate::analysis::comments::BAD_COMMENT,
    &calls::CALL_SHAPE,
    &fields::UNKNOWN_RECEIVER,
    &guards::ARCH_GATE,
    &guards::VENDOR_BRANCH,
    &guards::VERSION_GATE,
    &includes::UNSUPPORTED_HEADER,
    &launches::LAUNCH_SYNTAX,
    &names::AMBIGUOUS_NAME,
    &names::BEHAVES_DIFFERENTLY,
    &names::NEEDS_SUPPORT,
    &names::NEEDS_VERSION,
    &names::RANDOM_SEQUENCE,
    &names::UNSUPPORTED_NAME,
    &names::WARP_MASK,
    &neutral::DIRECT_VENDOR_CALL,
    &neutral::NEEDS_EDIT,
    &pasted_names::PASTED_NAME,
    &unreadable::INTERNAL_ERROR,
    &unreadable::UNREADABLE_FILE,
];

pub fn named(name: &str) -> Option<&'static Rule> {
    ALL.iter().copied().find(|rule| rule.name == name)
}

pub fn run(pass: &mut Pass) {
    launches::convert_all(pass);
    let unit = pass.unit;
    for hit in unit.live_hits() {
        convert(pass, hit);
    }
    namespaces::convert_members(pass);
    assembly::check_builtins(pass);
    guards::keep_nvidia_branches(pass);
    guards::report_frozen(pass);
    pasted_names::apply(pass);
    neutral::check_direct_calls(pass);
    includes::follow_renames(pass);
    runtime_include::add(pass);
    includes::add_support(pass);
}

fn convert<'a>(pass: &mut Pass<'a>, hit: Hit<'a>) {
    let source = pass.source;
    let is_pasted = source.kind(hit.at + 1) == TokenKind::Paste || source.kind(before(hit.at)) == TokenKind::Paste;
    let is_prose = source.directive_at(hit.at).is_some_and(|line| matches!(line.name, b"error" | b"warning"));
    match hit.row.kind {
        _ if is_pasted || is_prose => {}
        Kind::Header => includes::convert(pass, hit),
        Kind::Field => fields::convert(pass, hit),
        Kind::Guard | Kind::Version => guards::convert(pass, hit),
        Kind::Namespace => namespaces::convert(pass, hit),
        _ => match source.spelling(hit.at) {
            b"asm" | b"__asm" | b"__asm__" => assembly::convert(pass, hit.at),
            b"hipLaunchKernelGGL" | b"HIP_KERNEL_NAME" | b"HIP_SYMBOL" | b"HIP_DYNAMIC_SHARED" => {
                hip_macros::unfold(pass, hit)
            }
            _ => names::convert(pass, hit),
        },
    }
}
