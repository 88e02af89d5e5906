//! `setup.py` of a PyTorch extension. `CUDAExtension` and the key `nvcc` serve ROCm too, so only flags change.

use crate::builds::common::Porter;
use crate::builds::common::flags::{Arch, List};
use crate::builds::common::words::Word;
use bstr::ByteSlice;
use regex::bytes::Regex;
use std::sync::LazyLock;

/// A comment, a string or a list's opening bracket.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?s-u)#[^\n]*|""".*?"""|'''.*?'''|f?"(?:\\.|[^"\\\n])*"|f?'(?:\\.|[^'\\\n])*'"#).expect("it is valid")
});

pub fn port(porter: &mut Porter) {
    let text = porter.text;
    // A script that asks which build of PyTorch it has already chooses its flags.
    let is_dual = ["torch.version.hip", "ROCM_HOME", "IS_HIP_EXTENSION"].iter().any(|mark| text.contains_str(mark));
    if !text.contains_str("CUDAExtension") || is_dual {
        return;
    }
    let strings = Vec::from_iter(
        TOKEN.find_iter(text).filter(|found| !found.as_bytes().starts_with(b"#")).map(|found| found.range()),
    );
    let are_neighbours = |left: &std::ops::Range<usize>, right: &std::ops::Range<usize>| {
        text[left.end..right.start].trim_ascii() == b","
    };
    for run in strings.chunk_by(are_neighbours) {
        let words = Vec::from_iter(
            run.iter()
                .map(|span| Word::new(text, span.start + 1 + usize::from(text[span.start] == b'f')..span.end - 1)),
        );
        let lead = text[run[0].start.saturating_sub(60)..run[0].start].to_ascii_lowercase();
        let is_for_compiler = lead.rfind("nvcc") > lead.rfind("cxx").max(lead.rfind("]"));
        let quote = char::from(text[run[0].end - 1]);
        let (separator, first_edit) = (format!("{quote}, {quote}"), porter.edits.len());
        let arch = Arch::Drop("PyTorch names the GPUs, from PYTORCH_ROCM_ARCH or TORCH_CUDA_ARCH_LIST");
        porter.port_flags(&words, List { is_for_compiler, separator: &separator, arch });
        let (mut removed_to, edits) = (0, &mut porter.edits[first_edit..]);
        for edit in edits.iter_mut().filter(|edit| edit.text.is_empty()) {
            // A flag that goes takes its quotes and its comma along.
            let [Some(first), Some(last)] = [edit.span.start, edit.span.end - 1].map(|offset| {
                run.get(run.partition_point(|span| span.end <= offset)).filter(|span| span.contains(&offset))
            }) else {
                continue;
            };
            let rest = &text[last.end..];
            let is_argument = text[..first.start].trim_ascii_end().ends_with(b"append(");
            let trailing =
                if rest.starts_with(b",") { 1 + rest[1..].iter().take_while(|&&byte| byte == b' ').count() } else { 0 };
            edit.span = first.start.max(removed_to)..last.end + trailing;
            if is_argument {
                edit.span.start = text[..first.start].rfind("append(").unwrap_or(first.start);
                edit.text = b"extend([]".into();
            }
            removed_to = edit.span.end;
        }
        for word in &words {
            let is_listed = text[run[0].start.saturating_sub(30)..run[0].start].contains_str("libraries");
            if let Some(library) = crate::builds::common::flags::TABLE
                .library(porter.options.goal.source(), word.text)
                .filter(|_| is_listed)
            {
                porter.edit(
                    word.span.clone(),
                    if porter.options.goal.target == crate::base::Vendor::Hip {
                        &library.hip
                    } else {
                        &library.cuda[0]
                    },
                );
            }
        }
    }
}
