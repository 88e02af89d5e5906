//! cuBLAS's legacy API has the same names, with no handle. The support header has its commonest functions, for C++.

use crate::base::Vendor;
use crate::model::Use;
use crate::rules::common::lints::CALL_SHAPE;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::table::Kind;
use crate::table::names::LEGACY_BLAS_FUNCTIONS;

pub static RULE: Rule =
    Rule::new(Phase::Check, &[Trigger::Row(&[Kind::Function], check)]).to(Vendor::Hip).reports(&[&CALL_SHAPE]);

fn check(pass: &mut Pass, Use { token, row }: Use) {
    let context = pass.model.context;
    if row.library != "blas" || !context.closure.includes_header("cublas.h") {
        return;
    }
    let lacks_handle =
        |count: usize| row.signatures().next().is_some_and(|signature| count < signature.parameters.len());
    let is_served = LEGACY_BLAS_FUNCTIONS.has(token.spelling()) && !context.role.is_compiled_as_c;
    if !is_served && token.arguments().is_some_and(|arguments| lacks_handle(arguments.len())) {
        pass.report(&CALL_SHAPE, token, format!("`{}` has the arguments of cuBLAS's legacy API", token.shown())).help =
            "call it as <cublas_v2.h> declares it, with a handle".into();
    }
}
