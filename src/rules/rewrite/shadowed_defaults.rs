//! A default argument may be named like its parameter. nvcc looks past the parameter, and clang doesn't.
//!
//! ```cuda
//! struct Big { static const int n = 8; __device__ void clear(int n = n); };
//! ```
//! ```hip
//! struct Big { static const int n = 8; __device__ void clear(int n = Big::n); };
//! ```

use crate::base::Vendor;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use bstr::ByteSlice;

pub static RULE: Rule = Rule::new(Phase::Structure, &[Trigger::File(qualify)]).to(Vendor::Hip);

fn qualify(pass: &mut Pass) {
    let file = pass.file;
    if !pass.model.context.role.is_in_gpu_unit {
        return;
    }
    for value in file.source.defaults_named_like_parameters().filter(|value| file.is_active(value.at)) {
        let all = file.declarations_of(value.spelling());
        if let Some(outer) = all.iter().rfind(|found| found.local_scope.is_none() && found.at < value.at) {
            let mut rewrite = pass.reshape(value, "a default argument that its parameter hides");
            rewrite.prefix(value.alone(), format!("{}::", outer.owner.unwrap_or_default().as_bstr()));
            pass.emit(rewrite);
        }
    }
}
