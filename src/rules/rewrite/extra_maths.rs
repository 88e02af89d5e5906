//! CUDA has maths functions beyond C's. It has those for `float` under the plain name too, and on the host. HIP has
//! neither, and glibc has some only since 2.41.
//!
//! ```cuda
//! float scale(float length) { return rsqrtf(length); }
//! ```
//! ```hip
//! #include "gpuport/host_maths.h"
//! float scale(float length) { return rsqrtf(length); }
//! ```

use crate::base::Vendor;
use crate::model::{Meaning, Use};
use crate::rules::common::lints::OF_ROWS;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::table::names::{EXTRA_MATHS, GLIBC_MATHS};
use crate::table::support::HOST_MATHS;

pub static RULE: Rule =
    Rule::new(Phase::Names, &[Trigger::Name(&EXTRA_MATHS, require)]).to(Vendor::Hip).reports(OF_ROWS);

fn require<'a>(pass: &mut Pass<'a, '_>, used: Use<'a>) {
    let Use { token: name, row } = used;
    if name.call().is_none() || name.is_macro_name() || pass.model.meaning(used) != Meaning::Vendors {
        return;
    }
    let space = pass.model.space(name);
    if let Some(header) = row.support_header().filter(|_| space.device || name.in_directive()) {
        let mut rewrite = pass.rewrite(name, crate::rules::Intent::Rename(row));
        rewrite.require(header, format_args!("`{}`", name.shown()));
        pass.emit(rewrite);
    }
    let is_for_host = !space.is_device_only() && name.function().is_some();
    if is_for_host
        && pass.model.context.role.is_in_gpu_unit
        && !GLIBC_MATHS.has(name.spelling())
        && !pass.has_required(HOST_MATHS)
    {
        pass.require(HOST_MATHS, name, &format!("`{}` on the host", name.shown()));
    }
}
