//! This module ports the variables, targets and languages in a command's arguments.

use super::{CMake, Command};
use crate::base::Vendor;
use crate::base::general_lints::BUILD_STEP;
use crate::builds::common::flags::TABLE;
use crate::builds::common::words::Word;
use crate::table::facts::{CMAKE_NAME, CmakeName};
use crate::table::names::{CMAKE_VERSIONS, UNPAIRED_CMAKE_VARIABLES};
use regex::bytes::Regex;
use std::sync::LazyLock;

/// The pattern matches a name, a target, a library's variable or a generator expression's language, of either vendor.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?-u)\$\{CUDA_(?<library>\w+_)?LIBRAR(?:Y|IES)\}|(?<genex>\$<(?:COMPILE|LINK)_LANG\w+:[\w,]+)|\b(?:CUDA|hip|roc|hiprtc)::\w+|\w*(?:CUDA|HIP|hip_|cuda_std)\w*";
    Regex::new(pattern).expect("it is valid")
});

impl CMake<'_, '_> {
    pub(super) fn port_names(&mut self, command: &Command) {
        let text = self.porter.text;
        for argument in &command.arguments {
            for found in NAME.captures_iter(&text[argument.span.clone()]) {
                let whole = Word::new(
                    text,
                    argument.span.start + found.get_match().start()..argument.span.start + found.get_match().end(),
                );
                let is_prose = command.name == "message" && text[whole.span.start - 1] != b'{';
                let library = found
                    .name("library")
                    .map(|name| String::from_utf8_lossy(name.as_bytes()).trim_end_matches('_').to_lowercase());
                let new = match whole.text.split_once("::") {
                    _ if is_prose => None,
                    _ if found.name("genex").is_some() => Some(self.in_expression(whole.text)),
                    _ if whole.text.starts_with("${") => {
                        self.library_target(command, &whole, &library.unwrap_or("cudart".into()), false)
                    }
                    Some(("CUDA", name)) => self.library_target(command, &whole, name, true),
                    Some(_) if self.to_hip() => None,
                    Some(_) if whole.text == "hip::device" => Some("gpuport::device".into()),
                    Some((_, name)) if TABLE.is_unmatched(Vendor::Hip, name) => {
                        self.porter.report(
                            &BUILD_STEP,
                            whole.span.clone(),
                            format!("CUDA has no counterpart of the library {name}"),
                        );
                        Some(name.into())
                    }
                    Some(_) => TABLE
                        .library
                        .iter()
                        .find(|library| library.target == whole.text)
                        .map(|library| format!("CUDA::{}", library.cuda[0])),
                    None => self.variable(&whole),
                };
                new.into_iter().for_each(|new| self.porter.edit(whole.span.clone(), new));
            }
            // The build may name a library directly.
            if let Some(library) = TABLE.library(self.porter.options.goal.source(), argument.text).filter(|_| {
                command.name.ends_with("link_libraries")
                    && argument.span != command.arguments[0].span
                    && argument.text != "toolkit"
            }) {
                let target = if self.to_hip() {
                    self.library_target(command, argument, argument.text, true)
                } else {
                    Some(format!("CUDA::{}", library.cuda[0]))
                };
                target.into_iter().for_each(|target| self.porter.edit(argument.span.clone(), target));
            }
            if command.name != "message" {
                self.porter.port_paths(argument.span.clone());
            }
        }
    }

    fn in_expression(&self, text: &str) -> String {
        let pairs = [
            (self.old.as_str(), self.new.as_str()),
            if self.to_hip() { ("NVIDIA", "Clang") } else { ("Clang", "NVIDIA") },
        ];
        let is_about_gpu = text.split([':', ',']).any(|word| word == self.old);
        crate::base::map_identifiers(text, |word| {
            pairs.iter().find(|(old, _)| *old == word && is_about_gpu).map(|(_, new)| (*new).into())
        })
    }

    fn library_target(&mut self, command: &Command, word: &Word, name: &str, is_target: bool) -> Option<String> {
        if !self.to_hip() {
            return None;
        }
        let Some(library) =
            TABLE.library.iter().find(|library| library.cuda.iter().any(|known| known.eq_ignore_ascii_case(name)))
        else {
            if is_target || TABLE.is_unmatched(Vendor::Cuda, name) {
                self.porter.report(
                    &BUILD_STEP,
                    word.span.clone(),
                    format!("HIP has no counterpart of the library {name}"),
                );
            }
            // A plain name lets the rest of the project configure, and fails when this target links.
            return is_target.then(|| name.into());
        };
        if command.name != "message" && !command.name.ends_with("if") {
            self.need_package(command, library);
        }
        Some(library.target.clone())
    }

    fn variable(&mut self, word: &Word) -> Option<String> {
        let (old, new, to_hip) = (&self.old, &self.new, self.to_hip());
        let is_shared = UNPAIRED_CMAKE_VARIABLES.has(word.text);
        let listed = CMAKE_NAME.iter().find_map(|&CmakeName { cuda, hip }| {
            if to_hip { (cuda == word.text).then_some(hip) } else { (hip == word.text).then_some(cuda) }
        });
        if to_hip && CMAKE_VERSIONS.has(word.text) {
            let finding = self.porter.report(
                &crate::rules::lints::VERSION_GATE,
                word.span.clone(),
                format!("`{}` counts as CUDA 12.9's in HIP", word.text),
            );
            finding.is_guarded = true;
            return None;
        }
        let standard = word
            .text
            .strip_prefix(&format!("{}_std_", old.to_lowercase()))
            .map(|year| format!("{}_std_{year}", new.to_lowercase()));
        let general = word
            .text
            .strip_prefix(&format!("CMAKE_{old}_"))
            .filter(|_| !is_shared)
            .map(|rest| format!("CMAKE_{new}_{rest}"));
        listed.map(String::from).or(standard).or(general)
    }
}
