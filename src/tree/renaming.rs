//! `--rename` gives files the target's extensions, and updates the places that mention them.

use crate::base::{EXTENSIONS, Edit, Result, Vendor, is_identifier_byte, refuse, renamed};
use crate::model::Name;
use crate::model::project::Project;
use crate::tree::walk::Tree;
use bstr::{ByteSlice, ByteVec};
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::PathBuf;

#[derive(Default)]
pub struct Renaming {
    pub new_paths: FxHashMap<usize, PathBuf>,
    pub remarks: Vec<String>,
    /// Each pair has the old and the new spelling of an extension that changes.
    extensions: FxHashSet<(Vec<u8>, &'static str)>,
    /// The files with these names keep such an extension.
    kept: FxHashSet<Vec<u8>>,
}

impl Renaming {
    pub fn plan(tree: &Tree, project: &Project, target: Vendor) -> Result<Renaming> {
        let mut plan = Renaming::default();
        let linked = FxHashMap::from_iter(tree.links.iter().filter_map(|link| Some((link.canonicalize().ok()?, link))));
        plan.kept.extend(tree.links.iter().filter_map(|link| Some(link.file_name()?.as_encoded_bytes().into())));
        let mut taken = FxHashSet::default();
        for (file, path) in tree.files.iter().map(|file| &file.path).enumerate() {
            let name = Vec::from_os_str_lossy(path.file_name().unwrap_or_default());
            let Some((old, new)) = renamed(&name, target) else { continue };
            let outsider = project.graph.includers[file].iter().find(|includer| tree.asked_for(**includer).is_none());
            let obstacle = outsider
                .map(|&outsider| {
                    format!("{} includes it, and is not being converted", tree.files[outsider].path.display())
                })
                .or_else(|| linked.get(path).map(|link| format!("the link {} leads to it", link.display())));
            let Some(source) = tree.sources.get(&file).filter(|_| obstacle.is_none()) else {
                if let Some((source, obstacle)) = tree.sources.get(&file).zip(obstacle) {
                    plan.remarks.push(format!("{} keeps its name: {obstacle}.\n", source.name()));
                }
                plan.kept.insert(name.into());
                continue;
            };
            let (stem, extension) = name.split_at(name.len() - old.len());
            let new_path = path.with_file_name([stem, new.as_bytes()].concat().to_os_str_lossy());
            if new_path.symlink_metadata().is_ok() || !taken.insert(new_path.clone()) {
                return refuse(format!(
                    "can't rename {}: {} exists. Nothing was changed.",
                    source.name(),
                    new_path.display()
                ));
            }
            plan.extensions.insert((extension.into(), new));
            plan.new_paths.insert(file, new_path);
        }
        Ok(plan)
    }

    pub fn includes_of(&self, project: &Project, file: usize) -> FxHashSet<Name> {
        let includes = project.summaries[file].includes.iter().zip(&project.graph.resolved[file]);
        let renamed = includes.filter(|(_, header)| header.is_some_and(|header| self.new_paths.contains_key(&header)));
        renamed.map(|(include, _)| include.path.clone()).collect()
    }

    /// The edits follow the renames in a build file, in names and in patterns like `%.cu`.
    pub fn mentions_in(&self, text: &[u8]) -> Vec<Edit> {
        let mut edits = Vec::new();
        for (old, new) in &self.extensions {
            for start in text.find_iter(old) {
                let rest = &text[start + old.len()..];
                let is_longer =
                    |(_, hip): &(&str, &str)| hip.len() > old.len() && text[start..].starts_with(hip.as_bytes());
                let stem = text[..start]
                    .iter()
                    .rev()
                    .take_while(|&&byte| is_identifier_byte(byte) || b"-.+".contains(&byte))
                    .take(255)
                    .count();
                let is_whole =
                    !rest.first().copied().is_some_and(is_identifier_byte) && !EXTENSIONS.iter().any(is_longer);
                if is_whole && !self.kept.contains(&text[start - stem..start + old.len()]) {
                    edits.push(Edit { span: start..start + old.len(), text: new.as_bytes().into() });
                }
            }
        }
        edits
    }
}
