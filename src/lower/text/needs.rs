//! A converted file may need macros, libraries or a newer standard from its build.

use super::Draft;
use crate::base::{Language, Vendor};
use crate::rules::{Intent, Rewrite};
use crate::syntax::Include;
use crate::table::Kind;
use crate::table::names::TEMPLATE_LIBRARY_HEADERS;
use std::collections::BTreeSet;

#[derive(Clone, Default, PartialEq)]
pub struct BuildNeeds {
    /// These macros choose the target's branches.
    pub defines: BTreeSet<String>,
    /// The target needs these libraries for calls that needed none before.
    pub libraries: BTreeSet<&'static str>,
    /// A file named as plain C++ has device code.
    pub has_kernels_in_cpp: bool,
    /// The file has kernels that were written for nvcc, and that hipcc is to compile.
    pub has_cuda_kernels: bool,
    /// This is the oldest C++ standard that will do, such as 17.
    pub standard: u8,
}

impl Draft<'_> {
    /// NVTX is headers alone, and HIP's runtime holds its driver API. Their counterparts are libraries to link.
    pub fn note_library(&mut self, rewrite: &Rewrite) {
        let Intent::Rename(row) = rewrite.intent else { return };
        if row.kind != Kind::Function || row.to.is_none() || !self.model.file.is_active(rewrite.token.at) {
            return;
        }
        let needs_driver = row.to_header.as_deref() == Some("cuda.h")
            || row.support.as_deref() == Some("context") && self.model.goal.target == Vendor::Cuda;
        self.libraries.extend(if needs_driver {
            Some("cuda")
        } else {
            row.name.starts_with("nvtx").then_some("roctx64")
        });
    }

    pub fn build_needs(&self) -> BuildNeeds {
        let (file, target) = (self.model.file, self.model.goal.target);
        let has_templates =
            |include: Include| TEMPLATE_LIBRARY_HEADERS.has(include.path()) && file.is_active(include.name.at);
        BuildNeeds {
            defines: BTreeSet::new(),
            libraries: self.libraries.clone(),
            has_kernels_in_cpp: target == Vendor::Cuda
                && file.language == Language::Cpp
                && self.model.context.role.sees_device_code,
            has_cuda_kernels: target == Vendor::Hip && file.has_device_code(),
            standard: match target {
                Vendor::Hip if file.source.includes().any(has_templates) => 17,
                // nvcc can't read the library of a recent GCC as C++11.
                Vendor::Cuda if self.model.context.role.sees_any_sdk => 14,
                _ if !self.support.is_empty() => 14,
                _ => 0,
            },
        }
    }
}
