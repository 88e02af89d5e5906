//! This module reads what a command line of clang, GCC or nvcc compiles, and where it looks for headers.

use crate::base::Language;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Each of these flags has its value in the next word, unless that is joined to it.
const WITH_VALUE: [&str; 24] = [
    "-o",
    "-x",
    "-MF",
    "-MT",
    "-MQ",
    "-I",
    "-isystem",
    "-iquote",
    "-idirafter",
    "-include",
    "-imacros",
    "-isysroot",
    "-D",
    "-U",
    "-L",
    "-l",
    "-Xlinker",
    "-Xarch_host",
    "-Xarch_device",
    "-Xcompiler",
    "-Xclang",
    "-mllvm",
    "-ccbin",
    "--param",
];

/// A compiler searches the folders of these flags for headers, in this order.
pub const SEARCH_FLAGS: [&str; 4] = ["-iquote", "-I", "-isystem", "-idirafter"];
/// The folders in each of these variables count as those of the flag.
pub const SEARCH_VARIABLES: [(&str, &str); 3] =
    [("CPATH", "-I"), ("CPLUS_INCLUDE_PATH", "-isystem"), ("C_INCLUDE_PATH", "-isystem")];

/// An argument is a flag, a flag with its value, or a file, which has no flag.
#[derive(Clone)]
pub struct Argument {
    pub flag: String,
    pub value: Option<OsString>,
}

#[derive(Clone)]
pub struct CommandLine(pub Vec<Argument>);

impl CommandLine {
    pub fn new(words: impl IntoIterator<Item = OsString>) -> CommandLine {
        let (mut arguments, mut words) = (Vec::new(), words.into_iter());
        while let Some(word) = words.next() {
            let text = word.to_str().filter(|text| text.starts_with('-'));
            let joined = |flag: &&'static str| {
                Some((*flag, text?.strip_prefix(*flag).filter(|rest| !rest.starts_with(['-', '=']))?))
            };
            arguments.push(
                match (text, ["-I", "-isystem", "-iquote", "-idirafter", "-MF", "-x", "-L"].iter().find_map(joined)) {
                    (Some(flag), _) if WITH_VALUE.contains(&flag) => {
                        Argument { flag: flag.into(), value: words.next() }
                    }
                    (_, Some((flag, value))) => Argument { flag: flag.into(), value: Some(value.into()) },
                    (Some(flag), None) => Argument { flag: flag.into(), value: None },
                    (None, None) => Argument { flag: String::new(), value: Some(word) },
                },
            );
        }
        CommandLine(arguments)
    }

    pub fn words(&self) -> impl Iterator<Item = OsString> {
        self.0
            .iter()
            .flat_map(|it| (!it.flag.is_empty()).then(|| it.flag.clone().into()).into_iter().chain(it.value.clone()))
    }

    pub fn has(&self, flags: &[&str]) -> bool {
        self.0.iter().any(|it| flags.contains(&&*it.flag))
    }

    pub fn values(&self, flag: &str) -> impl Iterator<Item = &Path> {
        self.0.iter().filter(move |it| it.flag == flag).filter_map(|it| it.value.as_deref().map(Path::new))
    }

    /// Each source has the language that `-x` or its extension gives it.
    pub fn sources(&self) -> Vec<(&Path, Language)> {
        let (mut sources, mut named) = (Vec::new(), None);
        for (flag, value) in self.0.iter().filter_map(|it| Some((&*it.flag, Path::new(it.value.as_ref()?)))) {
            match (flag, value.to_str()) {
                ("-x", Some("hip" | "cu" | "cuda")) => named = Some(Language::Kernel),
                ("-x", Some("c")) => named = Some(Language::C),
                ("-x", name) => named = (name == Some("c++")).then_some(Language::Cpp),
                ("", _) => sources.extend(named.or(Language::of(value)).map(|language| (value, language))),
                _ => {}
            }
        }
        sources
    }

    /// The compiler lists what it has read in this file, if it does so anywhere but on standard output.
    pub fn dependency_file(&self) -> Option<PathBuf> {
        let passed_on =
            self.0.iter().filter(|it| it.flag.starts_with("-Wp,-M")).find_map(|it| it.flag.split(',').nth(2));
        let (named, output) = (self.values("-MF").last(), self.values("-o").last());
        if passed_on.is_some() {
            return passed_on.map(PathBuf::from);
        }
        if self.has(&["-M", "-MM"]) {
            return named.or(output).map(PathBuf::from);
        }
        let beside = || Some(output.or(self.sources().first()?.0.file_name().map(Path::new))?.with_extension("d"));
        self.has(&["-MD", "-MMD"]).then(|| named.map(PathBuf::from).or_else(beside)).flatten()
    }

    pub fn links(&self) -> bool {
        !self.has(&["-c", "-S", "-E", "-M", "-MM", "-r", "-fsyntax-only", "-fatbin", "--emit-static-lib"])
    }

    pub fn output_files(&self) -> Vec<PathBuf> {
        match self.values("-o").last() {
            Some(named) => vec![named.into()],
            None if self.links() => vec!["a.out".into()],
            None => self
                .sources()
                .iter()
                .filter_map(|(path, _)| Some(Path::new(path.file_name()?).with_extension("o")))
                .collect(),
        }
    }

    /// A standard before C++17 becomes that.
    pub fn raise_standard(&mut self) {
        for Argument { flag, .. } in self.0.iter_mut().filter(|it| it.flag.starts_with("-std=")) {
            if let Some((dialect, "98" | "03" | "0x" | "11" | "1y" | "14")) = flag.split_once("++") {
                *flag = format!("{dialect}++17");
            }
        }
    }

    /// The result prints the preprocessed text, and writes no file.
    pub fn preprocessing(&self) -> CommandLine {
        self.printing(&["-E"])
    }

    /// The flags take the place of those that make files.
    pub fn printing(&self, flags: &[&str]) -> CommandLine {
        let is_kept = |it: &&Argument| {
            !matches!(&*it.flag, "-c" | "-o" | "-fatbin" | "--cuda-device-only" | "--cuda-host-only")
                && !it.flag.starts_with("-M")
                && !it.flag.starts_with("-Wp,-M")
        };
        let added = flags.iter().map(|&flag| Argument { flag: flag.into(), value: None });
        CommandLine(self.0.iter().filter(is_kept).cloned().chain(added).collect())
    }
}
