//! hipcc's commands get the flags that keep nvcc's meaning, and nvcc's commands lose them.

use super::script::{Role, Statement};
use super::variables::{Variables, has};
use crate::base::BuildSystem;
use crate::builds::common::Porter;
use crate::builds::common::flags::{KERNEL_FLAGS_COMMENT as COMMENT, KERNEL_FLAGS_VARIABLE as VARIABLE, kernel_flags};
use crate::table::names::KERNEL_FLAGS;
use bstr::ByteSlice;

/// `all` has the statements of related files too.
pub fn add(porter: &mut Porter, system: BuildSystem, own: &[Statement], all: &[&Statement], variables: &Variables) {
    let (text, reference) = (porter.text, format!("$({VARIABLE})"));
    let bits_of_commands =
        all.iter().filter(|it| variables.compiler_in(it).is_some()).map(|it| variables.of(&it.words));
    let all_bits = bits_of_commands.fold(0, |all, bits| all | bits);
    let place = |statement: &Statement| match statement.role {
        // make's own rules take the flags with the compiler, and so does a variable that may hold another compiler.
        Role::Assignment(name)
            if matches!(name, "CC" | "CXX") && all_bits & (has::COMPILE_ONLY | has::KERNEL) == 0
                || variables.is_sometimes_compiler(name) =>
        {
            statement.words.last().filter(|_| variables.of(&statement.words) & has::COMPILER != 0).map(|it| it.span.end)
        }
        Role::Command(ref rule) => {
            let (compiler, bits) =
                (&statement.words[variables.compiler_in(statement)?], variables.of(&statement.words));
            if compiler.variable().is_some_and(|name| variables.is_sometimes_compiler(name)) {
                return None;
            }
            let inputs = bits | variables.of_prerequisites(&text[rule.clone()]).1;
            let only_links = bits & has::COMPILE_ONLY == 0
                && inputs & (has::OBJECT | has::KERNEL | has::DISGUISED_KERNEL) == has::OBJECT;
            // Relocatable kernels get their machine code as they are linked.
            (!only_links || all_bits & has::SEPARABLE != 0).then_some(compiler.span.end)
        }
        _ => None,
    };
    let lacks_flags = |statement: &&Statement| {
        statement.words.iter().all(|word| word.text != reference && word.text != KERNEL_FLAGS.spellings[0])
    };
    let ends = Vec::from_iter(own.iter().filter(lacks_flags).filter_map(place));
    let flags = if system == BuildSystem::Shell { kernel_flags() } else { reference };
    for &end in &ends {
        porter.insert(end + usize::from(text.get(end).is_some_and(|byte| b"\"'".contains(byte))), &format!(" {flags}"));
    }
    if system == BuildSystem::Make && !ends.is_empty() && !own.iter().any(|it| it.role == Role::Assignment(VARIABLE)) {
        porter.insert(own[0].span.start, &definition());
    }
}

fn definition() -> String {
    let (first, rest) = KERNEL_FLAGS.spellings.split_at(KERNEL_FLAGS.spellings.len() / 2 + 1);
    format!("{COMMENT}\n{VARIABLE} = {} \\\n  {}\n\n", first.join(" "), rest.join(" "))
}

/// Only what `add` wrote is taken back. Flags that were edited since are translated like any others.
pub fn remove(porter: &mut Porter) {
    let (text, definition) = (porter.text, definition().replace('\n', porter.newline));
    let mut written = vec![format!(" {}", kernel_flags())];
    written
        .extend(text.contains_str(&definition).then(|| [definition, format!(" $({VARIABLE})")]).into_iter().flatten());
    for part in written {
        porter.erased.extend(text.find_iter(&part).map(|at| at..at + part.len()));
    }
}
