//! This module finds, checks and renews the stand-in toolkit of a tree on disk.

use super::config::Document;
use super::output::Change;
use super::output::files::{Attributes, read_if_present, write_atomically};
use super::walk::current_folder;
use crate::base::general_lints::{EDITED_SUPPORT, STALE_GENERATED};
use crate::base::generated::{FOLDER, MARKER, has_conflict, holds};
use crate::base::{Diagnostic, Finding, Result, Severity, Vendor, as_argument, locate, refuse, relative, with_slashes};
use crate::builds;
use crate::builds::archive::packed;
use crate::lower::Options;
use crate::lower::toolkit::{self, Contents};
use crate::model::Goal;
use crate::model::project::Project;
use crate::table::names::{TOOLKIT_FLAGS, TORCH_HEADERS};
use crate::table::stamp::{is_sealed, sealed};
use bstr::ByteSlice;
use regex::Regex;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const CONTENTS: &str = "toolkit/contents.toml";

pub struct Toolkit {
    /// This folder holds `gpuport/`.
    pub root: PathBuf,
    pub contents: Contents,
}

/// A renewal says how a toolkit differs from what its contents call for.
#[derive(Default)]
pub struct Renewal {
    pub changes: Vec<Change>,
    /// The user edited these files, so they stay.
    pub edited: Vec<PathBuf>,
}

impl Toolkit {
    pub fn is_under(root: &Path) -> bool {
        root.join(FOLDER).join(CONTENTS).is_file()
    }

    pub fn is_entry(path: &Path) -> bool {
        path.ancestors().nth(2).is_some_and(|root| Vendor::BOTH.into_iter().any(|target| entry(root, target) == path))
    }

    pub fn find(folder: &Path) -> Result<Option<Toolkit>> {
        let Some(root) = folder.ancestors().find(|root| Toolkit::is_under(root)) else { return Ok(None) };
        let mut document = Document::read(&root.join(FOLDER).join(CONTENTS))?;
        // Either side of a merge will do, since a conversion adds what the sources use.
        let theirs = Regex::new(r"(?ms)^(?:<<<<<<< [^\n]*|(?:=======|\|{7}).*?^>>>>>>> [^\n]*)").expect("it is valid");
        document.text = theirs.replace_all(&document.text, "").into();
        let contents: Contents = document.parse()?;
        if contents.version != Contents::VERSION {
            return Err(document.mistake(
                0..0,
                &format!("this gpuport reads version {}", Contents::VERSION),
                "upgrade gpuport",
            ));
        }
        Ok(Some(Toolkit { root: root.into(), contents }))
    }

    /// This unpacks the toolkit's headers into a folder. The flags give them to the other vendor's own compiler.
    pub fn compiler_flags(&self, goal: &Goal, folder: &Path) -> Result<Vec<String>> {
        for (name, text) in
            files(&self.contents.expanded(goal), goal).iter().filter(|(name, _)| !name.starts_with("toolkit/lib"))
        {
            write_atomically(&folder.join(name), text.as_bytes(), Default::default())?;
        }
        let (headers, source) = (folder.join("toolkit/include"), self.contents.written_for);
        let own = [
            "-isystem".into(),
            with_slashes(&headers),
            "-include".into(),
            with_slashes(&headers.join(source.runtime_header())),
        ];
        Ok(own.into_iter().chain(TOOLKIT_FLAGS.of(source.other()).spellings.iter().map(|&flag| flag.into())).collect())
    }

    pub fn repair_command(&self) -> Result<String> {
        let to = if self.contents.is_for_builds { self.contents.written_for.other().key() } else { "both" };
        Ok(format!("gpuport convert {} --to {to}", as_argument(&current_folder()?, &self.root)))
    }

    pub fn renewal(&self, goal: &Goal) -> Result<Renewal> {
        let files = packed(files(&self.contents.expanded(goal), goal), self.contents.written_for);
        let mut files = BTreeMap::from_iter(files.into_iter().map(|(name, text)| (name, sealed(&text))));
        let note = "# Written by gpuport, which makes the toolkit from this. Delete the folder to drop what is no longer used.\n";
        files.insert(CONTENTS.into(), format!("{note}{}", toml::to_string_pretty(&self.contents).unwrap_or_default()));
        let (mut renewal, folder) = (Renewal::default(), self.root.join(FOLDER));
        // Earlier releases kept the toolkit unpacked.
        let present = ignore::WalkBuilder::new(folder.join("toolkit"))
            .standard_filters(false)
            .sort_by_file_path(Path::cmp)
            .build();
        let is_left = |path: &PathBuf| {
            path.is_file() && !path.is_symlink() && !files.contains_key(&with_slashes(&relative(&folder, path)))
        };
        for path in present.flatten().map(ignore::DirEntry::into_path).filter(is_left) {
            match read_if_present(&path)? {
                Some(text) if is_sealed(&text) => renewal.changes.push(Change::removal(path, text)),
                Some(text) if text.lines().take(2).any(|line| line.contains_str(&MARKER[2..])) => {
                    renewal.edited.push(path)
                }
                _ => {}
            }
        }
        for (name, text) in files {
            let path = self.root.join(FOLDER).join(&name);
            if let Some(link) = path.ancestors().take_while(|part| *part != self.root).find(|part| part.is_symlink()) {
                return refuse(format!("{} is a link in the way of the toolkit: move it", link.display()));
            }
            match read_if_present(&path)? {
                Some(existing) if holds(&existing, &text) && (!text.starts_with("#!") || can_run(&path)) => {}
                Some(existing) if name != CONTENTS && !is_sealed(&existing) && !has_conflict(&existing) => {
                    renewal.edited.push(path)
                }
                existing => renewal.changes.push(Change::whole_file(path, existing, text)),
            }
        }
        Ok(renewal)
    }

    /// This reports the files that a conversion would write, with the entries in `uses` and for the configured GPUs.
    pub fn check(&self, uses: Vec<String>, arch: &[String], options: &Options) -> Result<Vec<Diagnostic>> {
        let mut wanted = Toolkit { root: self.root.clone(), contents: self.contents.clone() };
        wanted.contents.uses.extend(uses);
        wanted.contents.condense(&options.goal);
        if !arch.is_empty() {
            wanted.contents.arch = arch.into();
        }
        let (renewal, help) = (wanted.renewal(&options.goal)?, format!("run `{}`", self.repair_command()?));
        let stale = Vec::from_iter(renewal.changes.into_iter().filter(|it| !it.is_removal).map(|change| change.path));
        let finding = |name: &str| Finding {
            help: help.clone(),
            ..Finding::new(&STALE_GENERATED, 0..0, format!("{name} is missing or out of date"))
        };
        Ok([about_files(stale, finding, options)?, edited(renewal.edited, options)?].concat())
    }
}

fn can_run(path: &Path) -> bool {
    cfg!(not(unix)) || Attributes::of(path).is_executable()
}

/// The configuration says that the tree under `root` serves both vendors, and it has no toolkit.
pub fn missing(root: &Path, options: &Options) -> Result<Vec<Diagnostic>> {
    let help = format!("run `gpuport convert {} --to both`", as_argument(&current_folder()?, root));
    let finding = |name: &str| Finding {
        help: help.clone(),
        ..Finding::new(&STALE_GENERATED, 0..0, format!("{name} is missing"))
    };
    about_files(vec![root.join(FOLDER).join(CONTENTS)], finding, options)
}

pub fn edited(paths: Vec<PathBuf>, options: &Options) -> Result<Vec<Diagnostic>> {
    let finding = |name: &str| Finding {
        severity: Severity::Warning,
        ..Finding::new(&EDITED_SUPPORT, 0..0, format!("{name} was edited, so it doesn't follow the sources or gpuport"))
    };
    about_files(paths, finding, options)
}

/// Each file gets one finding as a whole. `finding` makes it from the file's name as the user would write it.
pub fn about_files(
    paths: Vec<PathBuf>,
    finding: impl Fn(&str) -> Finding,
    options: &Options,
) -> Result<Vec<Diagnostic>> {
    let here = current_folder()?;
    let about = |path: PathBuf| {
        let name = with_slashes(&relative(&here, &path));
        let mut findings = vec![finding(&name)];
        options.apply_levels(&mut findings);
        locate(&name, b"", findings)
    };
    Ok(paths.into_iter().flat_map(about).collect())
}

/// A header that both vendors name alike has no row. The result has an entry for each one that the file includes,
/// or one for all of PyTorch's.
pub fn shared_headers<'a>(project: &'a Project, file: usize, goal: &'a Goal) -> impl Iterator<Item = String> + 'a {
    let includes = project.summaries[file].includes.iter().zip(&project.graph.resolved[file]);
    let foreign =
        includes.filter(|(_, resolved)| resolved.is_none()).filter_map(|(include, _)| include.path.to_str().ok());
    foreign.filter_map(|path| match TORCH_HEADERS.has(path) {
        true => (goal.target == Vendor::Hip).then(|| Contents::PYTORCH.into()),
        false => toolkit::is_shared_header(path, goal).then(|| format!("<{path}>")),
    })
}

/// This script runs a command with the toolkit that lies under `root`.
pub fn entry(root: &Path, target: Vendor) -> PathBuf {
    root.join(FOLDER).join(format!("with-{}", target.key()))
}

/// This gives an unpacked toolkit's files by their paths from the folder of support files.
pub fn files(contents: &Contents, goal: &Goal) -> BTreeMap<String, String> {
    let mut files = builds::toolkit::files(contents);
    files.extend(toolkit::headers(contents, goal));
    files
}
