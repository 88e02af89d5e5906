//! In a build that is to serve both vendors, a hard-coded path of the toolkit gives way to the stand-in's.
//! Where `gpuport/with-*` isn't in use, the build reads as before.

use super::cmake::syntax;
use super::common::Porter;
use super::common::flags::toolkit_folder;
use crate::base::general_lints::BUILD_STEP;
use crate::base::{BuildSystem, Severity, Vendor, is_identifier_byte};
use crate::table::names::{CHANGING_COMMANDS, TOOLKIT_VARIABLES};
use bstr::ByteSlice;
use regex::bytes::Regex;
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::LazyLock;

const VARIABLE: &str = "GPUPORT_TOOLKIT";

pub fn redirect(porter: &mut Porter, system: BuildSystem) {
    if system == BuildSystem::Setuptools && porter.options.goal.target == Vendor::Hip {
        return;
    }
    let text = porter.text;
    let source = porter.options.goal.source();
    report_own_hipify(porter);
    let is_whole = |path: &Range<usize>| {
        let is_inner = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-.".contains(byte);
        !text.get(path.end).is_some_and(is_inner)
            && !text[..path.start]
                .last()
                .is_some_and(|it| b")}".contains(it) || is_inner(it) && !is_flag(lead(text, path)))
    };
    static FOLDERS: LazyLock<[Regex; 2]> = LazyLock::new(|| Vendor::BOTH.map(fixed_folders));
    let found =
        FOLDERS[source.pick(0, 1)].captures_iter(text).filter_map(|found| Some(found.get(1).or(found.get(2))?.range()));
    let names = TOOLKIT_VARIABLES.of(porter.options.goal.source()).spellings;
    let follows_variable = |lead: &[u8]| {
        lead.contains_str(VARIABLE) || names.iter().any(|name| lead.contains_str(format!("$ENV{{{name}}}")))
    };
    let is_due =
        |path: &Range<usize>| is_whole(path) && !follows_variable(lead(text, path)) && !changes_files(lead(text, path));
    let paths = Vec::from_iter(found.filter(is_due));
    if system == BuildSystem::CMake {
        return redirect_cmake(porter, &paths);
    }
    for path in paths {
        let (lead, old) = (lead(text, &path), text[path.clone()].as_bstr());

        match system {
            _ if lead.contains(&b'#') => {}
            BuildSystem::Make => redirect_make(porter, path, lead),
            BuildSystem::Shell if !is_in_single_quotes(lead) => porter.edit(path, format!("${{{VARIABLE}:-{old}}}")),
            _ => name_compiler(porter, path),
        }
    }
}

/// A build that only compiles what hipify makes of its sources is one for AMD, whatever names those have.
fn report_own_hipify(porter: &mut Porter) {
    let (text, source) = (porter.text, porter.options.goal.source());
    let calls =
        ["hipify-perl", "hipify-clang"].into_iter().flat_map(|name| text.find_iter(name).map(|at| at..at + name.len()));
    let mut calls = calls.filter(|call| !lead(text, call).contains(&b'#'));
    let has_own_route =
        || ["nvcc", "NVCC", "CUDAToolkit", "LANGUAGES CUDA", "language(CUDA"].iter().any(|it| text.contains_str(it));
    if let Some(call) = calls.next().filter(|_| source == Vendor::Cuda && !has_own_route()) {
        let message = "this build turns its sources into HIP itself, so it serves AMD already and lacks NVIDIA".into();
        let finding = porter.report(&BUILD_STEP, call, message);
        (finding.severity, finding.help) = (
            Severity::Warning,
            "for NVIDIA, undo, and put `gpuport run --to cuda --` before the build's command".into(),
        );
    }
}

/// These variables of the makefiles hold a path into the toolkit wherever they are set. Each maps to the rest of its path.
pub fn make_variables(makefiles: &[&[u8]], source: Vendor) -> BTreeMap<String, String> {
    let assignment = Regex::new(r"(?mR-u)^ *(?:export +)?(\w+)[ \t]*([:?+]*)=[ \t]*([^#\r\n]*)").expect("it is valid");
    let mut rests = BTreeMap::<_, BTreeSet<_>>::new();
    for (_, [name, operator, value]) in
        makefiles.iter().flat_map(|text| assignment.captures_iter(text)).map(|it| it.extract())
    {
        let value = value.trim_ascii().trim_with(|c| c == '"');
        let path = toolkit_folder(source).find(value).filter(|path| path.start() == 0 && operator != b"+");
        let rest = path.and_then(|path| value[path.end()..].to_str().ok());
        let is_plain = |rest: &&str| rest.chars().all(|c| c.is_ascii_alphanumeric() || "/_".contains(c));
        // Any way to the toolkit's folder or to its compiler ends at the stand-in's.
        let is_search = TOOLKIT_VARIABLES.of(source).has(name)
            || name.eq_ignore_ascii_case(source.compiler().as_bytes()) && value.ends_with(b")");
        if rest.is_some() || !is_search {
            rests.entry(name.to_str_lossy()).or_default().insert(rest.filter(is_plain));
        }
    }
    let agreed = |(name, mut rests): (Cow<str>, BTreeSet<Option<&str>>)| {
        Some((name.into(), rests.pop_first()?.filter(|_| rests.is_empty())?.into()))
    };
    rests.into_iter().filter_map(agreed).collect()
}

/// These paths lead to the vendor's compiler, and are the value of none of the variables.
pub fn fixed_compilers<'a>(
    text: &'a [u8],
    source: Vendor,
    variables: &'a BTreeMap<String, String>,
) -> impl Iterator<Item = Range<usize>> + 'a {
    let compiler = format!("/bin/{}", source.compiler());
    toolkit_folder(source).find_iter(text).map(|found| found.range()).filter(move |path| {
        let lead = lead(text, path);
        let name = lead.trim_ascii_start().split(|&byte| !is_identifier_byte(byte)).next().unwrap_or_default();
        text[path.end..].starts_with(compiler.as_bytes())
            && !lead.contains(&b'#')
            && !variables.contains_key(&*name.to_str_lossy())
    })
}

/// The pattern has a toolkit's folder, with any variable for its version, or the system's folder if the compiler follows.
fn fixed_folders(source: Vendor) -> Regex {
    let (folder, compiler) = (toolkit_folder(source).as_str(), source.compiler());
    Regex::new(&format!(r"(?-u)((?:{folder})(?:-\$(?:\(\w+\)|\{{\w+\}}|\w+))?)|(/usr)/bin/{compiler}\b"))
        .expect("it is valid")
}

fn is_flag(lead: &[u8]) -> bool {
    lead.fields()
        .last()
        .is_some_and(|word| word.trim_start_with(|c| "\"'=".contains(c)).contains(&b'-') && !word.contains(&b'/'))
}

/// The path is an argument of a command like `rm`, or the place to install into.
fn changes_files(lead: &[u8]) -> bool {
    let command = lead.rsplit(|byte| b";&|".contains(byte)).next().unwrap_or_default();
    let mut words =
        command.fields().map(|word| word.trim_start_with(|c| "@-".contains(c))).skip_while(|word| *word == b"sudo");
    words.next().is_some_and(|name| CHANGING_COMMANDS.has(name))
        || command.contains_str("prefix=")
        || command.contains_str("path=")
}

fn is_in_single_quotes(lead: &[u8]) -> bool {
    let step = |open, &byte| match (open, byte) {
        (None, b'"' | b'\'') => Some(byte),
        _ => open.filter(|&quote| quote != byte),
    };
    lead.iter().fold(None, step) == Some(b'\'')
}

/// The lead is the text before `path` on its line, or the last 1000 bytes of that.
fn lead<'a>(text: &'a [u8], path: &Range<usize>) -> &'a [u8] {
    let near = &text[path.start.saturating_sub(1000)..path.start];
    &near[near.rfind_byteset("\r\n").map_or(0, |at| at + 1)..]
}

fn redirect_make(porter: &mut Porter, path: Range<usize>, lead: &[u8]) {
    let (text, source) = (porter.text, porter.options.goal.source());
    // The environment already wins over such a default.
    let name = lead.trim_ascii_end().strip_suffix(b"?=");
    if !name.is_some_and(|name| TOOLKIT_VARIABLES.of(source).has(name.trim_ascii())) {
        porter.edit(path.clone(), format!("$(or $({VARIABLE}),{})", text[path].as_bstr()));
    }
}

/// A search finds the stand-in first by itself, so only the commands that use a path change.
fn redirect_cmake(porter: &mut Porter, paths: &[Range<usize>]) {
    let text = porter.text;
    let (commands, _) = if paths.is_empty() { Default::default() } else { syntax::parse(text) };
    let uses_paths =
        |name: &str| !name.starts_with("find_") && !matches!(name, "message" | "option" | "install" | "file");
    // Each path gets a variable of its own, which an earlier run hasn't used.
    let numbered = (2..).map(|number| format!("{VARIABLE}_{number}"));
    let mut free =
        [VARIABLE.into()].into_iter().chain(numbered).filter(|name| !text.contains_str(format!("set({name} ")));
    let mut variables = BTreeMap::new();
    for argument in commands.iter().filter(|command| uses_paths(&command.name)).flat_map(|command| &command.arguments) {
        let later = &paths[paths.partition_point(|path| path.start < argument.span.start)..];
        for path in later.iter().take_while(|path| path.end <= argument.span.end) {
            let old = &text[path.clone()];
            // The variable for a version may be set after these lines.
            if old.contains(&b'$') {
                name_compiler(porter, path.clone());
            } else {
                let name = variables.entry(old).or_insert_with(|| free.next().unwrap_or_default());
                porter.edit(path.clone(), format!("${{{name}}}"));
            }
        }
    }
    let define = |(old, name): (&&[u8], &String)| {
        format!("set({name} \"$ENV{{{VARIABLE}}}\")\nif(NOT {name})\n  set({name} {})\nendif()\n", old.as_bstr())
    };
    if let Some(command) = commands.first().filter(|_| !variables.is_empty()) {
        porter.insert(command.span.start, &String::from_iter(variables.iter().map(define)));
    }
}

/// A path that can't give way to the toolkit's is reported if it leads to the compiler.
fn name_compiler(porter: &mut Porter, path: Range<usize>) {
    let compiler = porter.options.goal.source().compiler();
    if porter.text[path.end..].starts_with(format!("/bin/{compiler}").as_bytes()) {
        let finding = porter.report(&BUILD_STEP, path, "the toolkit can't take the place of this compiler".into());
        (finding.severity, finding.help) = (Severity::Warning, format!("write `{compiler}` with no folder"));
    }
}
