//! `gpuport convert`

use super::{Outcome, TreeArguments, print_results, say};
use crate::base::Vendor;
use crate::base::failure::{Result, refuse};
use crate::base::paths::as_argument;
use crate::base::text::counted;
use crate::lower::Options;
use crate::lower::Support;
use crate::lower::modes::{Destination, Request};
use crate::lower::text::LaunchStyle;
use crate::model::Warp;
use crate::report::{self, Format};
use crate::tree::config::{Config, Exclusions, Record};
use crate::tree::detection::main_vendor;
use crate::tree::output::{Output, copy::Copy, files, in_place, patch::Patch};
use crate::tree::port::{Port, Ported};
use crate::tree::toolkit::Toolkit;
use crate::tree::walk::{Tree, current_folder, root_of};
use std::io::Write;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    /// Files and folders, or - for standard input
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// The vendor to convert to [default: `target` in gpuport.toml]
    #[arg(long)]
    to: Option<Destination>,
    /// How neutral names start [default: gpu]
    #[arg(long, value_parser = super::header::prefix)]
    prefix: Option<String>,
    /// Print a patch, and write nothing
    #[arg(long, conflicts_with = "out")]
    diff: bool,
    /// Write a complete copy to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Swap .cu with .hip and .cuh with .hip.h, in includes and build files too
    #[arg(long)]
    rename: bool,
    /// Leave CMake files, makefiles, shell scripts and setup.py as they are
    #[arg(long)]
    no_build_files: bool,
    /// Then compile the result, as `gpuport verify` does
    #[arg(long, conflicts_with = "diff")]
    verify: bool,
    /// How to write launches for HIP
    #[arg(long, default_value = "chevrons")]
    launch: LaunchStyle,
    /// What to do where a new name is not enough
    #[arg(long, default_value = "headers")]
    support: Support,
    /// How to print diagnostics
    #[arg(long, default_value = "concise")]
    format: Format,
    #[command(flatten)]
    tree: TreeArguments,
}

impl Arguments {
    /// What `undo` calls the run. It has no paths, since the tree may move.
    fn command(&self) -> String {
        let destination = self.to.map(|to| format!(" --to {}", to.key()));
        format!("convert{}{}", destination.unwrap_or_default(), if self.rename { " --rename" } else { "" })
    }

    fn destination(&self, config: &Config) -> Result<Destination> {
        self.to.or(config.target).map_or_else(|| refuse("name the target with --to hip, --to cuda or --to both"), Ok)
    }

    fn prefix(&self, config: &Config) -> Result<String> {
        let prefix = self.prefix.as_deref().or(config.prefix.as_deref()).unwrap_or("gpu");
        super::header::prefix(prefix).or_else(|fault| refuse(format!("`prefix` in gpuport.toml: {fault}")))
    }

    /// `written_for` finds the vendor of the tree's sources, if there is a tree.
    fn options(&self, config: &Config, written_for: Option<&dyn Fn() -> Vendor>) -> Result<Options> {
        let restyles = self.rename || self.launch != LaunchStyle::Chevrons;
        let (target, mode) =
            self.destination(config)?.choose(&Request { prefix: &self.prefix(config)?, restyles, written_for })?;
        let mut options = self.tree.options(config, target).with_mode(mode).with_support(self.support);
        if options.goal.keeps_source_macros && options.goal.warp == Warp::Native {
            return refuse("--to both keeps each vendor's kernels as they are, and takes no `native` warp");
        }
        options.layout.launch = self.launch;
        Ok(options)
    }

    /// What a later run must repeat, for a tree that serves both vendors. A configuration further up isn't this tree's.
    fn record(&self, config: &Config, root: &Path, source: Vendor) -> Result<Option<Record>> {
        let (destination, given) = (self.destination(config)?, &self.tree);
        let is_own =
            config.folder.as_ref().is_none_or(|folder| folder == root) && self.paths.iter().any(|path| path.is_dir());
        // A tree that was converted to one vendor no longer serves both.
        let is_news = destination.vendor().is_none() || config.target.is_some_and(|old| old.vendor().is_none());
        if !is_own || !is_news {
            return Ok(None);
        }
        let is_neutral = destination == Destination::Neutral;
        let texts = [
            ("target", Some(destination.key().into())),
            ("written-for", is_neutral.then(|| source.key().into())),
            ("prefix", self.prefix.clone().filter(|_| is_neutral)),
            ("rocm", given.rocm.clone()),
            ("cuda", given.cuda.clone()),
        ];
        let added = Exclusions::new(root, &current_folder()?, &given.exclude).or_else(refuse)?;
        let mut exclude = Vec::from_iter(config.exclude.patterns().map(String::from));
        exclude.extend(
            added
                .as_written_in_folder()
                .filter(|new| config.exclude.patterns().all(|old| old != *new))
                .map(String::from),
        );
        let lists = [("arch", given.arch.clone()), ("exclude", exclude)];
        Ok(Some(Record {
            texts: texts.into_iter().filter_map(|(key, text)| Some((key, text?))).collect(),
            lists: lists.into_iter().filter(|(_, list)| !list.is_empty()).collect(),
        }))
    }
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let here = current_folder()?;
    if arguments.paths.iter().any(|path| path.as_os_str() == "-") {
        return convert_standard_input(arguments, &here);
    }
    let root = root_of(&arguments.paths)?;
    let config = Config::find(&root)?;
    // A part of a tree shares the toolkit of the whole.
    let is_shared = |toolkit: &Toolkit| arguments.out.is_none() || toolkit.root == root;
    let toolkit = if arguments.destination(&config)? == Destination::Both {
        Toolkit::find(&root)?.filter(is_shared)
    } else {
        None
    };
    let root = toolkit.as_ref().map_or(root, |toolkit| toolkit.root.clone());
    let is_in_place = !arguments.diff && arguments.out.is_none();
    let _lock = is_in_place.then(|| files::lock(&root));
    let mut output: Box<dyn Output> = match &arguments.out {
        Some(out) => Box::new(Copy::new(&root, &arguments.paths, out)?),
        None if arguments.diff => Box::new(Patch::new(if root.starts_with(&here) { &here } else { &root })),
        None => Box::new(in_place::InPlace::new(&root, &here, &arguments.paths, arguments.command())),
    };
    let find = || Tree::find(&arguments.paths, &arguments.tree.exclude, &config).map(|tree| tree.under(&root));
    let mut tree = find()?;
    if is_in_place {
        for folder in in_place::take_back_unfinished(&root, &tree.converted_before, &here)? {
            say(format!("Took back a run that was stopped midway in {}.", folder.display()));
            tree = find()?;
        }
    }
    let tree = tree.require_files()?;
    let recorded = config.written_for.filter(|_| config.folder.as_ref() == Some(&root));
    let written_for = toolkit.map(|toolkit| toolkit.contents.written_for).or(recorded);
    let options = arguments.options(&config, Some(&|| written_for.unwrap_or_else(|| main_vendor(&tree))))?;
    let port = Port {
        tree: &tree,
        options: &options,
        rename: arguments.rename,
        build_files: !arguments.no_build_files,
        keeps_originals: arguments.diff,
        out: arguments.out.as_deref(),
        record: arguments.record(&config, &root, options.goal.source())?,
    };
    // A missing compiler must stop the run before it writes.
    let compiler =
        arguments.verify.then(|| crate::tree::verify::Compiler::find(options.goal.target, None)).transpose()?;
    let mut ported = port.run(output.as_mut())?;
    if let Some(compiler) = compiler {
        let existing = |path: &PathBuf| if path.exists() { path.clone() } else { root.clone() };
        let paths = arguments.out.clone().map_or(arguments.paths.iter().map(existing).collect(), |out| vec![out]);
        let result = Tree::find(&paths, &arguments.tree.exclude, &config)?;
        let verified = crate::tree::verify::Verification::new(&result, &config, None)?.run(&compiler, &options)?;
        ported.remarks.push(verified.summary);
        ported.diagnostics.extend(verified.diagnostics);
    }
    let details =
        serde_json::json!({ "changed": ported.changed, "support": ported.support, "upgraded": ported.upgraded });
    let print = |out: &mut dyn Write| report::print(out, arguments.format, &ported.diagnostics, details);
    if arguments.diff {
        print(&mut anstream::stderr().lock())?
    } else {
        print_results(print)?
    }
    if !arguments.diff || !matches!(arguments.format, Format::Json | Format::Sarif) {
        say(summary(arguments, &tree, &ported, &here));
    }
    Ok(Outcome::of(&ported.diagnostics))
}

fn summary(arguments: &Arguments, tree: &Tree, ported: &Ported, here: &Path) -> String {
    let verb = if arguments.diff { "Would change" } else { "Changed" };
    let mut text = format!("{verb} {} of {}", ported.changed.len(), counted(ported.read, "file"));
    if !ported.support.is_empty() {
        text +=
            &format!(", with {} in {}/", counted(ported.support.len(), "support file"), crate::base::generated::FOLDER);
    }
    if !ported.upgraded.is_empty() {
        let verb = if arguments.diff { "Would upgrade" } else { "Upgraded" };
        text += &format!(".\n{verb} {}", counted(ported.upgraded.len(), "support file"));
    }
    let has_changes = [&ported.changed, &ported.support, &ported.upgraded].iter().any(|files| !files.is_empty());
    text +=
        &format!(".\n{}{}{}", tree.skipped.summary(), ported.remarks.concat(), report::summary(&ported.diagnostics));
    if let Some(first) =
        ported.diagnostics.iter().find(|diagnostic| diagnostic.severity == crate::base::Severity::Error)
    {
        text += &format!("Next: fix the errors above; `gpuport explain {}` says how. ", first.rule);
    } else if has_changes && !arguments.diff {
        text += "Next: build it. ";
    }
    if has_changes && arguments.out.is_none() {
        let folder = if tree.root == here { String::new() } else { format!(" {}", as_argument(here, &tree.root)) };
        let undo = format!("`gpuport undo{folder}` takes the changes back.");
        text += if arguments.diff { "Run without --diff to apply it." } else { &undo };
    }
    text.trim_end().into()
}

fn convert_standard_input(arguments: &Arguments, here: &Path) -> Result<Outcome> {
    if arguments.paths.len() > 1 || arguments.diff || arguments.out.is_some() || arguments.rename {
        return refuse("`-` takes no other paths, and none of --diff, --out and --rename");
    }
    let support = if arguments.support == Support::Inline { Support::Inline } else { Support::None };
    let options = arguments.options(&Config::find(here)?, None)?.with_support(support);
    let text = super::read_standard_input()?;
    let conversion = crate::lower::convert_alone("<stdin>", &text, &options);
    std::io::stdout().write_all(&conversion.text).and_then(|()| std::io::stdout().flush())?;
    report::print(&mut anstream::stderr().lock(), arguments.format, &conversion.diagnostics, serde_json::json!({}))?;
    Ok(Outcome::of(&conversion.diagnostics))
}
