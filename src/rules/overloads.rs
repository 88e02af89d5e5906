//! Declarations that one compiler tells apart and the other doesn't.

use super::Rule;
use super::placement::surround;
use crate::base::Severity;
use crate::base::Vendor;
use crate::model::{Meaning, Pass};
use crate::syntax::scopes::Scope;
use crate::syntax::{Source, TokenKind, Tokens, before};
use crate::table::Kind;
use rustc_hash::FxHashMap;

pub static MERGED_NAMES: Rule = Rule {
    name: "merged-names",
    severity: Severity::Warning,
    help: "check that the code that remains does the right thing for both",
    explanation: "HIP has one name where CUDA's runtime and driver have two, so two overloads or two `case` labels become \
        one. The later one is kept for CUDA alone. So is a label whose constant HIP lacks, which is only a note.",
    example: Some((
        Vendor::Hip,
        "#include <cuda.h>\nbool ok(cudaError_t e) { return !e; }\nbool ok(CUresult r) { return !r; }",
    )),
};

pub static SIDE_OVERLOAD: Rule = Rule {
    name: "side-overload",
    severity: Severity::Error,
    help: "write one __host__ __device__ function that tests __CUDA_ARCH__",
    explanation: "clang lets a `__host__` and a `__device__` function share a signature, and nvcc doesn't. gpuport joins two \
        definitions that follow each other, and reports the rest.",
    example: Some((Vendor::Cuda, "__host__ int side() { return 0; }\nint other;\n__device__ int side() { return 1; }")),
};

/// The labels and the functions that HIP can't have beside the ones before them.
pub fn find_fenced(pass: &Pass) -> Vec<Tokens> {
    let (source, unit) = (pass.source, pass.unit);
    let mut fenced = Vec::new();
    if pass.options.target != Vendor::Hip {
        return find_polyfills(pass);
    }
    // By switch or scope, and by what the code becomes: what it was.
    let mut seen: FxHashMap<(_, Vec<u8>), _> = FxHashMap::default();
    for hit in unit
        .live_hits()
        .filter(|hit| matches!(hit.row.kind, Kind::Constant | Kind::Type) && !source.in_directive(hit.at))
    {
        let at = hit.at;
        let (scope, tokens, signature) = if source.spelling(before(at)) == b"case" && source.is(at + 1, b':') {
            (source.parent(at), at - 1..at + 2, at..at + 1)
        } else if let Some((definition, signature)) = function_taking(source, at).filter(|_| hit.row.kind == Kind::Type)
        {
            (source.parent(definition.start), definition, signature)
        } else {
            continue;
        };
        let is_parameter_name = |&word: &usize| {
            source.is_word(word)
                && source.is_any(word + 1, b",)")
                && word > signature.start + 2
                && !source.is(word - 1, b',')
        };
        let words = || signature.clone().filter(|word| !is_parameter_name(word)).map(|word| source.spelling(word));
        let converted = words()
            .flat_map(|word| pass.options.table.get(word).and_then(|row| row.to.as_deref()).map_or(word, str::as_bytes))
            .copied()
            .collect();
        let original = words().collect::<Vec<_>>().concat();
        let (first, earlier) = seen.entry((scope, converted)).or_insert((at, original.clone()));
        let chain = |at: usize| {
            unit.conditionals.branch_at(at).map(|branch| (unit.conditionals.branches[branch].chain, branch))
        };
        let are_alternatives =
            chain(*first).zip(chain(at)).is_some_and(|(left, right)| left.0 == right.0 && left.1 != right.1);
        let is_absent = hit.row.kind == Kind::Constant
            && (hit.row.to.is_none()
                || hit.row.needs.is_some() && pass.options.version.is_some() && hit.row.needs != pass.options.version);
        let is_new = fenced.last().is_none_or(|last: &Tokens| last.end <= tokens.start);
        if (is_absent || *earlier != original && !are_alternatives)
            && is_new
            && unit.is_active(at)
            && pass.meaning(hit) == Meaning::Vendors
        {
            fenced.push(tokens);
        }
    }
    fenced
}

/// The definitions with which HIP code makes up for functions that only CUDA has.
fn find_polyfills(pass: &Pass) -> Vec<Tokens> {
    let source = pass.source;
    let polyfill = |name: usize| {
        pass.options.target_table.get(source.spelling(name)).filter(|row| {
            row.same && matches!(row.support.as_deref(), Some("bfloat16" | "packed" | "min_max" | "directed"))
        })?;
        let (start, body) = (source.statement_start(name), source.closer(name + 1)? + 1);
        let is_plain = source.is(body, b'{')
            && source.spelling(start) != b"template"
            && source.scope_at(name) == Scope::Namespace
            && !source.in_directive(name);
        (is_plain && pass.unit.is_active(name)).then_some(start..source.closer(body)? + 1)
    };
    let names = source.words_starting("__").chain(source.words_starting("make_"));
    let mut found = Vec::from_iter(names.filter(|&name| source.is(name + 1, b'(')).filter_map(polyfill));
    found.sort_by_key(|tokens| tokens.start);
    found
}

/// The definition of the function whose parameter has the type at `at`, and its name with its parameters.
fn function_taking(source: &Source, at: usize) -> Option<(Tokens, Tokens)> {
    let open = source.parent(at).filter(|&open| source.is(open, b'(') && source.is_word(before(open)))?;
    let body = source.skip(open) + usize::from(source.spelling(source.skip(open)) == b"const");
    let end = source.closer(body).filter(|_| source.is(body, b'{') && source.scope_at(open) != Scope::Code)?;
    let start = source.statement_start(open);
    let label = source.outer(start..open).find(|&at| source.is(at, b':'));
    Some((label.map_or(start, |colon| colon + 1)..end + 1, open - 1..body))
}

pub fn fence(pass: &mut Pass) {
    let source = pass.source;
    for tokens in &pass.choices.fenced {
        if pass.options.target == Vendor::Cuda {
            surround(pass, tokens, "#ifdef __HIP_PLATFORM_AMD__", "#endif");
            pass.report(
                &MERGED_NAMES,
                tokens.start,
                "CUDA has this function, so the project's is kept for HIP alone".into(),
            );
            pass.note_edit(tokens.start, "a function that CUDA has too");
            continue;
        }
        surround(pass, tokens, "#ifndef __HIP_PLATFORM_AMD__", "#endif");
        let is_label = source.spelling(tokens.start) == b"case";
        let is_absent = is_label
            && pass
                .options
                .table
                .get(source.spelling(tokens.start + 1))
                .is_some_and(|row| row.to.is_none() || row.needs.is_some());
        let message = match is_label {
            true if is_absent => {
                format!("HIP has no `{}`, so the label is kept for CUDA alone", source.shown(tokens.start + 1))
            }
            true => "this label becomes the same as an earlier one, and is kept for CUDA alone".into(),
            false => "this overload becomes the same as an earlier one, and is kept for CUDA alone".into(),
        };
        let finding = pass.report(&MERGED_NAMES, tokens.start, message);
        if is_absent {
            (finding.severity, finding.help) =
                (Severity::Note, "nothing, unless the code sets this value itself".into());
        }
        pass.note_edit(tokens.start, "names that HIP merges or lacks");
    }
}

fn is_side(word: &[u8]) -> bool {
    matches!(word, b"__host__" | b"__device__")
}

/// Joins a `__host__` and a `__device__` definition of one function.
pub fn join_sides(pass: &mut Pass) {
    let (source, unit) = (pass.source, pass.unit);
    if pass.options.target != Vendor::Cuda || !unit.hits.iter().any(|hit| source.spelling(hit.at) == b"__host__") {
        return;
    }
    let mut earlier: FxHashMap<_, (usize, Tokens)> = FxHashMap::default();
    for at in unit.live_hits().map(|hit| hit.at).filter(|&at| is_side(source.spelling(at)) && !source.in_directive(at))
    {
        let head = source.statement_start(at)..source.statement_end(at);
        if !source.is(head.end, b'{')
            || head.clone().filter(|&word| is_side(source.spelling(word))).count() != 1
            || source.scope_at(at) == Scope::Code
        {
            continue;
        }
        let words = head
            .clone()
            .map(|word| source.spelling(word))
            .filter(|word| !is_side(word) && !matches!(*word, b"inline" | b"__forceinline__" | b"static"));
        let key = (source.parent(at), unit.conditionals.branch_at(at), Vec::from_iter(words));
        let Some((first_side, first)) = earlier
            .insert(key.clone(), (at, head.clone()))
            .filter(|(other, _)| source.spelling(*other) != source.spelling(at))
        else {
            continue;
        };
        let (Some(first_close), Some(close)) = (source.closer(first.end), source.closer(head.end)) else { continue };
        let has_hits = unit.hits_in(head.clone()).iter().any(|hit| {
            hit.is_renamed(source)
                || hit.row.kind == Kind::Keyword
                    && crate::syntax::control::is_vector_type(source.spelling(hit.at))
                    && source.is(hit.at + 1, b'(')
        });
        let has_comment =
            head.clone().any(|word| source.text[source.span(word).end..source.span(word + 1).start].contains(&b'/'));
        if first_close + 1 != head.start
            || has_hits
            || has_comment
            || source.kind(head.start) == TokenKind::DirectiveStart
        {
            pass.report(&SIDE_OVERLOAD, at, "nvcc takes this for a second definition".into());
            continue;
        }
        earlier.remove(&key);
        let (newline, test) =
            (source.newline(), if source.spelling(first_side) == b"__host__" { "#ifndef" } else { "#ifdef" });
        pass.note_edit(at, "a function with one body for the host and one for the device");
        pass.replace(first_side, "__host__ __device__");
        pass.insert_before(first.end, format!("{newline}{test} __CUDA_ARCH__{newline}"));
        pass.edit(
            source.span(head.start).start..source.span(head.end).start,
            format!("{}#else{newline}", if source.starts_line(head.start) { "" } else { newline }),
        );
        pass.insert_after(close, format!("{newline}#endif{}", if source.ends_line(close) { "" } else { newline }));
    }
}
