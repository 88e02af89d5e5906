//! This module recognises the scripts that have PyTorch build kernels, and what they ask it about CUDA.

use super::common::{Grammar, Porter};
use crate::base::Severity;
use crate::base::general_lints::BUILD_STEP;
use crate::table::names::PYTORCH_ROCM_MARKS;
use bstr::ByteSlice;
use std::ops::Range;

const QUESTIONS: [&str; 3] = ["CUDA_HOME", "version.cuda", "get_device_capability"];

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

/// The result is the first place where a script asks something that only the toolkit makes PyTorch answer as for CUDA.
pub fn question(text: &[u8]) -> Option<Range<usize>> {
    let is_asked = builds_extension(text) && !knows_rocm(text) && QUESTIONS.iter().any(|name| text.contains_str(name));
    let tree = is_asked.then(|| Grammar::Python.parse(text))??;
    let question = |&(node, parent): &(tree_sitter::Node, tree_sitter::Node)| {
        let code = &text[node.byte_range()];
        let name = QUESTIONS.into_iter().find(|name| code.ends_with(name.as_bytes()))?;
        let is_assigned = parent.kind() == "assignment" && parent.start_byte() == node.start_byte();
        let is_question = match (node.kind(), parent.kind()) {
            ("attribute", _) => !is_assigned && (code.starts_with(b"torch") || code.contains_str("cpp_extension")),
            ("dotted_name", "import_from_statement") => code == name.as_bytes() && text.find_iter(name).count() > 1,
            _ => false,
        };
        is_question.then(|| node.byte_range())
    };
    Grammar::nodes(&tree).iter().find_map(question)
}
