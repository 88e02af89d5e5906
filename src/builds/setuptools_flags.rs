//! A PyTorch extension's kernels get the flags that keep nvcc's meaning.

use crate::base::Severity;
use crate::base::general_lints::BUILD_STEP;
use crate::builds::common::Porter;
use crate::builds::common::flags::{KERNEL_FLAGS_COMMENT as COMMENT, KERNEL_FLAGS_VARIABLE as VARIABLE, kernel_flags};
use crate::table::names::KERNEL_FLAGS;
use bstr::ByteSlice;
use tree_sitter::Node;

fn definition() -> String {
    let flags = String::from_iter(KERNEL_FLAGS.spellings.iter().map(|flag| format!("    {flag:?},\n")));
    format!("{COMMENT}\n{VARIABLE} = [\n{flags}]\n\n")
}

/// `nodes` are all of the script's, each with its parent.
pub fn add(porter: &mut Porter, nodes: &[(Node, Node)]) {
    let text = porter.text;
    let field = |node: Node, name: &str| node.child_by_field_name(name).map_or(&[][..], |it| &text[it.byte_range()]);
    if text.contains_str(VARIABLE) {
        return;
    }
    let is_for_kernels = |node: &Node| match node.kind() {
        "pair" => matches!(field(*node, "key"), b"'nvcc'" | b"\"nvcc\""),
        "keyword_argument" => field(*node, "name") == b"extra_cuda_cflags",
        _ => false,
    };
    let all = || nodes.iter().map(|(node, _)| *node);
    let mut uses = Vec::from_iter(all().filter(is_for_kernels).filter_map(|it| it.child_by_field_name("value")));
    let has_dictionary = uses.iter().any(|value| value.parent().is_some_and(|it| it.kind() == "pair"));
    for value in &uses {
        let is_primary = matches!(value.kind(), "list" | "identifier" | "call" | "attribute" | "binary_operator");
        let (open, close) = if is_primary { ("", "") } else { ("list(", ")") };
        porter.insert(value.start_byte(), open);
        porter.insert(value.end_byte(), &format!("{close} + {VARIABLE}"));
    }
    for call in all().filter(|node| node.kind() == "call") {
        let (keyword, value) = match field(call, "function").rsplit_str(".").next() {
            Some(b"CUDAExtension") => ("extra_compile_args", format!("{{\"cxx\": [], \"nvcc\": {VARIABLE}}}")),
            Some(b"load" | b"load_inline") if field(call, "arguments").contains_str("sources") => {
                ("extra_cuda_cflags", VARIABLE.into())
            }
            _ => continue,
        };
        let Some(list) = call.child_by_field_name("arguments") else { continue };
        let arguments = Vec::from_iter(list.named_children(&mut list.walk()).filter(|it| it.kind() != "comment"));
        let given =
            arguments.iter().find(|it| field(**it, "name") == keyword.as_bytes() || it.kind() == "dictionary_splat");
        match (given, arguments.last()) {
            (None, Some(last)) => {
                porter.insert(last.end_byte(), &format!(", {keyword}={value}"));
                uses.push(call);
            }
            (Some(given), _)
                if !is_for_kernels(given) && (!has_dictionary || field(*given, "value").starts_with(b"[")) =>
            {
                let message = "gpuport finds no list of the kernels' flags here".into();
                let finding = porter.report(&BUILD_STEP, given.byte_range(), message);
                finding.severity = Severity::Warning;
                finding.help = format!("give the key \"nvcc\" of a dictionary these too: `{}`", kernel_flags());
            }
            _ => {}
        }
    }

    if let Some(first) = uses.iter().filter_map(statement_start).min() {
        porter.insert(first, &definition());
    }
}

/// The statement is the one at the top level of the script that holds the node.
pub fn statement_start(node: &Node) -> Option<usize> {
    std::iter::successors(Some(*node), Node::parent).filter(|it| it.parent().is_some()).last().map(|it| it.start_byte())
}

/// Only what `add` wrote is taken back. Flags that were edited since are translated like any others.
pub fn remove(porter: &mut Porter) {
    let (text, definition) = (porter.text, definition().replace('\n', porter.newline));
    if !text.contains_str(&definition) {
        return;
    }
    let added = [
        format!(" + {VARIABLE}"),
        format!(", extra_compile_args={{\"cxx\": [], \"nvcc\": {VARIABLE}}}"),
        format!(", extra_cuda_cflags={VARIABLE}"),
        definition,
    ];
    for part in added {
        porter.erased.extend(text.find_iter(&part).map(|at| at..at + part.len()));
    }
}
