//! The device variables that the host reaches by their symbols.

use crate::base::Vendor;
use crate::model::Pass;
use crate::syntax::before;
use bstr::ByteSlice;
use std::collections::BTreeSet;

/// In relocatable code, hipcc loses a file's private device variable if a kernel names it before the host does.
pub fn keep_private(pass: &mut Pass) {
    let (source, unit) = (pass.source, pass.unit);
    if pass.options.target != Vendor::Hip || !pass.context.is_separable {
        return;
    }
    let calls = unit.live_hits().filter(|hit| source.spelling(hit.at).contains_str("Symbol"));
    let words = calls.filter_map(|hit| source.call_arguments(hit.at)).flatten().map(|argument| before(argument.end));
    let variables = words.filter(|&at| source.is_word(at)).filter_map(|at| unit.variables.resolve(source, at));
    let needs_keeping = |&at: &usize| {
        let has = |word: &[u8]| (source.statement_start(at)..at).any(|at| source.spelling(at) == word);
        let is_anonymous = source.ancestors(at).take(64).any(|open| source.spelling(before(open)) == b"namespace");
        (has(b"static") || is_anonymous) && (has(b"__constant__") || has(b"__device__")) && !has(b"used")
    };
    let names = variables.filter(|declared| declared.visible.is_none()).map(|declared| declared.at);
    for start in BTreeSet::from_iter(names.filter(needs_keeping).map(|at| source.statement_start(at))) {
        if source.spelling(start) != b"template" && !unit.status(start).is_foreign {
            pass.insert_before(start, "__attribute__((used)) ");
        }
    }
}
