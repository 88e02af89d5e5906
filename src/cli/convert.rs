//! `gpuport convert` ports a tree or standard input, and summarises what changed.

use super::common::{Outcome, print_results, say};
use super::convert_arguments::Arguments;
use crate::base::general_lints::BUILD_STEP;
use crate::base::{Diagnostic, Result, Severity, as_argument, counted, normalize, refuse};
use crate::lower::modes::{Builds, Destination};
use crate::lower::{Options, Support};
use crate::report::{self, Format};
use crate::tree::build::{Built, convert_and_build};
use crate::tree::build_files::BuildFiles;
use crate::tree::config::Config;
use crate::tree::detection::main_vendor;
use crate::tree::output::copy::Copy;
use crate::tree::output::patch::Patch;
use crate::tree::output::{Output, files, in_place};
use crate::tree::port::{Port, Ported};
use crate::tree::toolkit::Toolkit;
use crate::tree::untracked;
use crate::tree::walk::{Tree, current_folder, root_of};
use std::io::Write;
use std::path::{Path, PathBuf};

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
    let mut in_place = in_place::InPlace::new(&root, &here, &arguments.paths, arguments.command());
    let mut elsewhere: Option<Box<dyn Output>> = match &arguments.out {
        Some(out) => Some(Box::new(Copy::new(&root, &arguments.paths, out)?)),
        None => arguments.diff.then(|| Box::new(Patch::new(if root.starts_with(&here) { &here } else { &root })) as _),
    };
    let find = || Tree::find(&arguments.paths, &arguments.tree.exclude, &config).map(|tree| tree.under(&root));
    let mut tree = find()?;
    if is_in_place {
        for folder in in_place::take_back_unfinished(&root, &tree.converted_before, &here)? {
            say(format!("Took back a run that was stopped midway in {}.", folder.display()));
            tree = find()?;
        }
    }
    if arguments.tracked {
        untracked::files(&root)?.iter().for_each(|path| tree.leave_out(path));
    }
    let tree = tree.require_files()?;
    let recorded = config.written_for.filter(|_| config.folder.as_ref() == Some(&root));
    let scripts = BuildFiles::read(&tree)?;

    let written_for = toolkit.map(|toolkit| toolkit.contents.written_for).or(recorded);
    let options_with =
        |builds| arguments.options(&config, builds, Some(&|| written_for.unwrap_or_else(|| main_vendor(&tree))));
    let options = options_with(Builds::Ported)?;
    // A build that stays as it is would not find a renamed file.
    let may_stay = options.mode.builds() == Builds::Ported
        && options.writes_support()
        && !arguments.no_build_files
        && !arguments.rename;
    let obstacle = if may_stay { scripts.obstacle(&options) } else { None };
    // An earlier run may have found that only the toolkit builds the tree.
    let serves_builds =
        |it: Toolkit| it.root == root && it.contents.is_for_builds && it.contents.written_for == options.goal.source();
    let stays = obstacle.is_some() || may_stay && Toolkit::find(&root)?.is_some_and(serves_builds);
    let with_toolkit = may_stay.then(|| options_with(Builds::Redirected)).transpose()?;
    let (options, with_toolkit) = match with_toolkit {
        Some(with_toolkit) if stays => (with_toolkit, None),
        _ => (options, with_toolkit),
    };
    let port = Port {
        tree: &tree,
        scripts: &scripts,
        options: &options,
        rename: arguments.rename,
        build_files: !arguments.no_build_files,
        takes_all: arguments.all,
        keeps_originals: arguments.diff,
        out: arguments.out.as_deref(),
        record: arguments.record(&config, &root, options.goal.source())?,
        messages: &Default::default(),
        only_repairs: false,
    };
    // A missing compiler must stop the run before it writes.
    let compiler =
        arguments.verify.then(|| crate::tree::verify::Compiler::find(options.goal.target, None)).transpose()?;
    let (mut ported, builds, unbuilt) = match &arguments.build {
        Some(_) if options.mode.header().is_some() => return refuse("--build takes --to hip, --to cuda or --to both"),
        Some(command) => {
            let Built { ported, builds, unbuilt, .. } =
                convert_and_build(port, with_toolkit.as_ref(), command, &here, &mut in_place)?;
            (ported, builds, unbuilt)
        }
        None => (port.run(elsewhere.as_deref_mut().unwrap_or(&mut in_place))?, options.mode.builds(), Vec::new()),
    };
    ported.diagnostics.extend(obstacle);
    if let Some(compiler) = compiler {
        let existing = |path: &PathBuf| if path.exists() { path.clone() } else { root.clone() };
        let paths = arguments.out.clone().map_or(arguments.paths.iter().map(existing).collect(), |out| vec![out]);

        let result = Tree::find(&paths, &arguments.tree.exclude, &config)?;
        let verified =
            crate::tree::verify::Verification::new(&result, &config, None)?.run(&compiler, options.clone(), None)?;
        ported.remarks.push(verified.summary);
        ported.diagnostics.extend(verified.diagnostics);
    }
    if arguments.tracked && is_in_place {
        ported.diagnostics.extend(untracked::support(&root, &options)?);
    }
    ported.remarks.push(report::unbuilt(&unbuilt));
    let mut details =
        serde_json::json!({ "changed": ported.changed, "support": ported.support, "upgraded": ported.upgraded });
    if arguments.build.is_some() {
        details["unbuilt"] = serde_json::json!(unbuilt);
    }
    let print = |out: &mut dyn Write| report::print(out, arguments.format, &ported.diagnostics, details);
    if arguments.diff {
        print(&mut anstream::stderr().lock())?
    } else {
        print_results(print)?
    }
    if !arguments.diff || !matches!(arguments.format, Format::Json | Format::Sarif) {
        say(summary(arguments, &options, builds, &tree, &ported, &here));
    }
    Ok(Outcome::of(&ported.diagnostics))
}

fn summary(
    arguments: &Arguments,
    options: &Options,
    builds: Builds,
    tree: &Tree,
    ported: &Ported,
    here: &Path,
) -> String {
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
    if arguments.build.is_none() && !arguments.verify && options.mode.header().is_none() {
        let (paths, to) = (
            as_argument(here, &arguments.out.as_ref().map_or(tree.root.clone(), |out| normalize(&here.join(out)))),
            arguments.to.map(|to| format!(" --to {}", to.key())),
        );
        let command = format!("gpuport convert {paths}{} --build {}", to.unwrap_or_default(), usual_build(tree, here));
        text += &format!("Nothing was compiled. `{command}` builds, and repairs what the compiler refuses.\n");
    }
    if let Some(first) = ported.diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error) {
        text += &format!("Next: fix the errors above; `gpuport explain {}` says how. ", first.rule);
    } else if has_changes && !arguments.diff && arguments.build.is_none() {
        let is_unported =
            |diagnostic: &Diagnostic| diagnostic.rule == BUILD_STEP.name && diagnostic.severity == Severity::Warning;
        text += match builds {
            Builds::Redirected => "Next: build it that way. ",
            Builds::Untouched => {
                "Next: give the build a way to run the other vendor's compiler, or convert --to both. "
            }
            Builds::Ported if arguments.no_build_files || tree.build_files.is_empty() => {
                "Next: have the build run the target's compiler. "
            }
            Builds::Ported if ported.diagnostics.iter().any(is_unported) => "Next: see to the build's warnings above. ",
            Builds::Ported => "Next: build it. ",
        };
    }
    if has_changes && arguments.out.is_none() {
        let folder = if tree.root == here { String::new() } else { format!(" {}", as_argument(here, &tree.root)) };
        let undo = format!("`gpuport undo{folder}` takes the changes back.");
        text += if arguments.diff { "Run without --diff to apply it." } else { &undo };
    }
    text.trim_end().into()
}

/// The result is a word for a shell. It is a placeholder unless the current folder has a well-known build file.
fn usual_build(tree: &Tree, here: &Path) -> &'static str {
    let has = |name: &str| tree.build_files.iter().any(|(_, target)| target.path == here.join(name));
    let usual =
        [("CMakeLists.txt", "'cmake -B build && cmake --build build'"), ("Makefile", "make"), ("makefile", "make")];
    usual.into_iter().find(|(name, _)| has(name)).map_or("COMMAND", |(_, command)| command)
}

fn convert_standard_input(arguments: &Arguments, here: &Path) -> Result<Outcome> {
    if arguments.paths.len() > 1
        || arguments.diff
        || arguments.out.is_some()
        || arguments.rename
        || arguments.build.is_some()
    {
        return refuse("`-` takes no other paths, and none of --diff, --out, --rename and --build");
    }
    let support = if arguments.support == Support::Inline { Support::Inline } else { Support::None };
    let options = arguments.options(&Config::find(here)?, Builds::Ported, None)?.with_support(support);
    let text = super::common::read_standard_input()?;
    let conversion = crate::lower::convert_alone("<stdin>", &text, &options);
    std::io::stdout().write_all(&conversion.text).and_then(|()| std::io::stdout().flush())?;
    report::print(&mut anstream::stderr().lock(), arguments.format, &conversion.diagnostics, serde_json::json!({}))?;
    Ok(Outcome::of(&conversion.diagnostics))
}
