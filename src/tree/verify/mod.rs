//! A verification compiles each translation unit of a tree to an object, outside the tree.

mod database;
mod fixes;
mod messages;
mod process;

use crate::base::{Diagnostic, Language, OnFile, Result, Vendor, counted, refuse};
use crate::builds::common::flags;
use crate::lower::Options;
use crate::model::project::{Project, Reach};
use crate::tree::config::Config;
use crate::tree::output::Output;
use crate::tree::walk::{Target, Tree};
use process::Ending;
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// One fix can uncover the need for another, so fixing repeats up to this many times.
const MOST_ROUNDS: usize = 8;

pub struct Compiler {
    pub vendor: Vendor,
    path: PathBuf,
}

impl Compiler {
    /// This takes `named`, or else the variable NVCC or HIPCC, or else searches the path and the SDK's usual folder.
    pub fn find(vendor: Vendor, named: Option<&Path>) -> Result<Compiler> {
        let (name, variable) = (vendor.compiler(), vendor.compiler().to_uppercase());
        let named = named
            .map(PathBuf::from)
            .or(std::env::var_os(&variable).filter(|value| !value.is_empty()).map(PathBuf::from));
        let (folder, sdk) = if vendor == Vendor::Cuda {
            ("/usr/local/cuda/bin", "the CUDA toolkit (conda-forge has it as cuda-nvcc)")
        } else {
            ("/opt/rocm/bin", "ROCm (Debian has it as hipcc)")
        };
        match which::which(named.as_deref().unwrap_or(Path::new(name)))
            .or_else(|error| if named.is_some() { Err(error) } else { which::which(Path::new(folder).join(name)) })
        {
            Ok(path) => Ok(Compiler { vendor, path }),
            Err(_) => {
                let missing = named.map_or(name.into(), |path| path.display().to_string());
                refuse(format!(
                    "can't find {missing}\n  help: install {sdk}, which needs no GPU, or name the compiler with --{name} or {variable}"
                ))
            }
        }
    }
}

pub struct Verification<'a> {
    tree: &'a Tree,
    database: database::Database,
    /// Every file gets these flags after its own.
    pub flags: Vec<String>,
    pub time_limit: Duration,
    pub only: Option<BTreeSet<usize>>,
}

pub struct Verified {
    pub diagnostics: Vec<Diagnostic>,
    pub summary: String,
}

impl<'a> Verification<'a> {
    pub fn new(tree: &'a Tree, config: &Config, database: Option<&Path>) -> Result<Verification<'a>> {
        let from_config = |flag: &String| {
            flag.strip_prefix("-I")
                .zip(config.folder.as_ref())
                .map_or(flag.clone(), |(path, folder)| format!("-I{}", folder.join(path).display()))
        };
        let database = database::Database::find(database, &tree.root)?;
        Ok(Verification {
            tree,
            database,
            flags: config.verify_flags.iter().map(from_config).collect(),
            time_limit: Duration::from_secs(300),
            only: None,
        })
    }

    /// `options` have the compiler's vendor for their target. With an output, safe fixes are written there and tried.
    pub fn run(&self, compiler: &Compiler, options: &Options, mut output: Option<&mut dyn Output>) -> Result<Verified> {
        let sources = Vec::from_iter(self.tree.sources.keys().copied());
        let project = self.tree.project(&sources, Reach::Full, &options.goal)?;
        let is_unit = |&file: &usize| {
            let is_listed = self.database.lists(&self.tree.files[file].path);
            let is_whole = self.tree.files[file].language != Language::Header && !project.graph.is_named[file];
            (is_listed || is_whole) && self.only.as_ref().is_none_or(|only| only.contains(&file))
        };
        let units = Vec::from_iter(sources.iter().copied().filter(is_unit));
        let interrupted = process::watch_signals()?;
        let (mut pending, mut fixed) = (units.clone(), 0);
        for round in 0.. {
            let results = self.compile(compiler, options, &project, &pending, &interrupted)?;
            let fixes = BTreeSet::from_iter(results.iter().flat_map(|(_, fixes)| fixes).cloned());
            let changes =
                if output.is_some() && round < MOST_ROUNDS { fixes::changes(&fixes, self.tree)? } else { Vec::new() };
            let (failed, errors): (Vec<_>, Vec<_>) = pending
                .iter()
                .zip(results)
                .filter(|(_, (errors, _))| !errors.is_empty())
                .map(|(&file, (errors, _))| (file, errors))
                .unzip();
            let Some(output) = output.as_mut().filter(|_| !changes.is_empty()) else {
                let passed = units.len() - failed.len();
                let mut summary =
                    format!("{} compiled {passed} of {}.\n", compiler.vendor.compiler(), counted(units.len(), "file"));
                if fixed > 0 {
                    summary +=
                        &format!("Made {} for that. `gpuport undo` takes them back.\n", counted(fixed, "insertion"));
                }
                return Ok(Verified {
                    diagnostics: messages::diagnostics(errors.concat(), self.tree, &project, options)?,
                    summary,
                });
            };
            fixed += changes.iter().map(|change| change.edits.as_slice().len()).sum::<usize>();
            output.write(changes)?;
            pending = failed;
        }
        unreachable!("the last round changes nothing")
    }

    fn compile(
        &self,
        compiler: &Compiler,
        options: &Options,
        project: &Project,
        units: &[usize],
        interrupted: &AtomicBool,
    ) -> Result<Vec<(Vec<messages::Error>, Vec<fixes::Fix>)>> {
        let progress = indicatif::ProgressBar::new(units.len() as u64);
        let compile = |&file: &usize| {
            let scratch = tempfile::tempdir().on_file("create", Path::new("a temporary folder"))?;
            let (command, folder) = self.command(compiler, options, project, file, scratch.path())?;
            let ending =
                process::run(command, scratch.path(), self.time_limit, interrupted).on_file("run", &compiler.path)?;
            progress.inc(1);
            let fixes =
                if let Ending::Failed(log) = &ending { fixes::in_log(log, &folder, self.tree) } else { Vec::new() };
            Ok((messages::errors(ending, &folder, self.tree, file, self.time_limit), fixes))
        };
        let results = units.par_iter().with_max_len(1).map(compile).collect();
        progress.finish_and_clear();
        if interrupted.load(Ordering::Relaxed) { refuse("interrupted") } else { results }
    }

    /// The path in the result is the folder that the command runs in.
    fn command(
        &self,
        compiler: &Compiler,
        options: &Options,
        project: &Project,
        file: usize,
        scratch: &Path,
    ) -> Result<(Command, PathBuf)> {
        let (Target { path, .. }, language) = (&self.tree.sources[&file], self.tree.files[file].language);
        let (folder, mut arguments) = match self.database.flags_of(path, options) {
            Some(listed) => listed,
            None => (
                crate::tree::walk::current_folder()?,
                project.include_folders(file).iter().map(|folder| format!("-I{}", folder.display())).collect(),
            ),
        };
        arguments.extend(flags::translate(&self.flags, options));
        let has = |arguments: &[String], mark: &str| arguments.iter().any(|argument| argument.contains(mark));
        let is_hip = compiler.vendor == Vendor::Hip;
        if !has(&arguments, "-arch") && !has(&arguments, "-gencode") {
            let default = [compiler.vendor.default_arch().to_owned()];
            arguments.extend(
                flags::arch_flags(
                    if options.goal.arch.is_empty() { &default } else { &options.goal.arch },
                    compiler.vendor,
                )
                .split(' ')
                .map(String::from),
            );
        }
        if language == Language::C {
            arguments.retain(|argument| !argument.contains("std=c++"));
            arguments.extend(is_hip.then(|| "-D__HIP_PLATFORM_AMD__".into()));
        } else {
            arguments.extend((!has(&arguments, "-std")).then(|| "-std=c++17".into()));
            let own: &[&str] = if is_hip { &["-x", "hip", "-fdiagnostics-parseable-fixits"] } else { &["-x", "cu"] };
            arguments.extend(own.iter().chain(flags::flags_for(compiler.vendor)).map(|&flag| flag.into()));
        }
        let mut command = Command::new(&compiler.path);
        command
            .current_dir(&folder)
            .env("TMPDIR", scratch)
            .args(arguments)
            .arg("-c")
            .arg(safe_name(path, language, scratch)?)
            .arg("-o")
            .arg(scratch.join("unit.o"));
        Ok((command, folder))
    }
}

/// Both compilers hand their arguments on to a shell. A file whose name a shell would read is included from another.
fn safe_name(path: &Path, language: Language, scratch: &Path) -> Result<PathBuf> {
    let name = path.as_os_str().as_encoded_bytes();
    if !name.iter().any(|byte| b"$`\\\"'!,".contains(byte) || byte.is_ascii_control()) {
        return Ok(path.into());
    }
    let (open, close) = if name.contains(&b'"') { (b"<", b">\n") } else { (b"\"", b"\"\n") };
    let includer = scratch.join(if language == Language::C { "unit.c" } else { "unit.cu" });
    std::fs::write(&includer, [&b"#include "[..], open, name, close].concat()).on_file("write", &includer)?;
    Ok(includer)
}
