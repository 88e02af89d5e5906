//! `convert --build` and `verify --fix` write their repairs into the tree, by porting it again from its originals.

use super::repairs::Repairable;
use super::version::Version;
use crate::base::generated::FOLDER;
use crate::base::{Result, relative, with_slashes};
use crate::builds::log::Place;
use crate::model::Messages;
use crate::tree::output::Output;
use crate::tree::output::rounds::Rounds;
use crate::tree::port::{Port, Ported};
use crate::tree::walk::read;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

pub struct InTree<'a> {
    pub port: Port<'a>,
    here: &'a Path,
    /// This is None if nothing may be written.
    pub rounds: Option<Rounds<'a>>,
    pub ported: Ported,
    /// These files have, or once had, a repair.
    with_messages: BTreeSet<PathBuf>,
    /// A repair is written in each of these files.
    pub repaired: BTreeSet<PathBuf>,
}

impl<'a> InTree<'a> {
    pub fn new(port: Port<'a>, here: &'a Path, output: Option<&'a mut dyn Output>) -> InTree<'a> {
        let (ported, with_messages, repaired) = Default::default();
        InTree { port, here, rounds: output.map(Rounds::new), ported, with_messages, repaired }
    }

    /// A compiler's path is relative to a folder that the log may not name.
    fn find(&self, place: &Place) -> Option<PathBuf> {
        let tree = self.port.tree;
        let folders =
            place.folder.iter().map(|folder| self.here.join(folder)).chain([self.here.into(), tree.root.clone()]);
        let direct =
            folders.filter_map(|folder| fs::canonicalize(folder.join(&place.path)).ok()).find(|it| it.is_file());
        let tail = PathBuf::from_iter(place.path.iter().skip_while(|part| *part == "." || *part == ".."));
        let scripts = tree.build_files.iter().map(|(_, target)| &target.path);
        let mut namesakes =
            tree.files.iter().map(|file| &file.path).chain(scripts).filter(|path| path.ends_with(&tail));
        let path = direct.or_else(|| namesakes.next().filter(|_| namesakes.next().is_none()).cloned())?;
        let is_written_by_gpuport = path.ancestors().any(crate::base::generated::is_toolkit)
            || path.parent().is_some_and(|it| it.ends_with(FOLDER))
                && read(&path).is_ok_and(|it| crate::base::generated::is_generated(&it));
        let is_near = path.starts_with(&tree.root) || place.path.is_relative() || tree.index_of(&path).is_some();
        (is_near && !is_written_by_gpuport).then_some(path)
    }

    pub fn name_of(&self, path: &Path) -> String {
        let tree = self.port.tree;
        let source = tree.index_of(path).and_then(|file| tree.asked_for(file));
        let target = source.or_else(|| tree.build_files.iter().map(|(_, it)| it).find(|it| it.path == path));
        target.map_or_else(|| with_slashes(&relative(self.here, path)), |target| target.name())
    }
}

impl Repairable for InTree<'_> {
    fn convert(&mut self, messages: &Messages) -> Result<bool> {
        let Some(rounds) = &mut self.rounds else { return Ok(false) };
        let originals =
            rounds.changes.iter().filter_map(|(path, it)| Some((path.clone(), it.before.as_deref()?.into())));
        let tree = self.port.tree.with_texts(originals.collect());
        let mut latest = Port { tree: &tree, messages, ..self.port.clone() }.run(rounds)?;
        self.with_messages.extend(messages.keys().cloned());
        let written = rounds.end_round(self.with_messages.iter())?;
        self.repaired.extend(written.intersection(&self.with_messages).cloned());
        self.repaired.retain(|path| messages.contains_key(path));
        // Only the first round to write a support file or a remark knows of it.
        let earlier = std::mem::take(&mut self.ported);
        for (all, old) in [
            (&mut latest.support, earlier.support),
            (&mut latest.upgraded, earlier.upgraded),
            (&mut latest.remarks, earlier.remarks),
        ] {
            all.retain(|new| !old.contains(new));
            all.splice(..0, old);
        }
        latest.upgraded.retain(|name| !latest.support.contains(name));
        self.ported = latest;
        Ok(!written.is_empty())
    }

    fn version(&self, place: &Place) -> Option<Version> {
        let path = self.find(place)?;
        let (base, edits) = match self.rounds.as_ref().and_then(|rounds| rounds.changes.get(&path)) {
            Some(change) => (change.before.as_deref()?.into(), change.edits.clone()),
            None => (read(&path).ok()?.into(), Default::default()),
        };
        Some(Version { name: self.name_of(&path), path, base, edits, is_written: true })
    }
}
