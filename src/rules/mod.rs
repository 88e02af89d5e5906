//! The rewrites and the checks. Each file has its rules' pages beside their code.

pub mod already_ported;
mod argument_types;
pub mod assembly;
mod build_needs;
mod calls;
mod device_pointers;
pub mod dialect;
pub mod encodings;
mod extrema;
pub mod fields;
pub mod gates;
pub mod guards;
mod hardware;
mod hip_macros;
pub mod includes;
mod launches;
mod lockstep;
pub mod names;
mod namespaces;
pub mod neutral;
mod overloads;
pub mod pasted_names;
mod placement;
mod ptx;
pub mod runtime_include;
mod strings;
mod symbols;
pub mod unreadable;
mod vectors;
pub mod warps;

use crate::base::Severity;
use crate::base::Vendor;
use crate::lower::options::Purpose;
use crate::model::{Choices, Hit, Pass};
use crate::syntax::{TokenKind, before};
use crate::table::Kind;
use already_ported::Evidence;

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
    &already_ported::ALREADY_PORTED,
    &assembly::INLINE_ASSEMBLY,
    &crate::model::comments::BAD_COMMENT,
    &crate::builds::BUILD_STEP,
    &crate::builds::DEFAULT_ARCH,
    &crate::builds::DROPPED_FLAG,
    &crate::tree::verify::COMPILE_ERROR,
    &calls::CALL_SHAPE,
    &encodings::AMBIGUOUS_ENCODING,
    &fields::UNKNOWN_RECEIVER,
    &gates::ARCH_GATE,
    &guards::VENDOR_BRANCH,
    &gates::VERSION_GATE,
    &includes::UNSUPPORTED_HEADER,
    &launches::LAUNCH_SYNTAX,
    &names::AMBIGUOUS_NAME,
    &names::BEHAVES_DIFFERENTLY,
    &names::NEEDS_SUPPORT,
    &names::NEEDS_VERSION,
    &names::RANDOM_SEQUENCE,
    &names::UNSUPPORTED_NAME,
    &names::DEPRECATED_NAME,
    &guards::BACKEND_MACRO,
    &hardware::CLUSTER,
    &hardware::COMPUTE_CAPABILITY,
    &hardware::DYNAMIC_PARALLELISM,
    &hardware::LAUNCH_BOUNDS,
    &hardware::SHARED_MEMORY,
    &hardware::TEXTURE,
    &includes::SLOW_PATH,
    &lockstep::DIVERGENT_BARRIER,
    &lockstep::DIVERGENT_SYNC,
    &lockstep::SPIN_WAIT,
    &lockstep::WARP_SYNCHRONOUS,
    &overloads::MERGED_NAMES,
    &overloads::SIDE_OVERLOAD,
    &strings::NAME_IN_STRING,
    &warps::WARP_MASK,
    &warps::WARP_WIDTH,
    &warps::WAVEFRONT_WIDTH,
    &warps::WIDE_TILE,
    &neutral::DIRECT_VENDOR_CALL,
    &neutral::NEEDS_EDIT,
    &pasted_names::PASTED_NAME,
    &unreadable::INTERNAL_ERROR,
    &unreadable::UNREADABLE_FILE,
];

pub fn named(name: &str) -> Option<&'static Rule> {
    ALL.iter().copied().find(|rule| rule.name == name)
}

/// Help for a name that is no rule's.
pub fn suggestion(name: &str) -> String {
    crate::base::spelling::suggestion(name, ALL.iter().map(|rule| rule.name))
        .unwrap_or("`gpuport explain` lists the rules".into())
}

pub fn run(pass: &mut Pass) {
    pass.uses_device_pointers = device_pointers::is_in_use(pass);
    // Insertions at one place keep their order, so what encloses comes before what it encloses.
    overloads::fence(pass);
    launches::convert_all(pass);
    let unit = pass.unit;
    for hit in unit.live_hits() {
        convert(pass, hit);
    }
    namespaces::convert_members(pass);
    assembly::convert_all(pass);
    device_pointers::convert_arithmetic(pass);
    device_pointers::convert_assignments(pass);
    vectors::convert(pass);
    overloads::join_sides(pass);
    guards::keep_nvidia_branches(pass);
    pasted_names::apply(pass);
    includes::follow_renames(pass);
    dialect::add_template_keywords(pass);
    symbols::keep_private(pass);
    runtime_include::add(pass);
    dialect::add_implicit_headers(pass);
    includes::add_support(pass);
    build_needs::note(pass);

    assembly::check_builtins(pass);
    pass.findings.extend(encodings::find_ambiguous(pass.source.text, &pass.options.table));
    guards::report_frozen(pass);
    guards::check_switches(pass);
    hardware::check(pass);
    lockstep::check(pass);
    neutral::check_direct_calls(pass);
    strings::check(pass);
    warps::check(pass);
}

/// What a second pass must do differently.
pub fn choose(pass: &Pass) -> Choices {
    let mut choices = Choices { fenced: overloads::find_fenced(pass), ..Choices::default() };
    gates::choose(pass, &mut choices);
    choices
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
            b"warpSize" if source.is_member_access(hit.at) => fields::convert(pass, hit),
            b"__launch_bounds__" => hardware::convert_launch_bounds(pass, hit),
            // These ask for types, which takes time, and only to choose a header that the file won't get.
            b"min" | b"max" | b"atomicAdd"
                if pass.context.already_ported == Evidence::Own && pass.options.purpose == Purpose::Convert => {}
            b"atomicMin" | b"atomicMax" | b"atomicSub" if pass.options.target == Vendor::Cuda => {
                argument_types::convert_float_atomic(pass, hit.at)
            }
            b"__atomic_load_n" | b"__atomic_store_n" | b"__builtin_trap" if !pass.unit.is_in_device_code(hit.at) => {}
            b"atomicMin" | b"atomicMax" | b"atomicSub" => dialect::prefer_own_function(pass, hit.at),
            b"min" | b"max" => {
                dialect::prefer_own_function(pass, hit.at);
                extrema::convert(pass, hit);
            }
            b"tiled_partition" if pass.options.target == Vendor::Hip => warps::check_tile(pass, hit.at),
            b"__nv_bfloat16" | b"nv_bfloat16" => {
                argument_types::check_small_float_cast(pass, hit.at);
                names::convert(pass, hit);
            }
            b"register" => dialect::drop_register(pass, hit.at),
            b"atomicAdd" => argument_types::convert_atomic_add(pass, hit.at),
            b"__ffs" | b"__ffsll" => argument_types::convert_first_set(pass, hit.at),
            b"hipLaunchKernelGGL" | b"HIP_KERNEL_NAME" | b"HIP_SYMBOL" | b"HIP_DYNAMIC_SHARED" => {
                hip_macros::unfold(pass, hit)
            }
            _ => names::convert(pass, hit),
        },
    }
}
