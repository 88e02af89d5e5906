//! Products on an unedited CUTLASS give on the simulator what they gave on an NVIDIA GPU.

use crate::harness::compilers::install;
use crate::harness::{Run, Tree, check_all, simulator};

fn build_and_run(tree: &Tree, name: &str) -> Option<Run> {
    let headers = install("cutlass-3.5")?.command;
    let flags = format!("-w -std=c++17 -arch=sm_80 -I'{}'", headers.display());
    simulator::shell(tree, &format!("gpuport run -- nvcc {flags} {name}.cu >&2 && ./a.out"))
}

#[test]
fn with_sdk_three_kinds_of_product_give_nvidias_results() {
    check_all(&["simt", "tensor-cores", "cute"], |name| {
        let tree = Tree::copy_of("tests/cutlass");
        let printed = build_and_run(&tree, name).map(|run| run.exits(0).stdout);
        printed.filter(|it| *it != tree.read(&format!("{name}.expected"))).map_or(Ok(()), Err)
    });
}

#[test]
fn with_sdk_what_only_hopper_has_is_an_error_where_a_program_reaches_it() {
    let header = "#include <cuda.h>\n\
        __device__ inline void release(long *p) { asm volatile(\"fence.proxy.tensormap::generic.acquire.gpu [%0], 128;\" ::\"l\"(p)); }\n\
        inline bool moved(CUtensorMap *map) { return cuTensorMapReplaceAddress(map, nullptr) == CUDA_SUCCESS; }\n\
        template <class T> struct Box { static Box make() { Box box; box.misspelled(); return box; } };\n";
    let source = "#include \"library.h\"\n#include <cstdio>\n__global__ void k(long *p) {\n#ifdef KERNEL\nrelease(p);\n#endif\n}\n\
        int main() {\n#ifdef HOST\nmoved(nullptr);\n#endif\nputs(\"passed\"); }\n";
    let tree = Tree::new(&[("library.h", header), ("a.cu", source)]);
    let Some(run) = simulator::shell(&tree, "gpuport run -- nvcc a.cu && ./a.out") else { return };
    run.exits(0).says("passed");
    for (flag, error) in [
        ("KERNEL", "library.h:2:43: error[inline-assembly]"),
        ("HOST", "`cuTensorMapReplaceAddress` has no counterpart"),
    ] {
        simulator::shell(&tree, &format!("gpuport run -- nvcc -D{flag} a.cu")).unwrap().exits(1).says(error);
    }
}
