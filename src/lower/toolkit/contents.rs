//! A tree's toolkit is made from its contents alone, so a check of one file needn't read the others.

use crate::base::Vendor;
use crate::lower::header::selection::is_general;
use crate::model::Goal;
use crate::table::names::{
    HEADER_SWITCHES, RUNTIME_HEADERS, TEMPLATE_LIBRARY_HEADERS, TESTED_BY_SUPPORT, TOOLKIT_HEADERS, TOOLKIT_SUPPORT,
    TOOLKIT_VERSIONS,
};
use crate::table::support::WMMA;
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
    /// Version 0.2.0 stored this. The next conversion finds `PYTORCH` for itself.
    #[serde(default, skip_serializing, rename = "is-for-pytorch")]
    _was_for_pytorch: bool,
    /// The toolkit builds for these GPUs, unless the environment names others.
    pub arch: Vec<String>,
    /// The toolkit holds all the names of these libraries, less those that need other support headers than `helpers`.
    #[serde(default)]
    pub libraries: BTreeSet<String>,
    #[serde(default)]
    pub helpers: BTreeSet<String>,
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
    /// A toolkit has this entry if a script or a source uses PyTorch.
    pub const PYTORCH: &str = "PyTorch";
    /// The toolkit of `gpuport run` has this entry, and sends every compiler through gpuport.
    pub const LAUNCHER: &str = "gpuport launch";

    pub fn new(written_for: Vendor) -> Contents {
        Contents {
            version: Contents::VERSION,
            written_for,
            is_for_builds: false,
            _was_for_pytorch: false,
            arch: Vec::new(),
            libraries: BTreeSet::new(),
            helpers: BTreeSet::new(),
            uses: BTreeSet::new(),
            link_tests: BTreeSet::new(),
        }
    }

    /// This toolkit serves what looks for headers and libraries before any source is known. It has every library whole.
    pub fn for_any_tree(goal: &Goal) -> Contents {
        let entries =
            entries_of(goal, |row| row.kind == Kind::Header || !matches!(&*row.library, "runtime" | "driver" | "std"));
        let marks = [Contents::LAUNCHER].into_iter().chain((goal.target == Vendor::Hip).then_some(Contents::PYTORCH));
        Contents { uses: entries.chain(marks.map(String::from)).collect(), ..Contents::new(goal.source()) }
    }

    /// Unconverted sources get whole libraries, so that the toolkit stays as it is when they use another name.
    fn has_whole_libraries(&self) -> bool {
        !self.is_for_builds
    }

    /// The result has an entry for each thing that a tree's toolkit holds.
    pub fn expanded(&self, goal: &Goal) -> Contents {
        let mut all = self.clone();
        if self.has_whole_libraries() {
            all.uses.extend(entries_of(goal, |row| {
                let is_held = |part: &str| BASE.contains(&part) || self.libraries.contains(part);
                is_held(&row.library) && helpers_of(row).all(|name| self.helpers.contains(name))
            }));
        }
        all
    }

    /// This replaces the entries that their libraries imply with those libraries.
    pub fn condense(&mut self, goal: &Goal) {
        if self.has_whole_libraries() {
            let row_of = |(key, _): (&str, _)| match key.strip_prefix('<').and_then(|it| it.strip_suffix('>')) {
                Some(header) => goal.table.header(header.as_bytes()),
                None => goal.table.get(key.as_bytes()),
            };
            for row in Vec::from_iter(self.entries().filter_map(row_of)) {
                self.libraries.extend(Some(row.library.clone()).filter(|it| !BASE.contains(&&**it)));
                self.helpers.extend(helpers_of(row).map(String::from));
            }
            let implied = Contents { uses: BTreeSet::new(), ..self.clone() }.expanded(goal).uses;
            self.uses.retain(|entry| !implied.contains(entry));
        }
    }

    /// Both vendors' Thrust and CUB need C++17.
    pub fn has_templates(&self) -> bool {
        self.entries().any(|(key, _)| TEMPLATE_LIBRARY_HEADERS.has(key.trim_matches(['<', '>'])))
    }

    /// A row and its support header need this entry in `uses`. The result is None if every toolkit will do.
    pub fn entry(source: Vendor, row: Option<&Row>, support: Option<&str>) -> Option<String> {
        // A file that needs NVIDIA's order of elements says so, since that wins over the faster one that others take.
        let is_implied = |row: &Row, name| row.support.as_deref() == Some(name) && name != WMMA.name();
        let support = support.filter(|&name| row.is_none_or(|row| !is_implied(row, name)));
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

    /// Unconverted CUDA sources count on CUDA's types. Converted ones count on HIP's.
    pub fn has_cuda_types(&self) -> bool {
        self.written_for == Vendor::Cuda && !self.is_for_builds
    }

    pub fn gpus(&self, separator: &str) -> String {
        if self.arch.is_empty() { self.written_for.other().default_arch().into() } else { self.arch.join(separator) }
    }

    /// Each entry has a key and a support header. Either may be empty.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &str)> {
        self.uses.iter().map(|entry| entry.split_once('=').unwrap_or((entry, "")))
    }

    pub fn support_for(&self, key: &str) -> Option<&str> {
        let all = self.entries().filter(|&(name, support)| name == key && !support.is_empty());
        all.map(|(_, support)| support).min_by_key(|&support| support != WMMA.name())
    }
}

/// Every tree's toolkit has these libraries.
const BASE: [&str; 2] = ["runtime", "driver"];

/// All support headers together would make each compilation slower by a third, so a toolkit has only those in use.
fn helpers_of(row: &Row) -> impl Iterator<Item = &str> {
    row.calls.iter().chain([row]).filter_map(|row| row.support.as_deref())
}

/// These are the entries for the headers and the general names among the rows that pass the test.
fn entries_of<'a>(goal: &'a Goal, is_wanted: impl Fn(&Row) -> bool + 'a) -> impl Iterator<Item = String> + 'a {
    // A name that needs a further header would bring that to every user of its own.
    let comes_with = |row: &Row, header: &str| {
        let counterpart = goal.table.header(header.as_bytes()).and_then(|it| it.to.as_deref());
        row.to_header.as_deref().is_none_or(|it| Some(it) == counterpart || RUNTIME_HEADERS.of(goal.target).has(it))
            && !TEMPLATE_LIBRARY_HEADERS.has(header)
            && !row.name.contains("::")
    };
    let is_general = move |row: &&Row| {
        row.kind == Kind::Header
            || row.header.as_deref().is_some_and(|it| comes_with(row, it)) && is_general(row, &[&row.library, "device"])
    };
    let rows = goal.table.rows().map(|(_, row)| row).filter(move |row| is_wanted(row)).filter(is_general);
    rows.filter_map(|row| Contents::entry(goal.source(), Some(row), None))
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
