//! This module builds programs for an AMD GPU, and runs them on `simulator/`.

use super::compilers::{Compiler, compilers, install};
use super::{Run, Tree, finish, repository, with_gpuport};

/// The result is None, with a loud notice, if the simulator can't be installed. A failed build causes a panic.
///
/// A tree that has a toolkit is built with that, and any other with the flags that a ported build passes.
pub fn build(tree: &Tree, compiler: &Compiler, arch: &str, arguments: &str) -> Option<Program> {
    let mut command = tree.command(install("simulator")?.beside("env"));
    command.env("SIMULATOR_ROCM", compiler.command.parent().unwrap()).env("GPUPORT_ARCH", arch).env_remove("NVCC");
    let line = if tree.has("gpuport/with-hip") {
        format!("gpuport/with-hip nvcc {}", arguments.replace("-fgpu-rdc", "-rdc=true"))
    } else {
        format!("hipcc {} --offload-arch={arch} -x hip {arguments}", kernel_flags().join(" "))
    };
    finish(command.args(line.split(' ')).args(["-std=c++17", "-w", "-o", "simulated"]), b"").exits(0);
    Some(Program(compiler.clone()))
}

pub fn kernel_flags() -> Vec<String> {
    let text = std::fs::read_to_string(repository("mappings/facts/compiler_flags.toml")).unwrap();
    text.parse::<toml::Table>().unwrap()["kernel_flags"].clone().try_into().unwrap()
}

/// The script builds for the simulator, and its programs run on it. The result is None if that can't be installed.
pub fn shell(tree: &Tree, script: &str) -> Option<Run> {
    let mut command = tree.command(install("simulator")?.beside("env"));
    command.env("SIMULATOR_ROCM", compilers("hip").first()?.command.parent().unwrap()).env_remove("NVCC");
    Some(finish(command.args(["timeout", "600", "sh", "-ec", &with_gpuport(script)]), b""))
}

pub struct Program(Compiler);

impl Program {
    pub fn run(&self, tree: &Tree) -> Run {
        let mut command = tree.command(install("simulator").unwrap().beside("env"));
        command.env("SIMULATOR_ROCM", self.0.command.parent().unwrap());
        finish(command.args(["timeout", "300", "./simulated"]), b"")
    }
}
