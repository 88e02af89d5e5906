//! What the readers of all kinds of build file share.

pub mod flags;
pub mod porter;
pub mod words;
