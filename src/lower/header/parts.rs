//! A library's neutral names stand in a header of their own, like `gpu_compat_blas.h`, once a source includes that.
//! A part is known by the end of its name, which is empty for the main header.

use crate::table::Row;
use crate::table::names::HEADER_PARTS;
use bstr::ByteSlice;
use std::path::Path;

pub const MAIN: &str = "";

pub fn is_part(key: &str) -> bool {
    key == MAIN || HEADER_PARTS.has(key)
}

pub fn of(row: &Row) -> &'static str {
    HEADER_PARTS.spellings.iter().find(|part| part[1..] == row.library).unwrap_or(&MAIN)
}

pub fn path(main: &str, part: &str) -> String {
    let (stem, extension) = main.split_at(main.len() - Path::new(main).extension().map_or(0, |end| end.len() + 1));
    format!("{stem}{part}{extension}")
}

/// `main` is the main header's name, with no folder.
pub fn included_by(text: &[u8], main: &str) -> impl Iterator<Item = &'static str> {
    let is_included = move |part: &&str| {
        let name = path(main, part);
        text.find_iter(&name).any(|at| text.get(at + name.len()).is_some_and(|after| b"\">".contains(after)))
    };
    HEADER_PARTS.spellings.iter().copied().filter(is_included)
}

/// A main header is whole if it holds a library's names, so that sources may count on finding them there.
pub fn is_whole(main_text: &[u8]) -> bool {
    HEADER_PARTS.spellings.iter().any(|part| main_text.contains_str(format!("\n// {}: ", &part[1..])))
}
