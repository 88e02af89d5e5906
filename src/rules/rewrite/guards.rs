//! Conditionals test the vendor's macros for the compiler, the headers' include guards, the architecture and versions.
//!
//! ```cuda
//! #if defined(__CUDACC__) && CUDART_VERSION >= 11020
//! #endif
//! ```
//! ```hip
//! #if defined(__HIPCC__) && GPUPORT_CUDART_VERSION >= 11020
//! #endif
//! ```

use crate::base::{Concern, Lint, Severity, Vendor};
use crate::model::{ARCH, Gate, Meaning, Use, header_of_level};
use crate::rules::common::lints::{UNSUPPORTED_NAME, VERSION_GATE};
use crate::rules::common::rename::rename;
use crate::rules::common::{Intent, Pass, Phase, Rule, Trigger, code};
use crate::syntax::Token;
use crate::table::Kind;
use crate::table::names::SPACE_ATTRIBUTES;
use crate::table::support::{GATES, Helper};

pub static RULE: Rule = Rule::new(Phase::Names, &[Trigger::Row(&[Kind::Guard, Kind::Version], convert)]).reports(&[
    &ARCH_GATE,
    &UNSUPPORTED_NAME,
    &VERSION_GATE,
]);

const CUDA_ARCH: Helper = GATES.helper("GPUPORT_CUDA_ARCH");

static ARCH_GATE: Lint = Lint {
    name: "arch-gate",
    severity: Severity::Note,
    concern: Concern::Target,
    help: "check that this branch suits AMD's GPUs",
    explanation: "`__CUDA_ARCH__` is undefined in HIP, so a comparison with it would silently take the branch for the \
        oldest GPUs. gpuport makes it 900 in the device pass, or the highest lower level whose branch converts. Where the \
        host may choose kernels by compute capability, it reads that level too, and so do the tree's other tests. With no \
        support headers, or with a macro that it can't give a value, this is an error.",
    example: Some((Vendor::Hip, "#if __CUDA_ARCH__ >= 800\n#endif")),
};

fn convert<'a>(pass: &mut Pass<'a, '_>, used: Use<'a>) {
    let (Use { token, row }, gate) = (used, pass.file.gate_testing(used.token));
    if gate.is_some_and(|gate| pass.file.backends.is_dual[gate.index]) || is_projects(pass, used) {
        return;
    }
    match &row.to {
        _ if row.kind == Kind::Version => convert_version(pass, used),
        _ if token.reads(ARCH) => convert_arch(pass, used, gate),
        Some(to) => {
            let mut rewrite = pass.rewrite(token, Intent::Rename(row));
            rewrite.rename(token, to);
            pass.emit(rewrite);
        }
        None => drop(pass.report(&UNSUPPORTED_NAME, token, undefined(pass, token))),
    }
}

/// Any project may have a header guard called `HIPBLAS_H`, or a constant called `CUDA_VERSION`.
fn is_projects(pass: &Pass, used: Use) -> bool {
    let conditionals = &pass.file.conditionals;
    let own_guard = conditionals.guard.map(|guard| pass.file.gate(conditionals.branches[guard].chain));
    let is_defined = || pass.file.occurrences(used.name()).any(|ident| ident.is_defined_here());
    own_guard.is_some_and(|guard| guard.tested().any(|ident| ident.spelling() == used.name()) && is_defined())
        || used.row.kind == Kind::Version && pass.model.meaning(used) != Meaning::Vendors
}

fn undefined(pass: &Pass, token: Token) -> String {
    format!("`{}` is undefined in {}", token.shown(), pass.goal.target)
}

fn report_undefined(pass: &mut Pass, token: Token, lint: &'static Lint) {
    let finding = pass.report(lint, token, undefined(pass, token));
    (finding.severity, finding.help) = (Severity::Error, "test for the target too, and choose its branch".into());
}

fn convert_version<'a>(pass: &mut Pass<'a, '_>, used: Use<'a>) {
    let Use { token, row } = used;
    let lint = row.rule.as_deref().and_then(|name| pass.lint_named(name)).unwrap_or(&VERSION_GATE);
    let Some(value) = row.value.filter(|_| pass.goal.has_helpers) else { return report_undefined(pass, token, lint) };
    if !token.is_undefined_here() {
        rename(pass, used);
        pass.report(lint, token, format!("`{}` counts as {value} in {}", token.shown(), pass.goal.target));
    }
}

fn convert_arch<'a>(pass: &mut Pass<'a, '_>, Use { token, row }: Use<'a>, gate: Option<Gate>) {
    let is_compared = token.defined_test().is_none();
    let mut rewrite = pass.rewrite(token, Intent::Use(row));
    if !is_compared && !gate.is_some_and(Gate::compares_arch) {
        // clang checks kernels in the host pass too, so attributes must hold in both passes.
        let picks_attributes = gate.is_some_and(only_defines_attributes);
        rewrite.intent = Intent::Rename(row);
        rewrite.beyond_headers = picks_attributes.then_some("attributes that only the device pass gets");
        rewrite.rename(token, if picks_attributes { "__HIPCC__" } else { "__HIP_DEVICE_COMPILE__" });
    } else if pass.goal.has_helpers {
        let level = gate.map_or(pass.goal.level, |gate| pass.model.choices.level(gate.index, pass.goal));
        let is_lowered = level != pass.goal.level;
        let is_agreed = gate.is_some_and(|gate| pass.model.choices.agreed.binary_search(&gate.index).is_ok());
        rewrite.support = header_of_level(level).filter(|_| is_agreed).or(Some(CUDA_ARCH.header));
        rewrite.beyond_headers = is_lowered.then_some("a test whose branch for recent GPUs doesn't convert");
        rewrite.replace(token, code![CUDA_ARCH, if is_lowered { format!("_{level}") } else { String::new() }]);
        if is_compared {
            let reason = match (is_lowered, is_agreed) {
                (_, true) => ", and the host reads that compute capability, since a newer branch doesn't convert",
                (true, _) => ", since the newer branch doesn't convert",
                _ => "",
            };
            rewrite.report(&ARCH_GATE, format!("AMD's GPUs take the branch of `{ARCH}` {level}{reason}"));
        }
    } else {
        report_undefined(pass, token, &ARCH_GATE);
    }
    pass.emit(rewrite);
}

fn only_defines_attributes(gate: Gate) -> bool {
    let tokens = || gate.source.slice(gate.chain().tokens.clone()).tokens();
    let is_attribute = |token: Token| SPACE_ATTRIBUTES.has(token.spelling());
    tokens().all(|token| token.in_directive() || is_attribute(token) || token.reads("__forceinline__"))
        && tokens().any(is_attribute)
}
