//! This module reports the files that gpuport can't convert and leaves as they are.

use super::diagnostic::Finding;
use super::general_lints::{INTERNAL_ERROR, UNREADABLE_FILE};

pub const LARGEST_FILE: usize = 256 << 20;

pub fn check(text: &[u8]) -> Option<Finding> {
    let start = &text[..text.len().min(1024)];
    let (message, help) = if text.len() > LARGEST_FILE {
        (format!("the file is over the limit of {} MiB", LARGEST_FILE >> 20), Some("split the file, or exclude it"))
    } else if start.starts_with(b"\xFF\xFE") || start.starts_with(b"\xFE\xFF") {
        ("the file is in UTF-16, and was not converted".into(), None)
    } else if start.contains(&0) {
        ("the file has NUL bytes, as in UTF-16 or a binary file, and was not converted".into(), None)
    } else {
        return None;
    };
    let mut finding = Finding::new(&UNREADABLE_FILE, 0..0, message);
    finding.help(help);
    Some(finding)
}

pub fn internal_error() -> Finding {
    Finding::new(&INTERNAL_ERROR, 0..0, "gpuport failed on this file, and did not convert it".into())
}
