//! This module runs the user's build command, shows its output, and reads the errors from that.

use crate::base::{Diagnostic, OnFile, Result, refuse};
use crate::builds::log::{self, CompilerError};
use crate::tree::compile::in_tree::InTree;
use crate::tree::compile::naming::Naming;
use crate::tree::compile::process::Runner;
use crate::tree::compile::repairs::Repairable;
use crate::tree::compile::shortages::{self, without_remarks};
use crate::tree::walk::read;
use std::collections::BTreeSet;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

/// With these added to the environment, one build shows all its errors, whole and in English, and its kernels' registers.
const SETTINGS: [(&str, &[&str]); 2] = [
    ("GNUMAKEFLAGS", &["--keep-going --output-sync=line"]),
    ("CCC_OVERRIDE_OPTIONS", &["+-ferror-limit=0 +-Qunused-arguments +", shortages::FLAG]),
];

const MOST_HELD_BACK: usize = 1 << 16;

pub struct Build<'a> {
    command: &'a str,
    pub here: &'a Path,
    runner: Runner,
    /// The last run printed this.
    pub log: String,
}

impl<'a> Build<'a> {
    pub fn new(command: &'a str, here: &'a Path) -> Result<Build<'a>> {
        Ok(Build { command, here, runner: Runner::new()?, log: String::new() })
    }

    /// The line goes among the build's own.
    pub fn say(&self, line: &str) {
        let _ = writeln!(std::io::stderr(), "gpuport: {line}");
    }

    /// The command runs in `folder`, under a toolkit's `entry` if there is one. The result is None if it passes.
    pub fn run(&mut self, entry: Option<&Path>, folder: &Path) -> Result<Option<Vec<CompilerError>>> {
        // A pipe would stay open as long as any server that the build starts.
        let place = std::env::temp_dir();
        let file = tempfile::Builder::new().append(true).tempfile().on_file("create a file in", &place)?;
        let open = || file.as_file().try_clone().on_file("write", file.path());
        let mut command = Command::new("sh");
        command.args(entry.iter().flat_map(|entry| [entry, Path::new("sh")])).args(["-c", self.command]);
        command.current_dir(folder).env("LANGUAGE", "C").stdout(open()?).stderr(open()?);
        for (name, added) in SETTINGS {
            // The mark keeps clang from listing its overrides.
            let unset = if name.starts_with("CCC") { "#" } else { "" };
            command.env(name, format!("{} {}", std::env::var(name).unwrap_or(unset.into()), added.concat()));
        }
        let (mut reader, mut log) = (file.reopen().on_file("read", file.path())?, Vec::new());
        let (mut shown, show) = (0, |text: &[u8]| drop(std::io::stderr().write_all(&without_remarks(text))));
        let status = self.runner.run(&mut command, true, &mut || {
            // A remark is only known once it is whole, so the output shows when it pauses.
            if reader.read_to_end(&mut log).is_ok_and(|count| count == 0) || log.len() > shown + MOST_HELD_BACK {
                show(&log[std::mem::replace(&mut shown, log.len())..]);
            }
        })?;
        show(&log[shown..]);
        self.log = String::from_utf8_lossy(&log).into();
        let log = &self.log;

        match status.code() {
            _ if self.runner.is_interrupted => refuse("interrupted"),
            Some(0) => Ok(None),
            Some(126 | 127) => refuse(format!("can't run the build: {}", log.lines().last().unwrap_or(self.command))),
            _ if log.contains("No space left on device") => refuse("the build ran out of disk space"),
            _ => Ok(Some(log::errors_of_failure(log))),
        }
    }
}

/// An error with no place goes where its subject is named, in a source or else in a build file.
pub fn diagnostics_of(errors: &[CompilerError], files: &InTree, naming: &Naming) -> Vec<Diagnostic> {
    let (mut diagnostics, unplaced) = naming.placed(errors, &|place| files.version(place));
    let tree = files.port.tree;
    let mut scripts = Vec::from_iter(tree.build_files.iter().map(|(_, target)| target));
    scripts.sort_by_key(|target| target.path.components().count());
    for text in BTreeSet::from_iter(unplaced) {
        let all = scripts.iter().copied().chain(tree.sources.values());
        diagnostics.extend(naming.by_name(&text, all.filter_map(|it| Some((it.name(), read(&it.path).ok()?)))));
    }
    diagnostics
}

pub fn cmake_caches(root: &Path) -> BTreeSet<PathBuf> {
    let entries = ignore::WalkBuilder::new(root).standard_filters(false).build().flatten();
    entries.filter(|entry| entry.file_name() == "CMakeCache.txt").map(ignore::DirEntry::into_path).collect()
}
