//! These facts about GPUs, compilers and libraries come from `mappings/facts/`.

use super::names::Names;
use super::schema::{CUDA_VERSIONS, ROCM_VERSIONS};
use super::support::{self, SupportHeader};
use crate::base::Vendor;

include!(concat!(env!("OUT_DIR"), "/facts.rs"));

pub struct GpuFamily {
    pub vendor: Vendor,
    pub names: Names,
    /// A warp or wavefront has at most this many lanes.
    pub lanes: i64,
    /// A block has this many bytes without asking for more.
    pub shared_memory: i64,
    pub has_textures: bool,
    /// Only the matrix cores that the support headers use count.
    pub has_matrix_cores: bool,
}

pub struct Construct {
    pub name: &'static str,
    pub marks: Names,
    pub help: &'static str,
}

/// AMD's counterparts of these functions refuse these values of a parameter.
pub struct RefusedArgument {
    pub functions: Names,
    /// CUDA's headers give the parameter these names.
    pub parameters: Names,
    pub values: Names,
    pub help: &'static str,
}

/// `mappings/facts/call_headers.toml` describes the fields.
pub struct CallHeader {
    pub vendor: Vendor,
    pub functions: Names,
    pub support: SupportHeader,
    pub what: &'static str,
    pub types: Names,
    pub except: Names,
    pub after: Names,
    pub is_for_kernels: bool,
    pub is_precaution: bool,
    pub yields_to_project: bool,
}

/// A message that has all the marks, and one of the names if there are any, is repaired with the support header.
pub struct RepairHeader {
    pub vendor: Vendor,
    pub marks: Names,
    pub names: Names,
    pub support: SupportHeader,
}

/// Where PyTorch's headers have defined the macro, an extension counts on this header of CUDA's.
pub struct TorchLibrary {
    pub header: &'static str,
    pub counterparts_macro: &'static str,
}

/// A link that lacks a symbol with this start gets the library.
pub struct RepairLibrary {
    pub symbol: &'static str,
    pub flag: &'static str,
}

/// A file with the extension and the mark has GPU code that gpuport doesn't port.
pub struct UnportedFile {
    pub extension: &'static str,
    pub mark: &'static str,
}

pub struct CompilerError {
    pub mark: &'static str,

    pub help: &'static str,
}

/// A build is for this GPU if the user names none.
pub struct DefaultGpu {
    pub vendor: Vendor,
    pub name: &'static str,
}

pub struct ArchLevel {
    pub number: i64,
}

/// These macros tell which vendor is compiling.
pub struct VendorMacro {
    pub vendor: Vendor,
    pub sign: Sign,
    pub names: Names,
}

/// A sign is what a macro says about the vendor.
#[derive(Clone, Copy, PartialEq)]
pub enum Sign {
    /// The vendor's compiler always defines it, and conversion renames it.
    Compiler,
    /// Only one pass or mode of the vendor's compiler defines it, or it holds a version.
    Partial,
    /// It means the vendor's hardware, so it is never renamed.
    Platform,
    /// It means some of the vendor's hardware.
    Hardware,
    /// It is a project's own switch, like `USE_CUDA`. With no rival, it only means "use the GPU".
    Switch,
}

/// This class of CUB's takes a warp's width, whose default in hipCUB is the wavefront's.
pub struct WarpClass {
    pub name: &'static str,
    /// This many template arguments come before the width.
    pub leading: usize,
    /// The last of those arguments has this default.
    pub last_default: &'static str,
}

/// This header comes with other headers of one vendor, and not with those of the other.
pub struct ImplicitHeader {
    pub name: &'static str,
    pub comes_with: Names,
    pub lost_to_hip: Loss,
    pub lost_to_cuda: Loss,
}

/// A conversion loses an implicit header in these files.
#[derive(Clone, Copy)]
pub enum Loss {
    Everywhere,
    /// The GPU compiler brings it to its own sources.
    HostUnits,
    /// C++ gets it from the runtime's header.
    C,
    /// It came with CUB, Thrust or the cooperative groups.
    Templates,
    /// It came to plain C++ with cuSPARSE or cuSOLVER.
    HostLibraries,
}

impl ImplicitHeader {
    pub fn is_of_library(&self) -> bool {
        self.name.contains('/')
    }
}

/// The vendors put these prefixes before otherwise equal names.
pub struct NamePrefix {
    pub cuda: &'static str,
    pub hip: &'static str,
}

/// CUDA's names start with `cuda`, and `neutral` stands for that after a neutral prefix.
pub struct NeutralStart {
    pub cuda: &'static str,
    pub neutral: &'static str,
}

/// These two variables or properties of CMake's mean the same.
pub struct CmakeName {
    pub cuda: &'static str,
    pub hip: &'static str,
}

/// The hash is that of a support file as the first release wrote it.
pub struct UnstampedSupport {
    pub name: &'static str,
    pub hash: &'static str,
}

impl Vendor {
    pub(crate) fn default_arch(self) -> &'static str {
        DEFAULT_GPU.iter().find(|gpu| gpu.vendor == self).expect("each vendor has one").name
    }

    pub(crate) fn family_of(self, gpu: &str) -> Option<&'static GpuFamily> {
        GPU_FAMILY.iter().find(|family| family.vendor == self && family.names.has(gpu))
    }

    pub(crate) fn default_family(self) -> &'static GpuFamily {
        self.family_of(self.default_arch()).expect("the default has one")
    }

    pub(crate) fn versions(self) -> [&'static str; 2] {
        self.pick(CUDA_VERSIONS, ROCM_VERSIONS)
    }

    /// This finds the supported version that a user means by `7`, `7.2` or `7.2.4`.
    pub(crate) fn parse_version(self, text: &str) -> Result<String, String> {
        let agrees = |known: &&str| known.split('.').zip(text.split('.')).all(|(known, given)| known == given);
        let found = self.versions().into_iter().find(agrees).map(String::from);
        found.ok_or_else(|| format!("gpuport knows {} {}", self.sdk(), self.versions().join(" and ")))
    }
}
