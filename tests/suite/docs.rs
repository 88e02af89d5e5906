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
fn the_commands_of_the_manual_work() {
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
