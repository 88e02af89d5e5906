//! A shim has the name of one vendor's header and includes the compatibility header, so a tree builds with no edit.

use super::selection::Selection;
use crate::base::{Vendor, relative, with_slashes};
use crate::table::{Kind, Table};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// hipcc includes this file first, from the include path. A shim of it does what nvcc's implicit include does.
const CLANG_PRELUDE: &str = "__clang_hip_runtime_wrapper.h";

/// The map gives each shim's text by its path. `folder` and `header` are absolute.
pub fn files(
    folder: &Path,
    header: &Path,
    model: Vendor,
    table: &Table,
    selection: &Selection,
) -> BTreeMap<PathBuf, String> {
    let selected = || selection.names.iter().filter_map(|name| table.get(name.as_bytes()));
    let libraries: std::collections::BTreeSet<_> = selected().map(|row| &row.library).collect();
    let is_covered = |name: &str| selection.names.contains(name);
    let general = table
        .rows()
        .take_while(|_| selection.is_general)
        .filter(|(_, row)| libraries.contains(&row.library))
        .map(|(_, row)| row);
    let runtime = table.header(model.runtime_header().as_bytes());
    let is_hip = "defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)";
    let mut files = BTreeMap::new();
    let include = |name: &str| {
        format!("#include \"{}\"\n", with_slashes(&relative(folder.join(name).parent().unwrap_or(folder), header)))
    };
    for row in selected().chain(general).chain(runtime).filter(|row| row.kind == Kind::Header) {
        let name = row.name.trim_matches(['<', '>']);
        let Some(to) = row.to.as_deref().filter(|&to| to != name) else { continue };
        let counterpart =
            if row.support.is_some() || is_covered(&row.name) { String::new() } else { format!("#include <{to}>\n") };
        let (own, other) = (format!("#include_next <{name}>\n"), include(name) + &counterpart);
        let (for_hip, for_cuda) = if model == Vendor::Hip { (own, other) } else { (other, own) };
        files.insert(
            folder.join(name),
            format!(
                "{}.\n#pragma GCC system_header\n#if {is_hip}\n{for_hip}#else\n{for_cuda}#endif\n",
                crate::base::generated::MARKER
            ),
        );
    }
    if model == Vendor::Cuda {
        let text = format!(
            "{}. hipcc reads this first, as nvcc does its runtime.\n#pragma GCC system_header\n#include_next <{CLANG_PRELUDE}>\n",
            crate::base::generated::MARKER
        );
        files.insert(folder.join(CLANG_PRELUDE), text + &include(CLANG_PRELUDE));
    }
    files
}
