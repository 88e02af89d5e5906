//! A compiler's message shows that code needs a header. `mappings/facts/compiler_errors.toml` pairs the two, and the table
//! knows where each of its names is declared.

use crate::model::Message;
use crate::rules::common::{Pass, Phase, Rule, Step, Trigger};
use crate::syntax::Token;
use crate::table::facts::{IMPLICIT_HEADER, REPAIR_HEADER, RepairHeader};
use crate::table::names::LIBRARY_HEADERS;

pub static RULE: Rule = Rule::new(
    Phase::Includes,
    &[
        Trigger::Message(&["[-W", "no operator \"", "no matching function for call"], add_support),
        Trigger::Message(
            &[
                "no member named",
                "no template named",
                "no type named",
                "undeclared identifier",
                "unknown type name",
                "is undefined",
                "has no member",
                "is not a member of",
                "was not declared",
            ],
            add_standard,
        ),
        Trigger::Message(&["undeclared identifier", "name followed by \"::\""], add_library),
    ],
);

fn add_support<'a>(pass: &mut Pass<'a, '_>, token: Token<'a>, message: &Message) {
    let is_given = |row: &&RepairHeader| {
        row.vendor == pass.goal.target && row.marks.spellings.iter().all(|mark| message.context.contains(mark))
    };
    let is_named = |row: &&RepairHeader| {
        row.names.spellings.is_empty()
            || message.context.split(|c: char| !c.is_alphanumeric() && c != '_').any(|it| row.names.has(it))
    };
    if let Some(row) = REPAIR_HEADER.iter().filter(is_given).find(is_named) {
        let mut rewrite = pass.reshape(token, "code that needs a support header");
        rewrite.require(row.support, "this");
        pass.emit(rewrite);
    }
}

/// Each vendor's runtime brings standard headers that the other's doesn't.
fn add_standard<'a>(pass: &mut Pass<'a, '_>, token: Token<'a>, message: &Message) {
    let goal = pass.goal;
    let rows = message.quoted().flat_map(|name| {
        [&goal.table, &goal.target_table].map(|table| table.get(name.rsplit("::").next()?.as_bytes()))
    });
    let is_implicit = |name: &&str| IMPLICIT_HEADER.iter().any(|it| it.name == *name && !it.is_of_library());
    let header = rows.flatten().filter_map(|row| row.to_header.as_deref()).find(is_implicit);
    let Some(header) = header.and_then(|name| IMPLICIT_HEADER.iter().find(|it| it.name == name)) else { return };
    // Only C++'s form of a header of C's, such as `<cstdint>`, has its names in `std`.
    let is_cpp_form = |other: &&&str| token.is_qualified() && other.strip_prefix('c') == header.name.strip_suffix(".h");
    let other = header.comes_with.spellings.iter().filter(|_| header.name.ends_with(".h")).find(is_cpp_form);
    include(pass, token, other.unwrap_or(&header.name));
}

/// One library's header may bring another library, as CUDA's Thrust brings CUB.
fn add_library<'a>(pass: &mut Pass<'a, '_>, token: Token<'a>, _: &Message) {
    let goal = pass.goal;
    let namespace =
        goal.table.get(token.spelling()).map_or(Some(token.spelling()), |row| Some(row.to.as_deref()?.as_bytes()));
    let mut headers = LIBRARY_HEADERS.of(goal.target).spellings.iter();
    let is_of_namespace = |header: &&&str| header.split('/').next().map(str::as_bytes) == namespace;
    headers.find(is_of_namespace).into_iter().for_each(|header| include(pass, token, header));
}

fn include<'a>(pass: &mut Pass<'a, '_>, token: Token<'a>, header: &'static str) {
    let is_included = pass.file.source.includes().any(|it| it.path() == header.as_bytes() && it.name.at < token.at);
    if !is_included && pass.is_first_repair(token.to(0), header) {
        let rewrite = pass.reshape(token, "a name that the other vendor's headers bring");
        pass.emit(rewrite.with(Step::IncludeFirst(header)));
    }
}
