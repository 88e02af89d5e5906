//! This module reads a tree's build files, and relates each to the others and to the sources.

use super::walk::{Target, Tree};
use crate::base::general_lints::BUILD_STEP;
use crate::base::{BuildSystem, Diagnostic, Edit, Finding, Result, Severity, locate};
use crate::builds;
use crate::builds::common::Surroundings;
use crate::lower::text::BuildNeeds;
use crate::lower::{Analysis, Options};
use crate::table::names::{INSTALL_MARKS, Names, SINGLE_INSTALL_MARKS};
use bstr::ByteSlice;
use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// The keys are the paths of the sources that need something of the build.
pub type Needs = BTreeMap<PathBuf, BuildNeeds>;

pub struct BuildFiles<'a> {
    tree: &'a Tree,
    /// The texts are in the order of `Tree::build_files`.
    pub texts: Vec<Vec<u8>>,
    related: Vec<BTreeSet<usize>>,
    /// These folders have a build file that may make relocatable device code.
    separable: BTreeSet<&'a Path>,
    with_fast_math: BTreeSet<&'a Path>,
    /// Some build installs files, and some does so without their folders.
    pub installs: bool,
    pub installs_single_files: bool,
}

impl<'a> BuildFiles<'a> {
    pub fn read(tree: &'a Tree) -> Result<BuildFiles<'a>> {
        let texts = tree.build_files.iter().map(|(_, target)| target.read()).collect::<Result<Vec<_>>>()?;
        let paths = Vec::from_iter(tree.build_files.iter().map(|(system, target)| (*system, &*target.path)));
        let folders = |test: fn(&[u8]) -> bool| {
            paths.iter().zip(&texts).filter(|(_, text)| test(text)).filter_map(|((_, path), _)| path.parent()).collect()
        };
        let (separable, with_fast_math) =
            (folders(builds::is_separable), folders(|text| text.contains_str("use_fast_math")));

        let has = |marks: &Names| texts.iter().any(|text| marks.spellings.iter().any(|mark| text.contains_str(mark)));
        let (installs, installs_single_files) = (has(&INSTALL_MARKS), has(&SINGLE_INSTALL_MARKS));
        Ok(BuildFiles {
            tree,
            installs,
            installs_single_files,
            related: builds::related_makefiles(&paths, &texts),
            separable,
            with_fast_math,
            texts,
        })
    }

    /// An obstacle keeps the builds from being rewritten. A tree's other builds make up for one of another system.
    pub fn obstacle(&self, options: &Options) -> Option<Diagnostic> {
        let (files, source) = (&self.tree.build_files, options.goal.source());
        let is_rewritable = |index: usize| {
            let (system, target) = &files[index];
            let is_template = target.path.extension().is_some_and(|end| end == "in" || end == "am");
            matches!(system, BuildSystem::CMake | BuildSystem::Make) && !is_template
        };
        let is_rewritten = |index: &usize| {
            is_rewritable(*index) && !self.analyze(*index, true, options, &Needs::new(), Vec::new()).edits.is_empty()
        };
        // A build that is already rewritten counts too, so a second run chooses as the first did.
        let was_rewritten =
            |index: usize| is_rewritable(index) && builds::obstacles::is_for(&self.texts[index], options.goal.target);
        let has_other_builds =
            LazyCell::new(|| (0..files.len()).any(|index| was_rewritten(index) || is_rewritten(&index)));
        let is_under_rewritten = |target: &Target| {
            let is_above = |index: &usize| files[*index].1.path.parent().is_some_and(|it| target.path.starts_with(it));
            (0..files.len()).filter(is_above).any(|index| is_rewritten(&index))
        };
        files.iter().zip(&self.texts).find_map(|((system, target), text)| {
            let (span, reason) = builds::obstacles::find(text, *system, source)
                .filter(|_| !matches!(system, BuildSystem::Other | BuildSystem::Setuptools) || !*has_other_builds)
                .or_else(|| builds::obstacles::searching_script(&target.path, text, source))
                .or_else(|| builds::obstacles::handed_compiler(text, source).filter(|_| !is_under_rewritten(target)))?;
            let finding = Finding::new(&BUILD_STEP, span, format!("{reason}, so the build stays as it is"));
            let help = format!("put `gpuport/with-{}` before its command", options.goal.target.key());
            locate(&target.name(), text, vec![Finding { severity: Severity::Note, help, ..finding }]).pop()
        })
    }

    pub fn has_pytorch(&self) -> bool {
        let mut scripts = self.tree.build_files.iter().zip(&self.texts);
        scripts.any(|((system, _), text)| *system == BuildSystem::Setuptools && builds::pytorch::builds_extension(text))
    }

    /// A source is separable if a build file at or above its folder may make relocatable device code.
    pub fn is_separable(&self, source: &Target) -> bool {
        source.path.ancestors().any(|above| self.separable.contains(above))
    }

    pub fn has_fast_math(&self, source: &Target) -> bool {
        source.path.ancestors().any(|above| self.with_fast_math.contains(above))
    }

    pub fn analyze(
        &self,
        index: usize,
        is_ported: bool,
        options: &Options,
        needs: &Needs,
        renames: Vec<Edit>,
    ) -> Analysis {
        let (system, target) = &self.tree.build_files[index];
        let related = self.related[index].iter().map(|&other| &self.texts[other][..]).collect();
        let mut surroundings =
            Surroundings { related, support_path: target.support_path(&self.tree.root), ..Surroundings::default() };
        let folder = target.path.parent().unwrap_or(&self.tree.root);
        let mut above = folder.ancestors().skip(1).take_while(|above| above.starts_with(&self.tree.root));
        surroundings.is_nested =
            *system == BuildSystem::CMake && above.any(|above| above.join("CMakeLists.txt").exists());
        for (_, needs) in needs.range(folder.to_owned()..).take_while(|(source, _)| source.starts_with(folder)) {
            surroundings.needs.standard = surroundings.needs.standard.max(needs.standard);
            surroundings.needs.defines.extend(needs.defines.iter().cloned());
            surroundings.needs.libraries.extend(&needs.libraries);
            surroundings.needs.has_kernels_in_cpp |= needs.has_kernels_in_cpp;
            surroundings.needs.has_cuda_kernels |= needs.has_cuda_kernels;
        }
        builds::analyze(&self.texts[index], *system, is_ported, options, &surroundings, renames)
    }
}
