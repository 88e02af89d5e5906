//! A mapping file adds the user's own rows to the tables.

use super::Document;
use crate::base::{Result, Vendor};
use crate::rules;
use crate::table::schema::MappingFile;
use crate::table::{Kind, Row};

pub fn read(document: &Document) -> Result<Vec<(Vendor, String, Row)>> {
    let help = "docs/mappings.md has the format";
    let place = |word: &str| document.text.find(word).map_or(0..0, |at| at..at);
    let file: MappingFile = document.parse()?;
    let tables = file
        .into_rows()
        .map_err(|error| document.mistake(place(error.split('`').nth(1).unwrap_or_default()), &error, help))?;
    let mut rows = Vec::new();
    for (vendor, table) in Vendor::BOTH.into_iter().zip(tables) {
        for (name, mut row) in table {
            let mistake =
                |message: &str, help: &str| document.mistake(place(&name), &format!("`{name}`: {message}"), help);
            row.validate(vendor.other().versions()).map_err(|error| mistake(&error, help))?;
            if let Some(rule) = row.rule.as_deref().filter(|rule| rules::lint_named(rule).is_none()) {
                return Err(mistake(&format!("unknown rule `{rule}`"), &rules::suggest_lint(rule)));
            }
            if row.support.as_deref().is_some_and(|name| crate::table::support::with_dependencies([name]).is_empty()) {
                return Err(mistake(
                    "`support` names no header of gpuport's",
                    "leave it out, and include your header yourself",
                ));
            }
            if let (Kind::Field, Some((owner, field))) = (row.kind, name.split_once('.')) {
                rows.push((vendor, field.into(), Row { kind: Kind::Field, to: Some(field.into()), ..Row::default() }));
                let owner_row = crate::table::Table::new(vendor).get(owner.as_bytes()).cloned();
                rows.insert(
                    0,
                    (
                        vendor,
                        owner.into(),
                        owner_row.unwrap_or(Row { kind: Kind::Type, to: Some(owner.into()), ..Row::default() }),
                    ),
                );
            }
            row.is_users = true;
            rows.push((vendor, name, row));
        }
    }
    Ok(rows)
}
