//! Some modes add a header to the tree.

use super::{Port, Ported};
use crate::base::{Result, generated, refuse, with_slashes};
use crate::lower::header::Header;
use crate::lower::header::selection::Selection;
use crate::lower::modes::HeaderPlan;
use crate::tree::header_names;
use crate::tree::output::files::read_if_present;
use crate::tree::output::{Change, Output};
use std::path::{Path, PathBuf};

impl Port<'_> {
    pub(super) fn header_path(&self) -> Option<PathBuf> {
        self.options.mode.header().map(|plan| self.tree.root.join(plan.file_name))
    }

    pub(super) fn existing_header(&self) -> Result<Option<Vec<u8>>> {
        self.header_path().map_or(Ok(None), |path| read_generated(&path))
    }

    /// If the mode has a header, this writes what `gpuport header` would write for the converted tree.
    pub(super) fn write_header(&self, output: &mut dyn Output, ported: &mut Ported) -> Result<()> {
        let is_wanted = !ported.changed.is_empty() || self.existing_header()?.is_some();
        let Some(HeaderPlan { file_name, style, stem, command }) = self.options.mode.header().filter(|_| is_wanted)
        else {
            return Ok(());
        };
        let options = self.options.turned_to(style.model().other());
        let (converted, mut selection) = (
            self.tree.with_texts(std::mem::take(&mut ported.texts)),
            Selection::new(&options.spellings, &options.goal),
        );
        header_names::add_uses(&mut selection, &converted, &options, style, stem, file_name.as_ref())?;
        let (table, mut changes) = (&options.goal.table, Vec::new());
        let header = Header { style, stem, backend_macro: None, command: &command, table, selection: &selection };
        for (name, text) in header.files(file_name.as_ref()) {
            let existing = read_generated(&self.tree.root.join(&name))?;
            if existing.as_ref().is_none_or(|existing| !generated::holds(existing, &text)) {
                ported.upgraded.extend(existing.as_ref().map(|_| with_slashes(&name)));
                changes.push(Change::whole_file(self.tree.root.join(name), existing, text));
            }
        }
        if changes.is_empty() {
            return Ok(());
        }
        ported
            .remarks
            .push(format!("The neutral names are in {file_name}. When the code uses new ones, convert it again.\n"));
        output.write(changes)
    }
}

fn read_generated(path: &Path) -> Result<Option<Vec<u8>>> {
    match read_if_present(path)? {
        Some(text) if !generated::is_generated(&text) => {
            refuse(format!("gpuport didn't write {}: choose another --header or --prefix", path.display()))
        }
        text => Ok(text),
    }
}
