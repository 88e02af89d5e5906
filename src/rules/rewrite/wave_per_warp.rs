//! A kernel whose warps wait for each other is launched with twice the threads, so that each warp has a wavefront.
//!
//! ```cuda
//! __global__ void swap(int *p) { if (threadIdx.x < 32) __syncthreads(); else __syncthreads(); }
//! void run(int *p) { swap<<<1, 64>>>(p); }
//! ```
//! ```hip
//! __global__ void swap(int *p) { GPUPORT_WAVE_PER_WARP; if (threadIdx.x < 32) __syncthreads(); else __syncthreads(); }
//! void run(int *p) { swap<<<1, GPUPORT_WAVE_PER_WARP_BLOCK(64)>>>(p); }
//! ```

use crate::base::{Concern, Lint, Severity, Vendor};
use crate::model::{Effects, Warp, key};
use crate::rules::common::{MOST_USES, Pass, Phase, Rewrite, Rule, Step, Trigger, code};
use crate::syntax::{Expr, Form, Scope, Token, Variable};
use crate::table::names::{KERNEL_QUERIES, LAUNCHING_FUNCTIONS, Names, OCCUPANCY_FUNCTIONS};
use crate::table::support::{self, Helper};

pub static RULE: Rule = Rule::new(
    Phase::Structure,
    &[
        Trigger::Role(|role| role.has_waits, convert_all),
        Trigger::Name(&Names::new(&["__launch_bounds__"]), |pass, used| double_bound(pass, used.token)),
    ],
)
.to(Vendor::Hip)
.reports(&[&WAVE_PER_WARP]);

const START: Helper = support::WAVE_PER_WARP.helper("GPUPORT_WAVE_PER_WARP");
const BLOCK: Helper = support::WAVE_PER_WARP.helper("GPUPORT_WAVE_PER_WARP_BLOCK");
const INDICES: Helper = support::WAVE_PER_WARP.helper("GPUPORT_WAVE_PER_WARP_INDICES");
const SCOPE: Helper = support::WAVE_PER_WARP.helper("GPUPORT_WAVE_PER_WARP_SCOPE");
const THREADS: Helper = support::WAVE_PER_WARP.helper("GPUPORT_WAVE_PER_WARP_THREADS");

static WAVE_PER_WARP: Lint = Lint {
    name: "wave-per-warp",
    severity: Severity::Error,
    concern: Concern::Conversion,
    help: "write its block's size as `GPUPORT_WAVE_PER_WARP_BLOCK(size)` wherever it is launched, and ignore this rule here",
    explanation: "A kernel whose warps wait for each other gets a wavefront for each warp, and so is launched with twice \
        the threads. That allows blocks of 512 threads at most, and no algorithm of CUB's for a block. gpuport must also \
        see each launch. One that it has missed stops the program with a message.",
    example: Some((
        Vendor::Hip,
        "__global__ void swap() { if (threadIdx.x < 32) __syncthreads(); else __syncthreads(); }\nvoid run() { swap<<<1, 1024>>>(); }",
    )),
};

const WHAT: &str = "a kernel whose warps wait for each other";
const MOST_THREADS: i64 = 512;

fn edit<'a>(pass: &mut Pass<'a, '_>, token: Token<'a>, change: impl FnOnce(&mut Rewrite<'a>)) {
    let mut rewrite = pass.reshape(token, WHAT);
    if rewrite.require(START.header, WHAT) {
        change(&mut rewrite);
    }
    pass.emit(rewrite);
}

fn convert_all(pass: &mut Pass) {
    let (model, file) = (pass.model, pass.file);
    let Some(waiting) = model.context.waiting.filter(|_| model.warp() == Warp::Cuda) else { return };
    for start in waiting.kernels.iter().map(|&at| file.source.token(at)) {
        add_first(pass, start, START);
        let routine = model.context.calls.at(model.context.file, start.at).map(|it| &model.context.calls.routines[it]);
        if routine.is_some_and(|it| it.effects.has(Effects::BLOCK_ALGORITHM)) {
            let message =
                "this kernel's warps wait for each other, and it uses an algorithm of CUB's for a block".into();
            pass.report(&WAVE_PER_WARP, start, message).help =
                "use CUB's algorithms for warps, or give each role whole groups of 64 threads".into();
        }
    }
    waiting.helpers.iter().for_each(|&start| map_indices(pass, file.source.token(start)));
    let names = file
        .source
        .identifiers()
        .filter(|_| !waiting.mentioned.is_empty())
        .filter(|(_, ident)| waiting.mentioned.contains(&key(ident)));
    for name in
        names.map(|(at, _)| file.source.token(at)).filter(|name| file.is_active(name.at) && !name.is_member_access())
    {
        let is_local = file.resolve(name).is_some_and(|declaration| declaration.local_scope.is_some());
        let is_declared = name.scope() != Scope::Code
            && name.statement().first().specified_function().is_some_and(|it| it.name == name);
        if !is_local && !is_declared {
            convert_use(pass, name, true);
        }
    }
}

fn add_first<'a>(pass: &mut Pass<'a, '_>, brace: Token<'a>, statement: Helper) {
    if !brace.contents().is_some_and(|code| code.first().reads(statement.name)) {
        edit(pass, brace, |rewrite| rewrite.steps.push(Step::FirstStatement(brace, statement)));
    }
}

/// A `using` declaration serves a function's body. Anywhere else, each index gets its namespace.
fn map_indices<'a>(pass: &mut Pass<'a, '_>, start: Token<'a>) {
    let Some(body) = pass.file.body_at(start).filter(|_| pass.file.is_live(start)) else { return };
    let is_function = !body.is_macro && pass.model.space(start).device;
    if is_function {
        add_first(pass, start, INDICES);
    }
    let rest = pass.model.source.slice(if is_function { body.head.clone() } else { body.whole() });
    for index in rest
        .tokens()
        .filter(|ident| matches!(ident.spelling(), b"threadIdx" | b"blockDim") && !ident.previous().reads(SCOPE.name))
    {
        if pass.model.space(index).device && pass.file.resolve(index).is_none() {
            edit(pass, index, |rewrite| rewrite.insert_before(index, code![SCOPE, " "]));
        }
    }
}

fn convert_use<'a>(pass: &mut Pass<'a, '_>, name: Token<'a>, follows_alias: bool) {
    let is_ignored = |callee: &Token| callee.is_any(b"()") || callee.is_any(b">") || callee.reads("HIP_KERNEL_NAME");
    let callee = name
        .enclosing_calls()
        .find(|callee| !is_ignored(callee) && !callee.is_any(b",="))
        .filter(|it| it.is_identifier());
    let third = || callee?.arguments()?.get(2).copied();
    let is_deduced = |it: &Variable| {
        it.r#type.is_some_and(|of| of.tokens().text() == b"auto")
            && it.value.is_some_and(|value| !value.descendants().any(|part| matches!(part.form(), Form::Call { .. })))
    };
    let alias = name.statement().first().variables().into_iter().find(is_deduced).map(|it| it.name);
    if let Some(launch) = name.launch_of_kernel() {
        spread(pass, name, launch.configuration().split().get(1).copied());
    } else if callee.is_some_and(|it| LAUNCHING_FUNCTIONS.has(it.spelling())) {
        spread(pass, name, third());
    } else if let Some(threads) = third().filter(|_| callee.is_some_and(|it| OCCUPANCY_FUNCTIONS.has(it.spelling()))) {
        double(pass, threads);
    } else if let Some(alias) = alias.filter(|_| follows_alias) {
        let file = pass.file;
        let is_same = |later: &Token| file.resolve(*later).is_some_and(|declaration| declaration.at == alias.at);
        file.later_occurrences(alias).take(MOST_USES).filter(is_same).for_each(|later| convert_use(pass, later, false));
    } else if !callee.is_some_and(|it| KERNEL_QUERIES.has(it.spelling())) {
        spread(pass, name, None);
    }
}

fn spread<'a>(pass: &mut Pass<'a, '_>, name: Token<'a>, block: Option<Expr<'a>>) {
    let outermost = name.enclosing_calls().last().unwrap_or(name);
    if outermost.statement().has_identifier(BLOCK.name) {
        return;
    }
    let calls = pass.model.context.calls;
    let mut overloads =
        pass.model.context.closure.routines(key(name.spelling())).map(|routine| &calls.routines[routine]);
    let is_mixed = overloads.any(|it| it.space.is_kernel && !it.effects.has(Effects::WARPS_WAIT));
    let Some(block) = block.filter(|block| !is_mixed && !block.tokens().any(Token::is_variadic)) else {
        let message =
            format!("the warps of `{}` wait for each other, and gpuport can't see its launch here", name.shown());
        pass.report(&WAVE_PER_WARP, name, message);
        return;
    };
    let sizes = block.first().arguments().filter(|_| block.first().reads("dim3")).unwrap_or(vec![block]);
    let threads = sizes.into_iter().try_fold(1i64, |all, size| all.checked_mul(pass.file.first_value(size)?));
    if let Some(threads) = threads.filter(|&threads| threads > MOST_THREADS) {
        let message =
            format!("the warps of `{}` wait for each other, and its blocks have {threads} threads", name.shown());
        pass.report(&WAVE_PER_WARP, block.first(), message).help =
            format!("launch {MOST_THREADS} at most, or give each role whole groups of 64 threads");
    }
    edit(pass, name, |rewrite| rewrite.call(BLOCK, *block));
}

fn double<'a>(pass: &mut Pass<'a, '_>, threads: Expr<'a>) {
    if !threads.first().reads(THREADS.name) {
        edit(pass, threads.first(), |rewrite| rewrite.call(THREADS, *threads));
    }
}

fn double_bound<'a>(pass: &mut Pass<'a, '_>, bound: Token<'a>) {
    let (context, head) = (pass.model.context, bound.statement().first().specified_function());
    let mut kernels = head.into_iter().flat_map(|head| context.closure.routines(key(head.name.spelling())));
    let is_spread = kernels.any(|it| {
        context.calls.routines[it].space.is_kernel && context.calls.routines[it].effects.has(Effects::WARPS_WAIT)
    });
    if let Some(threads) = bound.first_argument().filter(|_| is_spread && pass.model.warp() == Warp::Cuda) {
        double(pass, threads);
    }
}
