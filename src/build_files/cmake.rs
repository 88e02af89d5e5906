//! CMake: languages, packages, targets, architectures and flags. `support/hip.cmake` and `cuda.cmake` do what needs
//! the final list of sources.

use super::flags::{Arch, Library, List, TABLE};
use super::words::{Word, split};
use super::{BUILD_STEP, Porter, Surroundings};
use crate::options::Support;
use crate::{Severity, Vendor};
use regex::bytes::Regex;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

struct Command<'a> {
    /// In lower case.
    name: String,
    span: Range<usize>,
    /// With their quotes.
    arguments: Vec<Word<'a>>,
    /// It is in no conditional, loop or function.
    is_top_level: bool,
}

impl Command<'_> {
    fn argument(&self, index: usize) -> &str {
        self.arguments.get(index).map_or("", |word| word.text.trim_matches('"'))
    }

    fn has(&self, argument: &str) -> bool {
        (0..self.arguments.len()).any(|index| self.argument(index) == argument)
    }
}

fn parse(text: &[u8]) -> Vec<Command<'_>> {
    let mut parser = tree_sitter::Parser::new();
    parser.set_language(&tree_sitter_cmake::LANGUAGE.into()).expect("the grammar matches the library");
    let Some(tree) = parser.parse(text, None) else { return Vec::new() };
    let (mut commands, mut pending) = (Vec::<Command>::new(), vec![(tree.root_node(), 0)]);
    while let Some((node, depth)) = pending.pop() {
        if node.kind() == "argument" {
            commands
                .last_mut()
                .into_iter()
                .for_each(|command| command.arguments.push(Word::new(text, node.byte_range())));
            continue;
        }
        if let Some(name) = node.child(0).filter(|_| node.kind().ends_with("_command")) {
            let name = Word::new(text, name.byte_range()).text.to_lowercase();
            commands.push(Command { name, span: node.byte_range(), arguments: Vec::new(), is_top_level: depth == 1 });
        }
        let first = pending.len();
        pending.extend(node.named_children(&mut node.walk()).map(|child| (child, depth + 1)));
        pending[first..].reverse();
    }
    commands
}

/// Names that mean the same: CUDA's and HIP's. Of several with one HIP name, the first is the way back.
const NAMES: [(&str, &str); 15] = [
    ("CUDAToolkit_INCLUDE_DIRS", "hip_INCLUDE_DIRS"),
    ("CUDAToolkit_INCLUDE_DIRS", "HIP_INCLUDE_DIRS"),
    ("CUDA_INCLUDE_DIRS", "hip_INCLUDE_DIRS"),
    ("CUDA_TOOLKIT_INCLUDE", "hip_INCLUDE_DIRS"),
    ("CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES", "hip_INCLUDE_DIRS"),
    ("CUDAToolkit_LIBRARY_DIR", "hip_LIB_INSTALL_DIR"),
    ("CUDAToolkit_BIN_DIR", "hip_BIN_INSTALL_DIR"),
    ("CUDAToolkit_NVCC_EXECUTABLE", "hip_HIPCC_EXECUTABLE"),
    ("CUDA_NVCC_EXECUTABLE", "hip_HIPCC_EXECUTABLE"),
    ("CUDAToolkit_FOUND", "hip_FOUND"),
    ("CUDA_FOUND", "hip_FOUND"),
    ("CUDA_STANDARD", "HIP_STANDARD"),
    ("CUDA_STANDARD_REQUIRED", "HIP_STANDARD_REQUIRED"),
    ("CUDA_EXTENSIONS", "HIP_EXTENSIONS"),
    ("CUDA_VISIBILITY_PRESET", "HIP_VISIBILITY_PRESET"),
];

/// A name, a target, a library's variable or a generator expression's language, of either vendor.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?-u)\$\{CUDA_(?<library>\w+_)?LIBRAR(?:Y|IES)\}|(?<genex>\$<(?:COMPILE|LINK)_LANG\w+:[\w,]+)|\b(?:CUDA|hip|roc|hiprtc)::\w+|\w*(?:CUDA|HIP|hip_|cuda_std)\w*";
    Regex::new(pattern).expect("it is valid")
});

struct CMake<'a, 'p> {
    porter: &'a mut Porter<'p>,
    surroundings: &'a Surroundings<'a>,
    /// How CMake calls the source's language and the target's.
    old: String,
    new: String,
    /// The packages that every later command can count on.
    found: BTreeSet<&'static str>,
    sets_arch: bool,
    enables_language: bool,
    /// The variable in `enable_language(${NAME})`, where its default is the source's language.
    language_variable: Option<String>,
}

pub fn port(porter: &mut Porter, surroundings: &Surroundings) {
    let commands = parse(porter.text);
    let (old, new) = (porter.options.source().to_string(), porter.options.target.to_string());
    let enables = |language: &str| {
        commands.iter().find(|command| matches!(&*command.name, "project" | "enable_language") && command.has(language))
    };
    if let Some((command, _)) = enables(&old).zip(enables(&new)) {
        let finding = porter.report(
            &BUILD_STEP,
            command.span.clone(),
            "this file enables both vendors' languages, and is left as it is".into(),
        );
        (finding.severity, finding.help) = (Severity::Warning, format!("configure it with its own setting for {new}"));
        return;
    }
    let variable = format!("CMAKE_{old}_ARCHITECTURES");
    let sets_arch = commands.iter().any(|command| {
        command.name == "set" && command.is_top_level && command.argument(0) == variable && !command.has("CACHE")
    });
    let chosen_by = commands
        .iter()
        .filter(|command| command.name == "enable_language")
        .find_map(|command| command.arguments.first()?.variable());
    let has_default = |name: &&str| {
        commands
            .iter()
            .any(|command| command.name == "set" && command.argument(0) == *name && command.argument(1) == old)
    };
    let language_variable = chosen_by.filter(has_default).map(String::from);
    let enables_language = enables(&old).or(enables(&new)).is_some() || chosen_by.is_some();
    let mut cmake = CMake {
        enables_language,
        language_variable,
        porter,
        surroundings,
        old,
        new,
        found: BTreeSet::new(),
        sets_arch,
    };
    for command in commands
        .iter()
        .filter(|command| command.name != "message" || command.arguments.iter().any(|word| word.text.contains('$')))
    {
        cmake.port_command(command);
        cmake.port_architectures(command);
        cmake.port_flags(command);
        cmake.port_names(command);
    }
}

impl CMake<'_, '_> {
    fn to_hip(&self) -> bool {
        self.porter.options.target == Vendor::Hip
    }

    fn indentation(&self, command: &Command) -> String {
        let blanks = self.porter.text[..command.span.start].iter().rev().take_while(|byte| b" \t".contains(byte));
        blanks.map(|&byte| char::from(byte)).collect()
    }

    fn add_before(&mut self, command: &Command, line: &str) {
        self.porter.insert(command.span.start, &format!("{line}\n{}", self.indentation(command)));
    }

    fn add_after(&mut self, command: &Command, line: &str) {
        let rest = super::words::line_at(self.porter.text, command.span.end).trim_ascii_end();
        let end = command.span.end + if rest.trim_ascii_start().starts_with(b"#") { rest.len() } else { 0 };
        self.porter.insert(end, &format!("\n{}{line}", self.indentation(command)));
    }

    fn architectures(&mut self, place: &Range<usize>) -> Vec<String> {
        self.porter.architectures(place).iter().map(|name| name.replace("sm_", "")).collect()
    }

    /// Names the GPUs before a command enables the language, and includes the support module after it.
    fn prepare_language(&mut self, command: &Command, is_enabled: bool) {
        if !self.sets_arch && is_enabled {
            let names = self.architectures(&command.span).join(";");
            self.add_before(
                command,
                &format!("set(CMAKE_{}_ARCHITECTURES \"{names}\" CACHE STRING \"The GPUs to build for\")", self.new),
            );
        }
        let module = format!("{}.cmake", self.porter.options.target.key());
        if self.porter.options.support != Support::Headers {
            let finding = self.porter.report(
                &crate::rules::names::NEEDS_SUPPORT,
                command.span.clone(),
                format!("the build needs the support module {module}"),
            );
            finding.help = format!("give each kernel's source the property LANGUAGE {}", self.new);
        } else if self.porter.support.insert(module.clone())
            && !bstr::ByteSlice::contains_str(
                self.porter.text,
                format!("gpuport/{}.cmake", self.porter.options.source().key()),
            )
            || !command.is_top_level && is_enabled
        {
            self.add_after(
                command,
                &format!("include(\"${{CMAKE_CURRENT_LIST_DIR}}/{}{module}\")", self.surroundings.support_path),
            );
            let needs = &self.surroundings.needs;
            needs.defines.iter().for_each(|name| self.add_after(command, &format!("add_compile_definitions({name})")));
            needs.libraries.iter().for_each(|name| {
                self.add_after(command, &format!("link_libraries({})", name.replace("cuda", "CUDA::cuda_driver")))
            });
        }
    }

    fn port_command(&mut self, command: &Command) {
        let is_language = |index: usize| match &*command.name {
            "project" => index > 0,
            "set" => index == 1 && self.language_variable.as_deref() == Some(command.argument(0)),
            "enable_language" | "check_language" => true,
            _ => index > 0 && matches!(command.argument(index - 1), "LANGUAGE" | "LINKER_LANGUAGE"),
        };
        for index in (0..command.arguments.len())
            .filter(|&index| command.argument(index) == self.old && is_language(index))
            .collect::<Vec<_>>()
        {
            self.porter.edit(command.arguments[index].span.clone(), &self.new);
            if matches!(&*command.name, "project" | "enable_language") {
                self.prepare_language(command, true);
            }
        }
        if command.name == "enable_language" && self.language_variable.is_some() && command.argument(0).starts_with('$')
        {
            self.prepare_language(command, true);
        }
        let name = command.span.start..command.span.start + command.name.len();
        let old = self.porter.options.source().key();
        match (&*command.name, self.to_hip()) {
            ("find_package" | "find_dependency", _) => self.port_package(command),
            ("find_library", _) => self.port_search(command),
            ("include", _) if command.argument(0).ends_with(&format!("gpuport/{old}.cmake")) => {
                let end = command.arguments[0].span.start + command.arguments[0].text.rfind(".cmake").unwrap_or(0);
                self.porter.edit(end - old.len()..end, self.porter.options.target.key());
            }
            ("include", true) if matches!(command.argument(0), "FindCUDA" | "FindCUDAToolkit") => {
                self.porter.edit(command.span.start..command.span.end, "find_package(hip)");
            }
            ("cuda_add_executable" | "cuda_add_library" | "cuda_include_directories", true)
            | ("hip_add_executable" | "hip_add_library", false)
                if !command.arguments.iter().any(|word| word.text.ends_with("OPTIONS")) =>
            {
                self.porter.edit(name, &command.name[old.len() + 1..]);
            }
            ("cuda_add_cublas_to_target" | "cuda_add_cufft_to_target", true) => {
                let Some(library) = TABLE.library(Vendor::Cuda, command.name.split('_').nth(2).unwrap_or_default())
                else {
                    return;
                };
                self.need_package(command, library);
                self.porter.edit(name, "target_link_libraries");
                self.porter.insert(command.span.end - 1, &format!(" {}", library.target));
            }
            ("set", true) if command.argument(0) == "CUDA_SEPARABLE_COMPILATION" => {
                self.porter.insert(command.arguments[0].span.start, "CMAKE_")
            }
            // These give objects to list in a target, where the sources can stand as well.
            ("cuda_compile" | "cuda_wrap_srcs", true)
                if command.name == "cuda_compile" || command.argument(1) == "OBJ" =>
            {
                let kept = command
                    .arguments
                    .iter()
                    .skip(if command.name == "cuda_compile" { 0 } else { 2 })
                    .map(|word| word.text);
                let kept = kept
                    .take_while(|&word| word != "OPTIONS")
                    .filter(|word| !matches!(*word, "STATIC" | "SHARED" | "MODULE"));
                self.porter.edit(command.span.clone(), format!("set({})", Vec::from_iter(kept).join(" ")));
                if command.has("OPTIONS") {
                    let finding =
                        self.porter.report(&BUILD_STEP, name, "the options of this command are dropped".into());
                    (finding.severity, finding.help) = (
                        Severity::Warning,
                        "add those that aren't in CMAKE_HIP_FLAGS with target_compile_options".into(),
                    );
                }
            }
            ("cuda_select_nvcc_arch_flags", true) => {
                self.porter.edit(command.span.clone(), format!("set({} \"\")", command.argument(0)))
            }
            (
                "cuda_compile_ptx"
                | "cuda_compile_fatbin"
                | "cuda_compile_cubin"
                | "cuda_wrap_srcs"
                | "cuda_add_executable"
                | "cuda_add_library",
                true,
            )
            | ("hip_add_executable" | "hip_add_library", false) => {
                let help =
                    "list the sources in add_library or add_executable, and the options in target_compile_options";
                self.porter
                    .report(&BUILD_STEP, name, format!("this use of `{}` has no counterpart", command.name))
                    .help(Some(help));
            }
            _ => {}
        }
    }

    fn port_package(&mut self, command: &Command) {
        let package = command.argument(0);
        let is_toolkit = if self.to_hip() {
            matches!(package, "CUDAToolkit" | "CUDA")
        } else {
            package == "HIP"
                || TABLE.library.iter().any(|library| library.package.as_ref().unwrap_or(&library.hip) == package)
        };
        let (Some(first), Some(last), true) = (command.arguments.first(), command.arguments.last(), is_toolkit) else {
            return;
        };
        let kept = ["QUIET", "REQUIRED"].into_iter().filter(|word| command.has(word));
        let arguments = Vec::from_iter([if self.to_hip() { "hip" } else { "CUDAToolkit" }].into_iter().chain(kept));
        self.porter.edit(first.span.start..last.span.end, arguments.join(" "));
        if command.name == "find_package"
            && (package == "CUDA" || package.eq_ignore_ascii_case("hip"))
            && !self.enables_language
        {
            // The old packages compile kernels by themselves, where the new way is a language.
            self.add_after(command, &format!("enable_language({})", self.new));
            self.prepare_language(command, true);
        } else if command.name == "find_package" && self.to_hip() {
            self.prepare_language(command, false);
        }
    }

    fn port_search(&mut self, command: &Command) {
        let (source, index) = (self.porter.options.source(), 1 + usize::from(command.argument(1).starts_with("NAME")));
        let name = command.argument(index);
        if let Some(library) = TABLE.library(source, name) {
            self.porter.edit(
                command.arguments[index].span.clone(),
                if self.to_hip() { &library.hip } else { &library.cuda[0] },
            );
        } else if TABLE.is_unmatched(source, name) {
            // A plain name lets the rest of the project configure, and fails when this target links.
            self.porter.report(
                &BUILD_STEP,
                command.arguments[index].span.clone(),
                format!("{} has no counterpart of the library {name}", self.new),
            );
            self.porter.edit(command.span.clone(), format!("set({} {name})", command.argument(0)));
        }
    }

    fn need_package(&mut self, command: &Command, library: &'static Library) {
        let Some(package) =
            library.package.as_deref().filter(|&package| package != "hip" && !self.found.contains(package))
        else {
            return;
        };
        self.add_before(command, &format!("find_package({package} REQUIRED)"));
        self.found.extend(command.is_top_level.then_some(package));
    }

    fn port_architectures(&mut self, command: &Command) {
        let (property, variable) = (format!("{}_ARCHITECTURES", self.old), format!("CMAKE_{}_ARCHITECTURES", self.old));
        let Some(index) = (0..command.arguments.len())
            .find(|&index| command.argument(index) == property || command.argument(index) == variable)
        else {
            return;
        };
        let is_property =
            matches!(&*command.name, "set_target_properties" | "set_property") && command.argument(index) == property;
        let is_variable = command.argument(index) == variable
            && (command.name == "set" && index == 0 || command.name == "list" && command.argument(0) == "APPEND");
        let most = if command.name == "set_target_properties" { 1 } else { usize::MAX };
        let values = Vec::from_iter(
            command.arguments[index + 1..]
                .iter()
                .take_while(|word| !matches!(word.text, "CACHE" | "PARENT_SCOPE"))
                .take(most),
        );
        if is_property {
            self.porter.edit(command.arguments[index].span.clone(), format!("{}_ARCHITECTURES", self.new));
        }
        if let Some((first, last)) = values
            .first()
            .zip(values.last())
            .filter(|(first, _)| (is_property || is_variable) && !first.text.contains(&variable))
        {
            let span = first.span.start..last.span.end;
            let names = self.architectures(&span);
            self.porter.edit(span, if names.len() == 1 { names.concat() } else { format!("\"{}\"", names.join(";")) });
        }
    }

    fn port_flags(&mut self, command: &Command) {
        let variable = command.argument(usize::from(command.name != "set")).to_uppercase();
        let is_assignment = matches!(&*command.name, "set" | "list" | "string");
        let is_for_compiler = is_assignment
            && [&self.old, "NVCC"].iter().any(|mark| variable.contains(*mark))
            && (variable.contains("FLAG") || variable.contains("OPT"));
        let compiler = format!("CMAKE_{}_COMPILER}}", self.old);
        let runs_compiler = command.has("COMMAND")
            && command
                .arguments
                .iter()
                .any(|word| word.text.contains(&compiler) || word.text.contains("NVCC_EXECUTABLE"));
        if !is_assignment
            && !runs_compiler
            && !["options", "libraries", "properties", "property", "definitions"]
                .iter()
                .any(|ending| command.name.ends_with(ending))
            || command.argument(0).contains("REPLACE")
        {
            return;
        }
        let text = self.porter.text;
        let words_of = |argument: &Word| {
            let words = split(text, argument.span.clone(), b";>");
            let start = |word: &Word| {
                word.span.start
                    + [":", "SHELL:"].iter().fold(0, |skipped, lead| {
                        skipped + if word.text[skipped..].starts_with(lead) { lead.len() } else { 0 }
                    })
            };
            Vec::from_iter(words.iter().map(|word| Word::new(text, start(word)..word.span.end)))
        };
        // Unquoted arguments stand together, since a flag's value may be the next of them.
        let is_plain = |word: &Word| !word.text.starts_with('"') && !word.text.contains("$<");
        let mut is_in_expression = false;
        for run in command.arguments.chunk_by(|left, right| {
            is_plain(left) && is_plain(right)
                || left.text.contains("$<") && left.text.matches('>').count() < left.text.matches("$<").count()
        }) {
            let first = run[0].text;
            is_in_expression = first.contains(&format!("LANGUAGE:{}", self.old))
                || first.contains(&format!("ID:{}", self.old))
                || is_in_expression && !first.contains("$<") && !run[0].text.starts_with('"');
            let is_string = variable.starts_with("CMAKE_")
                || variable == "CUDA_NVCC_FLAGS"
                || first.contains("SHELL:")
                || first.contains(' ')
                || is_plain(&run[0]);
            let arch = if variable.starts_with("CMAKE_") || variable == "CUDA_NVCC_FLAGS" || is_in_expression {
                Arch::Drop("CMake names the GPUs")
            } else {
                Arch::Replace(&|_| false)
            };
            let list = List {
                is_for_compiler: is_for_compiler || runs_compiler || is_in_expression,
                separator: if is_string { " " } else { ";" },
                arch,
            };
            self.porter.port_flags(&Vec::from_iter(run.iter().flat_map(words_of)), list);
            is_in_expression &= !run[run.len() - 1].text.trim_end_matches('"').ends_with('>');
        }
    }

    fn port_names(&mut self, command: &Command) {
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
                    Some(_) => TABLE
                        .library
                        .iter()
                        .find(|library| library.target == whole.text)
                        .map(|library| format!("CUDA::{}", library.cuda[0])),
                    None => self.variable(&whole),
                };
                new.into_iter().for_each(|new| self.porter.edit(whole.span.clone(), new));
            }
            // The libraries that the build names directly.
            if let Some(library) = TABLE.library(self.porter.options.source(), argument.text).filter(|_| {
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
        crate::header::naming::map_words(text, |word| {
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
        let is_shared = ["SEPARABLE", "RESOLVE_DEVICE", "HOST_COMPILER", "RUNTIME_LIBRARY", "RESPONSE_FILE"]
            .iter()
            .any(|part| word.text.contains(part));
        let listed = NAMES.iter().find_map(|&(cuda, hip)| {
            if to_hip { (cuda == word.text).then_some(hip) } else { (hip == word.text).then_some(cuda) }
        });
        if to_hip
            && (word.text.starts_with("CUDAToolkit_VERSION")
                || word.text.starts_with("CUDA_VERSION")
                || word.text == "CMAKE_CUDA_COMPILER_VERSION")
        {
            let finding = self.porter.report(
                &crate::rules::gates::VERSION_GATE,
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
