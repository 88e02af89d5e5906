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

use crate::base::Vendor;
use crate::model::sign_of;
use crate::rules::common::{Intent, Pass, Phase, Rule, Trigger};
use crate::syntax::{Directive, Macro, evaluate};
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
            let holds = |kept| holds(pass, line, &|name| value(name, kept));
            let (wanted, actual) = (holds(Macro::Undefined), holds(Macro::Unknown));
            if let Some(wanted) = wanted.filter(|_| wanted != actual) {
                shield(pass, line, wanted);
            }
            if wanted == Some(true) {
                break;
            }
        }
    }
}

fn holds(pass: &Pass, line: Directive, value_of: &dyn Fn(&[u8]) -> Macro) -> Option<bool> {
    let source = &pass.file.source;
    if !line.name.ends_with(b"def") {
        return evaluate(source, &line.operands(), value_of).map(|value| value != 0);
    }
    match value_of(source.operands_of(line).first().spelling()) {
        Macro::Unknown => None,
        value => Some(matches!(value, Macro::Undefined) == line.name.ends_with(b"ndef")),
    }
}

/// This makes a condition come out as `wanted` on the target.
fn shield<'a>(pass: &mut Pass<'a, '_>, line: Directive<'a>, wanted: bool) {
    let condition = pass.file.source.operands_of(line);
    let target = if pass.goal.target == Vendor::Hip { "__HIP_PLATFORM_AMD__" } else { "__HIP_PLATFORM_NVIDIA__" };
    let lead = if wanted { format!("defined({target}) || ") } else { format!("!defined({target}) && ") };
    let mut rewrite = pass.reshape(condition.first(), "a test that the stand-in toolkit would pass too");
    rewrite.intent = Intent::Shield;
    match line.name.strip_suffix(b"def") {
        Some(name) => {
            rewrite.replace(pass.file.source.name_of(line), if name.starts_with(b"el") { "elif" } else { "if" });
            rewrite.wrap(condition, format!("{lead}{}defined(", if name.ends_with(b"n") { "!" } else { "" }), ")");
        }
        None => rewrite.wrap(condition, format!("{lead}("), ")"),
    }
    pass.emit(rewrite);
}
