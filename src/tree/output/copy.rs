//! `--out` writes a complete converted copy to another folder.

use super::files::{Attributes, write_atomically};
use super::{Change, Output, journal};
use crate::base::{Failure, OnFile, Result, normalize, refuse};
use rustc_hash::FxHashSet;
use std::fs;
use std::path::{Path, PathBuf};

pub struct Copy {
    root: PathBuf,
    out: PathBuf,
    paths: Vec<PathBuf>,
    converted: FxHashSet<PathBuf>,
}

impl Copy {
    pub fn new(root: &Path, paths: &[PathBuf], out: &Path) -> Result<Copy> {
        let absolute = normalize(&std::path::absolute(out).on_file("find", out)?);
        let existing = absolute.ancestors().find(|folder| folder.exists()).unwrap_or(&absolute);
        let real =
            fs::canonicalize(existing).on_file("read", out)?.join(absolute.strip_prefix(existing).unwrap_or(&absolute));
        if real == root {
            return refuse(format!(
                "--out {} is the input's own folder: leave --out away to convert in place",
                out.display()
            ));
        }
        if real.exists()
            && fs::read_dir(&real).on_file("read", out)?.next().is_some()
            && paths.iter().any(|path| path.is_dir())
        {
            return refuse(format!("--out {} already holds files: remove them, or name a new folder", out.display()));
        }
        let paths = paths.iter().map(|path| fs::canonicalize(path).on_file("read", path)).collect::<Result<_>>()?;
        Ok(Copy { root: root.into(), out: real, paths, converted: FxHashSet::default() })
    }

    fn place(&self, path: &Path) -> PathBuf {
        self.out.join(path.strip_prefix(&self.root).unwrap_or(path))
    }

    fn put(&self, attributes: Attributes, to: &Path, text: &[u8]) -> Result<()> {
        match fs::read(to) {
            Ok(existing) if existing == text => Ok(()),
            _ if to.symlink_metadata().is_ok() => {
                refuse(format!("{} exists, and differs: remove it, or name a new folder", to.display()))
            }
            _ => write_atomically(to, text, Attributes { owner: None, ..attributes }),
        }
    }
}

impl Output for Copy {
    fn write(&mut self, changes: Vec<Change>) -> Result<()> {
        for change in changes {
            if !change.is_removal {
                self.put(change.attributes(), &self.place(change.destination()), &change.after())?;
            }
            self.converted.insert(change.path);
        }
        Ok(())
    }

    fn abandon(&mut self, failure: Failure) -> Failure {
        if !self.out.exists() {
            return failure;
        }
        Failure::Refused(format!(
            "{failure}\nThe copy in {} is incomplete. The originals are unchanged.",
            self.out.display()
        ))
    }

    fn finish(&mut self) -> Result<()> {
        for path in &self.paths {
            let out = self.out.clone();
            let is_wanted = move |entry: &ignore::DirEntry| {
                entry.path() != out && entry.file_name() != ".git" && entry.file_name() != journal::FOLDER
            };
            for entry in ignore::WalkBuilder::new(path).standard_filters(false).filter_entry(is_wanted).build() {
                let entry = entry.map_err(|error| Failure::Refused(format!("can't read {error}")))?;
                let (from, to) = (entry.path(), self.place(entry.path()));
                match entry.file_type() {
                    _ if self.converted.contains(from) => {}
                    Some(kind) if kind.is_dir() => fs::create_dir_all(&to).on_file("create", &to)?,
                    Some(kind) if kind.is_file() && (entry.depth() == 0 || to.exists()) => {
                        self.put(Attributes::of(from), &to, &fs::read(from).on_file("read", from)?)?
                    }
                    Some(kind) if kind.is_file() => drop(fs::copy(from, &to).on_file("copy", from)?),
                    #[cfg(unix)]
                    Some(kind) if kind.is_symlink() && !to.is_symlink() => {
                        fs::read_link(from)
                            .and_then(|link| std::os::unix::fs::symlink(link, &to))
                            .on_file("copy", from)?;
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }
}
