//! The code in these tests would compile after a plain renaming, but behave differently.

use crate::harness::Tree;

const HEAD: &str = "#include <cuda.h>\n#include <cublas_v2.h>\n";

/// The result has the rules that `check --to hip` reports in one line of code.
fn rules_of(code: &str) -> Vec<String> {
    let tree = Tree::new(&[("a.cu", &format!("{HEAD}{code}\n"))]);
    let findings = tree.run("check --to hip --format json").findings();
    findings.iter().filter_map(|finding| finding.strip_prefix("a.cu:3 ")).map(String::from).collect()
}

#[test]
fn what_cannot_be_made_the_same_is_reported_and_its_harmless_form_is_not() {
    let gemm = |from: &str, to: &str| {
        format!(
            "void f(cublasHandle_t h, void *p) {{ cublasGemmEx(h, CUBLAS_OP_N, CUBLAS_OP_N, 4, 4, 4, p, p, {from}, 4, p, \
             {from}, 4, p, p, {to}, 4, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT); }}"
        )
    };
    let barrier = |test: &str| format!("__global__ void k() {{ if ({test}) __syncthreads(); else __syncthreads(); }}");
    let mut cases = vec![
        (
            "constant-value",
            "int f(bool t) { return (cublasOperation_t)t; }".into(),
            "int f() { return CUBLAS_OP_T; }".into(),
        ),
        (
            "constant-value",
            "int f(int *p, cublasOperation_t o) { return p[o]; }".into(),
            "int f(int *p, cublasOperation_t o) { return p[o == CUBLAS_OP_T]; }".into(),
        ),
        (
            "constant-value",
            "int f(cublasOperation_t o) { if (o) return 1; return 0; }".into(),
            "int f(cudaError_t e) { if (e) return 1; return 0; }".into(),
        ),
        (
            "constant-value",
            "void *all[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, 0, 0};".into(),
            "void *all[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, 0, CU_LAUNCH_PARAM_END};".into(),
        ),
        ("refused-when-run", gemm("CUDA_R_8I", "CUDA_R_32F"), gemm("CUDA_R_16F", "CUDA_R_32F")),
        (
            "refused-when-run",
            "void f() { k<<<1 << 24, 256>>>(); }".into(),
            "void f() { k<<<1 << 23, 256>>>(); }".into(),
        ),
        (
            "host-memory-atomic",
            "__managed__ int n; __global__ void k() { atomicOr(&n, 1); }".into(),
            "__managed__ int n; __global__ void k() { atomicAdd(&n, 1); }".into(),
        ),
        ("loaded-code", "void f(CUmodule *m) { cuModuleLoad(m, \"k.ptx\"); }".into(), "CUmodule m;".into()),
        (
            "different-result",
            "__device__ void f(int &a) { asm(\"mov.u32 %0, %%smid;\" : \"=r\"(a)); }".into(),
            "__device__ void f(int &a) { asm(\"mov.u32 %0, %%laneid;\" : \"=r\"(a)); }".into(),
        ),
        (
            "waiting-threads",
            "__global__ void k(int *p) { bool held = true; while (held) { if (p[1]) held = atomicOr(p, 1) & 1; held = __shfl_sync(~0u, held, 1); } }".into(),
            "__global__ void k(int *p) { int old = *p, seen; do old = atomicCAS(p, seen = old, old * 3); while (old != seen); }".into(),
        ),
        (
            "different-result",
            "void f(CUcontext peer) { cuCtxEnablePeerAccess(peer, 0); }".into(),
            "void f() { cudaDeviceEnablePeerAccess(1, 0); }".into(),
        ),
    ];
    let tests = ["32 > threadIdx.x", "threadIdx.x <= 31", "threadIdx.y > 1", "(threadIdx.x < 32)"];
    cases.push(("divergent-barrier", barrier("threadIdx.x % 2"), barrier("threadIdx.x < 32")));
    cases.extend(tests.map(|test| ("waiting-threads", barrier(test), barrier("blockIdx.x < 32"))));
    for (rule, wrong, right) in cases {
        assert!(rules_of(&wrong).iter().any(|found| found == rule), "{wrong}: {:?}", rules_of(&wrong));
        assert!(rules_of(&right).iter().all(|found| found != rule), "{right}");
    }
}

#[test]
fn what_can_be_made_the_same_is() {
    let cases = [
        ("auto mode = CUBLAS_TF32_TENSOR_OP_MATH;", "HIPBLAS_DEFAULT_MATH"),
        ("auto type = CUBLAS_COMPUTE_32F_FAST_16F;", "= HIPBLAS_COMPUTE_32F;"),
        ("auto error = CUDA_ERROR_NOT_INITIALIZED;", "hipErrorNotInitialized"),
        ("void f(int *v) { cudaRuntimeGetVersion(v); }", "gpuportCudaRuntimeVersion(v)"),
        ("void f() { cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 1 << 20); }", "gpuportDeviceSetLimit("),
        ("void f(int i) { CUdeviceptr d[2]; d[i++] += 4; }", "gpuportAdvance(&d[i++], (long long)(4))"),
        (
            "struct P { int warpSize; };\n__device__ void f(P p, int &a) { asm(\"mov.u32 %0, %1;\" : \"=r\"(a) : \"r\"(p.warpSize)); }",
            "gpuport_1 = p.warpSize;",
        ),
        (
            "__device__ int f(int a) { return WARP_SHFL_DOWN(a, C10_WARP_SIZE / 2); }",
            "gpuport_warp_shfl_down(a, 32 / 2)",
        ),
    ];
    for (code, wanted) in cases {
        let tree = Tree::new(&[("a.cu", &format!("{HEAD}{code}\n"))]);
        tree.run("convert . --to hip").exits(0);
        assert!(tree.read("a.cu").contains(wanted), "{}", tree.read("a.cu"));
    }
}

#[test]
fn code_that_was_fitted_to_wavefronts_keeps_them() {
    let kernel = "#include \"width.h\"\n__global__ void k(int *p) { p[0] = SHUFFLE(p[1], WIDTH_OF_WARP / 2); }\n";
    let header = |width: &str| {
        format!(
            "#ifdef __HIP_PLATFORM_AMD__\n#define WIDTH_OF_WARP {width}\n#define SHUFFLE(v, m) __shfl_xor(v, m)\n#else\n\
             #define WIDTH_OF_WARP 32\n#define SHUFFLE(v, m) __shfl_xor_sync(~0u, v, m)\n#endif\nvoid wait() {{ cudaFree(0); }}\n"
        )
    };
    for (width, is_kept) in [("64", true), ("__AMDGCN_WAVEFRONT_SIZE", true), ("32", false)] {
        let tree = || Tree::new(&[("a.cu", kernel), ("width.h", &header(width))]);
        let one_way = tree();
        one_way.run("convert . --to hip");
        assert_eq!(one_way.read("width.h").contains(" __shfl_xor(v, m)"), is_kept, "{width}");
        let both = tree().run("convert . --to both");
        assert_eq!(format!("{}{}", both.stdout, both.stderr).contains("warp-width"), is_kept, "{width}");
    }
}
