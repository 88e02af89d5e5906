//! In makefiles and shell scripts, this module ports the GPU compiler's commands and the variables that feed them.

mod kernel_flags;
pub mod related;
mod script;
mod variables;

use crate::base::{BuildSystem, Vendor};
use crate::builds::common::flags::{self, Arch, List};
use crate::builds::common::words::{Word, readable};
use crate::builds::common::{Porter, Surroundings};
use bstr::ByteSlice;
use rustc_hash::FxHashMap;
use script::{Role, Statement, parse};
use variables::{Variables, has, is_compiler, is_message};

pub fn port(porter: &mut Porter, system: BuildSystem, surroundings: &Surroundings) {
    let (source, target) = (porter.options.goal.source(), porter.options.goal.target);
    let own = parse(porter.text, system);
    let texts = Vec::from_iter(surroundings.related.iter().map(|text| readable(text)));
    let related = Vec::from_iter(texts.iter().flat_map(|text| parse(text, system)));
    let all = Vec::from_iter(own.iter().chain(&related));
    let variables = Variables::new(&all, source);
    let commands = || all.iter().filter(|statement| variables.compiler_in(statement).is_some());
    let is_script_for_gpu =
        commands().next().is_some() || variables.bits.values().any(|bits| bits & has::COMPILER != 0);
    // SYCL's compiler takes some of the same flags, for another language.
    if !is_script_for_gpu && own.iter().flat_map(|statement| &statement.words).any(|word| word.text == "-fsycl") {
        return;
    }
    // A conditional may only compare the name of HIP's platform.
    let running = all.iter().filter(|statement| statement.role != Role::Other);
    let names_target = running.flat_map(|statement| &statement.words).any(|word| is_compiler(word.text, target));
    // An earlier release ported this file, and knew no such flags.
    if target == Vendor::Hip && names_target && !is_script_for_gpu && surroundings.needs.has_cuda_kernels {
        kernel_flags::add(porter, system, &own, &all, &Variables::new(&all, target));
    }
    if system == BuildSystem::Shell && !is_script_for_gpu || names_target && is_script_for_gpu {
        return keep_dual(porter, &own, names_target);
    }
    if target == Vendor::Cuda {
        kernel_flags::remove(porter);
    }
    let is_builtin_compiler =
        ["CC", "CXX"].iter().any(|name| variables.bits.get(name).is_some_and(|bits| bits & has::COMPILER != 0))
            && commands().next().is_none();
    let implicit = ["CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "LDLIBS"].into_iter().filter(|_| is_builtin_compiler);
    let named =
        variables.values.keys().copied().filter(|name| {
            variables.bits[name] & has::COMPILER != 0 || name.to_lowercase().contains(source.compiler())
        });
    let for_compiler = variables
        .closure(commands().flat_map(|command| &command.words).flat_map(Word::references).chain(implicit).chain(named));
    let is_separable = commands().any(|command| variables.of(&command.words) & has::SEPARABLE != 0);
    let is_strict = all.iter().flat_map(|it| &it.words).any(|word| word.text == "-Werror");
    let holding_arch = variables.holding_arch();
    let is_ported_arch =
        |name: &str| holding_arch.contains(name) && (target == Vendor::Hip || porter.options.goal.arch.len() < 2);
    let mut by_rule = FxHashMap::default();
    let compiles =
        |command: &&Statement| variables.of(&command.words) & (has::COMPILE_ONLY | has::DISGUISED_KERNEL) != 0;
    let sets_compiler = |statement: &&Statement| {
        matches!(statement.role, Role::Assignment("CXX")) && variables.of(&statement.words) & has::COMPILER != 0
    };
    if let Some(assignment) = own.iter().find(sets_compiler).filter(|_| surroundings.needs.has_kernels_in_cpp)
        && !commands().any(compiles)
        && porter.text.contains_str(".o")
    {
        replace_builtin_rule(porter, assignment);
    }
    for statement in own.iter().filter(|statement| !is_message(statement)) {
        let compiler = variables.compiler_in(statement);
        let variable = if let Role::Assignment(name) = statement.role { Some(name) } else { None };
        if variable.is_some_and(|name| for_compiler.contains(name) && is_ported_arch(name)) {
            let (span, is_sources) = (statement.words[0].span.clone(), source.has_gpu(statement.words[0].text));
            if is_sources || statement.words[0].text == "native" && !porter.options.goal.arch.is_empty() {
                let names = porter.architectures(&span).join(",");
                porter.edit(span, names);
            }
            continue;
        }
        // A path to one toolkit says nothing of where the other is.
        let is_file_test = statement.words.iter().any(|word| {
            word.text.contains("wildcard")
                || matches!(word.text, "-x" | "-e" | "-f") && compiler.is_none() && variable.is_none()
        });
        for word in statement.words.iter().filter(|word| {
            is_compiler(word.text, source) && (variable.is_some() || !word.text.starts_with('-') || compiler.is_some())
        }) {
            let lead = word
                .text
                .rfind('=')
                .map_or(word.text.len() - word.text.trim_start_matches(['@', '-', '+']).len(), |at| at + 1);
            let start = if is_file_test { word.span.end - source.compiler().len() } else { word.span.start + lead };
            porter.edit(start..word.span.end, target.compiler());
            // A question about the version is no compilation, so its flags aren't ported below.
            if let Some(flag) = statement.words.iter().find(|it| it.text == "-V" && target == Vendor::Hip) {
                porter.edit(flag.span.clone(), "--version");
            }
            if target == Vendor::Hip && variable.is_some_and(|name| variables.is_sometimes_compiler(name)) {
                let flags = porter.arch_flags(&word.span);
                porter.insert(word.span.end, &format!(" {flags}"));
            }
        }
        let is_for_compiler = compiler.is_some() || variable.is_some_and(|name| for_compiler.contains(name));
        porter.port_flags(
            &statement.words,
            List { is_for_compiler, separator: " ", arch: Arch::Replace(&is_ported_arch) },
        );
        porter.port_paths(statement.span.clone());
        match compiler {
            Some(index) => {
                let span = if let Role::Command(span) = &statement.role { span.clone() } else { 0..0 };
                let prerequisites =
                    *by_rule.entry(span.clone()).or_insert_with(|| variables.of_prerequisites(&porter.text[span]));
                complete(porter, statement, index, prerequisites, &variables, is_separable, surroundings)
            }
            None if target == Vendor::Hip
                && matches!(statement.role, Role::Command(_))
                && variables.of(&statement.words) & has::TOOLKIT_HEADERS != 0
                && is_script_for_gpu =>
            {
                let is_compile =
                    variables.of(&statement.words) & (has::COMPILE_ONLY | has::DISGUISED_KERNEL | has::C_SOURCE) != 0;
                // HIP's headers warn of each status that is discarded.
                let flags = format!(" -D__HIP_PLATFORM_AMD__{}", if is_strict { " -Wno-unused-result" } else { "" });
                if let Some(word) = statement.words.first().filter(|_| is_compile) {
                    porter.insert(word.span.end, &flags);
                }
            }
            None => {}
        }
    }
    if target == Vendor::Hip {
        kernel_flags::add(porter, system, &own, &all, &variables);
    }
}

/// A file that names both compilers already chooses between them.
fn keep_dual(porter: &mut Porter, statements: &[Statement], is_dual: bool) {
    let source = porter.options.goal.source();
    if let Some(word) =
        statements.iter().flat_map(|statement| &statement.words).find(|word| is_dual && is_compiler(word.text, source))
    {
        let message = "this file names both vendors' compilers, and is left as it is".into();
        let finding = porter.report(&crate::base::general_lints::BUILD_STEP, word.span.clone(), message);
        let flags = source.pick(format!(", and give hipcc `{}`", flags::kernel_flags()), String::new());
        (finding.severity, finding.help) =
            (crate::base::Severity::Warning, format!("build it with its own setting for {}{flags}", source.other()));
    }
}

/// The command gets the flags for what the source's compiler did by itself, and the target's must be told.
fn complete(
    porter: &mut Porter,
    command: &Statement,
    compiler: usize,
    prerequisites: (u16, u16),
    variables: &Variables,
    is_separable: bool,
    surroundings: &Surroundings,
) {
    let (text, (first, all)) = (&porter.text[command.span.clone()], prerequisites);
    let inputs = [("$<", first), ("$^", all), ("$+", all)].into_iter().filter(|(name, _)| text.contains_str(name));
    let files = has::OBJECT | has::DISGUISED_KERNEL | has::C_SOURCE | has::KERNEL | has::HIP_SOURCE;
    let bits = inputs.fold(variables.of(&command.words), |bits, (_, input)| bits | input & files);
    let (place, links) = (command.words[compiler].span.clone(), bits & has::COMPILE_ONLY == 0);
    let has_sources = !links || bits & (has::KERNEL | has::DISGUISED_KERNEL) != 0;
    let (mut early, mut late) = (Vec::new(), Vec::new());
    // Such a variable got the GPUs where it names the GPU compiler.
    let has_own_gpus = |name: &str| variables.is_sometimes_compiler(name);
    let is_complete =
        porter.options.goal.target == Vendor::Hip && command.words[compiler].references().any(has_own_gpus);
    if bits & has::ARCH == 0 && (has_sources || is_separable) && !is_complete {
        early.push(porter.arch_flags(&place));
    }
    if porter.options.goal.target == Vendor::Hip {
        if links && is_separable {
            early.push(if bits & has::SEPARABLE == 0 { "-fgpu-rdc --hip-link" } else { "--hip-link" }.into());
        }
        // hipcc would read an object that follows a source as one more source.
        let files_of = |word: &Word| variables.of(std::slice::from_ref(word)) & files;
        let after_source =
            command.words.windows(2).skip_while(|pair| files_of(&pair[0]) & (has::KERNEL | has::DISGUISED_KERNEL) == 0);
        let mut inputs = after_source.filter(|pair| pair[0].text != "-o" && links && bits & has::LANGUAGE == 0);
        if let Some(pair) = inputs.find(|pair| files_of(&pair[1]) == has::OBJECT) {
            porter.insert(pair[1].span.start, "-x none ");
        }
        early.extend((bits & has::C_SOURCE != 0).then(|| "-D__HIP_PLATFORM_AMD__".into()));
        // nvcc leaves a C++ standard out for a C file, and clang stops at it.
        if !links
            && bits & has::C_SOURCE != 0
            && bits & has::CPP_STANDARD != 0
            && bits & (has::KERNEL | has::DISGUISED_KERNEL | has::LANGUAGE) == 0
        {
            late.push("-std=gnu17".into());
        }
        let is_mixed = |word: &&Word| word.text != "$<" && files_of(word) & has::C_SOURCE != 0;
        let has_both = bits & has::KERNEL != 0 && bits & has::CPP_STANDARD != 0 && bits & has::LANGUAGE == 0;
        if let Some(file) = command.words.iter().find(is_mixed).filter(|_| has_both && links) {
            let message = "hipcc refuses a C file in a command with a C++ standard".into();
            porter.report(&crate::base::general_lints::BUILD_STEP, file.span.clone(), message).help =
                "compile it in a command of its own, or drop `-std`: kernels get C++17".into();
        }
    } else {
        early.push("-forward-unknown-to-host-compiler".into());
        if has_sources {
            early.push(flags::flags_for(Vendor::Cuda).join(" "));
        }
        let hides_kernels =
            bits & has::HIP_SOURCE != 0 || bits & has::DISGUISED_KERNEL != 0 && surroundings.needs.has_kernels_in_cpp;
        if hides_kernels && bits & has::LANGUAGE == 0 && (!links || bits & has::OBJECT == 0) {
            early.push("-x cu".into());
        }
    }
    early.extend(surroundings.needs.defines.iter().filter(|_| has_sources).map(|name| format!("-D{name}")));
    late.extend(surroundings.needs.libraries.iter().filter(|_| links).map(|name| format!("-l{name}")));
    let after = |word: &Word| {
        word.span.end + usize::from(porter.text.get(word.span.end).is_some_and(|byte| b"\"'".contains(byte)))
    };
    let last = command
        .words
        .iter()
        .take_while(|word| !word.text.trim_start_matches(['1', '2']).starts_with('>'))
        .last()
        .unwrap_or(&command.words[compiler]);
    let ends = [
        after(&command.words[compiler]),
        after(last) + porter.text[last.span.end..command.span.end].iter().take_while(|&&byte| byte == b')').count(),
    ];
    // A compiler that is named outside the tree stays the source's by its name, so a later run comes here again.
    let written = Vec::from_iter(command.words.iter().map(|word| word.text));
    for (offset, mut flags) in ends.into_iter().zip([early, late]) {
        flags.retain(|flag: &String| !flag.split(' ').all(|word| written.contains(&word)));
        porter.insert(offset, &flags.iter().map(|flag| format!(" {flag}")).collect::<String>());
    }
}

/// make's own rule would have nvcc hand a `.cpp` file with kernels to the host compiler.
fn replace_builtin_rule(porter: &mut Porter, assignment: &Statement) {
    let flags = format!(
        "{} -forward-unknown-to-host-compiler {} -x cu",
        porter.arch_flags(&assignment.span),
        flags::flags_for(Vendor::Cuda).join(" ")
    );
    let gap = if porter.text.ends_with(b"\n") { "\n" } else { "\n\n" };
    porter
        .insert(porter.text.len(), &format!("{gap}%.o: %.cpp\n\t$(CXX) {flags} $(CPPFLAGS) $(CXXFLAGS) -c $< -o $@\n"));
}
