//! Inline assembly, and the compilers' own builtins.

use super::Rule;
use super::names::require_or_report;
use crate::base::Severity;
use crate::base::Vendor;
use crate::lower::options::Warp;
use crate::model::{Pass, Unit};
use crate::rules::ptx::{self, Translation};
use crate::syntax::{Source, TokenKind, Tokens};
use bstr::ByteSlice;
use std::collections::BTreeMap;

pub static INLINE_ASSEMBLY: Rule = Rule {
    name: "inline-assembly",
    severity: Severity::Error,
    help: "write it in C++ for the target, and keep this version under a test of the vendor's macro",
    explanation: "PTX runs on NVIDIA's GPUs only, and AMD's assembly and `__builtin_amdgcn` functions on AMD's only. \
        gpuport writes C++ for the PTX instructions that docs/kernels.md lists, and reports the others by name. \
        An empty statement, as in a compiler barrier, and assembly for the host are portable.",
    example: Some((Vendor::Hip, "__device__ void read(unsigned r) { asm(\"mov.u32 %0, %%envreg3;\" : \"=r\"(r)); }")),
};

/// The tokens between the parentheses of an `asm` statement.
pub fn operands(source: &Source, keyword: usize) -> Option<Tokens> {
    let open = (keyword + 1..keyword + 4).find(|&at| !source.is_word(at)).filter(|&at| source.is(at, b'('))?;
    Some(open + 1..source.closer(open)?)
}

/// The text of the string literals before the operands, and whether that is all: a macro may supply part.
fn template(source: &Source, tokens: Tokens) -> (String, bool) {
    let text = |at: usize| match source.spelling(at) {
        [b'"', inner @ .., b'"'] => {
            inner.replace("\\\r\n", "").replace("\\\n", "").replace("\\n", "\n").replace("\\t", " ").replace("\\r", " ")
        }
        raw => raw
            .split_once_str("(")
            .and_then(|(_, rest)| rest.rsplit_once_str(")"))
            .map_or(Vec::new(), |(inner, _)| inner.into()),
    };
    let strings = tokens.clone().filter(|&at| source.kind(at) == TokenKind::String);
    (strings.clone().flat_map(text).collect::<Vec<_>>().to_str_lossy().into(), strings.count() == tokens.len())
}

struct Statement {
    /// From `asm` to its closing parenthesis.
    tokens: Tokens,
    text: String,
    is_whole: bool,
    /// Each operand's expression, and whether it is written.
    operands: Vec<(Tokens, bool)>,
}

fn statement(source: &Source, keyword: usize) -> Option<Statement> {
    let inside = operands(source, keyword)?;
    let end = source
        .outer(inside.clone())
        .find(|&at| source.is(at, b':') || source.kind(at) == TokenKind::Scope)
        .unwrap_or(inside.end);
    let (text, is_whole) = template(source, inside.start..end);
    let opens = source.outer(end..inside.end).filter(|&at| source.is(at, b'('));
    let operand = |open: usize| {
        Some((open + 1..source.closer(open)?, matches!(source.spelling(open - 1), [b'"', b'=' | b'+', ..])))
    };
    let is_plain =
        |at: usize| source.is_any(at, b"(,:") || matches!(source.kind(at), TokenKind::String | TokenKind::Scope);
    let is_whole = is_whole && source.outer(end..inside.end).all(is_plain) && !source.has_directive(&inside);
    Some(Statement {
        tokens: keyword..inside.end + 1,
        text,
        is_whole,
        operands: opens.map(operand).collect::<Option<_>>()?,
    })
}

/// The first instruction that is for the source vendor's GPUs.
fn gpu_instruction(text: &str, vendor: Vendor) -> Option<&str> {
    let is_amds =
        |word: &str| ["s_", "v_", "ds_", "buffer_", "global_", "flat_"].iter().any(|start| word.starts_with(start));
    let mut words = text
        .split([' ', '\t', '\n', ';', '{', '}', '(', ')', ','])
        .filter(|word| word.starts_with(|c: char| c.is_ascii_lowercase()));
    words.find(|word| if vendor == Vendor::Cuda { is_ptx(word.as_bytes()) } else { is_amds(word) })
}

pub fn is_keyword(word: &[u8]) -> bool {
    matches!(word, b"asm" | b"__asm" | b"__asm__")
}

/// The statements that the target would compile.
fn statements(unit: &Unit) -> impl Iterator<Item = Statement> {
    let source = &unit.source;
    let is_kept =
        |at: usize| source.parent(at).is_some_and(|open| source.spelling(open.wrapping_sub(1)) == b"GPUPORT_PTX");
    let keywords =
        unit.live_hits().map(|hit| hit.at).filter(move |&at| is_keyword(source.spelling(at)) && !is_kept(at));
    keywords.filter_map(|at| statement(source, at))
}

/// Whether every build for the target would meet assembly for the GPUs of `vendor`.
pub fn has_assembly_for(unit: &Unit, vendor: Vendor) -> bool {
    statements(unit).any(|statement| {
        unit.conditionals.is_unconditional(statement.tokens.start) && gpu_instruction(&statement.text, vendor).is_some()
    })
}

pub fn convert_all(pass: &mut Pass) {
    let (source, unit) = (pass.source, pass.unit);
    let mut translated = Vec::new();
    // By function: whether a later statement reads the carry flag that an earlier one set.
    let mut carries: BTreeMap<Option<usize>, bool> = BTreeMap::new();
    for statement in statements(unit) {
        let at = statement.tokens.start;
        let Some(first) = gpu_instruction(&statement.text, pass.options.source()) else { continue };
        let function = source.function_at(at).filter(|_| !source.in_directive(at));
        let obstacle = match translate(pass, &statement, first) {
            Ok(translation)
                if translation.inherits_carry && (function.is_none() || !carries.contains_key(&function)) =>
            {
                format!("`{first}` reads a carry flag that no earlier statement of this function sets")
            }
            Ok(translation) => {
                if translation.sets_carry || translation.inherits_carry {
                    *carries.entry(function).or_default() |= translation.inherits_carry;
                }
                translated.push((statement, translation, function));
                continue;
            }
            Err(obstacle) => obstacle,
        };
        pass.report(&INLINE_ASSEMBLY, at, obstacle);
    }
    translated.retain(|(statement, ..)| {
        unit.is_active(statement.tokens.start) && require_or_report(pass, "ptx", statement.tokens.start, "inline PTX")
    });
    for (&brace, _) in carries.iter().filter(|(_, is_shared)| **is_shared && !translated.is_empty()) {
        brace.into_iter().for_each(|brace| {
            pass.insert_after(brace, format!(" __attribute__((unused)) unsigned {} = 0;", ptx::CARRY))
        });
    }
    for (statement, translation, function) in translated {
        write(pass, &statement, translation, carries.get(&function) == Some(&true));
    }
}

fn translate(pass: &Pass, statement: &Statement, first: &str) -> Result<Translation, String> {
    let (source, target) = (pass.source, pass.options.target);
    let unknown = |name: &str| format!("`{name}` is assembly that gpuport can't write for {target}");
    let in_operands = || statement.operands.iter().flat_map(|(tokens, _)| pass.unit.hits_in(tokens.clone()));
    let is_hidden = |at: usize| {
        source.spelling(at).starts_with(b"operand") && source.spelling(at).last().is_some_and(u8::is_ascii_digit)
    };
    if target != Vendor::Hip {
        return Err(unknown(first));
    }
    if !statement.is_whole || !source.in_directive(statement.tokens.start) && !source.is(statement.tokens.end, b';') {
        return Err(format!("a macro supplies part of this statement with `{first}`"));
    }
    if in_operands().any(|hit| is_keyword(source.spelling(hit.at))) {
        return Err(format!("an operand of `{first}` has assembly of its own: put its value in a variable first"));
    }
    if in_operands().any(|hit| hit.is_renamed(source) && source.spelling(hit.at) != b"warpSize")
        || statement.tokens.clone().any(is_hidden)
    {
        return Err(format!("an operand of `{first}` has a name that must change: put its value in a variable first"));
    }
    let translation = ptx::translate(&statement.text, statement.operands.len()).map_err(|name| unknown(&name))?;
    if translation.uses_lanes && pass.options.warp == Warp::Native {
        return Err(format!("`{first}` works on warps of 32 lanes"));
    }
    Ok(translation)
}

/// Puts the C++ beside the PTX, which stays for nvcc.
fn write(pass: &mut Pass, statement: &Statement, translation: Translation, shares_carry: bool) {
    let (source, at) = (pass.source, statement.tokens.start);
    let spelled = |at: usize| {
        let word = if source.spelling(at) == b"warpSize" { "32".into() } else { source.shown(at) };
        format!("{}{word}", if source.span(at - 1).end == source.span(at).start { "" } else { " " })
    };
    let declare = |(index, (tokens, is_written)): (usize, &(Tokens, bool))| {
        let is_used = translation.lines.iter().any(|line| line.contains(&format!("operand{index}")));
        let value: String = tokens.clone().map(spelled).collect();
        format!(
            "{}auto {}operand{index} = {};",
            if is_used { "" } else { "__attribute__((unused)) " },
            if *is_written { "&" } else { "" },
            value.trim_start()
        )
    };
    let mut lines = Vec::from_iter(statement.operands.iter().enumerate().map(declare));
    lines.extend((translation.sets_carry && !shares_carry).then(|| format!("unsigned {} = 0;", ptx::CARRY)));
    lines.extend(
        translation.lines.iter().any(|line| line.contains("ptx::")).then(|| "namespace ptx = gpuport::ptx;".into()),
    );
    lines.extend(translation.lines);
    pass.converted += 1;
    pass.note_edit(at, "inline PTX");
    if source.in_directive(at) {
        pass.insert_before(at, format!("GPUPORT_PTX(({{ {} }}), ", lines.join(" ")));
        return pass.insert_after(statement.tokens.end - 1, ")");
    }
    let indent = if source.starts_line(at) { source.indentation(at) } else { "    " };
    let body: String = lines.iter().map(|line| format!("{indent}    {line}\n")).collect();
    super::placement::surround(
        pass,
        &(at..statement.tokens.end + 1),
        &format!("#ifdef __HIP_PLATFORM_AMD__\n{indent}{{\n{body}{indent}}}\n#else"),
        "#endif",
    );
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

/// Whether a word is one of a vendor's compiler's own functions.
pub fn is_builtin(word: &[u8], vendor: Vendor) -> bool {
    let prefixes: &[&str] = match vendor {
        Vendor::Cuda => &["__nvvm_", "__nv_atomic_"],
        Vendor::Hip => &["__builtin_amdgcn_", "__ockl_", "__ocml_", "__llvm_amdgcn_"],
    };
    prefixes.iter().any(|prefix| word.starts_with(prefix.as_bytes()))
}

pub fn check_builtins(pass: &mut Pass) {
    let (source, unit) = (pass.source, pass.unit);
    for &at in unit.builtins.iter().filter(|&&at| !source.directive_at(at).is_some_and(|line| line.is_condition())) {
        let message = format!("`{}` is a builtin that {} lacks", source.shown(at), pass.options.target);
        pass.report(&INLINE_ASSEMBLY, at, message);
    }
}
