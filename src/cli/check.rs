//! `gpuport check` reports what won't port, and what will port but behave differently.

use super::common::{Outcome, TreeArguments, print_results, say};
use crate::base::{Diagnostic, Result, Vendor, counted, refuse};
use crate::lower::Support;
use crate::lower::modes::Destination;
use crate::report::statistics::Statistics;
use crate::report::{self, Format, html};
use crate::tree::baseline::Baseline;
use crate::tree::check::{Check, Checked};
use crate::tree::config::Config;
use crate::tree::output::history;
use crate::tree::toolkit::Toolkit;
use crate::tree::trees;
use crate::tree::walk::{Tree, current_folder};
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
    let mut trees = trees::find_all(&arguments.paths, &arguments.tree.exclude)?;
    let (mut all, mut diagnostics, mut sources) = (Checked::default(), Vec::new(), Vec::new());
    let mut known = 0;
    for (config, tree) in &mut trees {
        tree.submodules.clone().iter().for_each(|folder| tree.leave_out(folder));
        let mut checked = check_tree(arguments, config, tree)?;
        all.converted += checked.converted;
        all.sources.extend(checked.sources.iter().cloned());
        all.diagnostics.extend(checked.diagnostics.iter().cloned());
        checked.sources.extend(tree.build_files.iter().map(|(_, target)| target.shown.clone()));
        if arguments.baseline.is_none() {
            known += apply_baseline(arguments, config, tree, &checked.sources, &mut checked.diagnostics)?;
        }
        diagnostics.append(&mut checked.diagnostics);
        sources.append(&mut checked.sources);
    }
    let statistics = Statistics::new(all.sources.len(), all.converted, &all.diagnostics);
    if let Some(path) = &arguments.report {
        html::write(path, &statistics, &all.diagnostics)?;
    }
    if let Some((config, tree)) = trees.first().filter(|_| arguments.baseline.is_some()) {
        known = apply_baseline(arguments, config, tree, &sources, &mut diagnostics)?;
    }
    print_results(|out| match arguments.format {
        Format::Full | Format::Concise if arguments.statistics => statistics.print(out),
        format => report::print(out, format, &diagnostics, serde_json::json!({ "statistics": statistics })),
    })?;
    let known =
        if known > 0 { format!(", and left out {} of the baseline", counted(known, "finding")) } else { String::new() };
    say(format!(
        "Checked {}{known}.\n{}{}",
        counted(sources.len(), "file"),
        String::from_iter(trees.iter().map(|(_, tree)| tree.skipped.summary())),
        report::summary(&diagnostics)
    ));
    for record in trees.iter().flat_map(|(_, tree)| history::unfinished(&tree.root, &tree.converted_before)) {
        say(format!(
            "A conversion has not finished. If it was stopped, take it back with {}.",
            record.undo_command(&current_folder()?)
        ));
    }
    Ok(Outcome::of(&diagnostics))
}

fn check_tree(arguments: &Arguments, config: &Config, tree: &Tree) -> Result<Checked> {
    let support = if arguments.strict { Support::None } else { Support::Headers };
    let options_for = |target| arguments.tree.options(config, target).with_support(support);
    let target = arguments.to.or(config.target.and_then(Destination::vendor));
    let toolkit = Toolkit::find(&tree.root)?.filter(|toolkit| {
        !toolkit.contents.is_for_builds
            && target != Some(toolkit.contents.written_for)
            && config.target.and_then(Destination::vendor).is_none()
    });
    let mut checked = Check { tree, config, target, options_for: &options_for, toolkit: toolkit.as_ref() }.run()?;
    let outdated = super::header_audit::audit_all(&checked.headers, &checked.sources, &checked.diagnostics, config)?;
    checked.diagnostics.extend(outdated);
    Ok(checked)
}

/// This removes the diagnostics that the baseline accepts, and returns their number.
fn apply_baseline(
    arguments: &Arguments,
    config: &Config,
    tree: &Tree,
    checked: &[PathBuf],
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
    let is_whole = config.folder.as_ref().is_some_and(|folder| tree.folders.contains(folder));
    if !exists && !is_whole && arguments.baseline.is_none() && !arguments.update_baseline {
        let help = "restore it, or write it with `gpuport check --update-baseline` in the folder of gpuport.toml";
        return refuse(format!(
            "the baseline {} is missing, and a part of the project can't give it\n  help: {help}",
            path.display()
        ));
    }
    let mut baseline = if exists { Baseline::read(path, &here)? } else { Baseline::empty(path, &here) };
    if arguments.update_baseline || !exists {
        let reported = diagnostics.iter().map(|diagnostic| Path::new(&diagnostic.path));
        baseline.update(checked.iter().map(PathBuf::as_path).chain(reported), diagnostics)?;
        say(format!("Wrote {} to {}: commit it.", counted(diagnostics.len(), "finding"), path.display()));
    }
    Ok(baseline.filter(diagnostics))
}
