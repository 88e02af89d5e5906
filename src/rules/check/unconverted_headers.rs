//! A kernel may call into a header that isn't converted, whose `warpSize` is therefore the wavefront's.

use crate::base::Vendor;
use crate::model::key;
use crate::rules::common::lints::WAVEFRONT_WIDTH;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use rustc_hash::FxHashSet;

pub static RULE: Rule = Rule::new(Phase::Check, &[Trigger::Role(|role| role.has_device_routines, check)])
    .to(Vendor::Hip)
    .reports(&[&WAVEFRONT_WIDTH]);

/// Only the first use of each such function is reported.
fn check(pass: &mut Pass) {
    let (model, mut reported) = (pass.model, FxHashSet::default());
    let functions = &model.context.surroundings.wavefront_functions;
    if functions.is_empty() || !model.keeps_warp_width() {
        return;
    }
    for (at, ident) in model.source.identifiers().filter(|(_, ident)| functions.contains(&key(ident))) {
        let name = model.source.token(at);
        if model.space(name).device && !pass.file.declares(ident) && pass.file.is_active(at) && reported.insert(ident) {
            let message =
                format!("`{}` reads `warpSize` in a header that isn't converted, where that is 64", name.shown());
            pass.report(&WAVEFRONT_WIDTH, name, message).help =
                "convert that header too: name a folder that holds it, and pass --all if it is vendored".into();
        }
    }
}
