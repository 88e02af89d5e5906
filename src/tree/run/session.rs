//! A session joins a run to its compilations. Each leaves a record in a file of its own, so parallel jobs need no lock.

use crate::base::{Diagnostic, Excerpt, OnFile, Result, Severity, Vendor, refuse};
use crate::tree::output::files::{Attributes, write_atomically};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const RECORDS: &str = "GPUPORT_RUN_RECORDS";
const FOLDER: &str = "GPUPORT_RUN_FOLDER";
const TARGET: &str = "GPUPORT_RUN_TARGET";
pub const LAUNCHER: &str = "GPUPORT_LAUNCHER";

pub struct Session {
    pub target: Vendor,
    /// The run started in this folder. Diagnostics have their paths from it.
    pub here: PathBuf,
    records: PathBuf,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    pub sources: Vec<String>,
    /// gpuport found these in the code that was compiled.
    pub findings: Vec<Stored>,
    pub unbuilt: Vec<Stored>,
    /// The compiler refused these lines.
    pub errors: Vec<Stored>,
    /// These errors have no line yet.
    pub unplaced: Vec<String>,
}

/// A diagnostic is stored whole, since a build may delete its sources before it ends.
#[derive(Serialize, Deserialize)]
pub struct Stored(String, usize, usize, String, Severity, String, String, Excerpt);

impl From<Diagnostic> for Stored {
    fn from(Diagnostic { path, line, column, rule, severity, message, help, excerpt, .. }: Diagnostic) -> Stored {
        Stored(path, line, column, rule.into(), severity, message, help, excerpt)
    }
}

impl Stored {
    pub fn diagnostic(self) -> Option<Diagnostic> {
        let Stored(path, line, column, rule, severity, message, help, excerpt) = self;
        let rule = crate::rules::lint_named(&rule)?.name;
        Some(Diagnostic { path, line, column, rule, severity, message, help, excerpt, has_subject: false })
    }
}

impl Session {
    /// The records last until the folder in the result is dropped.
    pub fn start(target: Vendor, here: &Path) -> Result<(Session, tempfile::TempDir)> {
        let folder =
            tempfile::Builder::new().prefix("gpuport-run").tempdir().on_file("create a folder in", &env::temp_dir())?;
        Ok((Session { target, here: here.into(), records: here.join(folder.path()) }, folder))
    }

    pub fn pass_on(&self, command: &mut Command) -> Result<()> {
        let program = env::current_exe().on_file("find", Path::new("gpuport"))?;
        command
            .env(RECORDS, &self.records)
            .env(FOLDER, &self.here)
            .env(TARGET, self.target.key())
            .env(LAUNCHER, program);
        Ok(())
    }

    pub fn join() -> Result<Session> {
        let target = Vendor::BOTH.into_iter().find(|vendor| env::var_os(TARGET).is_some_and(|key| key == vendor.key()));
        match (target, env::var_os(FOLDER), env::var_os(RECORDS)) {
            (Some(target), Some(here), Some(records)) => {
                Ok(Session { target, here: here.into(), records: records.into() })
            }
            _ => refuse("only a build under `gpuport run` calls `gpuport launch`"),
        }
    }

    /// A later record of the same files takes the place of this one, as when a build tries a file in another way.
    pub fn write(&self, files: &[PathBuf], record: &Record) -> Result<()> {
        let key = xxhash_rust::xxh3::xxh3_64(format!("{files:?}").as_bytes());
        let text = serde_json::to_vec(record).unwrap_or_default();
        write_atomically(&self.records.join(format!("{key:016x}.json")), &text, Attributes::default())
    }

    pub fn records(&self) -> Vec<Record> {
        let mut paths = Vec::from_iter(fs::read_dir(&self.records).into_iter().flatten().flatten().map(|it| it.path()));
        paths.sort();
        paths.iter().filter_map(|path| serde_json::from_slice(&fs::read(path).ok()?).ok()).collect()
    }
}
