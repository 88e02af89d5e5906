//! Declarations that the source's compiler tells apart and the target's doesn't stay for the source vendor alone.
//!
//! ```cuda
//! bool ok(cudaError_t status) { return !status; }
//! bool ok(CUresult status) { return !status; }
//! ```
//! ```hip
//! bool ok(hipError_t status) { return !status; }
//! #ifndef __HIP_PLATFORM_AMD__
//! bool ok(CUresult status) { return !status; }
//! #endif
//! ```

use crate::base::{Concern, Finding, Lint, Severity, Vendor};
use crate::model::{Choices, Meaning, Model, Use};
use crate::rules::common::{Pass, Phase, Rule, Step, Trigger};
use crate::syntax::{Scope, Token, TokenRange, Tokens};
use crate::table::Kind;
use crate::table::names::LATE_WARP_FUNCTIONS;
use crate::table::support::{BFLOAT16, DIRECTED, MIN_MAX, PACKED};
use rustc_hash::FxHashMap;

pub static RULE: Rule =
    Rule::new(Phase::Structure, &[Trigger::Afterwards(choose), Trigger::File(fence)]).reports(&[&MERGED_NAMES]);

static MERGED_NAMES: Lint = Lint {
    name: "merged-names",
    severity: Severity::Warning,
    concern: Concern::Target,
    help: "check that the code that remains does the right thing for both",
    explanation: "HIP has one name where CUDA's runtime and driver have two, so two overloads or two `case` labels become \
        one. The later one is kept for CUDA alone. So is a label whose constant HIP lacks, which is only a note.",
    example: Some((
        Vendor::Hip,
        "#include <cuda.h>\nbool ok(cudaError_t e) { return !e; }\nbool ok(CUresult r) { return !r; }",
    )),
};

fn choose(model: &Model, _: &[Finding], choices: &mut Choices) {
    choices.fenced = if model.goal.target == Vendor::Hip { find_merged(model) } else { find_polyfills(model) };
}

/// This finds the label or the definition that a name is part of, and the tokens that tell it from others.
fn declaration_with(Use { token, row }: Use<'_>) -> Option<(TokenRange<'_>, Vec<Token<'_>>)> {
    if let Some(label) = token.case_label() {
        return Some((label, vec![token]));
    }
    let parameters = token.parameter_list().filter(|_| row.kind == Kind::Type)?;
    let definition = parameters.definition()?;
    Some((definition.whole()?, parameters.signature(definition).collect()))
}

/// HIP can't have these labels and functions beside the ones before them.
fn find_merged(model: &Model) -> Vec<Tokens> {
    let (file, goal, conditionals) = (model.file, model.goal, &model.file.conditionals);
    let mut fenced: Vec<Tokens> = Vec::new();
    // The key is the switch or scope and what the code becomes. The value is where it first stood and what it was.
    let mut seen: FxHashMap<(_, Vec<u8>), _> = FxHashMap::default();
    for used in file
        .live_uses()
        .filter(|used| matches!(used.row.kind, Kind::Constant | Kind::Type) && !used.token.in_directive())
    {
        let (Use { token, row }, Some((code, signature))) = (used, declaration_with(used)) else { continue };
        let idents = || signature.iter().map(|ident| ident.spelling());
        let counterpart = |ident| goal.table.get(ident).and_then(|row| row.to.as_deref()).map_or(ident, str::as_bytes);
        let (converted, original) =
            (Vec::from_iter(idents().map(counterpart)).concat(), Vec::from_iter(idents()).concat());
        let scope = code.first().bracket().map(|open| open.at);
        let (first, earlier) = seen.entry((scope, converted)).or_insert((token.at, original.clone()));
        let are_alternatives =
            conditionals.branch_at(*first).zip(conditionals.branch_at(token.at)).is_some_and(|(left, right)| {
                left != right && conditionals.branches[left].chain == conditionals.branches[right].chain
            });
        let is_absent = row.kind == Kind::Constant
            && (row.to.is_none() || row.needs.is_some() && goal.version.is_some() && row.needs != goal.version);
        let is_new = fenced.last().is_none_or(|last| last.end <= code.first().at);
        if (is_absent || *earlier != original && !are_alternatives)
            && is_new
            && file.is_active(token.at)
            && model.meaning(used) == Meaning::Vendors
        {
            fenced.push(code.range());
        }
    }
    fenced
}

/// A polyfill is a definition with which HIP code makes up for a function that only CUDA has.
fn find_polyfills(model: &Model) -> Vec<Tokens> {
    let source = model.source;
    let polyfill = |name: Token| {
        let row = model.goal.target_table.get(name.spelling())?;
        // HIP code often defines the functions of these support headers itself.
        row.support_header().filter(|header| {
            row.same && [BFLOAT16, PACKED, MIN_MAX, DIRECTED].contains(header) || LATE_WARP_FUNCTIONS.has(&row.name)
        })?;
        let definition = name.call()?.definition().filter(|found| !found.head.first().reads("template"))?.whole()?;
        (name.scope() == Scope::Namespace && model.file.is_active(name.at)).then(|| definition.range())
    };
    let names =
        source.identifiers_starting("__").chain(source.identifiers_starting("make_")).map(|at| source.token(at));
    let mut found = Vec::from_iter(names.filter(|name| name.is_called()).filter_map(polyfill));
    found.sort_by_key(|tokens| tokens.start);
    found
}

fn fence(pass: &mut Pass) {
    let (model, goal) = (pass.model, pass.goal);
    for code in model.choices.fenced.iter().map(|tokens| model.source.slice(tokens.clone())) {
        let what = goal.target.pick("a function that CUDA has too", "names that HIP merges or lacks");
        let mut rewrite = pass.reshape(code.first(), what).with(Step::KeepFor(goal.source(), code));
        let label = code.identifiers().nth(1).filter(|_| code.first().reads("case"));
        let is_absent =
            |name: &Token| goal.table.get(name.spelling()).is_some_and(|row| row.to.is_none() || row.needs.is_some());
        let message = match label {
            _ if goal.target == Vendor::Cuda => "CUDA has this function, so the project's is kept for HIP alone".into(),
            Some(name) if is_absent(&name) => {
                format!("HIP has no `{}`, so the label is kept for CUDA alone", name.shown())
            }
            Some(_) => "this label becomes the same as an earlier one, and is kept for CUDA alone".into(),
            None => "this overload becomes the same as an earlier one, and is kept for CUDA alone".into(),
        };
        let finding = rewrite.report(&MERGED_NAMES, message);
        if label.as_ref().is_some_and(is_absent) {
            (finding.severity, finding.help) =
                (Severity::Note, "nothing, unless the code sets this value itself".into());
        }
        pass.emit(rewrite);
    }
}
