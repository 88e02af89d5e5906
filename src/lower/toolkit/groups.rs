//! This module decides which of the toolkit's headers declares which names.

use super::contents::{Contents, is_always_held};
use crate::base::Vendor;
use crate::model::Goal;
use crate::table::names::{RUNTIME_HEADERS, TOOLKIT_HEADERS, TOOLKIT_SUPPORT};
use crate::table::{Kind, Row, Table};
use std::collections::{BTreeMap, BTreeSet};

/// A group holds the names from one of the source vendor's headers, or from all in one folder, such as `thrust/`.
#[derive(Default)]
pub struct Group<'a> {
    pub rows: Vec<&'a Row>,
    pub support: BTreeSet<&'a str>,
}

/// The result is true if the vendor's runtime header includes this one.
pub fn is_runtime(header: &str, vendor: Vendor) -> bool {
    RUNTIME_HEADERS.of(vendor).has(header)
}

/// The result is the header's folder, if that is named for a library's namespace.
pub fn library_folder<'a>(header: &'a str, table: &Table) -> Option<&'a str> {
    let (folder, _) = header.split_once('/')?;
    table.get(folder.as_bytes()).filter(|row| row.kind == Kind::Namespace).map(|_| folder)
}

fn has_counterpart(header: &str, goal: &Goal) -> bool {
    goal.table.header(header.as_bytes()).is_some_and(|row| row.to.is_some())
}

fn group_of<'a>(row: &'a Row, goal: &Goal) -> &'a str {
    let header = row.header.as_deref().filter(|header| has_counterpart(header, goal));
    let namespace = row.name.split_once("::").map(|(outermost, _)| outermost);
    let of_header = header.map(|header| library_folder(header, &goal.table).unwrap_or(header));
    namespace.or(of_header).unwrap_or(goal.source().runtime_header())
}

pub fn of<'a>(contents: &'a Contents, headers: &BTreeSet<String>, goal: &'a Goal) -> BTreeMap<String, Group<'a>> {
    let (source, mut groups) = (goal.source(), BTreeMap::<String, Group>::new());
    // Nothing would hide these macros from the SDK's headers that converted sources include.
    let is_safe = |row: &Row| !contents.is_for_builds || row.kind != Kind::Guard && !row.name.starts_with("__");
    let always = goal
        .table
        .rows()
        .map(|(_, row)| row)
        .filter(|row| is_always_held(source, row) && is_safe(row))
        .map(|row| (Some(row), ""));
    let used = contents.entries().map(|(key, support)| (goal.table.get(key.as_bytes()), support));
    let usual = TOOLKIT_SUPPORT.of(source).spellings.iter().map(|&name| (None, name));
    let usual = usual.filter(|&(_, name)| name != "runtime_types" || contents.has_cuda_types());
    for (row, support) in
        always.chain(used).chain(usual).filter(|(row, _)| row.is_none_or(|row| row.kind != Kind::Header))
    {
        let group = groups.entry(row.map_or(source.runtime_header(), |row| group_of(row, goal)).into()).or_default();
        let variants = row.into_iter().flat_map(|row| row.calls.iter().chain([row]));
        group
            .support
            .extend(variants.filter_map(|row| row.support.as_deref()).chain([support]).filter(|name| !name.is_empty()));
        group.rows.extend(row);
    }
    let declared =
        BTreeSet::from_iter(headers.iter().flat_map(|header| declared_by(header, &groups, goal)).map(String::from));
    groups.retain(|key, _| declared.contains(key));
    groups
}

pub fn headers(contents: &Contents, goal: &Goal) -> BTreeSet<String> {
    let used = contents.entries().filter_map(|(key, _)| key.strip_prefix('<')?.strip_suffix('>'));
    // A header from outside the tree may be what includes a name's own.
    let homes = contents.entries().filter_map(|(key, _)| goal.table.get(key.as_bytes())?.header.as_deref());
    let used = used.chain(homes.filter(|header| has_counterpart(header, goal)));
    let mut pending = Vec::from_iter(used.chain(TOOLKIT_HEADERS.of(goal.source()).spellings.iter().copied()));
    let mut headers = BTreeSet::new();
    while let Some(header) = pending.pop() {
        let is_inside = header.split('/').all(|part| !matches!(part, "" | "." | ".."));
        if is_inside && headers.insert(header.to_owned()) {
            pending
                .extend(goal.table.header(header.as_bytes()).iter().flat_map(|row| &row.provides).map(String::as_str));
        }
    }
    headers
}

/// A header declares the names of these groups. One with no group of its own declares those that share its counterpart.
pub fn declared_by<'a>(
    header: &'a str,
    groups: &'a BTreeMap<String, Group>,
    goal: &'a Goal,
) -> impl Iterator<Item = &'a str> {
    let counterpart =
        |header: &str| goal.table.header(header.as_bytes())?.to.as_deref().filter(|to| !is_runtime(to, goal.target));
    let own = library_folder(header, &goal.table).unwrap_or(header);
    let has_same_counterpart = move |key: &str| {
        !groups.contains_key(own) && counterpart(key).is_some_and(|to| Some(to) == counterpart(header))
    };
    groups
        .keys()
        .map(String::as_str)
        .filter(move |&key| key == own || Some(key) == own.strip_suffix(".h") || has_same_counterpart(key))
}
