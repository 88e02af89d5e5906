//! A stamp is the first line of a support file in a tree. It tells an outdated file from one that the user edited.

use super::facts::UNSTAMPED_SUPPORT;
use super::support::file_name;
use crate::base::bom_length;
use crate::base::generated::{MARKER, has_conflict};
use bstr::ByteSlice;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const PERMISSION: &str = "You may edit it, and use it under any licence.";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    /// It is this version's, or a later one's.
    Current,
    /// It is an earlier version's, unchanged.
    Stale,
    /// `is_outdated` says that it was made from another text than this version's.
    Edited { is_outdated: bool },
}

fn hash(body: &[u8]) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(body))
}

fn marker(name: &str) -> String {
    if file_name(name).ends_with(".h") { MARKER.into() } else { MARKER.replace("//", "#") }
}

/// A project's own formatter would make a header look edited.
fn body(name: &str, text: &str) -> String {
    if file_name(name).ends_with(".h") { format!("// clang-format off\n{text}") } else { text.into() }
}

pub fn stamped(name: &str, text: &str) -> String {
    let body = body(name, text);
    format!("{} {VERSION}, hash {}. {PERMISSION}\n{body}", marker(name), hash(body.as_bytes()))
}

/// This compares a tree's file with this version's `text` for it. Line ends and a BOM are no edits.
pub fn state_of(name: &str, text: &str, existing: &[u8]) -> State {
    let existing = existing[bom_length(existing)..].replace("\r\n", "\n");
    if has_conflict(&existing) {
        return State::Stale;
    }
    // A formatter wraps the stamp, which stands before the line that turns formatters off.
    let (stamp, rest) = existing.split_at(existing.find("\n// clang-format off\n").unwrap_or(0));
    let existing = [&stamp.replace("\n// ", " "), rest].concat();
    let Some((version, recorded, existing_body)) = read_stamp(name, &existing) else {
        return State::Edited { is_outdated: true };
    };
    let numbers = |version: &str| Vec::from_iter(version.split('.').map(|part| part.parse::<u64>().ok()));
    let is_outdated = version
        .is_none_or(|version| recorded != hash(body(name, text).as_bytes()) && numbers(version) <= numbers(VERSION));
    match (hash(existing_body) == recorded, is_outdated) {
        (true, true) => State::Stale,
        (true, false) => State::Current,
        (false, _) => State::Edited { is_outdated },
    }
}

/// The result has the version that wrote a file, the hash of what it wrote after the first line, and the text that
/// stands there. A file from the first release has no version.
fn read_stamp<'a>(name: &str, existing: &'a [u8]) -> Option<(Option<&'a str>, &'a str, &'a [u8])> {
    let (line, body) = existing.split_once_str("\n")?;
    let stamp = line.to_str().ok()?.strip_prefix(&marker(name))?.strip_suffix(PERMISSION)?.strip_suffix(". ")?;
    let (version, recorded) = match stamp {
        "" => (None, UNSTAMPED_SUPPORT.iter().find(|file| file.name == name)?.hash),
        _ => stamp.trim_start().split_once(", hash ").map(|(version, hash)| (Some(version), hash))?,
    };
    Some((version, recorded, body))
}

/// A file of the toolkit gets a line that holds a hash of the rest. That line comes first, or after a script's `#!`.
pub fn sealed(text: &str) -> String {
    let (interpreter, body) =
        text.split_at(if text.starts_with("#!") { text.find('\n').map_or(0, |at| at + 1) } else { 0 });
    format!("{interpreter}#{}, hash {}.\n{body}", &MARKER[2..], hash(text.as_bytes()))
}

/// A file of the toolkit is sealed if it is as some version wrote it.
pub fn is_sealed(existing: &[u8]) -> bool {
    let existing = existing.replace("\r\n", "\n");
    let mut lines = Vec::from_iter(existing.lines_with_terminator());
    let seal = usize::from(existing.starts_with(b"#!"));
    seal < lines.len() && lines.remove(seal).contains_str(format!(", hash {}.", hash(&lines.concat())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_known_by_its_stamp() {
        let state = |existing: &str| state_of("warp", "new\n", existing.as_bytes());
        let (current, old) = (stamped("warp", "new\n"), stamped("warp", "old\n"));
        assert_eq!(state(&current), State::Current);
        assert_eq!(state(&format!("\u{FEFF}{}", current.replace('\n', "\r\n"))), State::Current);
        assert_eq!(state(&current.replace(VERSION, "0.0.1")), State::Current);
        assert_eq!(state(&old), State::Stale);
        assert_eq!(state(&old.replace(VERSION, "100.0.0")), State::Current);
        assert_eq!(state(&format!("{current}mine")), State::Edited { is_outdated: false });
        for edited in [format!("{old}mine"), old.replace("licence.", "licence. Mine."), "mine".into(), String::new()] {
            assert_eq!(state(&edited), State::Edited { is_outdated: true });
        }
    }
}
