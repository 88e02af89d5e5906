//! `explain` prints these pages. The docs' rule list and coverage table are two of them.

use crate::base::{Lint, Vendor};
use crate::lower::header::selection::library_of;
use crate::rules;
use crate::table::{Adapter, Kind, Row, Table};
use std::collections::BTreeMap;

fn filled(text: &str) -> String {
    let mut lines = vec![String::new()];
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| line.len() + word.len() < 100) {
            Some(line) => *line += &format!("{}{word}", if line.is_empty() { "" } else { " " }),
            None => lines.push(word.into()),
        }
    }
    lines.join("\n")
}

pub fn rule_page(rule: &Lint) -> String {
    let example = rule
        .example
        .map(|(target, code)| format!("On the way to {target}:\n\n```cpp\n{code}\n```\n\n"))
        .unwrap_or_default();
    let (explanation, help) = (filled(rule.explanation), filled(&format!("What to do: {}.", rule.help)));
    format!("## {}\n\nSeverity: {}.\n\n{explanation}\n\n{example}{help}\n", rule.name, rule.severity.name())
}

pub fn rule_list() -> String {
    rules::all_lints()
        .iter()
        .map(|rule| format!("{:<24}{:<9}{}\n", rule.name, rule.severity.name(), rule.help))
        .collect()
}

pub fn all_rules() -> String {
    let pages: Vec<_> = rules::all_lints().iter().map(|lint| rule_page(lint)).collect();
    let opening =
        "An error makes the exit status 1. A warning or a note doesn't. `gpuport explain rules` prints this page.";
    format!("# Rules\n\n{opening}\n\n{}", pages.join("\n"))
}

pub fn coverage() -> String {
    let mut text = String::from(
        "# Coverage\n\nThe table's names and headers, by library. `gpuport explain coverage` prints this page.\n",
    );
    for vendor in Vendor::BOTH {
        let table = Table::new(vendor);
        let mut libraries: BTreeMap<_, [usize; 3]> = BTreeMap::new();
        for (_, row) in table
            .rows()
            .filter(|(name, row)| row.kind != Kind::Keyword && (row.kind != Kind::Field || name.contains('.')))
        {
            let column = if row.to.is_none() { 2 } else { usize::from(row.support.is_some()) };
            [library_of(row), "total"].iter().for_each(|&library| libraries.entry(library).or_default()[column] += 1);
        }
        text += &format!(
            "\n## {vendor} to {}\n\n| Library | Converts | With a support header | Reported |\n|---|--:|--:|--:|\n",
            vendor.other()
        );
        text.extend(
            libraries
                .iter()
                .map(|(library, [plain, helped, none])| format!("| {library} | {plain} | {helped} | {none} |\n")),
        );
    }
    text
}

fn adapter_text(adapter: &Adapter) -> String {
    match adapter {
        Adapter::Cast { cast, r#type } => format!("argument {cast} is cast to {type}"),
        Adapter::Wrap { wrap, function } => format!("argument {wrap} goes through {function}"),
        Adapter::Insert { insert, text, only_in_c } => {
            format!("{text} is passed as argument {insert}{}", if *only_in_c { " in C" } else { "" })
        }
        Adapter::Drop { drop, value } => {
            format!("argument {drop} is dropped if it is {}", value.as_deref().unwrap_or("null"))
        }
        Adapter::Result { result } => format!("the result is cast to {result}"),
    }
}

pub fn name_page(vendor: Vendor, row: &Row) -> String {
    let target = vendor.other();
    let outcome = |row: &Row| {
        let name = match row.to.as_deref() {
            Some("") => "nothing: the word is removed",
            name => name.unwrap_or("no counterpart"),
        };
        Vec::from_iter([name.to_owned()].into_iter().chain(row.adapt.iter().map(adapter_text))).join("; ")
    };
    let versions = |vendor: Vendor, only: &Option<String>| {
        format!("{} {}", vendor.sdk(), only.clone().unwrap_or(vendor.versions().join(" and ")))
    };
    let included = |header: &Option<String>| header.as_ref().map(|header| format!("<{header}>"));
    let state = if row.removed {
        format!("removed from {}", vendor.sdk())
    } else {
        versions(vendor, &row.only) + if row.deprecated { ", deprecated" } else { "" }
    };
    let support = row
        .support
        .as_ref()
        .map(|name| format!("\"{}/{name}.h\", which convert writes", crate::base::generated::FOLDER));
    let caveat =
        row.rule.as_deref().and_then(rules::lint_named).map(|rule| format!("{} [{}]", rule.explanation, rule.name));
    let calls = row
        .calls
        .iter()
        .map(|call| ("  calls".into(), Some(format!("with {} arguments: {}", call.args.unwrap_or(0), outcome(call)))));
    let facts = [
        (vendor.to_string(), Some(row.name.clone())),
        ("  header".into(), included(&row.header)),
        ("  versions".into(), Some(state)),
        (target.to_string(), Some(outcome(row))),
        ("  header".into(), support.or(included(&row.to_header))),
        ("  versions".into(), row.to.as_ref().map(|_| versions(target, &row.needs))),
        ("  nearest".into(), row.near.clone().or(row.plain.clone())),
    ];
    let facts = facts.into_iter().chain(calls).chain([("Caveat".into(), caveat), ("Help".into(), row.help.clone())]);
    facts.filter_map(|(label, value)| Some(format!("{label:<12}{}\n", crate::base::printable(&value?)))).collect()
}
