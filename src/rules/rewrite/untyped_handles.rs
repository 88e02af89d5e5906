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
use crate::model::project::Fact;
use crate::model::{Meaning, Name, Use};
use crate::rules::common::lints::OF_ROWS;
use crate::rules::common::rename::rename;
use crate::rules::common::{Part, Pass, Phase, Rule, Trigger};
use crate::table::Kind;
use crate::table::names::UNTYPED_HANDLES;
use crate::table::support::{HANDLES, Helper};
use rustc_hash::FxHashMap;

pub static RULE: Rule =
    Rule::new(Phase::Names, &[Trigger::Name(&UNTYPED_HANDLES, convert), Trigger::Row(&[Kind::Function], cast_results)])
        .to(Vendor::Hip)
        .reports(OF_ROWS)
        .needs(&[&OVERLOADS_HANDLES]);

/// The tree tells two handles apart by their types. The evidence pairs a key for each place with the handle there.
static OVERLOADS_HANDLES: Fact<Vec<(Name, Name)>> = Fact::new(
    |file, _| {
        let handles = file.live_uses().filter(|used| UNTYPED_HANDLES.has(used.name()));
        handles.filter_map(|used| Some((used.token.overloading_place()?.into(), used.name().into()))).collect()
    },
    |project, places| {
        let mut seen = FxHashMap::default();
        let has_two =
            places.iter().copied().flatten().any(|(place, handle)| *seen.entry(place).or_insert(handle) != handle);
        vec![has_two || project.summaries.iter().any(|it| it.includes_support(HANDLES)); places.len()]
    },
);

const HANDLE_AT: Helper = HANDLES.helper("GPUPORT_HANDLE_AT");
const WHAT: &str = "overloads on handles that HIP doesn't tell apart";

fn convert<'a>(pass: &mut Pass<'a, '_>, used: Use<'a>) {
    if pass.model.meaning(used) != Meaning::Vendors {
        return;
    }
    let mut rewrite = pass.reshape(used.token, WHAT);
    if OVERLOADS_HANDLES.holds(&pass.model.context.role) && rewrite.require(HANDLES, WHAT) {
        rewrite.replace(used.token, Part::Helper(format!("gpuport_{}", used.row.name)));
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
    if !OVERLOADS_HANDLES.holds(&pass.model.context.role) || !pass.goal.has_helpers {
        return;
    }
    let Some((signature, arguments)) = row.signatures().next().zip(token.arguments()) else { return };
    for (parameter, argument) in signature.parameters.iter().zip(arguments) {
        let is_result = parameter.r#type.strip_suffix(" *").is_some_and(|name| UNTYPED_HANDLES.has(name));
        if is_result && !argument.first().reads(HANDLE_AT.name) {
            let mut rewrite = pass.reshape(argument.first(), WHAT);
            rewrite.support = Some(HANDLES);
            rewrite.call(HANDLE_AT, *argument);
            pass.emit(rewrite);
        }
    }
}
