//! A tree that serves both vendors must still build for the first. That build runs in a copy, so that the two don't share
//! objects.

use super::command::{Build, cmake_caches, diagnostics_of};
use crate::base::{Diagnostic, OnFile, Result, Vendor, common_ancestor, relative};
use crate::builds::log::Place;
use crate::tree::compile::in_tree::InTree;
use crate::tree::compile::naming::Naming;
use crate::tree::output::copy::Copy;
use crate::tree::output::files::write_atomically;
use crate::tree::output::{Change, Output};
use crate::tree::verify::Compiler;
use std::fs;
use std::path::{Path, PathBuf};

pub struct FirstVendor {
    vendor: Vendor,
    copy: tempfile::TempDir,
    /// The copy stands for this folder, which holds both the tree and the current folder.
    top: PathBuf,
}

impl FirstVendor {
    /// The copy is made before anything is built. The result is None if the vendor's compiler isn't installed.
    pub fn copy(root: &Path, here: &Path, vendor: Vendor) -> Result<Option<FirstVendor>> {
        if Compiler::find(vendor, None).is_err() {
            return Ok(None);
        }
        let copy = tempfile::tempdir().on_file("create a folder in", &std::env::temp_dir())?;
        let first = FirstVendor { vendor, copy, top: common_ancestor(root, here) };
        Copy::new(root, &[root.into()], &first.place(root))?.finish()?;
        fs::create_dir_all(first.place(here)).on_file("create", &first.place(here))?;
        // CMake refuses a cache that names another folder.
        cmake_caches(first.copy.path()).iter().try_for_each(|path| fs::remove_file(path).on_file("remove", path))?;
        Ok(Some(first))
    }

    fn place(&self, path: &Path) -> PathBuf {
        self.copy.path().join(relative(&self.top, path))
    }

    /// The result says how the build went. Its errors count only if the tree built before the conversion.
    pub fn build(&self, files: &InTree, build: &mut Build, named: &mut Vec<Diagnostic>) -> Result<String> {
        let mut build_with = |text_of: fn(&Change) -> Option<Vec<u8>>, what: &str| {
            for change in files.rounds.iter().flat_map(|rounds| rounds.changes.values()) {
                text_of(change)
                    .map_or(Ok(()), |text| write_atomically(&self.place(&change.path), &text, change.attributes()))?;
            }
            build.say(&format!("Building a copy of {what} for {}.", self.vendor));
            build.run(None, &self.place(build.here))
        };
        let Some(mut errors) = build_with(|change| Some(change.after()), "the tree")? else {
            return Ok(format!("The build for {} passed too.\n", self.vendor));
        };
        if build_with(|change| change.before.clone(), "the originals")?.is_some() {
            return Ok(format!(
                "The build for {} fails in a copy of the tree, and did before the conversion.\n",
                self.vendor
            ));
        }
        let move_back = |path: &mut PathBuf| {
            *path = path.strip_prefix(self.copy.path()).map_or(path.clone(), |it| self.top.join(it))
        };
        for Place { path, folder, .. } in errors.iter_mut().flat_map(|error| error.places_mut()) {
            [path].into_iter().chain(folder).for_each(move_back);
        }
        let options = files.port.options.turned_to(self.vendor);
        named.extend(diagnostics_of(&errors, files, &Naming { goal: &options.goal, findings: &[] }));
        Ok(format!("The build for {} failed, and passed before the conversion.\n", self.vendor))
    }
}
