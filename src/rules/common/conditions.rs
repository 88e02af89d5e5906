//! These functions read and change the condition of a directive, for code that a stand-in toolkit compiles.

use super::{Intent, Pass};
use crate::model::{SourceFile, sign_of};
use crate::syntax::{Branch, Directive, Macro, Scope, evaluate};

pub fn holds(file: &SourceFile, line: Directive, value_of: &dyn Fn(&[u8]) -> Macro) -> Option<bool> {
    if !line.name.ends_with(b"def") {
        return evaluate(&file.source, &line.operands(), value_of).map(|value| value != 0);
    }
    match value_of(file.source.operands_of(line).first().spelling()) {
        Macro::Unknown => None,
        value => Some(matches!(value, Macro::Undefined) == line.name.ends_with(b"ndef")),
    }
}

/// This puts `lead`, which ends with an operator, before a condition.
pub fn shield<'a>(pass: &mut Pass<'a, '_>, line: Directive<'a>, lead: &str) {
    let condition = pass.file.source.operands_of(line);
    let mut rewrite = pass.reshape(condition.first(), "a test that the stand-in toolkit would pass too");
    rewrite.intent = Intent::Shield;
    match line.name.strip_suffix(b"def") {
        Some(name) => {
            rewrite.replace(pass.file.source.name_of(line), if name.starts_with(b"el") { "elif" } else { "if" });
            rewrite.wrap(condition, format!("{lead}{}defined(", if name.ends_with(b"n") { "!" } else { "" }), ")");
        }
        None => rewrite.wrap(condition, format!("{lead}("), ")"),
    }
    pass.emit(rewrite);
}

/// Only the toolkit that has CUDA's types defines this macro.
pub const WITH_CUDA_TYPES: &str = "defined(GPUPORT_STANDS_IN) || ";

/// This finds the code outside classes that a project leaves out for the target, with nothing in its place.
pub fn omitted_branches<'f, 'a>(file: &'f SourceFile<'a>) -> impl Iterator<Item = &'f Branch<'a>> {
    let with_no_vendor = |name: &[u8]| if sign_of(name).is_some() { Macro::Undefined } else { Macro::Unknown };
    let lone = file.conditionals.chains.iter().filter(|it| it.branches.len() == 1).map(|it| it.branches[0]);
    lone.filter(|&it| file.backends.statuses[it].is_foreign).map(|it| &file.conditionals.branches[it]).filter(
        move |it| {
            let start = it.directive.start;
            holds(file, it.directive, &with_no_vendor) == Some(true)
                && it.parent.is_none_or(|parent| !file.backends.statuses[parent].is_foreign)
                && file.source.token(start).scope() != Scope::Class
        },
    )
}
