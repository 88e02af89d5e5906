//! This module ports the architectures and the flags that a command passes to the compiler.

use super::{CMake, Command};
use crate::builds::common::flags::{Arch, List};
use crate::builds::common::words::{Word, split};

impl CMake<'_, '_> {
    pub(super) fn port_architectures(&mut self, command: &Command) {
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

    pub(super) fn fit_standard(&mut self, command: &Command) {
        let property = format!("{}_STANDARD", self.old);
        for pair in command.arguments.windows(2).filter(|pair| pair[0].text.ends_with(&property)) {
            if let Some(year) = self.porter.fitted_standard(pair[1].text) {
                self.porter.edit(pair[1].span.clone(), year.to_string());
            }
        }
    }

    pub(super) fn port_flags(&mut self, command: &Command) {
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
            let is_cmakes =
                variable.starts_with("CMAKE_") || matches!(&*variable, "CUDA_NVCC_FLAGS" | "HIP_HIPCC_FLAGS");
            let is_string = is_cmakes || first.contains("SHELL:") || first.contains(' ') || is_plain(&run[0]);
            let arch = if is_cmakes || is_in_expression {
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
}
