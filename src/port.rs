//! Converts a whole tree, a batch of files at a time.

use crate::analysis::{Analysis, BuildNeeds, analyze};
use crate::build_files::{self, Surroundings};
use crate::failure::{OnFile, Result, refuse};
use crate::header::{Header, Style, selection::Selection};
use crate::language::BuildSystem;
use crate::options::Purpose;
use crate::output::{Change, Output};
use crate::paths::{common_ancestor, relative, with_slashes};
use crate::project::{Project, map_files};
use crate::renaming::Renaming;
use crate::tree::{Target, Tree};
use crate::{Diagnostic, Options, support};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

const FILES_IN_BATCH: usize = 128;
const MOST_RELATED_MAKEFILES: usize = 64;

pub struct Port<'a> {
    pub tree: &'a Tree,
    pub options: &'a Options,
    pub rename: bool,
    pub build_files: bool,
    /// No converted file is written, so diagnostics point into the originals.
    pub keeps_originals: bool,
    /// The folder of the copy, if the result is one.
    pub out: Option<&'a Path>,
}

#[derive(Default)]
pub struct Ported {
    pub changed: Vec<String>,
    /// The support headers that the run added.
    pub support: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
    /// Lines for the summary.
    pub remarks: Vec<String>,
    /// The support headers that the tree has by now.
    present: BTreeSet<&'static str>,
    /// The rows that a neutral header must hold.
    names: BTreeSet<String>,
    /// The sources that need something of the build.
    needs: BTreeMap<PathBuf, BuildNeeds>,
    named_arch: bool,
}

struct Converted {
    name: String,
    needs: (PathBuf, BuildNeeds),
    change: Option<Change>,
    diagnostics: Vec<Diagnostic>,
    support: BTreeSet<String>,
    names: BTreeSet<String>,
}

impl Port<'_> {
    pub fn run(&self, output: &mut dyn Output) -> Result<Ported> {
        let sources = Vec::from_iter(self.tree.sources.keys().copied());
        let project = self.tree.project(&sources, self.options)?;
        let renaming =
            if self.rename { Renaming::plan(self.tree, &project, self.options.target)? } else { Renaming::default() };
        // A build file that can't be read must stop the run before it writes.
        let scripts = self.tree.build_files.iter().map(|(_, target)| target.read()).collect::<Result<Vec<_>>>()?;
        self.existing_neutral_header()?;
        let mut ported = Ported { remarks: renaming.remarks.clone(), ..Ported::default() };
        let active: Vec<_> = sources.into_iter().filter(|&file| self.rename || !project.is_inert(file)).collect();
        let separable = self.tree.build_files.iter().zip(&scripts).filter(|(_, text)| build_files::is_separable(text));
        let separable = BTreeSet::from_iter(separable.filter_map(|((_, target), _)| target.path.parent()));
        for batch in active.chunks(FILES_IN_BATCH) {
            let converted = map_files(batch, |file| self.convert_source(&project, file, &renaming, &separable));
            self.write(converted.into_iter().collect::<Result<_>>()?, output, &mut ported)?;
        }
        let all = Vec::from_iter(0..scripts.len());
        let related = self.related_makefiles(&scripts);
        for batch in all.chunks(FILES_IN_BATCH) {
            let converted =
                map_files(batch, |index| self.convert_build_file(index, &scripts, &related[index], &renaming, &ported));
            self.write(converted, output, &mut ported)?;
        }
        self.write_neutral_header(output, &mut ported)?;
        output.finish()?;
        Ok(ported)
    }

    fn convert_source(
        &self,
        project: &Project,
        file: usize,
        renaming: &Renaming,
        separable: &BTreeSet<&Path>,
    ) -> Result<Converted> {
        let target = &self.tree.sources[&file];
        let mut context = project.context(file);
        let folder = target.path.parent().unwrap_or(&self.tree.root);
        context.is_separable = folder.ancestors().any(|above| separable.contains(above));
        context.support_path = self.support_path(target);
        context.neutral_path = with_slashes(&relative(folder, &self.tree.root.join(self.neutral_header_name())));
        context.renamed_includes = renaming.includes_of(project, file);
        let text = target.read()?;
        let analysis = analyze(&text, project.files[file].language, self.options, &context);
        Ok(self.conclude(target, renaming.new_paths.get(&file).cloned(), text, analysis))
    }

    /// By build file: the makefiles that it includes or that include it, however indirectly.
    fn related_makefiles(&self, scripts: &[Vec<u8>]) -> Vec<BTreeSet<usize>> {
        let files = &self.tree.build_files;
        let mut related = vec![BTreeSet::new(); files.len()];
        for top in (0..files.len()).filter(|&index| files[index].0 == BuildSystem::Make) {
            let (mut pending, mut family) = (vec![top], BTreeSet::from([top]));
            while let Some(index) = pending.pop() {
                for name in build_files::included_names(&scripts[index])
                    .filter_map(|name| Path::new(std::str::from_utf8(name).ok()?).file_name())
                {
                    let nearness =
                        |&other: &usize| common_ancestor(&files[other].1.path, &files[index].1.path).as_os_str().len();
                    let namesakes = (0..files.len())
                        .filter(|&other| other != index && files[other].1.path.file_name() == Some(name));
                    pending.extend(namesakes.max_by_key(nearness).filter(|&other| family.insert(other)));
                }
            }
            family.iter().for_each(|&member| related[member].extend(family.iter().filter(|&&other| other != member)));
        }
        related
    }

    fn support_path(&self, target: &Target) -> String {
        with_slashes(
            &relative(target.path.parent().unwrap_or(&self.tree.root), &self.tree.root.join(support::FOLDER)).join(""),
        )
    }

    fn convert_build_file(
        &self,
        index: usize,
        scripts: &[Vec<u8>],
        related: &BTreeSet<usize>,
        renaming: &Renaming,
        ported: &Ported,
    ) -> Converted {
        let ((system, target), text) = (&self.tree.build_files[index], &scripts[index]);
        let related = related.iter().take(MOST_RELATED_MAKEFILES).map(|&other| &scripts[other][..]).collect();
        let mut surroundings =
            Surroundings { related, support_path: self.support_path(target), ..Surroundings::default() };
        let folder = target.path.parent().unwrap_or(&self.tree.root);
        for (_, needs) in ported.needs.range(folder.to_owned()..).take_while(|(source, _)| source.starts_with(folder)) {
            surroundings.needs.standard = surroundings.needs.standard.max(needs.standard);
            surroundings.needs.defines.extend(needs.defines.iter().cloned());
            surroundings.needs.libraries.extend(&needs.libraries);
            surroundings.needs.has_kernels_in_cpp |= needs.has_kernels_in_cpp;
        }
        let system = (self.build_files && self.options.purpose == Purpose::Convert).then_some(*system);
        self.conclude(
            target,
            None,
            text.clone(),
            build_files::analyze(text, system, self.options, &surroundings, renaming.mentions_in(text)),
        )
    }

    fn conclude(&self, target: &Target, renamed: Option<PathBuf>, text: Vec<u8>, mut analysis: Analysis) -> Converted {
        let destination = renamed.as_ref().unwrap_or(&target.path);
        let shown = match self.out {
            _ if self.keeps_originals => target.shown.clone(),
            Some(out) => out.join(relative(&self.tree.root, destination)),
            None => renamed
                .as_ref()
                .and_then(|path| path.file_name())
                .map_or(target.shown.clone(), |name| target.shown.with_file_name(name)),
        };
        let name = with_slashes(&shown);
        let diagnostics = if self.keeps_originals || analysis.findings.is_empty() || analysis.edits.is_empty() {
            analysis.diagnostics_before(&name, &text)
        } else {
            analysis.diagnostics_after(&name, &analysis.edits.apply(&text))
        };
        let is_readable = text.len() <= crate::rules::unreadable::LARGEST_FILE;
        let is_changed = is_readable && (renamed.is_some() || !analysis.edits.is_empty());
        let change = is_changed.then(|| Change {
            path: target.path.clone(),
            renamed,
            before: Some(text),
            edits: analysis.edits,
        });
        Converted {
            name,
            needs: (target.path.clone(), analysis.build),
            change,
            diagnostics,
            support: analysis.support,
            names: analysis.names,
        }
    }

    /// Support headers go first, so that no file ever includes one that is missing.
    fn write(&self, batch: Vec<Converted>, output: &mut dyn Output, ported: &mut Ported) -> Result<()> {
        let mut changes = Vec::new();
        for (name, text) in support::with_dependencies(
            batch
                .iter()
                .filter(|_| self.options.support == crate::options::Support::Headers)
                .flat_map(|converted| &converted.support)
                .map(String::as_str),
        ) {
            if ported.present.insert(name) {
                changes.extend(self.support_header(name, text, ported)?);
            }
        }
        for converted in batch {
            // Once is enough to say which GPU the build is for.
            let is_default = |diagnostic: &Diagnostic| diagnostic.rule == build_files::DEFAULT_ARCH.name;
            let is_news =
                |diagnostic: &Diagnostic| !is_default(diagnostic) || !std::mem::replace(&mut ported.named_arch, true);
            ported.diagnostics.extend(converted.diagnostics.into_iter().filter(is_news));
            ported.names.extend(converted.names);
            ported.needs.extend(Some(converted.needs).filter(|(_, needs)| *needs != BuildNeeds::default()));
            ported.changed.extend(converted.change.as_ref().map(|_| converted.name));
            changes.extend(converted.change);
        }
        output.write(changes)
    }

    fn neutral_header_name(&self) -> String {
        if let Purpose::Neutral(prefix) = &self.options.purpose { format!("{prefix}_compat.h") } else { String::new() }
    }

    fn existing_neutral_header(&self) -> Result<Option<Vec<u8>>> {
        let path = self.tree.root.join(self.neutral_header_name());
        match path.is_file().then(|| fs::read(&path).on_file("read", &path)).transpose()? {
            Some(text) if !support::is_generated(&text) => {
                refuse(format!("gpuport didn't write {}: choose another --prefix", path.display()))
            }
            existing => Ok(existing),
        }
    }

    /// Writes what `gpuport header` would for the converted tree.
    fn write_neutral_header(&self, output: &mut dyn Output, ported: &mut Ported) -> Result<()> {
        let (Purpose::Neutral(stem), false) = (&self.options.purpose, ported.changed.is_empty()) else { return Ok(()) };
        let options = self.options.turned_to(crate::Vendor::Hip);
        let mut selection = Selection::default();
        selection.add_tree(self.tree, &options, Style::Prefix, stem)?;
        if self.keeps_originals || self.out.is_some() {
            selection.names.append(&mut ported.names);
        }
        let name = self.neutral_header_name();
        let prefix = if stem == "gpu" { String::new() } else { format!(" --prefix {stem}") };
        let command = &format!("gpuport header --emit {name} --style prefix{prefix} .");
        let text = Header {
            style: Style::Prefix,
            stem,
            backend_macro: None,
            command,
            table: &options.table,
            selection: &selection,
        }
        .text();
        ported.remarks.push(format!(
            "The neutral names are in {name}. When the code uses new ones, run the command on its first line.\n"
        ));
        output.write(vec![Change::whole_file(self.tree.root.join(name), self.existing_neutral_header()?, text)])
    }

    fn support_header(&self, name: &str, text: &str, ported: &mut Ported) -> Result<Option<Change>> {
        let folder = self.tree.root.join(support::FOLDER);
        let (path, shown) =
            (folder.join(support::file_name(name)), format!("{}/{}", support::FOLDER, support::file_name(name)));
        if folder.is_symlink() || folder.exists() && !folder.is_dir() {
            return refuse(format!(
                "{} is in the way of the support headers: move it, or use --support none",
                folder.display()
            ));
        }
        let text = support::file_text(text);
        if path.symlink_metadata().is_err() {
            ported.support.push(shown);
            return Ok(Some(Change::whole_file(path, None, text)));
        }
        let existing = fs::read(&path).on_file("read", &path)?;
        if !support::is_generated(&existing) {
            return refuse(format!(
                "{} is in the way of a support header: move it, or use --support none",
                path.display()
            ));
        }
        if bstr::ByteSlice::replace(&existing[..], "\r\n", "\n") != text.as_bytes() {
            ported.remarks.push(format!(
                "Kept {shown}, which differs from this version's. To get that, delete it and convert again.\n"
            ));
        }
        Ok(self.out.map(|_| Change::whole_file(path, None, existing)))
    }
}
