//! A check finds what won't port in a tree, and writes nothing.

use super::build_files::{BuildFiles, Needs};
use super::config::Config;
use super::detection;
use super::support::Survey;
use super::toolkit::{self, Toolkit};
use super::walk::{Target, Tree};
use crate::base::general_lints::{ALREADY_PORTED, NEEDS_EDIT};
use crate::base::{Concern, Diagnostic, Edit, Finding, Result, Severity, Vendor};
use crate::lower::modes::{self, Both, Builds, Destination};
use crate::lower::text::Site;
use crate::lower::{Options, analyze};
use crate::model::Surroundings;
use crate::model::project::{Author, Project, Reach, map_files};
use crate::table::stamp::State;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct Check<'a> {
    pub tree: &'a Tree,
    pub config: &'a Config,
    /// If this is None, each file is checked against the vendor that it isn't written for.
    pub target: Option<Vendor>,
    pub options_for: &'a dyn Fn(Vendor) -> Options,
    /// The sources keep their vendor's names for this toolkit.
    pub toolkit: Option<&'a Toolkit>,
}

#[derive(Default)]
pub struct Checked {
    pub diagnostics: Vec<Diagnostic>,
    /// This many uses of the API convert.
    pub converted: usize,
    /// The paths are spelled as the user would write them.
    pub sources: Vec<PathBuf>,
    /// gpuport may have written these files, which lie among and around the sources.
    pub headers: BTreeSet<PathBuf>,
}

impl Check<'_> {
    pub fn run(&self) -> Result<Checked> {
        let tree = self.tree;
        let fixed = self.target.or(self.toolkit.map(|toolkit| toolkit.contents.written_for.other()));
        let targets: BTreeMap<_, _> = match fixed {
            Some(target) => tree.sources.keys().map(|&file| (file, target)).collect(),
            None => detection::vendors(tree).into_iter().map(|(file, vendor)| (file, vendor.other())).collect(),
        };
        let (build_files, mut survey) = (BuildFiles::read(tree)?, Survey::default());
        let has_obstacle = |options: &Options| options.writes_support() && build_files.obstacle(options).is_some();
        // A file needn't include a shim to depend on it.
        let is_shim = |path: &&PathBuf| {
            path.as_os_str().as_encoded_bytes().ends_with(b"_runtime.h")
                && Vendor::BOTH.iter().any(|vendor| path.ends_with(vendor.runtime_header()))
        };
        let mut headers = BTreeSet::from_iter(tree.files.iter().map(|file| &file.path).filter(is_shim).cloned());
        headers.extend(self.config.neutral_header.clone());
        let (mut of_sources, mut of_builds) = (BTreeMap::new(), BTreeMap::new());
        let mut uses = Vec::new();
        survey.add_build_files(tree, &build_files.texts);
        let build_targets = Vec::from_iter(
            build_files.texts.iter().map(|text| fixed.unwrap_or_else(|| detection::build_vendor(text).other())),
        );
        for target in Vendor::BOTH {
            let options = self.options(target)?;
            // A file that is partly ported may compile for neither vendor.
            let is_due = |&file: &usize| {
                targets[&file] == target || fixed.is_none() && detection::may_name(tree, file, target.other())
            };
            let files = Vec::from_iter(targets.keys().copied().filter(is_due));
            if !files.is_empty() {
                let near = tree.near(&files, &options.goal);
                let (tree, reach) = near.as_ref().map_or((tree, Reach::Full), |(part, _)| (part, Reach::Near));
                let index = |file: usize| near.as_ref().map_or(file, |(_, chosen)| chosen[file]);
                let files =
                    Vec::from_iter(tree.sources.keys().copied().filter(|&it| files.binary_search(&index(it)).is_ok()));
                let project = tree.project(&files, reach, &options.goal)?;
                let (files, neutral) = (tree.with_included(&project, &files), neutral_header(self.config, &project));
                let generated = project
                    .summaries
                    .iter()
                    .zip(project.files)
                    .filter(|(summary, _)| summary.author != Author::Project);
                headers.extend(generated.map(|(_, file)| file.path.clone()));
                // A file that has no vendor's names has no triggers, so what it includes may not have been read.
                let named = files
                    .iter()
                    .filter(|_| tree.folders.is_empty())
                    .flat_map(|&file| project.graph.resolved[file].iter().flatten());
                headers.extend(named.map(|&header| tree.files[header].path.clone()));
                survey.add_sources(&project, &files);
                let shared = files.iter().flat_map(|&file| toolkit::shared_headers(&project, file, &options.goal));
                uses.extend(shared.filter(|_| self.toolkit.is_some()));
                let check = |file| check_source(tree, &project, file, &options, neutral);
                for (file, result) in files.iter().map(|&it| index(it)).zip(map_files(&files, check)) {
                    let ((converted, mut found), all): (_, &mut (usize, Vec<_>)) =
                        (result?, of_sources.entry(file).or_default());
                    let is_own_vendor = targets.get(&file).is_some_and(|&wanted| wanted != target);
                    found.retain(|it| !is_own_vendor || it.has_subject && it.severity == Severity::Error);
                    all.0 += if is_own_vendor { 0 } else { converted };
                    all.1.append(&mut found);
                }
            }
            let scripts = Vec::from_iter((0..build_targets.len()).filter(|&index| build_targets[index] == target));
            let scripts = if scripts.is_empty() || self.toolkit.is_none() && has_obstacle(&options) {
                Vec::new()
            } else {
                scripts
            };
            let check = |index| check_build_file(tree, &build_files, index, &options);
            of_builds.extend(scripts.iter().copied().zip(map_files(&scripts, check)));
        }
        let mut checked = Checked { headers, ..Checked::default() };
        for (file, (converted, diagnostics)) in of_sources {
            checked.converted += converted;
            checked.diagnostics.extend(diagnostics);
            checked.sources.push(tree.target(file).shown.clone());
        }
        checked.diagnostics.extend(of_builds.into_values().flatten().chain(self.check_support(survey)?));
        match (
            Toolkit::find(&tree.root)?.filter(|it| self.toolkit.is_some() || it.contents.is_for_builds),
            &self.config.folder,
        ) {
            (Some(toolkit), _) => {
                let target = toolkit.contents.written_for.other();
                let arch = Vec::from_iter(self.config.arch.iter().filter(|it| target.has_gpu(it)).cloned());
                let options = self.options(target)?.with_mode(modes::of_toolkit(&toolkit.contents));
                checked.diagnostics.extend(toolkit.check(uses, &arch, &options)?);
            }
            (None, Some(root)) if self.config.target == Some(Destination::Both) && !Toolkit::is_under(root) => {
                checked.diagnostics.extend(toolkit::missing(root, &self.options(Vendor::Hip)?)?);
            }
            _ => {}
        }
        Ok(checked)
    }

    fn options(&self, target: Vendor) -> Result<Options> {
        let options = (self.options_for)(target);
        let Some(toolkit) = self.toolkit else { return Ok(options) };
        let both = Both {
            checked: Some((toolkit.contents.expanded(&options.goal), toolkit.repair_command()?)),
            is_shared: true,
        };
        Ok(options.with_mode(Arc::new(both)))
    }

    /// Support files serve code that is converted already, so its own vendor is the target that repairs them.
    fn check_support(&self, survey: Survey) -> Result<Vec<Diagnostic>> {
        let mut files = survey.files()?;
        files.retain(|file| !matches!(file.state(), Some(State::Current | State::Edited { is_outdated: false })));
        if files.is_empty() {
            return Ok(Vec::new());
        }
        let options = self.options(detection::main_vendor(self.tree))?;
        Ok(files.iter().map(|file| file.diagnostics(self.tree, &options)).collect::<Result<Vec<_>>>()?.concat())
    }
}

/// The result is the header that the project's code must go through, and the folder in which that holds.
fn neutral_header<'a>(config: &'a Config, project: &'a Project) -> Option<(&'a Path, &'a Path)> {
    let generated = || {
        let mut files = project.summaries.iter().zip(project.files);
        files
            .find(|(summary, _)| summary.author == Author::NeutralHeader)
            .map(|(_, file)| (&*file.path, &*file.program))
    };
    config.neutral_header.as_deref().zip(config.folder.as_deref()).or_else(generated)
}

fn check_source(
    tree: &Tree,
    project: &Project,
    file: usize,
    options: &Options,
    neutral: Option<(&Path, &Path)>,
) -> Result<(usize, Vec<Diagnostic>)> {
    if project.is_inert(file) {
        return Ok((0, Vec::new()));
    }
    let target: &Target = tree.target(file);
    let header = neutral.filter(|(header, folder)| *header != target.path && target.path.starts_with(folder));
    let neutral_header = header.and_then(|(header, _)| Some(header.file_name()?.to_string_lossy().into()));
    let (text, context) =
        (tree.text(project, file)?, project.context(file, Surroundings { neutral_header, ..Surroundings::default() }));
    let mut analysis = analyze(&text, tree.files[file].language, options, &context, &Site::default());
    // A toolkit takes the branches for the source vendor's compiler.
    let is_reached = |finding: &Finding| {
        !finding.is_guarded || options.mode.keeps_source_macros() && finding.severity == Severity::Error
    };
    analysis.findings.retain(|finding| is_reached(finding) && finding.rule.name != ALREADY_PORTED.name);
    Ok((analysis.converted, analysis.diagnostics_before(&target.name(), &text)))
}

/// The result leaves out the findings in which `convert` only describes its own edits.
fn check_build_file(tree: &Tree, build_files: &BuildFiles, index: usize, options: &Options) -> Vec<Diagnostic> {
    let mut analysis = build_files.analyze(index, true, options, &Needs::new(), Vec::new());
    if options.mode.builds() == Builds::Redirected {
        let message = "this path of the toolkit can't be overridden";
        let finding = |edit: &Edit| Finding {
            help: "run `gpuport convert . --to both`".into(),
            ..Finding::new(&NEEDS_EDIT, edit.span.clone(), message.into())
        };
        analysis.findings.extend(analysis.edits.as_slice().last().map(finding));
        options.apply_levels(&mut analysis.findings);
    }
    analysis.findings.retain(|finding| finding.severity == Severity::Error || finding.rule.concern == Concern::Text);
    analysis.diagnostics_before(&tree.build_files[index].1.name(), &build_files.texts[index])
}
