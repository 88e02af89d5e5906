//! Whole projects hold more than their own kernels: vendored code, other back ends, and PyTorch's scripts.

use crate::harness::Tree;

const KERNEL: &str = "__global__ void k() {}\nvoid run() { cudaDeviceSynchronize(); }\n";
const BRIDGE: &str = "#ifdef USE_HIP\n#include <hip/hip_runtime.h>\n#define cudaMalloc hipMalloc\n#define cudaFree hipFree\n\
                      #define cudaDeviceSynchronize hipDeviceSynchronize\n#define cudaMemset hipMemset\n\
                      #define cudaMemcpy hipMemcpy\n#else\n#include <cuda_runtime.h>\n#endif\n";

#[test]
fn a_vendored_package_that_knows_hip_stays_unless_all_is_asked_for() {
    let own =
        "#if defined(__HIP__)\n#define DEVICE __device__\n#endif\ninline void wait() { cudaDeviceSynchronize(); }\n";
    let tree = Tree::new(&[("main.cu", KERNEL), ("third_party/maths/maths.h", own)]);
    let run = tree.run("convert . --to hip --format json").exits(0);
    assert_eq!(run.findings(), ["third_party/maths/maths.h:1 left-alone"]);
    assert_eq!(tree.read("third_party/maths/maths.h"), own);
    assert!(tree.read("main.cu").contains("hipDeviceSynchronize"));
    tree.run("convert . --to hip --all").exits(0);
    assert!(tree.read("third_party/maths/maths.h").contains("hipDeviceSynchronize"));
}

#[test]
fn vendored_kernels_for_cuda_alone_convert() {
    let tree = Tree::new(&[("main.cu", KERNEL), ("third_party/sort/sort.cu", KERNEL)]);
    tree.run("convert . --to hip").exits(0);
    assert!(tree.read("third_party/sort/sort.cu").contains("hipDeviceSynchronize"));
}

#[test]
fn a_project_that_serves_hip_through_a_header_stays_with_one_note() {
    let source = format!("#include \"gpu.h\"\n{KERNEL}");
    let tree = Tree::new(&[("gpu.h", BRIDGE), ("one.cu", &source), ("two.cu", &source)]);
    let before = tree.sources();
    let findings = tree.run("convert . --to hip --format json").exits(0).findings();
    assert!(
        matches!(&findings[..], [note] if note.starts_with("gpu.h:") && note.ends_with("left-alone")),
        "{findings:?}"
    );
    assert!(tree.sources() == before);
}

#[test]
fn a_back_end_for_another_sdk_stays() {
    let other = "#include <sycl/sycl.hpp>\nvoid wait() { cudaDeviceSynchronize(); }\n";
    let tree = Tree::new(&[("main.cu", KERNEL), ("sycl/main.cpp", other)]);
    tree.run("convert . --to hip").exits(0).says("another vendor's SDK");
    assert_eq!(tree.read("sycl/main.cpp"), other);
}

#[test]
fn the_build_of_another_back_end_stays_unless_it_has_kernels_too() {
    let sycl = "FLAGS = -fsycl -Xsycl-target-backend --offload-arch=gfx90a\n";
    let tree = Tree::new(&[
        ("Makefile", "a: hip/main.hip\n\thipcc hip/main.hip\n"),
        ("other.cpp", "#include <sycl/sycl.hpp>\n"),
        ("hip/main.hip", "#include <hip/hip_runtime.h>\n__global__ void k() {}\n"),
        ("sycl/Makefile", sycl),
        ("sycl/main.cpp", "#include <sycl/sycl.hpp>\n"),
    ]);
    tree.run("convert . --to cuda").exits(0);
    assert_eq!(tree.read("sycl/Makefile"), sycl);
    assert!(tree.read("Makefile").contains("nvcc"));
}

#[test]
fn a_header_that_another_back_end_shares_with_a_kernel_converts() {
    let tree = Tree::new(&[
        ("shared.h", "#ifdef __CUDACC__\n#define BOTH __host__ __device__\n#else\n#define BOTH\n#endif\n"),
        ("main.cu", &format!("#include \"shared.h\"\n{KERNEL}")),
        ("sycl/main.cpp", "#include <sycl/sycl.hpp>\n#include \"../shared.h\"\n"),
    ]);
    tree.run("convert . --to hip").exits(0);
    assert!(tree.read("shared.h").contains("__HIPCC__"));
}

#[test]
fn a_second_run_adds_no_toolkit_for_a_build_that_the_first_passed_over() {
    let cmake = "project(a LANGUAGES CXX CUDA)\nadd_executable(a main.cu)\n";
    for build in [("Makefile", "CC = nvcc\na: main.cu\n\t$(CC) main.cu -o a\n"), ("CMakeLists.txt", cmake)] {
        let tree = Tree::new(&[("main.cu", KERNEL), build, ("meson.build", "project('a', 'cuda')\n")]);
        tree.run("convert . --to hip");
        let once = tree.sources();
        assert!(tree.read(build.0) != build.1);
        tree.run("convert . --to hip");
        assert!(tree.sources() == once, "{}", build.0);
    }
}

#[test]
fn a_second_run_leaves_the_masks_of_converted_assembly() {
    let source = "__device__ unsigned below() {\n  unsigned m;\n  asm(\"mov.u32 %0, %%lanemask_lt;\" : \"=r\"(m));\n  return m;\n}\n";
    let tree = Tree::new(&[("a.cu", source)]);
    tree.run("convert . --to hip").exits(0);
    let once = tree.read("a.cu");
    assert!(once.contains("ptx::lane()"));
    tree.run("convert . --to hip").exits(0);
    assert_eq!(tree.read("a.cu"), once);
}

#[test]
fn pointers_to_functions_are_not_declarations_of_one_function() {
    let header = "__device__ char (*first)(int);\n";
    let pointers = "typedef char (*pick)(int);\nchar (*first_on_host)(int);\n";
    let tree = Tree::new(&[("a.cuh", header), ("a.cu", &format!("#include \"a.cuh\"\n{pointers}{KERNEL}"))]);
    tree.run("convert . --to hip").exits(0);
    assert!(tree.read("a.cu").contains(&format!("\n{pointers}")), "{}", tree.read("a.cu"));
}

#[test]
fn two_includes_with_one_counterpart_become_one() {
    let tree = Tree::new(&[("a.cu", "#include <cuda.h>\n#include <cuda_runtime.h>\nint a;\n")]);
    tree.run("convert . --to hip").exits(0);
    assert_eq!(tree.read("a.cu"), "#include <hip/hip_runtime.h>\nint a;\n");
}

#[test]
fn a_source_that_the_build_links_to_its_name_converts() {
    let tree = Tree::new(&[("dock.cpp.Cuda", "#include <cuda_runtime.h>\ncudaStream_t stream;\n")]);
    tree.run("convert . --to hip").exits(0);
    assert!(tree.read("dock.cpp.Cuda").contains("hipStream_t"));
}

#[test]
fn the_flags_of_an_extension_that_is_loaded_convert() {
    let script = |flags: &str| {
        format!("from torch.utils.cpp_extension import load\nload('m', ['m.cu'], extra_cuda_cflags=[{flags}])\n")
    };
    let tree = Tree::new(&[("op.py", &script("'--expt-relaxed-constexpr', '-O3'")), ("m.cu", KERNEL)]);
    tree.run("convert . --to hip").exits(0);
    assert_eq!(crate::builds::without_kernel_flags(&tree.read("op.py")), script("'-O3'"));
}

#[test]
fn a_script_that_asks_for_cudas_home_gets_the_toolkits() {
    let script = "import os\nfrom torch.utils.cpp_extension import CUDAExtension, CUDA_HOME\n\
                  if CUDA_HOME:\n    CUDAExtension('m', ['m.cu'])\n";
    for target in ["hip", "both"] {
        let tree = Tree::new(&[("setup.py", script), ("m.cu", KERNEL)]);
        tree.run(&format!("convert . --to {target}")).exits(0);
        assert_eq!(tree.read("setup.py"), script);
        assert!(tree.has("gpuport/with-hip"));
    }
}

#[test]
fn a_hook_passes_a_script_that_builds_nothing() {
    Tree::new(&[("train.py", "print(1)\n")]).run("check train.py").exits(0);
}

#[test]
fn thrust_is_reported_only_where_plain_cpp_reads_it() {
    for (user, expected) in [("main.cpp", &["common.h:1 dialect"][..]), ("main.cu", &[])] {
        let tree = Tree::new(&[("common.h", "#include <thrust/tuple.h>\n"), (user, "#include \"common.h\"\n")]);
        assert_eq!(tree.run("check --to hip --format json").findings(), expected);
    }
}

#[test]
fn a_build_that_takes_hipcc_for_cpp_gets_the_toolkits() {
    let lists = "project(p CXX)\n# Set CMAKE_CXX_COMPILER to hipcc.\nadd_executable(p main.cpp)\n";
    let makefile = "ROCM = /opt/rocm\nCXX = mpicxx\nCPPFLAGS = -x hip -Wno-unused\n";
    for (name, text) in [("CMakeLists.txt", lists), ("Makefile", makefile)] {
        let tree = Tree::new(&[(name, text), ("main.cpp", &KERNEL.replace("cuda", "hip"))]);
        tree.run("convert . --to cuda").exits(0).says("gpuport/with-cuda");
        assert!(tree.read("main.cpp").contains("cudaDeviceSynchronize") && tree.has("gpuport/with-cuda"));
        assert!(!tree.read(name).contains("-x cu"));
    }
}

#[test]
fn a_host_overload_of_a_device_function_is_reported_unless_a_branch_parts_them() {
    let (device, host) = ("__device__ int side() { return 1; }\n", "int side() { return 0; }\n");
    for (text, expected) in [
        (format!("{device}{host}"), &["a.hip:2 side-overload"][..]),
        (format!("#ifdef GPU\n{device}#else\n{host}#endif\n"), &[]),
    ] {
        assert_eq!(Tree::new(&[("a.hip", &text)]).run("check --to cuda --format json").findings(), expected);
    }
}

#[test]
fn a_c_file_beside_kernels_and_a_standard_is_reported() {
    let makefile = "HASH = hash.c\nminer:\n\tnvcc -std=c++14 -o miner mean.cu $(HASH)\n";
    Tree::new(&[("Makefile", makefile)]).run("convert . --to hip").exits(1).says("refuses a C file");
}

#[test]
fn one_file_of_a_large_tree_is_checked_with_what_it_includes() {
    let calls =
        "#include \"lib/own.h\"\nvoid f() { cudaCtxResetPersistingL2Cache();\n cuCtxResetPersistingL2Cache(); }\n";
    let own = "void cudaCtxResetPersistingL2Cache();\n";
    let tree = Tree::new(&[("gpuport.toml", ""), ("src/a.cu", calls), ("include/lib/own.h", "#include \"inner.h\"\n")]);
    tree.write("include/lib/inner.h", own);
    (0..2100).for_each(|number| tree.write(&format!("other/{number}.h"), ""));
    for path in ["src/a.cu", "."] {
        assert_eq!(tree.run(&format!("check {path} --format json")).findings(), ["src/a.cu:3 unsupported-name"]);
    }
}

#[test]
fn a_header_of_a_large_tree_is_checked_with_what_includes_it() {
    let source = "void cudaCtxResetPersistingL2Cache();\n#include \"lib/outer.h\"\n";
    let calls = "inline void f() { cudaCtxResetPersistingL2Cache();\n cuCtxResetPersistingL2Cache(); }\n";
    let tree =
        Tree::new(&[("gpuport.toml", ""), ("src/a.cu", source), ("include/lib/outer.h", "#include \"inner.h\"\n")]);
    tree.write("include/lib/inner.h", calls);
    (0..2100).for_each(|number| tree.write(&format!("other/{number}.h"), ""));
    let findings = |path| tree.run(&format!("check {path} --format json")).findings();
    assert!(findings(".").contains(&"include/lib/inner.h:2 unsupported-name".into()));
    assert_eq!(findings("include/lib/inner.h"), findings("."));
}

#[test]
fn a_script_that_builds_copies_of_its_sources_gets_a_warning() {
    let script = "import shutil, torch\nshutil.copyfile('m.cu', 'cache/m.cu')\ntorch.utils.cpp_extension.load('m', ['cache/m.cu'])\n";
    let tree = Tree::new(&[("op.py", script), ("m.cu", KERNEL)]);
    assert_eq!(tree.run("convert . --to hip --format json").findings(), ["op.py:2 build-step"]);
}

#[test]
fn a_second_run_takes_the_same_branch_of_a_test_of_the_version() {
    let pasted = "#define CALL(call) cuda##call\n#if CUDART_VERSION >= 11020\n\
        void drop(void *p, cudaStream_t s) { CALL(FreeAsync(p, s)); }\n#else\nvoid drop(void *p) { CALL(Free(p)); }\n#endif\n";
    let shifted = "#if CUDART_VERSION >= 9000\n__device__ int below(int n) { return n; }\n\
        #else\n__device__ int below(int n) { return (1 << n) - 1; }\n#endif\n";
    for (text, destination) in [(pasted, "hip"), (shifted, "neutral")] {
        let tree = Tree::new(&[("a.cu", text)]);
        tree.run(&format!("convert . --to {destination}"));
        let first = tree.sources();
        tree.run(&format!("convert . --to {destination}"));
        assert!(tree.sources() == first, "{destination}");
    }
}

#[test]
fn a_header_gets_cudas_types_only_if_all_its_units_do() {
    let tree = Tree::new(&[
        ("Makefile", ""),
        ("checks.h", "#include <cuda_runtime.h>\ncudaError_t last();\n"),
        ("sums.cu", "#include \"checks.h\"\n__device__ float3 operator*(float3 a, float3 b);\n"),
        ("levels.cu", "#include <nvrtc.h>\n#include \"checks.h\"\nnvrtcProgram program;\n"),
    ]);
    for _ in 0..2 {
        tree.run("convert . --to hip").exits(0);
        let has_types = ["sums.cu", "checks.h", "levels.cu"].map(|file| tree.read(file).contains("gpuport/types.h"));
        assert_eq!(has_types, [true, false, false]);
    }
}
