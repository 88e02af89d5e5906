//! These tests cover `gpuport run`.

use crate::harness::compilers::compilers;
use crate::harness::{Tree, simulator};

/// With these the toolkit looks for no SDK, and its compiler is the tree's script `cc.sh`.
const NO_SDK: &str = "export GPUPORT_SDK=/usr GPUPORT_COMPILER=$PWD/cc.sh; [ ! -f cc.sh ] || chmod +x cc.sh;";

#[test]
fn with_sdk_all_that_a_build_reads_is_converted_and_the_next_run_has_nothing_to_do() {
    let tree = Tree::copy_of("tests/fetching");
    tree.shell("tar -cf lanes.tar -C package lanes; rm -r package").exits(0);
    let before = tree.files();
    let build = "gpuport run -- sh -c 'cmake -S app -B build && make -j -C build' && build/program";
    let Some(first) = simulator::shell(&tree, build) else { return };
    first.exits(0).says("results: 4 5 32");
    assert!(before.iter().all(|(name, text)| tree.read(name).as_bytes() == text));
    assert!(tree.files().keys().all(|name| before.contains_key(name) || name.starts_with("build/")));
    let listed = tree.read("build/CMakeFiles/program.dir/main.cu.o.d");
    assert!(listed.contains("elsewhere/stamps.cuh") && !listed.contains("entries"), "{listed}");

    let again = "rm -r \"$GPUPORT_CACHE\"; gpuport run -- make -j -C build";
    let idle = simulator::shell(&tree, again).unwrap().exits(0);
    assert!(!idle.stdout.contains("Building") && !idle.stdout.contains("Linking"), "{}", idle.stdout);
    let edit = "sed -i 's/return left/return left + 1/' elsewhere/stamps.cuh;";
    simulator::shell(&tree, &format!("{edit} make -C build")).unwrap().exits(2).says("put `gpuport run --` before");
    simulator::shell(&tree, "gpuport run -- make -C build; build/program").unwrap().exits(0).says("results: 4 6 32");
}

#[test]
fn with_sdk_each_error_is_named_once_at_the_users_line_in_every_format() {
    let header =
        "__device__ int flip(int a) {\n    asm(\"brev.b32 %0, %0;\" : \"+r\"(a));\n    return a + missing;\n}\n";
    let makefile = "all: a.o b.o link\n%.o: %.cu\n\tnvcc -c $<\nlink:\n\tnvcc c.cpp -o c\n";
    let sources = [("a.cu", "#include \"x/h.cuh\"\n"), ("b.cu", "#include \"x/h.cuh\"\n"), ("x/h.cuh", header)];
    let host = ("c.cpp", "\nint absent(int);\nint main() { return absent(1); }\n");
    for compiler in compilers("hip") {
        let tree = Tree::new(&[&sources[..], &[host, ("Makefile", makefile)]].concat());
        let run =
            compiler.shell(&tree, "gpuport run --format json --report found make -k >&2 || { cat found; exit 7; }");
        let run = run.exits(7).says("x/h.cuh:3:16: error: use of undeclared identifier");
        assert_eq!(run.findings(), ["c.cpp:2 compile-error", "x/h.cuh:3 compile-error"]);
        assert!(!run.stderr.contains("entries"), "{}", run.stderr);
        compiler.shell(&tree, "gpuport run --format github make a.o").exits(2).says("::error file=x/h.cuh,line=3");
    }
}

#[test]
fn with_sdk_a_finding_fails_only_the_compilation_that_has_its_code() {
    let text = "#ifdef WIDE\n#include <cudnn.h>\n#endif\n#if __CUDA_ARCH__ && defined(RACY)\n\
        __global__ void k(int *p) { __shared__ int s[20000]; s[*p] = 1; *p = s[1] + __popc(__ballot_sync(~0u, 1)); }\n#endif\n\
        #ifdef GATED\nint code = 1 + (cudaErrorLaunchTimeout == 702) + (int)CUBLAS_OP_T + (CUBLAS_OP_T == 1);\n#endif\n";
    let text = format!("#include <cublas_v2.h>\n{text}");
    for compiler in compilers("hip") {
        let tree = Tree::new(&[("a.cu", &text)]);
        compiler.shell(&tree, "gpuport run nvcc -c a.cu").exits(0).says("The build didn't compile");
        assert!(tree.has("a.o"));
        compiler.shell(&tree, "gpuport run nvcc -DGATED -c a.cu").exits(1).says("a.cu:9:");
        assert!(!tree.has("a.o"));
        compiler.shell(&tree, "gpuport run nvcc -DWIDE -c a.cu").exits(1).says("a.cu:3:10: error[unsupported-header]");
    }
}

#[test]
fn with_sdk_a_vendored_cub_gives_way_and_a_host_file_with_thrust_gets_the_gpus_compiler() {
    let partition = "#include \"third/cub/cub.cuh\"\n#include <own.h>\n\
        void split(int *p, size_t n) { auto f = [] __device__(int v) { return v > OWN; }; cub::DevicePartition::If(p, n, p, p, p, p, p, 9, f, f); }\n";
    let makefile = "CUDA = /usr/local/cuda-12.4\nall:\n\t$(CUDA)/bin/nvcc -std=c++14 -Ithird -c a.cu\n\t$(CXX) -I$(CUDA)/include -c b.cpp\n\tnvcc -c b.cpp -o c.o\n";
    for compiler in compilers("hip") {
        let tree = Tree::new(&[
            ("third/cub/cub.cuh", "#error this is NVIDIA's\n"),
            ("third/thrust/version.h", "#error this is NVIDIA's\n"),
            ("third/own.h", "#include <thrust/version.h>\n#define OWN 1\n"),
            ("a.cu", partition),
            ("b.cpp", "#include <thrust/execution_policy.h>\nvoid f() { cub::SwitchDevice first(0); }\n"),
            ("Makefile", makefile),
        ]);
        compiler.shell(&tree, "gpuport run make").exits(0);
        assert!(tree.has("a.o") && tree.has("b.o"));
    }
}

#[test]
fn the_commands_output_input_and_status_pass_through() {
    let run = Tree::new(&[])
        .shell(&format!("{NO_SDK} echo in | gpuport run -- sh -c 'cat; echo \"$1\" >&2; exit 42' sh '$(a) b'"));
    assert_eq!((run.status, &*run.stdout, &*run.stderr), (42, "in\n", "$(a) b\n"));
}

#[test]
fn a_signal_reaches_the_command_and_ends_gpuport_as_it_ends_that() {
    let start = |command: &str| {
        format!(
            "{NO_SDK} gpuport run -- sh -c '{command}' & until [ -f ready ]; do sleep 0.05; done; kill -TERM $!; wait $!"
        )
    };
    Tree::new(&[]).shell(&start("trap \"exit 9\" TERM; touch ready; while :; do sleep 0.05; done")).exits(9);
    Tree::new(&[]).shell(&start("touch ready; exec sleep 600")).exits(128 + 15);
}

#[test]
fn a_missing_sdk_or_command_and_a_full_disk_are_explained() {
    let tree = Tree::new(&[("a.cu", "__global__ void k(int *p) { *p <<= p[1]; }\n"), ("cc.sh", "#!/bin/sh\n")]);
    tree.shell("ROCM_PATH=/nowhere gpuport run make").exits(2).says("there is no ROCm in /nowhere: set ROCM_PATH");
    tree.shell(&format!("{NO_SDK} gpuport run -- absent")).exits(127).says("can't find the command absent");
    tree.shell(&format!("{NO_SDK} gpuport run --arch sm_90 true")).exits(2).says("sm_90 is a GPU for --to cuda");
    let limited = format!("{NO_SDK} trap '' XFSZ; ulimit -f 1; gpuport run nvcc -c a.cu");
    tree.shell(&limited).exits(2).says("can't write to the cache");
    tree.shell("test -z \"$(ls \"$GPUPORT_CACHE/entries\")\"").exits(0);
    tree.shell(&format!("{NO_SDK} gpuport run nvcc -c a.cu")).exits(0);
}

#[test]
fn runs_at_once_share_the_cache_and_old_entries_go_when_it_is_full() {
    let compiler = "#!/bin/sh\nfor word; do case $word in *.cu) grep -c \"<<= gpuport_count\" \"$word\" >>counts ;; esac; done; exit 0\n";
    let tree = Tree::new(&[("a.cu", "__global__ void k(int *p) { *p <<= p[1]; }\n"), ("cc.sh", compiler)]);
    let old = "mkdir -p \"$GPUPORT_CACHE/entries\"; cd \"$GPUPORT_CACHE/entries\"; mkdir large-600000 newer-9; \
        touch -d '2 days ago' large-600000; touch -d '1 day ago' newer-9";
    let many =
        "for _ in 1 2 3 4; do gpuport run -- sh -c 'nvcc -c a.cu & nvcc -c a.cu && wait $!' & jobs=\"$jobs $!\"; done";
    tree.shell(&format!("({old}); {NO_SDK} {many}; for job in $jobs; do wait $job; done")).exits(0);
    assert_eq!(tree.read("counts"), "1\n".repeat(8));
    let entries = tree.shell("ls \"$GPUPORT_CACHE/entries\"").stdout;
    assert!(entries.lines().count() == 3 && entries.contains("newer-9"), "{entries}");
}

#[test]
fn with_sdk_a_project_in_cmakes_hip_language_builds_for_nvidia() {
    let project = "cmake_minimum_required(VERSION 3.21)\nset(CMAKE_HIP_ARCHITECTURES gfx90a)\nproject(a HIP)\nadd_executable(a a.hip)\n";
    let source = "#include <hip/hip_runtime.h>\n__global__ void k() {}\nint main() { k<<<1, 1>>>(); return hipDeviceSynchronize(); }\n";
    for compiler in compilers("cuda") {
        let tree = Tree::new(&[("CMakeLists.txt", project), ("a.hip", source)]);
        compiler
            .shell(&tree, "gpuport run --to cuda --arch sm_90 -- sh -c 'cmake -B build && cmake --build build'")
            .exits(0);
        assert!(tree.read("build/a").contains("sm_90"));
    }
}

#[test]
fn with_sdk_a_file_that_is_included_in_a_namespace_gets_its_helpers() {
    let part = "__device__ int flip(int a) { asm(\"brev.b32 %0, %0;\" : \"+r\"(a)); return a; }\n";
    let source = "#include <cuda_bf16.h>\nnamespace own {\n#include \"part.inl\"\n}\n\
        __global__ void k(int *p, const __nv_bfloat16 *q) { *p = own::flip(float(__ldg(q))); }\n";
    for compiler in compilers("hip") {
        compiler.shell(&Tree::new(&[("a.cu", source), ("part.inl", part)]), "gpuport run nvcc -c a.cu").exits(0);
    }
}
