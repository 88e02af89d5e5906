//! This module finds what the variables of a makefile or a shell script hold, and which commands run the GPU compiler.

use super::script::{Role, Statement};
use crate::base::Vendor;
use crate::builds::common::flags::{KERNEL_FLAGS_VARIABLE, TABLE, Takes};
use crate::builds::common::words::{Word, split};
use rustc_hash::{FxHashMap, FxHashSet};

/// These bits say what some words hold, themselves or through variables.
pub mod has {
    pub const COMPILER: u16 = 1;
    /// A flag names the GPUs, in every configuration.
    pub const ARCH: u16 = 2;
    pub const COMPILE_ONLY: u16 = 4;
    pub const SEPARABLE: u16 = 8;
    pub const LANGUAGE: u16 = 16;
    pub const OBJECT: u16 = 32;
    /// nvcc would take this source for host code, and hipcc wouldn't.
    pub const DISGUISED_KERNEL: u16 = 64;
    pub const C_SOURCE: u16 = 128;
    pub const CPP_STANDARD: u16 = 256;
    pub const TOOLKIT_HEADERS: u16 = 512;
    pub const KERNEL: u16 = 1024;
    pub const HIP_SOURCE: u16 = 2048;
}

pub struct Variables<'a> {
    source: Vendor,
    pub bits: FxHashMap<&'a str, u16>,
    pub values: FxHashMap<&'a str, Vec<&'a Statement<'a>>>,
}

pub fn is_compiler(word: &str, vendor: Vendor) -> bool {
    word.trim_start_matches(['@', '-', '+']).rsplit(['/', '=']).next() == Some(vendor.compiler())
}

fn names_arch(vendor: Vendor, word: &Word) -> bool {
    TABLE.recognize(vendor, word.text, None).is_some_and(|(flag, _)| flag.takes == Some(Takes::Arch))
}

pub fn is_message(statement: &Statement) -> bool {
    let is_printer = |word: &Word| {
        matches!(word.text.trim_start_matches(['@', '$', '(']), "echo" | "printf" | "info" | "warning" | "error")
    };
    !matches!(statement.role, Role::Assignment(_)) && statement.words.iter().take(2).any(is_printer)
}

impl<'a> Variables<'a> {
    pub fn new(statements: &[&'a Statement<'a>], source: Vendor) -> Variables<'a> {
        let mut variables = Variables { source, bits: FxHashMap::default(), values: FxHashMap::default() };
        for statement in statements {
            if let Role::Assignment(name) = statement.role {
                variables.values.entry(name).or_default().push(statement);
            }
        }
        // Each round follows one more reference, and real makefiles nest a few deep.
        for _ in 0..8 {
            let of_variable = |values: &[&Statement]| {
                let of_branch = |is_otherwise: bool| {
                    let branch =
                        values.iter().filter(|value| value.is_conditional && value.is_otherwise == is_otherwise);
                    branch.fold(0, |bits, value| bits | variables.of(&value.words))
                };
                values.iter().fold(of_branch(false) & of_branch(true), |bits, value| {
                    bits | variables.of(&value.words)
                        & if value.is_conditional { !(has::ARCH | has::LANGUAGE) } else { !0 }
                })
            };
            let next = variables.values.iter().map(|(&name, values)| (name, of_variable(values))).collect();
            if std::mem::replace(&mut variables.bits, next) == variables.bits {
                break;
            }
        }
        variables
    }

    pub fn of(&self, words: &[Word]) -> u16 {
        let of_word = |(index, word): (usize, &Word)| {
            let flag = TABLE
                .recognize(self.source, word.text, words.get(index + 1).map(|next| next.text))
                .map(|(flag, _)| flag);
            let ends =
                |endings: &[&str]| endings.iter().any(|ending| word.text.trim_end_matches(')').ends_with(ending));
            let own = [
                (is_compiler(word.text, self.source), has::COMPILER),
                (Vendor::BOTH.into_iter().any(|vendor| names_arch(vendor, word)), has::ARCH),
                (
                    matches!(
                        word.text,
                        "-c" | "-dc" | "--compile" | "--device-c" | "-E" | "-M" | "-MM" | "-fatbin" | "--genco"
                    ),
                    has::COMPILE_ONLY,
                ),
                (flag.is_some_and(|flag| flag.separable), has::SEPARABLE),
                (word.text.starts_with("-x") || word.text == "--x", has::LANGUAGE),
                (
                    ends(&[".o", ".a", ".obj", ".so"])
                        && index.checked_sub(1).is_none_or(|previous| words[previous].text != "-o"),
                    has::OBJECT,
                ),
                (ends(&[".cpp", ".cc", ".cxx", ".hip"]), has::DISGUISED_KERNEL),
                (ends(&[".c"]), has::C_SOURCE),
                (ends(&[".cu"]), has::KERNEL),
                (ends(&[".hip"]), has::HIP_SOURCE),
                (word.text.contains("std=c++"), has::CPP_STANDARD),
                (
                    word.text.contains("include") && (word.text.contains("/cuda") || word.text.contains("CUDA")),
                    has::TOOLKIT_HEADERS,
                ),
            ];
            // `$(sources:.cu=.o)` names objects, whatever the variable holds.
            let mask = if word.text.contains("=.o") || word.text.contains("%.o") { has::OBJECT } else { !0 };
            let inherited = word.references().map(|name| {
                self.bits.get(name).copied().unwrap_or(if name.eq_ignore_ascii_case(self.source.compiler()) {
                    has::COMPILER
                } else {
                    0
                })
            });
            own.iter().filter(|(holds, _)| *holds).map(|&(_, bit)| bit).chain(inherited).fold(0, |bits, bit| bits | bit)
                & mask
        };
        let bits = words.iter().enumerate().map(of_word).fold(0, |bits, bit| bits | bit);
        // So does `$(subst .cpp,.o, $(sources))`, of several words.
        let makes_objects = words.iter().any(|word| word.text.contains(",.o,") || word.text.contains(",%.o,"));
        let sources = has::DISGUISED_KERNEL | has::C_SOURCE | has::KERNEL | has::HIP_SOURCE;
        if makes_objects { bits & !sources | has::OBJECT } else { bits }
    }

    /// The first bits are for a rule's first prerequisite, and the second are for all of them.
    pub fn of_prerequisites(&self, text: &[u8]) -> (u16, u16) {
        let words = split(text, 0..text.len(), b"");
        (self.of(&words[..words.len().min(1)]), self.of(&words))
    }

    /// The result is the index of the command's word that runs the GPU compiler.
    pub fn compiler_in(&self, statement: &Statement) -> Option<usize> {
        let is_query = statement.words.iter().any(|word| matches!(word.text, "--version" | "-V" | "--help"));
        let is_run = matches!(statement.role, Role::Command(_)) && !is_query && !is_message(statement);
        // These ask about the compiler when they come first. After it they are files, as in `-o test`.
        let asks = |word: &Word| matches!(word.text, "which" | "command" | "test" | "[");
        statement.words.iter().take(4).take_while(|word| !asks(word)).position(|word| {
            is_run && !word.text.contains('=') && self.of(std::slice::from_ref(word)) & has::COMPILER != 0
        })
    }

    /// The closure holds the variables and all that they refer to, however indirectly.
    pub fn closure(&self, names: impl Iterator<Item = &'a str>) -> FxHashSet<&'a str> {
        let (mut pending, mut reached) = (Vec::from_iter(names), FxHashSet::default());
        while let Some(name) = pending.pop() {
            if reached.insert(name) {
                pending.extend(
                    self.values
                        .get(name)
                        .into_iter()
                        .flatten()
                        .flat_map(|value| &value.words)
                        .flat_map(Word::references),
                );
            }
        }
        reached
    }

    /// make's own compiler variable may be just the GPU compiler in some configurations, and another in the rest.
    pub fn is_sometimes_compiler(&self, name: &str) -> bool {
        let values = self.values.get(name).filter(|_| matches!(name, "CC" | "CXX")).map_or(&[][..], |values| values);
        let (gpu, host): (Vec<&Statement>, Vec<_>) =
            values.iter().partition(|value| self.of(&value.words) & has::COMPILER != 0);
        // An earlier run added these.
        let is_own =
            |word: &&Word| !word.text.starts_with("--offload-arch=") && word.variable() != Some(KERNEL_FLAGS_VARIABLE);
        gpu.iter().all(|value| value.is_conditional && value.words.iter().filter(is_own).count() == 1)
            && (gpu.len() == 1 || !gpu.is_empty() && !host.is_empty())
    }

    /// Every value of these variables is the name of one GPU.
    pub fn holding_arch(&self) -> FxHashSet<&'a str> {
        let names_gpu = |word: &Word| crate::base::parse_arch(word.text).is_ok() || word.text == "native";
        let is_arch = |value: &&Statement| matches!(&value.words[..], [word] if names_gpu(word));
        self.values.iter().filter(|(_, values)| values.iter().all(is_arch)).map(|(&name, _)| name).collect()
    }
}
