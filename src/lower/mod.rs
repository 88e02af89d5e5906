//! Rewrites become text here, for one vendor, neutral names or a header. Only this layer knows the output.
//! It works on one file's bytes, and never looks at the disk.

mod analysis;
mod constructs;
pub mod for_compiler;
pub mod header;
pub mod modes;
mod options;
#[cfg(test)]
mod row_tests;
mod silencing;
pub mod text;
pub mod toolkit;

pub use analysis::{Analysis, Conversion, analyze, analyze_alone, attempt, convert_alone};
pub use options::{Options, Support};
pub use silencing::apply_comments;
