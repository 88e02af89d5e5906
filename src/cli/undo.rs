//! `gpuport undo` restores the files from before the last run.

use super::common::{Outcome, say};
use crate::base::{OnFile, Result, counted, refuse};
use crate::tree::output::restore::{is_already_back, restore};
use crate::tree::output::{files, history};
use crate::tree::walk::current_folder;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// The converted tree [default: the one that the current folder is in, or holds]
    folder: Option<PathBuf>,
    /// Discard the edits made since the conversion
    #[arg(long)]
    force: bool,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let here = current_folder()?;
    let named =
        arguments.folder.as_ref().map(|folder| std::fs::canonicalize(folder).on_file("read", folder)).transpose()?;
    let folder = named.as_deref().unwrap_or(&here);
    let folder = if folder.is_dir() { folder } else { folder.parent().unwrap_or(folder) };
    let choose = || history::choose(folder, named.is_some(), &here);
    let (record, _lock) = loop {
        let tree = choose()?.tree;
        let lock = files::lock(&tree);
        // Another run may have ended during the wait.
        if let Some(record) = Some(choose()?).filter(|record| record.tree == tree) {
            break (record, lock);
        }
    };
    let command = record.run.as_ref().map(|run| format!(", `{}`", run.command)).unwrap_or_default();
    let (number, tree) = (record.number, record.extent());
    if !arguments.force && is_already_back(&record)? {
        let advice = "Its record stays, in case the converted files come back. `gpuport undo --force` drops it.";
        return refuse(format!("the files of run {number}{command} are already as they were before it\n{advice}"));
    }
    let restored = restore(record, &here, arguments.force)?;
    say(format!(
        "Restored {} in {}, from before its run {number}{command}.",
        counted(restored, "file"),
        tree.display()
    ));
    Ok(Outcome::Done)
}
