//! What rules are made of, and what several of them share.

pub mod adapters;
pub mod lints;
mod pass;
pub mod rename;
mod rewrite;
mod rule;

pub use pass::{Pass, Report, Sink};
pub use rewrite::{Intent, Rewrite, Step};
pub use rule::{Phase, Rule, Wake};

/// How far a variable is followed, which keeps time linear.
pub const MOST_USES: usize = 64;
