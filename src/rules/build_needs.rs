//! What a converted file asks of its build.

use crate::base::Vendor;
use crate::base::language::Language;
use crate::model::Pass;
use crate::table::{Kind, Row};

/// Runs after the rewrites, when the support headers are known.
pub fn note(pass: &mut Pass) {
    let (source, target) = (pass.source, pass.options.target);
    let has_templates = source.header_names().any(|at| {
        let path = source.header_path(at);
        (path.starts_with(b"cub/") || path.starts_with(b"thrust/")) && pass.unit.is_active(at)
    });
    pass.build.standard = match target {
        Vendor::Hip if has_templates => 17,
        _ if !pass.support.is_empty() => 14,
        _ => 0,
    };
    pass.build.has_kernels_in_cpp =
        target == Vendor::Cuda && pass.unit.language == Language::Cpp && pass.context.sees_device_code;
}

/// NVTX is headers alone, and HIP's runtime holds its driver API. Their counterparts are libraries to link.
pub fn note_library(pass: &mut Pass, at: usize, row: &Row) {
    if row.kind != Kind::Function || row.to.is_none() || !pass.unit.is_active(at) {
        return;
    }
    let needs_driver = row.to_header.as_deref() == Some("cuda.h")
        || row.support.as_deref() == Some("context") && pass.options.target == Vendor::Cuda;
    pass.build.libraries.extend(if needs_driver {
        Some("cuda")
    } else {
        row.name.starts_with("nvtx").then_some("roctx64")
    });
}
