//! The command line. Each command has a file.

mod check;
mod convert;
mod convert_arguments;
mod explain;
mod header;
mod header_audit;
mod hipify;
mod undo;
mod verify;

use crate::base::Vendor;
use crate::base::failure::{Failure, OnFile, Result, refuse};
use crate::lower::Options;
use crate::tree::config::Config;
use clap::{Args, CommandFactory, Parser, Subcommand};
use std::ffi::OsString;
use std::io::{Read, Write};
use std::path::Path;
use std::process::ExitCode;

/// Ports GPU source trees from CUDA to HIP and back.
#[derive(Parser)]
#[command(
    name = "gpuport",
    version,
    after_help = "Exit status: 0 done, 1 something unportable remains, 2 could not run."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Port sources and builds to the other vendor, or to both
    Convert(convert_arguments::Arguments),
    /// Restore the files from before the last conversion
    Undo(undo::Arguments),
    /// Report what won't port, or will port and behave differently
    Check(check::Arguments),
    /// Write a compatibility header instead of rewriting
    Header(header::Arguments),
    /// Compile with nvcc, hipcc or both, and report by source line
    Verify(verify::Arguments),
    /// Take hipify-perl's command line
    #[command(disable_help_flag = true)]
    Hipify {
        #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
        arguments: Vec<OsString>,
    },
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page, as roff
    Man,
    /// Show an API's counterpart, versions and caveats, or a rule's page
    Explain(explain::Arguments),
}

/// What every command that reads a tree takes.
#[derive(Args, Default)]
struct TreeArguments {
    /// Skip the files that match this pattern, written as in .gitignore
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,
    /// The one ROCm version that must work [default: 6.4 and 7.2]
    #[arg(long, value_name = "VERSION", value_parser = |text: &str| Vendor::Hip.parse_version(text))]
    rocm: Option<String>,
    /// The one CUDA version that must work [default: 12.9 and 13]
    #[arg(long, value_name = "VERSION", value_parser = |text: &str| Vendor::Cuda.parse_version(text))]
    cuda: Option<String>,
    /// The GPUs to build for, like gfx942 or sm_90 [default: gfx942, or sm_80]
    #[arg(long, value_name = "GPU", value_delimiter = ',', value_parser = crate::base::vendor::parse_arch)]
    arch: Vec<String>,
    /// How wide a warp is in HIP [default: 32]
    #[arg(long)]
    warp: Option<crate::model::Warp>,
}

impl TreeArguments {
    fn options(&self, config: &Config, target: Vendor) -> Options {
        let mut options = config.options(target);
        options.goal.version =
            if target == Vendor::Hip { &self.rocm } else { &self.cuda }.clone().or(options.goal.version);
        options.goal.warp = self.warp.unwrap_or(options.goal.warp);
        if !self.arch.is_empty() {
            options.goal.arch.clone_from(&self.arch);
        }
        options.goal.arch.retain(|name| name.starts_with("gfx") == (target == Vendor::Hip));
        options
    }
}

/// How a command that ran ended.
#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Done,
    WorkRemains,
}

impl Outcome {
    fn of(diagnostics: &[crate::base::Diagnostic]) -> Outcome {
        if crate::report::has_errors(diagnostics) { Outcome::WorkRemains } else { Outcome::Done }
    }
}

/// Writes to standard error. If that is closed, the work still goes on.
fn say(text: impl AsRef<str>) {
    let lines = text.as_ref().lines().map(crate::base::diagnostic::printable);
    let _ = lines.into_iter().try_for_each(|line| writeln!(std::io::stderr(), "{line}"));
}

/// Runs the `gpuport` command. The first argument is the program's name.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    match dispatch(arguments.into_iter().collect()) {
        Ok(Outcome::Done) => ExitCode::SUCCESS,
        Ok(Outcome::WorkRemains) => ExitCode::from(1),
        Err(Failure::Output(error)) if error.kind() == std::io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(failure) => {
            say(format!("error: {failure}"));
            ExitCode::from(2)
        }
    }
}

fn dispatch(arguments: Vec<OsString>) -> Result<Outcome> {
    if arguments.first().and_then(|program| Path::new(program).file_stem()).is_some_and(|name| name == "hipify-perl") {
        return hipify::run(&arguments[1..]);
    }
    let print = |text: Vec<u8>| print_results(|out| out.write_all(&text)).map(|()| Outcome::Done);
    match Cli::parse_from(arguments).command {
        Command::Verify(arguments) => verify::run(&arguments),
        Command::Hipify { arguments } => hipify::run(&arguments),
        Command::Completions { shell } => {
            let mut text = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "gpuport", &mut text);
            print(text)
        }
        Command::Man => print(man_page()?),
        Command::Convert(arguments) => convert::run(&arguments),
        Command::Undo(arguments) => undo::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Header(arguments) => header::run(&arguments),
        Command::Explain(arguments) => explain::run(&arguments),
    }
}

/// Prints results. A reader that has seen enough doesn't change the exit status.
fn print_results(print: impl FnOnce(&mut dyn Write) -> std::io::Result<()>) -> Result<()> {
    match print(&mut anstream::stdout().lock()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

fn read_standard_input() -> Result<Vec<u8>> {
    let mut text = Vec::new();
    let limit = crate::base::unreadable::LARGEST_FILE;
    std::io::stdin().take(limit as u64 + 1).read_to_end(&mut text).on_file("read", Path::new("standard input"))?;
    if text.len() > limit {
        return refuse(format!("standard input is over the limit of {} MiB", limit >> 20));
    }
    Ok(text)
}

/// One page, with a section for each command.
fn man_page() -> Result<Vec<u8>> {
    let (mut text, mut cli) = (Vec::new(), Cli::command().disable_help_subcommand(true));
    cli.build();
    clap_mangen::Man::new(cli.clone()).render(&mut text)?;
    for command in cli.get_subcommands().filter(|command| command.get_arguments().count() > 1) {
        let mut options = Vec::new();
        clap_mangen::Man::new(command.clone()).render_options_section(&mut options)?;
        let heading = format!(".SH \"GPUPORT {}\"", command.get_name().to_uppercase());
        text.extend(bstr::ByteSlice::replace(&options[..], ".SH OPTIONS", heading));
    }
    Ok(text)
}
