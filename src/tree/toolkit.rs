//! This module finds, checks and renews the stand-in toolkit of a tree on disk.

use super::config::Document;
use super::output::Change;
use super::output::files::read_if_present;
use super::support::SupportFile;
use super::walk::current_folder;
use crate::base::general_lints::{EDITED_SUPPORT, STALE_GENERATED};
use crate::base::generated::{FOLDER, holds};
use crate::base::{Diagnostic, Finding, Result, Severity, Vendor, as_argument, locate, refuse, relative, with_slashes};
use crate::builds;
use crate::lower::Options;
use crate::lower::toolkit::{self, Contents};
use crate::model::Goal;
use crate::model::project::Project;
use crate::table::names::TOOLKIT_FLAGS;
use crate::table::stamp::{State, is_sealed, sealed};
use crate::table::support::with_dependencies;
use bstr::ByteSlice;
use std::collections::{BTreeMap, BTreeSet};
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
    pub support: BTreeSet<String>,
}

impl Toolkit {
    pub fn find(folder: &Path) -> Result<Option<Toolkit>> {
        let Some(root) = folder.ancestors().find(|root| root.join(FOLDER).join(CONTENTS).is_file()) else {
            return Ok(None);
        };
        let document = Document::read(&root.join(FOLDER).join(CONTENTS))?;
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

    /// These flags give the other vendor's own compiler the toolkit's headers.
    pub fn compiler_flags(&self) -> Vec<String> {
        let (headers, source) = (self.root.join(FOLDER).join("toolkit/include"), self.contents.written_for);
        let own = [
            "-isystem".into(),
            with_slashes(&headers),
            "-include".into(),
            with_slashes(&headers.join(source.runtime_header())),
        ];
        own.into_iter().chain(TOOLKIT_FLAGS.of(source.other()).spellings.iter().map(|&flag| flag.into())).collect()
    }

    pub fn repair_command(&self) -> Result<String> {
        Ok(format!("gpuport convert {} --to both", as_argument(&current_folder()?, &self.root)))
    }

    pub fn renewal(&self, goal: &Goal) -> Result<Renewal> {
        let (files, support) = files(&self.contents, goal);
        let mut files = BTreeMap::from_iter(files.into_iter().map(|(name, text)| (name.clone(), sealed(&name, &text))));
        let note = "# Written by gpuport, which makes the toolkit from this. Delete the folder to drop what is no longer used.\n";
        files.insert(CONTENTS.into(), format!("{note}{}", toml::to_string_pretty(&self.contents).unwrap_or_default()));
        let mut renewal = Renewal { support, ..Renewal::default() };
        for (name, text) in files {
            let path = self.root.join(FOLDER).join(&name);
            if let Some(link) = path.ancestors().take_while(|part| *part != self.root).find(|part| part.is_symlink()) {
                return refuse(format!("{} is a link in the way of the toolkit: move it", link.display()));
            }
            match read_if_present(&path)? {
                Some(existing) if holds(&existing, &text) => {}
                Some(existing) if name != CONTENTS && !is_sealed(&existing) => renewal.edited.push(path),
                existing => renewal.changes.push(Change::whole_file(path, existing, text)),
            }
        }
        Ok(renewal)
    }

    /// This reports the files that a conversion would write if the contents also had the entries in `uses`.
    pub fn check(&self, uses: Vec<String>, options: &Options) -> Result<Vec<Diagnostic>> {
        let mut wanted = Toolkit { root: self.root.clone(), contents: self.contents.clone() };
        wanted.contents.uses.extend(uses);
        let (renewal, help) = (wanted.renewal(&options.goal)?, format!("run `{}`", self.repair_command()?));
        let mut stale = Vec::from_iter(renewal.changes.into_iter().map(|change| change.path));
        for (name, text) in with_dependencies(renewal.support.iter().map(String::as_str)) {
            let file = SupportFile::read(&self.root.join(FOLDER), name, text)?;
            stale.extend(matches!(file.state(), None | Some(State::Stale)).then_some(file.path));
        }
        let finding = |name: &str| Finding {
            help: help.clone(),
            ..Finding::new(&STALE_GENERATED, 0..0, format!("{name} is missing or out of date"))
        };
        Ok([about_files(stale, finding, options)?, edited(renewal.edited, options)?].concat())
    }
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

/// A header that both vendors name alike has no row. The result has an entry for each one that the file includes.
pub fn shared_headers<'a>(project: &'a Project, file: usize, goal: &'a Goal) -> impl Iterator<Item = String> + 'a {
    let includes = project.summaries[file].includes.iter().zip(&project.graph.resolved[file]);
    let foreign =
        includes.filter(|(_, resolved)| resolved.is_none()).filter_map(|(include, _)| include.path.to_str().ok());
    foreign.filter(|path| toolkit::is_shared_header(path, goal)).map(|path| format!("<{path}>"))
}

/// This script runs a command with the toolkit that lies under `root`.
pub fn entry(root: &Path, target: Vendor) -> PathBuf {
    root.join(FOLDER).join(format!("with-{}", target.key()))
}

/// This gives a toolkit's files by their paths from the folder of support files, and the support headers that they include.
pub fn files(contents: &Contents, goal: &Goal) -> (BTreeMap<String, String>, BTreeSet<String>) {
    let (headers, support) = toolkit::headers(contents, goal);
    let mut files = builds::toolkit::files(contents);
    files.extend(headers.into_iter().map(|(path, text)| (format!("toolkit/include/{path}"), text)));
    (files, support)
}
