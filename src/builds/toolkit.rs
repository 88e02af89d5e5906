//! This module writes the programs and libraries of the stand-in toolkit. A build file is a program, so these translate
//! the command lines that it produces, by the table of flags.

use super::common::flags::{Flag, TABLE, Takes, flags_for};
use crate::base::{Vendor, is_identifier};
use crate::lower::toolkit::Contents;
use crate::model::Goal;
use crate::table::Table;
use crate::table::names::{TOOLKIT_FLAGS, TOOLKIT_TAGS, TORCH_INSTALL_SETTINGS};
use regex::bytes::{Captures, Regex};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

macro_rules! script {
    ($name:literal) => {
        include_str!(concat!("../../support/toolkit/", $name))
    };
}

/// CUDA's toolkit really keeps its headers and libraries here. This is an entry of `uses` if a build looks there.
pub const TARGET_FOLDER: &str = "targets/x86_64-linux";

/// A project's own rules may ignore `*.cmake` or `bin/`.
pub const NOTHING_IGNORED: &str = "# These files belong in the repository, whatever their names say.\n!*\n";

/// CMake links this target into whatever has its HIP language.
const HIP_LANGUAGE: &str = "if(NOT TARGET hip-lang::device)\n  add_library(hip-lang::device INTERFACE IMPORTED GLOBAL)\nendif()\nset(_CMAKE_HIP_DEVICE_RUNTIME_TARGET hip-lang::device)\n";

/// The scripts in this folder run the compilers that `CC` and `CXX` named.
pub const FROM_ENVIRONMENT: &str = "toolkit/host/from-environment";

/// The script defines `find_sdk`, which finds the target's SDK or says what is missing.
pub fn sdk_script(target: Vendor) -> &'static str {
    target.pick(script!("cuda.sh"), script!("rocm.sh"))
}

/// The map gives each file's text by its path from the folder of support files.
pub fn files(contents: &Contents) -> BTreeMap<String, String> {
    let source = contents.written_for;
    let own: &[_] = match source {
        Vendor::Cuda => &[
            ("with-hip", script!("with")),
            ("toolkit/bin/nvcc", script!("nvcc")),
            ("toolkit/nvvm/libdevice/README", "# CMake knows a toolkit by this folder.\n"),
        ],
        Vendor::Hip => &[
            ("with-cuda", script!("with")),
            ("toolkit/bin/hipcc", script!("hipcc")),
            ("toolkit/bin/hipconfig", script!("hipconfig")),
            (
                "toolkit/share/platform.cmake",
                "# CMake's HIP language must take the stand-in for AMD's clang.\nset(CMAKE_HIP_PLATFORM amd CACHE STRING \"\")\n",
            ),
            ("toolkit/llvm/bin/clang++", script!("clang")),
            ("toolkit/lib/cmake/hip-lang/hip-lang-config.cmake", HIP_LANGUAGE),
        ],
    };
    let common = [("toolkit/share/driver.sh", script!("driver.sh"))];
    let mut files = BTreeMap::<String, String>::from_iter(
        own.iter().chain(&common).map(|&(path, text)| (path.into(), text.into())),
    );
    files.insert("toolkit/share/flags.sh".into(), flags(contents));
    let export =
        |test| Vec::from_iter(link_answers(test).iter().map(|(name, value)| format!("{name}={value}"))).join(" ");
    let exports = contents.link_tests.iter().map(export).filter(|it| !it.is_empty()).map(|it| format!("export {it}\n"));
    let mut sdk = sdk_script(source.other()).to_owned() + &String::from_iter(exports);
    let (is_launched, has_pytorch) =
        (contents.uses.contains(Contents::LAUNCHER), contents.uses.contains(Contents::PYTORCH));
    if has_pytorch {
        files.extend(for_pytorch(contents));
        // `gpuport run` gives these to a build that it finds to need them.
        sdk.extend(TORCH_INSTALL_SETTINGS.spellings.iter().filter(|_| !is_launched).map(|it| format!("export {it}\n")));
    }
    files.insert("toolkit/share/sdk.sh".into(), sdk);
    files.extend(libraries(contents));
    if contents.uses.contains(Contents::OPENMP) {
        // clang's code needs LLVM's runtime, which serves GCC's code too. With both in one program, each would see its
        // own threads alone. GCC looks in one of these folders before its own.
        files.extend(["lib", "lib64"].map(|folder| (format!("toolkit/{folder}/libgomp.so"), "INPUT(-lomp)\n".into())));
    }
    if is_launched {
        files.insert("toolkit/share/compiler".into(), script!("compiler").into());
        files.extend(["cc", "c++"].map(|name| (format!("{FROM_ENVIRONMENT}/{name}"), script!("host").into())));
    }
    if is_launched || has_pytorch || contents.uses.contains(Contents::HOST_TEMPLATES) {
        // Each has a folder of its own, so that only those which the machine has come onto the path.
        let names = ["c++", "g++", "clang++", "cc", "gcc", "clang"].into_iter().take(if is_launched { 6 } else { 3 });
        files.extend(names.map(|name| (format!("toolkit/host/{name}/{name}"), script!("host").into())));
    }
    if contents.uses.contains(TARGET_FOLDER) || is_launched && source == Vendor::Cuda {
        let header = "#include \"../../../include/cuda_runtime.h\"\n";
        files.insert(format!("toolkit/{TARGET_FOLDER}/include/cuda_runtime.h"), header.into());
        files.insert(format!("toolkit/{TARGET_FOLDER}/lib/libcudart.so"), "INPUT(-lamdhip64)\n".into());
    }
    files
}

fn for_pytorch(contents: &Contents) -> [(String, String); 4] {
    let table = Table::new(Vendor::Cuda);
    let tags = TOOLKIT_TAGS.spellings.iter().filter_map(|tag| Some((tag, table.get(tag.as_bytes())?.to.as_ref()?)));
    // Each command renames a tag in the first of two symbols.
    let commands =
        tags.map(|(tag, to)| format!(":{tag}\ns/{}{to}\\(.* \\)/{}{tag}\\1/\nt{tag}\n", to.len(), tag.len()));
    // Converted sources take their branches for ROCm, and the others those for CUDA.
    let branches = if contents.is_for_builds { "-DUSE_ROCM=1" } else { "-UUSE_ROCM" };
    let settings = format!("\npytorch_flag={branches}\nrenamed_tags={}\n", quoted(&String::from_iter(commands)));
    [
        ("share/pytorch.sh", script!("pytorch.sh").to_owned() + &settings),
        ("python/sitecustomize.py", script!("sitecustomize.py").into()),
        ("lib64/libc10_cuda.so", "INPUT(-lc10_hip)\n".into()),
        ("lib64/libtorch_cuda.so", "INPUT(-ltorch_hip)\n".into()),
    ]
    .map(|(path, text)| (format!("toolkit/{path}"), text))
}

/// A `configure.ac` tests the vendor's libraries for these functions, which have counterparts. Each has its library.
pub fn link_tests(text: &[u8], goal: &Goal) -> Vec<(String, String)> {
    static TEST: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)AC_(CHECK_LIB|SEARCH_LIBS)\([\s\[]*(\w+)[\s\]]*,[\s\[]*(\w+)").expect("it is valid")
    });
    let pair = |found: Captures| {
        let (_, [kind, first, second]) = found.extract();
        let (function, library) = if kind == b"CHECK_LIB" { (second, first) } else { (first, second) };
        let library = str::from_utf8(library).ok().filter(|name| TABLE.library(goal.source(), name).is_some())?;
        goal.table.get(function).filter(|row| row.to.is_some()).map(|row| (row.name.clone(), library.into()))
    };
    TEST.captures_iter(text).filter_map(pair).collect()
}

/// Such a test declares the function itself, so no header renames it. Autoconf takes the answers from the environment.
pub fn link_answers((function, library): &(String, String)) -> Vec<(String, String)> {
    let answers = [
        (format!("ac_cv_lib_{library}_{function}"), "yes".into()),
        (format!("ac_cv_search_{function}"), format!("-l{library}")),
    ];
    if is_identifier(function) && is_identifier(library) { answers.into() } else { Vec::new() }
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

fn function(name: &str, subject: &str, arms: &str) -> String {
    format!("\n{name}() {{\n    case {subject} in\n{arms}    *) return 1 ;;\n    esac\n}}\n")
}

/// The script holds the tree's settings, and the table of flags as shell functions.
fn flags(contents: &Contents) -> String {
    let (source, target) = (contents.written_for, contents.written_for.other());
    let gpus = contents.gpus(",");
    // The launcher raises the standard for each file that needs it.
    let has_templates = contents.has_templates() && !contents.uses.contains(Contents::LAUNCHER);
    let standard = if has_templates || contents.is_for_builds { 17 } else { 14 };
    let (mut arms, mut with_values) = (String::new(), BTreeSet::new());
    for (name, flag) in TABLE.flags(source) {
        let names = Vec::from_iter([name].into_iter().chain(&flag.also));
        // Of clang's flags that have `=` in their names, only `-x` and `-X...` take the next word.
        let takes_value = |name: &&&String| {
            flag.takes.is_some() || name.contains('=') && (source == Vendor::Cuda || name.starts_with(['x', 'X']))
        };
        with_values.extend(names.iter().filter(takes_value).filter_map(|name| name.split('=').next()));
        let pattern = |name: &&String| if name.contains('=') { name.to_string() } else { format!("{name}=*") };
        arms +=
            &format!("    {}) {} ;;\n", Vec::from_iter(names.iter().map(pattern)).join(" | "), action(flag, target));
    }
    let unmatched = Vec::from_iter(TABLE.unmatched(source).iter().map(|start| format!("{start}*")));
    format!("target={target} default_gpus={} oldest_standard={standard}\n", quoted(&gpus))
        + &format!("kernel_flags={}\n", quoted(&flags_for(target).join(" ")))
        + &format!("toolkit_flags={}\n", quoted(&TOOLKIT_FLAGS.of(target).spellings.join(" ")))
        + &function("takes_table_value", "$1", &format!("    {}) ;;\n", Vec::from_iter(with_values).join(" | ")))
        + &function("table_flag", "$name=$value", &arms)
        + &function("is_unmatched_library", "$1", &format!("    {}) ;;\n", unmatched.join(" | ")))
}

fn action(flag: &Flag, target: Vendor) -> String {
    match (&flag.none, &flag.to, flag.takes) {
        (Some(help), ..) => {
            format!("fail \"$argument \"{}", quoted(&format!("has no counterpart in {target}: {help}")))
        }
        (_, Some(to), None) if flag.overrides.is_some() => format!("add overriding {to}"),
        (_, Some(to), None) => format!("add kernel {to}"),
        (_, Some(to), Some(Takes::Value)) => format!("add kernel {to}\"$value\""),
        _ => ":".into(),
    }
}

/// The libraries are linker scripts under the source vendor's names. A stand-in for ROCm has CMake packages too.
fn libraries(contents: &Contents) -> BTreeMap<String, String> {
    // NVTX is headers alone, so no build names the library that its counterpart is.
    // The launcher adds it to each link that needs it.
    let has_nvtx =
        contents.entries().any(|(key, _)| key.contains("nvToolsExt")) && !contents.uses.contains(Contents::LAUNCHER);
    let source = contents.written_for;
    let mut files = BTreeMap::new();
    for library in &TABLE.library {
        let linked = Vec::from_iter(
            library.cuda.iter().filter(|name| !matches!(name.as_str(), "toolkit" | "nvtx3" | "nvml" | "cuda_driver")),
        );
        if source == Vendor::Cuda {
            let markers = if has_nvtx && library.hip == "amdhip64" { " AS_NEEDED(-lroctx64)" } else { "" };
            for name in linked {
                let is_static = name.contains("_static") || matches!(name.as_str(), "cudadevrt" | "culibos");
                let path = format!("toolkit/lib64/lib{name}.{}", if is_static { "a" } else { "so" });
                files.insert(path, format!("INPUT(-l{}{markers})\n", library.hip));
            }
            continue;
        }
        let inputs = match library.hip.as_str() {
            "amdhip64" => "-lcudart AS_NEEDED(-lcuda)".into(),
            _ if library.cuda[0] == *linked.first().copied().unwrap_or(&String::new()) => {
                format!("-l{}", library.cuda[0])
            }
            _ => "-ldl".into(),
        };
        files.insert(format!("toolkit/lib/lib{}.so", library.hip), format!("INPUT({inputs})\n"));
        if let Some(package) = &library.package {
            let targets = if package == "hip" { "hip::host hip::device hip::amdhip64" } else { &library.target };
            let text = include_str!("../../support/toolkit/package.cmake").replace("@TARGETS@", targets);
            files.insert(
                format!("toolkit/lib/cmake/{package}/{package}-config.cmake"),
                text.replace("@LIBRARY@", &library.hip),
            );
        }
    }
    if source == Vendor::Hip {
        files.insert("toolkit/lib/libgpuport_driver.so".into(), "INPUT(AS_NEEDED(-lcuda))\n".into());
    }
    files
}
