//! A conversion leaves some parts of a tree as they are, since they aren't the project's to port.

use super::walk::Tree;
use crate::base::general_lints::LEFT_ALONE;
use crate::base::{Diagnostic, Finding, Language, Result, Vendor, counted, locate, relative, with_slashes};
use crate::model::project::{Author, Project};
use crate::table::names::{OTHER_SDK_HEADERS, VENDORED_FOLDERS};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::path::Path;

#[derive(Default)]
pub struct LeftAlone<'a> {
    pub sources: FxHashSet<usize>,
    /// These are among the sources, and stay in every mode.
    pub in_submodules: FxHashSet<usize>,
    /// Every build file at or under these folders stays too.
    packages: Vec<&'a Path>,
    /// These folders hold sources that stay. Only the build files directly in them stay too.
    folders: FxHashSet<&'a Path>,
    pub notes: Vec<Diagnostic>,
}

impl<'a> LeftAlone<'a> {
    pub fn add_submodules(&mut self, tree: &'a Tree, project: &Project, sources: &[usize]) -> Result<()> {
        for folder in &tree.submodules {
            let files =
                Vec::from_iter(sources.iter().copied().filter(|&file| tree.files[file].path.starts_with(folder)));
            let reason = format!("{} is a submodule", with_slashes(&relative(&tree.root, folder)));
            self.packages.push(folder);
            self.in_submodules.extend(&files);
            files.first().map_or(Ok(()), |&first| self.add(tree, project, &files, (first, 0), &reason))?;
        }
        Ok(())
    }

    /// A conversion to one vendor leaves these parts alone too.
    pub fn add_others(&mut self, tree: &'a Tree, project: &Project, sources: &[usize], target: Vendor) -> Result<()> {
        // A file that the user names is theirs to convert.
        let sources = Vec::from_iter(
            sources
                .iter()
                .copied()
                .filter(|&file| tree.folders.iter().any(|folder| tree.files[file].path.starts_with(folder))),
        );
        self.add_packages(tree, project, &sources, target)?;
        self.add_bridged(tree, project, &sources, target)?;
        self.add_other_back_ends(tree, project, &sources)
    }

    pub fn has_build_file(&self, path: &Path) -> bool {
        self.packages.iter().any(|package| path.starts_with(package))
            || path.parent().is_some_and(|it| self.folders.contains(it))
    }

    /// This leaves the files alone. If any of them would have changed, one note at `first` says so.
    fn add(
        &mut self,
        tree: &Tree,
        project: &Project,
        files: &[usize],
        (first, offset): (usize, usize),
        reason: &str,
    ) -> Result<()> {
        let count = files.iter().filter(|&&file| self.sources.insert(file) && !project.is_inert(file)).count();
        if count > 0 {
            let (target, stay) = (tree.target(first), if count == 1 { "stays as it is" } else { "stay as they are" });
            let finding =
                Finding::new(&LEFT_ALONE, offset..offset, format!("{reason}, so {} {stay}", counted(count, "file")));
            self.notes.extend(locate(&target.name(), &target.read()?, vec![finding]));
        }
        Ok(())
    }

    /// Vendored code is converted only where its kernels would otherwise fail to build.
    fn add_packages(&mut self, tree: &'a Tree, project: &Project, sources: &[usize], target: Vendor) -> Result<()> {
        let mut packages: BTreeMap<&Path, Vec<usize>> = BTreeMap::new();
        for &file in sources {
            let path = &tree.files[file].path;
            let inner = path
                .ancestors()
                .skip(1)
                .take_while(|folder| folder.parent().is_some_and(|it| it.starts_with(&tree.root) && it != tree.root));
            let is_package = |folder: &&Path| {
                let name = folder.parent().and_then(Path::file_name).unwrap_or_default();
                VENDORED_FOLDERS.has(name.as_encoded_bytes().to_ascii_lowercase())
            };
            if let Some(package) = inner.filter(is_package).last() {
                packages.entry(package).or_default().push(file);
            }
        }
        for (package, files) in packages {
            let summaries = || files.iter().map(|&file| &project.summaries[file]);
            let knows_target = files.iter().find(|&&file| project.summaries[file].knows_target);
            let name = with_slashes(&relative(&tree.root, package));
            let (first, reason) = match knows_target {
                Some(&file) => (file, format!("{name} is vendored and knows {target} itself")),
                _ if summaries().any(|it| it.has_device_code || it.names_source) => continue,
                _ => (files[0], format!("{name} is vendored and has no GPU code")),
            };
            self.packages.push(package);
            self.add(tree, project, &files, (first, 0), &reason)?;
        }
        Ok(())
    }

    fn add_bridged(&mut self, tree: &'a Tree, project: &Project, sources: &[usize], target: Vendor) -> Result<()> {
        let bridge = |&file: &usize| Some((file, project.summaries[file].bridge?));
        let bridges = Vec::from_iter(sources.iter().filter(|file| !self.sources.contains(file)).filter_map(bridge));
        let Some(&first) = bridges.first() else { return Ok(()) };
        let graph = &project.graph;
        let users = graph.upward(bridges.iter().map(|&(file, _)| file));
        // A tree that gpuport has begun on is converted to the end.
        if graph.downward(users.iter().copied()).iter().any(|&file| project.summaries[file].author != Author::Project) {
            return Ok(());
        }
        let is_other_unit = |file: &usize| {
            tree.files[*file].language != Language::Header
                && !users.contains(file)
                && project.role(*file).is_in_gpu_unit
        };
        let (theirs, others) =
            (graph.downward(users.iter().copied()), graph.downward(sources.iter().copied().filter(is_other_unit)));
        let files = Vec::from_iter(
            sources
                .iter()
                .copied()
                .filter(|file| users.contains(file) || theirs.contains(file) && !others.contains(file)),
        );
        let units = users.iter().filter(|&&file| tree.files[file].language != Language::Header);
        self.folders.extend(units.map(|&file| &*tree.files[file].program));
        self.add(tree, project, &files, first, &format!("the project serves {target} through this header"))
    }

    fn add_other_back_ends(&mut self, tree: &'a Tree, project: &Project, sources: &[usize]) -> Result<()> {
        let includes_other =
            |file: &usize| project.summaries[*file].includes.iter().any(|it| OTHER_SDK_HEADERS.has(&it.path));
        let (graph, firsts) = (&project.graph, Vec::from_iter(sources.iter().copied().filter(includes_other)));
        if firsts.is_empty() {
            return Ok(());
        }
        let users = graph.upward(firsts.iter().copied());
        // nvcc gives a `.cu` file the runtime with no include.
        let uses_sdk = |file: usize| project.role(file).sees_any_sdk || tree.files[file].language == Language::Kernel;
        let is_theirs = |file: &usize| users.contains(file) && !uses_sdk(*file) && !self.sources.contains(file);
        let needed =
            graph.downward(sources.iter().copied().filter(|&file| uses_sdk(file) && !self.sources.contains(&file)));
        let theirs = graph.downward(sources.iter().copied().filter(is_theirs));
        let files =
            Vec::from_iter(sources.iter().copied().filter(|file| theirs.contains(file) && !needed.contains(file)));
        // Their own build files may name a GPU's flags too. One that has kernels under it builds those as well.
        let mut programs =
            FxHashSet::from_iter(firsts.iter().filter(|it| is_theirs(it)).map(|&it| &*tree.files[it].program));
        for folder in sources.iter().filter(|&&file| uses_sdk(file)).flat_map(|&it| tree.files[it].path.ancestors()) {
            programs.remove(folder);
        }
        self.folders.extend(programs);
        match firsts.into_iter().find(|file| files.binary_search(file).is_ok()) {
            Some(first) => self.add(tree, project, &files, (first, 0), "this back end is for another vendor's SDK"),
            None => Ok(()),
        }
    }
}
