//! The headers that a conversion adds to a tree.

use super::{Port, Ported};
use crate::base::failure::{OnFile, Result, refuse};
use crate::lower::header::{Header, Style, selection::Selection};
use crate::lower::options::Purpose;
use crate::table::support;
use crate::tree::output::{Change, Output};
use std::fs;

impl Port<'_> {
    pub(super) fn neutral_header_name(&self) -> String {
        if let Purpose::Neutral(prefix) = &self.options.purpose { format!("{prefix}_compat.h") } else { String::new() }
    }

    pub(super) fn existing_neutral_header(&self) -> Result<Option<Vec<u8>>> {
        let path = self.tree.root.join(self.neutral_header_name());
        match path.is_file().then(|| fs::read(&path).on_file("read", &path)).transpose()? {
            Some(text) if !support::is_generated(&text) => {
                refuse(format!("gpuport didn't write {}: choose another --prefix", path.display()))
            }
            existing => Ok(existing),
        }
    }

    /// Writes what `gpuport header` would for the converted tree.
    pub(super) fn write_neutral_header(&self, output: &mut dyn Output, ported: &mut Ported) -> Result<()> {
        let (Purpose::Neutral(stem), false) = (&self.options.purpose, ported.changed.is_empty()) else { return Ok(()) };
        let options = self.options.turned_to(crate::base::Vendor::Hip);
        let mut selection = Selection::default();
        selection.add_tree(self.tree, &options, Style::Prefix, stem)?;
        if self.keeps_originals || self.out.is_some() {
            selection.names.append(&mut ported.names);
        }
        let name = self.neutral_header_name();
        let prefix = if stem == "gpu" { String::new() } else { format!(" --prefix {stem}") };
        let command = &format!("gpuport header --emit {name} --style prefix{prefix} .");
        let text = Header {
            style: Style::Prefix,
            stem,
            backend_macro: None,
            command,
            table: &options.table,
            selection: &selection,
        }
        .text();
        ported.remarks.push(format!(
            "The neutral names are in {name}. When the code uses new ones, run the command on its first line.\n"
        ));
        output.write(vec![Change::whole_file(self.tree.root.join(name), self.existing_neutral_header()?, text)])
    }

    pub(super) fn support_header(&self, name: &str, text: &str, ported: &mut Ported) -> Result<Option<Change>> {
        let folder = self.tree.root.join(support::FOLDER);
        let (path, shown) =
            (folder.join(support::file_name(name)), format!("{}/{}", support::FOLDER, support::file_name(name)));
        if folder.is_symlink() || folder.exists() && !folder.is_dir() {
            return refuse(format!(
                "{} is in the way of the support headers: move it, or use --support none",
                folder.display()
            ));
        }
        let text = support::file_text(text);
        if path.symlink_metadata().is_err() {
            ported.support.push(shown);
            return Ok(Some(Change::whole_file(path, None, text)));
        }
        let existing = fs::read(&path).on_file("read", &path)?;
        if !support::is_generated(&existing) {
            return refuse(format!(
                "{} is in the way of a support header: move it, or use --support none",
                path.display()
            ));
        }
        if bstr::ByteSlice::replace(&existing[..], "\r\n", "\n") != text.as_bytes() {
            ported.remarks.push(format!(
                "Kept {shown}, which differs from this version's. To get that, delete it and convert again.\n"
            ));
        }
        Ok(self.out.map(|_| Change::whole_file(path, None, existing)))
    }
}
