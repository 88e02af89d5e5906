//! `gpuport.toml`, and the mapping files that it names.

use crate::failure::{Failure, OnFile, Result};
use crate::language::Language;
use crate::mapping::schema::MappingFile;
use crate::mapping::{Kind, Row};
use crate::options::Warp;
use crate::{Options, Severity, Vendor, rules};
use ignore::gitignore::Gitignore;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use toml::Spanned;

pub const FILE_NAME: &str = "gpuport.toml";
const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Off,
    Note,
    Warning,
    Error,
}

impl Level {
    pub fn severity(self) -> Option<Severity> {
        [None, Some(Severity::Note), Some(Severity::Warning), Some(Severity::Error)][self as usize]
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Written {
    version: Option<Spanned<u32>>,
    target: Option<Vendor>,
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
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Guards {
    pub cuda: Vec<String>,
    pub hip: Vec<String>,
}

pub struct Config {
    /// Where the file is.
    pub folder: Option<PathBuf>,
    pub target: Option<Vendor>,
    pub rocm: Option<String>,
    pub cuda: Option<String>,
    pub arch: Vec<String>,
    pub exclude: Gitignore,
    pub neutral_header: Option<PathBuf>,
    pub baseline: Option<PathBuf>,
    pub verify_flags: Vec<String>,
    extensions: BTreeMap<String, Language>,
    warp: Warp,
    guards: Guards,
    levels: Vec<(&'static str, Level)>,
    rows: Vec<(Vendor, String, Row)>,
}

/// A text file that the user wrote, which can point at its own mistakes.
pub struct Document {
    path: PathBuf,
    pub text: String,
}

impl Document {
    pub fn read(path: &Path) -> Result<Document> {
        let bytes = fs::read(path).on_file("read", path)?;
        if bytes.contains(&0) {
            return Err(Failure::Refused(format!(
                "{}:1: the file is in UTF-16 or is binary\n  help: save it as UTF-8",
                path.display()
            )));
        }
        Ok(Document {
            path: path.into(),
            text: String::from_utf8_lossy(&bytes[crate::syntax::bom_length(&bytes)..]).into(),
        })
    }

    pub fn mistake_on_line(&self, line: usize, message: &str, help: &str) -> Failure {
        Failure::Refused(format!("{}:{line}: {message}\n  help: {help}", self.path.display()))
    }

    fn mistake(&self, span: Range<usize>, message: &str, help: &str) -> Failure {
        self.mistake_on_line(
            self.text.as_bytes()[..span.start].iter().filter(|&&byte| byte == b'\n').count() + 1,
            message,
            help,
        )
    }

    fn parse<T: serde::de::DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            // serde quotes the unknown word first, and then the ones that it knows.
            let mut quoted = error.message().split('`').skip(1).step_by(2);
            let near = quoted
                .next()
                .filter(|_| error.message().starts_with("unknown"))
                .and_then(|word| suggestion(word, quoted));
            let help = near.unwrap_or("correct this line: docs/configuration.md has the format".into());
            self.mistake(error.span().unwrap_or(0..0), error.message(), &help)
        })
    }
}

/// The candidates that are spelled most like `word`, best first.
pub fn near_names<'a>(word: &str, candidates: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let word = word.to_lowercase();
    let similarity = |candidate: &str| strsim::normalized_damerau_levenshtein(&word, &candidate.to_lowercase());
    let mut near: Vec<_> =
        candidates.map(|candidate| (similarity(candidate), candidate)).filter(|(score, _)| *score >= 0.6).collect();
    near.sort_by(|left, right| right.0.total_cmp(&left.0).then(left.1.cmp(right.1)));
    near.dedup();
    near.into_iter().take(3).map(|(_, candidate)| candidate).collect()
}

fn suggestion<'a>(word: &str, candidates: impl Iterator<Item = &'a str>) -> Option<String> {
    near_names(word, candidates).first().map(|near| format!("did you mean `{near}`?"))
}

pub fn rule_suggestion(name: &str) -> String {
    suggestion(name, rules::ALL.iter().map(|rule| rule.name)).unwrap_or("`gpuport explain` lists the rules".into())
}

impl Config {
    /// Reads the nearest file at or above a folder.
    pub fn find(folder: &Path) -> Result<Config> {
        let path = folder.ancestors().map(|folder| folder.join(FILE_NAME)).find(|path| path.exists());
        let document =
            path.as_deref().map_or(Ok(Document { path: FILE_NAME.into(), text: String::new() }), Document::read)?;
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
            let checked = crate::tree::exclusions(folder, &patterns[patterns.len() - 1..]);
            checked.map_err(|error| document.mistake(pattern.span(), &error, "write the pattern as in .gitignore"))?;
        }
        let level = |(name, level): (Spanned<String>, Level)| match rules::named(name.get_ref()) {
            Some(rule) => Ok((rule.name, level)),
            None => {
                Err(document.mistake(name.span(), &format!("unknown rule `{name}`"), &rule_suggestion(name.get_ref())))
            }
        };
        let mut rows = Vec::new();
        for path in &written.mappings {
            if !folder.join(path.get_ref()).is_file() {
                let message = format!("there is no file {}", path.get_ref().display());
                return Err(document.mistake(path.span(), &message, "give its path from the folder of gpuport.toml"));
            }
            rows.extend(read_mappings(&Document::read(&folder.join(path.get_ref()))?)?);
        }
        Ok(Config {
            folder: found_in.map(PathBuf::from),
            target: written.target,
            rocm: version(written.rocm, Vendor::Hip)?,
            cuda: version(written.cuda, Vendor::Cuda)?,
            arch: written
                .arch
                .iter()
                .map(|name| {
                    crate::vendor::parse_arch(name.get_ref())
                        .map_err(|help| document.mistake(name.span(), "unknown GPU", &help))
                })
                .collect::<Result<_>>()?,
            warp: written.warp,
            exclude: crate::tree::exclusions(folder, &patterns).map_err(Failure::Refused)?,
            neutral_header: written.neutral_header.map(|path| crate::paths::normalize(&folder.join(path))),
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
        options.version = if target == Vendor::Hip { self.rocm.clone() } else { self.cuda.clone() };
        options.arch.clone_from(&self.arch);
        options.warp = self.warp;
        options.guards = self.guards.clone();
        options.levels.clone_from(&self.levels);
        for (vendor, name, row) in &self.rows {
            let table = if *vendor == target { &mut options.target_table } else { &mut options.table };
            table.add(name, row.clone());
        }
        options
    }
}

fn read_mappings(document: &Document) -> Result<Vec<(Vendor, String, Row)>> {
    let help = "docs/mappings.md has the format";
    let place = |word: &str| document.text.find(word).map_or(0..0, |at| at..at);
    let file: MappingFile = document.parse()?;
    let tables = file
        .into_rows()
        .map_err(|error| document.mistake(place(error.split('`').nth(1).unwrap_or_default()), &error, help))?;
    let mut rows = Vec::new();
    for (vendor, table) in Vendor::BOTH.into_iter().zip(tables) {
        for (name, mut row) in table {
            let mistake =
                |message: &str, help: &str| document.mistake(place(&name), &format!("`{name}`: {message}"), help);
            row.validate(vendor.other().versions()).map_err(|error| mistake(&error, help))?;
            if let Some(rule) = row.rule.as_deref().filter(|rule| rules::named(rule).is_none()) {
                return Err(mistake(&format!("unknown rule `{rule}`"), &rule_suggestion(rule)));
            }
            if row.support.as_deref().is_some_and(|name| crate::support::with_dependencies([name]).is_empty()) {
                return Err(mistake(
                    "`support` names no header of gpuport's",
                    "leave it out, and include your header yourself",
                ));
            }
            if let (Kind::Field, Some((owner, field))) = (row.kind, name.split_once('.')) {
                rows.push((vendor, field.into(), Row { kind: Kind::Field, to: Some(field.into()), ..Row::default() }));
                let owner_row = crate::mapping::Table::new(vendor).get(owner.as_bytes()).cloned();
                rows.insert(
                    0,
                    (
                        vendor,
                        owner.into(),
                        owner_row.unwrap_or(Row { kind: Kind::Type, to: Some(owner.into()), ..Row::default() }),
                    ),
                );
            }
            row.is_users = true;
            rows.push((vendor, name, row));
        }
    }
    Ok(rows)
}
