//! In a build that is to serve both vendors, a hard-coded path of the toolkit gives way to the stand-in's.
//! Where `gpuport/with-*` isn't in use, the build reads as before.

use super::cmake::syntax;
use super::common::Porter;
use super::common::flags::toolkit_folder;
use crate::base::{BuildSystem, Vendor, is_identifier_byte};
use crate::table::names::TOOLKIT_VARIABLES;
use bstr::ByteSlice;
use regex::bytes::Regex;
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

const VARIABLE: &str = "GPUPORT_TOOLKIT";

pub fn redirect(porter: &mut Porter, system: BuildSystem) {
    if system == BuildSystem::Setuptools && porter.options.goal.target == Vendor::Hip {
        return super::pytorch::redirect(porter);
    }
    let text = porter.text;
    let is_whole = |path: &Range<usize>| {
        let is_inner = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-.".contains(byte);
        !text.get(path.end).is_some_and(is_inner)
            && !text[..path.start].ends_with(b")")
            && !text[..path.start].ends_with(b"}")
    };
    let found = toolkit_folder(porter.options.goal.source()).find_iter(text).map(|found| found.range());
    let names = TOOLKIT_VARIABLES.of(porter.options.goal.source()).spellings;
    let follows_variable = |lead: &[u8]| {
        lead.contains_str(VARIABLE) || names.iter().any(|name| lead.contains_str(format!("$ENV{{{name}}}")))
    };
    let paths = Vec::from_iter(found.filter(is_whole).filter(|path| !follows_variable(lead(text, path))));
    if system == BuildSystem::CMake {
        return redirect_cmake(porter, &paths);
    }
    for path in paths {
        let (lead, old) = (lead(text, &path), text[path.clone()].as_bstr());
        let is_quoted = lead.iter().filter(|&&byte| byte == b'\'').count() % 2 == 1;
        match system {
            _ if lead.contains(&b'#') => {}
            BuildSystem::Make => redirect_make(porter, path, lead),
            BuildSystem::Shell if !is_quoted => porter.edit(path, format!("${{{VARIABLE}:-{old}}}")),
            _ => {}
        }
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

/// The lead is the text before `path` on its line, or the last 1000 bytes of that.
fn lead<'a>(text: &'a [u8], path: &Range<usize>) -> &'a [u8] {
    let near = &text[path.start.saturating_sub(1000)..path.start];
    &near[near.rfind_byteset("\r\n").map_or(0, |at| at + 1)..]
}

fn redirect_make(porter: &mut Porter, path: Range<usize>, lead: &[u8]) {
    let (text, source) = (porter.text, porter.options.goal.source());
    let name = lead.trim_ascii_end().strip_suffix(b"=").map(|name| name.trim_end_with(|c| ":?".contains(c)));
    let is_value = text.get(path.end).is_none_or(u8::is_ascii_whitespace) || text[path.end..].starts_with(b"/\n");
    match name.filter(|name| is_value && TOOLKIT_VARIABLES.of(source).has(name.trim_ascii())) {
        Some(name) => {
            let start = path.start - lead.len();
            porter.edit(start + name.len()..start + lead.trim_ascii_end().len(), "?=");
        }
        None => porter.edit(path.clone(), format!("$(or $({VARIABLE}),{})", text[path].as_bstr())),
    }
}

/// A search finds the stand-in first by itself, so only the commands that use a path change.
fn redirect_cmake(porter: &mut Porter, paths: &[Range<usize>]) {
    let text = porter.text;
    let (commands, _) = if paths.is_empty() { Default::default() } else { syntax::parse(text) };
    let uses_paths = |name: &str| !name.starts_with("find_") && !matches!(name, "message" | "option");
    let mut first = None;
    for argument in commands.iter().filter(|command| uses_paths(&command.name)).flat_map(|command| &command.arguments) {
        let later = &paths[paths.partition_point(|path| path.start < argument.span.start)..];
        for path in later.iter().take_while(|path| path.end <= argument.span.end) {
            if *first.get_or_insert(&text[path.clone()]) == &text[path.clone()] {
                porter.edit(path.clone(), format!("${{{VARIABLE}}}"));
            }
        }
    }
    if let Some((old, command)) = first.zip(commands.first()) {
        let lines = format!(
            "set({VARIABLE} \"$ENV{{{VARIABLE}}}\")\nif(NOT {VARIABLE})\n  set({VARIABLE} {})\nendif()\n",
            old.as_bstr()
        );
        porter.insert(command.span.start, &lines);
    }
}
