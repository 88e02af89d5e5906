//! `gpuport undo`

use super::{Outcome, say};
use crate::base::failure::{OnFile, Result};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder of the converted tree
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// Discard the edits made since the conversion
    #[arg(long)]
    force: bool,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let folder = std::fs::canonicalize(&arguments.folder).on_file("read", &arguments.folder)?;
    let restored = crate::tree::output::in_place::undo(&folder, arguments.force)?;
    say(format!("Restored {}.", crate::base::text::counted(restored, "file")));
    Ok(Outcome::Done)
}
