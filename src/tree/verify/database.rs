//! `compile_commands.json` gives the flags that the build passes for each file.

use crate::base::Result;
use crate::builds::common::flags;
use crate::lower::Options;
use crate::tree::config::Document;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};

const FILE_NAME: &str = "compile_commands.json";

#[derive(serde::Deserialize)]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    #[serde(default)]
    arguments: Vec<String>,
    #[serde(default)]
    command: String,
}

#[derive(Default)]
pub struct Database(FxHashMap<PathBuf, Entry>);

/// These flags decide whether a file compiles. `true` means that the bare flag takes the next word for its value.
const KEPT: [(&str, bool); 15] = [
    ("-I", true),
    ("-D", true),
    ("-U", true),
    ("-isystem", true),
    ("-iquote", true),
    ("-include", true),
    ("-std", true),
    ("--std", true),
    ("-O", false),
    ("-rdc", true),
    ("-fgpu-", false),
    ("--offload-arch", true),
    ("-arch", true),
    ("--use_fast_math", false),
    ("--default-stream", true),
];

impl Database {
    /// This reads the named file, or the first one at or above `root` or in a `build` folder there.
    pub fn find(named: Option<&Path>, root: &Path) -> Result<Database> {
        let mut usual =
            root.ancestors().flat_map(|folder| [folder.join(FILE_NAME), folder.join("build").join(FILE_NAME)]);
        let named = named.map(|path| if path.is_dir() { path.join(FILE_NAME) } else { path.into() });
        let Some(path) = named.or_else(|| usual.find(|path| path.is_file())) else { return Ok(Database::default()) };
        let document = Document::read(&path)?;
        let mistake = |error: serde_json::Error| {
            document.mistake_on_line(error.line().max(1), &error.to_string(), "have the build write it again")
        };
        let entries: Vec<Entry> = serde_json::from_str(&document.text).map_err(mistake)?;
        let placed = entries
            .into_iter()
            .map(|entry| Entry { directory: path.with_file_name("").join(&entry.directory), ..entry });
        Ok(Database(
            placed
                .filter_map(|entry| Some((std::fs::canonicalize(entry.directory.join(&entry.file)).ok()?, entry)))
                .collect(),
        ))
    }

    pub fn lists(&self, source: &Path) -> bool {
        self.0.contains_key(source)
    }

    /// The result is the folder to compile in, and the flags for the target's compiler, less those that write files.
    pub fn flags_of(&self, source: &Path, options: &Options) -> Option<(PathBuf, Vec<String>)> {
        let entry = self.0.get(source)?;
        let mut words =
            if entry.arguments.is_empty() { shlex::split(&entry.command)? } else { entry.arguments.clone() }
                .into_iter()
                .skip(1);
        let mut arguments = Vec::new();
        while let Some(word) = words.next() {
            let list = if matches!(&*word, "--options-file" | "-optf") {
                words.next()
            } else {
                word.strip_prefix('@').map(String::from)
            };
            match list.and_then(|name| std::fs::read_to_string(entry.directory.join(name)).ok()) {
                Some(text) => arguments.extend(shlex::split(&text).unwrap_or_default()),
                None => {
                    arguments.push(word.strip_prefix("-isystem=").map_or(word.clone(), |folder| format!("-I{folder}")))
                }
            }
        }
        let (mut kept, mut words) = (Vec::new(), flags::translate(&arguments, options).into_iter());
        while let Some(word) = words.next() {
            if word.ends_with("-fopenmp") {
                kept.push(
                    if options.goal.target == crate::base::Vendor::Hip { "-fopenmp" } else { "-Xcompiler=-fopenmp" }
                        .into(),
                );
            } else if let Some(&(flag, takes_value)) = KEPT.iter().find(|(flag, _)| word.starts_with(flag)) {
                let value = (takes_value && word == flag).then(|| words.next()).flatten();
                kept.extend([word].into_iter().chain(value));
            }
        }
        Some((entry.directory.clone(), kept))
    }
}
