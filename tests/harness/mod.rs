//! The harness makes a tree in a temporary folder, and runs the command in it.

pub mod compilers;
pub mod simulator;

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub const GPUPORT: &str = env!("CARGO_BIN_EXE_gpuport");

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub struct Tree {
    folder: tempfile::TempDir,
    /// This folder replaces the user's own state folder.
    state: tempfile::TempDir,
}

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub bytes: Vec<u8>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub fn exits(self, status: i32) -> Run {
        assert_eq!(self.status, status, "\n{}{}", self.stdout, self.stderr);
        self
    }

    /// This asserts that standard output or standard error has the text.
    #[track_caller]
    pub fn says(self, text: &str) -> Run {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// Each diagnostic of the JSON report becomes `path:line rule`.
    pub fn findings(&self) -> Vec<String> {
        let text = |found: &serde_json::Value| {
            format!("{}:{} {}", found["path"].as_str().unwrap(), found["line"], found["rule"].as_str().unwrap())
        };
        self.json()["diagnostics"].as_array().unwrap().iter().map(text).collect()
    }
}

pub fn files_under(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = ignore::WalkBuilder::new(folder).standard_filters(false).build().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().unwrap().is_file()).map(ignore::DirEntry::into_path);
    files.map(|path| (path.strip_prefix(folder).unwrap().to_string_lossy().into(), fs::read(&path).unwrap())).collect()
}

impl Tree {
    pub fn new(files: &[(&str, &str)]) -> Tree {
        let [folder, state] = ["tree", "state"].map(|name| tempfile::Builder::new().prefix(name).tempdir().unwrap());
        let tree = Tree { folder, state };
        files.iter().for_each(|(name, text)| tree.write(name, text));
        tree
    }

    /// The folder is one of the repository's, and the copy keeps its files' modes.
    pub fn copy_of(folder: &str) -> Tree {
        let tree = Tree::new(&[]);
        finish(tree.command("cp").arg("-R").arg(repository(folder).join(".")).arg("."), b"").exits(0);
        tree
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path().join(name)).unwrap()).into()
    }

    pub fn has(&self, name: &str) -> bool {
        self.path().join(name).exists()
    }

    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        files_under(self.path())
    }

    /// The result leaves out the undo records.
    pub fn sources(&self) -> BTreeMap<String, Vec<u8>> {
        self.files().into_iter().filter(|(name, _)| !name.starts_with(".gpuport/")).collect()
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path()).env("NO_COLOR", "1").env_remove("CLICOLOR_FORCE");
        command.env("XDG_STATE_HOME", self.state.path()).env("GPUPORT_CACHE", self.state.path().join("cache"));
        command
    }

    /// This runs gpuport, and splits the arguments as a shell would.
    pub fn run(&self, arguments: &str) -> Run {
        self.pipe(arguments, b"")
    }

    pub fn pipe(&self, arguments: &str, input: &[u8]) -> Run {
        finish(self.command(GPUPORT).args(shlex::split(arguments).unwrap()), input)
    }

    /// The script has gpuport on its path.
    pub fn shell(&self, script: &str) -> Run {
        finish(self.command("bash").args(["-ec", &with_gpuport(script)]), b"")
    }
}

impl compilers::Compiler {
    /// The script has this compiler's SDK and gpuport on its path, and no other GPU compiler.
    pub fn shell(&self, tree: &Tree, script: &str) -> Run {
        let mut command = tree.command(self.beside("env"));
        finish(command.env_remove("NVCC").env_remove("HIPCC").args(["sh", "-ec", &with_gpuport(script)]), b"")
    }
}

/// A toolchain's `env` may replace the path, so the script itself puts gpuport there.
pub fn with_gpuport(script: &str) -> String {
    format!("PATH='{}':$PATH\n{script}", Path::new(GPUPORT).parent().unwrap().display())
}

pub fn finish(command: &mut Command, input: &[u8]) -> Run {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // A command that refuses its arguments doesn't read.
    let _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).into());
    Run { status: output.status.code().unwrap_or(-1), bytes: output.stdout, stdout, stderr }
}

/// This checks the items in parallel, and fails with the message of each that is wrong.
pub fn check_all<T: Sync>(items: &[T], check: impl Fn(&T) -> Result<(), String> + Sync + Send) {
    use rayon::prelude::*;
    let failures: Vec<_> = items.par_iter().with_max_len(1).filter_map(|item| check(item).err()).collect();
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
}

/// Each case is compiled by its main route. Only one in `count` takes a further route, unless GPUPORT_EVERY_WAY is set.
pub fn is_sampled(name: &str, count: usize) -> bool {
    std::env::var_os("GPUPORT_EVERY_WAY").is_some() || name.bytes().map(usize::from).sum::<usize>() % count == 0
}

/// A test calls this before it runs git, make, Python or the system's C++ compiler.
pub fn install_host_tools() {
    let status = Command::new(repository("scripts/toolchain")).arg("host").status().unwrap();
    assert!(status.success(), "install git, make, Python and a C++ compiler");
}

/// This compares the numbers of two texts. The difference is infinite if anything else differs.
pub fn largest_difference(got: &str, wanted: &str) -> f64 {
    let [got, wanted] = [got, wanted].map(|text| Vec::from_iter(text.split_whitespace()));
    let between = |(got, wanted): (&&str, &&str)| match (got.parse::<f64>(), wanted.parse::<f64>()) {
        _ if got == wanted => 0.0,
        (Ok(got), Ok(wanted)) if !(got - wanted).is_nan() => (got - wanted).abs(),
        _ => f64::INFINITY,
    };
    if got.len() == wanted.len() { got.iter().zip(&wanted).map(between).fold(0.0, f64::max) } else { f64::INFINITY }
}
