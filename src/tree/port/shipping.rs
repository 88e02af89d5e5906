//! A source that includes a support header by a relative path may be read from elsewhere: through a link, or once installed.

use super::Port;
use crate::base::general_lints::MISSING_SUPPORT;
use crate::base::{Finding, Severity, relative, with_slashes};
use crate::lower::Analysis;
use crate::tree::walk::Target;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};

impl Port<'_> {
    /// This folder gets the file's `gpuport/`. An installed header has one in its own folder under `include/`, to ship with it.
    pub(super) fn support_root<'t>(&'t self, target: &'t Target) -> &'t Path {
        let root = &*self.tree.root;
        let folders = Vec::from_iter(target.path.ancestors().skip(1).take_while(|folder| *folder != root));
        let public = folders.iter().rposition(|folder| folder.ends_with("include")).filter(|_| self.scripts.installs);
        public.map_or(root, |at| folders[at.saturating_sub(1)])
    }

    /// Each file that a link leads to maps to one of those links.
    pub(super) fn links(&self) -> FxHashMap<PathBuf, &Path> {
        self.tree.links.iter().filter_map(|link| Some((link.canonicalize().ok()?, &**link))).collect()
    }

    pub(super) fn report_shipping(&self, target: &Target, link: Option<&Path>, analysis: &mut Analysis) {
        if analysis.support.is_empty() || analysis.edits.is_empty() || !self.options.writes_support() {
            return;
        }
        let (root, top) = (self.support_root(target), &self.tree.root);
        let way = |from: &Path| relative(from.parent().unwrap_or(top), root);
        let shown = |path: &Path| with_slashes(&relative(top, path));
        let mut findings = Vec::new();
        if let Some(link) = link.filter(|link| way(link) != way(&target.path)) {
            let message =
                format!("the link {} leads here, and from there the support headers aren't found", shown(link));
            let help = "have the build compile this file under its own path, or convert with --support inline".into();
            findings.push(Finding { help, ..Finding::new(&MISSING_SUPPORT, 0..0, message) });
        }
        if root != top && self.scripts.installs_single_files {
            let (message, help) =
                ("this header needs support headers, and the build installs files one by one", shown(root));
            let finding = Finding::new(&MISSING_SUPPORT, 0..0, message.into());
            findings.push(Finding {
                severity: Severity::Warning,
                help: format!("if it is among them, install {help}/gpuport too"),
                ..finding
            });
        }
        self.options.apply_levels(&mut findings);
        analysis.findings.splice(..0, findings);
    }
}
