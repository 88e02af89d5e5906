//! A mirror holds a unit's files in the cache under their own paths, so that includes lead from one to the next as they do
//! outside. The unit's toolkit is another entry, which units that use the same names share.

use super::cache::{Cache, Content, Entry};
use super::unit::{Texts, Unit};
use crate::base::generated::FOLDER;
use crate::base::{Result, normalize};
use crate::builds::command_line::{Argument, CommandLine, SEARCH_FLAGS, SEARCH_VARIABLES};
use crate::lower::toolkit::{self, Contents};
use bstr::ByteSlice;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub struct Mirror {
    /// This is None if the compiler can read every file where it is.
    pub folder: Option<PathBuf>,
    /// The unit's own toolkit takes the place of the one that the build knows.
    toolkit: PathBuf,
    shared_toolkit: PathBuf,
}

fn inside(path: &Path) -> PathBuf {
    path.components().skip(1).collect()
}

impl Mirror {
    pub fn new(unit: &Unit, contents: &Contents, texts: &Texts, cache: &Cache) -> Result<Mirror> {
        let (inputs, goal) = (unit.inputs, &unit.options.goal);
        let all = toolkit::headers(contents, goal).into_iter();
        let toolkit = cache
            .entry(&all.map(|(name, text)| (Path::new(FOLDER).join(name), Content::Text(text.into()))).collect())?;
        let mut entry = Entry::from_iter(inputs.folders.iter().map(|folder| (inside(&folder.path), Content::Folder)));
        for (path, input) in &inputs.files {
            // GCC follows the link of a system header, and would then look for its includes beside the original.
            let is_system = || inputs.folders.iter().any(|it| it.flag != "-I" && path.starts_with(&it.path));
            let copy = texts
                .get(path)
                .cloned()
                .or_else(|| (input.has_quoted_include && is_system()).then(|| input.text.to_vec()));
            entry.insert(inside(path), copy.map_or(Content::Link(path.clone()), Content::Text));
            entry.extend(input.aliases.iter().map(|alias| (inside(alias), Content::Same(inside(path)))));
        }
        let is_needed = !texts.is_empty() || inputs.folders.iter().any(|folder| folder.is_foreign);
        Ok(Mirror {
            folder: is_needed.then(|| cache.entry(&entry)).transpose()?,
            toolkit: toolkit.join(FOLDER).join("toolkit"),
            shared_toolkit: cache.support_folder(goal.target).join("toolkit"),
        })
    }

    fn in_toolkit(&self, path: &Path) -> Option<PathBuf> {
        Some(self.toolkit.join(path.canonicalize().ok()?.strip_prefix(&self.shared_toolkit).ok()?))
    }

    /// The mirror's folders go in the place of the user's. Those come last, for what no include was seen to name.
    pub fn command_line(&self, line: &CommandLine, unit: &Unit, here: &Path) -> CommandLine {
        let (mut line, inputs) = (line.clone(), unit.inputs);
        let mirrored = |path: &Path| Some(self.folder.as_ref()?.join(inside(path)));
        for Argument { flag, value } in &mut line.0 {
            let Some(given) = value.as_deref().map(Path::new) else { continue };
            let is_folder = SEARCH_FLAGS.contains(&&**flag);
            if !is_folder && !matches!(&**flag, "" | "-include" | "-imacros") {
                continue;
            }
            let folder =
                || inputs.folders.iter().find(|it| is_folder && it.given == given).and_then(|it| mirrored(&it.path));
            let file = || {
                let (spelled, real) = (normalize(&here.join(given)), here.join(given).canonicalize().ok()?);
                mirrored(if inputs.files.get(&real)?.aliases.contains(&spelled) { &spelled } else { &real })
            };
            if let Some(new) = self.in_toolkit(given).or_else(folder).or_else(file) {
                *value = Some(new.into());
            }
        }
        let argument = |flag: &str, path: PathBuf| Argument { flag: flag.into(), value: Some(path.into()) };
        let is_used = |folder: &Path| inputs.files.keys().any(|path| path.starts_with(folder));
        let implied = inputs.folders.iter().filter(|it| it.is_implied && is_used(&it.path));
        line.0.extend(implied.filter_map(|it| Some(argument(it.flag, mirrored(&it.path)?))));
        let originals = inputs.folders.iter().filter(|it| self.folder.is_some() && !it.is_implied && !it.is_foreign);
        line.0.extend(originals.map(|it| argument(it.flag, it.given.clone())));
        line
    }

    pub fn variables(&self, unit: &Unit) -> impl Iterator<Item = (&'static str, OsString)> {
        SEARCH_VARIABLES.iter().filter_map(|&(name, _)| {
            let is_kept = |path: &PathBuf| !unit.inputs.folders.iter().any(|it| it.is_foreign && it.given == *path);
            let paths = Vec::from_iter(env::split_paths(&env::var_os(name)?).filter(is_kept));
            Some((name, env::join_paths(paths.into_iter().map(|path| self.in_toolkit(&path).unwrap_or(path))).ok()?))
        })
    }

    /// The paths in a compiler's output become the user's again.
    pub fn restore_paths(&self, text: &[u8], here: &Path) -> Vec<u8> {
        let Some(folder) = &self.folder else { return text.into() };
        let prefixes =
            [folder.join(inside(here)).join(""), folder.clone()].map(|path| path.into_os_string().into_encoded_bytes());
        // A dependency file has a backslash before each blank.
        let forms = prefixes.iter().flat_map(|prefix| [prefix.clone(), prefix.replace(" ", "\\ ")]);
        forms.fold(text.to_vec(), |text, prefix| text.replace(prefix, ""))
    }

    /// With these flags, `__FILE__` and debugging information name the user's files.
    pub fn prefix_maps(&self, here: &Path) -> Vec<String> {
        let prefixes = self.folder.iter().flat_map(|folder| [folder.clone(), folder.join(inside(here)).join("")]);
        let texts = prefixes.filter_map(|prefix| prefix.into_os_string().into_string().ok());
        // nvcc splits such a flag at commas, and hands it to a shell.
        let is_plain = |text: &String| text.chars().all(|c| c.is_alphanumeric() || "/._-+".contains(c));
        texts.filter(is_plain).map(|prefix| format!("-ffile-prefix-map={prefix}=")).collect()
    }
}
