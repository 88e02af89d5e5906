//! With `--simulate`, the simulator's libraries take the place of ROCm's in the programs that the command starts.

use super::cache::{Cache, Content, Entry};
use crate::base::{OnFile, Result, Vendor, refuse};
use crate::model::Goal;
use crate::table::names::SIMULATED_GPUS;
use std::env;
use std::path::Path;
use std::process::{Command, Stdio};

include!(concat!(env!("OUT_DIR"), "/simulator.rs"));

/// The simulator runs LLVM's code for the kernels, and names their lines.
const COMPILER_FLAGS: &str = "+-Xclang=-fembed-bitcode=bitcode +-Xarch_device +-gline-tables-only +-Qunused-arguments";

/// hipRTC hands its options to the compiler's driver in the program's own process.
const RUN_TIME_FLAGS: &str = "-Xclang -fembed-bitcode=bitcode -gline-tables-only";

/// The simulator is built first, unless the cache has it.
pub fn pass_on(command: &mut Command, cache: &Cache, goal: &Goal) -> Result<()> {
    let gpu = match &goal.arch[..] {
        _ if goal.target != Vendor::Hip => return refuse("the simulator has only AMD's GPUs: leave out --to"),
        [] => goal.target.default_arch(),
        [gpu] if SIMULATED_GPUS.has(gpu) => gpu,
        _ => {
            return refuse(format!(
                "--arch must name one GPU of the simulator's: {}",
                SIMULATED_GPUS.spellings.join(", ")
            ));
        }
    };
    let sources = cache
        .entry(&Entry::from_iter(SOURCES.iter().map(|&(name, text)| (name.into(), Content::Text(text.into())))))?;
    let script = format!("toolkit=\n{}\nfind_sdk\n. ./build.sh", crate::builds::toolkit::sdk_script(goal.target));
    let mut build = Command::new("sh");
    build.args(["-c", &script, "gpuport"]).arg(&cache.folder).current_dir(sources).stderr(Stdio::inherit());
    let built = build.output().on_file("run", Path::new("sh"))?;
    if !built.status.success() {
        return refuse("there is no simulator to run on");
    }
    let folder = String::from_utf8_lossy(&built.stdout).trim_end().to_owned();
    let earlier = |name| env::var(name).ok().filter(|value| !value.is_empty());
    let libraries = Vec::from_iter([folder.clone()].into_iter().chain(earlier("LD_LIBRARY_PATH")));
    // The mark keeps clang from listing its overrides.
    let overrides = format!("{} {COMPILER_FLAGS}", earlier("CCC_OVERRIDE_OPTIONS").unwrap_or("#".into()));
    command.env("LD_LIBRARY_PATH", libraries.join(":")).env("CCC_OVERRIDE_OPTIONS", overrides);
    command.env("HIPRTC_COMPILE_OPTIONS_APPEND", RUN_TIME_FLAGS);
    // A project that is written for HIP, and names no GPU, gets this one from hipcc.
    command.env("GPUPORT_SIMULATOR", folder).env("HCC_AMDGPU_TARGET", gpu).env("GPUPORT_ARCH", gpu);
    Ok(())
}
