//! Arithmetic on paths, with no look at the disk.

use std::path::{Component, Path, PathBuf};

/// Removes `.` and `..`.
pub fn normalize(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(result.pop()),
            _ => result.push(component),
        }
    }
    result
}

pub fn common_ancestor(first: &Path, second: &Path) -> PathBuf {
    first
        .components()
        .zip(second.components())
        .take_while(|(left, right)| left == right)
        .map(|(part, _)| part)
        .collect()
}

/// The way from a folder to a path. Both are absolute.
pub fn relative(folder: &Path, path: &Path) -> PathBuf {
    let shared = common_ancestor(folder, path).components().count();
    folder.components().skip(shared).map(|_| Component::ParentDir).chain(path.components().skip(shared)).collect()
}

/// With forward slashes on every system, as includes and patches have them.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
