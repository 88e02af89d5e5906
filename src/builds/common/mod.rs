//! The readers of all kinds of build file share this code.

pub mod flags;
mod grammar;
mod porter;
mod surroundings;
pub mod words;

pub use grammar::Grammar;
pub use porter::Porter;
pub use surroundings::Surroundings;
