//! A PyTorch extension's script keeps its shape, since `CUDAExtension` and the key `nvcc` serve ROCm too.

use super::{pytorch, setuptools_flags, setuptools_hipify};
use crate::base::general_lints::BUILD_STEP;
use crate::base::{Severity, Vendor, is_identifier_byte};
use crate::builds::common::flags::{Arch, List, TABLE};
use crate::builds::common::words::Word;
use crate::builds::common::{Grammar, Porter};
use bstr::ByteSlice;
use std::ops::Range;
use tree_sitter::Node;

pub fn port(porter: &mut Porter) {
    let text = porter.text;
    let is_ours = pytorch::builds_extension(text) && !pytorch::knows_rocm(text);
    let Some(tree) = is_ours.then(|| Grammar::Python.parse(text)).flatten() else { return };
    if let Some(span) = pytorch::question(text).filter(|_| porter.options.goal.target == Vendor::Hip) {
        let finding = porter.report(&BUILD_STEP, span, "a ROCm build of PyTorch answers this for ROCm".into());
        (finding.severity, finding.help) =
            (Severity::Warning, "build with the tree's other files, or undo and convert with --to both".into());
    }
    let nodes = Grammar::nodes(&tree);
    porter.comments = Grammar::comments(&nodes);
    if porter.options.goal.target == Vendor::Cuda {
        setuptools_flags::remove(porter);
        setuptools_hipify::remove(porter);
    }
    let strings = Vec::from_iter(
        nodes.iter().filter(|(node, _)| node.kind() == "string").map(|&(node, parent)| Flag { node, parent }),
    );
    let are_neighbours = |left: &Flag, right: &Flag| {
        let between = left.node.end_byte()..right.node.start_byte();
        let between = porter.without_comments(between);
        let is_next_call = || {
            between
                .trim_start_with(|c| c == ')' || c.is_whitespace())
                .strip_suffix(b".append(")
                .is_some_and(|list| list.iter().all(|&byte| is_identifier_byte(byte)))
        };
        left.parent == right.parent && left.is_listed() && between.trim_ascii() == b","
            || left.appender(text).and(right.appender(text)).is_some() && is_next_call()
    };
    for run in Vec::from_iter(strings.chunk_by(are_neighbours)) {
        port_run(porter, run);
    }
    if porter.options.goal.target == Vendor::Hip {
        setuptools_flags::add(porter, &nodes);
        setuptools_hipify::add(porter, &nodes);
    }
}

struct Flag<'a> {
    node: Node<'a>,
    parent: Node<'a>,
}

impl Flag<'_> {
    fn is_listed(&self) -> bool {
        self.parent.kind() == "list" || self.parent.kind() == "tuple" && self.parent.named_child_count() > 2
    }

    /// The range leaves out the quotes.
    fn contents(&self) -> Range<usize> {
        let [start, end] = [0, self.node.child_count().saturating_sub(1)]
            .map(|index| self.node.child(index as _).unwrap_or(self.node));
        start.end_byte()..end.start_byte().max(start.end_byte())
    }

    /// The result is the span of `append`, if the string is its only argument.
    fn appender(&self, text: &[u8]) -> Option<Range<usize>> {
        let start = self.parent.start_byte();
        let is_appended = self.parent.kind() == "argument_list"
            && self.parent.named_child_count() == 1
            && text[..start].ends_with(b".append");
        is_appended.then(|| start - "append".len()..start)
    }
}

fn port_run(porter: &mut Porter, run: &[Flag]) {
    let (text, start) = (porter.text, run[0].node.start_byte());
    let words = Vec::from_iter(run.iter().map(|flag| Word::new(text, flag.contents())));
    let lead = text[start.saturating_sub(60)..start].to_ascii_lowercase();
    let is_for_compiler = lead.rfind("nvcc").max(lead.rfind("cuda_cflags")) > lead.rfind("cxx").max(lead.rfind("]"));
    let (first_edit, first_finding) = (porter.edits.len(), porter.findings.len());
    let arch = Arch::Drop("PyTorch names the GPUs, from PYTORCH_ROCM_ARCH or TORCH_CUDA_ARCH_LIST");
    porter.port_flags(&words, List { is_for_compiler, separator: "\0", arch });
    let edits = porter.edits.split_off(first_edit);
    for edit in edits {
        let holder =
            |offset: usize| &run[run.partition_point(|flag| flag.node.end_byte() <= offset).min(run.len() - 1)];
        let (first, last) = (holder(edit.span.start), holder(edit.span.end.saturating_sub(1).max(edit.span.start)));
        if !write(porter, first, last, edit.span, &edit.text) {
            porter.findings.truncate(first_finding);
            let message =
                format!("this flag must change for {}, and an expression makes it", porter.options.goal.target);
            porter
                .report(&BUILD_STEP, first.node.byte_range(), message)
                .help(Some("leave it out, or change it, under a test of `torch.version.hip`"));
        }
    }
    // For ROCm, PyTorch would put HIP in the place of CUDA in a word that starts with a dash.
    for (flag, word) in run.iter().zip(&words).filter(|_| is_for_compiler && porter.options.goal.target == Vendor::Hip)
    {
        let code = &text[word.span.clone()];
        if code.starts_with(b"-D") && code.contains_str("CUDA") && !code.starts_with(b"-D__") {
            write(porter, flag, flag, word.span.start..word.span.start + 2, b"-D\0");
        }
    }
    if text[start.saturating_sub(30)..start].contains_str("libraries") {
        for word in &words {
            if let Some(library) = TABLE.library(porter.options.goal.source(), word.text) {
                let name = if porter.options.goal.target == Vendor::Hip { &library.hip } else { &library.cuda[0] };
                porter.edit(word.span.clone(), name);
            }
        }
    }
}

/// `flags`, which has NULs between its flags, replaces some bytes from one string to another. The result is false if
/// the code around them can't take that number of flags.
fn write(porter: &mut Porter, first: &Flag, last: &Flag, span: Range<usize>, flags: &[u8]) -> bool {
    let (text, whole) = (porter.text, first.node.start_byte()..last.node.end_byte());
    let (opening, closing) =
        (&text[last.node.start_byte()..last.contents().start], &text[last.contents().end..whole.end]);
    let is_one = !flags.is_empty() && !flags.contains(&0);
    match first.appender(text) {
        // A flag and its value are appended in separate calls.
        Some(append) if first.node != last.node => {
            porter.edit(append.start..last.parent.end_byte(), format!("extend([{}])", quoted(flags)));
            return true;
        }
        _ if is_one || first.is_listed() => {}
        Some(append) => {
            porter.edit(append, "extend");
            porter.edit(whole.start..whole.start, "[");
            porter.edit(whole.end..whole.end, "]");
        }
        None if flags.is_empty() && first.parent.kind() == "list_comprehension" => {
            porter.edit(first.parent.start_byte() + 1..first.parent.end_byte() - 1, "");
            return true;
        }
        None => return false,
    }
    if flags.is_empty() {
        // A flag that goes takes its quotes and its comma along.
        let rest = &text[whole.end..];
        let comma = rest.iter().position(|byte| !byte.is_ascii_whitespace()).filter(|&at| rest[at] == b',');
        let trailing = comma.map_or(0, |at| at + 1 + rest[at + 1..].iter().take_while(|&&byte| byte == b' ').count());
        porter.edit(whole.start..whole.end + trailing, "");
        return true;
    }
    let flags = flags.replace("\0", [closing, b", ", opening].concat());
    if first.node == last.node {
        porter.edit(span, flags);
    } else {
        porter.edit(whole, [opening, &flags, closing].concat());
    }
    true
}

fn quoted(flags: &[u8]) -> String {
    let each = flags.split(|&byte| byte == 0).filter(|flag| !flag.is_empty());
    Vec::from_iter(each.map(|flag| format!("{:?}", flag.as_bstr()))).join(", ")
}
