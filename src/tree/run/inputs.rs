//! This module finds the user's files that a compilation may read, along its real include paths. It follows every
//! include, whatever its branch, which is far quicker than to ask the compiler.

use crate::base::{Edit, Edits, normalize, relative, unreadable};
use crate::builds::command_line::{CommandLine, SEARCH_FLAGS, SEARCH_VARIABLES};
use crate::lower::toolkit::is_shared_header;
use crate::model::Goal;
use crate::table::names::{SDK_FOLDERS, SDK_MARKS, TORCH_GPU_HEADERS, TORCH_HEADERS, TORCH_MARKS};
use bstr::ByteSlice;
use regex::bytes::Regex;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

/// Compilers search these folders last. Of their headers, only those with code for a GPU are followed.
const SYSTEM_FOLDERS: [&str; 2] = ["/usr/local/include", "/usr/include"];

#[derive(Default)]
pub struct Input {
    pub text: Arc<[u8]>,
    /// The text differs from the file's, in includes that would lead out of a mirror.
    pub is_respelled: bool,
    pub has_quoted_include: bool,
    /// Includes reach the file under these names too, through links.
    pub aliases: BTreeSet<PathBuf>,
}

pub struct SearchFolder {
    /// This is the path as the command line or the environment gives it.
    pub given: PathBuf,
    pub path: PathBuf,
    pub flag: &'static str,
    /// It has the first vendor's SDK, or a copy of one of its libraries.
    pub is_foreign: bool,
    /// No flag names it.
    pub is_implied: bool,
}

pub struct Inputs<'a> {
    goal: &'a Goal,
    here: &'a Path,
    pub folders: Vec<SearchFolder>,
    /// The keys are real paths.
    pub files: BTreeMap<PathBuf, Input>,
    pub includes_sdk: bool,
    /// A macro names some header, so only the preprocessor knows all of them.
    pub has_computed_include: bool,
    /// Each path that was tried maps to whether it is a file.
    tried: FxHashMap<PathBuf, bool>,
    pattern: Regex,
}

impl<'a> Inputs<'a> {
    /// The compilation runs in `here`. Nothing under the folders of `skipped` is the user's.
    pub fn new(line: &CommandLine, here: &'a Path, skipped: &[PathBuf], goal: &'a Goal) -> Inputs<'a> {
        let flagged =
            SEARCH_FLAGS.iter().flat_map(|&flag| line.values(flag).map(move |path| (flag, path.to_owned(), false)));
        let listed = SEARCH_VARIABLES.iter().flat_map(|&(name, flag)| {
            Vec::from_iter(env::var_os(name).iter().flat_map(env::split_paths).map(|path| (flag, path, true)))
        });
        let system = SYSTEM_FOLDERS.iter().map(|&path| ("-isystem", path.into(), true));
        let folder = |(flag, given, is_implied): (_, PathBuf, _)| {
            let path =
                fs::canonicalize(here.join(&given)).ok().filter(|it| !skipped.iter().any(|top| it.starts_with(top)))?;
            // The compiler ignores a flag for one of its own folders.
            let is_system = SYSTEM_FOLDERS.iter().any(|system| path == Path::new(system));
            let is_foreign =
                !is_system && SDK_MARKS.of(goal.source()).spellings.iter().any(|mark| path.join(mark).exists());
            (is_implied || !is_system).then_some(SearchFolder { given, path, flag, is_foreign, is_implied })
        };
        let mut folders = Vec::from_iter(flagged.chain(listed).chain(system).filter_map(folder));
        folders.sort_by_key(|folder| SEARCH_FLAGS.iter().position(|&flag| flag == folder.flag));
        let pattern =
            Regex::new(r#"(?-u)#[ \t]*include(_next)?[ \t]*([<"][^>"\r\n]+[>"]|[A-Za-z_])"#).expect("it is valid");
        let (files, tried) = Default::default();
        Inputs { goal, here, folders, files, includes_sdk: false, has_computed_include: false, tried, pattern }
    }

    /// This finds a header that a flag forces on the compilation.
    pub fn find_forced(&mut self, name: &Path) -> Option<PathBuf> {
        self.resolve(name, Some(self.here), false).into_iter().next()
    }

    /// The preprocessor has read this file. It counts if it lies beside a known one, or on the user's include paths.
    pub fn add_if_users(&mut self, path: &Path) {
        let path = normalize(&self.here.join(path));
        let mut tops = self
            .folders
            .iter()
            .filter(|it| !it.is_implied)
            .map(|it| &*it.path)
            .chain(self.files.keys().filter_map(|it| it.parent()));
        if !self.files.contains_key(&path)
            && tops.any(|top| path.starts_with(top))
            && self.library_name(&path).is_none()
            && !self.is_in_sdk(&path)
            && !is_in_pytorch(&path)
        {
            self.add(path);
        }
    }

    fn is_in_sdk(&self, path: &Path) -> bool {
        let mut names =
            self.folders.iter().filter(|it| it.is_foreign).filter_map(|it| path.strip_prefix(&it.path).ok());
        names.any(|name| self.is_vendors(name))
    }

    /// The file is added with all that it includes.
    pub fn add(&mut self, first: PathBuf) {
        let mut pending = vec![first];
        while let Some(spelled) = pending.pop() {
            let Ok(path) = fs::canonicalize(&spelled) else { continue };
            let alias =
                Some(normalize(&spelled)).filter(|it| *it != path && fs::canonicalize(it).is_ok_and(|it| it == path));
            let known = self.files.get(&path);
            if known.is_some_and(|known| alias.as_ref().is_none_or(|alias| known.aliases.contains(alias))) {
                continue;
            }
            let aliases = known.into_iter().flat_map(|known| known.aliases.clone()).chain(alias.clone()).collect();
            let text = fs::read(&path).unwrap_or_default();
            // A table of data may be too large to convert, and needs nothing.
            let text = if unreadable::check(&text).is_some() && !has_gpu_code(&text) { Vec::new() } else { text };
            let folder = alias.as_ref().unwrap_or(&path).with_file_name("");
            let input = Input { aliases, ..self.follow(text, &folder, &mut pending) };
            self.files.insert(path, input);
        }
    }

    fn follow(&mut self, text: Vec<u8>, folder: &Path, pending: &mut Vec<PathBuf>) -> Input {
        let (mut edits, mut has_quoted_include) = (Vec::new(), false);
        for found in self.pattern.clone().captures_iter(&text) {
            let (Some(whole), Some(operand)) = (found.get(0), found.get(2)) else { continue };
            let [opener, name @ .., _] = operand.as_bytes() else {
                let lead = text[..whole.start()].trim_end_with(|c| c == ' ' || c == '\t');
                self.has_computed_include |= lead.last().is_none_or(|byte| b"\r\n".contains(byte));
                continue;
            };
            let (Ok(name), is_quoted) = (name.to_path(), *opener == b'"') else { continue };
            has_quoted_include |= is_quoted;
            self.includes_sdk |=
                self.is_vendors(name) || TORCH_GPU_HEADERS.of(self.goal.source()).has(&operand.as_bytes()[1..]);
            for header in self.resolve(name, is_quoted.then_some(folder), found.get(1).is_some()) {
                let respelled = match self.library_name(&header) {
                    Some(name) => Some(format!("<{}>", name.display())),
                    None => {
                        let way =
                            name.is_absolute().then(|| format!("\"{}\"", relative(folder, &normalize(name)).display()));
                        pending.push(header);
                        way
                    }
                };
                self.includes_sdk |= respelled.as_ref().is_some_and(|text| text.starts_with('<'));
                edits.extend(respelled.map(|text| (edits.len(), Edit { span: operand.range(), text: text.into() })));
            }
        }
        let (is_respelled, text) = (!edits.is_empty(), Edits::of_groups(edits).0.apply(&text).into());
        Input { text, is_respelled, has_quoted_include, aliases: BTreeSet::new() }
    }

    /// The result has the first header of that name, or all of them for `#include_next`. It has none of an SDK's.
    fn resolve(&mut self, name: &Path, beside: Option<&Path>, wants_all: bool) -> Vec<PathBuf> {
        let is_vendors = self.is_vendors(name);
        let folders = self.folders.iter().filter(|it| beside.is_some() || it.flag != "-iquote");
        let folders = folders.filter(|it| !is_vendors || !it.is_foreign && !it.is_implied).map(|it| &*it.path);
        let candidates = beside.into_iter().chain(folders).map(|folder| folder.join(name));
        let mut is_file = |path: &PathBuf| *self.tried.entry(path.clone()).or_insert_with(|| path.is_file());
        let found = candidates.filter(|path| is_file(path)).take(if wants_all { usize::MAX } else { 1 });
        let is_users = |path: &PathBuf| {
            let is_system = SYSTEM_FOLDERS.iter().any(|system| *path == Path::new(system).join(name));
            !is_system
                || fs::read(path)
                    .is_ok_and(|text| has_gpu_code(&text) || path.extension().is_some_and(|it| it == "cuh"))
        };
        let is_torchs = |path: &PathBuf| TORCH_HEADERS.has(name.as_os_str().as_encoded_bytes()) && is_in_pytorch(path);
        found.filter(|path| is_users(path) && !is_torchs(path)).collect()
    }

    fn is_vendors(&self, name: &Path) -> bool {
        let (goal, bytes) = (self.goal, name.as_os_str().as_encoded_bytes());
        goal.table.header(bytes).is_some()
            || goal.target_table.header(bytes).is_some()
            || bytes.split_once_str("/").is_some_and(|(folder, _)| SDK_FOLDERS.has(folder))
    }

    /// If the header is in a copy of a library that the target has too, this is its name there.
    fn library_name(&self, header: &Path) -> Option<PathBuf> {
        let header = normalize(header);
        let marks = SDK_MARKS.of(self.goal.source()).spellings;
        header
            .ancestors()
            .skip(1)
            .filter(|folder| folder.file_name().is_some_and(|it| SDK_FOLDERS.has(it.as_encoded_bytes())))
            .find_map(|folder| {
                let (top, library) = folder.parent().zip(folder.file_name())?;
                let name = header.strip_prefix(top).ok()?;
                let is_copy = marks.iter().any(|mark| Path::new(mark).starts_with(library) && top.join(mark).exists());
                let is_known = self.goal.table.header(name.as_os_str().as_encoded_bytes()).is_some()
                    || is_shared_header(name.to_str()?, self.goal);
                (is_copy && is_known).then(|| name.into())
            })
    }
}

/// The header is PyTorch's, or the toolkit's wrapper of one.
fn is_in_pytorch(header: &Path) -> bool {
    header.ancestors().skip(1).any(|top| {
        header.strip_prefix(top).is_ok_and(|name| TORCH_HEADERS.has(name.as_os_str().as_encoded_bytes()))
            && TORCH_MARKS.spellings.iter().any(|mark| top.join(mark).exists())
    })
}

fn has_gpu_code(text: &[u8]) -> bool {
    text.contains_str("__device__") || text.contains_str("__global__")
}
