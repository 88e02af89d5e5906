//! These tests look at what makes kernels fast: their bounds, their registers and their instructions.

use crate::harness::compilers::compilers;
use crate::harness::{Tree, simulator};

/// With no bound, this kernel spills.
const KERNEL: &str = "__global__ void mix(float *p, int n) {
    float own[160];
#pragma unroll
    for (int i = 0; i < 160; i++) own[i] = p[threadIdx.x + i * n];
    for (int k = 0; k < n; k++) {
#pragma unroll
        for (int i = 0; i < 160; i++) own[i] += own[(i + 1) % 160] * p[k];
    }
#pragma unroll
    for (int i = 0; i < 160; i++) p[threadIdx.x + i * n] = own[i];
}
";

#[test]
fn a_kernel_gets_a_bound_only_if_no_launch_can_have_a_larger_block() {
    let bound = |host: &str, other: &str| {
        let tree = Tree::new(&[("a.cu", &format!("#define WIDE 192\n{KERNEL}{host}\n")), ("b.cu", other)]);
        tree.run("convert . --to hip").exits(0);
        Some(tree.read("a.cu").split_once("__launch_bounds__(")?.1.split_once(')')?.0.to_owned())
    };
    let run = |body: &str| bound(&format!("void run(float *p, int n) {{ {body} }}"), "");
    assert_eq!(run("dim3 block(8, 16); mix<<<n / block.x, block>>>(p, n); mix<<<1, 64>>>(p, n);").unwrap(), "128");
    assert_eq!(run("mix<<<1, WIDE>>>(p, n);").unwrap(), "WIDE");
    assert_eq!(run("auto chosen = mix; chosen<<<1, 96>>>(p, n);").unwrap(), "96");
    for unknown in [
        "mix<<<1, 64>>>(p, n); mix<<<1, n>>>(p, n);",
        "int size = 64; if (n) size *= 2; mix<<<1, size>>>(p, n);",
        "dim3 block(64); widen(block); mix<<<1, block>>>(p, n);",
        "int size = 64; std::cin >> size; mix<<<1, size>>>(p, n);",
        "int size = 64, &same = size; same = n; mix<<<1, size>>>(p, n);",
        "mix<<<1, 64>>>(p, n); later(mix);",
        "mix<<<1, 1024>>>(p, n);",
        "\n#ifndef SIZE\n#define SIZE 64\n#endif\nmix<<<1, SIZE>>>(p, n);",
        "\n#define GO(end) mi##end<<<1, 512>>>(p, n)\nGO(x); mix<<<1, 64>>>(p, n);",
    ] {
        assert_eq!(run(unknown), None, "{unknown}");
    }
    assert_eq!(bound("void run() { mix<<<1, 64>>>(0, 0); }", "__global__ void mix(float *, int);\n"), None);
}

#[test]
fn with_sdk_a_kernel_that_spills_gets_the_bound_that_the_compiler_works_out_or_a_warning() {
    let host = "template <int Warps> void go(float *p) { dim3 block(32, Warps * SCALE); mix<<<1, block>>>(p, 3); }\n\
                void run(float *p) { go<2>(p), go<4>(p); }\n";
    for compiler in compilers("hip") {
        let tree = Tree::new(&[("a.cu", &format!("{KERNEL}{host}"))]);
        let build = |scale: &str| {
            let script = format!("gpuport run -- nvcc '-DSCALE={scale}' -cubin -Xcompiler -S -o a.s a.cu");
            let run = compiler.shell(&tree, &script).exits(0);
            assert!(!run.stderr.contains("remark"), "{}", run.stderr);
            (
                run.stderr.contains("warning[register-spill]"),
                tree.shell("grep -ho 'max_flat_workgroup_size: .*' a.s").stdout,
            )
        };
        assert_eq!(build("2"), (false, "max_flat_workgroup_size: 256\n".into()));
        let unbounded = (true, "max_flat_workgroup_size: 1024\n".to_owned());
        assert_eq!(build("rand()"), unbounded);
        tree.write("other/b.cu", "__global__ void mix(float *, int);\n");
        assert_eq!(build("2"), unbounded);

        let tree = Tree::new(&[("a.cu", KERNEL)]);
        let run = compiler.shell(&tree, "gpuport convert . --to hip --build 'hipcc --offload-arch=gfx942 -c a.cu'");
        assert!(!run.exits(0).says("warning[register-spill]").stderr.contains("remark"));
    }
}

#[test]
fn with_sdk_a_request_for_too_much_shared_memory_is_named_as_it_is_built_and_as_it_runs() {
    let source = "__global__ void k() {}\ntemplate <int Tiles> void ask() {\n\
        cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, Tiles * 1024);\n}\n\
        int main(int count, char **) { count > 1 ? ask<96>() : ask<56>(); }\n";
    let tree = Tree::new(&[("a.cu", source)]);
    let Some(built) = simulator::shell(&tree, "gpuport run -- nvcc a.cu") else { return };
    built.exits(0).says("warning[shared-memory]");
    assert_eq!(simulator::shell(&tree, "./a.out").unwrap().stderr, "");
    simulator::shell(&tree, "./a.out large").unwrap().says("a.cu:3: error: a kernel asks for 98304 bytes");
}

#[test]
fn with_sdk_halves_atomics_fast_maths_and_fragments_take_the_short_way() {
    let source = "#include <cuda_fp16.h>\n#include <mma.h>\nusing namespace nvcuda::wmma;\n\
        __global__ void k(unsigned *p, float *f, half2 *h) {\n\
        asm(\"fma.rn.f16x2 %0, %0, %1, %1;\" : \"+r\"(p[threadIdx.x]) : \"r\"(p[99]));\n\
        atomicAdd(h + threadIdx.x, h[99]); f[threadIdx.x] = expf(f[threadIdx.x]);\n\
        fragment<matrix_a, 16, 16, 16, half, row_major> a; fragment<matrix_b, 16, 16, 16, half, col_major> b;\n\
        fragment<accumulator, 16, 16, 16, float> c; fill_fragment(c, 0.f);\n\
        load_matrix_sync(a, (half *)h, 16); load_matrix_sync(b, (half *)h, 16); mma_sync(c, a, b, c);\n\
        store_matrix_sync(f, c, 16, mem_row_major);\n}\n";
    let makefile = "all:\n\tnvcc --use_fast_math -Xcompiler -save-temps -c a.cu\n";
    for compiler in compilers("hip") {
        for build in [
            "gpuport run make",
            "gpuport convert . --to both; gpuport/with-hip make",
            "gpuport convert . --to hip; make",
        ] {
            let tree = Tree::new(&[("a.cu", source), ("Makefile", makefile)]);
            compiler.shell(&tree, build).exits(0);
            let code = tree.shell("cat *gfx942.s").stdout;
            let wanted = ["v_pk_fma_f16", "atomic_pk_add_f16", "v_mfma_f32_4x4x4"].map(|it| code.contains(it));
            assert_eq!((wanted, code.contains("v_ldexp_f32")), ([true; 3], false), "{build}");
        }
    }
}

#[test]
fn a_file_that_counts_on_the_order_of_elements_takes_the_fast_fragments_from_the_toolkit() {
    let blind = "#include <mma.h>\n__device__ void f() { nvcuda::wmma::fragment<nvcuda::wmma::accumulator, 16, 16, 16, float> c; }\n";
    let tree = Tree::new(&[("a.cu", blind)]);
    tree.run("convert . --to both").exits(0);
    assert!(tree.read("gpuport/toolkit/contents.toml").contains("=fast_wmma"));
    tree.write("b.cu", blind.replace("c; }", "c; c.x[3] = 1; }"));
    tree.run("check .").exits(1).says("stale-generated");
    tree.run("convert .").exits(0);
    assert!(tree.read("gpuport/toolkit/contents.toml").contains("=wmma"));
}
