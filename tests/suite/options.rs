//! Every option that a compiler's `--help` documents is taken by its stand-in, and translated or reported by a port.
#![cfg(unix)]

use crate::builds::build;
use crate::harness::compilers::{Compiler, compilers};
use crate::harness::{Tree, check_all};
use regex::Regex;

const KERNEL: &str = "#include <hip/hip_runtime.h>\n__global__ void k() {}\n";

fn help_of(compiler: &Compiler) -> String {
    compiler.run(&std::env::temp_dir(), &["--help"]).unwrap()
}

/// The list has both names of each option, with a value where it takes one.
fn nvcc_options(nvcc: &Compiler) -> Vec<String> {
    let (help, heading) = (help_of(nvcc), Regex::new(r"(?m)^(--[\w-]+)([^(\n]*)\((-[\w-]+)\)").unwrap());
    let value = |name: &str, shown: &str| match (name, shown.trim()) {
        ("--dependency-output", _) => " a.d".into(),
        (_, "") => String::new(),
        ("--Werror", _) => " reorder".into(),
        ("--gpu-architecture" | "--gpu-code", _) => " sm_80".into(),
        ("--generate-code", _) => " arch=compute_80,code=sm_80".into(),
        ("--compiler-options", _) => " -O2,-fno-gnu-unique".into(),
        ("--compiler-bindir", _) => " g++".into(),
        ("--options-file", _) => " empty".into(),
        ("--machine", _) => " 64".into(),
        (_, choices) if choices.starts_with('{') => {
            format!(" {}", choices.trim_matches(['{', '}']).rsplit('|').next().unwrap())
        }
        _ => " 1".into(),
    };
    let both = |found: regex::Captures| [1, 3].map(|name| format!("{}{}", &found[name], value(&found[1], &found[2])));
    heading.captures_iter(&help).flat_map(both).collect()
}

/// The list has those of clang's options that are about HIP or AMD's GPUs.
fn hipcc_options(hipcc: &Compiler) -> Vec<String> {
    let heading = Regex::new(r"(?m)^  (-[\w-]*(?:hip|gpu|offload|rocm|cumode|tgsplit|wavefront)[\w-]*)(=?)").unwrap();
    let value = |name: &str| match name {
        "--offload-arch" => "=gfx942",
        "-fgpu-default-stream" => "=per-thread",
        "-foffload-lto" => "=full",
        _ => "=1",
    };
    let with_value =
        |found: regex::Captures| format!("{}{}", &found[1], if found[2].is_empty() { "" } else { value(&found[1]) });
    heading
        .captures_iter(&help_of(hipcc))
        .map(with_value)
        .filter(|option| !option.contains("openmp"))
        .map(|option| option.replace("-linker", "-linker -v"))
        .collect()
}

/// Each direction pairs one vendor's options with the other vendor's compiler.
fn directions() -> Vec<(Vec<String>, Compiler)> {
    let (Some(nvcc), Some(hipcc)) = (compilers("cuda").into_iter().next(), compilers("hip").into_iter().next()) else {
        return Vec::new();
    };
    let (for_cuda, for_hip) = (nvcc_options(&nvcc), hipcc_options(&hipcc));
    assert!(for_cuda.len() > 200 && for_hip.len() > 60, "{for_cuda:?} {for_hip:?}");
    vec![(for_cuda, hipcc), (for_hip, nvcc)]
}

/// The script checks its options and compiles nothing. nvcc leaves some to the host's compiler, which is asked too.
fn checker(target: &Compiler) -> &'static str {
    if target.is_hip() {
        "#!/bin/sh\nexec \"$REAL\" '-###' \"$@\"\n"
    } else {
        "#!/bin/sh\nset -e\n\"$REAL\" --dryrun \"$@\"\nfor word; do\n  [ \"${last:-}\" != -Xcompiler ] || g++ \"$word\" -E -x c++ /dev/null\n  last=$word\ndone\n"
    }
}

fn tree_for(target: &Compiler) -> (Tree, &'static str, &'static str) {
    let (compiler, file, text) =
        if target.is_hip() { ("nvcc", "a.cu", "__global__ void k() {}\n") } else { ("hipcc", "a.hip", KERNEL) };
    let tree = Tree::new(&[(file, text), ("empty", ""), ("checker", checker(target))]);
    tree.shell("chmod +x checker").exits(0);
    (tree, compiler, file)
}

/// This runs every line, and the error names those that fail.
fn run_each(tree: &Tree, target: &Compiler, prefix: &str, lines: impl Iterator<Item = String>) -> Result<(), String> {
    let guarded = |line| {
        format!(
            "{line} >log 2>&1 || grep -q 'has no counterpart' log || {{ echo '{line}'; grep -i 'error\\|fatal' log; failed=1; }}\n"
        )
    };
    tree.write("lines.sh", format!("{}exit ${{failed:-0}}\n", String::from_iter(lines.map(guarded))));
    build(tree, target, &format!("{prefix} sh lines.sh"))
}

#[test]
fn with_sdk_the_stand_ins_take_every_documented_option() {
    check_all(&directions(), |(options, target)| {
        let (tree, compiler, file) = tree_for(target);
        tree.run("convert . --to both").exits(0);
        let lines = options
            .iter()
            .map(|option| format!("REAL=$GPUPORT_COMPILER GPUPORT_COMPILER=./checker {compiler} -c {file} {option}"));
        // These make something of the object, which a compiler that only checks doesn't write.
        let lines = lines.filter(|line| {
            !["-lib", "-dlink", "-device-link", " -r", "-relocatable-link"].iter().any(|name| line.ends_with(name))
        });
        run_each(&tree, target, if target.is_hip() { "gpuport/with-hip" } else { "gpuport/with-cuda" }, lines)
    });
}

#[test]
fn with_sdk_a_port_translates_or_reports_every_documented_option() {
    check_all(&directions(), |(options, target)| {
        let (tree, compiler, file) = tree_for(target);
        let recipes = options.iter().map(|option| format!("\t{compiler} -c {file} {option}\n"));
        tree.write("Makefile", format!("all:\n{}", String::from_iter(recipes)));
        let (vendor, real) = if target.is_hip() { ("hip", "hipcc") } else { ("cuda", "nvcc") };
        let report = tree.run(&format!("convert . --to {vendor} --format json")).json();
        let errors = report["diagnostics"].as_array().unwrap().iter().filter(|found| found["severity"] == "error");
        let reported = Vec::from_iter(errors.map(|found| found["line"].to_string()));
        let makefile = tree.read("Makefile");
        let is_reported = |number: usize| reported.contains(&number.to_string());
        let recipes =
            makefile.lines().zip(1..).filter(|&(line, number)| line.starts_with('\t') && !is_reported(number));
        let lines = Vec::from_iter(
            recipes.map(|(line, _)| line.replacen(real, "./checker", 1).replace("$(GPUPORT_FLAGS)", "")),
        );
        assert!(lines.len() > options.len() * 3 / 4, "{makefile}");
        run_each(&tree, target, &format!("REAL={real}"), lines.into_iter())
    });
}

/// AMD's packages keep the compiler in `llvm`, and its wheels in `lib/llvm`, beside a device library that clang misses.
#[test]
fn the_toolkit_finds_rocm_in_each_layout() {
    for (folder, environment) in [("llvm", "ROCM_PATH=$PWD/sdk"), ("lib/llvm", "PATH=$PWD/sdk/bin:$PATH")] {
        let tree = Tree::new(&[("a.cu", "__global__ void k() {}\n")]);
        tree.run("convert . --to both").exits(0);
        tree.write(&format!("sdk/{folder}/bin/clang++"), "#!/bin/sh\necho \"$@\"\n");
        tree.write("sdk/bin/rocm-sdk", "#!/bin/sh\necho \"$PWD/sdk\"\n");
        tree.write("sdk/include/hip/hip_runtime.h", "");
        tree.write(&format!("sdk/{folder}/amdgcn/bitcode/ocml.bc"), "");
        let run =
            tree.shell(&format!("unset ROCM_PATH; chmod -R +x sdk; {environment} gpuport/with-hip nvcc a.cu")).exits(0);
        let sdk = tree.path().join("sdk").display().to_string();
        let run = run.says(&format!("--rocm-path={sdk} ")).says(&format!("-rpath -Xlinker {sdk}/lib"));
        assert_eq!(run.stdout.contains(&format!("--rocm-device-lib-path={sdk}/{folder}/amdgcn")), folder == "lib/llvm");
    }
}
