//! `gpuport hipify` takes hipify-perl's command line. docs/hipify.md lists the differences.

use super::common::{Outcome, print_results, say};
use crate::base::{Failure, Language, Result, Vendor, refuse};
use crate::lower::text::{LaunchStyle, Site};
use crate::lower::{Analysis, Support, analyze, analyze_alone};
use crate::model::Surroundings;
use crate::model::project::Reach;
use crate::report::{self, Format, tally};
use crate::tree::config::Config;
use crate::tree::output::files::{Attributes, write_atomically, write_named};
use crate::tree::walk::{Target, Tree, root_of};
use bstr::ByteSlice;
use clap::Parser;
use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

/// Converts CUDA files to HIP. Each flag takes one dash or two.
#[derive(Parser)]
#[command(name = "gpuport hipify", infer_long_args = true, args_override_self = true)]
struct Arguments {
    /// The files to convert, or - for standard input
    files: Vec<PathBuf>,
    /// Rewrite each file, and keep its original as FILE.prehip
    #[arg(long)]
    inplace: bool,
    /// Write to this file in place of standard output
    #[arg(long, value_name = "FILE")]
    o: Option<PathBuf>,
    /// Both --no-output and --print-stats
    #[arg(long)]
    examine: bool,
    /// Write no converted text
    #[arg(long)]
    no_output: bool,
    /// Count the converted names on standard error
    #[arg(long)]
    print_stats: bool,
    /// Print no diagnostics
    #[arg(long)]
    quiet_warnings: bool,
    /// Skip the files under these folders
    #[arg(long, value_name = "DIRS", value_delimiter = ',')]
    exclude_dirs: Vec<PathBuf>,
    /// Skip these files
    #[arg(long, value_name = "FILES", value_delimiter = ',')]
    exclude_files: Vec<PathBuf>,
    /// Changes nothing: every name that converts always does
    #[arg(long)]
    experimental: bool,
    /// Report nothing about these names
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    whitelist: Vec<String>,
    /// Keep kernel<<<...>>>(...), which is the default
    #[arg(long)]
    cuda_kernel_execution_syntax: bool,
    /// Write hipLaunchKernelGGL(kernel, ...)
    #[arg(long)]
    hip_kernel_execution_syntax: bool,
    /// Convert cuBLAS to rocBLAS, and cuDNN to MIOpen
    #[arg(long)]
    roc: bool,
    /// Convert cuDNN to MIOpen
    #[arg(long)]
    miopen: bool,
    /// Print the newest HIP version that the output is for
    #[arg(long)]
    version: bool,
}

impl Arguments {
    fn skips(&self, file: &Path) -> bool {
        let real = |path: &Path| fs::canonicalize(path).unwrap_or(path.into());
        let is_in_folder = self.exclude_dirs.iter().any(|folder| real(file).starts_with(real(folder)));
        is_in_folder || self.exclude_files.iter().any(|name| file.ends_with(name) || real(name) == real(file))
    }
}

pub fn run(words: &[OsString]) -> Result<Outcome> {
    let with_two_dashes = |word: &OsString| match word.as_encoded_bytes() {
        [b'-', second, ..] if *second != b'-' && word != "-h" => OsString::from_iter(["-".as_ref(), word.as_os_str()]),
        _ => word.clone(),
    };
    let arguments =
        Arguments::parse_from([OsString::from("gpuport hipify")].into_iter().chain(words.iter().map(with_two_dashes)));
    if arguments.version {
        let line = format!("HIP version {}.0 (gpuport {})\n", Vendor::Hip.versions()[1], env!("CARGO_PKG_VERSION"));
        return print_results(|out| out.write_all(line.as_bytes())).map(|()| Outcome::Done);
    }
    let (skipped, files): (Vec<_>, Vec<_>) =
        arguments.files.iter().cloned().partition(|file| arguments.skips(file) || file.is_dir());
    skipped.iter().for_each(|file| say(format!("Skipped {}.", file.display())));
    if arguments.files.is_empty() || arguments.o.is_some() && files.len() > 1 {
        return refuse("name the files to convert; with -o, only one");
    }
    let on_disk = Vec::from_iter(
        files.iter().filter(|file| file.is_file() || !file.exists() && file.as_os_str() != "-").cloned(),
    );
    let config = Config::find(&root_of(&on_disk)?)?;
    let launch = if arguments.hip_kernel_execution_syntax { LaunchStyle::Ggl } else { LaunchStyle::Chevrons };
    let mut options = config.options(Vendor::Hip).with_support(Support::Inline);
    options.layout.launch = launch;
    options.goal.table.add_roc_rows(arguments.roc, arguments.roc || arguments.miopen);
    let tree = (!on_disk.is_empty()).then(|| Tree::find(&on_disk, &[], &config)).transpose()?;
    let project = tree
        .as_ref()
        .map(|tree| tree.project(&Vec::from_iter(tree.sources.keys().copied()), Reach::Full, &options.goal))
        .transpose()?;
    for shown in files {
        let target = Target { path: fs::canonicalize(&shown).unwrap_or(shown.clone()), shown, text: None };
        let text =
            if target.shown.as_os_str() == "-" { super::common::read_standard_input()? } else { target.read()? };
        let known = project.as_ref().and_then(|project| {
            Some((
                project,
                project.files.binary_search_by_key(&target.path.as_os_str(), |file| file.path.as_os_str()).ok()?,
            ))
        });
        let analysis = match known {
            Some((project, file)) => {
                let context =
                    project.context(file, Surroundings { includers_may_be_converted: true, ..Surroundings::default() });
                analyze(&text, project.files[file].language, &options, &context, &Site::default())
            }
            None => analyze_alone(Language::Kernel, &text, &options),
        };
        conclude(&arguments, &target, &text, analysis)?;
    }
    // Scripts written for hipify-perl stop at any other status.
    Ok(Outcome::Done)
}

fn conclude(arguments: &Arguments, target: &Target, text: &[u8], mut analysis: Analysis) -> Result<()> {
    if let Some(finding) = crate::base::unreadable::check(text) {
        return Err(Failure::Refused(format!("{}: {}", target.name(), finding.message)));
    }
    let is_quiet =
        |name: &[u8]| arguments.quiet_warnings || arguments.whitelist.iter().any(|allowed| allowed.as_bytes() == name);
    analysis.findings.retain(|finding| !is_quiet(&text[finding.span.clone()]));
    let diagnostics = analysis.diagnostics_before(&target.name(), text);
    report::print(&mut anstream::stderr().lock(), Format::Concise, &diagnostics, serde_json::json!({}))?;
    if arguments.print_stats || arguments.examine {
        let renames =
            analysis.edits.as_slice().iter().filter(|edit| edit.span.len() > 3 && !edit.text.contains(&b'\n'));
        let mut counts = tally(renames.map(|edit| (text[edit.span.clone()].as_bstr(), edit.text.as_bstr())));
        counts.sort();
        let (total, lines) = (counts.iter().map(|(_, count)| count).sum::<usize>(), text.lines().count());
        say(format!(
            "[HIPIFY] info: file '{}' statistics:\n  CONVERTED refs count: {total}\n  TOTAL lines of code: {lines}",
            target.name()
        ));
        say(format!("  WARNINGS: {}\n[HIPIFY] info: CONVERTED refs by names:", diagnostics.len()));
        counts.iter().for_each(|((old, new), count)| say(format!("  {old} => {new}: {count}")));
    }
    let converted = analysis.edits.apply(text);
    match &arguments.o {
        _ if arguments.no_output || arguments.examine => Ok(()),
        _ if arguments.inplace && target.path.is_file() => {
            let backup = PathBuf::from(OsString::from_iter([target.shown.as_os_str(), ".prehip".as_ref()]));
            // An earlier backup holds the true original.
            if backup.symlink_metadata().is_err() {
                write_atomically(&backup, text, Attributes::of(&target.path))?;
            }
            if analysis.edits.is_empty() {
                Ok(())
            } else {
                write_atomically(&target.path, &converted, Attributes::of(&target.path))
            }
        }
        Some(out) => write_named(out, &converted),
        None => Ok(std::io::stdout().write_all(&converted)?),
    }
}
