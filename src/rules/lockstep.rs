//! Code that counts on lanes running apart, which a wavefront's can't, or on their running in step.

use super::Rule;
use crate::base::Severity;
use crate::base::Vendor;
use crate::model::Pass;
use crate::syntax::{TokenKind, Tokens, before};
use bstr::ByteSlice;
use rustc_hash::FxHashMap;

pub static DIVERGENT_BARRIER: Rule = Rule {
    name: "divergent-barrier",
    severity: Severity::Error,
    help: "move the barrier out of the branch, so that every thread reaches the same one",
    explanation: "Two warps share a wavefront of 64 lanes, which runs their branches one after the other. The first \
        branch passes its barrier before the second has started.",
    example: Some((
        Vendor::Hip,
        "__global__ void k(int *p) {\n  if (threadIdx.x / 32 == 0) { p[0] = 1; __syncthreads(); }\n  else { __syncthreads(); p[1] = p[0]; }\n}",
    )),
};

pub static DIVERGENT_SYNC: Rule = Rule {
    name: "divergent-sync",
    severity: Severity::Error,
    help: "choose the value in the branches, and make one call after them",
    explanation: "On NVIDIA's GPUs, `_sync` calls in two branches wait for each other and exchange values. A wavefront runs \
        the branches one after the other, so each call sees only its own lanes.",
    example: Some((
        Vendor::Hip,
        "__device__ int swap(int a, int b) {\n  if (threadIdx.x % 2) return __shfl_xor_sync(~0u, a, 1);\n  else return __shfl_xor_sync(~0u, b, 1);\n}",
    )),
};

pub static SPIN_WAIT: Rule = Rule {
    name: "spin-wait",
    severity: Severity::Warning,
    help: "do the work inside the loop, as in `while (!done) if (try_lock()) { ...; unlock(); done = true; }`, or let one thread of a block wait",
    explanation: "The lanes of a wavefront leave a loop together. If one waits here for a lane of its own warp or the \
        neighbouring one, it waits for ever.",
    example: Some((Vendor::Hip, "__device__ void lock(int *mutex) { while (atomicCAS(mutex, 0, 1) != 0) {} }")),
};

pub static WARP_SYNCHRONOUS: Rule = Rule {
    name: "warp-synchronous",
    severity: Severity::Warning,
    help: "put __syncwarp between the steps, or reduce with shuffles",
    explanation: "Lanes read each other's `volatile` memory with no barrier between the steps. That holds only while they \
        run in step, which NVIDIA doesn't promise since Volta, and AMD only within one wavefront.",
    example: Some((
        Vendor::Cuda,
        "__device__ void last(volatile int *s, int t) {\n  s[t] += s[t + 32];\n  s[t] += s[t + 16];\n}",
    )),
};

#[derive(PartialEq)]
enum Varies {
    ByWarp,
    ByLane,
}

/// How a condition, or a variable in it, tells the threads of one wavefront apart.
fn variation(pass: &Pass, tokens: &Tokens, depth: usize) -> Option<Varies> {
    let source = pass.source;
    let constant_after =
        |at: usize| if source.spelling(at) == b"warpSize" { Some(32) } else { pass.constant(&(at..source.skip(at))) };
    tokens.clone().take(100).filter(|&at| source.is_word(at) && !source.is_member_access(at)).find_map(|at| {
        let value = pass
            .unit
            .variables
            .resolve(source, at)
            .and_then(|declared| source.initializer(declared.at))
            .filter(|_| depth < 3);
        let is_index = source.spelling(at) == b"threadIdx"
            || value.as_ref().is_some_and(|value| value.len() == 3 && source.spelling(value.start) == b"threadIdx");
        let next = if source.spelling(at) == b"threadIdx" { at + 3 } else { at + 1 };
        let is_across = source.spelling(at) != b"threadIdx" || source.spelling(at + 2) == b"x";
        match source.kind(next) {
            _ if !is_index => value
                .filter(|value| value.len() <= 10 && !value.clone().any(|word| source.spelling(word) == b"blockIdx"))
                .and_then(|value| variation(pass, &value, depth + 1)),
            _ if !is_across => None,
            TokenKind::Punct(b'/' | b'<') if constant_after(next + 1) == Some(32) => Some(Varies::ByWarp),
            TokenKind::Punct(b'>') if source.is(next + 1, b'>') && constant_after(next + 2) == Some(5) => {
                Some(Varies::ByWarp)
            }
            TokenKind::Punct(b'>') if source.is(next + 1, b'=') && constant_after(next + 2) == Some(32) => {
                Some(Varies::ByWarp)
            }
            TokenKind::Punct(b'%' | b'&' | b'<')
                if constant_after(next + 1).is_some_and(|limit| (1..=32).contains(&limit)) =>
            {
                Some(Varies::ByLane)
            }
            _ => None,
        }
    })
}

pub fn check(pass: &mut Pass) {
    let (source, unit) = (pass.source, pass.unit);
    let to_hip = pass.options.target == Vendor::Hip;
    // By condition and function: the calls in its first branch and in its second.
    let mut meetings: FxHashMap<(usize, &[u8]), [Option<usize>; 2]> = FxHashMap::default();
    for at in unit.live_hits().map(|hit| hit.at) {
        match source.spelling(at) {
            b"volatile" => check_volatile(pass, at),
            b"__syncthreads" if to_hip => {
                let may_vary = |condition: &Tokens| condition.clone().any(|word| source.is_word(word));
                if source.conditions_around(at).any(|condition| {
                    may_vary(&condition.tokens) && variation(pass, &condition.tokens, 0) == Some(Varies::ByWarp)
                }) {
                    pass.report(&DIVERGENT_BARRIER, at, "this barrier is in a branch that only some warps take".into());
                }
            }
            b"atomicCAS" | b"atomicExch" | b"atomicAdd" if to_hip => check_spin(pass, at),
            name if to_hip && name.starts_with(b"__") && (name.ends_with(b"_sync") || name == b"__syncwarp") => {
                let mask = source
                    .call_arguments(at)
                    .map(|arguments| arguments.first().map_or(Some(-1), |mask| pass.constant(mask)));
                if let Some(condition) =
                    source.conditions_around(at).next().filter(|_| matches!(mask, Some(Some(-1 | 0xffff_ffff))))
                {
                    let calls = meetings.entry((condition.tokens.start, name)).or_default();
                    calls[usize::from(condition.is_else)] = Some(at);
                    if calls[0].is_some()
                        && condition.is_else
                        && variation(pass, &condition.tokens, 0) == Some(Varies::ByLane)
                    {
                        pass.report(
                            &DIVERGENT_SYNC,
                            at,
                            format!("this `{}` must meet the one in the other branch", source.shown(at)),
                        );
                    }
                }
            }
            _ => {}
        }
    }
}

/// Reports the loop whose condition holds `at`, if it does nothing but wait.
fn check_spin(pass: &mut Pass, at: usize) {
    let source = pass.source;
    let Some(open) = source
        .ancestors(at)
        .take_while(|&open| source.is(open, b'('))
        .last()
        .filter(|&open| source.spelling(before(open)) == b"while")
    else {
        return;
    };
    let after = source.skip(open);
    let does_nothing = |brace: usize| {
        source.is(brace + 1, b'}')
            || source.spelling(brace + 1).starts_with(b"__") && source.is(source.statement_end(brace + 1) + 1, b'}')
    };
    let is_idle = match source.opener(open.wrapping_sub(2)).filter(|&brace| source.spelling(before(brace)) == b"do") {
        Some(body) => does_nothing(body),
        None => {
            source.is(after, b';')
                || source.is(after, b'{') && does_nothing(after)
                || source.spelling(after) == b"__nanosleep"
        }
    };
    let picks_one_thread = |tokens: Tokens| {
        let is_first =
            tokens.clone().any(|at| source.is(at, b'=') && source.is(at + 1, b'=') && source.spelling(at + 2) == b"0")
                || source.is(tokens.start, b'!');
        is_first && variation(pass, &tokens, 0).is_none()
    };
    if is_idle
        && !source.conditions_around(open).any(|condition| !condition.is_else && picks_one_thread(condition.tokens))
    {
        pass.report(&SPIN_WAIT, open - 1, "this loop may wait for a lane of its own wavefront".into());
    }
}

fn check_volatile(pass: &mut Pass, keyword: usize) {
    let (source, unit) = (pass.source, pass.unit);
    let Some(name) = (keyword + 2..keyword + 7).find(|&at| source.is_word(at) && source.is_any(at + 1, b"=,;[)"))
    else {
        return;
    };
    let Some(visible) = source.declaration_at(name).and_then(|declared| declared.visible) else { return };
    let uses = unit.variables.occurrences(source, source.spelling(name));
    let uses = Vec::from_iter(
        uses[uses.partition_point(|&at| at <= name)..].iter().copied().take_while(|at| visible.contains(at)).take(200),
    );
    if !uses.first().is_some_and(|&at| source.is_in_function_with(at, &[b"__device__", b"__global__"])) {
        return;
    }
    if pass.options.target == Vendor::Hip {
        uses.iter().for_each(|&at| check_spin(pass, at));
    }
    let reads_neighbour = |&&at: &&usize| {
        let offset = source
            .closer(at + 1)
            .filter(|&close| source.is_any(close - 2, b"+-"))
            .and_then(|close| crate::syntax::integer(source.spelling(close - 1)));
        offset.is_some_and(|offset| offset <= 64 && offset.count_ones() == 1)
    };
    let steps = Vec::from_iter(uses.iter().filter(reads_neighbour));
    let is_unsynchronized = |pair: &&[&usize]| {
        let between = || (*pair[0]..*pair[1]).take(100);
        between().any(|at| source.is(at, b';'))
            && !between().any(|at| source.spelling(at).contains_str("sync"))
            && pair[1] - pair[0] < 100
    };
    if let Some(pair) = steps.windows(2).find(is_unsynchronized) {
        let finding = pass.report(
            &WARP_SYNCHRONOUS,
            *pair[0],
            "lanes read each other's memory with no barrier between the steps".into(),
        );
        finding.severity = Severity::Warning;
    }
}
