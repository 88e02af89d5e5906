//! Some folders in a tree hold no files of the project's own.

use crate::base::Vendor;
use crate::table::names::{BUILD_FOLDER_MARKS, SDK_MARKS};
use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Foreign {
    /// A tool has made the folder: it is a build folder, a virtual environment, or another worktree.
    Made,
    /// The folder is a copy of NVIDIA's Thrust or CUB.
    Library,
}

impl Foreign {
    /// Such a folder isn't read at all.
    pub fn of(folder: &Path) -> Option<Foreign> {
        let name = folder.file_name()?;
        // A build in the sources leaves its marks beside the project's files.
        let is_build = || {
            BUILD_FOLDER_MARKS.spellings.iter().any(|mark| folder.join(mark).exists())
                && !folder.join("CMakeLists.txt").exists()
        };
        let is_worktree = || {
            std::fs::read_to_string(folder.join(".git"))
                .is_ok_and(|link| link.contains("/worktrees/") && !link.contains("/modules/"))
        };
        let mut marks = SDK_MARKS.of(Vendor::Cuda).spellings.iter().filter(|mark| Path::new(mark).starts_with(name));
        if marks.any(|mark| folder.with_file_name(mark).is_file()) {
            return Some(Foreign::Library);
        }
        (name == "CMakeFiles" || is_build() || is_worktree()).then_some(Foreign::Made)
    }
}
