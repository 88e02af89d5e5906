//! A submodule stays as it is. The toolkit still holds its names, and a source that includes a header of it that would have
//! to change gets an error.

use super::{Port, Ported, Run};
use crate::base::general_lints::LEFT_ALONE;
use crate::base::{Finding, Result, Severity, as_argument, relative, with_slashes};
use crate::lower::modes::{Both, Builds};
use crate::lower::text::Site;
use crate::lower::{Analysis, analyze};
use crate::model::Surroundings;
use crate::model::project::{Project, map_files};
use crate::tree::left_alone::LeftAlone;
use crate::tree::walk::current_folder;
use bstr::ByteSlice;
use rustc_hash::FxHashSet;
use std::sync::Arc;

impl Port<'_> {
    /// The result has the files that don't work for the target as they are, or include one that doesn't.
    pub(super) fn read_submodules(
        &self,
        project: &Project,
        left: &LeftAlone,
        active: &[usize],
        ported: &mut Ported,
    ) -> FxHashSet<usize> {
        if left.in_submodules.is_empty() {
            return FxHashSet::default();
        }
        let has_toolkit = self.options.mode.builds() == Builds::Redirected;
        let options =
            if has_toolkit { &self.options.clone().with_mode(Arc::new(Both::default())) } else { self.options };
        let included = project.graph.downward(active.iter().copied());
        let is_read = |file: &usize| !project.is_inert(*file) && (has_toolkit || included.contains(file));
        let files = Vec::from_iter(left.in_submodules.iter().copied().filter(is_read));
        let analyses = map_files(&files, |file| {
            let (text, context) =
                (self.tree.text(project, file).unwrap_or_default(), project.context(file, Surroundings::default()));
            let Analysis { edits, names, .. } =
                analyze(&text, project.files[file].language, options, &context, &Site::default());
            (edits.is_empty(), names)
        });
        let mut unfit = Vec::new();
        for (file, (is_fit, names)) in files.into_iter().zip(analyses) {
            ported.names.extend(names);
            // A project that has a branch for the target needs none of gpuport's edits.
            unfit.extend((!is_fit && !project.summaries[file].knows_target).then_some(file));
        }
        project.graph.upward(unfit).into_iter().filter(|file| left.in_submodules.contains(file)).collect()
    }

    pub(super) fn report_submodules(&self, run: &Run, file: usize, text: &[u8], analysis: &mut Analysis) -> Result<()> {
        let includes = run.project.summaries[file].includes.iter().zip(&run.project.graph.resolved[file]);
        for (include, header) in includes.filter(|(include, _)| include.is_active) {
            let path = header.filter(|header| run.unfit.contains(header)).map(|header| &run.project.files[header].path);
            let Some(folder) = path.and_then(|path| self.tree.submodules.iter().find(|it| path.starts_with(it))) else {
                continue;
            };
            let (here, start) = (current_folder()?, text.find(&include.path).unwrap_or(0));
            let message = format!(
                "this header must change for {}, and the submodule {} stays as it is",
                self.options.goal.target,
                with_slashes(&relative(&here, folder))
            );
            let help = format!(
                "name {} in the command too, to convert it, or build with `gpuport run`",
                as_argument(&here, folder)
            );
            let mut findings = vec![Finding {
                severity: Severity::Error,
                help,
                ..Finding::new(&LEFT_ALONE, start..start + include.path.len(), message)
            }];
            self.options.apply_levels(&mut findings);
            analysis.findings.append(&mut findings);
            analysis.findings.sort_by_key(|finding| finding.span.start);
        }
        Ok(())
    }
}
