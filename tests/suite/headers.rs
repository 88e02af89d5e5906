//! These tests cover `gpuport header` and `convert --to neutral`.

use crate::harness::compilers::compilers;
use crate::harness::{Tree, check_all, repository};
use regex::{Captures, Regex};

const STYLES: [&str; 5] = ["cuda", "hip", "prefix", "namespace", "traits"];

/// This spells a CUDA name of `harness/program.cu` in a style.
fn respelled(style: &str, name: &str) -> String {
    let core = name.replace("cublas", "blas").replace("CUBLAS_STATUS_SUCCESS", "blasStatusSuccess").replace("cuda", "");
    let snake = Regex::new("([a-z])([A-Z])")
        .unwrap()
        .replace_all(&core.replace("MemPool", "Mempool"), "${1}_$2")
        .to_lowercase();
    let first = if name.ends_with("_t") { core[..1].to_uppercase() } else { core[..1].to_lowercase() };
    match (style, name) {
        ("namespace" | "traits", "CHECK" | "LAUNCH") => {
            format!("gpu::{}{}", if style == "traits" { "Api::" } else { "" }, name.to_lowercase())
        }
        (_, "CHECK") => "GPU_CHECK".into(),
        ("hip", "LAUNCH") => "hipLaunchKernelGGL".into(),
        (_, "LAUNCH") => "gpuLaunchKernel".into(),
        ("hip", "cudaEventCreate" | "cudaGraphInstantiate") => format!("hip{core}WithFlags"),
        ("hip", _) => name.replace("cuda", "hip").replace("cublas", "hipblas").replace("CUBLAS", "HIPBLAS"),
        ("prefix", _) => name.replace("cuda", "gpu").replace("cublas", "gpublas").replace("CUBLAS", "GPUBLAS"),
        ("namespace", _) => format!("gpu::{snake}"),
        ("traits", _) => format!("gpu::Api::{first}{}", &core[1..]),
        _ => name.into(),
    }
}

fn program(style: &str) -> Tree {
    let names = Regex::new(r"\b(cuda\w+|cublas\w+|CUBLAS\w+|CHECK|LAUNCH)\b").unwrap();
    let respell = |text: &str| names.replace_all(text, |found: &Captures| respelled(style, &found[0])).into_owned();
    let main = respell(&std::fs::read_to_string(repository("tests/harness/program.cu")).unwrap());
    let other = respell("#include \"compat.h\"\nint other_file() { return cudaDeviceSynchronize() != cudaSuccess; }\n");
    let tree = Tree::new(&[("main.cu", &main), ("other.cu", &other)]);
    tree.run(&format!("header --emit compat.h --style {style} .")).exits(0);
    // The programs can be kept, so that they can be run on a GPU.
    if let Some(folder) = std::env::var_os("GPUPORT_KEEP_PROGRAMS") {
        tree.command("cp").arg("-r").arg(".").arg(std::path::Path::new(&folder).join(style)).status().unwrap();
    }
    tree
}

fn cases() -> Vec<(&'static str, crate::harness::compilers::Compiler)> {
    STYLES
        .iter()
        .flat_map(|&style| ["cuda", "hip"].into_iter().flat_map(compilers).map(move |compiler| (style, compiler)))
        .collect()
}

fn strict(is_hip: bool) -> Vec<&'static str> {
    if is_hip {
        vec!["-Wall", "-Wextra", "-Werror", "--offload-arch=gfx942"]
    } else {
        vec!["-Xcompiler=-Wall,-Wextra", "-Werror=all-warnings", "-arch=sm_80"]
    }
}

#[test]
fn with_sdk_a_program_in_each_style_builds_and_links_with_no_warning() {
    check_all(&cases(), |(style, compiler)| {
        let library = if compiler.is_hip() { "-lhipblas" } else { "-lcublas" };
        let arguments =
            [strict(compiler.is_hip()), vec!["-std=c++17", "main.cu", "other.cu", library, "-o", "program"]].concat();
        compiler.run(program(style).path(), &arguments).map(drop).map_err(|log| format!("{style}: {log}"))
    });
}

#[test]
fn with_sdk_the_whole_table_compiles_in_each_style() {
    check_all(&cases(), |(style, compiler)| {
        let tree = Tree::new(&[("a.cu", "#include \"compat.h\"\n")]);
        tree.run(&format!("header --emit compat.h --style {style} --library all")).exits(0);
        let flags = [strict(compiler.is_hip()), vec!["-Wno-deprecated-declarations"]].concat();
        compiler
            .compile(tree.path(), "a.cu", &flags)
            .map(drop)
            .map_err(|log| format!("{style}: {}", log.chars().take(2500).collect::<String>()))
    });
}

#[test]
fn with_sdk_the_macro_styles_are_c() {
    check_all(
        &Vec::from_iter(cases().into_iter().filter(|(style, _)| STYLES[..3].contains(style))),
        |(style, compiler)| {
            let [free, check] = ["cudaFreeAsync", "CHECK"].map(|name| respelled(style, name));
            let tree = Tree::new(&[(
                "a.c",
                &format!("#include \"compat.h\"\nvoid drop(void *p) {{ {check}({free}(p, 0)); }}\n"),
            )]);
            tree.run(&format!("header --emit compat.h --style {style} --library blas")).exits(0);
            // nvcc hands a C file to gcc.
            if !compiler.is_hip() {
                return compiler.run(tree.path(), &["-Xcompiler=-Wall,-Werror", "-c", "a.c"]).map(drop);
            }
            let run = crate::harness::finish(
                tree.command(compiler.beside("env")).args("gcc -Wall -Werror -D__HIP_PLATFORM_AMD__ -c a.c".split(' ')),
                b"",
            );
            if run.status == 0 { Ok(()) } else { Err(format!("{style}: {}", run.stderr)) }
        },
    );
}

#[test]
fn with_no_toolkit_code_for_both_sides_builds() {
    crate::harness::install_host_tools();
    for style in STYLES {
        let tree = Tree::new(&[("a.cpp", "#include \"compat.h\"\n__host__ __device__ int one() { return 1; }\n")]);
        tree.shell(&format!(
            "gpuport header --emit compat.h --style {style} && c++ -DGPUPORT_NO_GPU -Wall -Werror -c a.cpp"
        ))
        .exits(0);
    }
}

#[test]
fn each_style_has_what_hand_written_layers_do() {
    let by_style = [
        (
            "cuda --library driver,cub",
            "cudaMalloc hipMalloc|cub hipcub|cudaDeviceProp hipDeviceProp_t|cudaErrorPeerAccessAlreadyEnabled hipError|cudaMemcpyToSymbol|\
          cuDeviceGetAttribute|CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH hipDeviceAttributeMemoryBusWidth|CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE|cudaRuntimeGetVersion",
        ),
        (
            "hip",
            "wall_clock64 clock64|gcnArchName name|hipDeviceProp_t cudaDeviceProp|hipDeviceAttributeClockRate cudaDevAttrClockRate|hipHostFree cudaFreeHost|\
          cudaMallocHost(|hipFuncCachePreferShared cudaFunc|hipDeviceGetPCIBusId cuda|operator+=|GPU_CHECK|hipThreadIdx_x threadIdx.x",
        ),
        (
            "prefix --prefix acc --backend-macro MY_ROCM",
            "accLaunchKernel(kernel|hipGridDim_z gridDim.z|accBlockIdx_y blockIdx.y|accMalloc hipMalloc|defined(MY_ROCM)",
        ),
        (
            "namespace --namespace fz",
            "namespace fz|stream_t = ::hipStream_t|event_t = ::cudaEvent_t|mempool_t = ::hipMemPool_t|error_t = ::hipError_t|graph_t = |\
          graph_exec_t = |success = hipSuccess|get_error_string(|mempool_get_attribute(|mempool_attr_used_mem_high = hipMemPoolAttrUsedMemHigh",
        ),
        (
            "traits",
            "struct ApiHip|struct ApiCuda|Stream_t = ::hipStream_t|DeviceAttr_t = ::hipDeviceAttribute_t|errorNotReady = hipErrorNotReady|\
          hostAllocMapped = hipHostMallocMapped|limitPrintfFifoSize = |memoryTypeManaged = |eventCreateWithFlags(|pointer ? hipFreeAsync|(const void *)a2|int version",
        ),
    ];
    for (style, equivalences) in by_style {
        let run = Tree::new(&[]).run(&format!("header --emit - --style {style}")).exits(0);
        equivalences.split('|').for_each(|text| assert!(run.stdout.contains(text), "{style} lacks {text}"));
    }
    assert!(!Tree::new(&[]).run("header --emit - --style namespace").stdout.contains("#define cuda"));
}

#[test]
fn a_header_for_sources_holds_only_their_names_and_is_checked() {
    let tree = Tree::new(&[("my src/a.cu", "void f(void *p) { cudaFree(p); }\n")]);
    tree.run("header --emit compat.h 'my src'").exits(0);
    let text = tree.read("compat.h");
    assert!(text.contains("cudaFree hipFree") && !text.contains("cudaMalloc") && !text.contains("blas"));
    tree.shell(&format!("{} --check", text.lines().next().unwrap().split_once("regenerate: ").unwrap().1)).exits(0);
    tree.write("my src/b.cu", "cudaStream_t s;\n");
    tree.run("header --emit compat.h 'my src' --check").exits(1).says("out of date");
    tree.run("header --emit 'my src/b.cu'").exits(2).says("--force");
    tree.run("header --emit 'my src/b.cu' --force").exits(0);
    tree.run("header --emit - --style prefix --prefix 'a b'").exits(2);
    tree.run("header --emit - --style namespace --namespace class").exits(2);
}

#[test]
fn with_sdk_a_name_with_no_counterpart_is_an_error_that_explains_itself() {
    let tree = Tree::new(&[("a.cu", "#include \"compat.h\"\nvoid f() { cudaCtxResetPersistingL2Cache(); }\n")]);
    tree.run("header --emit compat.h .").exits(1).says("a.cu:2:12: error[unsupported-name]");
    for compiler in compilers("hip") {
        assert!(
            compiler
                .compile(tree.path(), "a.cu", &[])
                .unwrap_err()
                .contains("cudaCtxResetPersistingL2Cache has no counterpart in HIP")
        );
    }
}

#[test]
fn with_sdk_shims_build_a_tree_with_no_edit() {
    for (fixture, input, style, vendor) in [
        ("missing-runtime-include", "input.cu", "cuda", "hip"),
        ("shuffle-32-bit-mask", "input.cu", "cuda", "hip"),
        ("cub-component-header", "input.cu", "cuda", "hip"),
        ("hip-launch-macro", "input.hip", "hip", "cuda"),
    ] {
        let tree = Tree::copy_of(&format!("fixtures/{fixture}"));
        tree.run(&format!("header --emit compat.h --shims shims --style {style} .")).exits(0);
        check_all(&compilers(vendor), |compiler| compiler.compile(tree.path(), input, &["-Ishims"]).map(drop));
    }
}

#[test]
fn with_sdk_a_neutral_tree_builds_for_both_vendors() {
    for (folder, input) in [
        ("examples/saxpy", "saxpy.cu"),
        ("fixtures/hip-launch-macro", "input.hip"),
        ("fixtures/argument-counts", "input.cu"),
    ] {
        let tree = Tree::copy_of(folder);
        tree.run("convert . --to neutral --prefix acc").exits(0);
        assert!(
            tree.read(input).contains("#include \"acc_compat.h\"")
                && !tree.read(input).contains("cudaM")
                && !tree.read(input).contains("hipM")
        );
        tree.run("header --emit acc_compat.h --style prefix --prefix acc . --check").exits(0);
        check_all(&[compilers("cuda"), compilers("hip")].concat(), |compiler| {
            compiler.compile(tree.path(), input, &["-w"]).map(drop)
        });
    }
}

#[test]
fn a_branch_that_the_headers_version_macro_may_turn_on_is_reported() {
    let gated = "#if CUDART_VERSION >= 11000\nauto reset = cudaCtxResetPersistingL2Cache;\n#else\nint reset;\n#endif\n";
    let tree = Tree::new(&[("a.cu", gated), ("b.cu", "int version = CUDART_VERSION;\n")]);
    tree.run("header --emit compat.h .").says("a.cu:1:1: warning[vendor-branch]").says("test for the vendor here too");
}

#[test]
fn check_keeps_a_tree_with_a_header_portable() {
    let start = "#include <cuda_runtime.h>\nvoid f() { cudaDeviceReset(); }\n";
    for (made, repair, new_name) in [
        ("convert . --to neutral --header include/gpu.h", "convert .", "gpuDeviceSynchronize"),
        ("header --emit compat.h --shims shims .", "header --emit compat.h --shims shims .", "cudaDeviceSynchronize"),
    ] {
        let tree = Tree::new(&[("src/a.cu", start), ("gpuport.toml", "")]);
        tree.run(made).exits(0);
        tree.run("check").exits(0);
        let converted = tree.read("src/a.cu");
        tree.write("src/a.cu", format!("{converted}void g() {{ {new_name}(); }}\n"));
        tree.run("check src/a.cu")
            .exits(1)
            .says(&format!("lacks `{new_name}`"))
            .says(&format!("run `gpuport {repair}`"));
        tree.run(repair).exits(0);
        tree.run("check").exits(0);
        for code in ["warpSize", "1; asm(\"mov.u32 %0, %%laneid;\" : \"=r\"(n))"] {
            tree.write("src/a.cu", format!("{converted}__device__ void g(int n) {{ n = {code}; }}\n"));
            tree.run("check").exits(1).says("needs-edit");
        }
    }
}

#[test]
fn a_bare_check_of_a_header_repeats_its_command() {
    let tree = Tree::new(&[("a.cu", "#include <cuda_runtime.h>\ncudaStream_t queue;\n")]);
    tree.run("header --emit compat.h --shims shims a.cu").exits(0);
    tree.run("header --emit compat.h --check").exits(0);
    tree.shell("echo 'int n = warpSize;' >>a.cu; gpuport header --emit compat.h --shims shims a.cu").exits(1);
    tree.run("header --emit compat.h --check").exits(1).says("needs-edit");
    tree.shell("rm -r shims; gpuport header --emit compat.h --check").exits(1).says("--shims shims a.cu");
}

#[test]
fn with_sdk_a_header_for_no_sources_launches_shuffles_and_lets_errors_be_thrown() {
    let source = "#define GPUPORT_ON_ERROR(status, file, line) throw line\n#include \"gpu.h\"\n\
        __global__ void k(int *p) { *p = gpu::shfl_sync(~0u, *p, 0); }\n\
        void run(int *p) { gpu::launch(k, 1, 32, 0, nullptr, p); gpu::check(gpu::device_synchronize()); }\n";
    let tree = Tree::new(&[("a.cu", source)]);
    tree.run("header --emit gpu.h --style namespace").exits(0);
    let compilers = [compilers("cuda"), compilers("hip")].concat();
    check_all(&compilers, |compiler| {
        compiler.compile(tree.path(), "a.cu", &["-Werror=deprecated-declarations"]).map(drop)
    });
}

#[test]
fn with_sdk_neutral_code_has_no_vendors_names_and_no_helper_twice() {
    let tree = Tree::copy_of("fixtures/device-pointer-arithmetic");
    tree.write(
        "low.cu",
        "#include <cuda_runtime.h>\nfloat low(float a, float b) { cudaDeviceReset(); return min(a, b); }\n",
    );
    tree.run("convert . --to neutral").exits(0);
    assert!(!tree.read("input.cu").contains("hipD"));
    check_all(&compilers("hip"), |compiler| compiler.compile(tree.path(), "low.cu", &["-w"]).map(drop));
}

#[test]
fn with_sdk_only_the_neutral_files_that_use_a_library_include_it() {
    let plain = "#include <cuda_runtime.h>\nvoid wait() { cudaDeviceSynchronize(); }\n";
    let blas = "#include <cublas_v2.h>\n#include <cuda_runtime.h>\nvoid end(cublasHandle_t h) { cudaFree(0); cublasDestroy(h); }\n";
    let tree = Tree::new(&[("plain.cu", plain), ("blas.cu", blas)]);
    tree.run("convert . --to neutral").exits(0);
    assert!(tree.read("blas.cu").starts_with("#include \"gpu_compat_blas.h\"\nvoid"));
    assert!(!tree.read("gpu_compat.h").contains("blas"));
    tree.run("header --emit gpu_compat.h --style prefix . --check").exits(0);
    let both = [compilers("cuda"), compilers("hip")].concat();
    check_all(&both, |compiler| compiler.compile(tree.path(), "blas.cu", &["-w"]).map(drop));
    tree.shell("rm gpu_compat_blas.h; gpuport check").exits(1).says("gpu_compat_blas.h is missing");

    // Sources that find a library in the main header go on finding it there.
    let tree = Tree::new(&[("old.cu", "#include \"gpu_compat.h\"\ngpublasHandle_t handle;\n")]);
    tree.run("header --emit gpu_compat.h --style prefix .").exits(0);
    tree.write("blas.cu", blas);
    tree.run("convert . --to neutral").exits(0);
    assert!(tree.read("gpu_compat.h").contains("gpublasHandle_t") && !tree.has("gpu_compat_blas.h"));
}

#[test]
fn with_sdk_a_project_keeps_its_own_spellings() {
    let config = "[spellings]\npinned = \"cudaHostAlloc\"\nunpin = \"hipHostFree\"\nmapped = \"hipHostMallocMapped\"\nQueue = \"cudaStream_t\"\n";
    let cases = cases().into_iter().filter(|(style, _)| ["hip", "traits"].contains(style));
    check_all(&Vec::from_iter(cases), |(style, compiler)| {
        let code =
            "#include \"compat.h\"\n@Queue queue;\nint use(void *p) { return @pinned(&p, 4, @mapped) + @unpin(p); }\n";
        let code = code.replace('@', if *style == "traits" { "gpu::Api::" } else { "" });
        let tree = Tree::new(&[("gpuport.toml", config), ("a.cu", &code)]);
        tree.run(&format!("header --emit compat.h --style {style} a.cu")).exits(0);
        compiler.compile(tree.path(), "a.cu", &[]).map(drop)
    });
    for (line, fault) in [("a = 'cudaMaloc'", "unknown name `cudaMaloc`"), ("'a b' = 'cudaFree'", "can't be a name")] {
        Tree::new(&[("gpuport.toml", &format!("[spellings]\n{line}"))]).run("header --emit -").exits(2).says(fault);
    }
}
