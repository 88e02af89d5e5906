//! `gpuport run` makes gpuport a command's toolkit. Each compilation comes back to `launch`, which converts what it reads.

mod block_sizes;
mod cache;
mod compiler;
mod inputs;
mod launcher;
mod mirror;
mod session;
mod setting;
mod simulator;
mod unit;

pub use launcher::launch;

use super::compile::naming::{Naming, keep_each_once};
use super::compile::process::{Runner, require_sdk};
use super::listing::files_around;
use super::walk::read;
use crate::base::{Diagnostic, Language, Result, relative, with_slashes};
use crate::lower::Options;
use cache::Cache;
use session::Session;
use setting::Setting;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

pub struct Ran {
    pub status: ExitStatus,
    pub diagnostics: Vec<Diagnostic>,
    /// These findings are in code that no compilation compiled.
    pub unbuilt: Vec<Diagnostic>,
}

pub fn run(words: &[OsString], options: &Options, here: &Path, simulates: bool) -> Result<Ran> {
    let goal = &options.goal;
    require_sdk(goal.target)?;
    let (mut runner, cache) = (Runner::new()?, Cache::open()?);
    let folder = cache.renew_toolkit(goal.target)?;
    let (session, _records) = Session::start(goal.target, here)?;
    let setting = Setting::read(here, goal);
    let mut command = Command::new("sh");
    command.arg(super::toolkit::entry(&folder, goal.target)).args(words);
    session.pass_on(&mut command)?;
    cache.pass_on(&mut command);
    setting.pass_on(&mut command, &folder, goal);
    if simulates {
        simulator::pass_on(&mut command, &cache, goal)?;
    }
    let status = runner.run(&mut command, false, &mut || ())?;
    let records = session.records();
    if !records.is_empty() {
        cache.prune();
    }
    let (mut diagnostics, mut unbuilt, mut unplaced, mut sources) =
        (Vec::new(), Vec::new(), BTreeSet::new(), Vec::new());
    for record in records {
        diagnostics.extend(record.findings.into_iter().filter_map(session::Stored::diagnostic));
        unbuilt.extend(record.unbuilt.into_iter().filter_map(session::Stored::diagnostic));
        sources.extend(record.sources.into_iter().map(PathBuf::from));
        // A build that passes has tried out what failed.
        if !status.success() {
            diagnostics.extend(record.errors.into_iter().filter_map(session::Stored::diagnostic));
            unplaced.extend(record.unplaced);
        }
    }
    if !unplaced.is_empty() {
        let mut around = Vec::from_iter(files_around(here, None).into_iter().filter(|it| Language::of(it).is_some()));
        sources.sort();
        around.sort();
        let naming = Naming { goal, findings: &[] };
        for text in unplaced {
            let all = setting.build_files.iter().chain(&sources).chain(&around);
            let texts = all.filter_map(|path| Some((with_slashes(&relative(here, path)), read(path).ok()?)));
            diagnostics.extend(naming.by_name(&text, texts));
        }
    }
    if !status.success() && !runner.is_interrupted && sources.is_empty() {
        diagnostics.extend(setting.fixed_paths);
    }
    keep_each_once(&mut diagnostics);
    keep_each_once(&mut unbuilt);
    unbuilt.retain(|it| {
        diagnostics.iter().all(|built| (&built.path, built.line, built.rule) != (&it.path, it.line, it.rule))
    });
    Ok(Ran { status, diagnostics, unbuilt })
}
