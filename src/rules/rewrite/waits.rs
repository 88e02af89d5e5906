//! Locks, spins on a flag and barriers at which threads of one wavefront wait for each other.
//!
//! ```cuda
//! __device__ void add(int *lock, int *total) { while (atomicCAS(lock, 0, 1)) {} *total += 1; atomicExch(lock, 0); }
//! ```
//! ```hip
//! __device__ void add(int *lock, int *total) { GPUPORT_IN_TURN { while (atomicCAS(lock, 0, 1)) {} *total += 1; atomicExch(lock, 0); } }
//! ```

use crate::base::{Concern, Lint, Severity, Vendor};
use crate::model::Warp;
use crate::model::remedies::{Remedy, Wait};
use crate::rules::common::{MOST_USES, Pass, Phase, Rewrite, Rule, Trigger};
use crate::syntax::{TokenRange, Tokens};

pub static RULE: Rule = Rule::new(Phase::Structure, &[Trigger::Role(|role| role.has_waits, convert_all)])
    .to(Vendor::Hip)
    .reports(&[&DIVERGENT_BARRIER, &SPIN_WAIT, &WAITING_THREADS]);

static WAITING_THREADS: Lint = Lint {
    name: "waiting-threads",
    severity: Severity::Note,
    concern: Concern::Conversion,
    help: "for speed, let one thread of a block wait, or give each role whole groups of 64 threads",
    explanation: "Threads wait here for others. A wavefront runs one branch at a time, so gpuport rewrites a wait that a \
        thread of the same wavefront may end. The note says how. The results are the same, and the code is slower.",
    example: Some((
        Vendor::Hip,
        "__device__ void add(int *lock, int *total) {\n  while (atomicCAS(lock, 0, 1)) {}\n  *total += 1;\n  atomicExch(lock, 0);\n}",
    )),
};

static SPIN_WAIT: Lint = Lint {
    name: "spin-wait",
    severity: Severity::Error,
    concern: Concern::Target,
    help: "try once in each round of one loop, and do the work and the release in that round: `for (;;) if (try_lock()) { \
        ...; unlock(); break; }`; then convert again, which keeps the compiler from moving them out",
    explanation: "The lanes of a wavefront leave a loop together, so a lane that waits here for another of its warp waits \
        for ever. gpuport rewrites such waits where the statements up to the release can be a block of their own.",
    example: Some((
        Vendor::Hip,
        "__global__ void solve(volatile int *done, const int *needs) {\n  for (int i = 0; i < 4; i++)\n    while (!done[needs[threadIdx.x * 4 + i]]) {}\n  done[threadIdx.x] = 1;\n}",
    )),
};

static DIVERGENT_BARRIER: Lint = Lint {
    name: "divergent-barrier",
    severity: Severity::Error,
    concern: Concern::Target,
    help: "move the barrier out of the branch, so that every thread reaches the same one",
    explanation: "Lanes of one warp take different branches, and reach a barrier in each. A wavefront runs the branches \
        one after the other, so the first passes its barrier before the second has started. Where whole warps take each \
        branch, gpuport gives each warp a wavefront instead, except with `--warp native`.",
    example: Some((
        Vendor::Hip,
        "__global__ void k(int *p) {\n  if (threadIdx.x % 2) { p[0] = 1; __syncthreads(); }\n  else { __syncthreads(); p[1] = p[0]; }\n}",
    )),
};

const WHAT: &str = "a wait for a thread of the same wavefront";

fn convert_all(pass: &mut Pass) {
    let waits = pass.model.context.waiting.map_or(&[][..], |waiting| &waiting.waits);
    for (index, wait) in waits.iter().enumerate() {
        let is_repeated = matches!(wait.remedy, Remedy::Converge(_))
            && waits[..index].iter().rev().take(MOST_USES).any(|it| it.remedy == wait.remedy);
        if !is_repeated {
            convert(pass, wait);
        }
    }
}

fn convert(pass: &mut Pass, Wait { at, remedy }: &Wait) {
    let source = pass.model.source;
    let (token, code) = (source.token(*at), |tokens: &Tokens| source.slice(tokens.clone()));
    let mut rewrite = pass.reshape(token, WHAT);
    let note = match remedy {
        Remedy::Converge(statement)
            if source.token(statement.start - 1 - usize::from(statement.is_empty())).reads("GPUPORT_CONVERGE") =>
        {
            return;
        }
        Remedy::LanesWait => {
            pass.report(&SPIN_WAIT, token, "this may wait for a lane of its own warp".into());
            return;
        }
        Remedy::DividedWarp => {
            pass.report(&DIVERGENT_BARRIER, token, "lanes of one warp reach this barrier and another".into());
            return;
        }
        Remedy::WavePerWarp { .. } if pass.model.warp() == Warp::Native => {
            let message = "this waits for another warp of its wavefront".into();
            return pass.report(&DIVERGENT_BARRIER, token, message).help =
                "give each role whole wavefronts, or keep warps of 32 lanes".into();
        }
        Remedy::NoneNeeded => {
            let message = "nothing in this kernel ends this wait, so it stays as it is".into();
            return pass.report(&WAITING_THREADS, token, message).help =
                "see that no thread of the same block is to end it".into();
        }
        Remedy::WavePerWarp { guarded } => {
            let test = guarded.as_ref().map(code).filter(|test| !test.first().reads("GPUPORT_WHOLE_WARPS"));
            if let Some(test) = test.filter(|_| rewrite.require("wave_per_warp", WHAT)) {
                rewrite.wrap(test, "GPUPORT_WHOLE_WARPS(", ")");
            }
            "warps wait for each other here, so each gets a wavefront of its own"
        }
        _ if !rewrite.require("waits", WHAT) => return pass.emit(rewrite),
        Remedy::Converge(statement) => {
            if statement.is_empty() {
                rewrite.insert_before(source.token(statement.start), "GPUPORT_CONVERGE; ");
            } else {
                rewrite.prefix(code(statement), "GPUPORT_CONVERGE ");
            }
            "lanes that have something to write for this wait now do so before the others go on"
        }
        Remedy::InTurn(region) => {
            enclose(&mut rewrite, code(region), "GPUPORT_IN_TURN");
            "the lanes of a wavefront now take this lock in turn"
        }
        Remedy::Retry { region, loops } => {
            enclose(&mut rewrite, code(region), "GPUPORT_UNTIL_DONE");
            for (spin, test, is_listed) in loops {
                rewrite.wrap(code(test), "GPUPORT_FOR_NOW(", ")");
                let (before, after) =
                    if *is_listed { ("", " GPUPORT_TRY_LATER;") } else { ("{ ", " GPUPORT_TRY_LATER; }") };
                rewrite.wrap(code(spin), before, after);
            }
            "a lane that waits here now lets the others of its wavefront go on"
        }
    };
    if pass.goal.has_helpers {
        rewrite.report(&WAITING_THREADS, note.into());
    }
    pass.emit(rewrite);
}

fn enclose<'a>(rewrite: &mut Rewrite<'a>, statements: TokenRange<'a>, head: &str) {
    rewrite.steps.push(crate::rules::Step::Block(statements, head.into()));
}
