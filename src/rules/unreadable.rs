//! Files that gpuport leaves as they are.

use super::Rule;
use crate::base::Severity;
use crate::base::diagnostic::Finding;

pub static UNREADABLE_FILE: Rule = Rule {
    name: "unreadable-file",
    severity: Severity::Error,
    help: "save the file as UTF-8, or exclude it",
    explanation: "gpuport reads any encoding in which ASCII stands for itself, up to 256 MiB a file. A file in UTF-16 or \
        UTF-32, a binary file and a larger file stay as they are.",
    example: None,
};

pub static INTERNAL_ERROR: Rule = Rule {
    name: "internal-error",
    severity: Severity::Error,
    help: "convert this file by hand, and please report the fault with the code at this line",
    explanation: "gpuport met a fault of its own in this file. It left the file as it was, and went on with the others.",
    example: None,
};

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

pub fn internal_error(offset: usize) -> Finding {
    Finding::new(&INTERNAL_ERROR, offset..offset, "gpuport failed on this file, and did not convert it".into())
}
