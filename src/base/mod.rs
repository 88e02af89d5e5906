//! Every layer uses these vendors, edits, diagnostics and paths. This one knows nothing of C++ or of the table.

mod diagnostic;
mod edit;
mod failure;
pub mod general_lints;
pub mod generated;
mod language;
mod lint;
mod paths;
mod spelling;
pub mod text;
pub mod unreadable;
mod vendor;

pub use diagnostic::{Diagnostic, Excerpt, Finding, locate, printable};
pub use edit::{Edit, Edits, apply_within};
pub use failure::{Failure, OnFile, Result, refuse};
pub use language::{BuildSystem, EXTENSIONS, Language, renamed};
pub use lint::{Concern, Level, Lint, Severity};
pub use paths::{as_argument, common_ancestor, nearest_first, normalize, relative, with_slashes};
pub use spelling::{is_identifier, map_identifiers, near_names, shortened, suggestion};
pub use text::{bom_length, counted, is_identifier_byte, line_span, line_starts, newline};
pub use vendor::{Vendor, parse_arch};
