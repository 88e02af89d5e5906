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

mod base;
mod builds;
mod cli;
mod lower;
mod model;
mod report;
mod rules;
mod syntax;
mod table;
mod tree;

pub use base::{Diagnostic, Severity, Vendor};
pub use cli::run;

use lower::options::{self, Options};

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
    model::project::convert_alone(name, text, &options)
}
