//! A folder's visits list the trees outside it that were converted from it, so that a bare `undo` there finds them.
//!
//! The list is in the user's state folder, since a run writes nothing beside the tree. It is only a convenience: each
//! tree holds its own records, and `undo` takes its path.

use super::files::{Attributes, write_atomically};
use super::journal;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::{env, fs};

#[derive(Deserialize, Serialize)]
pub struct Visit {
    pub tree: PathBuf,
    /// This equals the run's `Run::time`.
    pub time: u64,
}

fn list_of(folder: &Path) -> Option<PathBuf> {
    let named = env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|state| state.is_absolute());
    let state = named.or_else(|| Some(env::home_dir()?.join(".local/state")))?;
    Some(state.join(format!("gpuport/visits-1/{:016x}", journal::hash(folder.as_os_str().as_encoded_bytes()))))
}

/// The oldest visit comes first.
pub fn read(folder: &Path) -> Vec<Visit> {
    list_of(folder).and_then(|list| serde_json::from_slice(&fs::read(list).ok()?).ok()).unwrap_or_default()
}

pub fn add(folder: &Path, visit: Visit) {
    let mut visits = read(folder);
    visits.retain(|earlier| !journal::numbers(&earlier.tree).is_empty());
    visits.push(visit);
    if let Some((list, text)) = list_of(folder).zip(serde_json::to_vec(&visits).ok()) {
        let _ = write_atomically(&list, &text, Attributes::default());
    }
}
