//! A conversion adds, upgrades and restores support files.

use super::{Port, Ported};
use crate::base::generated::FOLDER;
use crate::base::{Result, refuse, relative, with_slashes};
use crate::builds::toolkit::NOTHING_IGNORED;
use crate::lower::modes::Builds;
use crate::model::project::{Author, Project};
use crate::table::stamp::{State, sealed};
use crate::table::support::{self, SupportHeader, with_dependencies};
use crate::tree::build_files::BuildFiles;
use crate::tree::output::{Change, Output};
use crate::tree::support::{SupportFile, Survey};
use std::path::Path;

impl Port<'_> {
    /// This brings the support files that the tree has, or once had, up to date. Those outside it are only reported.
    pub(super) fn upgrade_support(
        &self,
        project: &Project,
        sources: &[usize],
        scripts: &BuildFiles,
        ported: &mut Ported,
    ) -> Result<Vec<Change>> {
        let (mut survey, mut changes) = (Survey::default(), Vec::new());
        if self.options.writes_support() {
            survey.add_sources(project, sources);
            survey.add_build_files(self.tree, &scripts.texts);
        }
        // Earlier releases gave a tree the support headers of its toolkit too.
        let may_drop = self.options.mode.builds() == Builds::Redirected && self.tree.folders.contains(&self.tree.root);
        let own = Vec::from_iter(project.summaries.iter().filter(|it| may_drop && it.author == Author::Project));
        let is_included =
            |name: &&str| SupportHeader::named(name).is_some_and(|it| own.iter().any(|file| file.includes_support(it)));
        let used = with_dependencies(support::all().map(|(name, _)| name).filter(is_included));
        for file in survey.files()? {
            let is_unused = may_drop
                && !used.contains_key(file.name)
                && file.path == self.tree.root.join(FOLDER).join(format!("{}.h", file.name));
            if is_unused && !matches!(file.state(), Some(State::Edited { .. })) {
                ported.unused.extend(file.existing.map(|(text, _)| Change::removal(file.path, text)));
                continue;
            }
            let is_ours =
                file.path.starts_with(&self.tree.root) && !file.path.ancestors().take(2).any(Path::is_symlink);
            let list = match file.state() {
                None if is_ours => &mut ported.support,
                Some(State::Stale) if is_ours => &mut ported.upgraded,
                _ => {
                    ported.diagnostics.extend(file.diagnostics(self.tree, self.options)?);
                    continue;
                }
            };
            list.push(with_slashes(&relative(&self.tree.root, &file.path)));
            ported.settled.insert(file.path.clone());
            changes.push(file.renewal());
        }
        Ok(changes)
    }

    /// Many projects ignore `*.cmake`, which would keep gpuport's module out of their commits.
    pub(super) fn keep_modules_tracked(&self, output: &mut dyn Output, ported: &mut Ported) -> Result<()> {
        let folder = self.tree.root.join(FOLDER);
        let (module, rules) =
            (folder.join(format!("{}.cmake", self.options.goal.target.key())), folder.join(".gitignore"));
        let mut above =
            folder.ancestors().skip(1).map(|folder| ignore::gitignore::Gitignore::new(folder.join(".gitignore")).0);
        if !ported.settled.contains(&module)
            || rules.exists()
            || !above.any(|rules| rules.matched(&module, false).is_ignore())
        {
            return Ok(());
        }
        ported.support.push(with_slashes(&relative(&self.tree.root, &rules)));
        output.write(vec![Change::whole_file(rules, None, sealed(NOTHING_IGNORED))])
    }

    /// The run's edits include this support file. The result is the change, if any, that puts it under `root`.
    pub(super) fn provide_support(
        &self,
        root: &Path,
        name: &'static str,
        text: &'static str,
        ported: &mut Ported,
    ) -> Result<Option<Change>> {
        let folder = root.join(FOLDER);
        let in_the_way = |path: &Path| {
            refuse(format!("{} is in the way of the support headers: move it, or use --support none", path.display()))
        };
        if !ported.settled.insert(folder.join(support::file_name(name))) {
            return Ok(None);
        }
        if folder.is_symlink() || folder.exists() && !folder.is_dir() {
            return in_the_way(&folder);
        }
        let file = SupportFile::read(&folder, name, text)?;
        let list = match file.state() {
            None => &mut ported.support,
            Some(_) if !file.is_generated() => return in_the_way(&file.path),
            Some(State::Stale) if !file.path.is_symlink() => &mut ported.upgraded,
            // A copy of some files of the tree needs it too.
            Some(_) => {
                return Ok(file
                    .existing
                    .filter(|_| self.out.is_some())
                    .map(|(text, _)| Change::whole_file(file.path, None, text)));
            }
        };
        list.push(with_slashes(&relative(&self.tree.root, &file.path)));
        Ok(Some(file.renewal()))
    }
}
