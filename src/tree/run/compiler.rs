//! This module runs the real compiler, so that nothing of the cache shows in what it prints or writes.

use super::cache::Cache;
use super::mirror::Mirror;
use super::session::LAUNCHER;
use super::unit::{Texts, Unit};
use crate::base::{OnFile, Result, Vendor};
use crate::builds::command_line::{Argument, CommandLine};
use crate::table::facts::REPAIR_LIBRARY;
use crate::table::names::SDK_LIBRARIES;
use crate::tree::compile::shortages;
use bstr::ByteSlice;
use regex::bytes::Regex;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{env, fs};

pub struct Compiler<'a> {
    pub program: &'a OsStr,
    pub target: Vendor,
    /// The compiler runs in this folder.
    pub here: &'a Path,
    pub cache: &'a Cache,
}

impl Compiler<'_> {
    fn is_for(&self, vendor: Vendor) -> bool {
        self.target == vendor && env::var_os("GPUPORT_COMPILER").is_some_and(|program| program == self.program)
    }

    /// The programs that a compiler runs in its turn must not come back to gpuport.
    pub fn command(&self, words: impl IntoIterator<Item = OsString>) -> Command {
        let is_real = |folder: &PathBuf| !folder.parent().is_some_and(|above| above.ends_with("toolkit/host"));
        let path = env::join_paths(env::split_paths(&env::var_os("PATH").unwrap_or_default()).filter(is_real));
        let mut command = Command::new(self.program);
        command.args(words).env_remove(LAUNCHER).env("LANGUAGE", "C").envs(path.map(|path| ("PATH", path)));
        command
    }

    pub fn output(&self, command: &mut Command) -> Result<Output> {
        command.stdin(Stdio::inherit()).output().on_file("run", Path::new(self.program))
    }

    pub fn compile(&self, line: &CommandLine, unit: &Unit, texts: &Texts) -> Result<Output> {
        let contents = unit.contents();
        let mirror = Mirror::new(unit, &contents, texts, self.cache)?;
        let mut moved = mirror.command_line(line, unit, self.here);
        if contents.has_templates() {
            moved.raise_standard();
        }
        let host_flag = |flag: String| if self.is_for(Vendor::Cuda) { format!("-Xcompiler={flag}") } else { flag };
        let reports =
            ["-ferror-limit=0", shortages::FLAG].into_iter().filter(|_| self.is_for(Vendor::Hip)).map(String::from);
        let added = mirror.prefix_maps(self.here).into_iter().map(host_flag).chain(reports);
        moved.0.extend(added.map(|flag| Argument { flag, value: None }));
        let mut output = self.output(
            self.command(self.link_flags(line).into_iter().chain(moved.words())).envs(mirror.variables(unit)),
        )?;
        output.stderr = mirror.restore_paths(&output.stderr, self.here);
        if line.has(&["-E", "-M", "-MM"]) {
            output.stdout = mirror.restore_paths(&output.stdout, self.here);
        }
        if line.has(&["-M", "-MM"]) {
            output.stdout = self.without_cache(&output.stdout);
        }
        for path in line.dependency_file().filter(|path| path.is_file()).iter() {
            let listed = mirror.restore_paths(&fs::read(path).on_file("read", path)?, self.here);
            fs::write(path, self.without_cache(&listed)).on_file("write", path)?;
        }
        Ok(output)
    }

    /// The result has the text of the device's pass and of the host's. It is None if the preprocessor failed.
    pub fn preprocess(&self, line: &CommandLine, unit: &Unit, texts: &Texts) -> Result<Option<Vec<u8>>> {
        let (mut line, mut text) = (line.preprocessing(), Vec::new());
        // clang prints both passes, and nvcc only the device's.
        for _ in 0..if self.is_for(Vendor::Cuda) { 2 } else { 1 } {
            let output = self.compile(&line, unit, texts)?;
            if !output.status.success() {
                return Ok(None);
            }
            text.extend(output.stdout);
            line.0.push(Argument { flag: "-Xcompiler=-U__CUDA_ARCH__".into(), value: None });
        }
        Ok(Some(text))
    }

    /// The result has the host's optimised code, and is empty if the compiler failed.
    pub fn host_code(&self, line: &CommandLine, unit: &Unit) -> Result<Vec<u8>> {
        Ok(self.compile(&line.printing(&super::block_sizes::FLAGS), unit, &unit.texts())?.stdout)
    }

    /// The preprocessor reads these files for the command line as it is.
    pub fn files_read(&self, line: &CommandLine) -> Result<Vec<PathBuf>> {
        let text = self.output(&mut self.command(line.preprocessing().words()))?.stdout;
        let entered = text.lines().filter_map(|line| line.strip_prefix(b"# 1 \"")?.rsplit_once_str("\""));
        Ok(entered.map(|(path, _)| path.to_path_lossy().into()).collect())
    }

    /// A build must not depend on the cache, which may be deleted.
    fn without_cache(&self, dependencies: &[u8]) -> Vec<u8> {
        let folder = regex::escape(&self.cache.folder.to_string_lossy()).replace(' ', r"\\? ");
        let path = Regex::new(&format!(r"(?m){folder}/(?-u:\\ |\S)*")).expect("it is escaped");
        path.replace_all(dependencies, b"").into()
    }

    /// A link gets these flags before its own: the libraries that its objects need only on the target, and the toolkit's
    /// ahead of the first vendor's.
    pub fn link_flags(&self, line: &CommandLine) -> Vec<OsString> {
        if !line.links() {
            return Vec::new();
        }
        let mut flags = Vec::new();
        let has_library =
            |folder: &Path| SDK_LIBRARIES.of(self.target.other()).spellings.iter().any(|it| folder.join(it).exists());
        if line.values("-L").any(has_library) {
            let folder = self.cache.support_folder(self.target).join("toolkit").join(self.target.pick("lib", "lib64"));
            flags.extend(["-L".into(), folder.into()]);
        }
        let is_object =
            |path: &&Path| self.target == Vendor::Hip && path.extension().is_some_and(|it| it == "o" || it == "a");
        let mut needed = vec![false; REPAIR_LIBRARY.len()];
        for object in line.values("").filter(is_object).filter_map(|path| fs::read(path).ok()) {
            needed
                .iter_mut()
                .zip(REPAIR_LIBRARY)
                .for_each(|(is_needed, row)| *is_needed |= object.contains_str(row.symbol));
        }
        let libraries = Vec::from_iter(
            REPAIR_LIBRARY.iter().zip(needed).filter(|(_, is_needed)| *is_needed).map(|(row, _)| row.flag),
        );
        let gpu_compiler = PathBuf::from(env::var_os("GPUPORT_COMPILER").unwrap_or_default());
        if let Some(folder) = gpu_compiler.ancestors().nth(2).filter(|_| !libraries.is_empty()).map(|it| it.join("lib"))
        {
            flags.extend([
                "-L".into(),
                folder.clone().into(),
                "-Xlinker".into(),
                "-rpath".into(),
                "-Xlinker".into(),
                folder.into(),
            ]);
            flags.push(format!("-Wl,--push-state,--no-as-needed,{},--pop-state", libraries.join(",")).into());
        }
        flags
    }
}
