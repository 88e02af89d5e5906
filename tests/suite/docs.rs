//! The manual tells the truth.

use crate::harness::compilers::compilers;
use crate::harness::{Tree, repository};
use std::fs;

#[test]
fn the_generated_pages_are_current() {
    for page in ["rules", "coverage"] {
        let text = fs::read_to_string(repository(&format!("docs/{page}.md"))).unwrap();
        assert!(
            Tree::new(&[]).run(&format!("explain {page}")).stdout == text,
            "run: cargo run -- explain {page} >docs/{page}.md"
        );
    }
}

#[test]
fn the_table_has_at_least_4600_pairs() {
    let page = Tree::new(&[]).run("explain coverage").stdout;
    let total = page.lines().find(|line| line.starts_with("| total")).unwrap();
    assert!(total.split('|').nth(2).unwrap().trim().parse::<usize>().unwrap() >= 4600);
}

/// Each `sh` block runs in a fresh copy of the examples.
#[test]
fn with_sdk_the_commands_of_the_manual_work() {
    let pages =
        fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path()).chain([repository("README.md")]);
    let found = [("NVCC", "cuda"), ("HIPCC", "hip")].map(|(variable, vendor)| {
        Some(format!("export {variable}='{}'\n", compilers(vendor).first()?.command.display()))
    });
    let mut count = 0;
    for text in pages.map(|page| fs::read_to_string(page).unwrap()) {
        for block in text.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap()) {
            let tree = Tree::new(&[]);
            let prepare = format!(
                "cp -r '{}' .\n{}",
                repository("examples").display(),
                found.iter().flatten().cloned().collect::<String>()
            );
            if !block.contains("verify") || found.iter().all(Option::is_some) {
                tree.shell(&(prepare + &block.replace("cargo run --release --", "gpuport"))).exits(0);
                count += 1;
            }
        }
    }
    assert!(count >= 8);
}

#[test]
fn completions_and_the_man_page_know_the_commands() {
    let tree = Tree::new(&[]);
    tree.shell("gpuport completions bash >c; . ./c; complete -p gpuport; cat c").exits(0).says("--no-build-files");
    tree.run("man").exits(0).says(".TH gpuport 1").says("GPUPORT CONVERT").says("\\-\\-baseline");
}

#[test]
fn the_hook_takes_every_kind_of_file_that_check_reads() {
    let hooks = fs::read_to_string(repository(".pre-commit-hooks.yaml")).unwrap();
    let pattern = hooks.split("files: |").nth(1).unwrap().split("require_serial").next().unwrap();
    let pattern = regex::Regex::new(pattern.trim()).unwrap();
    let page = fs::read_to_string(repository("docs/configuration.md")).unwrap();
    let rows = page.lines().filter_map(|line| line.strip_prefix("| `")?.split('|').nth(1));
    let sources = rows.flat_map(|row| row.split('`').skip(1).step_by(2)).map(|extension| format!("a.{extension}"));
    let others = "A.CU a.h.in a.cpp.Cuda CMakeLists.txt a.cmake Makefile.gpu GNUmakefile make.inc make.config a.mak a.sh \
                  setup.py configure.ac meson.build build.rs BUILD.bazel SConstruct xmake.lua";
    let names = Vec::from_iter(sources.chain(others.split(' ').map(String::from)));
    assert!(names.len() > 35);
    for name in names {
        assert!(pattern.is_match(&format!("src/{name}")), "{name}");
        Tree::new(&[(&name, "\n")]).run(&format!("check {name}")).exits(0);
    }
    assert!(!pattern.is_match("README.md"));
}
