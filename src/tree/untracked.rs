//! A hook works on what is to be committed, so it asks git which files it doesn't track.

use super::toolkit::about_files;
use crate::base::general_lints::MISSING_SUPPORT;
use crate::base::generated::FOLDER;
use crate::base::{Diagnostic, Finding, OnFile, Result, refuse};
use crate::lower::Options;
use bstr::ByteSlice;
use std::path::{Path, PathBuf};

/// A folder stands for all its files if git tracks none of them.
pub fn files(root: &Path) -> Result<Vec<PathBuf>> {
    let mut git = std::process::Command::new("git");
    git.args(["ls-files", "-z", "--others", "--exclude-standard", "--directory", "--no-empty-directory"]);
    let listed = git.current_dir(root).output().on_file("run", Path::new("git"))?;
    if !listed.status.success() {
        return refuse(format!("--tracked needs a git repository: {}", listed.stderr.trim().as_bstr()));
    }
    Ok(listed
        .stdout
        .split_str("\0")
        .filter(|name| !name.is_empty())
        .map(|name| root.join(name.to_path_lossy()))
        .collect())
}

/// `git commit -a` would leave these support files out.
pub fn support(root: &Path, options: &Options) -> Result<Vec<Diagnostic>> {
    let is_support =
        |path: &PathBuf| path.strip_prefix(root).is_ok_and(|inner| inner.iter().any(|part| part == FOLDER));
    let finding = |name: &str| Finding {
        help: "add it with `git add`, and commit again".into(),
        ..Finding::new(&MISSING_SUPPORT, 0..0, format!("git doesn't track {name}"))
    };
    about_files(files(root)?.into_iter().filter(is_support).collect(), finding, options)
}
