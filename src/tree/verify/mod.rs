//! A verification compiles each translation unit of a tree to an object, outside the tree.

mod database;

mod process;

use crate::base::{Diagnostic, Language, OnFile, Result, Vendor, counted, refuse};
use crate::builds::common::flags;
use crate::builds::log::{self, CompilerError, Place};
use crate::lower::{Options, analyze, modes};
use crate::model::Messages;
use crate::model::project::{Project, Reach};
use crate::tree::build_files::BuildFiles;
use crate::tree::compile::in_tree::InTree;
use crate::tree::compile::naming::{Naming, keep_each_once};
use crate::tree::compile::repairs::{Repairable, Repaired, build_and_repair};
use crate::tree::compile::version::Version;
use crate::tree::config::Config;
use crate::tree::output::Output;
use crate::tree::port::Port;
use crate::tree::toolkit::Toolkit;
use crate::tree::walk::{Target, Tree, current_folder};
use process::Ending;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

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

struct Job<'a> {
    compiler: &'a Compiler,
    options: &'a Options,
    project: &'a Project<'a>,
    toolkit_flags: Vec<String>,
    interrupted: &'a AtomicBool,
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

    /// `options` have the compiler's vendor for their target. With an output, repairs are written there and tried.
    pub fn run(&self, compiler: &Compiler, mut options: Options, output: Option<&mut dyn Output>) -> Result<Verified> {
        let toolkit = Toolkit::find(&self.tree.root)?.filter(|it| it.contents.written_for != compiler.vendor);
        if let Some(Toolkit { contents, .. }) = &toolkit {
            options = options.with_mode(modes::of_toolkit(contents));
        }
        let (options, here) = (&options, current_folder()?);
        let tree = &self.tree.clone().under(toolkit.as_ref().map_or(&self.tree.root, |toolkit| &toolkit.root));
        let sources = Vec::from_iter(tree.sources.keys().copied());
        let project = tree.project(&sources, Reach::Full, &options.goal)?;
        let is_unit = |&file: &usize| {
            let is_listed = self.database.lists(&tree.files[file].path);
            let is_whole = tree.files[file].language != Language::Header && !project.graph.is_named[file];
            (is_listed || is_whole) && self.only.as_ref().is_none_or(|only| only.contains(&file))
        };
        let units = Vec::from_iter(sources.iter().copied().filter(is_unit));
        let (scripts, messages, interrupted) = (BuildFiles::read(tree)?, Messages::new(), process::watch_signals()?);
        let port = Port::for_repairs(tree, &scripts, options, &messages);
        let mut files = InTree::new(port, &here, output.map(|output| output as _));

        let mut failed = units.clone();
        let Repaired { errors, .. } = build_and_repair(&mut files, Messages::new(), compiler.vendor, |files| {
            // A repair in a header may matter to a file that has passed.
            let is_repaired = |file: &usize| files.repaired.contains(&tree.files[*file].path);
            let is_due =
                |&file: &usize| failed.contains(&file) || project.graph.downward([file]).iter().any(is_repaired);
            // A repair may have added to the toolkit.
            let unpacked = tempfile::tempdir().on_file("create", Path::new("a temporary folder"))?;
            let present = Toolkit::find(&tree.root)?.filter(|_| toolkit.is_some());
            let toolkit_flags =
                present.map_or(Ok(Vec::new()), |it| it.compiler_flags(&options.goal, unpacked.path()))?;
            let job = Job { compiler, options, project: &project, toolkit_flags, interrupted: &interrupted };
            let results = self.compile(&job, &Vec::from_iter(units.iter().copied().filter(is_due)))?;
            failed = results.iter().map(|&(file, _)| file).collect();
            Ok((!failed.is_empty()).then(|| results.into_iter().flat_map(|(_, errors)| errors).collect()))
        })?;
        let errors = errors.unwrap_or_default();
        let versions = errors.iter().flat_map(CompilerError::places).filter_map(|place| files.version(place));
        let findings_of = |(file, version): (usize, Version)| {
            let (text, context) = (version.on_disk(), project.context(file, Default::default()));
            analyze(&text, tree.files[file].language, options, &context, &Default::default())
                .diagnostics_before(&version.name, &text)
        };
        let failing =
            BTreeMap::from_iter(versions.filter_map(|version| Some((tree.index_of(&version.path)?, version))));
        let findings = Vec::from_iter(failing.into_iter().flat_map(findings_of));
        let (mut diagnostics, _) =
            Naming { goal: &options.goal, findings: &findings }.placed(&errors, &|place| files.version(place));
        keep_each_once(&mut diagnostics);
        let passed = units.len() - failed.len();
        let mut summary =
            format!("{} compiled {passed} of {}.\n", compiler.vendor.compiler(), counted(units.len(), "file"));
        if !files.repaired.is_empty() {
            summary += &format!(
                "Repaired {} for that. `gpuport undo` takes it back.\n",
                counted(files.repaired.len(), "file")
            );
        }
        Ok(Verified { diagnostics, summary })
    }

    /// The result has the files that failed. The way to each error ends at the start of its file.
    fn compile(&self, job: &Job, units: &[usize]) -> Result<Vec<(usize, Vec<CompilerError>)>> {
        let progress = indicatif::ProgressBar::new(units.len() as u64);
        let compile = |&file: &usize| {
            let scratch = tempfile::tempdir().on_file("create", Path::new("a temporary folder"))?;
            let (command, folder) = self.command(job, file, scratch.path())?;
            let ending = process::run(command, scratch.path(), self.time_limit, job.interrupted)
                .on_file("run", &job.compiler.path)?;
            progress.inc(1);
            let mut errors = log::errors_of_failure(&match ending {
                Ending::Passed => return Ok(None),
                Ending::Failed(log) => log,
                Ending::Stopped => {
                    format!("the compiler was stopped after {} s; --time-limit sets that", self.time_limit.as_secs())
                }
            });
            for error in &mut errors {
                error.path.push(Place {
                    path: self.tree.files[file].path.clone(),
                    folder: None,
                    line: 1,
                    column: None,
                    snippet: None,
                });
                error.places_mut().for_each(|place| place.folder = Some(folder.clone()));
            }
            Ok(Some((file, errors)))
        };
        let results = units.par_iter().with_max_len(1).map(compile).filter_map(Result::transpose).collect();
        progress.finish_and_clear();
        if job.interrupted.load(Ordering::Relaxed) { refuse("interrupted") } else { results }
    }

    /// The path in the result is the folder that the command runs in.
    fn command(&self, job: &Job, file: usize, scratch: &Path) -> Result<(Command, PathBuf)> {
        let Job { compiler, options, project, .. } = *job;
        let (Target { path, .. }, language) = (&self.tree.sources[&file], self.tree.files[file].language);
        let (folder, mut arguments) = match self.database.flags_of(path, options) {
            Some(listed) => listed,
            None => (
                current_folder()?,
                project.include_folders(file).iter().map(|folder| format!("-I{}", folder.display())).collect(),
            ),
        };
        arguments.extend(flags::translate(&self.flags, options));
        arguments.extend_from_slice(&job.toolkit_flags);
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
            let own: &[&str] = if is_hip { &["-x", "hip", "-ferror-limit=0"] } else { &["-x", "cu"] };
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
