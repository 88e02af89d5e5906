//! A compiler's messages lead to repairs, under `run` and with `convert --build`.

use crate::harness::compilers::{compilers, install};
use crate::harness::{Tree, check_all, simulator};

/// nvcc's build of `tests/repairs/to_hip` prints this.
const ON_NVIDIA: &str = "15 6 5 8 9 10 1 2 0 0 3";

#[test]
fn with_sdk_what_only_nvcc_takes_is_repaired_for_both_versions_of_rocm() {
    let all = if std::env::var_os("HIPCC").is_some() {
        compilers("hip")
    } else {
        ["rocm-7.2", "rocm-6.4"].into_iter().filter_map(install).collect()
    };
    check_all(&all, |compiler| {
        let tree = Tree::copy_of("tests/repairs/to_hip");
        let before = tree.sources();
        compiler.shell(&tree, "gpuport run make && rm program symbol.o").exits(0);
        assert!(tree.sources() == before);
        compiler.shell(&tree, "gpuport convert . --to hip --build make").exits(0).says("Repaired 3 files");
        compiler.shell(&tree, "make -B && rm program symbol.o && gpuport undo").exits(0);
        assert!(tree.sources() == before);
        Ok(())
    });
}

#[test]
fn with_sdk_repairs_keep_the_meaning_and_the_first_vendors_build() {
    let tree = Tree::copy_of("tests/repairs/to_hip");
    let Some(run) = simulator::shell(&tree, "gpuport convert . --to both --build 'make program' && ./program") else {
        return;
    };
    run.exits(0).says(ON_NVIDIA);
    for compiler in compilers("cuda") {
        compiler.shell(&tree, "make -B").exits(0);
    }
}

#[test]
fn with_sdk_what_only_hipcc_takes_is_repaired() {
    let tree = Tree::copy_of("tests/repairs/to_cuda");
    for compiler in compilers("cuda") {
        compiler.shell(&tree, "gpuport run --to cuda make -B").exits(0);
        compiler.shell(&tree, "gpuport convert . --to both --build make").exits(0).says("Repaired 1 file");
        let text = tree.read("main.hip");
        assert!(
            text.contains("both(gpuport::filled<float2>(0.0f))") && text.contains("T(gpuport::filled<T>(0))"),
            "{text}"
        );
        // The repaired text still means for hipcc what it did.
        let ran = simulator::shell(&tree, "make -B && ./program && gpuport undo");
        ran.into_iter().for_each(|ran| drop(ran.exits(0).says("0 0 7 3 6 9 ")));
    }
}

#[test]
fn with_sdk_names_in_std_that_hips_runtime_brought_get_their_headers() {
    let text = "#include <hip/hip_runtime.h>\n#include <stdint.h>\nstd::uint8_t bytes[2];\nauto zeros = std::count(bytes, bytes + 2, 0);\n";
    for compiler in compilers("cuda") {
        let build = "gpuport convert . --to cuda --build 'nvcc -x cu -c a.hip'";
        compiler.shell(&Tree::new(&[("a.hip", text)]), build).exits(0);
    }
}

#[test]
fn with_sdk_a_build_for_cuda_keeps_what_the_project_leaves_out_for_hip() {
    let text = r"#include <cuda_runtime.h>
#ifndef __HIPCC__
#include <cuda/std/limits>
#endif
#define __shfl_xor(...) __shfl_xor_sync(~0, __VA_ARGS__)
#define __ballot(vote) __ballot_sync(~0, vote)
#include <cub/warp/warp_reduce.cuh>
#if !defined(USE_HIP) && !defined(__HIP_PLATFORM_AMD__)
__device__ float3 operator-(float3 a) { return {-a.x, -a.y, -a.z}; }
#endif
void cudaError(const char *, int) {}
void check() { cudaError(__FILE__, __LINE__); }
__global__ void k(float3 *all) { *all = -*all, all->x = __shfl_xor(cuda::std::numeric_limits<float>::max(), 1); }
";
    for compiler in compilers("hip") {
        compiler.shell(&Tree::new(&[("a.cu", text)]), "gpuport run nvcc -c a.cu").exits(0);
    }
}

#[test]
fn with_sdk_kernels_may_call_what_throws_and_name_types_that_are_declared_ahead() {
    let text = r#"struct __nv_bfloat16;
struct __nv_fp8_e4m3;
using Small = __nv_bfloat16;
using Tiny = __nv_fp8_e4m3;
#include <array>
#include <cstdio>
#include <cuda_bf16.h>
#include <cuda_fp8.h>
#include <optional>
#include <variant>
__global__ void k(std::optional<int> o, std::array<int, 2> a, std::variant<int, float> v) {
    printf("%d %d %d %g %g\n", o.value(), a.at(1), std::get<int>(v), float(Small(2.5f)), float(Tiny(1.5f)));
}
int main() {
    k<<<1, 1>>>(7, {1, 2}, 3);
    try { std::optional<int>().value(); } catch (const std::bad_optional_access &) { return cudaDeviceSynchronize(); }
    return 1;
}
"#;
    let tree = Tree::new(&[("a.cu", text)]);
    let built = "gpuport run nvcc a.cu && ./a.out && gpuport convert . --to hip --build 'hipcc --offload-arch=gfx942 a.cu' && ./a.out";
    simulator::shell(&tree, built).into_iter().for_each(|run| drop(run.exits(0).says("7 2 3 2.5 1.5\n")));
}

#[test]
fn with_sdk_a_repair_is_found_once_and_one_that_doesnt_help_is_dropped() {
    let counting = "#!/bin/sh\necho >>calls\nexec \"$REAL\" \"$@\"\n";
    for compiler in compilers("hip") {
        let tree = Tree::new(&[
            ("low.h", "inline int low(void *at) { return (int)at; }\n"),
            ("a.cu", "#include \"low.h\"\n"),
            ("b.cu", "#include \"low.h\"\n"),
            ("counting", counting),
        ]);
        let build = "export REAL=$GPUPORT_COMPILER GPUPORT_COMPILER=$PWD/counting; nvcc -c a.cu && nvcc -c b.cu";
        compiler.shell(&tree, &format!("chmod +x counting; gpuport run -- sh -c '{build}'")).exits(0);
        assert_eq!(tree.read("calls").len(), 3);

        let text = "int low(void *at) { return (int)at + missing; }\nint high(void *at) { return (int)at; }\n";
        let tree = Tree::new(&[("a.hip", text)]);
        let build = "gpuport convert . --to hip --build 'hipcc --offload-arch=gfx942 -c a.hip' --format json";
        assert_eq!(compiler.shell(&tree, build).exits(1).findings(), ["a.hip:1 compile-error"]);
        assert_eq!(tree.read("a.hip"), text.replace("(int)at;", "(int)(size_t)at;"));
    }
}

#[test]
fn a_vector_from_one_number_is_an_error_unless_both_versions_of_rocm_agree() {
    let text = "#include <hip/hip_runtime.h>\nfloat2 a{0}, zero = float2(0.f), copy = float2(a);\nfloat2 b{2.f};\n\
        float4 f(float x) { return float4(x); }\n";
    let run = Tree::new(&[("a.hip", text)]).run("check --to cuda --format json");
    assert_eq!(run.findings(), ["a.hip:3 different-result", "a.hip:4 different-result"]);
}
