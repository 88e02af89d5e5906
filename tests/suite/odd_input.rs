//! No project should hold this input, which is past a limit or was found by fuzzing. It gets an answer, and no fault.

use crate::harness::Tree;
use gpuport::{Vendor, convert};

fn messages(text: &str, target: Vendor) -> Vec<String> {
    let found = convert("a.cu", text.as_bytes(), target).diagnostics;
    found.iter().map(|diagnostic| format!("{}: {}", diagnostic.rule, diagnostic.message)).collect()
}

#[test]
fn every_use_of_a_pasting_macro_is_checked_up_to_the_limit() {
    let relayed = "#define A(x) cuda##x\n#define B(x) A(x)\n#define C(x) B(x)\n#define D(x) C(x)\n";
    let text = format!("{relayed}void f() {{ {} D(CtxResetPersistingL2Cache)(); }}", "D(Free)(0);".repeat(100));
    assert!(messages(&text, Vendor::Hip)[0].starts_with("pasted-name: pasting makes `cudaCtxReset"));

    let text = "#define M(x) cuda##x\nint a = M(Free)(0);\n".repeat(500);
    assert!(messages(&text, Vendor::Hip)[0].ends_with("is past the limit of 200000 pasted names"));
}

#[test]
fn assembly_in_an_operand_is_reported() {
    let text = r#"void f(int a) { asm("brev.b32 %0, %0;" : "+r"(({ asm("brev.b32 %0, %0;" : "+r"(a)); a; }))); }"#;
    assert!(messages(text, Vendor::Hip)[0].contains("has assembly of its own"));
}

#[test]
fn a_joined_function_is_not_joined_again() {
    let text = "__host__ int f() {} __device__ int f() {} __host__ int f() {}";
    let converted = String::from_utf8(convert("a.hip", text.as_bytes(), Vendor::Cuda).text).unwrap();
    assert_eq!(converted.matches("__host__ __device__").count(), 1, "{converted}");
}

#[test]
fn a_vector_atomic_late_in_a_long_file_gets_its_helper() {
    let text = "cudaStream_t f();\n".repeat(3000) + "__device__ void add(float2 *p, float2 v) { atomicAdd(p, v); }";
    let tree = Tree::new(&[("a.cu", &text)]);
    tree.run("convert . --to hip").exits(0);
    assert!(tree.has("gpuport/atomics.h"));
}

#[test]
fn two_launches_do_not_share_one_closer() {
    let run = Tree::new(&[]).pipe("convert - --to hip --launch ggl", b"a<<<k<<<1,2>>>();").exits(0);
    assert!(run.stdout.ends_with("a<<<hipLaunchKernelGGL(k, 1,2, 0, 0);"), "{}", run.stdout);
}
