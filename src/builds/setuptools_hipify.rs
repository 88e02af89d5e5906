//! PyTorch's hipify would rewrite converted sources again, and break some. So it is off for the calls that build those.

use crate::builds::common::Porter;
use bstr::ByteSlice;
use tree_sitter::Node;

const WRAPPER: &str = "without_hipify";

/// The patch lasts for one call, since the process may go on to build other projects' CUDA.
const DEFINITION: &str = "\
from unittest import mock

# The sources are HIP already, so PyTorch must not rewrite them.
without_hipify = mock.patch(
    \"torch.utils.hipify.hipify_python.hipify\",
    lambda extra_files, **_: {path: mock.Mock(hipified_path=path) for path in extra_files},
)

";

/// `nodes` are all of the script's, each with its parent.
pub fn add(porter: &mut Porter, nodes: &[(Node, Node)]) {
    let text = porter.text;
    let builds = |function: &Node| {
        let name = &text[function.byte_range()];
        let is_imported =
            |name| text.lines().any(|it| it.contains_str("cpp_extension import") && it.contains_str(name));
        name.ends_with(b"CUDAExtension")
            || name.ends_with(b"cpp_extension.load")
            || name == b"load" && is_imported(name)
    };
    let functions = nodes.iter().filter_map(|(node, _)| node.child_by_field_name("function")).filter(builds);
    let functions =
        Vec::from_iter(functions.filter(|_| porter.options.goal.has_helpers && !text.contains_str(WRAPPER)));
    if let Some(first) = functions.iter().filter_map(super::setuptools_flags::statement_start).min() {
        porter.insert(first, DEFINITION);
    }
    for function in functions {
        porter.insert(function.start_byte(), &format!("{WRAPPER}("));
        porter.insert(function.end_byte(), ")");
    }
}

pub fn remove(porter: &mut Porter) {
    let (text, definition) = (porter.text, DEFINITION.replace('\n', porter.newline));
    let Some(start) = text.find(&definition) else { return };
    porter.erased.push(start..start + definition.len());
    for at in text.find_iter(&format!("{WRAPPER}(")) {
        let Some(length) = text[at..].find_byte(b')') else { continue };
        porter.erased.extend([at..at + WRAPPER.len() + 1, at + length..at + length + 1]);
    }
}
