//! These types describe where a file's threads wait for each other, and what lets each wait end.

use super::name::Key;
use crate::syntax::Tokens;
use rustc_hash::FxHashSet;

#[derive(Clone, PartialEq)]
pub enum Remedy {
    /// Nothing in the kernel ends the wait, so another block, kernel or processor does.
    NoneNeeded,
    /// The lanes finish this statement, whichever way they take through it, before any goes on. It may be empty.
    Converge(Tokens),
    /// The lanes run these statements one after the other.
    InTurn(Tokens),
    /// A lane that would wait in one of the loops lets the others go on, and then starts the region again.
    /// Each loop comes with its test, and with whether a statement can follow it.
    Retry { region: Tokens, loops: Vec<(Tokens, Tokens, bool)> },
    /// Each warp of the kernel gets a wavefront. A test that may divide a warp is checked as it runs.
    WavePerWarp { guarded: Option<Tokens> },
    /// No remedy exists, since lanes of one warp wait for each other in a way that can't be rewritten.
    LanesWait,
    /// No remedy exists, since lanes of one warp reach different barriers.
    DividedWarp,
}

#[derive(Clone, PartialEq)]
pub struct Wait {
    pub at: usize,
    pub remedy: Remedy,
}

/// This holds what the waits of a whole tree ask of one file.
#[derive(Default)]
pub struct Waiting {
    pub waits: Vec<Wait>,
    /// The file's kernels that start at these tokens get a wavefront for each warp.
    pub kernels: Vec<usize>,
    /// The functions that start at these tokens read the indices, and such a kernel may call them.
    pub helpers: Vec<usize>,
    /// The file mentions these names of such kernels, which may be in any file.
    pub mentioned: FxHashSet<Key>,
}
