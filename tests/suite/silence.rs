//! gpuport says what it didn't look at, and what the user wrote in vain.
#![cfg(unix)]

use crate::harness::Tree;

const SOURCE: &str = "#include <cuda_runtime.h>\ncudaStream_t queue;\n";
const UNPORTABLE: &str = "void f() { cudaCtxResetPersistingL2Cache(); }\n";

#[test]
fn checking_nothing_is_an_error_with_its_cause() {
    let tree = Tree::new(&[(".gitignore", "*\n"), ("p/a.cu", UNPORTABLE), ("empty/notes.txt", "")]);
    tree.run("check p").exits(2).says("p/a.cu is ignored by a .gitignore");
    tree.run("check empty").exits(2).says("found no source or build file");
    tree.run("check empty/notes.txt").exits(2).says("not named like a source");
    // Rules from above a repository aren't its own.
    tree.shell("mkdir p/.git; gpuport check p").exits(1);
}

#[test]
fn a_hook_that_is_given_only_excluded_files_passes() {
    let tree = Tree::new(&[("gpuport.toml", "exclude = [\"vendor/\"]\n"), ("vendor/a.cu", UNPORTABLE)]);
    tree.run("check vendor/a.cu").exits(0).says("vendor/a.cu is excluded");
    tree.run("check .").exits(2);
}

#[test]
fn skipped_files_are_counted_by_cause() {
    let outside = Tree::new(&[("theirs.cu", SOURCE)]);
    let tree = Tree::new(&[("a.cu", SOURCE), (".gitignore", "gen/\n"), ("old/Makefile", "")]);
    ["gen/a.cu", "gen/b.cu", "gen/Makefile", ".hidden/a.cu"].iter().for_each(|name| tree.write(name, SOURCE));
    std::os::unix::fs::symlink(outside.path().join("theirs.cu"), tree.path().join("link.cu")).unwrap();
    for command in ["check .", "convert . --to hip"] {
        tree.run(&format!("{command} --exclude old"))
            .exits(0)
            .says("Skipped 1 build file: old/Makefile is excluded")
            .says("Skipped 2 sources and 1 build file: the first is gen/Makefile, which is ignored")
            .says("Skipped 1 source: .hidden/a.cu is hidden")
            .says("Skipped 1 source: link.cu is a link");
    }
}

#[test]
fn a_pattern_excludes_however_its_path_is_written_or_is_reported() {
    let tree = Tree::new(&[("a.cu", SOURCE), ("third/party/b.cu", UNPORTABLE)]);
    tree.run(&format!("check . --exclude {}/third/party", tree.path().display())).exits(0);
    tree.run(r"check . --exclude 'third\party'").exits(0);
    tree.run("check . --exclude fourth").exits(1).says("The pattern `fourth` of --exclude matches nothing");
}

#[test]
fn an_excluded_folder_need_not_be_readable() {
    let tree = Tree::new(&[("a.cu", SOURCE), ("locked/b.cu", SOURCE)]);
    // Root reads any folder, so it gives that right up.
    let check = |flags: &str| {
        tree.shell(&format!(
            "chmod 0 locked; trap 'chmod 755 locked' EXIT
             if [ $(id -u) = 0 ]; then user='setpriv --bounding-set -dac_override,-dac_read_search'; fi
             $user gpuport check . {flags}"
        ))
    };
    check("").exits(2).says("locked").says("--exclude");
    check("--exclude locked").exits(0);
}

#[test]
fn a_missing_baseline_is_not_made_from_part_of_the_project() {
    let tree = Tree::new(&[("gpuport.toml", "baseline = \"accepted.json\"\n"), ("a.cu", UNPORTABLE), ("b.cu", SOURCE)]);
    tree.run("check a.cu").exits(2).says("accepted.json");
    assert!(!tree.has("accepted.json"));
}

#[test]
fn markers_that_do_nothing_are_reported() {
    let tree = Tree::new(&[
        ("open.cu", "int n;\n// gpuport: off\ncudaStream_t queue;\n"),
        ("unused.cu", "cudaStream_t queue; // gpuport: ignore[texture]\n"),
        ("Makefile", "a: a.cu\n\tnvcc -ptx a.cu # gpuport: ignore[no-such-rule]\n"),
    ]);
    let findings = tree.run("check . --to hip --format json").exits(1).findings();
    for wanted in ["open.cu:2 bad-comment", "unused.cu:1 unused-ignore", "Makefile:2 bad-comment"] {
        assert!(findings.contains(&wanted.into()), "{findings:?}");
    }
}

#[test]
fn check_gives_the_errors_of_a_build_file() {
    let tree = Tree::new(&[("Makefile", "a: a.cu\n\tnvcc -ptx a.cu\n\tcuobjdump -sass a\n")]);
    let errors = tree.run("check . --to hip --format json").exits(1).findings();
    assert!(errors.iter().any(|finding| finding.ends_with("build-step")), "{errors:?}");
    let converted = tree.run("convert . --to hip --format json").findings();
    let lines = Vec::from_iter(tree.read("Makefile").lines().map(String::from));
    let moved = format!("Makefile:{} build-step", lines.iter().position(|line| line.contains("-ptx")).unwrap() + 1);
    assert!(errors.contains(&"Makefile:2 build-step".into()) && converted.contains(&moved), "{converted:?}");
}

#[test]
fn a_header_names_the_edit_that_a_static_symbol_needs() {
    let source = "static __device__ int n;\nvoid set(int v) { cudaMemcpyToSymbol(n, &v, 4); }\n";
    let tree = Tree::new(&[("a.cu", source), ("Makefile", "a: a.cu\n\tnvcc -rdc=true a.cu\n")]);
    tree.run("header --emit compat.h .").says("a.cu:1:").says("needs-edit");
}

#[test]
fn an_included_file_is_a_source_whatever_its_extension() {
    let tree = Tree::new(&[("a.cu", "#include \"table.def\"\n"), ("table.def", UNPORTABLE), ("notes.txt", UNPORTABLE)]);
    for paths in [".", "table.def"] {
        assert_eq!(tree.run(&format!("check {paths} --format json")).findings(), ["table.def:1 unsupported-name"]);
    }
}

#[test]
fn names_and_rows_that_cannot_work_are_refused() {
    let tree =
        Tree::new(&[("gpuport.toml", "mappings = [\"rows.toml\"]\n"), ("a.cu", "void f() { poolCopy(a, b); }\n")]);
    tree.write("rows.toml", "version = 1\n");
    tree.run("header --emit - --style namespace --namespace nullptr").exits(2).says("nullptr");
    tree.write("rows.toml", "version = 1\n[cuda]\n\"poolCopy \" = { to = \"arenaCopy\" }\n");
    tree.run("convert . --to hip").exits(2).says("rows.toml").says("poolCopy ");
    tree.write(
        "rows.toml",
        "version = 1\n[cuda]\npoolCopy = { to = \"arenaCopy\", adapt = [{ cast = 7, type = \"void *\" }] }\n",
    );
    tree.run("convert . --to hip").exits(1).says("error[call-shape]: `poolCopy` has no argument 7");
}
