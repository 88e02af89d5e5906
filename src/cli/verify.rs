//! `gpuport verify` compiles a tree with nvcc, hipcc or both.

use super::common::{Outcome, TreeArguments, print_results, say};
use crate::base::{Result, Vendor};
use crate::report::{self, Format};
use crate::tree::config::Config;
use crate::tree::detection;
use crate::tree::output::in_place::InPlace;
use crate::tree::output::{Output, files};
use crate::tree::toolkit::Toolkit;
use crate::tree::verify::{Compiler, Verification};
use crate::tree::walk::{Tree, current_folder, root_of};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum With {
    Nvcc,
    Hipcc,
    Both,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// Files and folders
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// The compiler [default: the one that each file is written for]
    #[arg(long)]
    with: Option<With>,
    /// Where nvcc is [default: NVCC, or on the path]
    #[arg(long, value_name = "PROGRAM")]
    nvcc: Option<PathBuf>,
    /// Where hipcc is [default: HIPCC, or on the path]
    #[arg(long, value_name = "PROGRAM")]
    hipcc: Option<PathBuf>,
    /// The build's flags [default: compile_commands.json here or in build/]
    #[arg(long, value_name = "FILE")]
    compile_commands: Option<PathBuf>,
    /// Repair what the compiler refuses and the other one takes, and compile again
    #[arg(long)]
    fix: bool,
    /// Stop a compiler after this long
    #[arg(long, value_name = "SECONDS", default_value = "300")]
    time_limit: u64,
    /// How to print diagnostics
    #[arg(long, default_value = "full")]
    format: Format,
    #[command(flatten)]
    tree: TreeArguments,
    /// Flags for every file, in either compiler's spelling
    #[arg(last = true)]
    flags: Vec<String>,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let config = Config::find(&root_of(&arguments.paths)?)?;
    let tree = Tree::find(&arguments.paths, &arguments.tree.exclude, &config)?.require_files()?;
    say(tree.skipped.summary());
    let written_for = arguments.with.is_none().then(|| detection::vendors(&tree));
    let mut runs = Vec::new();
    for (vendor, with, named) in
        [(Vendor::Cuda, With::Nvcc, &arguments.nvcc), (Vendor::Hip, With::Hipcc, &arguments.hipcc)]
    {
        let only = written_for
            .as_ref()
            .map(|vendors| BTreeSet::from_iter(vendors.iter().filter(|(_, of)| **of == vendor).map(|(&file, _)| file)));
        let has_units = |only: &BTreeSet<usize>| {
            only.iter().any(|&file| tree.files[file].language != crate::base::Language::Header)
        };
        if [Some(with), Some(With::Both)].contains(&arguments.with) || only.as_ref().is_some_and(has_units) {
            runs.push((Compiler::find(vendor, named.as_deref())?, only));
        }
    }
    let mut verification = Verification::new(&tree, &config, arguments.compile_commands.as_deref())?;
    verification.flags.extend_from_slice(&arguments.flags);
    verification.time_limit = Duration::from_secs(arguments.time_limit);
    let (mut diagnostics, mut summary) = (Vec::new(), String::new());
    // A repair may add to the tree's toolkit.
    let root = Toolkit::find(&tree.root)?.map_or(tree.root.clone(), |toolkit| toolkit.root);
    let _lock = arguments.fix.then(|| files::lock(&root));
    let here = current_folder()?;
    let mut output = arguments.fix.then(|| InPlace::new(&root, &here, &arguments.paths, "verify --fix".into()));
    for (compiler, only) in runs {
        verification.only = only;
        let options = arguments.tree.options(&config, compiler.vendor);
        let verified = match output.as_mut() {
            Some(output) => {
                verification.run(&compiler, options, Some(output)).map_err(|failure| output.abandon(failure))?
            }
            None => verification.run(&compiler, options, None)?,
        };
        diagnostics.extend(verified.diagnostics);
        summary += &verified.summary;
    }
    output.iter_mut().try_for_each(Output::finish)?;
    print_results(|out| report::print(out, arguments.format, &diagnostics, serde_json::json!({})))?;
    say(if summary.is_empty() { "There is nothing to compile." } else { &summary });
    Ok(Outcome::of(&diagnostics))
}
