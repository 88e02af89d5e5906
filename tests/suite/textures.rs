//! Textures and surfaces in software give what an NVIDIA GPU's hardware gave.

use crate::harness::compilers::compilers;
use crate::harness::{Tree, check_all, largest_difference, repository, simulator};

/// This is one step of a weight, over texels that lie between 0 and 1.
const STEP: f64 = 1.0 / 256.0;

fn source(path: &str) -> String {
    std::fs::read_to_string(repository(path)).unwrap()
}

#[test]
fn with_sdk_a_sweep_samples_points_exactly_and_filters_within_a_step() {
    let tree = Tree::new(&[("sweep.cu", &source("tests/textures/sweep.cu"))]);
    tree.run("convert . --to hip").exits(0);
    let recorded = source("tests/textures/recorded.txt");
    for program in compilers("hip").iter().filter_map(|it| simulator::build(&tree, it, "gfx942", "sweep.cu")) {
        let printed = program.run(&tree).exits(0).stdout.clone();
        assert_eq!(printed.lines().count(), recorded.lines().count());
        let is_wrong = |(got, wanted): &(&str, &str)| {
            largest_difference(got, wanted) > if wanted.starts_with("near") { STEP } else { 0.0 }
        };
        let wrong = Vec::from_iter(printed.lines().zip(recorded.lines()).filter(is_wrong));
        assert!(wrong.is_empty(), "{} lines differ, first {:#?}", wrong.len(), wrong[0]);
    }
}

#[test]
fn with_sdk_one_binary_serves_gpus_with_and_without_the_hardware() {
    check_all(&["tests/textures/sweep.cu", "tests/programs/texture-references.cu"], |path| {
        let tree = Tree::new(&[("main.cu", &source(path))]);
        tree.run("convert . --to hip").exits(0);
        let flags = "--offload-arch=gfx942 --offload-arch=gfx90a --offload-arch=gfx1100 -std=c++17 -x hip main.cu";
        compilers("hip").iter().try_for_each(|it| it.run(tree.path(), &Vec::from_iter(flags.split(' '))).map(drop))
    });
}

#[test]
fn with_sdk_references_build_with_an_nvcc_that_has_none() {
    let hip = source("tests/programs/texture-references.cu")
        .replace("cudaBindSurfaceToArray", "(void)")
        .replace("cuda", "hip");
    let tree = Tree::new(&[("main.hip", &format!("#include <hip/hip_runtime.h>\n{hip}"))]);
    tree.run("convert . --to cuda").exits(0);
    check_all(&compilers("cuda"), |it| it.run(tree.path(), &["-arch=sm_80", "-x", "cu", "main.hip"]).map(drop));
}

#[test]
fn with_sdk_a_fetch_uses_no_scratch_memory() {
    let kernel = |name: &str, fetch: &str| {
        format!("extern \"C\" __global__ void {name}(cudaTextureObject_t t, float4 *p) {{ p->x = {fetch}; }}\n")
    };
    let fetches = [
        kernel("element", "tex1Dfetch<float>(t, p->y)"),
        kernel("plane", "tex2D<float4>(t, p->y, p->z).y"),
        kernel("volume", "tex3D<float>(t, p->y, p->z, p->w)"),
        kernel("gather", "tex2Dgather<float4>(t, p->y, p->z).z"),
    ];
    let tree = Tree::new(&[("main.cu", &fetches.concat())]);
    tree.run("convert . --to hip").exits(0);
    for compiler in compilers("hip") {
        let flags = "--offload-arch=gfx942 --cuda-device-only -O2 -S -x hip main.cu -o main.s";
        compiler.run(tree.path(), &Vec::from_iter(flags.split(' '))).unwrap();
        let code = tree.read("main.s");
        assert_eq!(code.matches(".private_segment_fixed_size: 0\n").count(), fetches.len(), "{}", compiler.name);
    }
}

#[test]
fn only_what_needs_the_hardware_is_an_error() {
    let tree = Tree::new(&[
        ("flat.cu", "__device__ float at(cudaTextureObject_t t) { return tex2D<float>(t, 0, 0); }\n"),
        ("cube.cu", "__device__ float at(cudaTextureObject_t t) { return texCubemap<float>(t, 1, 0, 0); }\n"),
    ]);
    tree.run("check flat.cu --to hip").exits(0).says("`tex2D` runs in software on MI300");
    tree.run("check cube.cu --to hip").exits(1).says("`texCubemap` isn't available on MI300");
    tree.run("check cube.cu --to hip --arch gfx90a").exits(0);
}
