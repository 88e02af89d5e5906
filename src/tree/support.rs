//! This module finds the support files that a tree has, and those that it lacks.

use super::output::Change;
use super::walk::{Target, Tree, current_folder, read};
use crate::base::general_lints::{EDITED_SUPPORT, MISSING_SUPPORT, STALE_SUPPORT};
use crate::base::generated::FOLDER;
use crate::base::{
    BuildSystem, Diagnostic, Finding, OnFile, Result, as_argument, locate, newline, normalize, relative, with_slashes,
};
use crate::builds;
use crate::lower::Options;
use crate::model::project::Project;
use crate::table::stamp::{State, stamped, state_of};
use crate::table::support;
use bstr::ByteSlice;
use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

/// A user is a file that includes a support file, and `spelling` is how it names that file.
#[derive(Clone)]
struct User {
    path: PathBuf,
    spelling: Vec<u8>,
}

#[derive(Default)]
pub struct Survey {
    /// Each folder maps the name of a support file to the first file that includes it.
    wanted: BTreeMap<PathBuf, BTreeMap<&'static str, User>>,
}

pub struct SupportFile {
    pub path: PathBuf,
    pub name: &'static str,
    text: &'static str,
    /// This holds the text on disk and its state, or None if the file is missing.
    pub existing: Option<(Vec<u8>, State)>,
    user: Option<User>,
}

fn split(path: &Path) -> Option<(&'static str, &Path)> {
    let folder = path.parent().filter(|folder| folder.ends_with(FOLDER))?;
    Some((support::name_of(path.file_name()?.to_str()?)?, folder))
}

impl Survey {
    /// This adds what the sources include, and the folders of those that are support files themselves.
    pub fn add_sources(&mut self, project: &Project, files: &[usize]) {
        for &file in files {
            let path = &project.files[file].path;
            if let Some((_, folder)) = split(path) {
                self.wanted.entry(folder.into()).or_default();
            }
            for (include, resolved) in project.summaries[file].includes.iter().zip(&project.graph.resolved[file]) {
                let Some(written) = include.path.to_path().ok().filter(|written| split(written).is_some()) else {
                    continue;
                };
                let beside = normalize(&path.with_file_name(written));
                // A folder further up may be on the build's include path.
                let above = resolved.map(|header| &project.files[header].path).filter(|header| {
                    header.ancestors().nth(2).is_some_and(|folder| path.starts_with(folder))
                        && !beside.parent().is_some_and(Path::exists)
                });
                if above.is_some() || include.is_quoted {
                    self.want(above.unwrap_or(&beside), User { path: path.clone(), spelling: include.path.to_vec() });
                }
            }
        }
    }

    pub fn add_build_files(&mut self, tree: &Tree, texts: &[Vec<u8>]) {
        for ((_, target), text) in
            tree.build_files.iter().zip(texts).filter(|((system, _), _)| *system == BuildSystem::CMake)
        {
            if let Some((_, folder)) = split(&target.path) {
                self.wanted.entry(folder.into()).or_default();
            }
            for module in builds::included_support(text) {
                let user = User { path: target.path.clone(), spelling: module.as_bytes().into() };
                self.want(&normalize(&target.path.with_file_name(module)), user);
            }
        }
    }

    fn want(&mut self, path: &Path, user: User) {
        if let Some((name, folder)) = split(path) {
            self.wanted.entry(folder.into()).or_default().entry(name).or_insert(user);
        }
    }

    /// The files of a folder work only together, so each folder is taken whole.
    pub fn files(self) -> Result<Vec<SupportFile>> {
        let mut files = Vec::new();
        for (folder, mut users) in self.wanted {
            let mut found = BTreeMap::new();
            for (name, text) in support::all() {
                found.insert(name, SupportFile::read(&folder, name, text)?);
            }
            let present = found.values().filter(|file| file.existing.is_some());
            for file in present.clone() {
                let lines =
                    file.existing.iter().flat_map(|(text, _)| text.lines()).filter_map(|line| line.to_str().ok());
                for name in lines
                    .filter_map(support::included_by)
                    .filter_map(|name| support::name_of(&support::file_name(name)))
                {
                    users
                        .entry(name)
                        .or_insert(User { path: file.path.clone(), spelling: support::file_name(name).into() });
                }
            }
            // A folder of the project's own that has this name is none of gpuport's business.
            let written = present.filter(|file| file.is_generated()).map(|file| file.name);
            for name in support::with_dependencies(Vec::from_iter(written.chain(users.keys().copied()))).into_keys() {
                files.extend(found.remove(name).map(|file| SupportFile { user: users.remove(name), ..file }));
            }
        }
        Ok(files)
    }
}

impl SupportFile {
    pub fn read(folder: &Path, name: &'static str, text: &'static str) -> Result<SupportFile> {
        let path = folder.join(support::file_name(name));
        let existing = match read(&path) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) && !path.is_symlink() =>
            {
                None
            }
            read => Some(read.on_file("read", &path)?),
        };
        let existing = existing.map(|existing| {
            let state = state_of(name, text, &existing);
            (existing, state)
        });
        Ok(SupportFile { path, name, text, existing, user: None })
    }

    pub fn state(&self) -> Option<State> {
        self.existing.as_ref().map(|(_, state)| *state)
    }

    pub fn is_generated(&self) -> bool {
        self.existing.as_ref().is_some_and(|(text, _)| crate::base::generated::is_generated(text))
    }

    /// The change writes this version's text, with the line ends that the file has.
    pub fn renewal(self) -> Change {
        let before = self.existing.map(|(text, _)| text);
        let text = stamped(self.name, self.text).replace('\n', before.as_deref().map_or("\n", newline));
        Change::whole_file(self.path, before, text)
    }

    /// A missing file is reported where it is included.
    pub fn diagnostics(&self, tree: &Tree, options: &Options) -> Result<Vec<Diagnostic>> {
        let here = current_folder()?;
        let shown = |path: &Path| tree.shown(path).unwrap_or_else(|| relative(&here, path));
        let name = with_slashes(&shown(&self.path));
        let root = as_argument(&here, self.path.ancestors().nth(2).unwrap_or(&here));
        let serves_both = options.mode.keeps_source_macros();
        let command =
            format!("gpuport convert {root} --to {}", if serves_both { "both" } else { options.goal.target.key() });
        let (place, text, mut finding) = match (&self.existing, &self.user) {
            (Some((_, State::Current)), _) | (None, None) => return Ok(Vec::new()),
            (Some((text, State::Stale)), _) => {
                let finding =
                    Finding::new(&STALE_SUPPORT, 0..0, format!("{name} is from an earlier version of gpuport"));
                let severity = if serves_both { crate::base::Severity::Error } else { finding.severity };
                (
                    &self.path,
                    text.clone(),
                    Finding { help: format!("upgrade it with `{command}`"), severity, ..finding },
                )
            }
            (Some((text, State::Edited { is_outdated })), _) => {
                let fault = if *is_outdated { ", and lacks this version's changes" } else { "" };
                let finding = Finding::new(&EDITED_SUPPORT, 0..0, format!("{name} was edited{fault}"));
                let severity = if *is_outdated { finding.severity } else { crate::base::Severity::Note };
                (&self.path, text.clone(), Finding { severity, ..finding })
            }
            (None, Some(User { path, spelling })) => {
                let text = Target { path: path.clone(), shown: shown(path), text: None }.read()?;
                let start = text.find(spelling).unwrap_or(0);
                let finding =
                    Finding::new(&MISSING_SUPPORT, start..start + spelling.len(), format!("{name} is missing"));
                (path, text, Finding { help: format!("restore it with `{command}`"), ..finding })
            }
        };
        finding.span.end = finding.span.end.min(text.len());
        let mut findings = vec![finding];
        options.apply_levels(&mut findings);
        Ok(locate(&with_slashes(&shown(place)), &text, findings))
    }
}
