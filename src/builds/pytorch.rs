//! A Python script may ask PyTorch about CUDA. A ROCm build of PyTorch answers None, so the toolkit answers instead.

use super::common::{Grammar, Porter};
use crate::base::Severity;
use crate::base::general_lints::BUILD_STEP;
use crate::table::names::PYTORCH_ROCM_MARKS;
use bstr::ByteSlice;
use std::ops::Range;

/// Each question comes with the variable of `gpuport/with-hip` that answers it.
const QUESTIONS: [(&str, &str); 2] = [("CUDA_HOME", "GPUPORT_TOOLKIT"), ("version.cuda", "GPUPORT_CUDA_VERSION")];

pub fn builds_extension(text: &[u8]) -> bool {
    text.contains_str("CUDAExtension")
        || text.contains_str("extra_cuda_cflags")
        || text.contains_str("cpp_extension")
            && (text.contains_str("load") && text.contains_str("cu"))
            && [".cu", "cuda_"].iter().any(|mark| text.contains_str(mark))
}

/// Support headers are included by relative path, which a copy of a source elsewhere can't follow.
pub fn check_copies(porter: &mut Porter) {
    const COPY: &str = "shutil.copy";
    let loads_copies = porter.options.writes_support() && porter.text.contains_str("cpp_extension.load");
    if let Some(at) = porter.text.find(COPY).filter(|_| loads_copies) {
        let message = "a copy of a source won't find the support headers that it includes".into();
        let finding = porter.report(&BUILD_STEP, at..at + COPY.len(), message);
        finding.severity = Severity::Warning;
        finding.help =
            "add the folder of the originals to `extra_include_paths`, or convert with `--support inline`".into();
    }
}

/// A script that asks which build of PyTorch it has already chooses its flags.
pub fn knows_rocm(text: &[u8]) -> bool {
    PYTORCH_ROCM_MARKS.spellings.iter().any(|mark| text.contains_str(mark))
}

/// Each span needs an answer, and comes with the variable for it. For an imported name, the span is the whole import.
pub fn questions(text: &[u8]) -> Vec<(Range<usize>, &'static str)> {
    let is_asked =
        builds_extension(text) && !knows_rocm(text) && QUESTIONS.iter().any(|(name, _)| text.contains_str(name));
    let Some(tree) = is_asked.then(|| Grammar::Python.parse(text)).flatten() else { return Vec::new() };
    let question = |&(node, parent): &(tree_sitter::Node, tree_sitter::Node)| {
        let code = &text[node.byte_range()];
        let (name, variable) = QUESTIONS.into_iter().find(|(name, _)| code.ends_with(name.as_bytes()))?;
        let is_assigned = parent.kind() == "assignment" && parent.start_byte() == node.start_byte();
        match (node.kind(), parent.kind()) {
            ("attribute", _) if !is_assigned && (code.starts_with(b"torch") || code.contains_str("cpp_extension")) => {
                Some((node.byte_range(), variable))
            }
            ("dotted_name", "import_from_statement") if code == name.as_bytes() && text.find_iter(name).count() > 1 => {
                Some((parent.byte_range(), variable))
            }
            _ => None,
        }
    };
    Grammar::nodes(&tree).iter().filter_map(question).collect()
}

pub fn redirect(porter: &mut Porter) {
    let text = porter.text;
    for (span, variable) in questions(text).into_iter().filter(|(_, variable)| !text.contains_str(variable)) {
        let has_os = text[..span.start].lines().any(|line| line.trim_end() == b"import os");
        let answer = format!("{}.getenv(\"{variable}\")", if has_os { "os" } else { "__import__(\"os\")" });
        if text[span.clone()].starts_with(b"from") {
            let indentation = text[..span.start].rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
            let indentation = if indentation.trim_ascii().is_empty() { indentation.as_bstr() } else { "".into() };
            let rest = super::common::words::line_at(text, span.end).trim_ascii_end().len();
            porter.insert(span.end + rest, &format!("\n{indentation}CUDA_HOME = CUDA_HOME or {answer}"));
        } else {
            porter.insert(span.start, "(");
            porter.insert(span.end, &format!(" or {answer})"));
        }
    }
}
