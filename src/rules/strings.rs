//! Strings stay as they are. Those that reach a compiler or a loader at run time are reported.

use super::Rule;
use crate::base::Severity;
use crate::base::Vendor;
use crate::model::Pass;
use crate::syntax::{TokenKind, is_word_byte};
use crate::table::Kind;
use bstr::ByteSlice;

pub static NAME_IN_STRING: Rule = Rule {
    name: "name-in-string",
    severity: Severity::Error,
    help: "give the target its own string: `gpuport convert -` converts source text, and `gpuport explain` a name",
    explanation: "gpuport never changes a string. This one names a vendor's function, library, header or flag, and reaches \
        `dlsym`, `dlopen` or the run-time compiler, where the mistake shows only when the program runs.",
    example: Some((Vendor::Hip, "void *find(void *library) { return dlsym(library, \"cudaMalloc\"); }")),
};

/// The first thing in a string that belongs to the source vendor.
fn vendor_mark<'a>(pass: &Pass, text: &'a [u8]) -> Option<&'a [u8]> {
    let table = &pass.options.table;
    let starts: &[&str] = match pass.options.source() {
        Vendor::Cuda => &[
            "libcu",
            "libnv",
            "nvcuda",
            "cudart64",
            "--gpu-architecture",
            "-arch",
            "--use_fast_math",
            "-dlto",
            "--maxrregcount",
            "-rdc",
        ],
        Vendor::Hip => &["libamdhip", "libhip", "libroc", "amdhip64", "--offload-arch", "--gpu-architecture"],
    };
    let parts = text.split(|&byte| !is_word_byte(byte) && !b"./-".contains(&byte)).filter(|part| part.len() > 3);
    parts.into_iter().find_map(|part| {
        let is_listed = starts.iter().any(|start| part.starts_with(start.as_bytes()))
            || table.exact_header(part).is_some_and(|row| row.to.as_deref().map(str::as_bytes) != Some(part));
        let differs = |word: &&[u8]| {
            table.get(word).is_some_and(|row| {
                row.kind != Kind::Field
                    && (row.to.as_deref().map(str::as_bytes) != Some(word) || row.support.is_some())
                    && word.len() > 6
            })
        };
        if is_listed { Some(part) } else { part.split(|&byte| !is_word_byte(byte)).find(differs) }
    })
}

pub fn check(pass: &mut Pass) {
    let (source, unit) = (pass.source, pass.unit);
    let mut suspects = Vec::new();
    let mut compiles = false;
    for at in unit.live_hits().map(|hit| hit.at) {
        let name = source.spelling(at);
        compiles |= name.ends_with(b"rtcCompileProgram") || name.ends_with(b"rtcCreateProgram");
        if matches!(name, b"dlsym" | b"dlopen" | b"GetProcAddress" | b"LoadLibraryA" | b"cuGetProcAddress") {
            for argument in source.call_parentheses(at).into_iter().flatten().take(100) {
                let value = source
                    .is_word(argument)
                    .then(|| unit.variables.resolve(source, argument))
                    .flatten()
                    .and_then(|declared| source.initializer(declared.at));
                suspects.extend(value.unwrap_or(argument..argument + 1).take(100));
            }
        }
    }
    if compiles {
        // Neighbouring literals are one string.
        let strings = Vec::from_iter((0..source.len()).filter(|&at| source.kind(at) == TokenKind::String));
        let is_for_compiler = |&at: &usize| {
            source.spelling(at).starts_with(b"\"-")
                || source.spelling(at).contains_str("__global__")
                || source.spelling(at).contains_str("__device__")
        };
        suspects.extend(
            strings.chunk_by(|left, right| left + 1 == *right).filter(|run| run.iter().any(is_for_compiler)).flatten(),
        );
    }
    for at in suspects.into_iter().filter(|&at| source.kind(at) == TokenKind::String) {
        if let Some(mark) = vendor_mark(pass, source.spelling(at)) {
            let offset = source.span(at).start + source.spelling(at).find(mark).unwrap_or(0);
            let message = format!("this string has `{}`, which is {}'s", mark.as_bstr(), pass.options.source());
            if unit.is_active(at) {
                pass.report(&NAME_IN_STRING, at, message).span = offset..offset + mark.len();
            }
        }
    }
}
