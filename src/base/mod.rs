//! What every layer speaks of: vendors, edits, diagnostics and paths. It knows nothing of C++ or of the table.

pub mod diagnostic;
pub mod edit;
pub mod failure;
pub mod language;
pub mod paths;
pub mod spelling;
pub mod vendor;

pub use diagnostic::{Diagnostic, Severity};
pub use vendor::Vendor;
