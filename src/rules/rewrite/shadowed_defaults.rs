//! A default argument that is named like its parameter. nvcc looks past the parameter, and clang doesn't.
//!
//! ```cuda
//! struct Big { static const int n = 8; __device__ void clear(int n = n); };
//! ```
//! ```hip
//! struct Big { static const int n = 8; __device__ void clear(int n = Big::n); };
//! ```

use crate::base::Vendor;
use crate::rules::common::{Pass, Phase, Rule, Wake};
use bstr::ByteSlice;

pub static RULE: Rule =
    Rule { phase: Phase::Structure, target: Some(Vendor::Hip), wakes: &[Wake::File(qualify)], reports: &[] };

fn qualify(pass: &mut Pass) {
    let unit = pass.unit;
    if !pass.model.context.role.is_in_gpu_unit {
        return;
    }
    for value in unit.source.defaults_named_like_parameters().filter(|value| unit.is_active(value.at)) {
        let all = unit.declarations_of(value.spelling());
        if let Some(outer) = all.iter().rfind(|found| found.visible.is_none() && found.at < value.at) {
            let mut rewrite = pass.reshape(value, "a default argument that its parameter hides");
            rewrite.prefix(value.alone(), format!("{}::", outer.owner.unwrap_or_default().as_bstr()));
            pass.emit(rewrite);
        }
    }
}
