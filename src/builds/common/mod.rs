//! What the readers of all kinds of build file share.

pub mod flags;
mod porter;
mod surroundings;
pub mod words;

pub use porter::Porter;
pub use surroundings::Surroundings;
