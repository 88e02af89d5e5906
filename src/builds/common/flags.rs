//! This module ports compiler flags, libraries and toolkit paths in any kind of build file.

use super::porter::Porter;
use super::words::Word;
use crate::base::Vendor;
use crate::base::general_lints::{BUILD_STEP, DROPPED_FLAG};
use crate::table::names::{GCC_ONLY_FLAGS, HOST_MATH_FLAGS, KERNEL_FLAGS, NVCC_FLAGS};
use bstr::ByteSlice;
use regex::bytes::Regex;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Takes {
    Value,
    /// The value holds flags for another program, between commas or quotes.
    List,
    Arch,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Flag {
    pub to: Option<String>,
    drop: Option<String>,
    pub none: Option<String>,
    pub takes: Option<Takes>,
    pub also: Vec<String>,
    /// Other programs have it too, so it converts only where the GPU compiler is known to get it.
    ambiguous: bool,
    pub separable: bool,
    /// `to` undoes the flag named here. The target's compiler takes the later one, but the source's always takes this.
    pub overrides: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Library {
    pub cuda: Vec<String>,
    pub hip: String,
    pub target: String,
    pub package: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Table {
    cuda: BTreeMap<String, Flag>,
    hip: BTreeMap<String, Flag>,
    pub library: Vec<Library>,
    unmatched: BTreeMap<String, Vec<String>>,
}

pub static TABLE: LazyLock<Table> =
    LazyLock::new(|| toml::from_str(include_str!("../../../mappings/build/flags.toml")).expect("a test reads it"));

impl Table {
    pub fn flags(&self, vendor: Vendor) -> &BTreeMap<String, Flag> {
        vendor.pick(&self.cuda, &self.hip)
    }

    /// The names of the vendor's libraries with no counterpart start with these prefixes.
    pub fn unmatched(&self, vendor: Vendor) -> &[String] {
        &self.unmatched[vendor.key()]
    }

    fn flag(&self, vendor: Vendor, name: &str) -> Option<&Flag> {
        let flags = self.flags(vendor);
        flags.get(name).or_else(|| flags.values().find(|flag| flag.also.iter().any(|other| other == name)))
    }

    /// The result is the flag that the word starts, and whether the next word is its value.
    pub fn recognize(&self, vendor: Vendor, word: &str, next: Option<&str>) -> Option<(&Flag, bool)> {
        let name = word.strip_prefix('-')?.trim_start_matches('-');
        let with_next = next.and_then(|next| self.flag(vendor, &format!("{name}={next}"))).map(|flag| (flag, true));
        let alone = || self.flag(vendor, name).map(|flag| (flag, flag.takes.is_some()));
        let with_value = || {
            name.split_once('=').and_then(|(name, value)| {
                Some((self.flag(vendor, name).filter(|flag| flag.takes.is_some())?, value.is_empty()))
            })
        };
        let with_number = || {
            let letter =
                Some(name.trim_end_matches(|c: char| c.is_ascii_digit())).filter(|letter| letter.len() == 1)?;
            Some((self.flag(vendor, letter).filter(|flag| flag.takes.is_some())?, false))
        };
        with_next.or_else(alone).or_else(with_value).or_else(with_number)
    }

    /// These flags of nvcc ask for relocatable device code. The names come with no values.
    pub fn separable_names(&self) -> impl Iterator<Item = &str> {
        let flags = self.cuda.iter().filter(|(_, flag)| flag.separable);
        flags.flat_map(|(name, flag)| flag.also.iter().chain([name])).filter_map(|name| name.split('=').next())
    }

    pub fn library(&self, vendor: Vendor, name: &str) -> Option<&Library> {
        self.library.iter().find(|library| {
            if vendor == Vendor::Cuda { library.cuda.iter().any(|known| known == name) } else { library.hip == name }
        })
    }

    pub fn is_unmatched(&self, vendor: Vendor, library: &str) -> bool {
        self.unmatched(vendor).iter().any(|start| library.starts_with(start))
    }
}

const CUDA_FOLDER: &str = r"/usr/local/cuda(?:-[0-9.]*[0-9])?|/opt/cuda";
const ROCM_FOLDER: &str = r"/opt/rocm(?:-[0-9.]*[0-9])?";

pub fn toolkit_folder(vendor: Vendor) -> &'static Regex {
    static FOLDERS: LazyLock<[Regex; 2]> =
        LazyLock::new(|| [CUDA_FOLDER, ROCM_FOLDER].map(|pattern| Regex::new(pattern).expect("it is valid")));
    &FOLDERS[vendor.pick(0, 1)]
}

pub fn arch_flags(architectures: &[String], target: Vendor) -> String {
    let flag = |name: &String| match target {
        Vendor::Hip => format!("--offload-arch={name}"),
        _ if architectures.len() == 1 => format!("-arch={name}"),
        _ => format!("-gencode=arch={},code={name}", name.replace("sm_", "compute_")),
    };
    Vec::from_iter(architectures.iter().map(flag)).join(" ")
}

/// A ported build keeps the flags that give kernels nvcc's meaning in this variable.
pub const KERNEL_FLAGS_VARIABLE: &str = "GPUPORT_FLAGS";
pub const KERNEL_FLAGS_COMMENT: &str = "# These have hipcc compile kernels as nvcc does.";

pub fn kernel_flags() -> String {
    KERNEL_FLAGS.spellings.join(" ")
}

pub fn kernel_flags_advice() -> String {
    format!("Kernels mean what they meant to nvcc only if hipcc gets these flags:\n  {}\n", kernel_flags())
}

/// A build file may pass the kernel flags itself, or through the CMake module.
pub fn has_kernel_flags(text: &[u8]) -> bool {
    text.contains_str(KERNEL_FLAGS.spellings[0]) || text.contains_str("gpuport/hip.cmake")
}

fn is_gccs_alone(flag: &[u8]) -> bool {
    flag.strip_prefix(b"-").is_some_and(|name| GCC_ONLY_FLAGS.has(name.replacen("no-", "", 1)))
}

#[derive(Clone, Copy)]
pub enum Arch<'a> {
    /// The flag is rewritten to name the target's GPUs. The function tells which variables already hold those.
    Replace(&'a dyn Fn(&str) -> bool),
    /// The build system names them by itself, for this reason.
    Drop(&'static str),
}

#[derive(Clone, Copy)]
pub struct List<'a> {
    /// The GPU compiler is known to get these words.
    pub is_for_compiler: bool,
    pub separator: &'a str,
    pub arch: Arch<'a>,
}

impl Porter<'_> {
    pub fn arch_flags(&mut self, place: &Range<usize>) -> String {
        arch_flags(&self.architectures(place), self.options.goal.target)
    }

    pub fn port_flags(&mut self, words: &[Word], list: List) {
        let (source, mut index, mut has_arch) = (self.options.goal.source(), 0, false);
        while let Some(word) = words.get(index) {
            index += 1;
            let next = words.get(index);
            let Some((flag, takes_next)) = TABLE.recognize(source, word.text, next.map(|next| next.text)) else {
                self.port_library(word, list);
                continue;
            };
            let mut value = Word::new(
                self.text,
                word.text.find('=').map_or(word.span.end, |at| word.span.start + at + 1)..word.span.end,
            );
            let mut end = word.span.end;
            if let Some(next) = next.filter(|_| takes_next) {
                (value, end) = self.value_from(word, next);
                index += words[index..].iter().take_while(|word| word.span.start < end).count();
            }
            let names_gpu = flag.takes == Some(Takes::Arch)
                && (value.text.starts_with("sm_") || value.text.starts_with("compute_"));
            if flag.ambiguous && !list.is_for_compiler && !names_gpu || takes_next && next.is_none() {
                continue;
            }
            let (span, shown) = (word.span.start..end, word.text.split('=').next().unwrap_or_default());
            let raised = value
                .text
                .split_once("++")
                .filter(|(dialect, _)| matches!(*dialect, "c" | "gnu") && flag.to.as_deref() == Some("-std="));
            if let Some((dialect, year)) =
                raised.and_then(|(dialect, year)| Some((dialect, self.fitted_standard(year)?)))
            {
                self.edit(span, format!("-std={}++{year}", source.pick(dialect, "c")));
                continue;
            }
            match (flag.takes, &flag.to, list.arch) {
                (Some(Takes::Arch), _, Arch::Drop(reason)) => self.drop_flag(span, shown, reason),
                (Some(Takes::Arch), _, Arch::Replace(is_ported)) if value.variable().is_some_and(is_ported) => {
                    self.edit(span, arch_flags(&[value.text.into()], self.options.goal.target));
                }
                (Some(Takes::Arch), ..) if std::mem::replace(&mut has_arch, true) => self.remove(span),
                (Some(Takes::Arch), ..) => {
                    let flags = self.arch_flags(&span);
                    self.edit(span, flags.replace(' ', list.separator));
                }
                (Some(Takes::List), Some(to), _)
                    if to.is_empty()
                        || value.text.contains([',', ' '])
                        || !word.text.starts_with("-X")
                        || !takes_next =>
                {
                    // Commas inside a variable's reference or a generator expression aren't the list's.
                    let mut depth = 0;
                    let is_gap = move |&byte: &u8| {
                        depth += i32::from(b"({<".contains(&byte)) - i32::from(b")}>".contains(&byte));
                        byte == b' ' || byte == b',' && depth == 0
                    };
                    let parts = self.original[value.span].split(is_gap).filter(|part| !part.is_empty());
                    let (lacked, parts): (Vec<_>, Vec<_>) =
                        parts.partition(|part| to.is_empty() && is_gccs_alone(part));
                    for part in lacked {
                        let message = format!("`{}` is dropped: it is GCC's, and hipcc is clang", part.as_bstr());
                        self.report(&DROPPED_FLAG, span.clone(), message);
                    }
                    let lead = |part| if to.is_empty() && HOST_MATH_FLAGS.has(part) { "-Xarch_host " } else { to };
                    let flags = bstr::join(" ", parts.into_iter().map(|part| [lead(part).as_bytes(), part].concat()));
                    if flags.is_empty() {
                        self.remove(span)
                    } else {
                        self.edit(span, flags.replace(" ", list.separator))
                    }
                }
                (Some(Takes::List), ..) => {}
                (Some(Takes::Value), Some(to), _) => {
                    self.edit(span, [to.replace(' ', list.separator).as_bytes(), &self.original[value.span]].concat())
                }
                (_, Some(to), _) => {
                    let kept = to.split(' ').filter(|part| !to.contains(' ') || !self.is_overridden(part));
                    self.edit(span, Vec::from_iter(kept).join(list.separator))
                }
                _ => match &flag.drop {
                    Some(reason) => self.drop_flag(span, shown, reason),
                    None => drop(
                        self.report(
                            &BUILD_STEP,
                            span,
                            format!("`{shown}` has no counterpart in {}", self.options.goal.target),
                        )
                        .help(flag.none.as_ref()),
                    ),
                },
            }
        }
    }

    /// A flag anywhere in the file may take back a part of one that stands for several.
    fn is_overridden(&self, part: &str) -> bool {
        let flags = TABLE.flags(self.options.goal.source()).iter();
        let overriding = flags.filter(|(_, flag)| flag.overrides.as_deref() == Some(part));
        let mut names = overriding.flat_map(|(name, flag)| flag.also.iter().chain([name]));
        names.any(|name| ["=", " ", "\0"].iter().any(|gap| self.text.contains_str(name.replace('=', gap))))
    }

    /// The result is the value that starts at `next`, and where it ends. Quotes that open after the flag belong to it.
    fn value_from<'w>(&self, flag: &Word, next: &Word) -> (Word<'w>, usize)
    where
        Self: 'w,
    {
        let gap = &self.text[flag.span.end..next.span.start];
        let quotes: Vec<_> = gap.iter().filter(|byte| b"\"'".contains(byte)).collect();
        let closer = |quote: &u8| {
            memchr::memchr2(*quote, b'\n', &self.text[next.span.start..])
                .map(|length| next.span.start + length)
                .filter(|&at| self.text[at] == *quote)
        };
        match quotes[..] {
            [quote] if gap.last() == Some(quote) => closer(quote).map(|close| {
                (Word::new(self.text, next.span.start..close - usize::from(self.text[close - 1] == b'\\')), close + 1)
            }),
            _ => None,
        }
        .unwrap_or((Word::new(self.text, next.span.clone()), next.span.end))
    }

    fn drop_flag(&mut self, span: Range<usize>, shown: &str, reason: &str) {
        self.report(&DROPPED_FLAG, span.clone(), format!("`{shown}` is dropped: {reason}"));
        self.remove(span);
    }

    fn port_library(&mut self, word: &Word, list: List) {
        let Some(name) = word.text.strip_prefix("-l") else { return };
        let (source, target) = (self.options.goal.source(), self.options.goal.target);
        match TABLE.library(source, name) {
            Some(library) if target == Vendor::Hip => self.edit(word.span.clone(), format!("-l{}", library.hip)),
            Some(library) if matches!(library.cuda[0].as_str(), "toolkit" | "nvtx3") => {
                self.drop_flag(word.span.clone(), word.text, "CUDA has it in headers alone")
            }
            // HIP's one library is CUDA's runtime and its driver.
            Some(library) if library.hip == "amdhip64" && !list.is_for_compiler => {
                self.edit(word.span.clone(), "-lcudart")
            }
            Some(library) => self.edit(word.span.clone(), format!("-l{}", library.cuda[0])),
            // A program that calls it is reported in its source, and one that only links it builds without.
            None if TABLE.is_unmatched(source, name) => {
                self.report(
                    &BUILD_STEP,
                    word.span.clone(),
                    format!("`{}` is dropped: {target} has no such library", word.text),
                )
                .severity = crate::base::Severity::Warning;
                self.remove(word.span.clone());
            }
            None => {}
        }
    }

    pub fn port_paths(&mut self, span: Range<usize>) {
        static CUDA: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(&format!(
                r"(?-u)({CUDA_FOLDER})\b([)}}]?/lib64\b)?|\b(CUDA_(?:HOME|PATH|ROOT))\b([)}}]?/lib64\b)?"
            ))
            .expect("it is valid")
        });
        static HIP: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(&format!(r"(?-u)({ROCM_FOLDER})\b([)}}]?/lib\b)?|\b(ROCM_PATH|HIP_PATH)\b([)}}]?/lib\b)?"))
                .expect("it is valid")
        });
        let to_hip = self.options.goal.target == Vendor::Hip;
        let (pattern, folder, variable, libraries) = if to_hip {
            (&CUDA, "/opt/rocm", "ROCM_PATH", "/lib")
        } else {
            (&HIP, "/usr/local/cuda", "CUDA_PATH", "/lib64")
        };
        let text = self.text;
        for found in pattern.captures_iter(&text[span.clone()]) {
            for (group, new) in [(1, folder), (2, libraries), (3, variable), (4, libraries)] {
                if let Some(part) = found.get(group) {
                    let bracket = usize::from(group % 2 == 0 && part.as_bytes()[0] != b'/');
                    self.edit(span.start + part.start() + bracket..span.start + part.end(), new);
                }
            }
        }
    }
}

/// The result is one compiler's arguments for the other, less those that have no counterpart.
pub fn translate(arguments: &[String], options: &crate::lower::Options) -> Vec<String> {
    let text = arguments.join("\0");
    let mut porter = Porter::new(text.as_bytes(), options);
    let starts =
        arguments.iter().scan(0, |start, argument| Some(std::mem::replace(start, *start + argument.len() + 1)));
    let words = Vec::from_iter(
        starts.zip(arguments).map(|(start, argument)| Word::new(text.as_bytes(), start..start + argument.len())),
    );
    porter.port_flags(&words, List { is_for_compiler: true, separator: "\0", arch: Arch::Drop("") });
    let translated =
        crate::base::Edits::of_groups(porter.edits.into_iter().enumerate().collect()).0.apply(text.as_bytes());
    String::from_utf8_lossy(&translated).split('\0').filter(|argument| !argument.is_empty()).map(String::from).collect()
}

/// Every compilation of kernels for a target passes these flags.
pub fn flags_for(target: Vendor) -> &'static [&'static str] {
    target.pick(&NVCC_FLAGS, &KERNEL_FLAGS).spellings
}
