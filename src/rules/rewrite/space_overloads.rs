//! clang lets a `__host__` and a `__device__` function share a signature. For nvcc they become one.
//!
//! ```hip
//! __host__ int side() { return 0; }
//! __device__ int side() { return 1; }
//! ```
//! ```cuda
//! __host__ __device__ int side()
//! #ifndef __CUDA_ARCH__
//! { return 0; }
//! #else
//! { return 1; }
//! #endif
//! ```

use crate::base::{Concern, Lint, Severity, Vendor};
use crate::model::{ARCH, Use, is_space_attribute};
use crate::rules::common::{Part, Pass, Phase, Rule, Trigger, code};
use crate::syntax::{Function, Token, is_vector_type};
use crate::table::Kind;
use crate::table::names::Names;
use rustc_hash::FxHashMap;

pub static RULE: Rule = Rule::new(
    Phase::Structure,
    &[Trigger::Rows(&[Kind::Keyword], join_all), Trigger::Name(&Names::new(&["__device__"]), check_unmarked_overload)],
)
.to(Vendor::Cuda)
.reports(&[&SPACE_OVERLOAD]);

static SPACE_OVERLOAD: Lint = Lint {
    name: "side-overload",
    severity: Severity::Error,
    concern: Concern::Target,
    help: "write one __host__ __device__ function that tests __CUDA_ARCH__",
    explanation: "clang lets a `__host__` and a `__device__` function share a signature, and nvcc doesn't. gpuport joins two \
        definitions that follow each other, and reports the rest.",
    example: Some((Vendor::Cuda, "__host__ int side() { return 0; }\nint other;\n__device__ int side() { return 1; }")),
};

fn signature<'a>(function: Function<'a>) -> Vec<&'a [u8]> {
    let idents = function.head.tokens().filter(|&ident| !is_space_attribute(ident)).map(Token::spelling);
    idents.filter(|ident| !matches!(*ident, b"inline" | b"__forceinline__" | b"static")).collect()
}

/// A function with no attribute is the host's.
fn check_unmarked_overload<'a>(pass: &mut Pass<'a, '_>, Use { token: space, .. }: Use<'a>) {
    let file = pass.file;
    let Some(function) = space.headed_function().filter(|it| !it.head.has_identifier("__host__")) else { return };
    let Some(name) = space.specified_function().map(|head| head.name) else { return };
    let chain =
        |ident: Token| file.conditionals.branch_at(ident.at).map(|branch| file.conditionals.branches[branch].chain);
    let is_same_branch = |other: Token| file.conditionals.branch_at(other.at) == file.conditionals.branch_at(name.at);
    let may_meet =
        |other: Token| is_same_branch(other) || chain(other) != chain(name) && file.only_pass(other).is_none();
    let mut others =
        file.occurrences(name.spelling()).filter(|other| other.bracket() == name.bracket() && file.is_active(other.at));
    let is_overload =
        |other: Function<'a>| !other.head.tokens().any(is_space_attribute) && signature(other) == signature(function);
    if let Some(other) = others.find(|&other| other.headed_function().is_some_and(is_overload) && may_meet(other)) {
        let finding = pass.report(
            &SPACE_OVERLOAD,
            other,
            "nvcc takes this and its `__device__` overload for one function".into(),
        );
        // Their conditions may exclude each other.
        finding.severity = if is_same_branch(other) { Severity::Error } else { Severity::Warning };
    }
}

fn join_all<'a>(pass: &mut Pass<'a, '_>, keywords: &[Use<'a>]) {
    if !keywords.iter().any(|used| used.token.reads("__host__")) {
        return;
    }
    let mut earlier: FxHashMap<_, (Token, Function)> = FxHashMap::default();
    for space in keywords.iter().map(|used| used.token).filter(|&ident| is_space_attribute(ident)) {
        let Some(second) = space
            .headed_function()
            .filter(|found| found.head.tokens().filter(|&ident| is_space_attribute(ident)).count() == 1)
        else {
            continue;
        };
        let key = (space.bracket().map(|open| open.at), pass.file.conditionals.branch_at(space.at), signature(second));
        let overload =
            earlier.insert(key.clone(), (space, second)).filter(|(other, _)| other.spelling() != space.spelling());
        let Some((first_space, first)) = overload else { continue };
        let (Some(first_whole), Some(second_whole)) = (first.whole(), second.whole()) else { continue };
        // The second head goes, so it must hold nothing to keep or to change.
        let changes = |used: Use| used.is_renamed() || is_vector_type(used.name()) && used.token.is_called();
        if first_whole.following() != second.head.first()
            || pass.file.uses_in(second.head).any(changes)
            || second.head.has_comment()
        {
            pass.report(&SPACE_OVERLOAD, space, "nvcc takes this for a second definition".into());
            continue;
        }
        earlier.remove(&key);
        let newline = pass.file.source.newline();
        let unless = |is_there: bool| if is_there { "" } else { newline };
        let test = if first_space.reads("__host__") { "#ifndef " } else { "#ifdef " };
        let (start, close) = (second.head.first(), second_whole.last());
        let mut rewrite = pass.reshape(space, "a function with one body for the host and one for the device");
        rewrite.replace(first_space, "__host__ __device__");
        rewrite.insert_before(first.brace, code![newline, test, Part::Api(ARCH.into()), newline]);
        rewrite.replace_bytes(
            start.span().start..second.brace.span().start,
            format!("{}#else{newline}", unless(start.starts_line())),
        );
        rewrite.insert_after(close, format!("{newline}#endif{}", unless(close.ends_line())));
        pass.emit(rewrite);
    }
}
