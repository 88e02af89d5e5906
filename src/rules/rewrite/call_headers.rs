//! Both vendors have some functions under one name, and a call needs a support header only for some types, or in a
//! kernel. `mappings/facts/call_headers.toml` has a row for each such case.
//!
//! ```cuda
//! __device__ void set(long long *flags) { atomicOr(flags, 4); }
//! ```
//! ```hip
//! #include "gpuport/atomics.h"
//! __device__ void set(long long *flags) { atomicOr(flags, 4); }
//! ```

use crate::base::Vendor;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::{Token, is_vector_type};
use crate::table::facts::{CALL_HEADER, CallHeader};
use crate::table::names::Names;
use std::sync::LazyLock;

pub static RULE: Rule = Rule::new(Phase::Structure, &[Trigger::SourceIdentifier(functions_of, require)]);

fn rows(target: Vendor) -> impl Iterator<Item = &'static CallHeader> {
    CALL_HEADER.iter().filter(move |row| row.vendor == target)
}

fn functions_of(source: Vendor) -> &'static Names {
    static ALL: LazyLock<[Names; 2]> = LazyLock::new(|| {
        Vendor::BOTH.map(|target| {
            Names::new(Vec::from_iter(rows(target).flat_map(|row| row.functions.spellings).copied()).leak())
        })
    });
    &ALL[usize::from(Vendor::BOTH[0] == source)]
}

fn require<'a>(pass: &mut Pass<'a, '_>, name: Token<'a>) {
    if name.call().is_none() || name.is_member_access() {
        return;
    }
    for row in rows(pass.goal.target).filter(|row| row.functions.has(name.spelling())) {
        let is_seen = |header: &&str| pass.model.context.closure.includes_header(header);
        let may_apply = !pass.has_required(row.support)
            && (pass.goal.has_helpers || !row.is_precaution)
            && (row.after.spellings.is_empty() || row.after.spellings.iter().any(is_seen))
            && (!row.is_for_kernels || pass.model.space(name).device)
            && (!row.yields_to_project || !pass.file.declares(name.spelling()));
        if may_apply && Some(first_type(pass, name)).is_some_and(|it| row.types.has(&it) && !row.except.has(&it)) {
            pass.require(row.support, name, row.what);
        }
    }
}

/// This spells the type of a call's first argument as the rows do.
fn first_type(pass: &Pass, name: Token) -> Vec<u8> {
    let Some((argument, of)) = name.first_argument().and_then(|it| Some((it, pass.model.leading_type(it)?))) else {
        return "?".into();
    };
    match of.base() {
        base if name.has_template_parameter(base) => "T".into(),
        b"longlong" if !of.is_signed_long() => "ulonglong".into(),
        base @ [element @ .., _] if is_vector_type(base) && argument.tokens().any(Token::is_member_access) => {
            element.into()
        }
        b"" => "?".into(),
        base => base.into(),
    }
}
