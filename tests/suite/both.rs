//! `--to both` keeps one tree, and adds a stand-in toolkit for the vendor that it isn't written for.
#![cfg(unix)]

use crate::builds::build;
use crate::harness::compilers::{compilers, install};
use crate::harness::{Tree, check_all};

const KERNEL: &str =
    "__global__ void clear(float *p) { p[threadIdx.x] = 0; }\nint main() { clear<<<1, 32>>>(nullptr); }\n";

fn converted(files: &[(&str, &str)]) -> Tree {
    let tree = Tree::new(files);
    tree.run("convert . --to both").exits(0);
    tree
}

/// The script runs as it is for the tree's own vendor, and through the toolkit for the other.
fn build_for_both(tree: &Tree, script: &str) -> Result<(), String> {
    for vendor in ["cuda", "hip"] {
        let entry = format!("gpuport/with-{vendor}");
        let script =
            format!("{} sh -ec {}", if tree.has(&entry) { &entry } else { "" }, shlex::try_quote(script).unwrap());
        compilers(vendor).iter().try_for_each(|compiler| build(tree, compiler, &script))?;
    }
    Ok(())
}

#[test]
fn with_sdk_a_project_builds_for_both_vendors_with_no_change() {
    let cmake = "rm -rf build; cmake -B build; cmake --build build; test -x build/app/app";
    check_all(&[("", cmake), ("", "make -B"), ("convert . --to hip --rename", "make -B")], |(first, script)| {
        let tree = Tree::copy_of("examples/library");
        tree.write(".gitignore", "build/\n");
        if !first.is_empty() {
            tree.run(first).exits(0);
        }
        tree.run("convert . --to both").exits(0).says("Changed 0").says("gpuport/with-");
        build_for_both(&tree, script)
    });
}

#[test]
fn with_sdk_the_old_cmake_module_builds_in_a_folder_with_a_blank() {
    let lists = "cmake_minimum_required(VERSION 3.10)\nproject(old C CXX)\nfind_package(CUDA REQUIRED)\n\
                 set(CMAKE_CXX_FLAGS \"-DFROM_HOST -O2\")\ninclude_directories(${CUDA_INCLUDE_DIRS})\ncuda_add_executable(old a.cu b.c)\n";
    let (kernel, plain) = (
        format!("#ifndef FROM_HOST\n#error\n#endif\n{KERNEL}"),
        "#include <vector_types.h>\nstruct __align__(8) s { int n; };\n_Static_assert(_Alignof(float4) == 16 && sizeof(int3) == 12, \"\");\n",
    );
    let tree = Tree::new(&[("a b/CMakeLists.txt", lists), ("a b/a.cu", &kernel), ("a b/b.c", plain)]);
    tree.run("convert 'a b' --to both").exits(0);
    let script = "cd 'a b'; gpuport/with-hip sh -ec 'cmake -B build -Wno-dev; cmake --build build'";
    check_all(&compilers("hip"), |compiler| build(&tree, compiler, script));
}

#[test]
fn with_sdk_each_build_system_builds_for_both_vendors() {
    let Some(old_cmake) = install("build-tools") else { return };
    let tools = old_cmake.command.parent().unwrap().display();
    let native = "cmake_minimum_required(VERSION 3.21)\nproject(a CXX CUDA)\nfind_package(CUDAToolkit REQUIRED)\n\
                  add_executable(a a.cu)\ntarget_link_libraries(a CUDA::cublas)\n";
    let module = "cmake_minimum_required(VERSION 3.21)\nproject(a CXX)\nfind_package(CUDA REQUIRED)\ncuda_add_executable(a a.cu)\n";
    let cmake = |program: &str, generator: &str| {
        format!(
            "{program} -B out -G '{generator}' -Wno-dev -DCMAKE_CUDA_ARCHITECTURES=80 -DCUDA_NVCC_EXECUTABLE=$(command -v nvcc); {program} --build out"
        )
    };
    let old = format!("{tools}/cmake");
    let autoconf = "AC_INIT([a], [1])\nAC_PROG_CXX\nAC_LANG([C++])\nAC_PATH_PROG([NVCC], [nvcc])\nAC_CHECK_LIB([cudart], [cudaMalloc], [], [exit 1])\nAC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n";
    let manifest = "[package]\nname = \"a\"\nedition = \"2021\"\n[lib]\npath = \"lib.rs\"\n[build-dependencies]\ncc = \"1\"\n[workspace]\n";
    let script = "fn main() { cc::Build::new().cuda(true).file(\"a.cu\").compile(\"a\"); }\n";
    let cases = [
        (vec![("CMakeLists.txt", native)], cmake("cmake", "Ninja")),
        (vec![("CMakeLists.txt", native)], cmake(&old, "Unix Makefiles")),
        (vec![("CMakeLists.txt", module)], cmake(&old, "Ninja")),
        (
            vec![("meson.build", "project('a', 'cpp', 'cuda')\nexecutable('a', 'a.cu')\n")],
            "meson setup out; ninja -C out".into(),
        ),
        (
            vec![("configure.ac", autoconf), ("Makefile.in", "a: a.cu\n\t@NVCC@ a.cu -o a\n")],
            "autoconf; ./configure; make -B".into(),
        ),
        (
            vec![("Cargo.toml", manifest), ("build.rs", script), ("lib.rs", "")],
            format!(
                "PATH=$PATH:{} cargo build --offline --target-dir out",
                std::path::Path::new(env!("CARGO")).parent().unwrap().display()
            ),
        ),
    ];
    check_all(&cases, |(files, script)| {
        let tree = converted(&[&files[..], &[("a.cu", KERNEL)]].concat());
        build_for_both(&tree, &format!("PATH=$PATH:{tools}; rm -rf out; {script}"))
    });
}

/// The result shows the commands that the stand-in nvcc would run.
#[track_caller]
fn commands(arguments: &str) -> crate::harness::Run {
    let tree = converted(&[("a.cu", KERNEL), ("flags.rsp", "-I\"my headers\" -DLISTED\n")]);
    tree.shell(
        &format!("GPUPORT_SDK=/rocm GPUPORT_COMPILER=clang {arguments} --dryrun")
            .replace("nvcc", "gpuport/toolkit/bin/nvcc"),
    )
}

#[test]
fn the_stand_in_reads_a_command_line_as_nvcc_does() {
    commands("nvcc -c a.cu").exits(0).says("--offload-arch=gfx942").says("-Xarch_device -O3").says("-c -o a.o");
    commands("GPUPORT_ARCH=gfx90a,gfx1100 nvcc -c a.cu").says("--offload-arch=gfx1100 --offload-arch=gfx90a");
    commands("nvcc -c a.cu --options-file flags.rsp -Ia,b").says("-Imy headers -DLISTED -Ia -Ib");
    commands(r#"nvcc -c a.cu -DA=1,B '-DC="x,y"' '-DD=f(1\,2)' '-DE=$(false)'"#)
        .says(r#"-DA=1 -DB -DC="x,y" -DD=f(1,2) -DE=$(false)"#);
    commands(r#"nvcc -c a.cu -Xcompiler ',"-fPIC",-ffast-math -Ofast'"#)
        .says("-fPIC -Xarch_host -ffast-math -Xarch_host -Ofast");
    commands("nvcc -c a.cu -rdc true -gencode arch=compute_80,code=sm_80 --fmad=false")
        .says("-fgpu-rdc -ffp-contract=off");
    commands("nvcc -c b.cpp -ccbin my++ -O2").says("my++").says("-x c++ b.cpp");
    commands("nvcc a.cu -o a -lcudnn,m --run").says("-lcudnn is dropped").says(".o -lm -o a").says("#$ ./a");
    commands("nvcc -c a.cu -odir out").says("-c -o out/a.o");
    commands("nvcc -M a.cu -odir out -o a.d").says("-MT out/a.o -o a.d");
    commands("nvcc -ptx a.cu").exits(1).says("-ptx has no counterpart in HIP");
    commands("nvcc -c a.cu a.cu -o a.o").exits(1).says("there are 2 sources");
    commands("nvcc --version").exits(0).says("release 12.9, V12.9.86").says("stand-in");
    converted(&[("a.cu", KERNEL)])
        .shell("ROCM_PATH=$PWD/none gpuport/with-hip true")
        .exits(2)
        .says("there is no ROCm in");
}

#[test]
fn with_sdk_dependency_files_archives_and_a_device_link_work() {
    let tree = converted(&[
        ("a.cu", "#include \"b.h\"\n__global__ void k(int *p) { *p = one(); }\nint main() { k<<<1, 1>>>(nullptr); }\n"),
        ("b.h", "__device__ int one();\n"),
        ("b.cu", "__device__ int one() { return 1; }\n"),
    ]);
    let script =
        "nvcc -dc a.cu -MD -MF a.d; grep -q b.h a.d; nvcc -M a.cu | grep -q b.h; nvcc -dc b.cu; nvcc -lib b.o -o libb.a
                  nvcc -dlink a.o -L. -lb -o linked.o; ${CXX:-g++} a.o linked.o libb.a -lcudart -o program
                  nvcc a.o linked.o libb.a -o program; nvcc -fatbin b.cu; test -s b.fatbin";
    build_for_both(&tree, script).unwrap();
}

#[test]
fn with_sdk_plain_cpp_in_a_hip_tree_goes_to_the_host_compiler() {
    let tree = converted(&[
        ("kernel.h", "#include <hip/hip_runtime.h>\n__global__ void clear(float *p) { *p = 0; }\n"),
        ("a.cpp", "#include \"kernel.h\"\nint main() { clear<<<1, 1>>>(nullptr); return hipDeviceSynchronize(); }\n"),
        ("plain.cpp", "struct float4 { float x; };\n"),
    ]);
    build_for_both(&tree, "hipcc -w a.cpp plain.cpp -o a").unwrap();
}

#[test]
fn with_sdk_each_vendor_takes_its_own_branch() {
    let source = "#ifdef __CUDACC__\n#define WHO 1\n#elif defined(__HIPCC__)\n#define WHO 2\n#endif\n\
                  #ifdef USE_HIP\n#include <hip/hip_fp16.h>\n#else\n#include <cuda_fp16.h>\n#endif\n\
                  #if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 500 || !defined(__CUDACC__) || CUDART_VERSION < 12000\n#error\n#endif\n\
                  #ifdef __clang__\nstatic_assert(WHO == 2);\n#else\nstatic_assert(WHO == 1);\n#endif\n\
                  __global__ void k(int *p, __half *) { *p = __shfl_down_sync(~0u, *p, warpSize / 2); }\n";
    let tree = converted(&[("a.cu", source)]);
    let after = tree.read("a.cu");
    let changed = Vec::from_iter(after.lines().filter(|line| !source.contains(line)));
    assert_eq!(changed, ["#if !defined(__HIP_PLATFORM_AMD__) && defined(__CUDACC__)"]);
    build_for_both(&tree, "nvcc -c a.cu").unwrap();
}

#[test]
fn with_sdk_the_host_learns_the_width_that_kernels_assume() {
    let source = "#include <cuda_runtime.h>\n\
        extern \"C\" hipError_t hipDeviceGetAttribute(int *value, hipDeviceAttribute_t, int) { *value = 64; return hipSuccess; }\n\
        extern \"C\" hipError_t hipGetDeviceProperties(hipDeviceProp_t *p, int) { p->warpSize = 64; return hipSuccess; }\n\
        int main() { int width; cudaDeviceProp p; cudaDeviceGetAttribute(&width, cudaDevAttrWarpSize, 0);\n\
        cudaGetDeviceProperties(&p, 0); return width != 32 || p.warpSize != 32 || p.major != 9; }\n";
    let tree = converted(&[("a.cu", KERNEL)]);
    tree.write("generated.cpp", source);
    check_all(&compilers("hip"), |compiler| build(&tree, compiler, "gpuport/with-hip nvcc generated.cpp --run"));
}

#[test]
fn only_a_hard_coded_path_changes_in_a_build_file() {
    let tree = converted(&[
        ("a.cu", KERNEL),
        ("Makefile", "CUDA_HOME := /usr/local/cuda-12.4\nCC = /usr/local/cuda/bin/nvcc -arch=sm_80 # /opt/cuda\n"),
        ("make.sh", "/opt/cuda/bin/nvcc a.cu\n"),
        ("CMakeLists.txt", "find_path(A a.h /opt/cuda)\nlink_directories(/opt/cuda/lib64)\n"),
    ]);
    assert_eq!(
        tree.read("Makefile"),
        "CUDA_HOME := $(or $(GPUPORT_TOOLKIT),/usr/local/cuda-12.4)\nCC = $(or $(GPUPORT_TOOLKIT),/usr/local/cuda)/bin/nvcc -arch=sm_80 # /opt/cuda\n"
    );
    assert_eq!(tree.read("make.sh"), "${GPUPORT_TOOLKIT:-/opt/cuda}/bin/nvcc a.cu\n");
    assert!(
        tree.read("CMakeLists.txt")
            .ends_with("find_path(A a.h /opt/cuda)\nlink_directories(${GPUPORT_TOOLKIT}/lib64)\n")
    );
    tree.run("convert .").says("Changed 0");
}

#[test]
fn check_keeps_the_tree_portable_and_names_the_repair() {
    let tree = converted(&[("src/a.cu", KERNEL), ("gpuport.toml", "# Ours.\r\n[rules]\r\ntexture = \"off\"\r\n")]);
    assert_eq!(tree.read("gpuport.toml"), "target = \"both\"\r\n# Ours.\r\n[rules]\r\ntexture = \"off\"\r\n");
    let fails_until_repaired = |path: &str, finding: &str| {
        let report = tree.run(&format!("check {path} --format json")).exits(1).says("gpuport convert . --to both");
        assert!(report.findings().contains(&finding.into()), "{:?}", report.findings());
        tree.run(&format!("convert {path}")).exits(0);
        tree.run("check").exits(0);
        assert!(!tree.has("src/gpuport"));
    };
    tree.write("src/b.cu", "#include <cuda_runtime.h>\nvoid f() { cudaDeviceReset(); }\n");
    tree.run("check src/b.cu gpuport/toolkit/include/headers.txt gpuport/with-hip.cmake").exits(0);
    tree.write("src/b.cu", "#include <cufft.h>\ncufftHandle plan;\n");
    fails_until_repaired("src/b.cu", "src/b.cu:2 stale-generated");
    tree.write("src/b.cu", "__device__ int mask(int width) { return 1 << width; }\n");
    fails_until_repaired("src/b.cu", "src/b.cu:1 needs-edit");
    tree.write("Makefile", "NVCC = /usr/local/cuda/bin/nvcc\n");
    fails_until_repaired(".", "Makefile:1 needs-edit");
    tree.shell("rm gpuport/toolkit/bin/nvcc").exits(0);
    fails_until_repaired(".", "gpuport/toolkit/bin/nvcc:1 stale-generated");
    tree.shell("test -x gpuport/toolkit/bin/nvcc").exits(0);
}

#[test]
fn an_edited_file_of_the_toolkit_stays_and_undo_takes_all_back() {
    let tree = Tree::new(&[("a.cu", KERNEL)]);
    let before = tree.files();
    tree.run("convert . --to both --arch gfx90a").exits(0).says("gfx90a");
    tree.run("undo").exits(0);
    assert!(tree.files() == before && !tree.has("gpuport"));
    tree.shell("gpuport convert . --to both; echo '# Mine.' >>gpuport/with-hip").exits(0);
    tree.run("convert .").exits(0).says("edited-support");
    assert!(tree.read("gpuport/with-hip").ends_with("# Mine.\n"));
}

#[test]
fn a_row_that_no_header_can_follow_is_reported() {
    let rows =
        "version = 1\n[cuda]\npoolTake = { to = \"arenaTake\", adapt = [{ wrap = 1, function = \"rounded\" }] }\n";
    let tree = Tree::new(&[
        ("gpuport.toml", "mappings = [\"rows.toml\"]\n"),
        ("rows.toml", rows),
        ("a.cu", "void f() { poolTake(3); }\n"),
    ]);
    tree.run("convert . --to both").exits(1).says("no header can adapt the arguments of `poolTake`");
}

#[test]
fn with_sdk_verifying_a_conversion_uses_the_toolkit() {
    for compiler in compilers("hip") {
        let tree = Tree::copy_of("examples/saxpy");
        tree.shell(&format!("HIPCC={} gpuport convert . --to both --verify", compiler.command.display()))
            .exits(0)
            .says("ompiled");
    }
}

#[test]
fn with_sdk_code_from_both_host_compilers_shares_one_openmp_runtime() {
    let inner = "#include <cuda_runtime.h>\nextern \"C\" void once(int *n) {\n#pragma omp master\n++*n;\n}\n";
    let outer = "void once(int *);\nint main() {\nint n = 0;\n#pragma omp parallel num_threads(4)\nonce(&n);\nreturn n != 1;\n}\n";
    let tree = converted(&[("a.cu", inner), ("b.c", outer)]);
    let script =
        "gpuport/with-hip sh -ec 'nvcc -Xcompiler -fopenmp -c a.cu; gcc -fopenmp b.c a.o -lcudart -lstdc++; ./a.out'";
    // Debian has LLVM's runtime beside the newer ROCm only.
    let compilers = Vec::from_iter(compilers("hip").into_iter().filter(|compiler| compiler.version() != "6.4"));
    check_all(&compilers, |compiler| build(&tree, compiler, script));
}

#[test]
fn with_sdk_the_whole_runtime_and_driver_compile_in_c_and_with_a_stream_for_each_thread() {
    let source =
        "#include <cuda.h>\n#include <cuda_runtime.h>\nint start(void) { return cuInit(0) + cudaDeviceReset(); }\n";
    let tree = converted(&[("a.cu", KERNEL)]);
    ["b.cu", "c.c"].iter().for_each(|name| tree.write(name, source));
    let script = "gpuport/with-hip nvcc --default-stream per-thread -c b.cu c.c";
    check_all(&compilers("hip"), |compiler| build(&tree, compiler, script));
}
