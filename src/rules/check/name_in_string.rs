//! Strings stay as they are. Those that reach a compiler or a loader at run time are reported.

use crate::base::{Concern, Lint, Severity, Vendor, is_identifier_byte};
use crate::model::{Goal, Use};
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::{Token, TokenKind};
use crate::table::Kind;
use crate::table::names::{LOADERS, RUN_TIME_COMPILATION, STRING_MARKS};
use bstr::ByteSlice;

pub static RULE: Rule = Rule::new(
    Phase::Check,
    &[Trigger::Identifier(&LOADERS, check_loader), Trigger::Rows(&[Kind::Function], check_compiled)],
)
.reports(&[&NAME_IN_STRING]);

static NAME_IN_STRING: Lint = Lint {
    name: "name-in-string",
    severity: Severity::Error,
    concern: Concern::Target,
    help: "give the target its own string: `gpuport convert -` converts source text, and `gpuport explain` a name",
    explanation: "gpuport never changes a string. This one names a vendor's function, library, header or flag, and reaches \
        `dlsym`, `dlopen` or the run-time compiler, where the mistake shows only when the program runs.",
    example: Some((Vendor::Hip, "void *find(void *library) { return dlsym(library, \"cudaMalloc\"); }")),
};

fn check_loader(pass: &mut Pass, name: Token) {
    let file = pass.file;
    for argument in name.call().into_iter().flat_map(|call| call.inside.lead().tokens()) {
        match argument.is_identifier().then(|| file.initial_value(argument)).flatten() {
            Some(value) => value.lead().tokens().for_each(|token| check(pass, token)),
            None => check(pass, argument),
        }
    }
}

fn check_compiled(pass: &mut Pass, functions: &[Use]) {
    if !functions.iter().any(|used| RUN_TIME_COMPILATION.has(used.name())) {
        return;
    }
    let creator = functions.iter().find(|used| used.name().ends_with(b"CreateProgram"));
    if let Some(creator) = creator.filter(|_| pass.model.context.surroundings.is_one_unit) {
        let finding = pass.report(
            &NAME_IN_STRING,
            creator.token,
            "the source that this compiles at run time isn't converted".into(),
        );
        (finding.severity, finding.help) =
            (Severity::Warning, "give the target its own copy, which `gpuport convert -` makes".into());
    }
    let is_for_compiler = |literal: Token| {
        let text = literal.spelling();
        text.starts_with(b"\"-") || text.contains_str("__global__") || text.contains_str("__device__")
    };
    for string in pass.file.source.strings().filter(|string| string.tokens().any(is_for_compiler)) {
        string.tokens().for_each(|literal| check(pass, literal));
    }
}

fn check(pass: &mut Pass, literal: Token) {
    if literal.kind() == TokenKind::String
        && pass.file.is_active(literal.at)
        && let Some(mark) = vendor_mark(pass.goal, literal.spelling())
    {
        let offset = literal.span().start + literal.spelling().find(mark).unwrap_or(0);
        let message = format!("this string has `{}`, which is {}'s", mark.as_bstr(), pass.goal.source());
        pass.report(&NAME_IN_STRING, literal, message).span = offset..offset + mark.len();
    }
}

/// The result is the first part of a string that belongs to the source vendor.
fn vendor_mark<'a>(goal: &Goal, text: &'a [u8]) -> Option<&'a [u8]> {
    let is_renamed = |name: &[u8], to: &Option<String>| to.as_deref().map(str::as_bytes) != Some(name);
    let differs = |ident: &&[u8]| {
        let row = goal.table.get(ident).filter(|row| row.kind != Kind::Field && ident.len() > 6);
        row.is_some_and(|row| is_renamed(ident, &row.to) || row.support.is_some())
    };
    let mut parts =
        text.split(|&byte| !is_identifier_byte(byte) && !b"./-".contains(&byte)).filter(|part| part.len() > 3);
    parts.find_map(|part| {
        let is_listed = STRING_MARKS.of(goal.source()).has(part)
            || goal.table.exact_header(part).is_some_and(|row| is_renamed(part, &row.to));
        if is_listed { Some(part) } else { part.split(|&byte| !is_identifier_byte(byte)).find(differs) }
    })
}
