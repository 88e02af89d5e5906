//! The tests use the real compilers. Missing ones are installed into a cache folder, once.

use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, Mutex};
use std::{env, fs};

#[derive(Clone, Debug)]
pub struct Compiler {
    /// `scripts/toolchain` knows the compiler by this name.
    pub name: &'static str,
    pub command: PathBuf,
}

/// `vendor` is "cuda" or "hip". The result has its first SDK alone, or both if GPUPORT_ALL_SDKS is set.
pub fn compilers(vendor: &str) -> Vec<Compiler> {
    refuse_in_quick_run();
    let (variable, names) =
        if vendor == "hip" { ("HIPCC", ["rocm-7.2", "rocm-6.4"]) } else { ("NVCC", ["cuda-12.9", "cuda-13"]) };
    let Some(command) = env::var_os(variable) else {
        return names
            .into_iter()
            .take(if env::var_os("GPUPORT_ALL_SDKS").is_some() { 2 } else { 1 })
            .filter_map(install)
            .collect();
    };
    let version =
        Command::new(&command).arg("--version").output().unwrap_or_else(|error| panic!("{variable}: {error}"));
    let is_second =
        ["HIP version: 6.", "release 13."].iter().any(|mark| String::from_utf8_lossy(&version.stdout).contains(mark));
    vec![Compiler { name: names[usize::from(is_second)], command: command.into() }]
}

/// `cargo quick` skips tests by their names, so one that lacks the mark must not pass there.
fn refuse_in_quick_run() {
    assert!(env::var_os("GPUPORT_QUICK").is_none(), "this test needs a compiler: start its name with `with_sdk_`");
}

pub fn install(name: &'static str) -> Option<Compiler> {
    refuse_in_quick_run();
    static INSTALLED: LazyLock<Mutex<HashMap<&str, Result<PathBuf, String>>>> = LazyLock::new(Mutex::default);
    let run = || {
        let output = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/toolchain"))
            .arg(name)
            .output()
            .map_err(|error| error.to_string())?;
        let [path, log] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).trim().to_owned());
        if output.status.success() { Ok(path.into()) } else { Err(log) }
    };
    let installed = INSTALLED.lock().unwrap().entry(name).or_insert_with(run).clone();
    if let Err(log) = &installed {
        assert!(env::var_os("CI").is_none(), "{name} could not be installed:\n{log}");
        // The test runner hides what `eprintln!` writes.
        let last_line = log.lines().last().unwrap_or_default();
        let notice = format!("\n*** SKIPPED a compile test: {name} could not be installed: {last_line} ***\n");
        std::io::stderr().write_all(notice.as_bytes()).unwrap();
    }
    installed.ok().map(|command| Compiler { name, command })
}

impl Compiler {
    pub fn is_hip(&self) -> bool {
        self.name.starts_with("rocm")
    }

    pub fn version(&self) -> &'static str {
        &self.name[5..]
    }

    /// The program comes from the compiler's own installation, or else from the system.
    pub fn beside(&self, program: &str) -> PathBuf {
        Some(self.command.with_file_name(program)).filter(|path| path.exists()).unwrap_or(program.into())
    }

    /// The compiler gets exactly these arguments. Both results hold its messages.
    pub fn run(&self, folder: &Path, arguments: &[&str]) -> Result<String, String> {
        let output = Command::new(&self.command).args(arguments).current_dir(folder).output().unwrap();
        let text = format!("{}{}", String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
        if output.status.success() { Ok(text) } else { Err(format!("{} {}:\n{text}", self.name, arguments.join(" "))) }
    }

    pub fn compile(&self, folder: &Path, file: &str, flags: &[&str]) -> Result<String, String> {
        let mut arguments = vec!["-std=c++17", "-x", if self.is_hip() { "hip" } else { "cu" }];
        if !flags.iter().any(|flag| flag.contains("arch=")) {
            arguments.push(if self.is_hip() { "--offload-arch=gfx942" } else { "-arch=sm_80" });
        }
        let object = format!("{file}.o");
        let result = self.run(folder, &[&arguments, flags, &["-c", file, "-o", &object]].concat());
        let _ = fs::remove_file(folder.join(object));
        result
    }
}
