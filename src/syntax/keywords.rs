//! The views tell these identifiers from names.

use crate::table::names::{KEYWORDS, QUALIFIERS};

/// This accepts the keywords that can stand before a name without being its type.
pub fn is_keyword(ident: &[u8]) -> bool {
    KEYWORDS.has(ident) || is_qualifier(ident)
}

pub(super) fn is_qualifier(ident: &[u8]) -> bool {
    QUALIFIERS.has(ident)
}

/// An attribute is an identifier like `__global__` or `__launch_bounds__`, which standard C++ has no place for.
pub fn is_attribute(ident: &[u8]) -> bool {
    ident.len() > 4 && ident.starts_with(b"__") && ident.ends_with(b"__") && ident[2].is_ascii_lowercase()
}
