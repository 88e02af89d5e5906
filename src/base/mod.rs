//! What every layer speaks of: vendors, edits, diagnostics and paths. It knows nothing of C++ or of the table.

pub mod diagnostic;
pub mod edit;
pub mod failure;
pub mod general_lints;
pub mod generated;
pub mod language;
pub mod lint;
pub mod paths;
pub mod spelling;
pub mod text;
pub mod unreadable;
pub mod vendor;

pub use diagnostic::{Diagnostic, Finding};
pub use language::Language;
pub use lint::{Concern, Lint, Severity};
pub use vendor::Vendor;
