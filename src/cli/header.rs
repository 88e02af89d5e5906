//! `gpuport header` writes a compatibility header, or checks that one is up to date.

use super::common::{Outcome, TreeArguments, print_results, say};
use crate::base::{Diagnostic, OnFile, Result, counted, normalize, refuse, relative};
use crate::lower::Options;
use crate::lower::header::selection::{Selection, library_of};
use crate::lower::header::{Header, Style, shims};
use crate::report::{self, Format};
use crate::table::names::CPP_RESERVED;
use crate::tree::config::Config;
use crate::tree::output::files::{read_if_present, write_named};
use crate::tree::walk::{Tree, current_folder, root_of};
use bstr::ByteSlice;
use clap::{Parser, ValueEnum};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    /// The sources whose names the header holds [default: the runtime API]
    pub paths: Vec<PathBuf>,
    /// The header to write, or - for standard output
    #[arg(long, value_name = "FILE")]
    pub emit: PathBuf,
    /// The names that the code is written in
    #[arg(long, default_value = "cuda")]
    pub style: Style,
    /// How neutral names and the helper macros start
    #[arg(long, default_value = "gpu", value_parser = prefix)]
    prefix: String,
    /// The namespace of the styles with no macros
    #[arg(long, default_value = "gpu", value_parser = namespace)]
    namespace: String,
    /// Add a whole library, like blas, or `all`
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    library: Vec<String>,
    /// Choose HIP where this macro is defined, whatever the compiler
    #[arg(long, value_name = "MACRO", value_parser = identifier)]
    backend_macro: Option<String>,
    /// Also write the vendor's header names here, so that the tree builds with one -I and no edit
    #[arg(long, value_name = "DIR")]
    shims: Option<PathBuf>,
    /// Write nothing, and exit with 1 if a file on disk is out of date
    #[arg(long)]
    check: bool,
    /// Overwrite files that gpuport didn't write
    #[arg(long)]
    force: bool,
    /// How to print diagnostics
    #[arg(long, default_value = "concise")]
    format: Format,
    #[command(flatten)]
    tree: TreeArguments,
}

fn identifier(text: &str) -> std::result::Result<String, String> {
    if crate::base::is_identifier(text) {
        Ok(text.into())
    } else {
        Err("it must be letters, digits and underscores, and start with no digit".into())
    }
}

pub fn prefix(text: &str) -> std::result::Result<String, String> {
    if ["cuda", "hip", "cu"].contains(&text.to_lowercase().as_str()) {
        Err("that is a vendor's own prefix".into())
    } else {
        identifier(text)
    }
}

fn namespace(text: &str) -> std::result::Result<String, String> {
    match text.split("::").find(|part| CPP_RESERVED.has(part)) {
        Some(part) => Err(format!("C++ reserves `{part}`")),
        None => text.split("::").try_for_each(|part| identifier(part).map(drop)).map(|()| text.into()),
    }
}

pub fn command_line(words: &[String]) -> Result<String> {
    match shlex::try_join(words.iter().map(String::as_str)) {
        Ok(line) if !line.contains(char::is_control) => Ok(line),
        _ => refuse("an argument holds a control character, so the header's first line can't record the command"),
    }
}

impl Arguments {
    /// The command leaves out the flags that don't change the header.
    pub fn command(&self) -> Result<String> {
        let text = |path: &PathBuf| path.to_string_lossy().into_owned();
        let style = self.style.to_possible_value().map(|style| style.get_name().to_owned());
        let named = |name: &String| Some(name.clone()).filter(|name| name != "gpu");
        let single = [
            ("--emit", Some(text(&self.emit))),
            ("--style", style.filter(|_| self.style != Style::Cuda)),
            ("--prefix", named(&self.prefix)),
            ("--namespace", named(&self.namespace)),
            ("--backend-macro", self.backend_macro.clone()),
            ("--shims", self.shims.as_ref().map(text)),
            ("--rocm", self.tree.rocm.clone()),
            ("--cuda", self.tree.cuda.clone()),
            ("--warp", self.tree.warp.filter(|&warp| warp == crate::model::Warp::Native).map(|_| "native".into())),
        ];
        let repeated = self
            .library
            .iter()
            .map(|name| ("--library", name))
            .chain(self.tree.exclude.iter().map(|pattern| ("--exclude", pattern)));
        let flags = single.into_iter().chain(repeated.map(|(flag, value)| (flag, Some(value.clone()))));
        let flags = flags.filter_map(|(flag, value)| Some([flag.into(), value?])).flatten();
        command_line(&Vec::from_iter(
            ["gpuport".into(), "header".into()].into_iter().chain(flags).chain(self.paths.iter().map(text)),
        ))
    }

    fn libraries<'a>(&self, options: &'a Options) -> Result<Vec<&'a str>> {
        let known: BTreeSet<_> =
            options.goal.table.rows().map(|(_, row)| library_of(row)).filter(|name| !name.is_empty()).collect();
        let mut chosen = Vec::from_iter(self.paths.is_empty().then_some("runtime"));
        for given in self.library.iter().map(|name| name.to_lowercase()) {
            let plain = ["cu", "hip", "roc"].iter().find_map(|start| given.strip_prefix(start)).unwrap_or(&given);
            match known.get(given.as_str()).or(known.get(plain)) {
                _ if given == "all" => chosen.extend(&known),
                Some(name) => chosen.push(name),
                None => {
                    return refuse(format!(
                        "there is no library `{given}`: choose from all, {}",
                        Vec::from_iter(known).join(", ")
                    ));
                }
            }
        }
        Ok(chosen)
    }

    /// This works as if the command ran in `folder`.
    pub fn generate(&self, folder: &Path, here: &Path) -> Result<Generated> {
        let from_here = |path: &PathBuf| {
            let moved = relative(here, &normalize(&folder.join(path)));
            if folder == here {
                path.clone()
            } else if moved.as_os_str().is_empty() {
                ".".into()
            } else {
                moved
            }
        };
        let (style, paths) = (self.style, Vec::from_iter(self.paths.iter().map(from_here)));
        let config = Config::find(&if paths.is_empty() { folder.into() } else { root_of(&paths)? })?;
        let options = self.tree.options(&config, style.model().other());
        let stem = if matches!(style, Style::Namespace | Style::Traits) { &self.namespace } else { &self.prefix };
        let (mut selection, mut diagnostics, mut skipped) =
            (Selection::new(&options.spellings, &options.goal), Vec::new(), String::new());
        if paths.is_empty() || !self.library.is_empty() {
            selection.add_libraries(&options.goal.table, &self.libraries(&options)?);
        }
        if !paths.is_empty() {
            let tree = Tree::find(&paths, &self.tree.exclude, &config)?.require_files()?;
            skipped = tree.skipped.summary();
            diagnostics =
                crate::tree::header_names::add_uses(&mut selection, &tree, &options, style, stem, &self.emit)?;
        }
        let (command, backend_macro) = (&self.command()?, self.backend_macro.as_deref());
        let header = Header { style, stem, backend_macro, command, table: &options.goal.table, selection: &selection };
        let path = normalize(&folder.join(&self.emit));
        if self.shims.is_some() && path.to_string_lossy().contains('"') {
            return refuse("an include can't name a path with a quote in it");
        }
        let shims = |shims: &PathBuf| {
            shims::files(&normalize(&folder.join(shims)), &path, style.model(), &options.goal.table, &selection)
        };
        let mut files = self.shims.as_ref().map(shims).unwrap_or_default();
        files.extend(header.files(&path));
        let names = header.entries().into_iter().filter(|_| !paths.is_empty()).map(|entry| entry.name).collect();
        Ok(Generated { files, diagnostics, names, skipped })
    }
}

pub struct Generated {
    pub files: BTreeMap<PathBuf, String>,
    pub diagnostics: Vec<Diagnostic>,
    /// These are the header's names as the sources spell them.
    pub names: Vec<String>,
    skipped: String,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let (here, to_stdout) = (current_folder()?, arguments.emit.as_os_str() == "-");
    if to_stdout && (arguments.check || arguments.shims.is_some()) {
        return refuse("--check and --shims need a file to --emit");
    }
    if arguments.shims.is_some() && arguments.style.is_neutral() {
        return refuse("--shims is for code in a vendor's names: use --style cuda or --style hip");
    }
    // With nothing else to go by, a check repeats the command that wrote the header.
    let is_bare = arguments.check && shlex::split(&arguments.command()?).is_some_and(|words| words.len() == 4);
    let recorded = if is_bare { recorded(&normalize(&here.join(&arguments.emit)))? } else { None };
    let (origin, folder) = recorded.as_ref().map_or((arguments, &here), |(origin, folder)| (origin, folder));
    let Generated { files, diagnostics, skipped, .. } = origin.generate(folder, &here)?;
    say(skipped);
    let print = |out: &mut dyn Write| report::print(out, arguments.format, &diagnostics, serde_json::json!({}));
    if to_stdout {
        files.values().try_for_each(|text| std::io::stdout().write_all(text.as_bytes()))?;
        print(&mut anstream::stderr().lock())?;
        return Ok(Outcome::of(&diagnostics));
    }
    let stale = stale_files(&files, arguments.force || arguments.check)?;
    print_results(print)?;
    if arguments.check {
        for path in &stale {
            say(format!("{} is out of date: run {}", relative(&here, path).display(), origin.command()?));
        }
        return Ok(if stale.is_empty() { Outcome::of(&diagnostics) } else { Outcome::WorkRemains });
    }
    for &path in &stale {
        write_named(path, files[path].as_bytes())?;
    }
    let advice = arguments.style.model().pick(crate::builds::common::flags::kernel_flags_advice(), String::new());
    say(format!(
        "Wrote {} of {}.\n{advice}{}",
        stale.len(),
        counted(files.len(), "file"),
        report::summary(&diagnostics)
    ));
    Ok(Outcome::of(&diagnostics))
}

fn stale_files(files: &BTreeMap<PathBuf, String>, may_be_foreign: bool) -> Result<Vec<&Path>> {
    let mut stale = Vec::new();
    for (path, text) in files {
        let existing = match fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            read => read.on_file("read", path)?,
        };
        if !existing.is_empty() && !crate::base::generated::is_generated(&existing) && !may_be_foreign {
            return refuse(format!(
                "gpuport didn't write {}: choose another name, or overwrite it with --force",
                path.display()
            ));
        }
        if !crate::base::generated::holds(&existing, text) {
            stale.push(path.as_path());
        }
    }
    Ok(stale)
}

#[derive(Parser)]
struct Recorded {
    #[command(flatten)]
    arguments: Arguments,
}

/// The result is the command that wrote the header, and the folder that it ran in.
pub fn recorded(header: &Path) -> Result<Option<(Arguments, PathBuf)>> {
    let text = read_if_present(header)?.unwrap_or_default();
    let parse = || {
        let (_, line) = text.lines().next()?.to_str().ok()?.split_once("To regenerate: gpuport ")?;
        let Recorded { arguments } = Recorded::try_parse_from(shlex::split(line)?).ok()?;
        let folder = header.ancestors().find(|folder| normalize(&folder.join(&arguments.emit)) == header)?;
        let is_there = arguments.paths.iter().all(|path| folder.join(path).exists());
        (is_there && arguments.emit.is_relative()).then(|| (arguments, folder.into()))
    };
    Ok(parse())
}
