//! This runs a seeded sample of the suite that `tools/derive/conformance` writes from the vendors' headers.
#![cfg(unix)]

use crate::harness::compilers::install;
use crate::harness::{GPUPORT, Tree, finish, install_host_tools, repository};

fn sample(target: &str) {
    install_host_tools();
    if ["rocm-7.2", "cuda-12.9"].into_iter().any(|name| install(name).is_none()) {
        return;
    }
    let tree = Tree::new(&[]);
    let mut command = tree.command("python3");
    command.env("PYTHONPATH", repository("tools")).args(["-B", "-m", "derive.conformance", "--gpuport", GPUPORT]);
    command.args(["--target", target, "--sample", "20"]);
    command.args(["runtime", "device", "types", "cub classes"].into_iter().flat_map(|name| ["--library", name]));
    finish(&mut command, b"").exits(0).says("types\ttoolkit").says("runtime\tone-way");
}

#[test]
fn with_sdk_what_cudas_headers_allow_compiles_for_amd_or_is_reported() {
    sample("rocm-7.2");
}

#[test]
fn with_sdk_what_hips_headers_allow_compiles_for_nvidia_or_is_reported() {
    sample("cuda-12.9");
}
