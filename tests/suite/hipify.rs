//! gpuport takes hipify-perl's command line.

use crate::harness::compilers::compilers;
use crate::harness::{GPUPORT, Tree, check_all};

const SOURCE: &str = "#include <cublas_v2.h>\nvoid f(cublasHandle_t h) { cudaLaunchKernelEx(0); k<<<1, 2>>>(); }\n";

#[test]
fn output_goes_where_the_flags_say_and_no_other_file_is_written() {
    let tree = Tree::new(&[("a.cu", SOURCE), ("old/b.txt", SOURCE)]);
    let text = tree.run("hipify a.cu").exits(0).says("a.cu:2:28: error[unsupported-name]").stdout;
    assert!(text.contains("hipblasHandle_t") && tree.files().len() == 2);
    assert_eq!(tree.run("hipify -o=out.hip -whitelist cudaLaunchKernelEx -experimental old/b.txt").stderr, "");
    assert_eq!(tree.read("out.hip"), text);
    assert_eq!(
        tree.run("hipify --examine -quiet-warnings a.cu").says("  cublasHandle_t => hipblasHandle_t: 1").stdout,
        ""
    );
    assert_eq!(tree.run("hipify -exclude-dirs=old -exclude-files=a.cu a.cu old/b.txt").exits(0).stdout, "");
    for _ in 0..2 {
        tree.run("hipify -inplace a.cu").exits(0);
        assert_eq!([tree.read("a.cu"), tree.read("a.cu.prehip")], [&text, SOURCE]);
    }
    assert_eq!(tree.files().len(), 4);
    tree.run("hipify missing.cu").exits(2).says("missing.cu");
}

#[test]
fn the_binary_answers_to_the_other_tools_name() {
    let tree = Tree::new(&[("a.cu", SOURCE)]);
    let run = tree.shell(&format!(
        "ln -s '{GPUPORT}' hipify-perl; ./hipify-perl -version; ./hipify-perl -roc -hip-kernel-execution-syntax a.cu"
    ));
    run.exits(0).says("HIP version 7.2").says("rocblas_handle h").says("hipLaunchKernelGGL(k, 1, 2, 0, 0)");
    tree.pipe("hipify -miopen -", b"#include <cudnn.h>\ncudnnHandle_t h;").says("miopenHandle_t h");
}

#[test]
fn with_sdk_helpers_stand_in_the_file_itself() {
    check_all(&["shuffle-32-bit-mask", "cooperative-groups-reduce", "missing-device-intrinsics"], |fixture| {
        let tree = Tree::copy_of(&format!("fixtures/{fixture}"));
        tree.run("hipify -inplace input.cu").exits(0);
        assert!(tree.run("hipify input.cu").stdout == tree.read("input.cu") && !tree.has("gpuport"));
        compilers("hip").iter().try_for_each(|compiler| compiler.compile(tree.path(), "input.cu", &[]).map(drop))
    });
}
