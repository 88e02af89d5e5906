//! A header's style is the kind of names that the code is written in.

use crate::base::Vendor;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Style {
    /// The code is written in CUDA's names
    Cuda,
    /// The code is written in HIP's names
    Hip,
    /// Neutral names that start with --prefix
    Prefix,
    /// Aliases and inline functions in --namespace, with no macros
    Namespace,
    /// A struct for each vendor, of types, constants and static functions
    Traits,
}

impl Style {
    /// The header follows this vendor's names and signatures.
    pub fn model(self) -> Vendor {
        if self == Style::Hip { Vendor::Hip } else { Vendor::Cuda }
    }

    pub fn is_neutral(self) -> bool {
        !matches!(self, Style::Cuda | Style::Hip)
    }

    pub(super) fn has_macros(self) -> bool {
        !matches!(self, Style::Namespace | Style::Traits)
    }
}
