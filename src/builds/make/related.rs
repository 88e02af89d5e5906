//! Which makefiles include which.

use crate::base::language::BuildSystem;
use crate::base::paths::common_ancestor;
use bstr::ByteSlice;
use std::collections::BTreeSet;
use std::path::Path;

/// By build file: the makefiles that it includes or that include it, however indirectly.
pub fn related_makefiles(files: &[(BuildSystem, &Path)], scripts: &[Vec<u8>]) -> Vec<BTreeSet<usize>> {
    let mut related = vec![BTreeSet::new(); files.len()];
    for top in (0..files.len()).filter(|&index| files[index].0 == BuildSystem::Make) {
        let (mut pending, mut family) = (vec![top], BTreeSet::from([top]));
        while let Some(index) = pending.pop() {
            for name in included_names(&scripts[index])
                .filter_map(|name| Path::new(std::str::from_utf8(name).ok()?).file_name())
            {
                let nearness = |&other: &usize| common_ancestor(files[other].1, files[index].1).as_os_str().len();
                let namesakes =
                    (0..files.len()).filter(|&other| other != index && files[other].1.file_name() == Some(name));
                pending.extend(namesakes.max_by_key(nearness).filter(|&other| family.insert(other)));
            }
        }
        family.iter().for_each(|&member| related[member].extend(family.iter().filter(|&&other| other != member)));
    }
    related
}

/// The file names that a makefile includes.
fn included_names(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let operands = text
        .lines()
        .filter_map(|line| line.trim_ascii_start().trim_start_with(|c| c == '-' || c == 's').strip_prefix(b"include "));
    operands.flat_map(|names| names.fields().take_while(|name| !name.starts_with(b"#")))
}
