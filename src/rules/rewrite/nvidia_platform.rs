//! In HIP code, a branch for NVIDIA's platform is the one that nvcc must take, and CUDA doesn't define that macro.
//!
//! ```hip
//! #ifdef __HIP_PLATFORM_NVIDIA__
//! #endif
//! ```
//! ```cuda
//! #ifndef __HIP_PLATFORM_AMD__
//! #endif
//! ```

use crate::base::Vendor;
use crate::model::sign_of;
use crate::rules::common::{Intent, Pass, Phase, Rule, Trigger};
use crate::syntax::Token;
use crate::table::facts::Sign;
use crate::table::names::Names;

pub static RULE: Rule =
    Rule::new(Phase::Structure, &[Trigger::Identifier(&Names::new(&["__HIP_PLATFORM_NV*"]), invert)]).to(Vendor::Cuda);

const AMD: &str = "__HIP_PLATFORM_AMD__";

fn invert<'a>(pass: &mut Pass<'a, '_>, name: Token<'a>) {
    if pass.file.gate_testing(name).is_none() || sign_of(name.spelling()) != Some((Vendor::Cuda, Sign::Platform)) {
        return;
    }
    let mut rewrite = pass.reshape(name, "a test for HIP's NVIDIA platform");
    rewrite.intent = Intent::Flag;
    let test = name.defined_test().filter(|test| !test.operator.spelling().starts_with(b"elif"));
    rewrite.replace(name, if test.is_some() { AMD.into() } else { format!("!defined({AMD})") });
    if let Some(test) = test {
        match (test.operator.spelling(), test.negation) {
            (b"ifdef", _) => rewrite.replace(test.operator, "ifndef"),
            (b"ifndef", _) => rewrite.replace(test.operator, "ifdef"),
            (_, Some(negation)) => rewrite.remove(negation),
            (_, None) => rewrite.insert_before(test.operator, "!"),
        }
    }
    pass.emit(rewrite);
}
