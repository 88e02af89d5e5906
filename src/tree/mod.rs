//! This layer works on a whole tree on disk. It reads the configuration, finds the files, converts them in batches,
//! undoes runs and compiles. It leaves diagnostics and summaries for the layers above to print.

pub mod baseline;
pub mod build;
pub mod build_files;
pub mod check;
mod compile;
pub mod config;
pub mod detection;
mod foreign;
pub mod header_names;
mod left_alone;
mod listing;
pub mod output;
pub mod port;
pub mod renaming;
pub mod run;
pub mod skipped;
mod support;
pub mod toolkit;
pub mod trees;
mod unconverted;
pub mod untracked;
pub mod verify;
pub mod walk;
