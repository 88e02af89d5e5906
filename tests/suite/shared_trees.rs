//! A converted tree lives on among people and their tools: the first vendor's build, git, formatters and hooks.
#![cfg(unix)]

use crate::harness::compilers::compilers;
use crate::harness::{Tree, install_host_tools, simulator};

const KERNEL: &str = "#include <cuda_runtime.h>\n__global__ void k(int *p) { *p = 1; }\n";
const COMMIT: &str = "git init -q; git add -A; git -c user.name=a -c user.email=a@example.com commit -qm x";
/// The stand-in then prints each argument of its compiler in brackets.
const ECHO: &str = "printf '#!/bin/sh\\nprintf \"[%%s]\" \"$@\"' >echo; chmod +x echo; export GPUPORT_SDK=/usr GPUPORT_COMPILER=$PWD/echo;";

const EDITED: &str = "#include <cstdio>\n#define ROTATE(x, n) \\\n    ((x) << (n) | (x) >> (32 - (n)))\n\
    __global__ void __launch_bounds__(128, 2) k(unsigned *p, float f, int n) {\n    if (p[0] >> n == 0) {\n        p[0] = ROTATE(p[0], n);\n    }\n\
    \x20   asm(\"brev.b32 %0, %0;\" : \"+r\"(p[1]));\n    p[2] = warpSize + (unsigned char)f;\n}\n\
    int main() {\n    unsigned *p;\n    cudaMallocManaged(&p, 12);\n    p[0] = p[1] = 1;\n    k<<<1, 1>>>(p, 300.f, 32);\n\
    \x20   cudaDeviceSynchronize();\n    printf(\"%u %u %u\", p[0], p[1], p[2]);\n}";

fn both(files: &[(&str, &str)]) -> Tree {
    let tree = Tree::new(files);
    tree.run("convert . --to both").exits(0);
    tree
}

#[test]
fn with_sdk_nvcc_sees_nothing_of_gpuport_and_amd_gets_every_edit() {
    for compiler in compilers("cuda") {
        let tree = Tree::new(&[("a.cu", EDITED)]);
        let look =
            "nvcc -arch=sm_80 $(find . -type d | sed 's/^/-I/') -M a.cu; nvcc -arch=sm_80 -ptx a.cu -o /dev/stdout";
        let before = compiler.shell(&tree, look).exits(0).stdout;
        tree.run("convert . --to both").exits(0).says("Changed 1 of 1");
        assert_eq!(compiler.shell(&tree, look).exits(0).stdout, before);
        compiler.shell(&tree, "! nvcc -arch=sm_80 -E a.cu | grep -v '^#' | grep -i gpuport").exits(0);
        simulator::shell(&tree, "gpuport/with-hip nvcc a.cu -run")
            .into_iter()
            .for_each(|run| drop(run.exits(0).says("1 2147483648 76")));
    }
}

#[test]
fn a_copy_of_a_line_follows_its_original_and_goes_on_the_way_to_one_vendor() {
    for text in [EDITED.into(), EDITED.replace('\n', "\r\n")] {
        let tree = both(&[("a.cu", &text)]);
        tree.run("convert .").exits(0).says("Changed 0");
        tree.write("a.cu", tree.read("a.cu").replace("if (p[0] >> n == 0)", "if (p[0]>>n  == 0)"));
        tree.run("check").exits(0);
        tree.write("a.cu", tree.read("a.cu").replace("if (p[0]>>n  == 0)", "if (p[0] >> n == 7)"));
        tree.run("check").exits(1).says("a copy whose original has changed");
        tree.run("convert .").exits(0);
        assert_eq!(tree.read("a.cu"), both(&[("a.cu", &text.replace("n == 0", "n == 7"))]).read("a.cu"));
        tree.run("convert . --to hip").exits(0);
        let ported = tree.read("a.cu");
        assert!(
            !ported.contains("copy:") && ported.matches("== 7").count() == 1 && ported.contains("gpuport/shifts.h"),
            "{ported}"
        );
    }
}

#[test]
fn the_commit_is_small_and_stays_as_it_is_for_another_name_of_a_library() {
    let with = |name: &str| both(&[("a.cu", &format!("#include <cublas_v2.h>\nvoid *used = (void *){name};\n"))]);
    let [mut first, mut second] = ["cublasSaxpy", "cublasDgemm"].map(|name| with(name).sources());
    assert!(first.remove("a.cu") != second.remove("a.cu") && first == second && first.len() <= 16);
    for (name, text) in first {
        assert!(!name.ends_with(".h") && !name.ends_with(".so"), "a formatter or a `clean` rule would take {name}");
        assert!(!text.windows(2).any(|pair| pair == b" \n") && !text.ends_with(b"\n\n"), "{name}");
    }
}

#[test]
fn with_sdk_cmake_needs_only_the_toolchain_file() {
    for (compiler, first) in compilers("hip")
        .into_iter()
        .map(|it| (it, ""))
        .chain(compilers("cuda").into_iter().map(|it| (it, "convert . --to hip --rename")))
    {
        let tree = Tree::copy_of("examples/library");
        let target = if first.is_empty() { "hip" } else { "cuda" };
        if !first.is_empty() {
            tree.run(first).exits(0);
        }
        tree.run("convert . --to both").exits(0);
        compiler.shell(&tree, &format!("cmake -B build --toolchain gpuport/with-{target}.cmake")).exits(0);
        compiler.shell(&tree, "cmake --build build; test -x build/app/app").exits(0);
    }
}

#[test]
fn check_fails_for_damaged_files_and_convert_repairs_them() {
    let conflict = |file: &str| format!("printf '<<<<<<< a\\n=======\\nuses = []\\n>>>>>>> b\\n' >>gpuport/{file}");
    let damages = [
        "chmod -x gpuport/with-hip".into(),
        "chmod -x gpuport/toolkit/bin/nvcc".into(),
        "rm -r gpuport".into(),
        "echo 'arch = [\"gfx90a\"]' >>gpuport.toml".into(),
        conflict("toolkit/include/headers.txt"),
        conflict("toolkit/contents.toml"),
    ];
    for damage in damages {
        let tree = both(&[("a.cu", KERNEL)]);
        tree.shell(&format!("{damage}; gpuport check")).exits(1).says("stale-generated");
        tree.shell(&format!("gpuport convert .; gpuport check; {ECHO} gpuport/toolkit/bin/nvcc -c a.cu"))
            .exits(0)
            .says("[a.cu]");
    }
    let tree = Tree::new(&[("a.cu", KERNEL), ("meson.build", "project('a', 'cuda')\n")]);
    tree.shell("gpuport convert . --to hip; gpuport check; rm gpuport/toolkit/bin/nvcc").exits(0);
    tree.run("check").exits(1).says("gpuport convert . --to hip");
}

#[test]
fn a_formatter_or_an_ignore_rule_doesnt_lose_a_support_file() {
    install_host_tools();
    let lists = "project(a CUDA)\nadd_library(a a.cu)\n";
    let tree = Tree::new(&[
        ("a.cu", "__device__ int n() { return warpSize; }\n"),
        ("CMakeLists.txt", lists),
        (".gitignore", "*.cmake\n"),
    ]);
    tree.shell(&format!("gpuport convert . --to hip; {COMMIT}; git ls-files")).exits(0).says("gpuport/hip.cmake");
    tree.write("gpuport/warp.h", tree.read("gpuport/warp.h").replacen(" edit it,", "\n// edit it,", 1));
    assert!(!tree.run("convert . --to hip").exits(0).stdout.contains("edited-support"));
}

#[test]
fn check_guards_each_tree_from_anywhere() {
    let tree = Tree::new(&[("gpu/a.cu", KERNEL), ("other/a.cu", KERNEL), ("host/x.cpp", "int x;\n")]);
    tree.run("convert gpu --to both").exits(0).says("`gpu/gpuport/with-hip`");
    tree.run("convert other --to both").exits(0);
    tree.write("gpu/b.cu", "__device__ int mask(int width) { return 1 << width; }\n");
    for paths in ["", "gpu/b.cu host/x.cpp other/a.cu", "gpu other"] {
        assert_eq!(tree.run(&format!("check {paths} --format json")).exits(1).findings()[0], "gpu/b.cu:1 needs-edit");
    }
    let tree = Tree::new(&[(
        "a.cu",
        "#include <cuda_runtime.h>\nint f() { cudaFree(0); return cudaDeviceGetNvSciSyncAttributes(0, 0, 0); }\n",
    )]);
    tree.run("convert . --to hip").exits(1);
    assert_eq!(tree.run("check --format json").exits(1).findings(), ["a.cu:2 unsupported-name"]);
}

#[test]
fn only_the_projects_own_files_change() {
    let foreign = [
        ("build/CMakeCache.txt", ""),
        ("build/a.cu", KERNEL),
        ("env/pyvenv.cfg", ""),
        ("env/lib/a.cu", KERNEL),
        ("second/.git", "gitdir: ../.git/worktrees/second\n"),
        ("second/a.cu", KERNEL),
        ("third/thrust/version.h", KERNEL),
        ("module/.git", "gitdir: ../.git/modules/module\n"),
        ("module/api.h", "inline void wait() { cudaDeviceSynchronize(); }\n"),
    ];
    let tree = Tree::new(&[&foreign[..], &[(".git/HEAD", ""), ("a.cu", KERNEL)]].concat());
    let convert = |arguments: &str| tree.run(&format!("convert {arguments}"));
    convert(". --to hip")
        .exits(0)
        .says("Changed 1")
        .says("Skipped 3 sources")
        .says("module is a submodule")
        .says("NVIDIA's Thrust");
    tree.write("b.cu", "#include \"module/api.h\"\n");
    convert(". --to hip")
        .exits(1)
        .says("error[left-alone]: this header must change for HIP")
        .says("name module in the command too");
    assert!(foreign.iter().all(|(name, text)| tree.read(name) == *text));
    convert(". module --to hip").exits(0);
    assert!(tree.read("module/api.h").contains("hipDeviceSynchronize"));
}

#[test]
fn a_build_runs_the_same_commands_unless_the_toolkit_is_in_use() {
    crate::harness::install_host_tools();
    let makefile = "CUDA_PATH := $(shell true)\nifeq ($(CUDA_PATH),)\nCUDA_PATH := /usr/local/cuda\nendif\nV = 12.4\n\
        all:\n\t$(CUDA_PATH)/bin/nvcc a.cu\n\t/usr/local/cuda-$(V)/bin/nvcc a.cu\n\t/usr/bin/nvcc a.cu -L/usr/local/cuda/lib64\n";
    let script = "echo \"it's slow\"; /usr/local/cuda/bin/nvcc a.cu\nsudo rm -rf /usr/local/cuda\n";
    let lists =
        "if(NEW)\n  set(NVCC /usr/local/cuda-12.4/bin/nvcc)\nelse()\n  set(NVCC /usr/local/cuda/bin/nvcc)\nendif()\n";
    let presets = "{\"CMAKE_CUDA_COMPILER\": \"/usr/local/cuda/bin/nvcc\"}\n";
    let tree = Tree::new(&[
        ("a.cu", KERNEL),
        ("Makefile", makefile),
        ("b.sh", script),
        ("CMakeLists.txt", lists),
        ("CMakePresets.json", presets),
    ]);
    let before = tree.shell("make -n").exits(0).stdout;
    tree.run("convert . --to both").exits(0).says("CMakePresets.json:1:26: warning[build-step]");
    tree.run("convert .").says("Changed 0");
    assert_eq!(tree.shell("make -n").stdout, before);
    assert_eq!(
        tree.shell("GPUPORT_TOOLKIT=/t make -n").stdout,
        "/t/bin/nvcc a.cu\n/t/bin/nvcc a.cu\n/t/bin/nvcc a.cu -L/t/lib64\n"
    );
    assert_eq!(tree.read("b.sh"), script.replacen("/usr/local/cuda", "${GPUPORT_TOOLKIT:-/usr/local/cuda}", 1));
    assert_eq!(tree.read("CMakeLists.txt").matches("}/bin/nvcc").count(), 2);
    tree.shell("rm CMake*; gpuport convert . --to hip || :; make -n").says("-L/opt/rocm/lib\n");
}

#[test]
fn the_entry_keeps_the_callers_surroundings_and_the_stand_in_reads_flags_as_nvcc_does() {
    let tree = both(&[("a.cu", KERNEL), ("one", "-DA=1\r\n"), ("two", "-I/home/o'neil\n"), ("third/cub/cub.cuh", "")]);
    let shell = |script: &str| tree.shell(&format!("{ECHO} {script}")).exits(0);
    shell("lib=1 link=2 folder=3 toolkit=4 gpuport/with-hip sh -c 'echo $lib$link$folder$toolkit'").says("1234");
    assert!(!shell("XDG_STATE_HOME=\"$PWD/a b\" gpuport/with-hip printenv CUDA_HOME").stdout.contains(' '));
    shell("ln -s gpuport/with-hip link; ./link nvcc -Xcompiler \"'-fPIC'\" -optf one,two -Ithird -c a.cu")
        .says("[-fPIC][-DA=1][-I/home/o'neil][-idirafter][third]");
}

#[test]
fn with_sdk_a_macros_value_reaches_nvcc_as_hipcc_takes_it() {
    let tree = both(&[("a.hip", "#include <hip/hip_runtime.h>\n"), ("r.cpp", "RESULT P D\n")]);
    for compiler in compilers("cuda") {
        compiler
            .shell(&tree, r#"gpuport/with-cuda hipcc '-DP="a\nb"' '-DD="$ORIGIN,"' -E r.cpp"#)
            .exits(0)
            .says(r#"RESULT "a\nb" "$ORIGIN,""#);
    }
}

#[test]
fn undo_keeps_its_record_if_the_files_are_already_back() {
    let tree = Tree::new(&[("a.cu", KERNEL)]);
    tree.shell("cp a.cu old; gpuport convert . --to hip; mv a.cu new; cp old a.cu").exits(0);
    tree.run("undo").exits(2).says("already as they were");
    tree.shell("mv new a.cu; gpuport undo; cmp a.cu old").exits(0);
}

#[test]
fn the_repair_hook_leaves_untracked_files_and_fails_until_its_own_are_added() {
    install_host_tools();
    let mask = "__device__ int mask(int width) { return 1 << width; }\n";
    let tree = Tree::new(&[("a.cu", mask), ("gpuport.toml", "target = \"both\"\n")]);
    tree.shell(COMMIT).exits(0);
    tree.write("notes/draft.cu", mask);
    tree.run("convert . --tracked").exits(1).says("git doesn't track gpuport");
    assert!(tree.read("a.cu") != mask && tree.read("notes/draft.cu") == mask);
    tree.shell("git add gpuport; gpuport convert . --tracked").exits(0);
}

#[test]
fn a_header_that_is_installed_or_linked_finds_its_support_or_is_named() {
    install_host_tools();
    let header = "#pragma once\n__device__ inline int mask(int width) { return 1 << width; }\n";
    for to in ["hip", "both"] {
        let tree = Tree::new(&[
            ("include/lib/a.cuh", header),
            ("CMakeLists.txt", "install(DIRECTORY include/lib DESTINATION include)\n"),
        ]);
        tree.shell(&format!("gpuport convert . --to {to}; gpuport check; mkdir far; cp -r include/lib far")).exits(0);
        tree.shell("cd far; c++ -M -MG -x c++ lib/a.cuh >list; for file in $(grep -o '[^ ]*gpuport[^ ]*' list); do test -f $file; done").exits(0);
        assert_eq!(tree.read("far/list").contains("lib/gpuport/shifts.h"), to == "hip");
    }
    let tree = Tree::new(&[("src/deep/a.cu", header)]);
    tree.shell("ln -s src/deep/a.cu a.cu; gpuport convert . --to hip").exits(1).says("the link a.cu leads here");
}

#[test]
fn a_build_that_tries_things_out_stays_and_gets_the_toolkit() {
    let builds = [
        ("CMakeLists.txt", "project(a CUDA)\ntry_compile(WORKS ${CMAKE_BINARY_DIR} probe.cu)\n"),
        ("CMakeLists.txt", "project(a CUDA)\nset(CMAKE_CUDA_STANDARD ${WANTED})\n"),
        ("configure", "#!/bin/sh\ncommand -v nvcc || exit 1\n"),
    ];
    for (name, text) in builds {
        let tree = Tree::new(&[("a.cu", KERNEL), (name, text)]);
        tree.run("convert . --to hip").exits(0).says("so the build stays as it is");
        assert!(tree.read(name) == text && tree.has("gpuport/with-hip"));
    }
}

#[test]
fn gpu_code_that_gpuport_doesnt_port_is_named() {
    let tree = Tree::new(&[
        ("a.cu", "#include <rmm/device_buffer.hpp>\n"),
        ("b.py", "k = '__global__ void k() {}'\n"),
        ("c.cuf", ""),
    ]);
    tree.run("check").exits(1).says("RAPIDS").says("Skipped 2 files: the first is b.py");
}

#[test]
fn a_pytorch_extension_doesnt_change_the_sources() {
    let (source, script) = (
        "__device__ int f() { return __shfl_sync(~0u, 1, 0); }\n",
        "from torch.utils.cpp_extension import CUDAExtension\n",
    );
    let tree = Tree::new(&[("a.cu", source), ("CMakeLists.txt", "project(a CUDA)\n"), ("python/setup.py", script)]);
    tree.run("convert . --to both").exits(0).says("Changed 0");
}

#[test]
fn a_build_that_runs_hipify_is_told_how_to_serve_nvidia() {
    let makefile = "a: a.cu\n\thipify-perl a.cu >a.hip\n\thipcc a.hip -o a\n";
    let tree = Tree::new(&[("a.cu", "void f() { cudaDeviceSynchronize(); }\n"), ("Makefile", makefile)]);
    tree.run("convert . --to both").exits(0).says("Makefile:2:2: warning[build-step]").says("gpuport run --to cuda");
}
