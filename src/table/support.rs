//! The support headers are embedded from `support/`.

use super::schema::Row;
use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

include!(concat!(env!("OUT_DIR"), "/support.rs"));

/// Only `build.rs` makes these, so each is a file that exists.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct SupportHeader(usize);

/// A helper is a macro, a function or a type of a support header.
#[derive(Clone, Copy)]
pub struct Helper {
    pub header: SupportHeader,
    pub name: &'static str,
}

impl SupportHeader {
    pub fn named(name: &str) -> Option<SupportHeader> {
        index_of(name).map(SupportHeader)
    }

    pub fn name(self) -> &'static str {
        HEADERS[self.0].0
    }

    /// In a constant, this fails to compile unless the header has the name.
    pub const fn helper(self, name: &'static str) -> Helper {
        let (text, mut wanted) = (HEADERS[self.0].1.as_bytes(), name.as_bytes());
        if let [b'g', b'p', b'u', b'p', b'o', b'r', b't', b':', b':', unqualified @ ..] = wanted {
            wanted = unqualified;
        }
        let (mut start, mut matched) = (0, 0);
        while matched < wanted.len() {
            assert!(start + matched < text.len(), "the support header has no such helper");
            (start, matched) =
                if text[start + matched] == wanted[matched] { (start, matched + 1) } else { (start + 1, 0) };
        }
        Helper { header: self, name }
    }
}

/// In a macro, this holds the C++ and then the PTX that it stands for.
pub const BESIDE_PTX: Helper = PTX.helper("GPUPORT_PTX");

impl Row {
    pub fn support_header(&self) -> Option<SupportHeader> {
        SupportHeader::named(self.support.as_deref()?)
    }
}

pub fn all() -> impl Iterator<Item = (&'static str, &'static str)> {
    HEADERS.iter().copied()
}

pub fn name_of(file: &str) -> Option<&'static str> {
    all().map(|(name, _)| name).find(|name| file_name(name) == file)
}

struct File {
    name: &'static str,
    text: &'static str,
    includes: OnceLock<Vec<usize>>,
}

static FILES: LazyLock<Vec<File>> =
    LazyLock::new(|| all().map(|(name, text)| File { name, text, includes: OnceLock::new() }).collect());

fn index_of(name: &str) -> Option<usize> {
    HEADERS.binary_search_by_key(&name, |(name, _)| name).ok()
}

impl File {
    fn includes(&self) -> &[usize] {
        let line_at = |at: usize| self.text[at - usize::from(self.text[..at].ends_with('#'))..].lines().next();
        self.includes.get_or_init(|| {
            let lines = memchr::memmem::find_iter(self.text.as_bytes(), "include").filter_map(line_at);
            lines.filter_map(included_by).filter_map(index_of).collect()
        })
    }
}

/// This finds the header that a line of a support header includes, if it is another of them.
pub fn included_by(line: &str) -> Option<&str> {
    let module = || line.strip_prefix("include(\"${CMAKE_CURRENT_LIST_DIR}/")?.strip_suffix("\")");
    line.strip_prefix("#include \"").and_then(|rest| rest.strip_suffix(".h\"")).or_else(module)
}

/// The map takes the named headers, and all that they include, to their texts.
pub fn with_dependencies<'a>(names: impl IntoIterator<Item = &'a str>) -> BTreeMap<&'static str, &'static str> {
    let mut pending = Vec::from_iter(names.into_iter().filter_map(index_of));
    let mut found = BTreeMap::new();
    while let Some(index) = pending.pop() {
        if found.insert(FILES[index].name, FILES[index].text).is_none() {
            pending.extend(FILES[index].includes());
        }
    }
    found
}

/// A header's name leaves out its extension, and a CMake module's doesn't.
pub fn file_name(name: &str) -> String {
    if name.contains('.') { name.into() } else { format!("{name}.h") }
}

/// The list has the named headers and all that they include, each after those that it includes.
pub fn in_order<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<(&'static str, &'static str)> {
    let mut headers = Vec::from_iter(with_dependencies(names));
    headers.retain(|&(name, _)| name != "backend");
    // A header depends on more than any that it includes does.
    headers.sort_by_cached_key(|&(name, _)| with_dependencies([name]).len());
    headers
}

/// The result is a header's code for one vendor, to go inside another header. It has no guard and no support includes.
pub fn specialized(text: &str, vendor: crate::base::Vendor) -> String {
    let lines: Vec<_> = text.lines().filter(|line| included_by(line).is_none()).collect();
    let guard = lines.iter().position(|line| line.starts_with("#ifndef GPUPORT_")).unwrap_or_default();
    let is_hip = vendor == crate::base::Vendor::Hip;
    let (mut open, mut result) = (Vec::new(), String::new());
    for &line in lines[..guard].iter().chain(&lines[guard + 2..lines.len() - 1]) {
        let kept = resolve(line, is_hip, &mut open);
        let is_shown = open.iter().all(|branch| matches!(branch, Branch::Undecided | Branch::Taken));
        let is_extra_blank = line.is_empty() && result.ends_with("\n\n");
        if let Some(line) = kept.filter(|_| is_shown && !is_extra_blank) {
            result += &crate::base::map_identifiers(&line, |ident| {
                (ident == "GPUPORT_HIP").then(|| u8::from(is_hip).to_string())
            });
            result.push('\n');
        }
    }
    result
}

/// This is the state of an open conditional.
#[derive(Clone, Copy, PartialEq)]
enum Branch {
    /// It tests more than the vendor, and stays.
    Undecided,
    Taken,
    NotYetTaken,
    Past,
}

/// This follows a line's directive, and returns what stays of the line.
fn resolve(line: &str, is_hip: bool, open: &mut Vec<Branch>) -> Option<String> {
    let is_next = line == "#else" || line.starts_with("#elif");
    match (line, open.last_mut()) {
        ("#if GPUPORT_HIP" | "#if !GPUPORT_HIP", _) => {
            open.push(if is_hip != line.contains('!') { Branch::Taken } else { Branch::NotYetTaken })
        }
        ("#ifdef __HIP__", _) if !is_hip => open.push(Branch::NotYetTaken),
        ("#endif", _) => return (open.pop() == Some(Branch::Undecided)).then(|| line.into()),
        ("#else", Some(branch @ Branch::NotYetTaken)) => *branch = Branch::Taken,
        (_, Some(branch @ Branch::NotYetTaken)) if is_next => {
            *branch = Branch::Undecided;
            return Some(line.replacen("#elif", "#if", 1));
        }
        (_, Some(branch @ (Branch::Taken | Branch::Past))) if is_next => *branch = Branch::Past,
        _ => {
            open.extend(line.starts_with("#if").then_some(Branch::Undecided));
            return Some(line.into());
        }
    }
    None
}

pub fn guard_of(name: &str) -> String {
    format!("GPUPORT_{}_H", name.to_uppercase())
}

/// The result is that of `specialized`, under the header's own guard.
pub fn guarded(name: &str, text: &str, vendor: crate::base::Vendor) -> String {
    format!("#ifndef {0}\n#define {0}\n{1}#endif\n", guard_of(name), specialized(text, vendor))
}

#[cfg(test)]
mod tests {
    use crate::base::Vendor;

    #[test]
    fn a_later_condition_becomes_the_first() {
        let text = "#ifndef GPUPORT_A\n#define GPUPORT_A\n#if GPUPORT_HIP\na\n#elif B\nb\n#else\nc\n#endif\n#endif\n";
        assert_eq!(super::specialized(text, Vendor::Hip), "a\n");
        assert_eq!(super::specialized(text, Vendor::Cuda), "#if B\nb\n#else\nc\n#endif\n");
    }
}
