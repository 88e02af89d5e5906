//! The header that a mode adds to a tree.

use super::{Port, Ported};
use crate::base::failure::{OnFile, Result, refuse};
use crate::base::generated;
use crate::lower::header::{Header, selection::Selection};
use crate::lower::modes::HeaderPlan;
use crate::tree::header_names;
use crate::tree::output::{Change, Output};
use std::fs;
use std::path::PathBuf;

impl Port<'_> {
    pub(super) fn header_path(&self) -> Option<PathBuf> {
        self.options.mode.header().map(|plan| self.tree.root.join(plan.file_name))
    }

    pub(super) fn existing_header(&self) -> Result<Option<Vec<u8>>> {
        let Some(path) = self.header_path().filter(|path| path.is_file()) else { return Ok(None) };
        let text = fs::read(&path).on_file("read", &path)?;
        if !generated::is_generated(&text) {
            return refuse(format!("gpuport didn't write {}: choose another --header or --prefix", path.display()));
        }
        Ok(Some(text))
    }

    /// Writes what `gpuport header` would for the converted tree, if the mode has a header.
    pub(super) fn write_header(&self, output: &mut dyn Output, ported: &mut Ported) -> Result<()> {
        let existing = self.existing_header()?;
        let Some(HeaderPlan { file_name, style, stem, command }) =
            self.options.mode.header().filter(|_| !ported.changed.is_empty() || existing.is_some())
        else {
            return Ok(());
        };
        let (options, mut selection) = (self.options.turned_to(style.model().other()), Selection::default());
        let converted = self.tree.with_texts(std::mem::take(&mut ported.texts));
        header_names::add_uses(&mut selection, &converted, &options, style, stem)?;
        let text = Header {
            style,
            stem,
            backend_macro: None,
            command: &command,
            table: &options.goal.table,
            selection: &selection,
        }
        .text();
        if existing.as_ref().is_some_and(|existing| generated::holds(existing, &text)) {
            return Ok(());
        }
        ported.upgraded.extend(existing.as_ref().map(|_| file_name.clone()));
        ported
            .remarks
            .push(format!("The neutral names are in {file_name}. When the code uses new ones, convert it again.\n"));
        output.write(vec![Change::whole_file(self.tree.root.join(file_name), existing, text)])
    }
}
