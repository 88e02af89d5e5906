//! The support headers, which are embedded from `support/`.

use std::collections::BTreeMap;

static HEADERS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/support.rs"));

/// Each name with its text.
pub fn all() -> impl Iterator<Item = (&'static str, &'static str)> {
    HEADERS.iter().copied()
}

/// The name of the support file that is saved under a file name.
pub fn name_of(file: &str) -> Option<&'static str> {
    all().map(|(name, _)| name).find(|name| file_name(name) == file)
}

fn text_of(name: &str) -> Option<(&'static str, &'static str)> {
    all().find(|&(known, _)| known == name)
}

/// The header that a line of a support header includes, if it is another of them.
pub fn included_by(line: &str) -> Option<&str> {
    let module = || line.strip_prefix("include(\"${CMAKE_CURRENT_LIST_DIR}/")?.strip_suffix("\")");
    line.strip_prefix("#include \"").and_then(|rest| rest.strip_suffix(".h\"")).or_else(module)
}

/// The named headers and all that they include, each with its text.
pub fn with_dependencies<'a>(names: impl IntoIterator<Item = &'a str>) -> BTreeMap<&'static str, &'static str> {
    let mut pending: Vec<_> = names.into_iter().filter_map(text_of).collect();
    let mut found = BTreeMap::new();
    while let Some((name, text)) = pending.pop() {
        if found.insert(name, text).is_none() {
            let line_at = |at: usize| text[at - usize::from(text[..at].ends_with('#'))..].lines().next();
            let includes = memchr::memmem::find_iter(text.as_bytes(), "include").filter_map(line_at);
            pending.extend(includes.filter_map(included_by).filter_map(text_of));
        }
    }
    found
}

/// A header's name leaves out its extension, and a CMake module's doesn't.
pub fn file_name(name: &str) -> String {
    if name.contains('.') { name.into() } else { format!("{name}.h") }
}

/// The named headers and all that they include, each after those that it includes.
pub fn in_order<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<(&'static str, &'static str)> {
    let mut headers = Vec::from_iter(with_dependencies(names));
    headers.retain(|&(name, _)| name != "backend");
    // A header depends on more than any that it includes does.
    headers.sort_by_cached_key(|&(name, _)| with_dependencies([name]).len());
    headers
}

/// A header's code for one vendor, to stand inside another header: no guard, and no includes of its kind.
pub fn specialized(text: &str, vendor: crate::base::Vendor) -> String {
    let lines: Vec<_> = text.lines().filter(|line| included_by(line).is_none()).collect();
    let guard = lines.iter().position(|line| line.starts_with("#ifndef GPUPORT_")).unwrap_or_default();
    let is_hip = vendor == crate::base::Vendor::Hip;
    // For each open conditional that chooses by vendor alone: whether its current branch is taken.
    let mut open: Vec<Option<bool>> = Vec::new();
    let mut result = String::new();
    for &line in lines[..guard].iter().chain(&lines[guard + 2..lines.len() - 1]) {
        let is_resolved = match line {
            "#if GPUPORT_HIP" | "#if !GPUPORT_HIP" => {
                open.push(Some(is_hip != line.contains('!')));
                true
            }
            "#ifdef __HIP__" if !is_hip => {
                open.push(Some(false));
                true
            }
            "#else" => open.last_mut().and_then(Option::as_mut).map(|taken| *taken = !*taken).is_some(),
            "#endif" => open.pop().flatten().is_some(),
            _ => {
                open.extend(line.starts_with("#if").then_some(None));
                false
            }
        };
        let is_extra_blank = line.is_empty() && result.ends_with("\n\n");
        if !is_resolved && !open.contains(&Some(false)) && !is_extra_blank {
            result += &crate::base::spelling::map_words(line, |word| {
                (word == "GPUPORT_HIP").then(|| u8::from(is_hip).to_string())
            });
            result.push('\n');
        }
    }
    result
}

pub fn guard_of(name: &str) -> String {
    format!("GPUPORT_{}_H", name.to_uppercase())
}

/// The same under the header's own guard.
pub fn guarded(name: &str, text: &str, vendor: crate::base::Vendor) -> String {
    format!("#ifndef {0}\n#define {0}\n{1}#endif\n", guard_of(name), specialized(text, vendor))
}
