//! Tests of the architecture and of versions. The target takes a recent GPU's branch, or the newest one that converts.

use super::guards::{chain_testing, is_defined_test, only_defines_attributes};
use super::{Rule, names};
use crate::base::Severity;
use crate::base::Vendor;
use crate::lower::options::Options;
use crate::lower::options::Support;
use crate::model::{Choices, Hit, Pass};
use crate::syntax::conditionals::{Chain, Conditionals, Macro};
use crate::syntax::{Source, before};

pub static ARCH_GATE: Rule = Rule {
    name: "arch-gate",
    severity: Severity::Note,
    help: "check that this branch suits AMD's GPUs",
    explanation: "`__CUDA_ARCH__` is undefined in HIP, so a comparison with it would silently take the branch for the \
        oldest GPUs. gpuport makes it 900 in the device pass, or the highest lower level whose branch converts. With no \
        support headers, or with a macro that it can't give a value, this is an error.",
    example: Some((Vendor::Hip, "#if __CUDA_ARCH__ >= 800\n#endif")),
};

pub static VERSION_GATE: Rule = Rule {
    name: "version-gate",
    severity: Severity::Note,
    help: "check that this branch suits the target",
    explanation: "The vendors' version numbers are unrelated, and an undefined macro silently counts as 0. gpuport gives \
        it the value of CUDA 12.9 or ROCm 7.2. Where that branch doesn't convert and the oldest does, the test stays. \
        With no support headers, or with a macro that it can't give a value, this is an error.",
    example: Some((Vendor::Hip, "#if CUDART_VERSION >= 11020\n#endif")),
};

/// The architectures that `support/gates.h` can stand for, newest first.
pub const LEVELS: [i64; 5] = [900, 800, 700, 600, 350];
const ARCH: &[u8] = b"__CUDA_ARCH__";

fn conditions<'a>(conditionals: &'a Conditionals, chain: &'a Chain) -> impl Iterator<Item = usize> + 'a {
    chain.branches.iter().flat_map(|&branch| conditionals.branches[branch].directive.operands())
}

fn compares_arch(source: &Source, conditionals: &Conditionals, chain: &Chain) -> bool {
    conditions(conditionals, chain).any(|at| source.spelling(at) == ARCH && !is_defined_test(source, at))
}

/// For each branch of a chain: whether neither of the target's passes takes it.
///
/// `level` is what the vendor's own macros become, unless they stay.
pub fn dead_branches(
    source: &Source,
    conditionals: &Conditionals,
    chain: &Chain,
    options: &Options,
    level: Option<i64>,
) -> Vec<bool> {
    let level = level.filter(|_| options.support != Support::None);
    let arch = level.filter(|_| options.target == Vendor::Hip && compares_arch(source, conditionals, chain));
    let version = |name: &[u8]| options.table.get(name)?.value;
    let value_of = |name: &[u8], is_device: bool| {
        let architecture = match name.strip_prefix(b"GPUPORT_CUDA_ARCH").filter(|_| options.target == Vendor::Hip) {
            Some([]) => Some(LEVELS[0]),
            Some([_, digits @ ..]) => crate::syntax::integer(digits),
            None => arch.filter(|_| name == ARCH),
        };
        let converted = name
            .strip_prefix(b"GPUPORT_")
            .and_then(|name| version(name).or_else(|| version(&[b"__", name, b"__"].concat())));
        match architecture.or(converted).or_else(|| level.and_then(|_| version(name))) {
            Some(_) if architecture.is_some() && !is_device => Macro::Undefined,
            value => value.map_or(Macro::Unknown, Macro::Is),
        }
    };
    let device = conditionals.outcomes(source, chain, &|name| value_of(name, true));
    let host = if device.contains(&Some(false)) {
        conditionals.outcomes(source, chain, &|name| value_of(name, false))
    } else {
        device.clone()
    };
    device.iter().zip(host).map(|(&device, host)| device == Some(false) && host == Some(false)).collect()
}

pub fn convert_arch(pass: &mut Pass, hit: Hit) {
    let (source, conditionals, at) = (pass.source, &pass.unit.conditionals, hit.at);
    let chain = chain_testing(pass, at);
    let is_compared = !is_defined_test(source, at);
    pass.note_name(hit.row);
    if !is_compared && !chain.is_some_and(|chain| compares_arch(source, conditionals, &conditionals.chains[chain])) {
        // clang checks kernels in the host pass too, so attributes must hold in both passes.
        let picks_attributes = chain.is_some_and(|chain| only_defines_attributes(pass, chain));
        if picks_attributes {
            pass.note_edit(at, "attributes that only the device pass gets");
        }
        if !super::neutral::rename(pass, at, hit.row) {
            pass.replace(at, if picks_attributes { "__HIPCC__" } else { "__HIP_DEVICE_COMPILE__" });
        }
        return;
    }
    if pass.options.support == Support::None {
        return report_undefined(pass, at, &ARCH_GATE);
    }
    let level = chain.map_or(LEVELS[0], |chain| pass.choices.level(chain));
    pass.replace(
        at,
        if level == LEVELS[0] { "GPUPORT_CUDA_ARCH".into() } else { format!("GPUPORT_CUDA_ARCH_{level}") },
    );
    pass.require("gates", at);
    if level != LEVELS[0] {
        pass.note_edit(at, "a test whose branch for recent GPUs doesn't convert");
    }
    if is_compared {
        let reason = if level == LEVELS[0] { "" } else { ", since the newer branch doesn't convert" };
        pass.report(&ARCH_GATE, at, format!("AMD's GPUs take the branch of `__CUDA_ARCH__` {level}{reason}"));
    }
}

fn report_undefined(pass: &mut Pass, at: usize, rule: &'static Rule) {
    let finding = pass.report(rule, at, format!("`{}` is undefined in {}", pass.source.shown(at), pass.options.target));
    (finding.severity, finding.help) = (Severity::Error, "test for the target too, and choose its branch".into());
}

pub fn convert_version(pass: &mut Pass, hit: Hit) {
    let (source, at) = (pass.source, hit.at);
    let rule = hit.row.rule.as_deref().and_then(super::named).unwrap_or(&VERSION_GATE);
    let Some(value) = hit.row.value.filter(|_| pass.options.support != Support::None) else {
        return report_undefined(pass, at, rule);
    };
    if source.spelling(before(at)) != b"undef" {
        names::rewrite(pass, at, hit.row);
        pass.report(rule, at, format!("`{}` counts as {value} in {}", source.shown(at), pass.options.target));
    }
}

/// For each chain whose branch doesn't convert, picks one that does. Inner chains go first, since they may cure outer ones.
pub fn choose(pass: &Pass, choices: &mut Choices) {
    let (source, conditionals, backends) = (pass.source, &pass.unit.conditionals, &pass.unit.backends);
    let errors = pass
        .findings
        .iter()
        .filter(|finding| finding.severity == Severity::Error)
        .map(|finding| source.token_from(finding.span.start));
    let mut has_error = vec![false; conditionals.branches.len()];
    errors
        .filter_map(|at| conditionals.branch_at(at))
        .for_each(|branch| has_error[branch] = !backends.statuses[branch].is_foreign);
    if !has_error.contains(&true) {
        return;
    }
    let stops = |branch: usize| {
        source.directive_at(conditionals.branches[branch].body.start).is_some_and(|line| line.name == b"error")
    };
    for (index, chain) in conditionals.chains.iter().enumerate().rev() {
        let fails = |dead: &[bool]| chain.branches.iter().zip(dead).any(|(&branch, dead)| !dead && has_error[branch]);
        let works = |dead: &[bool]| {
            !fails(dead) && !chain.branches.iter().zip(dead).any(|(&branch, dead)| !dead && stops(branch))
        };
        let at_level = |level| dead_branches(source, conditionals, chain, pass.options, Some(level));
        if !fails(&at_level(LEVELS[0])) {
            continue;
        }
        // A kernel that does nothing where its only branch is skipped would be silently wrong.
        let has_fallback = |dead: &[bool]| {
            works(dead)
                && chain
                    .branches
                    .iter()
                    .zip(dead)
                    .any(|(&branch, dead)| !dead && !conditionals.branches[branch].body.is_empty())
        };
        let with_no_macros = |name: &[u8]| {
            if crate::model::backends::sign_of(name).is_some_and(|(of, _)| of != pass.options.target)
                || pass.options.table.get(name).is_some()
            {
                Macro::Undefined
            } else {
                Macro::Unknown
            }
        };
        let untouched = Vec::from_iter(
            conditionals.outcomes(source, chain, &with_no_macros).iter().map(|&taken| taken == Some(false)),
        );
        let tests_version = conditions(conditionals, chain)
            .any(|at| pass.options.table.get(source.spelling(at)).is_some_and(|row| row.value.is_some()));
        let tests_compiler =
            chain.branches.iter().any(|&branch| backends.statuses[branch].is_guarded && has_error[branch])
                && conditions(conditionals, chain).any(|at| {
                    matches!(
                        crate::model::backends::sign_of(source.spelling(at)),
                        Some((_, crate::model::backends::Sign::Compiler))
                    )
                });
        let is_arch = compares_arch(source, conditionals, chain);
        let on_device = |level| {
            let taken = conditionals
                .outcomes(source, chain, &|name| if name == ARCH { Macro::Is(level) } else { Macro::Unknown });
            Vec::from_iter(taken.iter().zip(at_level(level)).map(|(&taken, dead)| dead || taken == Some(false)))
        };
        match LEVELS[1..].iter().find(|&&level| is_arch && works(&at_level(level)) && has_fallback(&on_device(level))) {
            Some(&level) if !backends.is_dual[index] => choices.levels.push((index, level)),
            _ if !backends.is_dual[index]
                && !is_arch
                && (tests_version || tests_compiler)
                && has_fallback(&untouched) =>
            {
                choices.frozen.push(index)
            }
            _ => {
                conditionals.branches[chain.branches[0]].parent.into_iter().for_each(|parent| has_error[parent] = true)
            }
        }
    }
    choices.levels.reverse();
    choices.frozen.reverse();
}
