//! A selection says which rows a header holds.

use crate::model::Goal;
use crate::table::{Kind, Row, Table};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Selection {
    /// These are keys of the model vendor's table.
    pub names: BTreeSet<String>,
    /// No row names these support headers.
    pub support: BTreeSet<String>,
    /// The header is for whole libraries, not for certain sources.
    pub is_general: bool,
    /// Each of the project's own names maps to its row's key.
    pub spellings: BTreeMap<String, String>,
    pub parts: BTreeSet<&'static str>,
    /// The project has these names for something else too, so their macros rename only calls.
    pub only_called: BTreeSet<String>,
}

/// `--library` knows a row by this library. The runtime's headers also declare the device's functions.
pub fn library_of(row: &Row) -> &str {
    let is_api = row.name.starts_with(|c: char| c != '_' && c != 'a') && row.to.as_deref() != Some(&row.name);
    if row.library == "runtime" && !is_api && row.kind != Kind::Header { "device" } else { &row.library }
}

/// A row is general if a header for these whole libraries holds it.
pub fn is_general(row: &Row, libraries: &[&str]) -> bool {
    let is_wanted = match row.kind {
        // A macro for one of these would change the meaning of the vendor's own headers, or of any struct.
        Kind::Guard | Kind::Version | Kind::Keyword | Kind::Header => false,
        Kind::Field => row.name == "hipDeviceProp_t.gcnArchName",
        // ROCm's headers for these two formats cannot be included together.
        _ if row.header.as_ref().is_some_and(|header| header.contains("_fp4") || header.contains("_fp6")) => false,
        _ if row.to.is_none() => {
            row.kind == Kind::Function && ["cuda", "hip"].iter().any(|start| row.name.starts_with(start))
        }
        _ => !row.removed && row.support.as_deref() != Some("launch"),
    };
    let is_index =
        || row.to.as_ref().is_some_and(|to| to.contains("Idx.") || to.contains("Dim.")) || row.name == "wall_clock64";
    let is_warp_function = row.kind == Kind::Function && row.support.as_deref() == Some("warp");
    is_wanted
        && (libraries.contains(&library_of(row)) || is_index() || is_warp_function && libraries.contains(&"runtime"))
}

impl Selection {
    /// A selection starts with the project's own names. Each may stand for a name of either vendor.
    pub fn new(spellings: &[(String, String)], Goal { table, target_table, .. }: &Goal) -> Selection {
        let key = |name: &String| match table.get(name.as_bytes()) {
            Some(_) => Some(name.clone()),
            None => target_table.get(name.as_bytes())?.to.clone(),
        };
        let spellings = spellings.iter().filter_map(|(own, name)| Some((own.clone(), key(name)?))).collect();
        Selection { spellings, ..Selection::default() }
    }

    pub fn add_libraries(&mut self, table: &Table, libraries: &[&str]) {
        self.names.extend(table.rows().filter(|(_, row)| is_general(row, libraries)).map(|(name, _)| name.to_owned()));
        self.is_general = true;
    }
}
