//! These tests cover `convert --build`, apart from its repairs.

use crate::harness::Tree;
use crate::harness::compilers::compilers;

const NO_SDK: &str = "export GPUPORT_SDK=/usr GPUPORT_COMPILER=true;";
const KERNEL: (&str, &str) = ("a.cu", "cudaStream_t stream;\n__global__ void k(int *p) { *p <<= p[1]; }\n");

#[test]
fn with_sdk_the_tree_gets_the_toolkit_if_only_that_builds_it() {
    let makefile = "all:\n\tnvcc -c a.cu\n\t$(CXX) -std=c++17 -c b.cpp\n";
    for compiler in compilers("hip") {
        let tree = Tree::new(&[KERNEL, ("b.cpp", "#include <thrust/execution_policy.h>\n"), ("Makefile", makefile)]);
        let before = tree.sources();
        compiler.shell(&tree, "gpuport convert . --to hip --build make").exits(0).says("put `gpuport/with-hip` before");
        assert!(tree.read("Makefile") == makefile && tree.read("a.cu").contains("hipStream_t"));
        compiler.shell(&tree, "rm *.o; gpuport/with-hip make; rm *.o").exits(0);
        tree.run("convert . --to hip").exits(0).says("Changed 0 of");
        tree.run("undo").exits(0);
        assert!(tree.sources() == before);
    }
}

#[test]
fn with_sdk_errors_are_named_and_findings_in_unbuilt_files_are_counted_apart() {
    let racy = "#include <cublas_v2.h>\nbool is_transposed = CUBLAS_OP_T == 1;\n";
    let makefile = "a.o:\n\tnvcc -c a.cu\nb.o:\n\tnvcc -c b.cu\nc.o:\n\tnvcc -c c.cu\nlink:\n\tnvcc a.cu -shared -Xcompiler -fPIC -labsent\n";
    for compiler in compilers("hip") {
        let tree = Tree::new(&[KERNEL, ("b.cu", racy), ("c.cu", "\n#include <cudnn.h>\n"), ("Makefile", makefile)]);
        let errors = |target: &str, status| {
            let script = format!("gpuport convert . --to hip --arch gfx942 --build 'make {target}' --format json");
            let run = compiler.shell(&tree, &script).exits(status);
            tree.run("undo").exits(0);
            (run.findings(), run.json()["unbuilt"].as_array().unwrap().len())
        };
        assert_eq!(errors("a.o", 0), (vec![], 2));
        assert_eq!(errors("b.o c.o", 1), (vec!["b.cu:3 constant-value".into(), "c.cu:2 unsupported-header".into()], 0));
        assert_eq!(errors("link", 1), (vec!["Makefile:12 compile-error".into()], 2));
    }
}

#[test]
fn both_vendors_are_built_where_the_first_compiler_is_there() {
    let tree = Tree::new(&[KERNEL, ("nvcc", "#!/bin/sh\n")]);
    let convert = |command: &str| {
        tree.shell(&format!("chmod +x nvcc; {NO_SDK} NVCC=$PWD/nvcc gpuport convert . --to both --build '{command}'"))
    };
    convert("touch \"built${GPUPORT_TOOLKIT:+-for-hip}\"").exits(0).says("The build for CUDA passed too");
    assert!(tree.has("built-for-hip") && !tree.has("built"));
    tree.run("undo").exits(0);
    let breaks = "[ -n \"$GPUPORT_TOOLKIT\" ] || ! grep -q gpuport a.cu || ! echo \"$PWD/a.cu(2): error: refused\"";
    convert(breaks).exits(1).says("a.cu:2:1: error[compile-error]: CUDA build: refused");
}

#[test]
fn a_build_that_cant_run_or_is_interrupted_changes_nothing() {
    let tree = Tree::new(&[KERNEL]);
    let (before, convert) = (tree.files(), "gpuport convert . --to hip --build");
    tree.shell(&format!("ROCM_PATH=/nowhere {convert} make")).exits(2).says("there is no ROCm in /nowhere");
    tree.shell(&format!("{NO_SDK} {convert} absent")).exits(2).says("absent: not found").says("Nothing was changed");
    let interrupt = "until [ -f ready ]; do sleep 0.05; done; rm ready; kill -TERM $!; wait $!";
    tree.shell(&format!("{NO_SDK} {convert} 'touch ready; sleep 600' & {interrupt}")).exits(2).says("interrupted");
    assert!(tree.files() == before);
}

#[test]
fn a_step_that_fails_outside_the_compilers_is_named_at_its_line() {
    let tree = Tree::new(&[KERNEL, ("CMakeLists.txt", "project(a CUDA)\n\nfind_package(Absent REQUIRED)\n")]);
    tree.write(
        "log",
        "CMake Error at CMakeLists.txt:1 (find_package):\n  Could not find\n  a package.\n\nOther text\n",
    );
    let run = tree.shell(&format!("{NO_SDK} gpuport convert . --to hip --build 'cat log; false'")).exits(1);
    run.says("CMakeLists.txt:1:1: error[compile-error]: HIP build: Could not find a package.;");
}

#[test]
fn a_plain_conversion_says_that_it_compiled_nothing() {
    let tree = Tree::new(&[KERNEL, ("Makefile", "all:\n\tnvcc a.cu\n")]);
    tree.run("convert . --to hip").exits(0).says("Nothing was compiled. `gpuport convert . --to hip --build make`");
}
