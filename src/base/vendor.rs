//! A port goes from one vendor to the other.

use std::fmt;

/// A GPU programming interface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, clap::ValueEnum, serde::Deserialize, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Vendor {
    /// NVIDIA's CUDA
    Cuda,
    /// AMD's HIP
    Hip,
}

impl Vendor {
    /// The name, such as `gfx942` or `sm_90`, is that of one of this vendor's GPUs.
    pub fn has_gpu(self, name: &str) -> bool {
        name.starts_with("gfx") == (self == Vendor::Hip)
    }

    pub(crate) const BOTH: [Vendor; 2] = [Vendor::Cuda, Vendor::Hip];

    pub(crate) fn pick<T>(self, cuda: T, hip: T) -> T {
        match self {
            Vendor::Cuda => cuda,
            Vendor::Hip => hip,
        }
    }

    pub(crate) fn other(self) -> Vendor {
        self.pick(Vendor::Hip, Vendor::Cuda)
    }

    /// The key is the spelling on the command line and in files.
    pub(crate) fn key(self) -> &'static str {
        self.pick("cuda", "hip")
    }

    /// Version numbers refer to this SDK.
    pub(crate) fn sdk(self) -> &'static str {
        self.pick("CUDA", "ROCm")
    }

    pub(crate) fn compiler(self) -> &'static str {
        self.pick("nvcc", "hipcc")
    }

    pub(crate) fn runtime_header(self) -> &'static str {
        self.pick("cuda_runtime.h", "hip/hip_runtime.h")
    }

    /// This header has the part of the runtime that host code needs.
    pub(crate) fn runtime_api_header(self) -> &'static str {
        self.pick("cuda_runtime_api.h", "hip/hip_runtime_api.h")
    }
}

impl fmt::Display for Vendor {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.pick("CUDA", "HIP"))
    }
}

/// The name of a GPU architecture is checked because it goes into build files as it is.
pub fn parse_arch(text: &str) -> Result<String, String> {
    let rest = text
        .strip_prefix("gfx")
        .or(text.strip_prefix("sm_"))
        .filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let is_valid = rest.is_some_and(|rest| rest.chars().all(|c| c.is_ascii_alphanumeric() || ":+-".contains(c)));
    if is_valid { Ok(text.into()) } else { Err("name a GPU like gfx942 or sm_90".into()) }
}
