//! The macros that conditionals test: the compiler's, the headers' include guards, and versions.

use super::{Rule, gates};
use crate::base::Severity;
use crate::base::Vendor;
use crate::lower::options::Purpose;
use crate::model::backends::{Sign, sign_of};
use crate::model::{Hit, Meaning, Pass};
use crate::syntax::{Source, before};
use crate::table::Kind;

pub static VENDOR_BRANCH: Rule = Rule {
    name: "vendor-branch",
    severity: Severity::Warning,
    help: "check that the other branch works on a GPU, or add a branch for the target",
    explanation: "Code under a test of the vendor's compiler or version doesn't convert, and the conditional has another branch. \
        gpuport leaves the test as it is, so the target compiles that other branch.",
    example: Some((
        Vendor::Hip,
        "__device__ unsigned place() {\n  unsigned r = 0;\n#ifdef __CUDACC__\n  asm(\"mov.u32 %0, %%envreg3;\" : \"=r\"(r));\n#else\n  r = 1;\n#endif\n  return r;\n}",
    )),
};

/// The chain whose condition holds a token.
pub fn chain_testing(pass: &Pass, at: usize) -> Option<usize> {
    let conditionals = &pass.unit.conditionals;
    Some(conditionals.branches[conditionals.branch_of(pass.source.directive_at(at)?)?].chain)
}

/// Whether the macro at `at` is only tested for being defined.
pub fn is_defined_test(source: &Source, at: usize) -> bool {
    let operator = if source.is(before(at), b'(') { at.wrapping_sub(2) } else { before(at) };
    matches!(source.spelling(operator), b"defined" | b"ifdef" | b"ifndef" | b"elifdef" | b"elifndef")
}

pub fn convert(pass: &mut Pass, hit: Hit) {
    let (source, at) = (pass.source, hit.at);
    let chain = chain_testing(pass, at);
    if chain.is_some_and(|chain| pass.unit.backends.is_dual[chain]) || is_projects(pass, hit) {
        return;
    }
    match &hit.row.to {
        _ if hit.row.kind == Kind::Version => gates::convert_version(pass, hit),
        _ if source.spelling(at) == b"__CUDA_ARCH__" => gates::convert_arch(pass, hit),
        Some(_) if super::neutral::rename(pass, at, hit.row) => {}
        Some(to) => {
            pass.note_name(hit.row);
            pass.replace(at, to);
        }
        None => drop(pass.report(
            &super::names::UNSUPPORTED_NAME,
            at,
            format!("`{}` is undefined in {}", source.shown(at), pass.options.target),
        )),
    }
}

/// Any project may have a header guard called `HIPBLAS_H`, or a constant called `CUDA_VERSION`.
fn is_projects(pass: &Pass, hit: Hit) -> bool {
    let conditionals = &pass.unit.conditionals;
    let own_guard = conditionals.guard.map(|guard| conditionals.branches[guard].directive.operands());
    let name = pass.source.spelling(hit.at);
    let is_own_guard = own_guard.is_some_and(|mut tested| tested.any(|at| pass.source.spelling(at) == name));
    is_own_guard || hit.row.kind == Kind::Version && pass.meaning(hit) != Meaning::Vendors
}

pub fn only_defines_attributes(pass: &Pass, chain: usize) -> bool {
    let (source, conditionals) = (pass.source, &pass.unit.conditionals);
    let tokens = || conditionals.chains[chain].tokens.clone();
    let is_attribute =
        |at: usize| matches!(source.spelling(at), b"__device__" | b"__host__" | b"__global__" | b"__constant__");
    let is_lone_attribute = |at: usize| is_attribute(at) || source.spelling(at) == b"__forceinline__";
    tokens().all(|at| source.in_directive(at) || is_lone_attribute(at)) && tokens().any(is_attribute)
}

/// In HIP code, a branch for NVIDIA's platform is the one that nvcc must take, and CUDA doesn't define that macro.
pub fn keep_nvidia_branches(pass: &mut Pass) {
    let (source, unit) = (pass.source, pass.unit);
    if pass.options.target != Vendor::Cuda {
        return;
    }
    for directive in unit.conditionals.branches.iter().map(|branch| branch.directive) {
        let tests =
            directive.operands().filter(|&at| sign_of(source.spelling(at)) == Some((Vendor::Cuda, Sign::Platform)));
        for at in tests.filter(|&at| !unit.status(at).is_foreign) {
            pass.note_edit(at, "a test for HIP's NVIDIA platform");
            let operator = if source.is(before(at), b'(') { at - 2 } else { at - 1 };
            let is_negated = source.is(before(operator), b'!');
            match source.spelling(operator) {
                b"ifdef" => pass.replace(operator, "ifndef"),
                b"ifndef" => pass.replace(operator, "ifdef"),
                b"defined" if is_negated => pass.replace(operator - 1, ""),
                b"defined" => pass.insert_before(operator, "!"),
                _ => {
                    pass.replace(at, "!defined(__HIP_PLATFORM_AMD__)");
                    continue;
                }
            }
            pass.replace(at, "__HIP_PLATFORM_AMD__");
        }
    }
}

pub fn report_frozen(pass: &mut Pass) {
    for &chain in &pass.choices.frozen {
        let directive = pass.unit.conditionals.branches[pass.unit.conditionals.chains[chain].branches[0]].directive;
        let message = format!(
            "the branch for {} doesn't convert, so {} takes the other",
            pass.options.source(),
            pass.options.target
        );
        let tests_compiler =
            directive.operands().any(|at| matches!(sign_of(pass.source.spelling(at)), Some((_, Sign::Compiler))));
        let help = (pass.options.purpose == Purpose::Header && !tests_compiler).then_some(
            "test for the vendor here too, since the header defines a version's macro if any other file needs it",
        );
        pass.report_run(&VENDOR_BRANCH, directive.start..directive.end, message).help(help).is_guarded |=
            tests_compiler;
    }
}

pub static BACKEND_MACRO: Rule = Rule {
    name: "backend-macro",
    severity: Severity::Warning,
    help: "define the macro in the build for that vendor, and in no other",
    explanation: "The file has a branch for each vendor, and a macro that no compiler defines chooses between them. gpuport \
        leaves both branches as they are, so the build must set the macro. `check` doesn't report it.",
    example: None,
};

/// Reports the first conditional that takes the source vendor's branch unless the build says otherwise.
pub fn check_switches(pass: &mut Pass) {
    let (source, unit, target) = (pass.source, pass.unit, pass.options.target);
    let is_builds = |name: &[u8]| name == b"USE_ROCM" || matches!(sign_of(name), Some((_, Sign::Switch)));
    let chains = unit
        .conditionals
        .chains
        .iter()
        .zip(&unit.backends.is_dual)
        .filter(|(chain, is_dual)| **is_dual && chain.branches.len() > 1);
    let tested = chains
        .flat_map(|(chain, _)| &chain.branches)
        .map(|&branch| unit.conditionals.branches[branch].directive.operands());
    let mut alone = tested.filter(|operands| {
        operands.clone().filter(|&at| sign_of(source.spelling(at)).is_some()).all(|at| is_builds(source.spelling(at)))
    });
    if let Some(at) =
        alone.find_map(|mut operands| operands.find(|&at| is_builds(source.spelling(at)) && unit.is_active(at)))
    {
        let state =
            if sign_of(source.spelling(at)).is_some_and(|(of, _)| of == target) { "defined" } else { "undefined" };
        pass.build.defines.extend((state == "defined").then(|| source.shown(at).into()));
        pass.report(&BACKEND_MACRO, at, format!("the build for {target} must have `{}` {state}", source.shown(at)))
            .is_guarded = true;
    }
}
