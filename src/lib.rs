//! gpuport ports GPU source code from CUDA to HIP and back.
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
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod lower;
mod model;
mod report;
mod rules;
mod syntax;
mod table;
mod tree;

pub use base::{Diagnostic, Severity, Vendor};
pub use cli::run;
pub use lower::Conversion;

use lower::{Options, Support};

/// This converts one file on its own, with no support headers.
///
/// `name` labels the diagnostics, and its extension tells the language.
pub fn convert(name: &str, text: &[u8], target: Vendor) -> Conversion {
    lower::convert_alone(name, text, &Options::new(target).with_support(Support::None))
}
