//! The build files of a tree, with what each has to do with the others and with the sources.

use super::walk::{Target, Tree};
use crate::base::edit::Edit;
use crate::base::failure::Result;
use crate::builds::{self, common::Surroundings};
use crate::lower::text::BuildNeeds;
use crate::lower::{Analysis, Options};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// By path: the sources that need something of the build.
pub type Needs = BTreeMap<PathBuf, BuildNeeds>;

pub struct BuildFiles<'a> {
    tree: &'a Tree,
    /// In the order of the tree's.
    pub texts: Vec<Vec<u8>>,
    related: Vec<BTreeSet<usize>>,
    /// The folders of those that may make relocatable device code.
    separable: BTreeSet<&'a Path>,
}

impl<'a> BuildFiles<'a> {
    pub fn read(tree: &'a Tree) -> Result<BuildFiles<'a>> {
        let texts = tree.build_files.iter().map(|(_, target)| target.read()).collect::<Result<Vec<_>>>()?;
        let paths = Vec::from_iter(tree.build_files.iter().map(|(system, target)| (*system, &*target.path)));
        let separable = paths.iter().zip(&texts).filter(|(_, text)| builds::is_separable(text));
        let separable = separable.filter_map(|((_, path), _)| path.parent()).collect();
        Ok(BuildFiles { tree, related: builds::related_makefiles(&paths, &texts), separable, texts })
    }

    /// Whether a build file at or above a source's folder may make relocatable device code.
    pub fn is_separable(&self, source: &Target) -> bool {
        source.path.ancestors().any(|above| self.separable.contains(above))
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
            Surroundings { related, support_path: self.tree.support_path(target), ..Surroundings::default() };
        let folder = target.path.parent().unwrap_or(&self.tree.root);
        for (_, needs) in needs.range(folder.to_owned()..).take_while(|(source, _)| source.starts_with(folder)) {
            surroundings.needs.standard = surroundings.needs.standard.max(needs.standard);
            surroundings.needs.defines.extend(needs.defines.iter().cloned());
            surroundings.needs.libraries.extend(&needs.libraries);
            surroundings.needs.has_kernels_in_cpp |= needs.has_kernels_in_cpp;
        }
        builds::analyze(&self.texts[index], *system, is_ported, options, &surroundings, renames)
    }
}
