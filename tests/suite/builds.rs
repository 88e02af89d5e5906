//! These tests port build files.

use crate::harness::compilers::{Compiler, compilers};
use crate::harness::{Tree, check_all, finish};

pub fn build(tree: &Tree, compiler: &Compiler, script: &str) -> Result<(), String> {
    let path = format!("{}:{}", compiler.command.parent().unwrap().display(), std::env::var("PATH").unwrap());
    let run = finish(
        tree.command(compiler.beside("env")).env("PATH", path).env_remove("NVCC").args(["sh", "-ec", script]),
        b"",
    );
    if run.status == 0 { Ok(()) } else { Err(format!("{}: {script}\n{}{}", compiler.name, run.stdout, run.stderr)) }
}

#[test]
fn with_sdk_the_bundled_projects_build_there_and_back() {
    let (cmake, make) = ("rm -rf build; cmake -B build; cmake --build build; test -x build/app/app", "make -B");
    let cases = [
        ("examples/library", cmake, ""),
        ("examples/library", cmake, "--rename"),
        ("examples/library", make, ""),
        ("examples/library", make, "--rename"),
        ("examples/saxpy", make, ""),
    ];
    check_all(&cases, |(folder, script, flags)| {
        let tree = Tree::copy_of(folder);
        tree.write(".gitignore", "build/\n");
        for vendor in ["hip", "cuda"] {
            tree.run(&format!("convert . --to {vendor} {flags}")).exits(0);
            tree.run(&format!("convert . --to {vendor} {flags}")).says("Changed 0");
            compilers(vendor).iter().try_for_each(|compiler| build(&tree, compiler, script))?;
        }
        Ok(())
    });
}

#[test]
fn with_sdk_a_build_with_warnings_as_errors_may_discard_a_status() {
    let source = |name: &str| format!("#include <cuda_runtime.h>\nvoid {name}() {{ cudaDeviceSynchronize(); }}\n");
    let make = "STRICT = -Wall -Werror\nall:\n\tnvcc -arch=sm_80 -Xcompiler -Wall,-Werror -c a.cu\n\
                \tg++ -std=c++17 $(STRICT) -I/usr/local/cuda/include -c b.cpp\n";
    let cmake = "cmake_minimum_required(VERSION 3.21)\nproject(p CXX CUDA)\nfind_package(CUDAToolkit)\nadd_library(p a.cu b.cpp)\n\
                 target_compile_options(p PRIVATE -Wall -Werror)\ntarget_link_libraries(p CUDA::cudart)\n";
    let tree =
        Tree::new(&[("Makefile", make), ("CMakeLists.txt", cmake), ("a.cu", &source("a")), ("b.cpp", &source("b"))]);
    tree.run("convert . --to hip").exits(0);
    check_all(&compilers("hip")[..1], |compiler| build(&tree, compiler, "make; cmake -B build; cmake --build build"));
}

#[test]
fn with_sdk_a_project_with_the_old_cmake_module_builds() {
    let tree = Tree::copy_of("examples/library");
    tree.write(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.10)\nproject(old CXX)\nfind_package(CUDA 10.0 REQUIRED)\nset(CUDA_SEPARABLE_COMPILATION ON)\n\
         list(APPEND CUDA_NVCC_FLAGS -gencode arch=compute_70,code=sm_70 -Xcompiler -Wall)\ninclude_directories(include ${CUDA_INCLUDE_DIRS})\n\
         if(CUDA_VERSION VERSION_LESS 11)\n  message(FATAL_ERROR \"CUDA is too old\")\nendif()\n\
         cuda_add_executable(app app/main.cpp src/vectors.cu src/factor.cu)\ntarget_link_libraries(app ${CUDA_CUBLAS_LIBRARIES})\n",
    );
    tree.run("convert . --to hip").exits(0);
    check_all(&compilers("hip")[..1], |compiler| build(&tree, compiler, "cmake -B build; cmake --build build"));
}

#[track_caller]
/// The flags that keep nvcc's meaning have tests of their own.
pub fn without_kernel_flags(text: &str) -> String {
    let flags = regex::escape(&crate::harness::simulator::kernel_flags().join(" "));
    let written = format!(
        r"(?s)# These have hipcc.*?\n\r?\n|from unittest import mock.*?\n\)\r?\n\r?\n| \$\(GPUPORT_FLAGS\)| {flags}|, \*GPUPORT_FLAGS| \+ GPUPORT_FLAGS"
    );
    let text = regex::Regex::new(r"without_hipify\((\w+)\)").unwrap().replace_all(text, "$1");
    regex::Regex::new(&written).unwrap().replace_all(&text, "").into()
}

fn ported(name: &str, text: &str, arguments: &str) -> String {
    let tree = Tree::new(&[(name, text)]);
    assert!(tree.run(&format!("convert . {arguments}")).status < 2);
    without_kernel_flags(&tree.read(name))
}

#[test]
fn only_the_gpu_compilers_flags_change() {
    let before = "CUDA_HOME ?= /usr/local/cuda-12.4\nNVCC = $(CUDA_HOME)/bin/nvcc\nARCH = sm_70\nOPTS = -G -arch=$(ARCH) -Xcompiler \"-Wall -fPIC\" -t 4\n\
        GEN = -G Ninja\nall: a.cu\n\t@echo nvcc -G\n\t$(NVCC) $(OPTS) -L$(CUDA_HOME)/lib64 -lcufft $< # nvcc -G\n\tcmake $(GEN) && ./a -t 4\n";
    let after = "ROCM_PATH ?= /opt/rocm\nNVCC = hipcc\nARCH = gfx90a,gfx1100\nOPTS = -g --offload-arch=$(ARCH) -Wall -fPIC\n\
        GEN = -G Ninja\nall: a.cu\n\t@echo nvcc -G\n\t$(NVCC) $(OPTS) -L$(ROCM_PATH)/lib -lhipfft $< # nvcc -G\n\tcmake $(GEN) && ./a -t 4\n";
    assert_eq!(ported("Makefile", before, "--to hip --arch gfx90a,gfx1100"), after);
    assert_eq!(
        ported("Makefile", &before.replace('\n', "\r\n"), "--to hip --arch gfx90a,gfx1100"),
        after.replace('\n', "\r\n")
    );
    assert_eq!(ported("Makefile", before, "--to hip --no-build-files"), before);
}

#[test]
fn a_command_with_no_architecture_gets_one_and_says_so() {
    let tree = Tree::new(&[("build.sh", "set -e\nnvcc -O2 -maxrregcount=32 a.cu -o a\n")]);
    tree.run("convert . --to hip")
        .exits(0)
        .says("build.sh:2:1: warning[default-arch]")
        .says("`-maxrregcount` is dropped: hipcc has no cap");
    assert_eq!(without_kernel_flags(&tree.read("build.sh")), "set -e\nhipcc --offload-arch=gfx942 -O2 a.cu -o a\n");
    tree.run("convert . --to hip --arch 'gfx942;ls'").exits(2);
}

#[test]
fn a_variable_that_holds_nvcc_in_one_branch_takes_the_flags_there() {
    let makefile = "ifdef GPU\nCC = nvcc\nendif\na.o: a.c\n\t$(CC) -c a.c\nb.o: b.cu\n\t$(CC) -c b.cu\n";
    let tree = Tree::new(&[("Makefile", makefile), ("b.cu", "__global__ void k() {}\n")]);
    for _ in 0..2 {
        tree.run("convert . --to hip").exits(0);
        let made = tree.read("Makefile");
        let with_flags = Vec::from_iter(made.lines().filter(|line| line.contains("$(GPUPORT_FLAGS)")));
        assert_eq!(with_flags, ["CC = hipcc --offload-arch=gfx942 $(GPUPORT_FLAGS)"], "{made}");
    }
}

#[test]
fn a_program_that_is_named_like_a_command_of_the_shell_is_built_like_any_other() {
    let ported = |name: &str| {
        let makefile = format!("all:\n\twhich nvcc\n\tnvcc -o {name} a.cu -lcuda -lcudart\n");
        let tree = Tree::new(&[("Makefile", &makefile), ("a.cu", "__global__ void k() {}\n")]);
        tree.run("convert . --to hip").exits(0);
        tree.read("Makefile").replace(&format!("-o {name} "), "-o program ")
    };
    let usual = ported("program");
    assert!(usual.contains("\twhich hipcc\n") && usual.contains(" $(GPUPORT_FLAGS) "), "{usual}");
    for name in ["test", "command", "which"] {
        assert_eq!(ported(name), usual);
    }
}

#[test]
fn a_step_with_no_counterpart_is_an_error() {
    Tree::new(&[("Makefile", "a:\n\tnvcc -arch=sm_80 -dlink b.o\n")])
        .run("convert . --to hip")
        .exits(1)
        .says("error[build-step]: `-dlink`");
}

#[test]
fn the_macro_that_chooses_the_targets_branch_is_defined() {
    let source = "#ifdef USE_ROCM\nhipStream_t s;\n#else\ncudaStream_t s;\n#endif\n";
    let tree = Tree::new(&[("a.cu", source), ("Makefile", "a.o: a.cu\n\tnvcc -arch=sm_80 -c $<\n")]);
    tree.run("convert . --to hip").exits(0).says("warning[backend-macro]");
    assert!(tree.read("Makefile").contains("hipcc -DUSE_ROCM "));
}

#[test]
fn a_pytorch_extension_keeps_its_shape() {
    let script = |flags: &str| {
        format!(
            "CUDAExtension('m', ['m.cu'], libraries=['{}'], extra_compile_args={{'cxx': ['-G'], 'nvcc': [{flags}]}})\n",
            if flags.contains("-rdc=") { "cublas" } else { "hipblas" }
        )
    };
    let before = script(
        "'-O3', '-gencode', 'arch=compute_80,code=sm_80', '--expt-relaxed-constexpr', '-Xcompiler', '-Wall,-g', '-rdc=true'",
    );
    assert_eq!(ported("setup.py", &before, "--to hip"), script("'-O3', '-Wall', '-g', '-fgpu-rdc'"));
}

#[test]
fn a_makefile_that_is_handed_its_compiler_has_its_flags_ported() {
    assert_eq!(ported("makefile", "CFLAGS = -O3 --x cu\n", "--to hip"), "CFLAGS = -O3 -x hip\n");
}

#[test]
fn with_sdk_an_old_standard_a_static_constant_and_a_c_source_build() {
    let tree = Tree::new(&[
        (
            "CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.18)\nproject(p C CXX CUDA)\nset(CMAKE_CXX_STANDARD 98)\nfind_package(CUDAToolkit)\n\
             add_executable(app main.cu draw.c)\nset_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION ON)\n\
             target_link_libraries(app CUDA::curand CUDA::cusolver)\n",
        ),
        (
            "main.cu",
            "#include <cusparse.h>\nstatic __constant__ int table[32];\n__global__ void look(int *p) { *p = table[*p]; }\n\
             void fail() throw(int);\nint main(register int n, char **) { cusparseDestroy(0); return cudaMemcpyToSymbol(table, &n, 4); }\n",
        ),
        (
            "draw.c",
            "#include <curand.h>\nvoid draw(curandGenerator_t g, float *p) { curandGenerateUniform(g, p, 4); }\n",
        ),
    ]);
    tree.run("convert . --to hip").exits(0);
    check_all(&compilers("hip")[..1], |compiler| build(&tree, compiler, "cmake -B build; cmake --build build"));
}

#[test]
fn a_standard_that_nvcc_lacks_becomes_its_newest() {
    let tree = Tree::new(&[
        ("Makefile", "all:\n\thipcc --offload-arch=gfx942 -std=gnu++2b a.hip\n\tg++ -std=c++23 b.cpp\n"),
        ("CMakeLists.txt", "project(p HIP)\nset(CMAKE_HIP_STANDARD 23)\n"),
        ("a.hip", "#include <hip/hip_runtime.h>\nhipStream_t s;"),
    ]);
    tree.run("convert . --to cuda").exits(0);
    assert!(tree.read("Makefile").contains("-std=c++20") && tree.read("Makefile").contains("g++ -std=c++23 b.cpp"));
    assert!(tree.read("CMakeLists.txt").contains("set(CMAKE_CUDA_STANDARD 20)"));
}

#[test]
fn an_old_standard_is_raised_only_as_far_as_the_sources_need() {
    let make = "all:\n\tnvcc -arch=sm_70 -std=c++11 a.cu\n\tg++ -std=c++11 b.cpp\n";
    let cmake = "project(p CUDA)\nset(CMAKE_CUDA_STANDARD 11)\n";
    for (source, year) in
        [("cudaStream_t s;", 11), ("int n = warpSize;", 14), ("#include <thrust/sort.h>\ncudaStream_t s;", 17)]
    {
        let tree = Tree::new(&[("Makefile", make), ("CMakeLists.txt", cmake), ("a.cu", source)]);
        tree.run("convert . --to hip").exits(0);
        assert!(tree.read("Makefile").ends_with(&format!("-std=c++{year} a.cu\n\tg++ -std=c++11 b.cpp\n")), "{source}");
        assert!(tree.read("CMakeLists.txt").contains(&format!("set(CMAKE_HIP_STANDARD {year})")), "{source}");
    }
}

#[test]
fn a_vendors_tool_and_a_switch_between_the_languages_are_reported() {
    let cmake =
        "set(GPU HIP CACHE STRING \"\")\nenable_language(${GPU})\n# hipconfig\nexecute_process(COMMAND hipconfig)\n";
    Tree::new(&[("CMakeLists.txt", cmake)])
        .run("convert . --to cuda --format concise")
        .says("configure with -DGPU=CUDA")
        .says("warning[build-step]: `hipconfig` doesn't come with CUDA");
}

#[test]
fn host_maths_stays_on_the_host_and_every_recipe_gets_its_gpu() {
    let after = ported("Makefile", "all: a.cu ; nvcc -Xcompiler -ffast-math,-Wall a.cu\n", "--to hip");
    assert_eq!(after, "all: a.cu ; hipcc --offload-arch=gfx942 -Xarch_host -ffast-math -Wall a.cu\n");
    let after = ported("Makefile", "a: a.cu\n\tnvcc -arch=sm_80 a.cu b.o -o a\n", "--to hip");
    assert!(after.ends_with("a.cu -x none b.o -o a\n"), "{after}");
    let after = ported("Makefile", "ifdef WIN\nCC = nvcc\nendif\nb.o: b.c\n\t$(CC) -c b.c\n", "--to hip");
    assert!(after.contains("CC = hipcc --offload-arch=gfx942\n") && after.matches("gfx942").count() == 1, "{after}");
}

const KERNEL: &str = "__device__ void absent();\n__device__ inline int one() { return 1; }\n\
    __global__ void k() { if (one() != WANTED) absent(); }\nint main() { k<<<1, 1>>>(); }\n";

#[test]
fn with_sdk_kernels_are_optimised_and_get_the_old_modules_host_macros() {
    let lists = "cmake_minimum_required(VERSION 3.21)\nproject(a CXX)\nfind_package(CUDA)\nset(CMAKE_CXX_FLAGS -DWANTED=1)\n\
                 cuda_add_executable(a a.cu)\ninclude(cmake/link.cmake)\nlink(a)\n";
    let link = "function(link name)\n  find_package(CUDAToolkit)\n  target_link_libraries(${name} CUDA::cudart)\nendfunction()\n";
    let tree = Tree::new(&[("CMakeLists.txt", lists), ("cmake/link.cmake", link), ("a.cu", KERNEL)]);
    tree.run("convert . --to hip").exits(0).says("Next: build it.");
    check_all(&compilers("hip")[..1], |compiler| build(&tree, compiler, "cmake -B build; cmake --build build"));
}

#[test]
fn with_sdk_a_build_that_is_not_understood_stays_whole_and_gets_the_toolkit() {
    let lists = "cmake_minimum_required(VERSION 3.21)\nlist(APPEND KINDS CXX CUDA)\nproject(a LANGUAGES ${KINDS})\n\
                 add_executable(a a.cu b.cpp)\ntarget_compile_definitions(a PRIVATE WANTED=1)\n";
    let host = "#include <cuda_runtime.h>\ncudaStream_t queue;\n";
    let tree = Tree::new(&[("CMakeLists.txt", lists), ("a.cu", KERNEL), ("b.cpp", host)]);
    tree.run("convert . --to hip").exits(0).says("CMakeLists.txt:2:1: note[build-step]").says("`gpuport/with-hip`");
    assert!(tree.read("CMakeLists.txt") == lists && tree.read("a.cu").contains("hip_runtime.h"));
    tree.run("convert . --to hip").says("Changed 0");
    let script = "gpuport/with-hip sh -ec 'cmake -B build; cmake --build build'";
    check_all(&compilers("hip")[..1], |compiler| build(&tree, compiler, script));
    for (name, text) in [
        ("meson.build", "project('a', 'cuda')"),
        ("configure.ac", "AC_PATH_PROG(NVCC, nvcc)"),
        ("build.rs", "b.cuda(true)"),
    ] {
        let tree = Tree::new(&[(name, text), ("a.cu", KERNEL)]);
        tree.run("convert . --to hip").exits(0).says("doesn't rewrite this build system");
        assert!(tree.has("gpuport/with-hip"));
    }
}

#[test]
fn with_sdk_kernels_under_makes_own_rule_reach_nvcc() {
    let source =
        format!("#include <hip/hip_runtime.h>\n#define WANTED 1\n{}", KERNEL.replace("absent();\n_", "absent() {}\n_"));
    let tree = Tree::new(&[("Makefile", "CXX = hipcc\na: a.o\n\t$(CXX) a.o -o a\n"), ("a.cpp", &source)]);
    tree.run("convert . --to cuda").exits(0);
    check_all(&compilers("cuda")[..1], |compiler| build(&tree, compiler, "make"));
}

#[test]
fn a_gpu_that_both_branches_name_is_not_repeated_in_the_recipes() {
    let make = |other| format!("ifdef OS\nF = -arch=sm_60\nelse # Linux\nF = {other}\nendif\na:\n\tnvcc $(F) a.cu\n");
    assert!(ported("Makefile", &make("-arch=sm_70"), "--to hip").ends_with("\thipcc $(F) a.cu\n"));
    assert!(ported("Makefile", &make("-O2"), "--to hip").ends_with("\thipcc --offload-arch=gfx942 $(F) a.cu\n"));
}

#[test]
fn with_sdk_cmake_finds_the_compiler_where_amd_installs_it() {
    let tree = Tree::new(&[("CMakeLists.txt", "cmake_minimum_required(VERSION 3.21)\nproject(a CUDA)\n")]);
    tree.run("convert . --to hip").exits(0);
    let script = "mkdir -p rocm/llvm/bin off; ln -s $(hipconfig --hipclangpath)/clang++ rocm/llvm/bin; ln -s /bin/false off/hipconfig
        env -u HIPCXX PATH=$PWD/off:$PATH ROCM_PATH=$PWD/rocm cmake -B build || true; grep 'HIP_COMPILER:.*rocm/llvm' build/CMakeCache.txt";
    check_all(&compilers("hip")[..1], |compiler| build(&tree, compiler, script));
}

#[test]
fn with_sdk_the_old_hip_modules_sources_and_flags_reach_nvcc() {
    let lists = "cmake_minimum_required(VERSION 3.21)\nproject(a CXX)\nfind_package(HIP REQUIRED)\n\
        set_source_files_properties(a.cpp PROPERTIES HIP_SOURCE_PROPERTY_FORMAT TRUE)\n\
        list(APPEND HIP_HIPCC_FLAGS \"-O3 -DWANTED=1\" --offload-arch=gfx90a)\nhip_add_executable(a a.cpp)\n";
    let source = format!("#include <hip/hip_runtime.h>\n{}", KERNEL.replace("absent();\n_", "absent() {}\n_"));
    let tree = Tree::new(&[("CMakeLists.txt", lists), ("a.cpp", &source)]);
    tree.run("convert . --to cuda").exits(0);
    check_all(&compilers("cuda")[..1], |compiler| build(&tree, compiler, "cmake -B build; cmake --build build"));
}
