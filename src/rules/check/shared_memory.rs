//! This rule reports requests for more shared memory than a block has on the target.

use crate::base::Vendor;
use crate::model::Use;
use crate::rules::common::lints::SHARED_MEMORY;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::{Expr, Launch, Token, Variable, size_of};
use crate::table::Kind;
use crate::table::facts::GPU_FAMILY;
use crate::table::names::{DYNAMIC_SHARED_ATTRIBUTE, SHARED_MEMORY_LIMITS};
use crate::table::support::{Helper, SHARED_REQUESTS};
use rustc_hash::FxHashMap;

pub static RULE: Rule = Rule::new(
    Phase::Check,
    &[
        Trigger::Rows(&[Kind::Keyword], check_arrays),
        Trigger::Name(&DYNAMIC_SHARED_ATTRIBUTE.cuda, check_request),
        Trigger::Text(|file, _| !file.launches.is_empty(), check_launches),
    ],
)
.reports(&[&SHARED_MEMORY]);

const SHARED_BYTES: Helper = SHARED_REQUESTS.helper("gpuportSharedBytes");

fn limit(pass: &Pass) -> i64 {
    pass.goal.gpus().map(|gpu| gpu.shared_memory).min().unwrap_or_default()
}

fn check_size(pass: &mut Pass, place: Token, bytes: i64) {
    let (limit, target) = (limit(pass), pass.goal.target);
    if bytes > limit {
        let message = format!("this asks for {bytes} bytes of shared memory, and a block has {limit} in {target}");
        let more = roomier(bytes).unwrap_or(": none of AMD's GPUs has enough".into());
        pass.report(&SHARED_MEMORY, place, message + if target == Vendor::Hip { &more } else { "" });
    }
}

/// The text says which of AMD's GPUs has so many bytes, if any does.
fn roomier(bytes: i64) -> Option<String> {
    let most = GPU_FAMILY.iter().filter(|gpu| gpu.vendor == Vendor::Hip).max_by_key(|gpu| gpu.shared_memory)?;
    (most.shared_memory >= bytes)
        .then(|| format!(": {} has {}", most.names.spellings[0].replace('*', "0"), most.shared_memory))
}

fn check_arrays(pass: &mut Pass, keywords: &[Use]) {
    let mut totals: FxHashMap<usize, i64> = FxHashMap::default();
    for keyword in keywords.iter().map(|used| used.token).filter(|ident| ident.reads("__shared__")) {
        if pass.file.is_unconditional(keyword) && (pass.goal.target == Vendor::Cuda || has_written_size(keyword)) {
            let total = totals.entry(keyword.function().map_or(keyword, |function| function.brace).at).or_default();
            if *total <= limit(pass) {
                *total = total.saturating_add(static_size(pass, keyword).unwrap_or(0));
                check_size(pass, keyword, *total);
            }
        }
    }
}

/// nvcc allows less than any of AMD's GPUs has, so only sizes written out are worth a look on the way to HIP.
fn has_written_size(keyword: Token) -> bool {
    let statement = keyword.rest_of_statement();
    statement.last().is_any(b"]") && statement.identifiers().all(|ident| ident.bracket() == keyword.bracket())
}

fn static_size(pass: &Pass, keyword: Token) -> Option<i64> {
    let bytes = |array: &Variable| {
        let element = size_of(array.r#type?.tokens().last().spelling()).filter(|_| !array.is_pointer)?;
        array
            .lengths
            .iter()
            .try_fold(element, |size, length| size.checked_mul(pass.file.constant(Expr((*length)?.tokens()))?))
    };
    let has_arrays = keyword.rest_of_statement().outer().any(|token| token.is_any(b"["));
    has_arrays.then(|| keyword.variables())?.iter().try_fold(0i64, |total, array| total.checked_add(bytes(array)?))
}

fn check_request<'a>(pass: &mut Pass<'a, '_>, Use { token: attribute, .. }: Use<'a>) {
    let (file, Some(size)) = (pass.file, attribute.later_arguments()) else { return };
    let node =
        file.node_at(size.first()).and_then(|node| node.outwards().find(|it| it.tokens().range() == size.range()));
    let (range, limit) = (node.and_then(|node| pass.model.range_of(node)), limit(pass));
    let asks_device = || file.source.identifiers().any(|(_, ident)| SHARED_MEMORY_LIMITS.has(ident));
    if let Some(bytes) = file.constant(size).or(range.filter(|it| it.low == it.high).map(|it| it.low as i64)) {
        return check_size(pass, attribute, bytes);
    }
    if range.is_some_and(|range| range.high <= limit as f64) {
        return;
    }
    if pass.model.context.surroundings.is_one_unit && pass.goal.target == Vendor::Hip {
        let mut rewrite = pass.reshape(attribute, "a request for shared memory");
        rewrite.support = Some(SHARED_BYTES.header);
        rewrite.wrap(*size, format!("{}(", SHARED_BYTES.name), format!(", {limit}, __FILE__, __LINE__)"));
        pass.emit(rewrite);
    } else if !asks_device() {
        let more = roomier(limit + 1).filter(|_| pass.goal.target == Vendor::Hip).unwrap_or_default();
        let message = format!("a kernel asks for extra shared memory, and a block has {limit} bytes in HIP{more}");
        pass.report(&SHARED_MEMORY, attribute, message);
    }
}

fn check_launches(pass: &mut Pass) {
    let file = pass.file;
    let sizes = file.launch_openers().filter_map(Token::launch).filter_map(Launch::shared_bytes);
    let mut sizes = sizes.filter(|size| !size.first().reads("0")).peekable();
    if sizes.peek().is_some() && !file.live_uses().any(|used| DYNAMIC_SHARED_ATTRIBUTE.hip.has(used.name())) {
        sizes
            .filter_map(|size| Some((size, file.constant(size)?)))
            .for_each(|(size, bytes)| check_size(pass, size.first(), bytes));
    }
}
