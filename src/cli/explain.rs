//! `gpuport explain` prints the page of a rule or of an API name.

use super::common::{Outcome, print_results};
use crate::base::{Result, Vendor, near_names, refuse};
use crate::report::manual;
use crate::rules;
use crate::table::Kind;
use crate::tree::config::Config;

#[derive(clap::Args)]
pub struct Arguments {
    /// A name or header of either vendor, a rule, `rules` or `coverage` [default: list the rules]
    name: Option<String>,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let text = match arguments.name.as_deref() {
        None => manual::rule_list(),
        Some("rules") => manual::all_rules(),
        Some("coverage") => manual::coverage(),
        Some(name) => rules::lint_named(name).map(manual::rule_page).map_or_else(|| name_pages(name), Ok)?,
    };
    print_results(|out| out.write_all(text.as_bytes()))?;
    Ok(Outcome::Done)
}

fn name_pages(name: &str) -> Result<String> {
    let options = Config::find(&crate::tree::walk::current_folder()?)?.options(Vendor::Hip);
    let tables = [(Vendor::Cuda, &options.goal.table), (Vendor::Hip, &options.goal.target_table)];
    let rows = || {
        tables
            .iter()
            .flat_map(|(vendor, table)| table.rows().map(|(key, row)| (*vendor, key.trim_matches(['<', '>']), row)))
    };
    let name = name.trim_end_matches("()").trim_matches(['<', '>']);
    let matches = |key: &str, kind: Kind| match kind {
        Kind::Field => key.split_once('.').is_some_and(|(_, field)| key == name || field == name),
        _ => key == name,
    };
    let pages: Vec<_> = rows()
        .filter(|(_, key, row)| matches(key, row.kind))
        .map(|(vendor, _, row)| manual::name_page(vendor, row))
        .collect();
    if !pages.is_empty() {
        return Ok(pages.join("\n"));
    }
    let short: String = name.chars().take(100).collect();
    match near_names(&short, rows().map(|(_, key, _)| key).chain(rules::all_lints().iter().map(|rule| rule.name)))
        .join(", ")
    {
        near if near.is_empty() => {
            refuse(format!("`{short}` is no rule, and no name that differs between the vendors"))
        }
        near => refuse(format!("there is no name or rule `{short}`\n  help: did you mean {near}?")),
    }
}
