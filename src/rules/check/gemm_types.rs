//! cuBLAS multiplies some types that hipBLAS refuses.

use crate::base::Vendor;
use crate::model::Use;
use crate::rules::common::lints::REFUSED_WHEN_RUN;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::table::names::{DATA_TYPE_CONSTANTS, HIP_GEMM_TYPES, MIXED_GEMMS};
use bstr::ByteSlice;

pub static RULE: Rule =
    Rule::new(Phase::Check, &[Trigger::Name(&MIXED_GEMMS, check)]).to(Vendor::Hip).reports(&[&REFUSED_WHEN_RUN]);

fn check(pass: &mut Pass, Use { token, row }: Use) {
    let (file, Some(arguments)) = (pass.file, token.arguments()) else { return };
    // All of these have the first matrix's type in the same place, and a stride after each type if they have any.
    let (input, output) = (8, if row.name.contains("Strided") { 17 } else { 15 });
    let named = |position: usize| {
        let value = arguments.get(position)?;
        let value = file.initial_value(value.first()).unwrap_or(*value);
        let name = value.text().to_str().ok().filter(|name| value.len() == 1 && DATA_TYPE_CONSTANTS.has(name))?;
        Some(name.split_once('_')?.1)
    };
    let has = |name: &str| file.occurrences(name.as_bytes()).next().is_some();
    let types = match named(input).zip(named(output)) {
        Some((input, output)) => format!("{input} to {output}"),
        None if has("CUDA_R_8I") && !has("CUDA_R_32I") => "R_8I to R_32F".into(),
        None => return,
    };
    if !HIP_GEMM_TYPES.has(&types) {
        let finding = pass.report(&REFUSED_WHEN_RUN, token, format!("hipBLAS refuses a product from {types}"));
        finding.help = "multiply 8-bit integers into 32-bit ones, and convert those in a kernel".into();
    }
}
