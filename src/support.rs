//! The support headers, which are embedded from `support/`.

use std::collections::BTreeMap;

/// Where they are written, under a tree's root.
pub const FOLDER: &str = "gpuport";

/// How every file that gpuport writes begins. Such files are never converted.
pub const MARKER: &str = "// Written by gpuport";

static HEADERS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/support.rs"));

pub fn is_generated(text: &[u8]) -> bool {
    text[crate::syntax::bom_length(text)..].starts_with(MARKER.as_bytes())
}

fn text_of(name: &str) -> Option<(&'static str, &'static str)> {
    HEADERS.iter().copied().find(|&(known, _)| known == name)
}

/// The header that a line of a support header includes, if it is another of them.
pub fn included_by(line: &str) -> Option<&str> {
    line.strip_prefix("#include \"")?.strip_suffix(".h\"")
}

/// The named headers and all that they include, each with its text.
pub fn with_dependencies<'a>(names: impl IntoIterator<Item = &'a str>) -> BTreeMap<&'static str, &'static str> {
    let mut pending: Vec<_> = names.into_iter().filter_map(text_of).collect();
    let mut found = BTreeMap::new();
    while let Some((name, text)) = pending.pop() {
        if found.insert(name, text).is_none() {
            pending.extend(text.lines().filter_map(included_by).filter_map(text_of));
        }
    }
    found
}

/// A header as it is written into a tree.
pub fn file_text(text: &str) -> String {
    format!("{MARKER}. You may edit it, and use it under any licence.\n{text}")
}
