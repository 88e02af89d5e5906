//! Ports GPU source code from CUDA to HIP and back.
//!
//! ```
//! use gpuport::{Vendor, convert};
//!
//! let result = convert("copy.cpp", b"#include <cuda_runtime.h>\ncudaStream_t queue;\n", Vendor::Hip);
//! assert_eq!(result.text, b"#include <hip/hip_runtime.h>\nhipStream_t queue;\n");
//! assert!(result.diagnostics.is_empty());
//! ```

#![warn(missing_docs)]

mod analysis;
mod baseline;
mod build_files;
mod cli;
mod config;
mod detection;
mod diagnostic;
mod edit;
mod failure;
mod header;
mod language;
mod manual;
mod mapping;
mod options;
mod output;
mod paths;
mod port;
mod project;
mod ptx;
mod renaming;
mod report;
mod rules;
mod spelling;
mod support;
mod syntax;
mod tree;
mod vendor;
mod verify;

pub use cli::run;
pub use diagnostic::{Diagnostic, Severity};
pub use vendor::Vendor;

use options::Options;

/// The result of [`convert`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Conversion {
    /// The converted file.
    pub text: Vec<u8>,
    /// What is left to do, by line of `text`.
    pub diagnostics: Vec<Diagnostic>,
}

/// Converts one file on its own, with no support headers.
///
/// `name` labels the diagnostics, and its extension tells the language.
pub fn convert(name: &str, text: &[u8], target: Vendor) -> Conversion {
    let options = Options { support: options::Support::None, ..Options::new(target) };
    project::convert_alone(name, text, &options)
}
