//! The paths of one command may lie in several trees, each with a configuration or a toolkit of its own.

use super::config::{Config, FILE_NAME};
use super::toolkit::Toolkit;
use super::walk::{Tree, root_of};
use crate::base::Result;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

fn top_of(folder: &Path) -> Option<PathBuf> {
    folder.ancestors().find(|top| top.join(FILE_NAME).exists() || Toolkit::is_under(top)).map(PathBuf::from)
}

/// Each file is in the innermost tree that holds it. This fails if there is nothing to work on in any.
pub fn find_all(paths: &[PathBuf], exclude: &[String]) -> Result<Vec<(Config, Tree)>> {
    let (mut groups, mut trees) = (BTreeMap::<_, Vec<PathBuf>>::new(), Vec::new());
    for path in paths {
        groups.entry(top_of(&root_of(std::slice::from_ref(path))?)).or_default().push(path.clone());
    }
    while let Some((top, paths)) = groups.pop_first() {
        let config = Config::find(&root_of(&paths)?)?;
        let mut tree = Tree::find(&paths, exclude, &config)?;
        let inner = tree.named_files().filter_map(|target| {
            let levels =
                if target.path.ends_with(FILE_NAME) { 1 } else { Toolkit::is_entry(&target.path).then_some(2)? };
            let [real, shown] =
                [&target.path, &target.shown].map(|path| path.ancestors().nth(levels).map(PathBuf::from));
            real.zip(shown)
                .filter(|(real, _)| Some(real) != top.as_ref() && tree.folders.iter().any(|it| real.starts_with(it)))
        });
        for (real, shown) in BTreeMap::from_iter(inner) {
            tree.leave_out(&real);
            groups.entry(Some(real)).or_default().push(shown);
        }
        trees.push((config, tree));
    }
    if trees.iter().all(|(_, tree)| tree.is_empty()) {
        let (config, tree) = trees.remove(0);
        return Ok(vec![(config, tree.require_files()?)]);
    }
    Ok(trees)
}
