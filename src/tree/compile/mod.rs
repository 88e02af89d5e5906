//! These modules work with a real compiler. `gpuport run`, `convert --build` and `verify` share them.

pub mod in_tree;
pub mod naming;
pub mod process;
pub mod repairs;
pub mod shortages;
pub mod version;
