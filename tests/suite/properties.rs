//! These properties hold for any input. The seed is fixed; GPUPORT_SEED and PROPTEST_CASES search further.

use crate::harness::Tree;
use gpuport::{Vendor, convert};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

pub fn config(cases: u32) -> Config {
    let seed = std::env::var("GPUPORT_SEED").map_or(1, |seed| seed.parse().unwrap());
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    Config { cases, rng_seed: RngSeed::Fixed(seed), failure_persistence: None, ..Config::default() }
}

const PIECES: &str = "cudaMalloc|hipHostMalloc|cudaStream_t|hipDeviceProp_t p;|p.clockRate|CUdeviceptr d;|d|cub::|WarpReduce<|cuda##x|<<<|>>>|<< <|\
    hipLaunchKernelGGL(|HIP_SYMBOL(|cuMemcpy(|__shfl_sync(|warpSize|float4|operator*|case |asm(|\"mov.u32 %0, %1;\"|__global__ |__host__ |\
    __device__ |volatile |while|if|else|struct |namespace |template |(|)|{|}|[|]|<|>|,|;|:|::|=|*|+|&|.|\"|'|R\"(|/*|*/|//|\\\n|\n|\r\n| |x|32|\
    \n#if |\n#ifdef |\n#else\n|\n#endif\n|\n#define |\n#include |<cuda.h>|<hip/hip_runtime.h>|__CUDA_ARCH__|__CUDACC__|CUDART_VERSION|// gpuport: off";

const STATEMENTS: &str = "cudaFree(p);|hipFree(p);|cudaEventCreate(&e, 0);|cuMemcpy(a, b, f(c, d));|k<T, 2> << <1, 2>> >(p);|int cub = 1;|\
    hipLaunchKernelGGL(k, 1, 2, 0, 0, p);|hipMemcpyHtoD(a + 1, b, 4);|/* cudaFree */|puts(\"hipFree\");|cub::BlockScan<int, 64> s;|x.cudaFree = 1;|\
    \n#ifdef __CUDACC__\ncudaFree(q);\n#endif\n|\n#define M(x) cudaFree(x)\n|CUdeviceptr d = 0; d += 4;|hipDeviceProp_t v; f(v.gcnArchName);";

const PTX: &str = "add.cc.u32 |addc.u32 |ld.global.v2.u32 |st.shared.b8 |mov.b64 |cvt.rn.f16x2.f32 |setp.lt.and.s32 |shfl.sync.up.b32 |atom.cas.b32 |\
    mul.wide.s64 |fma.rz.f16x2 |cp.async.ca.shared.global |.reg .pred p;|.reg .b32 r<2>;|@p |@!|%0|%1|%9|%%laneid|r0|p|_|,|, |;|{|}|[|]|+|-|0f3F800000|7|é|//|\\n";

const MAKE: &str = "nvcc |hipcc |$(CC) |CC = |F += |$(F) |-arch=|sm_70 |-gencode |-Xcompiler |-x |cu |-dc |-lcublas |--offload-arch=|-G |\"|'|$(|)|(|\
    \n|\n\t|\\\n|a: b.cu|#|;|&&|ifeq |endif|include Makefile|/usr/local/cuda|$(CUDA_HOME)/lib64|=|é|project(|set(|CUDA|CUDA::cublas |$<|>|CMAKE_CUDA_FLAGS ";

fn made_of(pieces: &'static str, most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(Vec::from_iter(pieces.split('|'))), 0..most)
        .prop_map(|pieces| pieces.concat())
}

fn vendor() -> impl Strategy<Value = Vendor> {
    prop::sample::select(vec![Vendor::Cuda, Vendor::Hip])
}

fn has_no_fault(text: &[u8], target: Vendor) -> bool {
    convert("a.cu", text, target).diagnostics.iter().all(|diagnostic| diagnostic.rule != "internal-error")
}

proptest! {
    #![proptest_config(config(2000))]

    #[test]
    fn any_bytes_convert_without_a_fault(bytes in prop::collection::vec(1u8.., 0..200), target in vendor()) {
        prop_assert!(has_no_fault(&bytes, target));
    }

    #[test]
    fn any_jumble_of_tokens_converts_without_a_fault(text in made_of(PIECES, 40), target in vendor()) {
        prop_assert!(has_no_fault(text.as_bytes(), target));
    }

    #[test]
    fn any_ptx_is_read_without_a_fault(ptx in made_of(PTX, 16)) {
        let text = format!("__device__ void f(int a, int b) {{ asm(\"add.u32 %0, %0, 1; {ptx}\" : \"+r\"(a) : \"r\"(b)); }}");
        prop_assert!(has_no_fault(text.as_bytes(), Vendor::Hip));
    }

    #[test]
    fn converting_twice_is_converting_once(body in made_of(STATEMENTS, 10), target in vendor()) {
        let once = convert("a.cu", format!("void f() {{ {body} }}\n").as_bytes(), target).text;
        prop_assert_eq!(String::from_utf8_lossy(&convert("a.cu", &once, target).text).into_owned(), String::from_utf8_lossy(&once));
    }

    #[test]
    fn bytes_outside_edits_stay(filler in prop::collection::vec(prop::sample::select(&b" \t\r\n\x80\xE9\xFF#\"'<>(x"[..]), 0..40)) {
        let text = |include: &str, name: &str| [include.as_bytes(), b"/*", &filler, b"*/ ", name.as_bytes(), b" /*", &filler, b"*/ s;"].concat();
        let converted = convert("a.cu", &text("#include <cuda.h>\n", "cudaStream_t"), Vendor::Hip).text;
        prop_assert_eq!(converted, text("#include <hip/hip_runtime.h>\n", "hipStream_t"));
    }
}

proptest! {
    #![proptest_config(config(20))]

    #[test]
    fn any_build_file_is_read_without_a_fault(texts in prop::collection::vec(made_of(MAKE, 24), 60), to_hip in any::<bool>()) {
        let tree = Tree::new(&[]);
        for (index, text) in texts.iter().enumerate() {
            tree.write(&format!("{index}/{}", ["Makefile", "CMakeLists.txt", "build.sh"][index % 3]), text);
        }
        let run = tree.run(if to_hip { "convert . --to hip --diff" } else { "convert . --to cuda --diff" });
        prop_assert!(run.status < 2 && run.status >= 0 && !run.stderr.contains("internal-error"), "{}", run.stderr);
    }
}
