//! Compiles each translation unit of a tree to an object, outside the tree.

mod database;
mod messages;
mod process;

use crate::base::Diagnostic;
use crate::base::Vendor;
use crate::base::failure::{OnFile, Result, refuse};
use crate::base::language::Language;
use crate::base::text::counted;
use crate::builds::common::flags;
use crate::lower::Options;
use crate::tree::config::Config;
use crate::tree::walk::{Target, Tree};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

pub struct Compiler {
    pub vendor: Vendor,
    path: PathBuf,
}

impl Compiler {
    /// Takes `named`, or else the variable NVCC or HIPCC, or else searches the path and the SDK's usual folder.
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
    /// For every file, after its own.
    pub flags: Vec<String>,
    pub time_limit: Duration,
    /// Limits the run to these sources.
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

    /// `options` have the compiler's vendor for their target.
    pub fn run(&self, compiler: &Compiler, options: &Options) -> Result<Verified> {
        let sources = Vec::from_iter(self.tree.sources.keys().copied());
        let project = self.tree.project(&sources, &options.goal)?;
        let is_unit = |&file: &usize| {
            let is_listed = self.database.lists(&self.tree.files[file].path);
            let is_whole = self.tree.files[file].language != Language::Header && !project.graph.is_named[file];
            (is_listed || is_whole) && self.only.as_ref().is_none_or(|only| only.contains(&file))
        };
        let units = Vec::from_iter(sources.iter().copied().filter(is_unit));
        let interrupted = process::watch_signals()?;
        let progress = indicatif::ProgressBar::new(units.len() as u64);
        let compile = |&file: &usize| {
            let scratch = tempfile::tempdir().on_file("create", Path::new("a temporary folder"))?;
            let (command, folder) = self.command(compiler, options, &project, file, scratch.path())?;
            let ending =
                process::run(command, scratch.path(), self.time_limit, &interrupted).on_file("run", &compiler.path)?;
            progress.inc(1);
            Ok(messages::errors(ending, &folder, self.tree, file, self.time_limit))
        };
        let errors = units.par_iter().with_max_len(1).map(compile).collect::<Result<Vec<_>>>();
        progress.finish_and_clear();
        if interrupted.load(std::sync::atomic::Ordering::Relaxed) {
            return refuse("interrupted");
        }
        let errors = errors?;
        let passed = errors.iter().filter(|errors| errors.is_empty()).count();
        let summary =
            format!("{} compiled {passed} of {}.\n", compiler.vendor.compiler(), counted(units.len(), "file"));
        Ok(Verified { diagnostics: messages::diagnostics(errors.concat(), self.tree, &project, options)?, summary })
    }

    /// The command for a file, and the folder that it runs in.
    fn command(
        &self,
        compiler: &Compiler,
        options: &Options,
        project: &crate::model::project::Project,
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
            let own: &[&str] =
                if is_hip { &["-x", "hip"] } else { &["-x", "cu", "--extended-lambda", "--expt-relaxed-constexpr"] };
            arguments.extend(own.iter().map(|&flag| flag.into()));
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
    let stand_in = scratch.join(if language == Language::C { "unit.c" } else { "unit.cu" });
    std::fs::write(&stand_in, [&b"#include "[..], open, name, close].concat()).on_file("write", &stand_in)?;
    Ok(stand_in)
}
