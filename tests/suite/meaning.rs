//! What can't be made to give nvcc's results is an error at its line, and the flags that can are passed.

use crate::harness::Tree;
use crate::harness::simulator::kernel_flags;

fn errors(tree: &Tree, arguments: &str) -> Vec<String> {
    let report = tree.run(&format!("convert {arguments} --diff --format json")).stderr;
    let report: serde_json::Value = serde_json::from_str(&report).unwrap();
    let errors = report["diagnostics"].as_array().unwrap().iter().filter(|found| found["severity"] == "error");
    errors
        .map(|it| format!("{}:{} {}", it["path"].as_str().unwrap(), it["line"], it["rule"].as_str().unwrap()))
        .collect()
}

#[test]
fn a_header_that_stays_and_reads_the_warps_width_is_an_error_where_it_is_used() {
    let header = "#ifdef __HIPCC__\n#include <hip/hip_runtime.h>\n#else\n#include <cuda_runtime.h>\n#endif\n\
        __device__ inline int width() { return warpSize; }\n\
        __device__ inline int lane() { return threadIdx.x % width(); }\n\
        __device__ inline int twice(int n) { return 2 * n; }\n";
    let source =
        |path: &str| format!("#include \"{path}\"\n__global__ void k(int *p) {{\n*p = twice(1);\np[1] = lane();\n}}\n");
    let tree = Tree::new(&[("app/a.cu", &source("../common/lanes.h")), ("common/lanes.h", header)]);
    assert_eq!(errors(&tree, "app --to hip"), ["app/a.cu:4 wavefront-width"]);
    // The toolkit's `warpSize` reaches that header too.
    ["app --to both", ". --to hip"].iter().for_each(|arguments| assert!(errors(&tree, arguments).is_empty()));
    let tree = Tree::new(&[("a.cu", &source("third_party/lanes/lanes.h")), ("third_party/lanes/lanes.h", header)]);
    assert_eq!(errors(&tree, ". --to hip"), ["a.cu:4 wavefront-width"]);
    assert!(errors(&tree, ". --to hip --all").is_empty());
}

#[test]
fn extra_shared_memory_must_be_known_to_fit() {
    let asks = |lead: &str, size: &str| {
        let call = format!("cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, {size});");
        let text = format!("__global__ void k() {{}}\nvoid run(int n) {{ {lead} {call} }}\n");
        errors(&Tree::new(&[("a.cu", &text)]), ". --to hip").len()
    };
    assert_eq!(asks("size_t bytes = 15000 * sizeof(float);", "bytes"), 0);
    assert_eq!(asks("size_t bytes = 25000 * sizeof(float);", "bytes"), 1);
    assert_eq!(asks("", "n * 4"), 1);
    assert_eq!(asks("cudaDeviceProp p; cudaGetDeviceProperties(&p, 0);", "p.sharedMemPerBlockOptin"), 0);
}

#[test]
fn a_wavefronts_width_in_a_build_is_an_error_on_the_way_to_cuda() {
    let source = "#include <hip/hip_runtime.h>\n__global__ void k(int *p) { *p = WARP_SIZE; }\n";
    let build = "all:\n\thipcc -DTILE=64 a.hip\n\thipcc -DTILE=64 -DWARP_SIZE=64 a.hip\n";
    let tree = Tree::new(&[("a.hip", source), ("Makefile", build)]);
    for destination in ["cuda", "both"] {
        assert_eq!(errors(&tree, &format!(". --to {destination}")), ["Makefile:3 build-step"]);
    }
}

#[test]
fn with_sdk_a_flag_for_precision_wins_over_fast_math_wherever_it_stands() {
    let build = "all:\n\tnvcc --prec-div=true --ftz false --use_fast_math -c a.cu\n";
    let tree = Tree::new(&[("a.cu", "__global__ void k() {}\n"), ("Makefile", build)]);
    tree.run("convert . --to hip --out ported").exits(0);
    let ported = tree.read("ported/Makefile");
    assert!(ported.contains("-fgpu-approx-transcendentals") && !ported.contains("-fno-hip-fp32"), "{ported}");
    assert!(!ported.contains(" -fgpu-flush-denormals"), "{ported}");
    tree.run("convert . --to both --exclude ported").exits(0);
    let dry_run = "gpuport/with-hip nvcc --dryrun --prec-sqrt=true --use_fast_math -c a.cu 2>&1";
    if let Some(run) = crate::harness::simulator::shell(&tree, dry_run) {
        let place = |flag: &str| run.stdout.find(flag).unwrap();
        assert!(place("-fno-hip-fp32") < place("-fhip-fp32"), "{}", run.stdout);
    }
}

#[test]
fn every_route_passes_the_kernel_flags_or_says_to() {
    let source = ("a.cu", "__global__ void k() {}\n");
    let extension = "from torch.utils.cpp_extension import CUDAExtension\nCUDAExtension('a', ['a.cu'])\n";
    let cases = [
        (("Makefile", "all:\n\tnvcc a.cu\n"), "hip", "Makefile"),
        (("build.sh", "#!/bin/sh\nnvcc a.cu\n"), "hip", "build.sh"),
        (("CMakeLists.txt", "project(a CUDA)\nadd_executable(a a.cu)\n"), "hip", "gpuport/hip.cmake"),
        (("setup.py", extension), "hip", "setup.py"),
        (("Makefile", "all:\n\tnvcc a.cu\n"), "both", "gpuport/toolkit/programs.txt"),
    ];
    for (build, destination, holder) in cases {
        let tree = Tree::new(&[source, build]);
        tree.run(&format!("convert . --to {destination}")).exits(0);
        assert!(kernel_flags().iter().all(|flag| tree.read(holder).contains(flag)), "{holder}");
    }
    for command in ["convert . --to hip", "convert . --to neutral", "header . --style cuda --emit compat.h"] {
        Tree::new(&[source]).run(command).exits(0).says(&kernel_flags().join(" "));
    }
}

#[test]
fn gates_of_other_files_take_the_architecture_that_the_host_reads() {
    let newest = "__global__ void a(unsigned *p) {\n#if __CUDA_ARCH__ >= 900\nasm(\"mov.u32 %0, %%envreg3;\" : \"=r\"(*p));\n#endif\n}\n";
    let older = "__global__ void b(int *p) {\n#if __CUDA_ARCH__ < 900\n*p = 1;\n#endif\n#if __CUDA_ARCH__ >= 600\n*p += 1;\n#endif\n}\n";
    let host = "#include <cuda_runtime.h>\nbool is_new(cudaDeviceProp &device) { return device.major >= 9; }\n";
    let tree = Tree::new(&[("a.cu", newest), ("b.cu", older), ("host.cpp", host)]);
    tree.run("convert . --to hip").exits(0);
    assert!(tree.read("a.cu").contains("GPUPORT_LEFT_OUT;"));
    let other = tree.read("b.cu");
    assert!(other.contains("GPUPORT_CUDA_ARCH_800 < 900") && other.contains("GPUPORT_CUDA_ARCH >= 600"), "{other}");
    tree.write("later.cu", older.replace("void b", "void c"));
    tree.run("convert . --to hip").exits(0);
    assert!(tree.read("later.cu").contains("GPUPORT_CUDA_ARCH_800 < 900"));
}
