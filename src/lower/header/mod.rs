//! A compatibility header lets one source build for both vendors. It comes from the same table as `convert` uses.

mod declarations;
mod entries;
mod frame;
pub mod macros;
pub mod naming;
pub mod neutral_uses;
pub mod parts;
pub mod selection;
pub mod shims;
mod style;
mod wrappers;

pub use entries::{Header, under};
pub use style::Style;

use crate::base::Vendor;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

impl Header<'_> {
    pub fn files(&self, path: &Path) -> BTreeMap<PathBuf, String> {
        let main = path.file_name().unwrap_or_default().to_string_lossy();
        let part = |part: &&str| (path.with_file_name(parts::path(&main, part)), self.text(part, &main));
        self.selection.parts.iter().map(part).chain([(path.into(), self.text(parts::MAIN, &main))]).collect()
    }

    fn text(&self, part: &str, main: &str) -> String {
        let (mut entries, is_main) = (self.entries(), part == parts::MAIN);
        entries.retain(|entry| *self.selection.parts.get(parts::of(entry.row)).unwrap_or(&parts::MAIN) == part);
        let opening = if is_main { frame::opening(self) } else { format!("#pragma once\n\n#include \"{main}\"\n") };
        let mut text = format!("{}. To regenerate: {}\n{opening}", crate::base::generated::MARKER, self.command);
        for (vendor, condition) in
            [(Vendor::Hip, "#if defined(GPUPORT_USE_HIP)"), (Vendor::Cuda, "#elif defined(GPUPORT_USE_CUDA)")]
        {
            let body = if !is_main {
                macros::names(self, &entries, vendor)
            } else if self.style.has_macros() {
                macros::body(self, &entries, vendor)
            } else {
                declarations::body(self, &entries, vendor)
            };
            let condition =
                if self.style.has_macros() { condition.into() } else { frame::condition_without_macros(self, vendor) };
            text += &format!(
                "\n{condition}\n\n{}{}{body}",
                frame::includes(self, &entries, vendor),
                frame::helpers(self, &entries, vendor, &body)
            );
        }
        text + &if is_main { frame::closing() } else { "\n#endif\n".into() }
    }
}
