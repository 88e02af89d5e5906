//! This layer implements the command line. Each command has a file.

mod check;
mod common;
mod convert;
mod convert_arguments;
mod explain;
mod header;
mod header_audit;
mod hipify;
mod run;
mod undo;
mod verify;

use crate::base::{Failure, Result};
use clap::{CommandFactory, Parser, Subcommand};
use common::{Outcome, print_results, say};
use std::ffi::OsString;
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
    /// Run a build command, with gpuport as its toolkit, and change no source
    Run(run::Arguments),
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

/// This runs the `gpuport` command. The first argument is the program's name.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    match dispatch(arguments.into_iter().collect()) {
        Ok(Outcome::Done) => ExitCode::SUCCESS,
        Ok(Outcome::WorkRemains) => ExitCode::from(1),
        Ok(Outcome::Passed(status)) => {
            #[cfg(unix)]
            let _ = std::os::unix::process::ExitStatusExt::signal(&status)
                .map(signal_hook::low_level::emulate_default_handler);
            ExitCode::from(status.code().unwrap_or(1) as u8)
        }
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
    // Only the toolkit of `gpuport run` calls this, with a compiler's arguments.
    if arguments.len() > 2 && arguments[1] == "launch" {
        return run::launch(&arguments[2..]);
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
        Command::Run(arguments) => run::run(&arguments),
        Command::Undo(arguments) => undo::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Header(arguments) => header::run(&arguments),
        Command::Explain(arguments) => explain::run(&arguments),
    }
}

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
