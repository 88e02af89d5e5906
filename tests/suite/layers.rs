//! The source keeps to the layers that docs/contributing.md shows.

use crate::harness::{Tree, files_under, repository};
use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};

/// Each imports only from those before it.
const LAYERS: [&str; 10] = ["base", "table", "syntax", "model", "rules", "lower", "builds", "tree", "report", "cli"];

/// By path under `src/`: the code, less comments and unit tests.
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

/// The paths of `a::{b, c::{d, e}}`, which starts a text.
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

/// Each file, with a folder other than its own that it imports from. The crate's root is the empty folder.
fn imports(sources: &Sources) -> BTreeSet<(&str, String)> {
    let folder_of = |path: &str| path.rsplit_once('/').unwrap().0.to_owned();
    let folders = BTreeSet::from_iter(sources.keys().map(|path| folder_of(path)));
    let start = Regex::new(r"(?:^|[^:\w])(\w+::)").unwrap();
    let mut found = BTreeSet::new();
    for (file, code) in sources {
        for path in start.captures_iter(code).flat_map(|first| paths_at(&code[first.get(1).unwrap().start()..])) {
            let mut module = Vec::from_iter(file.trim_end_matches(".rs").trim_end_matches("/mod").split('/'));
            for part in path.split("::") {
                match part {
                    "crate" => module.clear(),
                    "super" => drop(module.pop()),
                    _ => module.push(part),
                }
            }
            let mut around = (1..=module.len()).rev().map(|length| module[..length].join("/"));
            found.insert((&file[..], around.find(|folder| folders.contains(folder)).unwrap_or_default()));
        }
    }
    found.retain(|(file, folder)| folder_of(file) != *folder);
    found
}

fn imports_against_layers(sources: &Sources) -> Vec<String> {
    let rank = |path: &str| LAYERS.iter().position(|layer| path.split('/').next() == Some(layer));
    let is_wrong = |(file, folder): &(&str, String)| rank(folder).is_none() || rank(folder) > rank(file);
    imports(sources)
        .into_iter()
        .filter(is_wrong)
        .map(|(file, folder)| format!("{file} imports from {folder}/"))
        .collect()
}

fn folders_in_circles(sources: &Sources) -> BTreeSet<String> {
    let edges =
        imports(sources).into_iter().map(|(file, folder)| (file.rsplit_once('/').unwrap().0.to_owned(), folder));
    let mut edges = BTreeSet::from_iter(edges);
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
    assert_eq!(imports_against_layers(&sources()), [""; 0]);
}

#[test]
fn no_circle_of_imports_crosses_a_folder() {
    assert_eq!(folders_in_circles(&sources()), BTreeSet::new());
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
    sources.insert("rules/common/new.rs".into(), "use crate::rules::all_lints;".into());
    assert!(folders_in_circles(&sources).contains("rules/common"));
}

#[test]
fn rules_leave_token_indices_and_limits_to_the_views() {
    let by_hand = Regex::new(r"\bat\)? [-+] \d|wrapping_(?:sub|add)|\bbefore\(\w*at\)|\.take\(\d").unwrap();
    for (file, code) in sources().iter().filter(|(file, _)| file.starts_with("rules/")) {
        assert_eq!(by_hand.find(code).map(|found| found.as_str()), None, "{file}");
    }
}

#[test]
fn every_rule_is_in_the_registry() {
    let sources = sources();
    let rules =
        sources.keys().filter_map(|path| path.strip_prefix("rules/rewrite/").or(path.strip_prefix("rules/check/")));
    for name in rules.map(|name| name.trim_end_matches(".rs")) {
        assert!(sources["rules/mod.rs"].contains(&format!(" {name},\n")), "{name}");
    }
}

/// A rewrite's file opens with some code, and then the lines that its conversion ends with.
#[test]
fn the_example_at_the_top_of_each_rewrite_is_true() {
    let mut count = 0;
    for (file, text) in files_under(&repository("src/rules/rewrite")) {
        let text = String::from_utf8(text).unwrap();
        let opening =
            String::from_iter(text.lines().filter_map(|line| Some(format!("{}\n", line.strip_prefix("//! ")?))));
        let blocks =
            Vec::from_iter(opening.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()));
        let [(_, before), (target, after)] = blocks[..] else { continue };
        let tree = Tree::new(&[("a.cu", before)]);
        tree.run(&format!("convert . --to {target}"));
        let converted = tree.read("a.cu").replace(" \n", "\n");
        assert!(converted.ends_with(after), "{file}:\n{converted}");
        count += 1;
    }
    assert!(count > 20);
}
