//! A tree's toolkit is made from its contents alone, so a check of one file needn't read the others.

use crate::base::Vendor;
use crate::lower::header::selection::is_general;
use crate::model::Goal;
use crate::table::names::{
    HEADER_SWITCHES, TEMPLATE_LIBRARY_HEADERS, TESTED_BY_SUPPORT, TOOLKIT_HEADERS, TOOLKIT_SUPPORT, TOOLKIT_VERSIONS,
};
use crate::table::{Kind, Row};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

#[derive(Clone, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Contents {
    pub version: u32,
    pub written_for: Vendor,
    /// The sources have been converted since, so only their builds are that vendor's.
    pub is_for_builds: bool,
    /// PyTorch builds the kernels, and its headers must not see the source vendor's macros.
    #[serde(default)]
    pub is_for_pytorch: bool,
    /// The toolkit builds for these GPUs, unless the environment names others.
    pub arch: Vec<String>,
    /// The sources use these beyond what every toolkit has. An entry is a row's key, `=` and a support header, or both.
    pub uses: BTreeSet<String>,
    /// `configure` looks for these functions by their symbols. Each comes with its library.
    pub link_tests: BTreeSet<(String, String)>,
}

impl Contents {
    pub const VERSION: u32 = 1;
    /// This entry marks files that the GPU compiler reads, and that use OpenMP.
    pub const OPENMP: &str = "#pragma omp";
    /// This entry marks converted sources that include CUDA's types, which must come before the toolkit's own includes.
    pub const TYPES: &str = "=types";

    /// A toolkit has this entry if files for the host's compiler include Thrust or CUB.
    pub const HOST_TEMPLATES: &str = "Thrust on the host";
    /// The toolkit of `gpuport run` has this entry, and sends every compiler through gpuport.
    pub const LAUNCHER: &str = "gpuport launch";

    pub fn new(written_for: Vendor) -> Contents {
        Contents {
            version: Contents::VERSION,
            written_for,
            is_for_builds: false,
            is_for_pytorch: false,
            arch: Vec::new(),
            uses: BTreeSet::new(),
            link_tests: BTreeSet::new(),
        }
    }

    /// This toolkit serves what looks for headers and libraries before any source is known. It has every library whole.
    pub fn for_any_tree(goal: &Goal) -> Contents {
        let is_of_library = |row: &Row| !matches!(&*row.library, "runtime" | "driver" | "std") && row.header.is_some();
        let is_held = |row: &&Row| row.kind == Kind::Header || is_of_library(row) && is_general(row, &[&row.library]);
        let rows = goal.table.rows().map(|(_, row)| row).filter(is_held);
        let entries = rows.filter_map(|row| Contents::entry(goal.source(), Some(row), None));
        Contents { uses: entries.chain([Contents::LAUNCHER.into()]).collect(), ..Contents::new(goal.source()) }
    }

    /// Both vendors' Thrust and CUB need C++17.
    pub fn has_templates(&self) -> bool {
        self.entries().any(|(key, _)| TEMPLATE_LIBRARY_HEADERS.has(key.trim_matches(['<', '>'])))
    }

    /// A row and its support header need this entry in `uses`. The result is None if every toolkit will do.
    pub fn entry(source: Vendor, row: Option<&Row>, support: Option<&str>) -> Option<String> {
        let support = support.filter(|&name| row.is_none_or(|row| row.support.as_deref() != Some(name)));
        match (row.filter(|row| row.to.is_some()), support) {
            (Some(row), Some(support)) if row.kind != Kind::Guard => Some(format!("{}={support}", row.name)),
            (Some(row), _) => {
                let is_alike = row.to.as_ref() == Some(&row.name) && row.is_plain_rename() && row.support.is_none();
                (!is_alike && !is_always_held(source, row)).then(|| row.name.clone())
            }
            (None, support) => {
                support.filter(|name| !TOOLKIT_SUPPORT.of(source).has(name)).map(|name| format!("={name}"))
            }
        }
    }

    /// This entry says that only calls may be renamed, as the project has the function's name for something else too.
    pub fn only_called(name: &str) -> String {
        format!("{name}()")
    }

    /// Unconverted CUDA sources count on CUDA's types. Converted ones and PyTorch's headers count on HIP's.
    pub fn has_cuda_types(&self) -> bool {
        self.written_for == Vendor::Cuda && !self.is_for_builds && !self.is_for_pytorch
    }

    pub fn gpus(&self, separator: &str) -> String {
        if self.arch.is_empty() { self.written_for.other().default_arch().into() } else { self.arch.join(separator) }
    }

    /// Each entry has a key and a support header. Either may be empty.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &str)> {
        self.uses.iter().map(|entry| entry.split_once('=').unwrap_or((entry, "")))
    }

    pub fn support_for(&self, key: &str) -> Option<&str> {
        self.entries().find(|&(name, support)| name == key && !support.is_empty()).map(|(_, support)| support)
    }
}

/// Every toolkit holds some rows, since feature tests and generated sources use names that no tree shows.
pub fn is_always_held(source: Vendor, row: &Row) -> bool {
    let is_usual_header = |name: &str| TOOLKIT_HEADERS.of(source).has(name.trim_matches(['<', '>']));
    row.to.is_some()
        && match row.kind {
            Kind::Header => is_usual_header(&row.name),
            Kind::Guard => !HEADER_SWITCHES.has(&row.name) && !TESTED_BY_SUPPORT.has(&row.name),
            Kind::Version => TOOLKIT_VERSIONS.has(&row.name),
            _ => is_general(row, &["runtime", "driver"]) && row.header.as_deref().is_none_or(is_usual_header),
        }
}
