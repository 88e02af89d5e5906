//! This module ports CMake's languages, packages, targets, architectures and flags. The modules in `support/cmake/` do
//! what needs the final list of sources.

mod dual;
mod flags;
mod names;
pub(super) mod syntax;

use crate::base::general_lints::BUILD_STEP;
use crate::base::generated::FOLDER;
use crate::base::{Severity, Vendor};
use crate::builds::common::flags::{Library, TABLE};
use crate::builds::common::words::Word;
use crate::builds::common::{Porter, Surroundings};
use std::collections::BTreeSet;
use std::ops::Range;
use syntax::{Command, parse};

/// These name the folder of the file that is being read. The first serves outside a function, and the second in one.
const OWN_FOLDER: [&str; 2] = ["${CMAKE_CURRENT_LIST_DIR}/", "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/"];

const ROCM_HINTS: &str = "set(CMAKE_HIP_COMPILER_HINTS $ENV{ROCM_PATH}/llvm/bin /opt/rocm/llvm/bin)";

struct CMake<'a, 'p> {
    porter: &'a mut Porter<'p>,
    surroundings: &'a Surroundings<'a>,
    /// These are CMake's names for the source's language and the target's.
    old: String,
    new: String,
    /// Every later command can count on these packages.
    found: BTreeSet<&'static str>,
    sets_arch: bool,
    enables_language: bool,
    /// This is the variable in `enable_language(${NAME})`, if its default is the source's language.
    language_variable: Option<String>,
}

pub fn port(porter: &mut Porter, surroundings: &Surroundings) {
    let (commands, comments) = parse(porter.text);
    porter.comments = comments;
    let (old, new) = (porter.options.goal.source().to_string(), porter.options.goal.target.to_string());
    let enables = |language: &str| {
        commands.iter().find(|command| matches!(&*command.name, "project" | "enable_language") && command.has(language))
    };
    if let Some(command) = dual::source_command(&commands, porter.options.goal.target) {
        let finding = porter.report(
            &BUILD_STEP,
            command.span.clone(),
            "this file already chooses between the vendors, and is left as it is".into(),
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
        if cmake.porter.text[command.span.clone()] == *ROCM_HINTS.as_bytes() {
            continue;
        }
        cmake.port_command(command);
        cmake.port_architectures(command);
        cmake.fit_standard(command);
        cmake.port_flags(command);
        cmake.port_names(command);
    }
}

/// The paths lead from a CMake file's folder to the support modules that it includes.
pub fn included_support(text: &[u8]) -> Vec<String> {
    if !bstr::ByteSlice::contains_str(text, format!("{FOLDER}/")) {
        return Vec::new();
    }
    let includes = parse(text).0.into_iter().filter(|command| command.name == "include");
    includes
        .filter_map(|command| {
            Some(OWN_FOLDER.iter().find_map(|folder| command.argument(0).strip_prefix(folder))?.into())
        })
        .collect()
}

impl CMake<'_, '_> {
    fn to_hip(&self) -> bool {
        self.porter.options.goal.target == Vendor::Hip
    }

    fn indentation(&self, command: &Command) -> String {
        let blanks = self.porter.text[..command.span.start].iter().rev().take_while(|byte| b" \t".contains(byte));
        blanks.map(|&byte| char::from(byte)).collect()
    }

    fn add_before(&mut self, command: &Command, line: &str) {
        self.porter.insert(command.span.start, &format!("{line}\n{}", self.indentation(command)));
    }

    fn add_after(&mut self, command: &Command, line: &str) {
        let rest = crate::builds::common::words::line_at(self.porter.text, command.span.end).trim_ascii_end();
        let end = command.span.end + if rest.trim_ascii_start().starts_with(b"#") { rest.len() } else { 0 };
        self.porter.insert(end, &format!("\n{}{line}", self.indentation(command)));
    }

    /// The command becomes a `set` of the `kept` arguments, with `last` after them.
    fn become_set<'w>(&mut self, command: &Command, kept: impl Iterator<Item = &'w Word<'w>>, last: &str) {
        let (mut start, mut gap) = (command.span.start, "set(");
        for word in kept {
            if !self.porter.text[start..word.span.start].trim_ascii().is_empty() {
                self.porter.edit(start..word.span.start, gap);
            }
            (start, gap) = (word.span.end, " ");
        }
        if start > command.span.start {
            self.porter.edit(start..command.span.end - 1, last);
        }
    }

    fn architectures(&mut self, place: &Range<usize>) -> Vec<String> {
        self.porter.architectures(place).iter().map(|name| name.replace("sm_", "")).collect()
    }

    /// The GPUs are named before a command enables the language, and the support module is included after it.
    fn prepare_language(&mut self, command: &Command, is_enabled: bool) {
        if !self.sets_arch && is_enabled {
            let names = self.architectures(&command.span).join(";");
            self.add_before(
                command,
                &format!("set(CMAKE_{}_ARCHITECTURES \"{names}\" CACHE STRING \"The GPUs to build for\")", self.new),
            );
        }
        // CMake itself looks only on the path. A nested project has its compiler from the one above.
        let is_served = self.surroundings.is_nested && command.name == "project";
        if is_enabled
            && self.to_hip()
            && !is_served
            && !bstr::ByteSlice::contains_str(self.porter.text, "_COMPILER_HINTS")
        {
            self.add_before(command, ROCM_HINTS);
        }
        let module = format!("{}.cmake", self.porter.options.goal.target.key());
        if !self.porter.options.writes_support() {
            let finding = self.porter.report(
                &crate::rules::lints::NEEDS_SUPPORT,
                command.span.clone(),
                format!("the build needs the support module {module}"),
            );
            finding.help = format!("give each kernel's source the property LANGUAGE {}", self.new);
        } else if self.porter.support.insert(module.clone())
            && !bstr::ByteSlice::contains_str(
                self.porter.text,
                format!("gpuport/{}.cmake", self.porter.options.goal.source().key()),
            )
            || !command.is_top_level && is_enabled
        {
            let folder = OWN_FOLDER[usize::from(command.is_in_function)];
            self.add_after(command, &format!("include(\"{folder}{}{module}\")", self.surroundings.support_path));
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
            } else if command.name == "set" {
                let (name, new) = (command.argument(0), &self.new);
                let message = format!("`{name}` is now {new} by default, in this folder");
                let finding = self.porter.report(&BUILD_STEP, command.arguments[index].span.clone(), message);
                (finding.severity, finding.help) =
                    (Severity::Warning, format!("if the folders above test it too, configure with -D{name}={new}"));
            }
        }
        if command.name == "enable_language" && self.language_variable.is_some() && command.argument(0).starts_with('$')
        {
            self.prepare_language(command, true);
        }
        let name = command.span.start..command.span.start + command.name.len();
        let old = self.porter.options.goal.source().key();
        match (&*command.name, self.to_hip()) {
            ("find_package" | "find_dependency", _) => self.port_package(command),
            ("find_library", _) => self.port_search(command),
            ("include", _) if command.argument(0).ends_with(&format!("gpuport/{old}.cmake")) => {
                let end = command.arguments[0].span.start + command.arguments[0].text.rfind(".cmake").unwrap_or(0);
                self.porter.edit(end - old.len()..end, self.porter.options.goal.target.key());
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
            ("set", false)
                if command.argument(0) == "CMAKE_CXX_COMPILER"
                    && command.argument(1).to_lowercase().contains("hipcc") =>
            {
                self.porter.edit(command.span.clone(), "set(GPUPORT_KERNELS_IN_CPP ON)")
            }
            ("set", true) if command.argument(0) == "CUDA_SEPARABLE_COMPILATION" => {
                self.porter.insert(command.arguments[0].span.start, "CMAKE_")
            }
            // These give objects to list in a target, where the sources can stand as well.
            ("cuda_compile" | "cuda_wrap_srcs", true)
                if command.name == "cuda_compile" || command.argument(1) == "OBJ" =>
            {
                let arguments = command.arguments.iter().skip(if command.name == "cuda_compile" { 0 } else { 2 });
                let kept = arguments
                    .take_while(|word| word.text != "OPTIONS")
                    .filter(|word| !matches!(word.text, "STATIC" | "SHARED" | "MODULE"));
                self.become_set(command, kept, "");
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
                self.become_set(command, command.arguments.iter().take(1), " \"\"")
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
        if !self.to_hip() && TABLE.is_unmatched(Vendor::Hip, package) && command.has("REQUIRED") {
            // The rest of the project still configures.
            let span = command.arguments.iter().find(|word| word.text == "REQUIRED").map(|word| word.span.clone());
            span.into_iter().for_each(|span| self.porter.edit(span, "QUIET"));
        }
        let (Some(first), Some(last), true) = (command.arguments.first(), command.arguments.last(), is_toolkit) else {
            return;
        };
        let kept = ["QUIET", "REQUIRED"].into_iter().filter(|word| command.has(word));
        let arguments = Vec::from_iter([if self.to_hip() { "hip" } else { "CUDAToolkit" }].into_iter().chain(kept));
        self.porter.edit(first.span.start..last.span.end, arguments.join(" "));
        if command.name == "find_package" && package == "CUDA" {
            self.add_after(
                command,
                "option(CUDA_PROPAGATE_HOST_FLAGS \"Give kernels the macros of CMAKE_CXX_FLAGS\" ON)",
            );
        }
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
        let (source, index) =
            (self.porter.options.goal.source(), 1 + usize::from(command.argument(1).starts_with("NAME")));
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
            self.become_set(command, [0, index].into_iter().map(|index| &command.arguments[index]), "");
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
}
