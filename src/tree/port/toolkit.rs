//! A conversion adds or renews the stand-in toolkit.

use super::{Port, Ported};
use crate::base::{BuildSystem, Result, Vendor, as_argument, refuse, relative, with_slashes};
use crate::builds::toolkit::{TARGET_FOLDER, link_tests};
use crate::lower::toolkit::Contents;
use crate::model::project::Project;
use crate::table::names::TEMPLATE_LIBRARY_HEADERS;
use crate::tree::build_files::BuildFiles;
use crate::tree::output::Output;
use crate::tree::toolkit::{self, Toolkit};
use crate::tree::walk::current_folder;
use bstr::ByteSlice;

impl Port<'_> {
    pub(super) fn write_toolkit(
        &self,
        project: &Project,
        sources: &[usize],
        scripts: &BuildFiles,
        output: &mut dyn Output,
        ported: &mut Ported,
    ) -> Result<()> {
        let (goal, root) = (&self.options.goal, &self.tree.root);
        let keeps_names = self.options.mode.keeps_source_macros();
        let existing = Toolkit::find(root)?.filter(|found| found.root == *root);
        if existing.as_ref().is_some_and(|found| found.contents.is_for_builds && keeps_names) {
            return refuse(
                "the sources are converted and their builds aren't: take that back with `gpuport undo` first",
            );
        }
        let mut contents = existing.map_or(Contents::new(goal.source()), |found| found.contents);
        contents.is_for_builds = !keeps_names;
        contents.uses.extend((goal.target == Vendor::Hip && scripts.has_pytorch()).then(|| Contents::PYTORCH.into()));
        let has_markers = ported.needs.values().any(|needs| needs.libraries.contains("roctx64"));
        contents.uses.extend(has_markers.then(|| "<nvtx3/nvToolsExt.h>".into()));
        let has_target_folder =
            goal.target == Vendor::Hip && scripts.texts.iter().any(|text| text.contains_str(TARGET_FOLDER));
        contents.uses.extend(has_target_folder.then(|| TARGET_FOLDER.into()));
        let has_types = !keeps_names && sources.iter().any(|&file| project.roles[file].has_cuda_types);
        contents.uses.extend(has_types.then(|| Contents::TYPES.into()));
        let has_templates = |&file: &usize| {
            project.roles[file].is_in_host_unit
                && project.summaries[file]
                    .includes
                    .iter()
                    .any(|it| TEMPLATE_LIBRARY_HEADERS.has(&it.path) || it.path.starts_with(b"hipcub/"))
        };
        contents.uses.extend(
            (goal.target == Vendor::Hip && sources.iter().any(has_templates)).then(|| Contents::HOST_TEMPLATES.into()),
        );
        contents.uses.append(&mut ported.names);
        let shared = sources.iter().flat_map(|&file| toolkit::shared_headers(project, file, goal));
        contents.uses.extend(shared.filter(|entry| keeps_names || entry == Contents::PYTORCH));
        let others =
            self.tree.build_files.iter().zip(&scripts.texts).filter(|((system, _), _)| *system == BuildSystem::Other);
        contents.link_tests.extend(others.flat_map(|(_, text)| link_tests(text, goal)));
        if !goal.arch.is_empty() {
            contents.arch.clone_from(&goal.arch);
        }
        contents.condense(goal);
        let gpus = contents.gpus(", ");
        let renewal = Toolkit { root: root.clone(), contents }.renewal(goal)?;
        let left = ported.unused.drain(..).filter(|change| !ported.settled.contains(&change.path));
        let changes = Vec::from_iter(renewal.changes.into_iter().chain(left));
        for change in &changes {
            let list = if change.before.is_some() { &mut ported.upgraded } else { &mut ported.support };
            list.push(with_slashes(&relative(root, &change.path)));
        }
        let entry = as_argument(
            &current_folder()?,
            &toolkit::entry(&self.out.map_or(Ok(root.clone()), std::path::absolute)?, goal.target),
        );
        ported.diagnostics.extend(toolkit::edited(renewal.edited, self.options)?);
        ported.remarks.push(format!(
            "For {}, put `{entry}` before the usual build command. It builds for {gpus}, or the GPUs in GPUPORT_ARCH.\n",
            goal.target.pick("NVIDIA", "AMD")));
        output.write(changes)
    }
}
