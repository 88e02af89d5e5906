//! Converts a whole tree, a batch of files at a time.

mod header;
mod support;

use crate::base::Diagnostic;
use crate::base::failure::Result;
use crate::base::paths::{relative, with_slashes};
use crate::builds::{self, common};
use crate::lower::Options;
use crate::lower::text::{BuildNeeds, Site};
use crate::lower::{Analysis, analyze};
use crate::model::context::Surroundings;
use crate::model::project::{Project, map_files};
use crate::table::support::with_dependencies;
use crate::tree::output::{Change, Output};
use crate::tree::renaming::Renaming;
use crate::tree::walk::{Target, Tree};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const FILES_IN_BATCH: usize = 128;
const MOST_RELATED_MAKEFILES: usize = 64;

pub struct Port<'a> {
    pub tree: &'a Tree,
    pub options: &'a Options,
    pub rename: bool,
    pub build_files: bool,
    /// No converted file is written, so diagnostics point into the originals.
    pub keeps_originals: bool,
    /// The folder of the copy, if the result is one.
    pub out: Option<&'a Path>,
}

#[derive(Default)]
pub struct Ported {
    pub changed: Vec<String>,
    /// The support headers that the run added.
    pub support: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
    /// Lines for the summary.
    pub remarks: Vec<String>,
    /// The support files that were stale, and that it replaced.
    pub upgraded: Vec<String>,
    /// The support files that it has seen to by now.
    settled: BTreeSet<PathBuf>,
    /// The rows that a neutral header must hold.
    names: BTreeSet<String>,
    /// The sources that need something of the build.
    needs: BTreeMap<PathBuf, BuildNeeds>,
    named_arch: bool,
}

struct Converted {
    name: String,
    needs: (PathBuf, BuildNeeds),
    change: Option<Change>,
    diagnostics: Vec<Diagnostic>,
    support: BTreeSet<String>,
    names: BTreeSet<String>,
}

impl Port<'_> {
    pub fn run(&self, output: &mut dyn Output) -> Result<Ported> {
        let sources = Vec::from_iter(self.tree.sources.keys().copied());
        let project = self.tree.project(&sources, &self.options.goal)?;
        let renaming = if self.rename {
            Renaming::plan(self.tree, &project, self.options.goal.target)?
        } else {
            Renaming::default()
        };
        // A build file that can't be read must stop the run before it writes.
        let scripts = self.tree.build_files.iter().map(|(_, target)| target.read()).collect::<Result<Vec<_>>>()?;
        self.existing_header()?;
        let mut ported = Ported { remarks: renaming.remarks.clone(), ..Ported::default() };
        output.write(self.upgrade_support(&project, &sources, &mut ported)?)?;
        let active: Vec<_> = sources.into_iter().filter(|&file| self.rename || !project.is_inert(file)).collect();
        let separable = self.tree.build_files.iter().zip(&scripts).filter(|(_, text)| builds::is_separable(text));
        let separable = BTreeSet::from_iter(separable.filter_map(|((_, target), _)| target.path.parent()));
        for batch in active.chunks(FILES_IN_BATCH) {
            let converted = map_files(batch, |file| self.convert_source(&project, file, &renaming, &separable));
            self.write(converted.into_iter().collect::<Result<_>>()?, output, &mut ported)?;
        }
        let all = Vec::from_iter(0..scripts.len());
        let related = builds::related_makefiles(
            &Vec::from_iter(self.tree.build_files.iter().map(|(system, file)| (*system, &*file.path))),
            &scripts,
        );
        for batch in all.chunks(FILES_IN_BATCH) {
            let converted =
                map_files(batch, |index| self.convert_build_file(index, &scripts, &related[index], &renaming, &ported));
            self.write(converted, output, &mut ported)?;
        }
        self.write_header(output, &mut ported)?;
        output.finish()?;
        Ok(ported)
    }

    fn convert_source(
        &self,
        project: &Project,
        file: usize,
        renaming: &Renaming,
        separable: &BTreeSet<&Path>,
    ) -> Result<Converted> {
        let target = &self.tree.sources[&file];
        let folder = target.path.parent().unwrap_or(&self.tree.root);
        let surroundings = Surroundings {
            is_separable: folder.ancestors().any(|above| separable.contains(above)),
            renamed_includes: renaming.includes_of(project, file),
            ..Surroundings::default()
        };
        let header_path = self.header_path().map(|path| with_slashes(&relative(folder, &path))).unwrap_or_default();
        let (context, site) =
            (project.context(file, surroundings), Site { support_path: self.support_path(target), header_path });
        let text = target.read()?;
        let analysis = analyze(&text, project.files[file].language, self.options, &context, &site);
        Ok(self.conclude(target, renaming.new_paths.get(&file).cloned(), text, analysis))
    }

    fn support_path(&self, target: &Target) -> String {
        with_slashes(
            &relative(
                target.path.parent().unwrap_or(&self.tree.root),
                &self.tree.root.join(crate::base::generated::FOLDER),
            )
            .join(""),
        )
    }

    fn convert_build_file(
        &self,
        index: usize,
        scripts: &[Vec<u8>],
        related: &BTreeSet<usize>,
        renaming: &Renaming,
        ported: &Ported,
    ) -> Converted {
        let ((system, target), text) = (&self.tree.build_files[index], &scripts[index]);
        let related = related.iter().take(MOST_RELATED_MAKEFILES).map(|&other| &scripts[other][..]).collect();
        let mut surroundings = common::Surroundings {
            related,
            support_path: self.support_path(target),
            ..common::Surroundings::default()
        };
        let folder = target.path.parent().unwrap_or(&self.tree.root);
        for (_, needs) in ported.needs.range(folder.to_owned()..).take_while(|(source, _)| source.starts_with(folder)) {
            surroundings.needs.standard = surroundings.needs.standard.max(needs.standard);
            surroundings.needs.defines.extend(needs.defines.iter().cloned());
            surroundings.needs.libraries.extend(&needs.libraries);
            surroundings.needs.has_kernels_in_cpp |= needs.has_kernels_in_cpp;
        }
        let system = (self.build_files && self.options.mode.ports_builds()).then_some(*system);
        self.conclude(
            target,
            None,
            text.clone(),
            builds::analyze(text, system, self.options, &surroundings, renaming.mentions_in(text)),
        )
    }

    fn conclude(&self, target: &Target, renamed: Option<PathBuf>, text: Vec<u8>, mut analysis: Analysis) -> Converted {
        let destination = renamed.as_ref().unwrap_or(&target.path);
        let shown = match self.out {
            _ if self.keeps_originals => target.shown.clone(),
            Some(out) => out.join(relative(&self.tree.root, destination)),
            None => renamed
                .as_ref()
                .and_then(|path| path.file_name())
                .map_or(target.shown.clone(), |name| target.shown.with_file_name(name)),
        };
        let name = with_slashes(&shown);
        let diagnostics = if self.keeps_originals || analysis.findings.is_empty() || analysis.edits.is_empty() {
            analysis.diagnostics_before(&name, &text)
        } else {
            analysis.diagnostics_after(&name, &analysis.edits.apply(&text))
        };
        let is_readable = text.len() <= crate::base::unreadable::LARGEST_FILE;
        let is_changed = is_readable && (renamed.is_some() || !analysis.edits.is_empty());
        let change = is_changed.then(|| Change {
            path: target.path.clone(),
            renamed,
            before: Some(text),
            edits: analysis.edits,
        });
        Converted {
            name,
            needs: (target.path.clone(), analysis.build),
            change,
            diagnostics,
            support: analysis.support,
            names: analysis.names,
        }
    }

    /// Support headers go first, so that no file ever includes one that is missing.
    fn write(&self, batch: Vec<Converted>, output: &mut dyn Output, ported: &mut Ported) -> Result<()> {
        let mut changes = Vec::new();
        for (name, text) in with_dependencies(
            batch
                .iter()
                .filter(|_| self.options.writes_support())
                .flat_map(|converted| &converted.support)
                .map(String::as_str),
        ) {
            changes.extend(self.provide_support(name, text, ported)?);
        }
        for converted in batch {
            // Once is enough to say which GPU the build is for.
            let is_default = |diagnostic: &Diagnostic| diagnostic.rule == crate::base::general_lints::DEFAULT_ARCH.name;
            let is_news =
                |diagnostic: &Diagnostic| !is_default(diagnostic) || !std::mem::replace(&mut ported.named_arch, true);
            ported.diagnostics.extend(converted.diagnostics.into_iter().filter(is_news));
            ported.names.extend(converted.names);
            ported.needs.extend(Some(converted.needs).filter(|(_, needs)| *needs != BuildNeeds::default()));
            ported.changed.extend(converted.change.as_ref().map(|_| converted.name));
            changes.extend(converted.change);
        }
        output.write(changes)
    }
}
