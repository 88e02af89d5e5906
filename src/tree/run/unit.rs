//! A unit is what one compilation reads. It is converted as `--to both` converts a tree, and in memory.

use super::block_sizes;
use super::inputs::Inputs;
use crate::base::general_lints::REGISTER_SPILL;
use crate::base::{Diagnostic, Edits, Language, Result, Severity, locate, normalize, relative, with_slashes};
use crate::builds::log::Place;
use crate::lower::for_compiler::{Condition, conditions, keeping_lines, marked, markers_in};
use crate::lower::text::Site;
use crate::lower::toolkit::Contents;
use crate::lower::{Analysis, Options, analyze};
use crate::model::project::{File, Project, Reach, map_files};
use crate::model::{BlockSizes, Messages, Surroundings};
use crate::tree::compile::naming::is_for_compiler;
use crate::tree::compile::repairs::Repairable;
use crate::tree::compile::version::Version;
use crate::tree::port::older_arch;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// Each file that a compiler must not read as it is on disk maps to the text to read.
pub type Texts = BTreeMap<PathBuf, Vec<u8>>;

/// This gives the compiler's preprocessed text for the unit with other texts, or None if the compiler failed.
pub type Preprocess<'a> = &'a dyn Fn(&Unit, &Texts) -> Result<Option<Vec<u8>>>;

pub struct Unit<'a> {
    pub inputs: &'a Inputs<'a>,
    pub options: &'a Options,
    project: Project<'a>,
    /// The command line names these files.
    roots: Vec<usize>,
    site: Site,
    /// The compilation runs in the first folder, and diagnostics have their paths from the second.
    folders: [&'a Path; 2],
    is_separable: bool,
    arch: Option<i64>,
    assembly_texts: FxHashMap<usize, FxHashMap<usize, Vec<Vec<String>>>>,
    /// These are for the first file of the command line.
    block_sizes: BlockSizes,
    messages: Messages,
    analyses: Vec<Analysis>,
}

/// The files are in the order that a project needs. `roots` have their languages from the command line.
pub fn files_of(inputs: &Inputs, roots: &BTreeMap<PathBuf, Language>) -> Vec<File> {
    let file = |path: &PathBuf| {
        let language = roots.get(path).copied().unwrap_or(Language::Header);
        File { path: path.clone(), language, is_odd: false, program: Path::new("/").into() }
    };
    let mut files = Vec::from_iter(inputs.files.keys().map(file));
    files.sort_by(|left, right| left.path.as_os_str().cmp(right.path.as_os_str()));
    files
}

impl<'a> Unit<'a> {
    pub fn new(
        inputs: &'a Inputs,
        files: &'a [File],
        options: &'a Options,
        support: &Path,
        folders: [&'a Path; 2],
        is_separable: bool,
    ) -> Unit<'a> {
        let (all, text) = (Vec::from_iter(0..files.len()), |file: usize| inputs.files[&files[file].path].text.to_vec());
        let project = Project::new(
            files,
            &all,
            Reach::Unit,
            &options.goal,
            &crate::rules::trigger_set(options.goal.target),
            &text,
        );
        let roots = all.iter().copied().filter(|&file| files[file].language != Language::Header).collect();
        let site = Site { support_path: with_slashes(&support.join("")), ..Site::default() };
        let arch = older_arch(&project, &all, options, &|file| Some(text(file)));
        let (assembly_texts, block_sizes, messages, analyses) = Default::default();
        let mut unit = Unit {
            inputs,
            options,
            project,
            roots,
            site,
            folders,
            is_separable,
            arch,
            assembly_texts,
            block_sizes,
            messages,
            analyses,
        };
        unit.analyses = map_files(&all, |file| unit.analyze(file));
        unit
    }

    fn path(&self, file: usize) -> &'a PathBuf {
        &self.project.files[file].path
    }

    fn text(&self, file: usize) -> &'a [u8] {
        &self.inputs.files[self.path(file)].text
    }

    fn name(&self, file: usize) -> String {
        with_slashes(&relative(self.folders[1], self.path(file)))
    }

    fn index_of(&self, path: &Path) -> Option<usize> {
        self.project.files.binary_search_by(|file| file.path.as_os_str().cmp(path.as_os_str())).ok()
    }

    fn analyze(&self, file: usize) -> Analysis {
        let messages = self.messages.get(self.path(file)).cloned().unwrap_or_default();
        if self.project.is_inert(file) && messages.is_empty() {
            return Analysis::default();
        }
        let surroundings = Surroundings {
            messages,
            assembly_texts: self.assembly_texts.get(&file).cloned().unwrap_or_default(),
            block_sizes: Some(&self.block_sizes)
                .filter(|_| self.roots.first() == Some(&file))
                .cloned()
                .unwrap_or_default(),
            is_one_unit: true,
            is_separable: self.is_separable,
            arch: self.arch,
            ..Surroundings::default()
        };
        let context = self.project.context(file, surroundings);
        analyze(self.text(file), self.project.files[file].language, self.options, &context, &self.site)
    }

    /// The unit's toolkit holds what its files use.
    pub fn contents(&self) -> Contents {
        let (mut contents, goal) = (Contents::new(self.options.goal.source()), &self.options.goal);
        for (file, analysis) in self.analyses.iter().enumerate() {
            contents.uses.extend(analysis.names.iter().cloned().chain(crate::tree::toolkit::shared_headers(
                &self.project,
                file,
                goal,
            )));
        }
        contents
    }

    pub fn texts(&self) -> Texts {
        self.texts_with(|file| {
            let edits = &self.analyses[file].edits;
            (!edits.is_empty()).then(|| keeping_lines(self.text(file), edits))
        })
    }

    fn texts_with(&self, changed: impl Fn(usize) -> Option<Vec<u8>>) -> Texts {
        let respelled = |file: usize| self.inputs.files[self.path(file)].is_respelled.then(|| self.text(file).into());
        let text = |file: usize| Some((self.path(file).clone(), changed(file).or_else(|| respelled(file))?));
        (0..self.analyses.len()).filter_map(text).collect()
    }

    /// The preprocessor tells the texts of the `asm` statements that macros put together, in any file or flag.
    pub fn expand_assembly(&mut self, preprocess: Preprocess) -> Result<()> {
        let of_file = |(file, analysis): (usize, &Analysis)| {
            Vec::from_iter(analysis.macro_assembly.iter().map(|it| (file, it.clone())))
        };
        let statements = Vec::from_iter(self.analyses.iter().enumerate().flat_map(of_file));
        if statements.is_empty() {
            return Ok(());
        }
        let texts = self.texts_with(|file| {
            let own = statements.iter().enumerate().filter(|(_, (other, _))| *other == file);
            let mut spans = own.map(|(number, (_, (_, span)))| (number, span.clone())).peekable();
            spans.peek().is_some().then(|| marked(self.text(file), spans))
        });
        for (number, texts) in markers_in(&preprocess(self, &texts)?.unwrap_or_default()) {
            let Some((file, (offset, _))) = statements.get(number) else { continue };
            self.assembly_texts.entry(*file).or_default().insert(*offset, Vec::from_iter(texts));
        }
        for file in Vec::from_iter(self.assembly_texts.keys().copied()) {
            self.analyses[file] = self.analyze(file);
        }
        Ok(())
    }

    /// Kernels that spill get bounds, if the compiler knows their blocks' sizes. The result is false if none did.
    pub fn bound_kernels(
        &mut self,
        spills: &[Diagnostic],
        host_code: &dyn Fn(&Unit) -> Result<Vec<u8>>,
    ) -> Result<bool> {
        let Some(&root) = self.roots.first() else { return Ok(false) };
        let (path, mut kernels) = (self.path(root), self.analyses[root].unbounded_kernels.clone());
        if kernels.is_empty() || !spills.iter().any(|it| it.rule == REGISTER_SPILL.name && it.path == self.name(root)) {
            return Ok(false);
        }
        block_sizes::keep_private(&mut kernels, path, [&path.with_file_name(""), self.folders[1]]);
        if kernels.is_empty() {
            return Ok(false);
        }
        self.block_sizes = BlockSizes::Asked;
        let before = std::mem::take(&mut self.analyses[root]);
        self.analyses[root] = self.analyze(root);
        let mut sizes = block_sizes::read_from(&host_code(self)?);
        sizes.retain(|offset, _| kernels.iter().any(|(other, _)| other == offset));
        self.block_sizes = BlockSizes::Known(sizes);
        self.analyses[root] = self.analyze(root);
        Ok(self.analyses[root].edits != before.edits)
    }

    /// Each error and warning comes with whether the compilation has its code. The compiler itself decides on some.
    pub fn findings(&self, preprocess: Preprocess) -> Result<Vec<(Diagnostic, bool)>> {
        let (mut all, mut markers) = (Vec::new(), BTreeMap::<usize, Vec<_>>::new());
        let always_read = self.always_read();
        for (file, Analysis { edits, findings, .. }) in self.analyses.iter().enumerate() {
            let findings = Vec::from_iter(findings.iter().filter(|it| it.severity != Severity::Note).cloned());
            if findings.is_empty() {
                continue;
            }
            let (mut offsets, text) =
                (Vec::from_iter(findings.iter().map(|it| it.span.start)), edits.apply(self.text(file)));
            edits.shift(&mut offsets);
            for (finding, condition) in
                locate(&self.name(file), self.text(file), findings).into_iter().zip(conditions(&text, &offsets))
            {
                let offset = match condition {
                    _ if is_for_compiler(&finding) => None,
                    Condition::Marker(offset) => Some(offset),
                    Condition::None => (!always_read.contains(&file)).then_some(crate::base::bom_length(&text)),
                };
                markers.entry(file).or_default().extend(offset.map(|offset| (all.len(), offset..offset)));
                all.push((finding, offset.is_some()));
            }
        }
        let seen = if all.iter().any(|(_, has_marker)| *has_marker) {
            let texts = self.texts_with(|file| {
                let (edits, spans) = (&self.analyses[file].edits, markers.get(&file).cloned().unwrap_or_default());
                (!edits.is_empty() || !spans.is_empty())
                    .then(|| marked(&edits.apply(self.text(file)), spans.into_iter()))
            });
            preprocess(self, &texts)?.map(|text| markers_in(&text))
        } else {
            None
        };
        let is_compiled = |(number, (finding, has_marker)): (usize, (Diagnostic, bool))| {
            let is_seen = !has_marker || seen.as_ref().is_none_or(|seen| seen.contains_key(&number));
            let is_compiled = is_seen && !is_for_compiler(&finding);
            (finding, is_compiled)
        };
        Ok(all.into_iter().enumerate().map(is_compiled).collect())
    }

    /// No conditional stands between the command line and these files.
    fn always_read(&self) -> BTreeSet<usize> {
        let (mut found, mut pending) = (BTreeSet::from_iter(self.roots.iter().copied()), self.roots.clone());
        while let Some(file) = pending.pop() {
            let includes = self.project.summaries[file].includes.iter().zip(&self.project.graph.resolved[file]);
            let headers = includes.filter_map(|(include, header)| header.filter(|_| include.is_unconditional));
            pending.extend(headers.filter(|&header| found.insert(header)));
        }
        found
    }
}

impl Repairable for Unit<'_> {
    fn convert(&mut self, messages: &Messages) -> Result<bool> {
        let old = std::mem::replace(&mut self.messages, messages.clone());
        let changed = old.keys().chain(messages.keys()).filter(|&path| old.get(path) != messages.get(path));
        let mut differs = false;
        for file in BTreeSet::from_iter(changed.filter_map(|path| self.index_of(path))) {
            let analysis = self.analyze(file);
            differs |= (&analysis.edits, &analysis.names) != (&self.analyses[file].edits, &self.analyses[file].names);
            self.analyses[file] = analysis;
        }
        Ok(differs)
    }

    fn version(&self, place: &Place) -> Option<Version> {
        let spelled = self.folders[0].join(&place.path);
        let file = self.index_of(&normalize(&spelled)).or_else(|| self.index_of(&spelled.canonicalize().ok()?))?;
        let (path, edits): (_, &Edits) = (self.path(file), &self.analyses[file].edits);
        let base =
            Some(self.inputs.files[path].text.clone()).filter(|text| !crate::base::generated::is_generated(text))?;
        Some(Version { path: path.clone(), name: self.name(file), base, edits: edits.clone(), is_written: false })
    }
}
