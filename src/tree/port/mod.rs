//! A port converts a whole tree, a batch of files at a time.

mod header;
mod shipping;
mod submodules;
mod support;
mod toolkit;

use crate::base::general_lints::LEFT_ALONE;
use crate::base::{Diagnostic, Result, relative, with_slashes};
use crate::builds::common::flags;
use crate::lower::header::parts;
use crate::lower::modes::Builds;
use crate::lower::text::{BuildNeeds, Site};
use crate::lower::{Analysis, Options, analyze};
use crate::model::project::{Project, Reach, map_files};
use crate::model::{Messages, Surroundings};
use crate::table::support::with_dependencies;
use crate::tree::build_files::{BuildFiles, Needs};
use crate::tree::config::{FILE_NAME, Record};
use crate::tree::left_alone::LeftAlone;
use crate::tree::output::{Change, Output};
use crate::tree::renaming::Renaming;
use crate::tree::unconverted::Unconverted;
use crate::tree::walk::{Target, Tree};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const FILES_IN_BATCH: usize = 128;

#[derive(Clone)]
pub struct Port<'a> {
    pub tree: &'a Tree,
    pub scripts: &'a BuildFiles<'a>,
    pub options: &'a Options,
    pub rename: bool,
    pub build_files: bool,
    /// Vendored code, and code that serves the target already, is converted too.
    pub takes_all: bool,
    /// No converted file is written, so diagnostics point into the originals.
    pub keeps_originals: bool,
    /// If the result is a copy, it goes to this folder.
    pub out: Option<&'a Path>,
    pub record: Option<Record>,
    /// Compilers have said these of the files.
    pub messages: &'a Messages,
    /// The tree is converted already, and gets only the repairs.
    pub only_repairs: bool,
}

#[derive(Default)]
pub struct Ported {
    /// The run looked at this many sources and build files.
    pub read: usize,
    pub changed: Vec<String>,
    /// The run added these support files.
    pub support: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
    pub remarks: Vec<String>,
    pub upgraded: Vec<String>,
    /// These sources have to do with a GPU.
    pub gpu_sources: Vec<PathBuf>,
    /// The run has already dealt with these support files.
    settled: BTreeSet<PathBuf>,
    /// These support files go, unless the run comes to need them.
    unused: Vec<Change>,
    /// A toolkit must hold these names.
    names: BTreeSet<String>,
    /// This keeps each converted source under its path, if the mode's header is made from them.
    texts: FxHashMap<PathBuf, Arc<[u8]>>,
    needs: Needs,
    named_arch: bool,
}

struct Run<'a> {
    project: &'a Project<'a>,
    renaming: &'a Renaming,
    has_whole_header: bool,
    arch: Option<i64>,
    unconverted: Unconverted,
    left: &'a LeftAlone<'a>,
    /// These headers of submodules would have to change.
    unfit: FxHashSet<usize>,
    links: FxHashMap<PathBuf, &'a Path>,
}

struct Converted {
    name: String,
    needs: (PathBuf, BuildNeeds),
    change: Option<Change>,
    diagnostics: Vec<Diagnostic>,
    support: BTreeSet<String>,
    support_root: PathBuf,
    names: BTreeSet<String>,
}

impl<'a> Port<'a> {
    pub fn for_repairs(
        tree: &'a Tree,
        scripts: &'a BuildFiles,
        options: &'a Options,
        messages: &'a Messages,
    ) -> Port<'a> {
        let (rename, build_files, keeps_originals, out, record) = Default::default();
        Port {
            tree,
            scripts,
            options,
            rename,
            build_files,
            takes_all: true,
            keeps_originals,
            out,
            record,
            messages,
            only_repairs: true,
        }
    }

    pub fn run(&self, output: &mut dyn Output) -> Result<Ported> {
        self.convert(output).map_err(|failure| output.abandon(failure))
    }

    fn convert(&self, output: &mut dyn Output) -> Result<Ported> {
        let named = Vec::from_iter(self.tree.sources.keys().copied());
        let project = self.tree.project(&named, Reach::Full, &self.options.goal)?;
        let sources = self.tree.with_included(&project, &named);
        let renaming = if self.rename {
            Renaming::plan(self.tree, &project, self.options.goal.target)?
        } else {
            Renaming::default()
        };
        let scripts = self.scripts;
        let has_whole_header = self.existing_header()?.is_some_and(|text| parts::is_whole(&text));
        let mut ported = Ported {
            read: sources.len() + scripts.texts.len(),
            remarks: renaming.remarks.clone(),
            ..Ported::default()
        };
        output.write(self.upgrade_support(&project, &sources, scripts, &mut ported)?)?;
        let goal = &self.options.goal;
        let takes_all = self.takes_all
            || self.rename
            || self.options.mode.keeps_source_macros()
            || !self.options.mode.leaves_ported_code();
        let mut left = LeftAlone::default();
        if !self.takes_all || self.only_repairs {
            left.add_submodules(self.tree, &project, &sources)?;
        }
        if !takes_all {
            left.add_others(self.tree, &project, &sources, goal.target)?;
        }
        if self.options.levels.iter().all(|&(rule, level)| rule != LEFT_ALONE.name || level.severity().is_some()) {
            ported.diagnostics.append(&mut left.notes);
        }
        if self.only_repairs {
            left.sources.extend(&sources);
        }
        let is_converted = |file: &usize| self.rename || !project.is_inert(*file) && !left.sources.contains(file);
        let is_active = |file: &usize| {
            !left.in_submodules.contains(file)
                && (is_converted(file) || self.messages.contains_key(&project.files[*file].path))
        };
        let active = Vec::from_iter(sources.iter().copied().filter(is_active));
        let uses_gpu = |file: &&usize| project.role(**file).is_in_gpu_unit || project.role(**file).sees_any_sdk;
        ported.gpu_sources = sources.iter().filter(uses_gpu).map(|&file| project.files[file].path.clone()).collect();
        let arch = older_arch(&project, &active, self.options, &|file| self.tree.text(&project, file).ok());
        // A toolkit's `warpSize` reaches every header.
        let unconverted = if self.options.mode.keeps_source_macros() {
            Unconverted::default()
        } else {
            Unconverted::find(&project, &sources, &left, goal)
        };
        let unfit = self.read_submodules(&project, &left, &active, &mut ported);
        let run = Run {
            project: &project,
            renaming: &renaming,
            has_whole_header,
            arch,
            unconverted,
            left: &left,
            unfit,
            links: self.links(),
        };
        for batch in active.chunks(FILES_IN_BATCH) {
            let converted = map_files(batch, |file| self.convert_source(&run, file));
            self.write(converted.into_iter().collect::<Result<_>>()?, output, &mut ported)?;
        }
        let is_ported = self.build_files && self.options.mode.builds() != Builds::Untouched;
        let mut has_kernel_flags = self.options.mode.builds() == Builds::Redirected;
        for batch in Vec::from_iter(0..scripts.texts.len()).chunks(FILES_IN_BATCH) {
            let converted = map_files(batch, |index| {
                let text = &scripts.texts[index];
                let is_ported = is_ported && !left.has_build_file(&self.tree.build_files[index].1.path);
                let analysis =
                    scripts.analyze(index, is_ported, self.options, &ported.needs, renaming.mentions_in(text));
                self.conclude(&self.tree.build_files[index].1, None, text.clone(), analysis)
            });
            has_kernel_flags |= batch.iter().zip(&converted).any(|(&index, converted)| {
                flags::has_kernel_flags(
                    converted.change.as_ref().map(Change::after).as_ref().unwrap_or(&scripts.texts[index]),
                )
            });
            self.write(converted, output, &mut ported)?;
        }
        if !has_kernel_flags && ported.needs.values().any(|needs| needs.has_cuda_kernels) {
            ported.remarks.push(flags::kernel_flags_advice());
        }
        self.write_header(output, &mut ported)?;
        if self.options.mode.builds() == Builds::Redirected {
            self.write_toolkit(&project, &sources, scripts, output, &mut ported)?;
        } else {
            self.keep_modules_tracked(output, &mut ported)?;
        }
        if let Some(change) = self.record.as_ref().map(|record| record.change(&self.tree.root)).transpose()?.flatten() {
            ported
                .remarks
                .push(format!("{FILE_NAME} says how the tree was made, so `gpuport check` keeps it portable.\n"));
            output.write(vec![change])?;
        }
        output.finish()?;
        Ok(ported)
    }

    fn convert_source(&self, run: &Run, file: usize) -> Result<Converted> {
        let Run { project, renaming, has_whole_header, arch, .. } = *run;
        let target = self.tree.target(file);
        let surroundings = Surroundings {
            messages: self.messages.get(&target.path).cloned().unwrap_or_default(),
            is_only_repaired: run.left.sources.contains(&file),
            is_separable: self.scripts.is_separable(target),
            has_fast_math: self.scripts.has_fast_math(target),
            arch,
            wavefront_functions: run.unconverted.seen_by(file),
            renamed_includes: renaming.includes_of(project, file),
            ..Surroundings::default()
        };
        let folder = target.path.parent().unwrap_or(&self.tree.root);
        let header_path = self.header_path().map(|path| with_slashes(&relative(folder, &path))).unwrap_or_default();
        let (text, site) = (
            self.tree.text(project, file)?,
            Site { support_path: target.support_path(self.support_root(target)), header_path, has_whole_header },
        );
        let mut analysis =
            analyze(&text, project.files[file].language, self.options, &project.context(file, surroundings), &site);
        self.report_submodules(run, file, &text, &mut analysis)?;
        self.report_shipping(target, run.links.get(&target.path).copied(), &mut analysis);
        let converted = self.conclude(target, renaming.new_paths.get(&file).cloned(), text, analysis);
        Ok(Converted { support_root: self.support_root(target).into(), ..converted })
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
            is_removal: false,
        });
        Converted {
            name,
            needs: (target.path.clone(), analysis.build),
            change,
            diagnostics,
            support: analysis.support,
            support_root: self.tree.root.clone(),
            names: analysis.names,
        }
    }

    /// Support headers go first, so that no file ever includes one that is missing.
    fn write(&self, batch: Vec<Converted>, output: &mut dyn Output, ported: &mut Ported) -> Result<()> {
        let mut changes = Vec::new();
        let mut needed = BTreeMap::<&Path, Vec<&str>>::new();
        for converted in batch.iter().filter(|_| self.options.writes_support()) {
            needed.entry(&converted.support_root).or_default().extend(converted.support.iter().map(String::as_str));
        }
        for (root, names) in needed {
            for (name, text) in with_dependencies(names) {
                changes.extend(self.provide_support(root, name, text, ported)?);
            }
        }
        for converted in batch {
            // The report says only once which GPU the build is for.
            let is_default = |diagnostic: &Diagnostic| diagnostic.rule == crate::base::general_lints::DEFAULT_ARCH.name;
            let is_news =
                |diagnostic: &Diagnostic| !is_default(diagnostic) || !std::mem::replace(&mut ported.named_arch, true);
            ported.diagnostics.extend(converted.diagnostics.into_iter().filter(is_news));
            ported.names.extend(converted.names);
            ported.needs.extend(Some(converted.needs).filter(|(_, needs)| *needs != BuildNeeds::default()));
            ported.changed.extend(converted.change.as_ref().map(|_| converted.name));
            let kept = converted.change.iter().filter(|_| self.options.mode.header().is_some());
            ported.texts.extend(kept.map(|change| (change.path.clone(), change.after().into())));
            changes.extend(converted.change);
        }
        output.write(changes)
    }
}

/// If some gate's newest branch doesn't convert, the host and all gates count as this older architecture.
pub fn older_arch(
    project: &Project,
    files: &[usize],
    options: &Options,
    text: &(dyn Fn(usize) -> Option<Vec<u8>> + Sync),
) -> Option<i64> {
    let has_gates = |&file: &usize| project.summaries[file].compares_arch && project.role(file).tree_reads_capability;
    let arch = |file: usize| {
        let context = project.context(file, Surroundings::default());
        analyze(&text(file)?, project.files[file].language, options, &context, &Site::default()).arch
    };
    map_files(&Vec::from_iter(files.iter().copied().filter(has_gates)), arch).into_iter().flatten().min()
}
