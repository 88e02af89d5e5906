//! In CUDA, `!=`, `<=` and `>=` on pairs of halves hold only if they do for both halves. HIP's pairs also have several
//! assignments that take braces.
//!
//! ```cuda
//! __device__ void clear(half2 &pair, half2 other) { if (pair != other) pair = {}; }
//! ```
//! ```hip
//! #include "gpuport/half_pairs.h"
//! __device__ void clear(half2 &pair, half2 other) { if (pair != other) pair = half2{}; }
//! ```

use crate::base::Vendor;
use crate::rules::common::lints::DIALECT;
use crate::rules::common::{Part, Pass, Phase, Rule, Trigger};
use crate::syntax::{Token, TokenKind, size_of};
use crate::table::names::{HALF_PAIR_MAKERS, HALF_PAIRS};
use crate::table::support::{self, Helper};
use bstr::ByteSlice;

pub static RULE: Rule = Rule::new(Phase::Structure, &[Trigger::File(convert)]).reports(&[&DIALECT]);

const RAW_BITS: Helper = support::HALF_PAIRS.helper("gpuport::raw_bits");
const RAW_PAIR: &str = "__half2_raw";

fn convert(pass: &mut Pass) {
    let has_pairs = |name: &[u8]| HALF_PAIRS.has(name) || HALF_PAIR_MAKERS.has(name);
    if pass.file.live_uses().any(|used| used.token.reads(RAW_PAIR)) {
        convert_raw_fields(pass);
    }
    let is_for_hipcc = pass.goal.target == Vendor::Hip && pass.model.context.role.is_in_gpu_unit;
    if is_for_hipcc && pass.file.live_uses().any(|used| has_pairs(used.name())) {
        name_braces(pass);
        require_comparisons(pass);
    }
}

/// The fields of `__half2_raw` are numbers in CUDA, and structs in HIP.
fn convert_raw_fields(pass: &mut Pass) {
    const WHAT: &str = "a field of `__half2_raw`";
    let (model, file) = (pass.model, pass.file);
    let is_raw = |name: Token| model.declared_type(name).is_some_and(|of| of.base() == RAW_PAIR.as_bytes());
    for field in file.occurrences(b"x").chain(file.occurrences(b"y")).filter(|field| file.is_active(field.at)) {
        let Some(value) = field.postfix().filter(|_| field.is_member_access() && field.receiver().is_some_and(is_raw))
        else {
            continue;
        };
        if field.enclosing_call().is_some_and(|name| name.reads("raw_bits")) {
            continue;
        }
        let mut rewrite = pass.reshape(field, WHAT);
        if pass.goal.target == Vendor::Cuda {
            rewrite.report(&DIALECT, format!("{WHAT} is a number in CUDA")).help =
                "use __low2half, __high2half and __halves2half2".into();
        } else if rewrite.require(support::HALF_PAIRS, WHAT) {
            rewrite.call(RAW_BITS, *value);
        }
        pass.emit(rewrite);
    }
}

fn name_braces(pass: &mut Pass) {
    let (model, file) = (pass.model, pass.file);
    for list in file.source.braced_lists().filter(|list| list.follows_equals() && file.is_active(list.open().at)) {
        let assigned = list.target.filter(|&name| file.resolve(name).is_some_and(|declared| declared.at != name.at));
        if let Some(of) = assigned.and_then(|name| model.declared_type(name)).filter(|of| HALF_PAIRS.has(of.base())) {
            let name = pass.goal.table.get(of.base()).and_then(|row| row.to.clone());
            let mut rewrite = pass.reshape(list.open(), "braces that HIP's pairs of halves don't take");
            rewrite.insert_before(list.open(), Part::Api(name.unwrap_or(of.base().to_str_lossy().into())));
            pass.emit(rewrite);
        }
    }
}

fn require_comparisons(pass: &mut Pass) {
    let (model, file) = (pass.model, pass.file);
    let is_number = |operand: Token| {
        let is_plain = |name: &[u8]| size_of(name).is_some() && !HALF_PAIRS.has(name);
        operand.kind() == TokenKind::Number || model.declared_type(operand).is_some_and(|of| is_plain(of.base()))
    };
    let may_compare_pairs = |equals: &Token| {
        let (sign, right) = (equals.previous(), equals.next());
        sign.is_any(b"!<>")
            && sign.span().end == equals.span().start
            && !is_number(sign.previous())
            && !is_number(right)
            && !equals.directive().is_some_and(|line| line.is_condition())
            && file.is_active(equals.at)
    };
    if let Some(equals) = file.source.all_of(TokenKind::Punct(b'=')).find(may_compare_pairs) {
        pass.require(support::HALF_PAIRS, equals, "a comparison of pairs of halves");
    }
}
