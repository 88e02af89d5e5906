//! The source keeps to the layers that docs/contributing.md shows.

use crate::harness::{Tree, files_under, repository};
use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

/// Each layer imports only from those before it.
const LAYERS: [&str; 10] = ["base", "table", "syntax", "model", "rules", "lower", "builds", "tree", "report", "cli"];

/// Each path under `src/` maps to the file's code, less comments and unit tests.
type Sources = BTreeMap<String, String>;

fn sources() -> Sources {
    let comment = Regex::new(r"(?m)^\s*//.*$").unwrap();
    let code = |text: Vec<u8>| {
        let text = String::from_utf8(text).unwrap();
        comment.replace_all(text.split("\nmod tests {").next().unwrap(), "").into_owned()
    };
    let files = files_under(&repository("src")).into_iter().filter(|(path, _)| path.contains('/'));
    files.map(|(path, text)| (path, code(text))).collect()
}

/// This expands a tree like `a::{b, c::{d, e}}` at the start of the text into its paths.
fn paths_at(text: &str) -> Vec<String> {
    let (mut paths, mut open, mut path) = (Vec::new(), Vec::<String>::new(), String::new());
    for c in text.chars() {
        match c {
            '{' if path.ends_with("::") => open.push(path.clone()),
            ',' | '}' if !open.is_empty() => {
                paths.push(std::mem::replace(&mut path, open.last().unwrap().clone()));
                open.truncate(open.len() - usize::from(c == '}'));
                if open.is_empty() {
                    return paths;
                }
            }
            _ if c.is_alphanumeric() || "_:".contains(c) => path.push(c),
            _ if open.is_empty() => break,
            _ => {}
        }
    }
    vec![path]
}

fn module_of(file: &str) -> &str {
    file.trim_end_matches(".rs").trim_end_matches("/mod")
}

/// This follows a path, and any `pub use` on the way, to the module that defines it. The crate's root is empty.
fn defining_module(modules: &BTreeMap<&str, &str>, from: &str, path: &str) -> String {
    let mut parts = Vec::from_iter(from.split('/'));
    for part in path.split("::") {
        match part {
            "crate" => parts.clear(),
            "super" => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let Some(length) = (1..=parts.len()).rfind(|&length| modules.contains_key(&*parts[..length].join("/"))) else {
        return String::new();
    };
    let module = parts[..length].join("/");
    match exports(modules[&*module]).find(|export| export.rsplit("::").next() == parts.get(length).copied()) {
        Some(export) => defining_module(modules, &module, &export),
        None => module,
    }
}

static EXPORT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?m)^pub\S* use ([^;]+::[^;]+);|^.*mod \w+;").unwrap());

fn exports(code: &str) -> impl Iterator<Item = String> {
    EXPORT.captures_iter(code).filter_map(|found| found.get(1)).flat_map(|path| paths_at(path.as_str()))
}

/// Each pair is a module and another that it imports from. A `pub use` counts only if the module itself uses the name.
fn imports(sources: &Sources) -> BTreeSet<(String, String)> {
    let modules = BTreeMap::from_iter(sources.iter().map(|(file, code)| (module_of(file), &code[..])));
    let start = Regex::new(r"(?:^|[^:\w$])(\w+::)").unwrap();
    let mut found = BTreeSet::new();
    for (&module, whole) in &modules {
        let code = EXPORT.replace_all(whole, "");
        let names = BTreeSet::from_iter(code.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let used = exports(whole).filter(|path| names.contains(path.rsplit("::").next().unwrap()));
        let paths = start.captures_iter(&code).flat_map(|first| paths_at(&code[first.get(1).unwrap().start()..]));
        found.extend(paths.chain(used).map(|path| (module.to_owned(), defining_module(&modules, module, &path))));
    }
    found.retain(|(importer, imported)| importer != imported);
    found
}

fn imports_against_layers(sources: &Sources) -> Vec<(String, String)> {
    let rank = |path: &str| LAYERS.iter().position(|layer| path.split('/').next() == Some(layer));
    imports(sources).into_iter().filter(|(from, to)| rank(to).is_none() || rank(to) > rank(from)).collect()
}

fn modules_in_circles(sources: &Sources) -> BTreeSet<String> {
    let mut edges = imports(sources);
    loop {
        let (from, to): (BTreeSet<_>, BTreeSet<_>) = edges.iter().cloned().unzip();
        let count = edges.len();
        edges.retain(|(importer, imported)| to.contains(importer) && from.contains(imported));
        if edges.len() == count {
            return from;
        }
    }
}

#[test]
fn no_import_goes_against_the_layers() {
    assert_eq!(imports_against_layers(&sources()), []);
}

#[test]
fn no_imports_form_a_circle() {
    assert_eq!(modules_in_circles(&sources()), BTreeSet::new());
}

#[test]
fn a_wrong_import_is_found_however_it_is_written() {
    let wrong = [
        "use crate::lower::Options;",
        "use crate::{base::Vendor, lower::{modes, Options}};",
        "fn f() { crate::lower::analyze() }",
        "use super::super::super::lower::Options;",
        "use crate::Conversion;",
    ];
    for code in wrong {
        let mut sources = sources();
        sources.insert("rules/check/new.rs".into(), code.into());
        assert!(!imports_against_layers(&sources).is_empty(), "{code}");
    }
    let mut sources = sources();
    sources.get_mut("syntax/token.rs").unwrap().push_str("use super::TokenRange;");
    assert!(modules_in_circles(&sources).contains("syntax/token_range"));
}

const DISK: &str = r"\bfs::|File::(open|create)|\.(exists|is_file|is_dir|canonicalize)\(\)";

/// Each row has some layers, the pattern of what they must not know, and code that the pattern must find.
const FORBIDDEN: [(&[&str], &str, &str); 11] = [
    (&["base", "table"], r"tree_sitter", "use tree_sitter::Parser;"),
    (&["table", "syntax", "model", "rules", "lower"], DISK, "std::fs::read(path)"),
    (&["syntax"], r"\b(Table|Row)\b", "use crate::table::Row;"),
    (&["model"], r": Lint\b|\bseverity\b", "static MINE: Lint = todo!();"),
    (&["rules"], r"keeps_source_|\b(Mode|Options|Spelling|clap)\b", "goal.keeps_source_macros"),
    (
        &["rules"],
        r"\b(at|start|end)\)? [-+] \d|wrapping_(sub|add)|\bbefore\(\w*at\)|\.take\(\d",
        "source.token(range.start - 1)",
    ),
    (
        &["rules"],
        r#"(reads|has_identifier|require|has_required|prefix|wrap|replace|insert_\w+)\([^;]*"GPUPORT_"#,
        r#"rewrite.prefix(code, "GPUPORT_X ")"#,
    ),
    (
        &["model", "rules", "lower", "builds"],
        r"\.(message|help)\.(contains|starts|ends|strip|split|find)",
        "finding.message.contains(mark)",
    ),
    (&["builds"], r"crate::syntax|\b(SourceFile|Model|Project)\b", "use crate::model::SourceFile;"),
    (&["tree"], r"annotate_snippets|\bprintln!", "println!(\"{message}\")"),
    (&["report"], r"\b(SourceFile|Model|Project|Finding|analyze)\b", "lower::analyze(text)"),
];

#[test]
fn no_layer_knows_what_it_must_not() {
    let mut found = Vec::new();
    for (layers, pattern, example) in FORBIDDEN {
        let pattern = Regex::new(pattern).unwrap();
        assert!(pattern.is_match(example), "{example}");
        for (file, code) in sources().iter().filter(|(file, _)| layers.contains(&file.split('/').next().unwrap())) {
            found.extend(
                pattern.find(code).filter(|_| !file.ends_with("tests.rs")).map(|it| format!("{file}: {}", it.as_str())),
            );
        }
    }
    assert_eq!(found, [""; 0]);
}

/// An iterator has a `next` too, which gives an `Option`. What follows the call tells the two apart.
#[test]
fn rules_take_few_steps_through_tokens() {
    let step = Regex::new(
        r"Token::(next|previous)|\.(next|previous)\(\)(\?| ==|\.(is_none|is_some|zip|unwrap|filter|map|and_then))?",
    )
    .unwrap();
    let sources = sources();
    let rules = sources.iter().filter(|(file, _)| file.starts_with("rules/"));
    let count = rules.flat_map(|(_, code)| step.captures_iter(code)).filter(|found| found.get(3).is_none()).count();
    assert!((1..=30).contains(&count), "{count} steps: ask for a node, or add a view to syntax/");
}

#[test]
fn every_rule_is_in_the_registry() {
    let sources = sources();
    let rules = sources.keys().filter_map(|path| {
        ["rules/rewrite/", "rules/repair/", "rules/check/"].iter().find_map(|it| path.strip_prefix(it))
    });
    for name in rules.map(|name| name.trim_end_matches(".rs")) {
        assert!(sources["rules/mod.rs"].contains(&format!(" {name},\n")), "{name}");
    }
}

/// A rewrite's file opens with any other files that it needs, some code, and the lines that its conversion ends with.
#[test]
fn the_example_at_the_top_of_each_rewrite_is_true() {
    for (file, text) in files_under(&repository("src/rules/rewrite")) {
        let text = String::from_utf8(text).unwrap();
        let opening =
            String::from_iter(text.lines().filter_map(|line| Some(format!("{}\n", line.strip_prefix("//! ")?))));
        let blocks =
            Vec::from_iter(opening.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()));
        let [others @ .., (_, before), (target, after)] = &blocks[..] else { panic!("{file} has no example") };
        let tree = Tree::new(&[others, &[("a.cu", *before)]].concat());
        tree.run(&format!("convert . --to {target}"));
        let converted = tree.read(if tree.has("a.cu") { "a.cu" } else { "a.hip" }).replace(" \n", "\n");
        assert!(converted.ends_with(after) && converted != *before, "{file}:\n{converted}");
    }
}
