//! Only HIP's own functions do some copies. They don't know the arrays that the support header keeps in plain memory.

use crate::base::Vendor;
use crate::model::{Meaning, Use};
use crate::rules::common::lints::TEXTURE;
use crate::rules::common::rename::ARRAYS_IN_TREE;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::table::names::COPIES_OF_HIPS_ARRAYS;

pub static RULE: Rule = Rule::new(Phase::Check, &[Trigger::Name(&COPIES_OF_HIPS_ARRAYS, check)])
    .to(Vendor::Hip)
    .reports(&[&TEXTURE])
    .needs(&[&ARRAYS_IN_TREE]);

fn check<'a>(pass: &mut Pass<'a, '_>, used: Use<'a>) {
    let has_plain_arrays = pass.goal.has_helpers && ARRAYS_IN_TREE.holds(&pass.model.context.role);
    if has_plain_arrays && matches!(pass.model.meaning(used), Meaning::Vendors) {
        let finding = pass.report(&TEXTURE, used.token, format!("`{}` can't take an array in HIP", used.token.shown()));
        finding.help = "if it is given one, copy with cudaMemcpy3DAsync, which a stream's capture records too".into();
    }
}
