//! Products of types that cuBLAS has and hipBLAS refuses.

use crate::base::{Severity, Vendor};
use crate::model::Use;
use crate::rules::common::lints::REFUSED_WHEN_RUN;
use crate::rules::common::{Pass, Phase, Rule, Wake};
use crate::table::names::{DATA_TYPE_CONSTANTS, HIP_GEMM_TYPES, MIXED_GEMMS};
use bstr::ByteSlice;

pub static RULE: Rule = Rule {
    phase: Phase::Check,
    target: Some(Vendor::Hip),
    wakes: &[Wake::Name(&MIXED_GEMMS, check)],
    reports: &[&REFUSED_WHEN_RUN],
};

fn check(pass: &mut Pass, Use { token, row }: Use) {
    let Some((signature, arguments)) = row.signatures().next().zip(token.arguments()) else { return };
    let unit = pass.unit;
    let named = |parameter: &str| {
        let value = arguments.get(signature.parameters.iter().position(|found| found.name == parameter)?)?;
        let value = unit.initial_value(value.first()).unwrap_or(*value);
        let name = value.text().to_str().ok().filter(|name| value.len() == 1 && DATA_TYPE_CONSTANTS.has(name))?;
        Some(name.split_once('_')?.1)
    };
    let has = |name: &str| unit.occurrences(name.as_bytes()).next().is_some();
    let (types, severity) = match named("Atype").zip(named("Ctype")) {
        Some((input, output)) => (format!("{input} to {output}"), Severity::Error),
        None if has("CUDA_R_8I") && !has("CUDA_R_32I") => ("R_8I to R_32F".into(), Severity::Warning),
        None => return,
    };
    if !HIP_GEMM_TYPES.has(&types) {
        let finding = pass.report(&REFUSED_WHEN_RUN, token, format!("hipBLAS refuses a product from {types}"));
        finding.severity = severity;
        finding.help = "multiply 8-bit integers into 32-bit ones, and convert those in a kernel".into();
    }
}
