//! This rule handles locks, spins on a flag and barriers at which threads of one wavefront wait for each other.
//!
//! ```cuda
//! __device__ void add(int *lock, int *total) { while (atomicCAS(lock, 0, 1)) {} *total += 1; atomicExch(lock, 0); }
//! ```
//! ```hip
//! __device__ void add(int *lock, int *total) { GPUPORT_IN_TURN { while (atomicCAS(lock, 0, 1)) {} *total += 1; atomicExch(lock, 0); } }
//! ```

use crate::base::{Concern, Lint, Severity, Vendor};
use crate::model::{Remedy, Wait, Warp};
use crate::rules::common::{MOST_USES, Pass, Phase, Rule, Step, Trigger, code};
use crate::syntax::Tokens;
use crate::table::support::{Helper, WAITS, WAVE_PER_WARP};

pub static RULE: Rule = Rule::new(Phase::Structure, &[Trigger::Role(|role| role.has_waits, convert_all)])
    .to(Vendor::Hip)
    .reports(&[&DIVERGENT_BARRIER, &SPIN_WAIT, &WAITING_THREADS]);

const CONVERGE: Helper = WAITS.helper("GPUPORT_CONVERGE");
const IN_TURN: Helper = WAITS.helper("GPUPORT_IN_TURN");
const UNTIL_DONE: Helper = WAITS.helper("GPUPORT_UNTIL_DONE");
const FOR_NOW: Helper = WAITS.helper("GPUPORT_FOR_NOW");
const TRY_LATER: Helper = WAITS.helper("GPUPORT_TRY_LATER");
const WHOLE_WARPS: Helper = WAVE_PER_WARP.helper("GPUPORT_WHOLE_WARPS");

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
            if code(&(0..statement.start))
                .tokens()
                .rfind(|it| !it.is_any(b";"))
                .is_some_and(|it| it.reads(CONVERGE.name)) =>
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
            let test = guarded.as_ref().map(code).filter(|test| !test.first().reads(WHOLE_WARPS.name));
            if let Some(test) = test.filter(|_| rewrite.require(WAVE_PER_WARP, WHAT)) {
                rewrite.call(WHOLE_WARPS, test);
            }
            "warps wait for each other here, so each gets a wavefront of its own"
        }
        _ if !rewrite.require(WAITS, WHAT) => return pass.emit(rewrite),
        Remedy::Converge(statement) => {
            if statement.is_empty() {
                rewrite.insert_before(source.token(statement.start), code![CONVERGE, "; "]);
            } else {
                rewrite.prefix(code(statement), code![CONVERGE, " "]);
            }
            "lanes that have something to write for this wait now do so before the others go on"
        }
        Remedy::InTurn(region) => {
            rewrite.steps.push(Step::Block(code(region), IN_TURN));
            "the lanes of a wavefront now take this lock in turn"
        }
        Remedy::Retry { region, loops } => {
            rewrite.steps.push(Step::Block(code(region), UNTIL_DONE));
            for (spin, test, is_listed) in loops {
                rewrite.call(FOR_NOW, code(test));
                let (open, close) = if *is_listed { ("", ";") } else { ("{ ", "; }") };
                rewrite.wrap(code(spin), open, code![" ", TRY_LATER, close]);
            }
            "a lane that waits here now lets the others of its wavefront go on"
        }
    };
    if pass.goal.has_helpers {
        rewrite.report(&WAITING_THREADS, note.into());
    }
    pass.emit(rewrite);
}
