//! These functions compute paths without looking at the disk.

use std::path::{Component, Path, PathBuf};

pub fn normalize(path: &Path) -> PathBuf {
    let mut result = PathBuf::with_capacity(path.as_os_str().len());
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

/// Both `folder` and `path` must be absolute.
pub fn relative(folder: &Path, path: &Path) -> PathBuf {
    if let Ok(inner) = path.strip_prefix(folder) {
        return inner.into();
    }
    let shared = folder.components().zip(path.components()).take_while(|(left, right)| left == right).count();
    folder.components().skip(shared).map(|_| Component::ParentDir).chain(path.components().skip(shared)).collect()
}

/// The result has forward slashes on every system, as includes and patches have them.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// The result is the relative path from `folder`, as a word of a shell command.
pub fn as_argument(folder: &Path, path: &Path) -> String {
    let way = with_slashes(&relative(folder, path));
    let way =
        if way.is_empty() || way.starts_with('-') { format!("./{way}").trim_end_matches('/').to_owned() } else { way };
    shlex::try_quote(&way).map_or(way.clone(), String::from)
}

/// This yields the files under `folder`, then under its parent, and so on. `files` must be sorted by its paths' bytes.
pub fn nearest_first<'a>(
    files: &'a [usize],
    path_of: impl Fn(usize) -> &'a Path + 'a,
    folder: &'a Path,
) -> impl Iterator<Item = &'a [usize]> + 'a {
    folder.ancestors().map(move |above| {
        let (start, bytes) = (above.join(""), |file: usize| path_of(file).as_os_str().as_encoded_bytes());
        let start = start.as_os_str().as_encoded_bytes();
        let later = &files[files.partition_point(|&file| bytes(file) < start)..];
        &later[..later.partition_point(|&file| bytes(file).starts_with(start))]
    })
}
