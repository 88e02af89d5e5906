//! These tests check what is chosen and reported for tensor-core code. `programs` runs such code.

use crate::harness::compilers::compilers;
use crate::harness::{Tree, check_all};

const FRAGMENT: &str = "wmma::fragment<wmma::accumulator, 16, 16, 16, float>";

fn kernel(code: &str) -> String {
    format!(
        "#include <mma.h>\nusing namespace nvcuda;\n__global__ void k(float *p) {{\n{FRAGMENT} c, d[2];\n{code}\n}}\n"
    )
}

#[test]
fn elements_move_only_where_no_code_can_tell() {
    let each = |body: &str| format!("for (int i = 0; i < c.num_elements; i++) {body}");
    let blind = [
        "wmma::fill_fragment(d[1], 0); wmma::store_matrix_sync(p, c, 16, wmma::mem_row_major);".into(),
        each("c.x[i] = 2 * d[0].x[i] + c.x[i];"),
        each("{ float v = c.x[i]; if (v < 0) c.x[i] *= 0.1f; }"),
        format!("using Sums = {FRAGMENT}; Sums e; for (int i = 0; i < Sums::num_elements; ++i) e.x[i] = 0;"),
        "for (int i = 0; i < 8; i++) c.x[i] = 0;".into(),
    ];
    let telling = [
        "p[threadIdx.x] = c.x[0];".into(),
        each("p[i] = c.x[i];"),
        each("c.x[i] += p[i / 2];"),
        each("*p += c.x[i];"),
        format!("float sum = 0; {}", each("sum += c.x[i];")),
        each("atomicAdd(p, c.x[i]);"),
        "for (int i = 0; i < 4; i++) c.x[i] = 0;".into(),
        "for (int i = 0; i < c.num_elements; i += 2) c.x[i] = 0;".into(),
        "*(float4 *)p = *(float4 *)&c;".into(),
        "scale(d[0]);".into(),
        format!("wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a; {}", each("a.x[i] = c.x[i];")),
        format!("typedef {FRAGMENT} Sums; Sums e; *p = e.x[1];"),
        format!("}}\nstruct Tile {{ {FRAGMENT} sums; }};\nvoid f() {{"),
    ];
    let cases = blind.iter().map(|code| (code, "fast_wmma")).chain(telling.iter().map(|code| (code, "wmma")));
    for (code, header) in cases {
        let tree = Tree::new(&[("a.cu", &kernel(code))]);
        tree.run("convert . --to hip").exits(0);
        assert!(tree.read("a.cu").contains(&format!("\"gpuport/{header}.h\"")), "{code}");
    }
}

#[test]
fn a_header_and_a_neutral_tree_keep_nvidias_order_if_any_code_may_tell() {
    let includer = kernel("*p = c.x[1];").replace("<mma.h>", "\"shared.cuh\"");
    let tree = Tree::new(&[("shared.cuh", "#include <mma.h>\n"), ("a.cu", &includer)]);
    tree.run("convert . --to hip").exits(0);
    assert!(tree.read("shared.cuh").contains("\"gpuport/wmma.h\""));
    let tree = Tree::new(&[("a.cu", &kernel(""))]);
    tree.run("convert . --to neutral").exits(0);
    let includes = |text: &Vec<u8>| String::from_utf8_lossy(text).contains("define GPUPORT_ARRANGEMENT InPlace");
    assert!(!tree.files().values().any(includes));
}

#[test]
fn each_construct_is_reported_once_with_what_to_move_to() {
    let statements = [
        "wgmma.fence.sync.aligned;",
        "wgmma.commit_group.sync.aligned;",
        "cp.async.bulk.commit_group;",
        "mbarrier.arrive.expect_tx.shared.b64 _, [0], 16;",
        "barrier.cluster.arrive;",
        "barrier.cluster.wait;",
        "mma.sp.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {0}, {0}, {0}, {0}, 0, 0;",
    ];
    let body = String::from_iter(statements.map(|text| format!("asm volatile(\"{text}\");\n")));
    let text = format!("#include <cutlass/cutlass.h>\n#include <cute/tensor.hpp>\n__global__ void k() {{\n{body}}}\n");
    let run = Tree::new(&[("a.cu", &text)]).run("check . --to hip --format json").exits(1);
    let found = run.json()["diagnostics"].as_array().unwrap().clone();
    let wanted =
        [(1, "Composable Kernel"), (4, "mma.sync"), (6, "cp.async"), (8, "global memory"), (10, "hipSPARSELt")];
    assert_eq!(found.len(), wanted.len(), "{found:#?}");
    for (found, (line, advice)) in found.iter().zip(wanted) {
        assert!(found["line"] == line && found["help"].as_str().unwrap().contains(advice), "{found}");
    }
}

#[test]
fn too_much_shared_memory_names_the_gpu_that_has_enough() {
    let tree =
        |floats: u32| Tree::new(&[("a.cu", &format!("__global__ void k() {{ __shared__ float s[{floats}]; }}\n"))]);
    tree(25_000).run("check . --to hip").exits(1).says("gfx950 has 163840");
    tree(25_000).run("check . --to hip --arch gfx950").exits(0);
    tree(50_000).run("check . --to hip").exits(1).says("none of AMD's GPUs has enough");
}

#[test]
fn with_sdk_text_that_macros_give_is_checked_by_the_compiler() {
    let text = "#ifdef WIDE\n#define SCOPE \"sys\"\n#elif !defined(SCOPE)\n#define SCOPE \"cta\"\n#endif\n\
        __global__ void k() { asm volatile(\"membar.\" SCOPE \";\"); }\n";
    let tree = Tree::new(&[("a.cu", text)]);
    tree.run("convert . --to hip").exits(0);
    check_all(&compilers("hip"), |compiler| {
        compiler.compile(tree.path(), "a.cu", &[])?;
        compiler.compile(tree.path(), "a.cu", &["-DWIDE"])?;
        let fault = compiler.compile(tree.path(), "a.cu", &["-DSCOPE=\"gl\""]).err().unwrap_or_default();
        if fault.contains("gpuport wrote no C++ for this text") { Ok(()) } else { Err(fault) }
    });
}

#[test]
fn what_the_cxx_could_not_stand_for_is_reported() {
    let cases = [
        ("__device__ void f() { asm(\"membar.\" UNKNOWN \";\"); }", "a macro supplies part"),
        ("#define A B\n#define B A\n__device__ void f() { asm(\"membar.cta;\" A); }", "a macro supplies part"),
        (
            "#define FLIP(set) asm(\"brev.b32 %0, %0;\" : \"+r\"(set))\n__device__ void f(int a) { FLIP(a); }",
            "give the macro's parameter another name",
        ),
        ("__device__ void f() { asm(\"membar.cta; bra ELSEWHERE;\"); }", "`bra`"),
    ];
    for (code, message) in cases {
        Tree::new(&[("a.cu", &format!("{code}\n"))]).run("check . --to hip").exits(1).says(message);
    }
}
