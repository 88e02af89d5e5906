//! This module defines the options of `gpuport convert`, and combines them with `gpuport.toml`.

use super::common::TreeArguments;
use crate::base::generated::is_generated;
use crate::base::{Result, Vendor, normalize, refuse, relative, with_slashes};
use crate::lower::modes::{Builds, Destination, Request};
use crate::lower::text::LaunchStyle;
use crate::lower::{Options, Support};
use crate::model::Warp;
use crate::report::Format;
use crate::tree::config::{Config, Exclusions, Record};
use crate::tree::walk::current_folder;
use std::path::{Component, Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    /// Files and folders, or - for standard input
    #[arg(required = true)]
    pub paths: Vec<PathBuf>,
    /// The vendor to convert to [default: `target` in gpuport.toml]
    #[arg(long)]
    pub to: Option<Destination>,
    /// How neutral names start [default: gpu]
    #[arg(long, value_parser = super::header::prefix)]
    pub prefix: Option<String>,
    /// The neutral header, from the root of the tree [default: PREFIX_compat.h]
    #[arg(long, value_name = "FILE")]
    pub header: Option<PathBuf>,
    /// Print a patch, and write nothing
    #[arg(long, conflicts_with = "out")]
    pub diff: bool,
    /// Write a complete copy to this folder
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Swap .cu with .hip and .cuh with .hip.h, in includes and build files too
    #[arg(long)]
    pub rename: bool,
    /// Leave CMake files, makefiles, shell scripts and setup.py as they are
    #[arg(long)]
    pub no_build_files: bool,
    /// Also convert vendored code, and code that already serves the target
    #[arg(long)]
    pub all: bool,
    /// Leave the files that git doesn't track, and fail until it tracks the support files
    #[arg(long)]
    pub tracked: bool,
    /// Then compile the result, as `gpuport verify` does
    #[arg(long, conflicts_with = "diff")]
    pub verify: bool,
    /// Then run this shell command, and repair what the compiler refuses
    #[arg(long, value_name = "COMMAND", conflicts_with_all = ["diff", "out", "rename", "verify"])]
    pub build: Option<String>,
    /// How to write launches for HIP
    #[arg(long, default_value = "chevrons")]
    pub launch: LaunchStyle,
    /// What to do where a new name is not enough
    #[arg(long, default_value = "headers")]
    pub support: Support,
    /// How to print diagnostics
    #[arg(long, default_value = "concise")]
    pub format: Format,
    #[command(flatten)]
    pub tree: TreeArguments,
}

impl Arguments {
    /// `undo` names the run by this text. It has no paths, since the tree may move.
    pub fn command(&self) -> String {
        let destination = self.to.map(|to| format!(" --to {}", to.key()));
        format!("convert{}{}", destination.unwrap_or_default(), if self.rename { " --rename" } else { "" })
    }

    pub fn destination(&self, config: &Config) -> Result<Destination> {
        self.to.or(config.target).map_or_else(|| refuse("name the target with --to hip, --to cuda or --to both"), Ok)
    }

    fn prefix(&self, config: &Config) -> Result<String> {
        let prefix = self.prefix.as_deref().or(config.prefix.as_deref()).unwrap_or("gpu");
        super::header::prefix(prefix).or_else(|fault| refuse(format!("`prefix` in gpuport.toml: {fault}")))
    }

    fn header(&self, config: &Config) -> Result<String> {
        let recorded = config
            .neutral_header
            .as_deref()
            .zip(config.folder.as_deref())
            .filter(|_| config.target == Some(Destination::Neutral) && self.prefix.is_none());
        // The project may have named a header of its own there.
        let recorded = recorded.filter(|(path, _)| std::fs::read(path).map_or(true, |text| is_generated(&text)));
        let Some(path) = self.header.clone().or(recorded.map(|(path, folder)| relative(folder, path))) else {
            return Ok(format!("{}_compat.h", self.prefix(config)?));
        };
        let text = with_slashes(&normalize(&path));
        if path.is_absolute()
            || text.is_empty()
            || path.components().any(|part| part == Component::ParentDir)
            || text.contains(|c: char| c == '"' || c.is_control())
        {
            return refuse(format!(
                "the neutral header {} must lie in the tree, under a name that an include can spell",
                path.display()
            ));
        }
        Ok(text)
    }

    /// `written_for` finds the vendor of the tree's sources, if there is a tree.
    pub fn options(
        &self,
        config: &Config,
        builds: Builds,
        written_for: Option<&dyn Fn() -> Vendor>,
    ) -> Result<Options> {
        let restyles = self.rename || self.launch != LaunchStyle::Chevrons;
        let (target, mode) = self.destination(config)?.choose(&Request {
            header: &self.header(config)?,
            prefix: &self.prefix(config)?,
            restyles,
            builds,
            written_for,
        })?;
        let mut options = self.tree.options(config, target).with_mode(mode).with_support(self.support);
        if options.mode.keeps_source_macros() && options.goal.warp == Warp::Native {
            return refuse("--to both keeps each vendor's kernels as they are, and takes no `native` warp");
        }
        options.layout.launch = self.launch;
        Ok(options)
    }

    /// A tree that serves both vendors records what later runs must repeat. A configuration further up isn't its own.
    pub fn record(&self, config: &Config, root: &Path, source: Vendor) -> Result<Option<Record>> {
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
            (
                "neutral-header",
                Some(self.header(config)?)
                    .filter(|_| is_neutral && (self.header.is_some() || config.neutral_header.is_none())),
            ),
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
