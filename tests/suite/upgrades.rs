//! These tests upgrade what earlier releases wrote. `tests/released/` has a project before and after each converted it.

use crate::harness::compilers::compilers;
use crate::harness::{Tree, check_all, finish, repository, simulator};
use bstr::ByteSlice;
use std::collections::BTreeSet;
use std::fs;

const WARP: &str = "__global__ void k(int *p) { *p = warpSize; }\n";

fn released() -> Tree {
    let tree = Tree::copy_of("tests/released/c845970/converted");
    tree.write(".gpuport/undo-1", fs::read(repository("tests/released/c845970/undo-1")).unwrap());
    tree
}

fn converted() -> Tree {
    let tree = Tree::new(&[("src/a.cu", WARP)]);
    tree.run("convert . --to hip").exits(0);
    tree
}

#[test]
fn with_sdk_a_tree_of_the_first_release_upgrades_builds_and_undoes() {
    let (tree, fresh) = (released(), Tree::copy_of("tests/released/c845970/original"));
    let (old, original) = (tree.sources(), fresh.files());
    let findings = tree.run("check --format json").exits(0).findings();
    assert!(findings.len() == 8 && findings.iter().all(|found| found.ends_with(":1 stale-support")), "{findings:?}");

    tree.run("convert .").exits(0).says("Upgraded 8 support files");
    fresh.run("convert .").exits(0);
    // An upgrade leaves a ported build file as it is.
    fresh.write("CMakeLists.txt", &old["CMakeLists.txt"]);
    // It adds an include beside those that are there, and a first run puts them in order.
    let lines = |tree: &Tree| {
        let sorted = |(name, text): (String, Vec<u8>)| (name, BTreeSet::from_iter(text.lines().map(<[u8]>::to_vec)));
        Vec::from_iter(tree.sources().into_iter().map(sorted))
    };
    assert!(lines(&tree) == lines(&fresh));
    assert_eq!(tree.run("check --format json").exits(0).findings(), [""; 0]);
    check_all(&compilers("hip"), |compiler| {
        crate::builds::build(&tree, compiler, "cmake -B build; cmake --build build; rm -r build")
    });

    tree.run("undo").exits(0);
    assert!(tree.sources() == old);
    tree.run("undo").exits(0);
    assert!(tree.files() == original);
}

/// Each tree in `tests/released/7837b0e` has a row: the command that made it, the other vendor, and that one's build.
const KINDS: [(&str, &str, &str, &str); 10] = [
    ("hip-make", "convert . --to hip --arch gfx942", "hip", "make"),
    ("hip-cmake", "convert . --to hip --arch gfx942", "hip", "cmake -B build; cmake --build build; mv build/peak ."),
    ("hip-toolkit", "convert . --to hip --arch gfx942", "hip", "gpuport/with-hip nvcc peak.cu -o peak"),
    ("cuda-make", "convert . --to cuda --arch sm_80", "cuda", "make"),
    ("both-from-cuda", "convert .", "hip", "gpuport/with-hip make"),
    ("both-from-hip", "convert .", "cuda", "gpuport/with-cuda make"),
    ("neutral", "convert .", "hip", "hipcc --offload-arch=gfx942 peak.cu -o peak"),
    ("header", "header --emit compat.h --shims shims .", "hip", "hipcc --offload-arch=gfx942 -Ishims peak.cu -o peak"),
    ("pytorch-hip", "convert . --to hip", "hip", "hipcc --offload-arch=gfx942 peak.cu -o peak"),
    ("pytorch-both", "convert .", "hip", "gpuport/with-hip nvcc peak.cu -o peak"),
];

#[test]
fn with_sdk_each_kind_of_tree_of_the_second_release_upgrades_builds_and_undoes() {
    check_all(&KINDS, |&(kind, command, vendor, script)| {
        let folder = format!("tests/released/7837b0e/{kind}");
        let tree = Tree::copy_of(&format!("{folder}/converted"));
        let (old, record) = (tree.sources(), fs::read(repository(&format!("{folder}/undo-1"))).ok());
        record.iter().for_each(|record| tree.write(".gpuport/undo-1", record));
        tree.run(command).exits(0);
        let upgraded = tree.sources();
        tree.run(command).exits(0);
        assert!(tree.sources() == upgraded, "{kind} changes again");

        let copy = Tree::new(&[]);
        finish(tree.command("cp").args(["-R", "."]).arg(copy.path()), b"").exits(0);
        if vendor == "cuda" {
            compilers(vendor).iter().try_for_each(|compiler| crate::builds::build(&copy, compiler, script))?;
        } else if let Some(run) = simulator::shell(&copy, &format!("({script}) >&2; ./peak")) {
            assert_eq!(run.exits(0).stdout, "316\n", "{kind}");
        }

        if record.is_some() {
            if upgraded != old {
                tree.run("undo").exits(0);
            }
            assert!(tree.sources() == old, "{kind}");
            tree.run("undo").exits(0);
            assert!(tree.files() == Tree::copy_of(&format!("{folder}/original")).files(), "{kind}");
        }
        Ok(())
    });
}

#[test]
fn an_edited_file_is_named_and_stays_while_the_others_upgrade() {
    let tree = released();
    let edited = tree.read("gpuport/warp.h").replace("#endif\n", "#endif // mine\n");
    tree.write("gpuport/warp.h", &edited);
    tree.write("gpuport/bits.h", tree.read("gpuport/bits.h").replace('\n', "\r\n"));
    tree.run("convert .").exits(0).says("gpuport/warp.h:1:1: warning[edited-support]").says("Upgraded 7");
    assert_eq!(tree.read("gpuport/warp.h"), edited);
    assert!(tree.read("gpuport/bits.h").contains("licence.\r\n// clang-format off\r\n"));
    assert_eq!(tree.run("check --format json").findings(), ["gpuport/warp.h:1 edited-support"]);
}

#[test]
fn an_edit_of_a_current_file_is_only_a_note_of_convert() {
    let tree = converted();
    tree.write("gpuport/warp.h", tree.read("gpuport/warp.h") + "// mine\n");
    tree.run("convert . --to hip").exits(0).says("note[edited-support]: gpuport/warp.h was edited");
    assert!(tree.read("gpuport/warp.h").ends_with("// mine\n"));
    assert_eq!(tree.run("check --to hip --format json").findings(), [""; 0]);
}

#[test]
fn a_missing_file_is_reported_where_it_is_included_and_comes_back() {
    for (removed, place) in
        [("gpuport/warp.h", "src/a.cu:2"), ("gpuport/lanes.h", "gpuport/warp.h:"), ("gpuport", "src/a.cu:2")]
    {
        let tree = converted();
        let whole = tree.sources();
        tree.shell(&format!("rm -r {removed}")).exits(0);
        let broken = tree.sources();
        for paths in [".", "src/a.cu"] {
            let findings = tree
                .run(&format!("check {paths} --format json"))
                .exits(1)
                .says("gpuport convert . --to hip")
                .findings();
            assert!(
                matches!(&findings[..], [only] if only.starts_with(place) && only.ends_with("missing-support")),
                "{findings:?}"
            );
        }
        tree.run("convert src --to hip").exits(1).says("missing-support");
        tree.run("convert . --to hip").exits(0);
        assert!(tree.sources() == whole);
        tree.run("undo").exits(0);
        assert!(tree.sources() == broken);
    }
}

#[test]
fn a_missing_cmake_module_comes_back() {
    let tree = released();
    tree.shell("rm gpuport/*.cmake").exits(0);
    tree.run("check").exits(1).says("gpuport/hip.cmake is missing").says("CMakeLists.txt:4");
    tree.run("convert .").exits(0);
    assert!(tree.has("gpuport/hip.cmake") && tree.has("gpuport/targets.cmake"));
}

#[test]
fn a_copy_and_a_patch_have_the_upgrade_and_the_tree_stays() {
    let tree = released();
    let old = tree.sources();
    tree.run("convert . --diff").exits(0).says("+// clang-format off");
    tree.run("convert . --out copy").exits(0);
    assert!(
        tree.read("copy/gpuport/warp.h").contains(", hash ")
            && old.iter().all(|(name, text)| tree.files()[name] == *text)
    );
}

#[test]
fn no_line_of_a_support_file_is_too_long_to_read() {
    for (name, text) in crate::harness::files_under(&repository("support")) {
        assert!(text.split(|&byte| byte == b'\n').all(|line| line.len() <= 120), "{name}");
    }
}

/// The line that the release's baseline holds is no finding today, so another takes its place.
#[test]
fn a_baseline_of_the_first_release_still_accepts_its_finding() {
    let (tree, line) = (released(), "void reset() { hipExtGetLastError(); }");
    tree.run("convert .").exits(0);
    let (name, text) = tree.files().into_iter().find(|(name, _)| name.contains("baseline")).unwrap();
    let mut baseline: serde_json::Value = serde_json::from_slice(&text).unwrap();
    baseline["findings"][0]["rule"] = "unsupported-name".into();
    baseline["findings"][0]["code"] = line.replace(' ', "").into();
    tree.write(&name, baseline.to_string());
    tree.write("src/peak.cu", tree.read("src/peak.cu") + line + "\n");
    tree.run("check --to cuda").says("1 finding of the baseline");
}
