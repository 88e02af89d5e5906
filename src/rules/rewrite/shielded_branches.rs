//! A stand-in toolkit defines the source vendor's macros for the target too. Where a conditional tells the vendors
//! apart by those, or its branch for the source vendor doesn't convert, it must also test for the target.
//!
//! ```cuda
//! #ifdef __CUDACC__
//! int status = cudaSuccess;
//! #elif defined(__HIPCC__)
//! int status = hipSuccess;
//! #endif
//! ```
//! ```both
//! #if !defined(__HIP_PLATFORM_AMD__) && defined(__CUDACC__)
//! int status = cudaSuccess;
//! #elif defined(__HIPCC__)
//! int status = hipSuccess;
//! #endif
//! ```

use crate::model::sign_of;
use crate::rules::common::conditions::{holds, shield};
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::Macro;
use crate::table::Kind;
use crate::table::facts::Sign;
use crate::table::names::TESTED_BY_SUPPORT;

pub static RULE: Rule =
    Rule::new(Phase::Structure, &[Trigger::Text(|file, _| file.backends.is_dual.contains(&true), shield_all)]);

fn shield_all(pass: &mut Pass) {
    let (file, goal) = (pass.file, pass.goal);
    let is_kept = |name: &[u8]| {
        goal.table.get(name).is_some_and(|row| matches!(row.kind, Kind::Guard | Kind::Version) && row.to.is_some())
            && !TESTED_BY_SUPPORT.has(name)
    };
    let value = |name: &[u8], kept: Macro| match sign_of(name) {
        _ if is_kept(name) => kept,
        Some((of, Sign::Compiler | Sign::Platform)) if of == goal.target => Macro::Is(1),
        Some((_, Sign::Compiler | Sign::Platform | Sign::Hardware)) => Macro::Undefined,
        _ => Macro::Unknown,
    };
    let dual = file.conditionals.chains.iter().zip(&file.backends.is_dual).filter(|(_, is_dual)| **is_dual);
    for (chain, _) in dual.filter(|(chain, _)| !file.status(chain.tokens.start).is_foreign) {
        for line in chain.branches.iter().map(|&branch| file.conditionals.branches[branch].directive) {
            let holds = |kept| holds(file, line, &|name| value(name, kept));
            let (wanted, actual) = (holds(Macro::Undefined), holds(Macro::Unknown));
            if let Some(wanted) = wanted.filter(|_| wanted != actual) {
                let target = goal.target.pick("__HIP_PLATFORM_NVIDIA__", "__HIP_PLATFORM_AMD__");
                shield(
                    pass,
                    line,
                    &if wanted { format!("defined({target}) || ") } else { format!("!defined({target}) && ") },
                );
            }
            if wanted == Some(true) {
                break;
            }
        }
    }
}
