//! These tests cover the outputs and options of `convert`.

use crate::harness::Tree;

const SOURCE: &str = "#include <cuda_runtime.h>\nvoid drop(void *p) { cudaFree(p); }\n";
const CONVERTED: &str = "#include <hip/hip_runtime.h>\nvoid drop(void *p) { hipFree(p); }\n";

#[test]
fn the_patch_gives_what_converting_in_place_does() {
    crate::harness::install_host_tools();
    for flags in ["", "--rename"] {
        let tree = Tree::copy_of("examples/library");
        tree.write("odd näme.cu", "int n = warpSize;\r\ncudaStream_t last");
        let before = tree.files();
        let patch = tree.run(&format!("convert . --to hip --diff {flags}")).exits(0).bytes;
        assert!(tree.files() == before);
        tree.run(&format!("convert . --to hip {flags}")).exits(0);
        let in_place = tree.sources();
        tree.run("undo").exits(0);
        assert!(tree.files() == before);
        crate::harness::finish(tree.command("git").arg("apply"), &patch).exits(0);
        assert!(tree.files() == in_place);
    }
}

#[test]
fn the_patch_is_coloured_for_a_terminal() {
    Tree::new(&[("a.cu", SOURCE)])
        .shell("NO_COLOR= CLICOLOR_FORCE=1 gpuport convert a.cu --to hip --diff")
        .says("\x1b[32m+#include <hip");
}

#[test]
fn a_copy_is_complete_and_overwrites_nothing() {
    let tree = Tree::new(&[("a.cu", SOURCE), ("data/input.bin", "1"), (".hidden", "2")]);
    tree.run("convert . --to hip --out ported").exits(0);
    assert_eq!(
        [tree.read("a.cu"), tree.read("ported/a.cu"), tree.read("ported/data/input.bin"), tree.read("ported/.hidden")],
        [SOURCE, CONVERTED, "1", "2"]
    );
    assert!(!tree.has("ported/ported"));
    tree.run("convert . --to hip --out ported").exits(2).says("already holds files");
    tree.run("convert . --to hip --out .").exits(2).says("input's own folder");
    tree.run("convert a.cu --to cuda --out ported").exits(2).says("exists, and differs");
}

#[test]
fn standard_input_goes_to_standard_output() {
    let tree = Tree::new(&[]);
    assert_eq!(tree.pipe("convert - --to hip", SOURCE.as_bytes()).exits(0).stdout, CONVERTED);
    tree.pipe("convert - --to hip", b"#include <cudnn.h>\n").exits(1).says("<stdin>:1:10: error[unsupported-header]");
    assert!(tree.files().is_empty());
}

#[test]
fn renaming_follows_includes_and_build_files() {
    let tree =
        Tree::new(&[("a.cu", "#include \"b.cuh\"\n"), ("b.cuh", ""), ("Makefile", "a: a.cu b.cuh\n%.o: %.cu\n")]);
    tree.run("convert . --to hip --rename").exits(0);
    assert_eq!(
        [tree.read("a.hip"), tree.read("Makefile")],
        ["#include \"b.hip.h\"\n", "a: a.hip b.hip.h\n%.o: %.hip\n"]
    );
    tree.write("a.cu", "mine");
    tree.run("convert . --to cuda --rename").exits(2).says("a.cu exists");
    assert!(tree.has("b.hip.h"));
}

#[test]
fn launches_can_become_the_macro() {
    let run = Tree::new(&[])
        .pipe("convert - --to hip --launch ggl", b"void f() { a<T, 2><<<g, dim3{1, 2}>>>(x); b<<<1, 2, 3, s>>>(); }");
    run.says("{ hipLaunchKernelGGL(HIP_KERNEL_NAME(a<T, 2>), g, (dim3{1, 2}), 0, 0, x); hipLaunchKernelGGL(b, 1, 2, 3, s); }");
}

#[test]
fn excluded_and_ignored_files_stay() {
    let names = ["keep.CU", "b.inl", "c.cu.in", "vendor/a.cu", "build/a.cu", "notes.txt"];
    let tree = Tree::new(&names.map(|name| (name, SOURCE)));
    tree.write(".gitignore", "build/\n");
    tree.run("convert . --to hip --exclude vendor").exits(0);
    assert_eq!(names.map(|name| tree.read(name) == CONVERTED), [true, true, true, false, false, false]);
    tree.run("convert notes.txt --to hip").exits(2).says("notes.txt is not named like a source");
}

#[test]
fn a_name_that_the_project_declares_stays_in_every_file() {
    let tree = Tree::new(&[
        ("Makefile", ""),
        ("include/pool.h", "int cudaMalloc(int);\n"),
        ("src/a.cpp", "#include <pool.h>\nint n = cudaMalloc(1);\n"),
    ]);
    tree.run("convert src/a.cpp --to hip").exits(0).says("Changed 0");
}

#[test]
fn comments_turn_conversion_off() {
    let text = "// gpuport: off\ncudaStream_t a;\n// gpuport: on\ncudaStream_t b; // \"gpuport: off\"\n";
    Tree::new(&[]).pipe("convert - --to hip", text.as_bytes()).says("cudaStream_t a;\n// gpuport: on\nhipStream_t b;");
}

#[test]
fn with_sdk_native_warps_keep_the_width_and_report_each_assumption() {
    let kernel = "__global__ void k(int *p) {\n  unsigned votes = __ballot_sync(0xffffffff, *p);\n  p[threadIdx.x % 32] = votes + warpSize;\n}\n";
    let tree = Tree::new(&[("a.cu", kernel)]);
    let findings = tree.run("convert . --to hip --warp native --format json").exits(1).findings();
    assert_eq!(findings, ["a.cu:4 warp-mask", "a.cu:4 warp-mask", "a.cu:5 warp-width"]);
    assert!(tree.read("a.cu").contains("votes + warpSize"));
    crate::harness::compilers::compilers("hip")
        .iter()
        .for_each(|compiler| drop(compiler.compile(tree.path(), "a.cu", &[]).unwrap()));
}

#[test]
fn a_tree_with_no_warp_code_gets_no_helper() {
    let tree = Tree::new(&[("a.cu", "int width(const cudaDeviceProp &device) { return device.warpSize; }\n")]);
    tree.run("convert . --to hip").exits(0);
    assert!(!tree.has("gpuport"));
}

#[test]
fn a_named_version_decides_what_only_one_has() {
    let tree = Tree::new(&[("a.cu", "#include <cuda_fp4.h>\n")]);
    tree.run("convert . --to hip --diff").exits(0).says("warning[needs-version]");
    tree.run("convert . --to hip --diff --rocm 6.4").exits(1);
    assert!(!tree.run("convert . --to hip --diff --rocm 7").exits(0).stderr.contains("needs-version"));
    tree.run("convert . --to hip --rocm 5.2").exits(2).says("6.4 and 7.2");
}

#[test]
fn with_sdk_c_gets_the_keywords_that_cudas_types_need() {
    let shared = "#include <hip/hip_runtime_api.h>\nvoid copy(hipMemcpyKind kind, struct hipDeviceProp_t *device);\n";
    let tree =
        Tree::new(&[("a.h", shared), ("a.c", "#include \"a.h\"\nhipDeviceProp_t device;\nhipStream_t queue;\n")]);
    tree.run("convert . --to cuda").exits(0);
    assert!(tree.read("a.c").ends_with("\nstruct cudaDeviceProp device;\ncudaStream_t queue;\n"));
    for compiler in crate::harness::compilers::compilers("cuda") {
        compiler.run(tree.path(), &["-c", "a.c"]).unwrap();
    }
}

#[test]
fn code_that_is_written_for_the_target_stays() {
    let kernel = "__global__ void __launch_bounds__(64, 2) k(int *p) { *p = __shfl_xor(*p, warpSize / 2); }\n";
    let tree = Tree::new(&[
        ("amd/whole.cu", &format!("#include <hip/hip_runtime.h>\n{kernel}")),
        ("amd/main.cu", "#include <hip/hip_runtime.h>\n#include \"own.cuh\"\n#include \"../shared.cuh\"\n"),
        ("amd/own.cuh", kernel),
        ("shared.cuh", kernel),
        ("nvidia/main.cu", "#include \"../shared.cuh\"\n"),
    ]);
    let before = ["amd/whole.cu", "amd/own.cuh"].map(|name| tree.read(name));
    assert!(tree.run("check amd/whole.cu amd/own.cuh --to hip --strict --format json").findings().is_empty());
    tree.run("convert . --to hip --format concise").exits(0).says("amd/own.cuh:1:1: warning[already-ported]");
    assert_eq!(["amd/whole.cu", "amd/own.cuh"].map(|name| tree.read(name)), before);
    assert!(tree.read("shared.cuh").contains("GPUPORT_WARP_SIZE"));

    let renamed = "#include <hip/hip_runtime.h>\n#define ALL 0xffffffffu\n__device__ int f(int a) { return __shfl_sync(ALL, a, 0); }\n";
    let half_ported = Tree::new(&[("a.cu", renamed)]);
    half_ported.run("convert . --to hip").exits(0);
    assert!(half_ported.read("a.cu").contains("gpuport_shfl_sync"));

    let ptx =
        "#include <hip/hip_runtime.h>\n__device__ void f(unsigned a) { asm(\"brev.b32 %0, %0;\" : \"+r\"(a)); }\n";
    let with_assembly = Tree::new(&[("a.cu", ptx)]);
    with_assembly.run("convert . --to hip").exits(0);
    assert!(with_assembly.read("a.cu").contains("#ifdef __HIP_PLATFORM_AMD__"));
    assert_eq!(with_assembly.run("convert . --to hip --diff").exits(0).stdout, "");

    let cuda = format!("{kernel}void wait() {{ cudaDeviceSynchronize(); }}\n");
    assert_eq!(Tree::new(&[]).pipe("convert - --to cuda", cuda.as_bytes()).stdout, cuda);
}

#[test]
fn the_support_headers_give_a_second_run_nothing_to_do() {
    let tree = Tree::new(&[
        ("a.cu", "#include <memory.h>\nvoid f(void *p) { memset(p, 0, 1); cudaFreeAsync(p, 0); }\n"),
        ("b.cu", "#include <cuda/pipeline>\n__global__ void k() { cuda::make_pipeline(); cuda::std::abs(1); }\n"),
        ("c.cu", "__device__ int f(int a) { asm(\"brev.b32 %0, %0;\" : \"+r\"(a)); return __vsadu4(a, a); }\n"),
    ]);
    tree.run("convert . --to hip").exits(0);
    assert_eq!(tree.run("convert . --to hip --diff").exits(0).stdout, "");
}

#[test]
fn a_shift_jis_backslash_that_may_hide_a_name_is_reported() {
    let tree = Tree::new(&[]);
    tree.write("comment.cu", b"// \x95\x5c\r\ncudaStream_t a;\r\n");
    tree.write("string.cu", b"int n;\nconst char *s = \"\x83\x65\x95\x5c\"; cudaEvent_t e;\n");
    tree.write("harmless.cu", b"// \x95\x5c\n// \x95\x5c\x8e\xa6\ncudaStream_t a;\n");
    tree.write("utf8.cu", "#define A /* */ \"ā\\\"\", cudaFree\n");
    let found = tree.run("check --to hip --format json").findings();
    assert_eq!(found, ["comment.cu:1 ambiguous-encoding", "string.cu:2 ambiguous-encoding"]);
}

#[test]
fn of_two_changes_that_collide_one_is_reported_and_the_rest_converts() {
    let rows = "version = 1\n[cuda]\nfirst = { to = \"second\", adapt = [{ drop = 1, value = \"(cudaFree)\" }] }\n";
    let source = format!("{SOURCE}void f() {{ first((cudaFree), 1); }}\n");
    let tree = Tree::new(&[("gpuport.toml", "mappings = ['rows.toml']"), ("rows.toml", rows), ("a.cu", &source)]);
    assert_eq!(tree.run("convert . --to hip --format json").exits(1).findings(), ["a.cu:3 edit-conflict"]);
    assert_eq!(tree.read("a.cu"), format!("{CONVERTED}void f() {{ second( 1); }}\n"));
}

#[test]
fn rewrites_that_meet_at_one_place_nest() {
    let source = "#include <cuda.h>\nvoid f(CUdeviceptr d) { pair(d + 4); }\n";
    let rows =
        "version = 1\n[cuda]\npair = { same = true, adapt = [{ insert = 2, text = '0' }, { cast = 1, type = 'T' }] }\n";
    let tree = Tree::new(&[("gpuport.toml", "mappings = ['rows.toml']"), ("rows.toml", rows), ("a.cu", source)]);
    tree.run("convert . --to hip").exits(0);
    assert!(tree.read("a.cu").contains("pair((T)((hipDeviceptr_t)((char *)d + 4)), 0);"), "{}", tree.read("a.cu"));
}

#[test]
fn a_support_header_follows_the_one_neutral_header_that_replaces_two_includes() {
    let kernel =
        "#include <cublas_v2.h>\n#include <cuda_runtime.h>\n__global__ void __launch_bounds__(256, 1) k() {}\n";
    let tree = Tree::new(&[("a.cu", kernel)]);
    tree.run("convert . --to neutral").exits(0);
    assert!(
        tree.read("a.cu")
            .starts_with("#include \"gpu_compat_blas.h\"\n#include \"gpuport/launch_bounds.h\"\n__global__")
    );
}
