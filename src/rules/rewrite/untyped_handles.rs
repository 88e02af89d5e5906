//! The handles of HIP's libraries are all `void *`. A tree that tells two of them apart gets a type for each.
//!
//! ```cuda
//! void drop(cublasHandle_t dense);
//! void drop(cusparseHandle_t sparse);
//! ```
//! ```hip
//! void drop(gpuport_cublasHandle_t dense);
//! void drop(gpuport_cusparseHandle_t sparse);
//! ```

use crate::base::Vendor;
use crate::model::{Meaning, Use};
use crate::rules::common::lints::OF_ROWS;
use crate::rules::common::rename::rename;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::table::Kind;
use crate::table::names::UNTYPED_HANDLES;

pub static RULE: Rule =
    Rule::new(Phase::Names, &[Trigger::Name(&UNTYPED_HANDLES, convert), Trigger::Row(&[Kind::Function], cast_results)])
        .to(Vendor::Hip)
        .reports(OF_ROWS);

const WHAT: &str = "overloads on handles that HIP doesn't tell apart";

fn convert<'a>(pass: &mut Pass<'a, '_>, used: Use<'a>) {
    if pass.model.meaning(used) != Meaning::Vendors {
        return;
    }
    let mut rewrite = pass.reshape(used.token, WHAT);
    if pass.model.context.role.tree_overloads_handles && rewrite.require("handles", WHAT) {
        rewrite.replace(used.token, format!("gpuport_{}", used.row.name));
    } else {
        rewrite.beyond_headers = None;
        rename(pass, used);
    }
    if !rewrite.steps.is_empty() || !rewrite.findings.is_empty() {
        pass.emit(rewrite);
    }
}

/// The functions that make a handle take the address of HIP's own type.
fn cast_results<'a>(pass: &mut Pass<'a, '_>, Use { token, row }: Use<'a>) {
    if !pass.model.context.role.tree_overloads_handles || !pass.goal.has_helpers {
        return;
    }
    let Some((signature, arguments)) = row.signatures().next().zip(token.arguments()) else { return };
    for (parameter, argument) in signature.parameters.iter().zip(arguments) {
        let is_result = parameter.r#type.strip_suffix(" *").is_some_and(|name| UNTYPED_HANDLES.has(name));
        if is_result && !argument.first().reads("GPUPORT_HANDLE_AT") {
            let mut rewrite = pass.reshape(argument.first(), WHAT);
            rewrite.support = Some("handles");
            rewrite.wrap(*argument, "GPUPORT_HANDLE_AT(", ")");
            pass.emit(rewrite);
        }
    }
}
