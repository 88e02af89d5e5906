//! `gpuport check`

use super::{Outcome, TreeArguments, print_results, say};
use crate::base::Diagnostic;
use crate::base::Vendor;
use crate::base::failure::{Result, refuse};
use crate::base::general_lints::ALREADY_PORTED;
use crate::base::text::counted;
use crate::lower::Options;
use crate::lower::Support;
use crate::lower::analyze;
use crate::lower::text::Site;
use crate::model::context::Surroundings;
use crate::model::project::{Author, Project, map_files};
use crate::report::statistics::Statistics;
use crate::report::{self, Format, html};
use crate::table::stamp::State;
use crate::tree::baseline::Baseline;
use crate::tree::config::Config;
use crate::tree::detection;
use crate::tree::support::Survey;
use crate::tree::walk::{Tree, current_folder, root_of};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    /// Files and folders
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// The vendor to check against [default: `target` in gpuport.toml, or the one that each file isn't written for]
    #[arg(long)]
    to: Option<Vendor>,
    /// Also report what needs a support header
    #[arg(long)]
    strict: bool,
    /// How to print diagnostics
    #[arg(long, default_value = "full")]
    format: Format,
    /// Print a porting estimate in place of the diagnostics
    #[arg(long)]
    statistics: bool,
    /// Write the estimate and the diagnostics as a web page
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Report only what this file doesn't list. A missing file is written
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Accept today's findings into the baseline
    #[arg(long)]
    update_baseline: bool,
    #[command(flatten)]
    tree: TreeArguments,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let config = Config::find(&root_of(&arguments.paths)?)?;
    let tree = Tree::find(&arguments.paths, &arguments.tree.exclude, &config)?;
    // A hook passes every changed file, so an unknown kind is no failure.
    tree.unknown.iter().for_each(|path| say(format!("Skipped {}: it is not named like a source.", path.display())));
    let targets: BTreeMap<_, _> = match arguments.to.or(config.target) {
        Some(target) => tree.sources.keys().map(|&file| (file, target)).collect(),
        None => detection::vendors(&tree).into_iter().map(|(file, vendor)| (file, vendor.other())).collect(),
    };
    let (mut results, mut survey) = (BTreeMap::new(), Survey::default());
    survey.add_build_files(&tree)?;
    for target in Vendor::BOTH {
        let files = Vec::from_iter(targets.iter().filter(|(_, wanted)| **wanted == target).map(|(&file, _)| file));
        if !files.is_empty() {
            let support = if arguments.strict { Support::None } else { Support::Headers };
            let options = arguments.tree.options(&config, target).with_support(support);
            let project = tree.project(&files, &options.goal)?;
            survey.add_sources(&project, &files);
            let files = Vec::from_iter(files.into_iter().filter(|&file| !project.is_inert(file)));
            let neutral = neutral_header(&config, &project);
            results.extend(
                files.iter().copied().zip(map_files(&files, |file| check(&tree, &project, file, &options, neutral))),
            );
        }
    }
    let (converted, diagnostics): (Vec<usize>, Vec<_>) = results.into_values().collect::<Result<_>>()?;
    let mut diagnostics = diagnostics.concat();
    diagnostics.extend(check_support(survey, &tree, &config)?);
    let statistics = Statistics::new(tree.sources.len(), converted.iter().sum(), &diagnostics);
    if let Some(path) = &arguments.report {
        html::write(path, &statistics, &diagnostics)?;
    }
    let known = apply_baseline(arguments, &config, &tree, &mut diagnostics)?;
    print_results(|out| match arguments.format {
        Format::Full | Format::Concise if arguments.statistics => statistics.print(out),
        format => report::print(out, format, &diagnostics, serde_json::json!({ "statistics": statistics })),
    })?;
    let known =
        if known > 0 { format!(", and left out {} of the baseline", counted(known, "finding")) } else { String::new() };
    say(format!("Checked {}{known}.\n{}", counted(tree.sources.len(), "file"), report::summary(&diagnostics)));
    Ok(Outcome::of(&diagnostics))
}

/// Support files serve code that is converted already, so its own vendor is the target that repairs them.
fn check_support(survey: Survey, tree: &Tree, config: &Config) -> Result<Vec<Diagnostic>> {
    let mut files = survey.files()?;
    files.retain(|file| !matches!(file.state(), Some(State::Current | State::Edited { is_outdated: false })));
    if files.is_empty() {
        return Ok(Vec::new());
    }
    let options = config.options(detection::main_vendor(tree));
    Ok(files.iter().map(|file| file.diagnostics(tree, &options)).collect::<Result<Vec<_>>>()?.concat())
}

/// The header that the project's code must go through, and the folder in which that holds.
fn neutral_header<'a>(config: &'a Config, project: &'a Project) -> Option<(&'a Path, &'a Path)> {
    let generated = || {
        project
            .summaries
            .iter()
            .zip(project.files)
            .find(|(summary, _)| summary.author == Author::NeutralHeader)
            .map(|(_, file)| (&*file.path, &*file.program))
    };
    config.neutral_header.as_deref().zip(config.folder.as_deref()).or_else(generated)
}

fn check(
    tree: &Tree,
    project: &Project,
    file: usize,
    options: &Options,
    neutral: Option<(&Path, &Path)>,
) -> Result<(usize, Vec<Diagnostic>)> {
    let target = &tree.sources[&file];
    let header = neutral.filter(|(header, folder)| *header != target.path && target.path.starts_with(folder));
    let neutral_header = header.and_then(|(header, _)| Some(header.file_name()?.to_string_lossy().into()));
    let context = project.context(file, Surroundings { neutral_header, ..Surroundings::default() });
    let text = target.read()?;
    let mut analysis = analyze(&text, tree.files[file].language, options, &context, &Site::default());
    analysis.findings.retain(|finding| !finding.is_guarded && finding.rule.name != ALREADY_PORTED.name);
    Ok((analysis.converted, analysis.diagnostics_before(&target.name(), &text)))
}

/// Removes the accepted diagnostics, and returns their number.
fn apply_baseline(
    arguments: &Arguments,
    config: &Config,
    tree: &Tree,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<usize> {
    let Some(path) = arguments.baseline.as_ref().or(config.baseline.as_ref()) else {
        return if arguments.update_baseline {
            refuse("--update-baseline needs --baseline, or `baseline` in gpuport.toml")
        } else {
            Ok(0)
        };
    };
    let (here, exists) = (current_folder()?, path.exists());
    let mut baseline = if exists { Baseline::read(path, &here)? } else { Baseline::empty(path, &here) };
    if arguments.update_baseline || !exists {
        let reported = diagnostics.iter().map(|diagnostic| Path::new(&diagnostic.path));
        baseline.update(tree.sources.values().map(|target| &*target.shown).chain(reported), diagnostics)?;
        say(format!("Wrote {} to {}: commit it.", counted(diagnostics.len(), "finding"), path.display()));
    }
    Ok(baseline.filter(diagnostics))
}
