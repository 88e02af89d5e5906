//! Inline assembly, and the compilers' own builtins.

use super::Rule;
use crate::analysis::Pass;
use crate::syntax::{Source, TokenKind, Tokens};
use crate::{Severity, Vendor};
use bstr::ByteSlice;

pub static INLINE_ASSEMBLY: Rule = Rule {
    name: "inline-assembly",
    severity: Severity::Error,
    help: "write it in C++ for the target, and keep this version under a test of the vendor's macro",
    explanation: "PTX runs on NVIDIA's GPUs only, and AMD's assembly and `__builtin_amdgcn` functions on AMD's only. \
        An empty statement, as in a compiler barrier, and assembly for the host are portable.",
    example: Some((Vendor::Hip, "__device__ void read(unsigned r) { asm(\"mov.u32 %0, %%envreg3;\" : \"=r\"(r)); }")),
};

/// The tokens between the parentheses of an `asm` statement.
pub fn operands(source: &Source, keyword: usize) -> Option<Tokens> {
    let open = (keyword + 1..keyword + 4).find(|&at| !source.is_word(at)).filter(|&at| source.is(at, b'('))?;
    Some(open + 1..source.closer(open)?)
}

pub fn convert(pass: &mut Pass, keyword: usize) {
    let source = pass.source;
    let Some(inside) = operands(source, keyword) else { return };
    let template = inside.take_while(|&at| !source.is(at, b':') && source.kind(at) != TokenKind::Scope);
    let strings = template
        .filter(|&at| source.kind(at) == TokenKind::String)
        .map(|at| source.spelling(at).trim_with(|c| c == '"'));
    let text = strings.collect::<Vec<_>>().concat().replace("\\n", " ").replace("\\t", " ");
    let words =
        || text.split(|byte| b" ;{}(),".contains(byte)).filter(|word| word.first().is_some_and(u8::is_ascii_lowercase));
    let found = match pass.options.source() {
        Vendor::Cuda => words().find(|word| is_ptx(word)),
        Vendor::Hip => words().find(|word| {
            ["s_", "v_", "ds_", "buffer_", "global_", "flat_"].iter().any(|start| word.starts_with(start.as_bytes()))
        }),
    };
    if let Some(instruction) = found {
        let message = format!("`{}` is assembly that {} can't run", instruction.as_bstr(), pass.options.target);
        pass.report(&INLINE_ASSEMBLY, keyword, message);
    }
}

/// PTX joins an instruction's modifiers with dots. Some host architectures do too, with other words.
pub fn is_ptx(word: &[u8]) -> bool {
    let mut parts = word.split_str(".");
    let (name, mut modifiers) = (parts.next().unwrap_or_default(), parts.peekable());
    let is_type = |part: &[u8]| matches!(part, [b'b' | b's' | b'u' | b'f', b'1' | b'3' | b'6' | b'8', ..] | b"pred");
    let stands_alone = [
        "exit",
        "trap",
        "brkpt",
        "bar",
        "barrier",
        "membar",
        "fence",
        "prefetch",
        "prefetchu",
        "cp",
        "ld",
        "st",
        "mbarrier",
        "wgmma",
        "tcgen05",
        "griddepcontrol",
        "setmaxnreg",
        "pmevent",
        "discard",
        "applypriority",
    ];
    let is_known = stands_alone.iter().any(|known| known.as_bytes() == name);
    is_known && (modifiers.peek().is_some() || matches!(name, b"exit" | b"trap" | b"brkpt"))
        || !name.starts_with(b"v") && modifiers.any(is_type)
        || name.starts_with(b"v") && word.contains_str("32.")
        || word.starts_with(b"vote.")
}

pub fn is_builtin(word: &[u8], vendor: Vendor) -> bool {
    let prefixes: &[&str] = if vendor == Vendor::Cuda {
        &["__nvvm_"]
    } else {
        &["__builtin_amdgcn_", "__ockl_", "__ocml_", "__llvm_amdgcn_"]
    };
    word.starts_with(b"__") && prefixes.iter().any(|prefix| word.starts_with(prefix.as_bytes()))
}

pub fn check_builtins(pass: &mut Pass) {
    let (source, unit) = (pass.source, pass.unit);
    for &at in unit.builtins.iter().filter(|&&at| !source.directive_at(at).is_some_and(|line| line.is_condition())) {
        let message = format!("`{}` is a builtin that {} lacks", source.shown(at), pass.options.target);
        pass.report(&INLINE_ASSEMBLY, at, message);
    }
}
