//! A run counts the files that it didn't look at, so that it can tell the user.

use super::foreign::Foreign;
use crate::base::{counted, with_slashes};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    Excluded,
    Ignored,
    Hidden,
    Foreign(Foreign),
    Link,
    LinkedFolder,
    /// The user named it, and it is neither a source nor a build file.
    Unknown,
    Unported,
}

#[derive(Clone, Default)]
pub struct Skipped {
    /// Each cause has its count of sources, its count of build files, and the first of those files.
    causes: BTreeMap<Cause, ([usize; 2], PathBuf)>,
    /// These patterns matched nothing. Each comes with the place where it is written.
    pub idle_patterns: Vec<(String, &'static str)>,
}

impl Skipped {
    pub fn add(&mut self, cause: Cause, is_build_file: bool, shown: &Path) {
        let (counts, first) = self.causes.entry(cause).or_insert_with(|| ([0, 0], shown.into()));
        counts[usize::from(is_build_file)] += 1;
        if shown < first.as_path() {
            *first = shown.into();
        }
    }

    /// The result is false if nothing was skipped.
    pub fn is_only_excluded(&self) -> bool {
        !self.causes.is_empty() && self.causes.keys().all(|cause| matches!(cause, Cause::Excluded | Cause::Unported))
    }

    pub fn summary(&self) -> String {
        let line = |(cause, ([sources, build_files], first)): (&Cause, &([usize; 2], PathBuf))| {
            let (noun, reason) = match cause {
                Cause::Excluded => ("source", "excluded"),
                Cause::Ignored => ("source", "ignored by a .gitignore, .ignore or .gpuportignore at or above it"),
                Cause::Hidden => ("source", "hidden"),
                Cause::Foreign(Foreign::Made) => {
                    ("source", "in a build folder, a virtual environment or another worktree")
                }
                Cause::Foreign(Foreign::Library) => {
                    ("source", "in a copy of NVIDIA's Thrust or CUB, so keep that off the include path for AMD")
                }
                Cause::Link => ("source", "a link, so name what it leads to"),
                Cause::LinkedFolder => ("folder", "a link, so name what it leads to"),
                Cause::Unported => {
                    ("file", "GPU code in Python's strings, Fortran or a Visual Studio project, and yours to port")
                }
                Cause::Unknown => (
                    "file",
                    "not named like a source or a build file, so add its extension under [extensions] in gpuport.toml",
                ),
            };
            let counts = [(*sources, noun), (*build_files, "build file")].into_iter().filter(|(count, _)| *count > 0);
            let counts = Vec::from_iter(counts.map(|(count, noun)| counted(count, noun))).join(" and ");
            let lead = if sources + build_files > 1 { "the first is " } else { "" };
            format!(
                "Skipped {counts}: {lead}{}{} {reason}.\n",
                with_slashes(first),
                if lead.is_empty() { " is" } else { ", which is" }
            )
        };
        let idle = self
            .idle_patterns
            .iter()
            .map(|(pattern, place)| format!("The pattern `{pattern}` of {place} matches nothing.\n"));
        self.causes.iter().map(line).chain(idle).collect()
    }
}
