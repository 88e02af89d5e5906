//! An obstacle makes a build more than gpuport can rewrite. Such a build stays whole, and gets the stand-in toolkit.

use super::cmake::syntax::{Command, parse};
use super::common::words::readable;
use crate::base::{BuildSystem, Vendor};
use crate::table::names::{OPAQUE_CMAKE_COMMANDS, TOOLKIT_MARKS};
use bstr::ByteSlice;
use regex::bytes::Regex;
use std::ops::Range;
use std::sync::LazyLock;

/// The result is the place of a build file's first obstacle, and its description.
pub fn find(text: &[u8], system: BuildSystem, source: Vendor) -> Option<(Range<usize>, &'static str)> {
    let mut marks = TOOLKIT_MARKS.of(source).spellings.iter();
    let mark = marks.find_map(|mark| text.find(mark).map(|at| at..at + mark.len()))?;
    match system {
        BuildSystem::Other => Some((mark, "gpuport doesn't rewrite this build system")),
        BuildSystem::Setuptools if source == Vendor::Cuda => {
            let question = super::pytorch::questions(&readable(text)).into_iter().next();
            question.map(|(span, _)| (span, "the script asks PyTorch about CUDA's toolkit"))
        }
        BuildSystem::Shell if source == Vendor::Cuda && text.contains_str("bin/nvcc") => {
            let folder = text.find(super::toolkit::TARGET_FOLDER)?;
            Some((folder..folder + super::toolkit::TARGET_FOLDER.len(), "the script looks into the toolkit's folders"))
        }
        // The stand-in for ROCm is no compiler for CMake's own HIP language.
        BuildSystem::CMake if source == Vendor::Cuda && may_have_obstacle(text) => {
            let text = readable(text);
            let (commands, _) = parse(&text);
            commands.iter().find_map(|command| Some((command.span.clone(), in_cmake(command, &commands)?)))
        }
        BuildSystem::Make if source == Vendor::Hip && !text.contains_str("hipcc") && !text.contains_str("HIPCC") => {
            let flag = OTHER_COMPILER.is_match(text).then(|| HIP_LANGUAGE.find(text)).flatten()?;
            Some((flag.range(), "another compiler than hipcc gets the kernels"))
        }
        _ => None,
    }
}

/// A build file is for a vendor if it sets that vendor's compiler or language.
pub fn is_for(text: &[u8], vendor: Vendor) -> bool {
    static CHOICE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m-u)^[^#\n]*(?:=[ \t]*\S*(nvcc|hipcc)|(?i:project|enable_language) *\([^)]*\b(CUDA|HIP))\b")
            .expect("it is valid")
    });
    let names: [&[u8]; 2] = vendor.pick([b"nvcc", b"CUDA"], [b"hipcc", b"HIP"]);
    CHOICE.captures_iter(text).any(|found| names.contains(&found.extract::<1>().1[0]))
}

/// The result is the place where a CMake build with nothing to rewrite asks its user for hipcc as the C++ compiler.
pub fn handed_compiler(text: &[u8], source: Vendor) -> Option<(Range<usize>, &'static str)> {
    const VARIABLE: &str = "CMAKE_CXX_COMPILER";
    let at = text.find(VARIABLE).filter(|_| source == Vendor::Hip && text.contains_str("hipcc"))?;
    Some((at..at + VARIABLE.len(), "the build is handed hipcc as its C++ compiler"))
}

static OTHER_COMPILER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?m-u)^CXX *:?= *[^$ ]").expect("it is valid"));
static HIP_LANGUAGE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?m-u)^[^#\n]*-x hip\b").expect("it is valid"));

fn may_have_obstacle(text: &[u8]) -> bool {
    static SIGNS: LazyLock<Regex> = LazyLock::new(|| {
        let commands = OPAQUE_CMAKE_COMMANDS.spellings.join("|");
        Regex::new(&format!(r"(?i-u)project\s*\([^)]*\$|(\bGET|math)[^)]*CUDA_ARCH|cuda_add_|{commands}"))
            .expect("it is valid")
    });
    SIGNS.is_match(text)
}

fn in_cmake(command: &Command, all: &[Command]) -> Option<&'static str> {
    let names_languages = |variable: &str| {
        let mut projects = all.iter().filter(|command| command.name == "project");
        projects.any(|project| project.arguments.iter().any(|word| word.variable() == Some(variable)))
    };
    let has_gpus = || command.arguments.iter().any(|word| word.text.contains("CMAKE_CUDA_ARCHITECTURES"));
    match &*command.name {
        "set" | "list"
            if command.has("CUDA") && names_languages(command.argument(usize::from(command.name == "list"))) =>
        {
            Some("a variable names the project's languages")
        }
        "list" if command.argument(0) == "GET" && has_gpus() => Some("the build computes with the numbers of GPUs"),
        "math" if has_gpus() => Some("the build computes with the numbers of GPUs"),
        "cuda_add_executable" | "cuda_add_library" if command.has("OPTIONS") => {
            Some("this target has options of its own")
        }
        name if OPAQUE_CMAKE_COMMANDS.has(name) => Some("this command has no counterpart"),
        _ => None,
    }
}
