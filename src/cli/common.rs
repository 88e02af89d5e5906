//! The commands share these arguments, and these ways to read and to print.

use crate::base::{OnFile, Result, Vendor, refuse};
use crate::lower::Options;
use crate::tree::config::Config;
use clap::Args;
use std::io::{Read, Write};
use std::path::Path;

/// What every command that reads a tree takes.
#[derive(Args, Default)]
pub struct TreeArguments {
    /// Skip the files that match this pattern, written as in .gitignore
    #[arg(long, value_name = "PATTERN")]
    pub exclude: Vec<String>,
    /// The one ROCm version that must work [default: 6.4 and 7.2]
    #[arg(long, value_name = "VERSION", value_parser = |text: &str| Vendor::Hip.parse_version(text))]
    pub rocm: Option<String>,
    /// The one CUDA version that must work [default: 12.9 and 13]
    #[arg(long, value_name = "VERSION", value_parser = |text: &str| Vendor::Cuda.parse_version(text))]
    pub cuda: Option<String>,
    /// The GPUs to build for, like gfx942 or sm_90 [default: gfx942, or sm_80]
    #[arg(long, value_name = "GPU", value_delimiter = ',', value_parser = crate::base::parse_arch)]
    pub arch: Vec<String>,
    /// How wide a warp is in HIP [default: 32]
    #[arg(long)]
    pub warp: Option<crate::model::Warp>,
}

impl TreeArguments {
    pub fn options(&self, config: &Config, target: Vendor) -> Options {
        let mut options = config.options(target);
        options.goal.version =
            if target == Vendor::Hip { &self.rocm } else { &self.cuda }.clone().or(options.goal.version);
        options.goal.warp = self.warp.unwrap_or(options.goal.warp);
        if !self.arch.is_empty() {
            options.goal.arch.clone_from(&self.arch);
        }
        options.goal.arch.retain(|name| target.has_gpu(name));
        options
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Done,
    WorkRemains,
    /// gpuport ends as the command that it ran did.
    Passed(std::process::ExitStatus),
}

impl Outcome {
    pub fn of(diagnostics: &[crate::base::Diagnostic]) -> Outcome {
        if crate::report::has_errors(diagnostics) { Outcome::WorkRemains } else { Outcome::Done }
    }
}

/// The text goes to standard error. If that is closed, the work still goes on.
pub fn say(text: impl AsRef<str>) {
    let lines = text.as_ref().lines().map(crate::base::printable);
    let _ = lines.into_iter().try_for_each(|line| writeln!(std::io::stderr(), "{line}"));
}

/// The results go to standard output. A reader that closes the pipe early doesn't change the exit status.
pub fn print_results(print: impl FnOnce(&mut dyn Write) -> std::io::Result<()>) -> Result<()> {
    match print(&mut anstream::stdout().lock()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

pub fn read_standard_input() -> Result<Vec<u8>> {
    let mut text = Vec::new();
    let limit = crate::base::unreadable::LARGEST_FILE;
    std::io::stdin().take(limit as u64 + 1).read_to_end(&mut text).on_file("read", Path::new("standard input"))?;
    if text.len() > limit {
        return refuse(format!("standard input is over the limit of {} MiB", limit >> 20));
    }
    Ok(text)
}
