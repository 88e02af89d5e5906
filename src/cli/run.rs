//! `gpuport run` builds an unchanged project for the other vendor.

use super::common::{Outcome, say};
use crate::base::{Result, Vendor, counted};
use crate::report::{self, Format};
use crate::tree::config::Config;
use crate::tree::run::{self, Ran};
use crate::tree::walk::current_folder;
use std::ffi::OsString;

#[derive(clap::Args)]
pub struct Arguments {
    /// The vendor to build for
    #[arg(long, default_value = "hip")]
    to: Vendor,
    /// The GPUs to build for, like gfx942 or sm_90 [default: gfx942, or sm_80]
    #[arg(long, value_name = "GPU", value_delimiter = ',', value_parser = crate::base::parse_arch)]
    arch: Vec<String>,
    /// Run the programs that the command starts on the CPU, as on that GPU
    #[arg(long)]
    simulate: bool,
    /// How to print diagnostics, which follow the command's output on standard error
    #[arg(long, default_value = "concise")]
    format: Format,
    /// Write the diagnostics to this file instead
    #[arg(long, value_name = "FILE")]
    report: Option<std::path::PathBuf>,
    /// The command, such as `make -j`
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let here = current_folder()?;
    if let Some(gpu) = arguments.arch.iter().find(|name| !arguments.to.has_gpu(name)) {
        return crate::base::refuse(format!("{gpu} is a GPU for --to {}", arguments.to.other().key()));
    }
    let tree = super::common::TreeArguments { arch: arguments.arch.clone(), ..Default::default() };
    let options = tree.options(&Config::find(&here)?, arguments.to);
    if options.goal.warp == crate::model::Warp::Native {
        return crate::base::refuse("`gpuport run` keeps the kernels as they are, and takes no `native` warp");
    }
    let Ran { status, diagnostics, unbuilt } = run::run(&arguments.command, &options, &here, arguments.simulate)?;
    let print = |out: &mut dyn std::io::Write| {
        report::print(out, arguments.format, &diagnostics, serde_json::json!({ "unbuilt": unbuilt }))
    };
    if let Some(path) = &arguments.report {
        let mut text = anstream::StripStream::new(Vec::new());
        print(&mut text)?;
        crate::tree::output::files::write_named(path, &text.into_inner())?;
    } else {
        // The command's status counts for more than a closed standard error.
        let _ = print(&mut anstream::stderr().lock());
    }
    if arguments.report.is_some() || !matches!(arguments.format, Format::Json | Format::Sarif) {
        say(report::summary(&diagnostics) + &report::unbuilt(&unbuilt));
    }
    Ok(Outcome::Passed(status))
}

/// The toolkit's scripts call this in place of a compiler.
pub fn launch(words: &[OsString]) -> Result<Outcome> {
    let launched = run::launch(&words[0], &words[1..])?;
    if launched.refused.is_empty() {
        return Ok(Outcome::Passed(launched.status));
    }
    say(format!(
        "gpuport: {} may compute something else on this GPU: see the end of the run",
        counted(launched.refused.len(), "line")
    ));
    Ok(Outcome::WorkRemains)
}
