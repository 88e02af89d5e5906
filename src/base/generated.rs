//! This module recognises the files that gpuport writes.

use super::text::bom_length;

/// The support files are written to this folder, under a tree's root.
pub const FOLDER: &str = "gpuport";

/// Every file that gpuport writes begins like this. Such files are never converted.
pub const MARKER: &str = "// Written by gpuport";

pub fn is_generated(text: &[u8]) -> bool {
    let text = &text[bom_length(text)..];
    text.starts_with(MARKER.as_bytes())
        || text.strip_prefix(b"#").is_some_and(|rest| rest.starts_with(&MARKER.as_bytes()[2..]))
}

/// A stand-in toolkit's headers have the vendor's names, and are none of the project's.
pub fn is_toolkit(folder: &std::path::Path) -> bool {
    folder.as_os_str().as_encoded_bytes().ends_with(b"toolkit") && folder.ends_with("gpuport/toolkit")
}

/// The comparison ignores line ends, since git may have changed those.
pub fn holds(file: &[u8], text: &str) -> bool {
    bstr::ByteSlice::replace(file, "\r\n", "\n") == text.as_bytes()
}

/// A merge has left its markers in the file, so nothing in it is anyone's edit to keep.
pub fn has_conflict(file: &[u8]) -> bool {
    bstr::ByteSlice::lines(file).any(|line| line.starts_with(b"<<<<<<< "))
}
