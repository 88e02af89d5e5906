//! This module reads `gpuport.toml`, and the mapping files that it names.

mod document;
mod exclusions;
mod mappings;
mod record;

pub use document::Document;
pub use exclusions::Exclusions;
pub use record::Record;

use crate::base::{Failure, Language, Level, Result, Vendor, is_identifier};
use crate::lower::Options;
use crate::lower::modes::Destination;
use crate::model::{Guards, Warp};
use crate::rules;
use crate::table::names::CPP_RESERVED;
use crate::table::{Row, Table};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use toml::Spanned;

pub const FILE_NAME: &str = "gpuport.toml";
const FORMAT_VERSION: u32 = 1;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Written {
    version: Option<Spanned<u32>>,
    target: Option<Destination>,
    written_for: Option<Vendor>,
    prefix: Option<String>,
    rocm: Option<Spanned<String>>,
    cuda: Option<Spanned<String>>,
    arch: Vec<Spanned<String>>,
    warp: Warp,
    exclude: Vec<Spanned<String>>,
    extensions: BTreeMap<String, Language>,
    guards: Guards,
    rules: BTreeMap<Spanned<String>, Level>,
    mappings: Vec<Spanned<PathBuf>>,
    neutral_header: Option<PathBuf>,
    baseline: Option<PathBuf>,
    verify_flags: Vec<String>,
    spellings: BTreeMap<String, Spanned<String>>,
}

pub struct Config {
    pub folder: Option<PathBuf>,
    pub target: Option<Destination>,
    /// A neutral tree records the vendor that it came from, and the prefix of its names.
    pub written_for: Option<Vendor>,
    pub prefix: Option<String>,
    pub rocm: Option<String>,
    pub cuda: Option<String>,
    pub arch: Vec<String>,
    pub exclude: Exclusions,
    pub neutral_header: Option<PathBuf>,
    pub baseline: Option<PathBuf>,
    pub verify_flags: Vec<String>,
    extensions: BTreeMap<String, Language>,
    warp: Warp,
    guards: Guards,
    levels: Vec<(&'static str, Level)>,
    rows: Vec<(Vendor, String, Row)>,
    spellings: Vec<(String, String)>,
}

impl Config {
    pub fn find(folder: &Path) -> Result<Config> {
        let path = folder.ancestors().map(|folder| folder.join(FILE_NAME)).find(|path| path.exists());
        let document = path.as_deref().map_or(Ok(Document::empty(FILE_NAME.as_ref())), Document::read)?;
        Config::new(&document, path.as_deref().and_then(Path::parent))
    }

    fn new(document: &Document, found_in: Option<&Path>) -> Result<Config> {
        let written: Written = document.parse()?;
        let folder = found_in.unwrap_or(Path::new("/"));
        if let Some(version) = written.version.filter(|version| *version.get_ref() != FORMAT_VERSION) {
            return Err(document.mistake(
                version.span(),
                &format!("this gpuport reads version {FORMAT_VERSION}"),
                "upgrade gpuport",
            ));
        }
        let version = |written: Option<Spanned<String>>, vendor: Vendor| {
            written
                .map(|text| {
                    vendor
                        .parse_version(text.get_ref())
                        .map_err(|help| document.mistake(text.span(), "unsupported version", &help))
                })
                .transpose()
        };
        let mut patterns = Vec::new();
        for pattern in written.exclude {
            patterns.push(pattern.get_ref().clone());
            let checked = Exclusions::new(folder, folder, &patterns[patterns.len() - 1..]);
            checked.map_err(|error| document.mistake(pattern.span(), &error, "write the pattern as in .gitignore"))?;
        }
        let level = |(name, level): (Spanned<String>, Level)| match rules::lint_named(name.get_ref()) {
            Some(rule) => Ok((rule.name, level)),
            None => Err(document.mistake(
                name.span(),
                &format!("unknown rule `{name}`"),
                &rules::suggest_lint(name.get_ref()),
            )),
        };
        let mut rows = Vec::new();
        for path in &written.mappings {
            if !folder.join(path.get_ref()).is_file() {
                let message = format!("there is no file {}", path.get_ref().display());
                return Err(document.mistake(path.span(), &message, "give its path from the folder of gpuport.toml"));
            }
            rows.extend(mappings::read(&Document::read(&folder.join(path.get_ref()))?)?);
        }
        let spelling = |(own, name): (String, Spanned<String>)| {
            let is_known =
                Vendor::BOTH.into_iter().any(|vendor| Table::new(vendor).get(name.get_ref().as_bytes()).is_some())
                    || rows.iter().any(|(_, key, _)| key == name.get_ref());
            match (is_identifier(&own) && !CPP_RESERVED.has(&own), is_known) {
                (false, _) => Err(document.mistake(
                    name.span(),
                    &format!("`{own}` can't be a name"),
                    "use letters, digits and underscores",
                )),
                (_, false) => Err(document.mistake(
                    name.span(),
                    &format!("unknown name `{name}`"),
                    "give CUDA's or HIP's name, or add a mapping",
                )),
                _ => Ok((own, name.into_inner())),
            }
        };
        Ok(Config {
            spellings: written.spellings.into_iter().map(spelling).collect::<Result<_>>()?,
            folder: found_in.map(PathBuf::from),
            target: written.target,
            written_for: written.written_for,
            prefix: written.prefix,
            rocm: version(written.rocm, Vendor::Hip)?,
            cuda: version(written.cuda, Vendor::Cuda)?,
            arch: written
                .arch
                .iter()
                .map(|name| {
                    crate::base::parse_arch(name.get_ref())
                        .map_err(|help| document.mistake(name.span(), "unknown GPU", &help))
                })
                .collect::<Result<_>>()?,
            warp: written.warp,
            exclude: Exclusions::new(folder, folder, &patterns).map_err(Failure::Refused)?,
            neutral_header: written.neutral_header.map(|path| crate::base::normalize(&folder.join(path))),
            baseline: written.baseline.map(|path| folder.join(path)),
            verify_flags: written.verify_flags,
            extensions: written
                .extensions
                .into_iter()
                .map(|(name, language)| (format!(".{}", name.trim_start_matches('.').to_lowercase()), language))
                .collect(),
            guards: written.guards,
            levels: written.rules.into_iter().map(level).collect::<Result<_>>()?,
            rows,
        })
    }

    pub fn language_of(&self, path: &Path) -> Option<Language> {
        let ends_with = |extension: &str| path.to_string_lossy().to_lowercase().ends_with(extension);
        self.extensions
            .iter()
            .find(|(extension, _)| ends_with(extension))
            .map(|(_, &language)| language)
            .or_else(|| Language::of(path))
    }

    pub fn options(&self, target: Vendor) -> Options {
        let mut options = Options::new(target);
        options.goal.version = if target == Vendor::Hip { self.rocm.clone() } else { self.cuda.clone() };
        options.goal.arch.clone_from(&self.arch);
        options.goal.warp = self.warp;
        options.goal.guards = self.guards.clone();
        options.levels.clone_from(&self.levels);
        options.spellings.clone_from(&self.spellings);
        for (vendor, name, row) in &self.rows {
            let table = if *vendor == target { &mut options.goal.target_table } else { &mut options.goal.table };
            table.add(name, row.clone());
        }
        options
    }
}
