//! This module tells a file's language or build system from its name.

use crate::base::Vendor;
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    /// The GPU compiler reads the file, which ends in `.cu` or `.hip`.
    Kernel,
    Cpp,
    C,
    Header,
}

impl Language {
    pub fn of(path: &Path) -> Option<Language> {
        let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
        // A template that the build fills in or links to, like `config.h.in` and `gpu.cpp.cuda`, is what it will become.
        let inner = [".in", ".cuda"].iter().find_map(|suffix| name.strip_suffix(suffix));
        let (_, extension) = inner.unwrap_or(&name).rsplit_once('.')?;
        Some(match extension {
            "cu" | "hip" => Language::Kernel,
            "cpp" | "cc" | "cxx" | "c++" => Language::Cpp,
            "c" => Language::C,
            "h" | "cuh" | "hpp" | "hh" | "hxx" | "h++" | "inl" | "inc" | "ipp" | "tpp" | "tcc" | "cuinc" | "cuhpp" => {
                Language::Header
            }
            _ => return None,
        })
    }
}

/// `--rename` swaps these extensions. Each pair has CUDA's and then HIP's.
pub const EXTENSIONS: [(&str, &str); 2] = [(".cu", ".hip"), (".cuh", ".hip.h")];

/// The result has the extension that a file name loses on the way to `target`, and the one that it gets.
pub fn renamed(name: &[u8], target: Vendor) -> Option<(&'static str, &'static str)> {
    let mut swaps = EXTENSIONS.iter().map(|&(cuda, hip)| if target == Vendor::Hip { (cuda, hip) } else { (hip, cuda) });
    swaps.find(|(old, _)| name.len() > old.len() && name[name.len() - old.len()..].eq_ignore_ascii_case(old.as_bytes()))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuildSystem {
    CMake,
    Make,
    Shell,
    Setuptools,
    /// CMake's presets are only read, for the paths in them.
    Presets,
    /// gpuport doesn't rewrite the files of this build system.
    Other,
}

impl BuildSystem {
    pub fn of(path: &Path) -> Option<BuildSystem> {
        let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
        let name = name.strip_suffix(".in").unwrap_or(&name);
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        Some(match (stem, extension) {
            ("cmakelists", "txt") | (_, "cmake") => BuildSystem::CMake,
            ("cmakepresets", "json") => BuildSystem::Presets,
            ("setup", "py") => BuildSystem::Setuptools,
            ("configure", "ac")
            | ("meson", "build")
            | ("build", "rs" | "bazel")
            | ("sconstruct", "")
            | ("xmake", "lua") => BuildSystem::Other,
            (_, "sh" | "bash") | ("configure", "") => BuildSystem::Shell,
            (_, "md" | "txt" | "orig" | "bak" | "py") => return None,
            (_, "mk" | "mak" | "make") | ("make", "inc" | "config" | "defs" | "def" | "rules") | ("gnumakefile", _) => {
                BuildSystem::Make
            }
            _ if stem.starts_with("makefile") => BuildSystem::Make,
            _ => return None,
        })
    }
}
