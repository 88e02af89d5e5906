//! The macros that conditionals test: the compiler's, the headers' include guards, and versions.

use super::Rule;
use crate::analysis::backends::{Sign, sign_of};
use crate::analysis::{Hit, Meaning, Pass};
use crate::mapping::Kind;
use crate::syntax::{Source, Tokens, before};
use crate::{Severity, Vendor};

pub static VENDOR_BRANCH: Rule = Rule {
    name: "vendor-branch",
    severity: Severity::Warning,
    help: "check that the other branch works on a GPU, or add a branch for the target",
    explanation: "Code under a test of the vendor's compiler doesn't convert, and the conditional has another branch. \
        gpuport leaves the test as it is, so the target compiles that other branch.",
    example: Some((
        Vendor::Hip,
        "__device__ unsigned place() {\n  unsigned r = 0;\n#ifdef __CUDACC__\n  asm(\"mov.u32 %0, %%envreg3;\" : \"=r\"(r));\n#else\n  r = 1;\n#endif\n  return r;\n}",
    )),
};

pub static ARCH_GATE: Rule = Rule {
    name: "arch-gate",
    severity: Severity::Error,
    help: "test for the target's GPUs too, and choose their branch",
    explanation: "`__CUDA_ARCH__` is undefined in HIP, so a comparison with it silently takes the branch for the oldest GPUs.",
    example: Some((Vendor::Hip, "#if __CUDA_ARCH__ >= 800\n#endif")),
};

pub static VERSION_GATE: Rule = Rule {
    name: "version-gate",
    severity: Severity::Error,
    help: "test for the target too, and choose its branch",
    explanation: "The vendors' version numbers are unrelated, and an undefined macro silently counts as 0.",
    example: Some((Vendor::Hip, "#if CUDART_VERSION >= 11020\n#endif")),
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
    let name = source.shown(at);
    let is_arch = name == "__CUDA_ARCH__";
    if hit.row.to.is_some() && super::neutral::rename(pass, at, hit.row) {
        return;
    }
    pass.note_name(hit.row);
    match &hit.row.to {
        Some(to) if hit.row.kind == Kind::Guard && (!is_arch || is_defined_test(source, at)) => {
            // clang checks kernels in the host pass too, so attributes must hold in both passes.
            let picks_attributes = is_arch && chain.is_some_and(|chain| only_defines_attributes(pass, chain));
            pass.replace(at, if picks_attributes { "__HIPCC__" } else { to });
        }
        _ => {
            let rule = hit.row.rule.as_deref().and_then(super::named).unwrap_or(if is_arch {
                &ARCH_GATE
            } else {
                &VERSION_GATE
            });
            pass.report(rule, at, format!("`{name}` is undefined in {}", pass.options.target));
        }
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

/// Tells whether a run of tokens holds an error.
pub fn error_finder<'a>(pass: &'a Pass) -> impl Fn(&Tokens) -> bool + 'a {
    let errors = pass.findings.iter().filter(|finding| finding.severity == Severity::Error);
    let mut errors: Vec<_> = errors
        .map(|finding| pass.source.token_from(finding.span.start))
        .filter(|&at| pass.unit.is_active(at))
        .collect();
    errors.sort_unstable();
    move |tokens| errors.get(errors.partition_point(|&at| at < tokens.start)).is_some_and(|at| tokens.contains(at))
}

/// The chains whose branch for the vendor's compiler doesn't convert, and that have another branch to fall back on.
pub fn chains_to_freeze(pass: &Pass) -> Vec<usize> {
    let (conditionals, statuses) = (&pass.unit.conditionals, &pass.unit.backends.statuses);
    let has_error = error_finder(pass);
    let should_freeze = |&chain: &usize| {
        let branches = || {
            conditionals.chains[chain].branches.iter().map(|&branch| (&conditionals.branches[branch], statuses[branch]))
        };
        let is_fallback = |body: &Tokens| !has_error(body) && pass.source.spelling(body.start + 1) != b"error";
        branches().any(|(branch, status)| status.is_guarded && has_error(&branch.body))
            && branches().any(|(branch, status)| status.is_stand_in && !status.is_guarded && is_fallback(&branch.body))
    };
    (0..conditionals.chains.len()).filter(should_freeze).collect()
}

pub fn report_frozen(pass: &mut Pass) {
    for &chain in pass.frozen {
        let directive = pass.unit.conditionals.branches[pass.unit.conditionals.chains[chain].branches[0]].directive;
        let message = format!(
            "the branch for {} doesn't convert, so {} takes the other",
            pass.options.source(),
            pass.options.target
        );
        pass.report_run(&VENDOR_BRANCH, directive.start..directive.end, message).is_guarded = true;
    }
}
