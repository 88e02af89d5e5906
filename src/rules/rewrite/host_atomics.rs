//! Atomics that the bus to the host doesn't carry become loops of compare-and-swap, where kernels may get its memory.
//!
//! ```cuda
//! __managed__ int best;
//! __global__ void offer(int value) { atomicMax(&best, value); }
//! ```
//! ```hip
//! #include "gpuport/host_atomics.h"
//! __managed__ int best;
//! __global__ void offer(int value) { atomicMax(&best, value); }
//! ```

use crate::base::{Concern, Language, Lint, Severity, Vendor};
use crate::model::project::{Fact, Project};
use crate::model::{Goal, SourceFile};
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::Token;
use crate::table::names::{HOST_VISIBLE_MEMORY, LOCAL_ATOMICS, PINNED_ALLOCATORS};
use crate::table::support::HOST_ATOMICS;
use rustc_hash::FxHashSet;

pub static RULE: Rule = Rule::new(Phase::Structure, &[Trigger::Identifier(&LOCAL_ATOMICS, require)])
    .to(Vendor::Hip)
    .reports(&[&HOST_MEMORY_ATOMIC])
    .needs(&[&HOST_MEMORY]);

/// The file's kernels may be given managed or pinned memory. Memory from a translation unit with no kernels may go to
/// any kernel of the tree, and other memory stays in its program.
static HOST_MEMORY: Fact<bool> = Fact::new(shares_host_memory, |Project { files, graph, roles, .. }, shares| {
    let shares = graph.gather(shares.iter().map(|it| **it).collect());
    let units = || (0..files.len()).filter(|&file| shares[file] && graph.includers[file].is_empty());
    let programs = FxHashSet::from_iter(units().map(|file| &files[file].program));
    let is_anywhere = units().any(|file| !roles[file].sees_device_code && files[file].language != Language::Header);
    graph.spread(files.iter().map(|file| is_anywhere || programs.contains(&file.program)).collect())
});

static HOST_MEMORY_ATOMIC: Lint = Lint {
    name: "host-memory-atomic",
    severity: Severity::Note,
    concern: Concern::Conversion,
    help: "if this is slow, keep what it changes in device memory",
    explanation: "PCIe carries only atomic sums, exchanges and compare-and-swaps. On managed or pinned memory, \
        `atomicMax`, `atomicMin`, `atomicAnd`, `atomicOr`, `atomicXor`, `atomicInc` and `atomicDec` can silently do nothing \
        on an AMD GPU. In a program that has such memory they become loops of compare-and-swap, except on shared memory.",
    example: Some((
        Vendor::Hip,
        "__managed__ int best;\n__global__ void offer(int value) { atomicMax(&best, value); }",
    )),
};

fn require<'a>(pass: &mut Pass<'a, '_>, name: Token<'a>) {
    let is_needed = (HOST_MEMORY.holds(&pass.model.context.role) || pass.model.context.surroundings.is_one_unit)
        && name.is_called()
        && pass.file.is_active(name.at);
    if is_needed
        && !pass.has_required(HOST_ATOMICS)
        && pass.require(HOST_ATOMICS, name, "an atomic on the host's memory")
    {
        pass.report(
            &HOST_MEMORY_ATOMIC,
            name,
            format!("`{}` is now a loop, since it may get the host's memory", name.shown()),
        );
    }
}

/// This holds if the file has host memory that kernels reach. Most pinned memory is only copied from.
fn shares_host_memory(file: &SourceFile, _: &Goal) -> bool {
    const MOST_LAUNCHES: usize = 256;
    let is_launched = |allocator: Token| {
        let pointer = allocator.first_argument().and_then(|address| address.identifiers().last());
        let mut launches = file.launch_openers().take(MOST_LAUNCHES).filter_map(|open| open.launch()?.arguments());
        pointer.is_some_and(|pointer| launches.any(|arguments| arguments.has_identifier(&pointer.shown())))
    };
    let mut pinned = file.live_uses().filter(|used| PINNED_ALLOCATORS.has(used.name())).take(MOST_LAUNCHES);
    file.live_uses().any(|used| HOST_VISIBLE_MEMORY.has(used.name())) || pinned.any(|used| is_launched(used.token))
}
