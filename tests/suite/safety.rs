//! No byte is lost, whatever goes wrong.
#![cfg(unix)]

use crate::harness::{GPUPORT, Tree};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::process::Stdio;

const SOURCE: &str = "#include <cuda_runtime.h>\ncudaStream_t queue;\n";

fn many_files() -> Tree {
    let tree = Tree::new(&[]);
    (0..300).for_each(|index| {
        tree.write(&format!("d{}/f{index}.cu", index % 7), format!("{SOURCE}int n{index} = warpSize;\n"))
    });
    tree
}

#[test]
fn modes_stay_and_unchanged_files_are_not_touched() {
    let tree = Tree::new(&[("a.cu", SOURCE), ("plain.cpp", "int n;\n")]);
    let metadata = |name: &str| std::fs::metadata(tree.path().join(name)).unwrap();
    std::fs::set_permissions(tree.path().join("a.cu"), PermissionsExt::from_mode(0o451)).unwrap();
    let inode = metadata("plain.cpp").ino();
    for command in ["convert . --to hip --rename", "undo"] {
        tree.run(command).exits(0);
        assert_eq!(
            (metadata(if tree.has("a.cu") { "a.cu" } else { "a.hip" }).mode() & 0o777, metadata("plain.cpp").ino()),
            (0o451, inode)
        );
    }
}

#[test]
fn undo_goes_back_one_run_at_a_time_and_keeps_later_edits() {
    let tree = Tree::new(&[("src/a.cu", SOURCE), ("src/b.cu", SOURCE)]);
    let original = tree.files();
    for command in ["convert src/a.cu --to hip", "convert src --to hip", "convert src --to hip"] {
        tree.run(command).exits(0);
    }
    tree.write("src/b.cu", "edited");
    tree.run("undo").exits(2).says("src/b.cu");
    assert_eq!(tree.read("src/b.cu"), "edited");
    tree.run("undo --force").exits(0);
    assert!(tree.read("src/a.cu") != SOURCE);
    tree.shell("cd src && gpuport undo").exits(0);
    assert!(tree.files() == original && !tree.has(".gpuport"));
    tree.run("undo").exits(2).says("no conversion to undo");
}

#[test]
fn a_killed_run_leaves_whole_files_and_is_undone() {
    let tree = many_files();
    let original = tree.files();
    let start = std::time::Instant::now();
    tree.run("convert . --to hip").exits(0);
    let (duration, converted) = (start.elapsed(), tree.files());
    tree.run("undo").exits(0);
    let rounds: u32 = std::env::var("GPUPORT_KILLS").map_or(12, |rounds| rounds.parse().unwrap());
    for round in 0..rounds {
        let mut child =
            tree.command(GPUPORT).args(["convert", ".", "--to", "hip"]).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(duration.mul_f64((f64::from(round) * 0.618_034).fract()));
        child.kill().and_then(|()| child.wait()).unwrap();
        let now = tree.files();
        assert!(original.keys().all(|name| now[name] == original[name] || now[name] == converted[name]));
        tree.run("undo");
        assert!(tree.sources() == original, "round {round}");
    }
}

#[test]
fn two_runs_at_once_do_not_mix() {
    let tree = many_files();
    let original = tree.files();
    tree.shell("gpuport convert . --to hip & gpuport convert d3 --to hip & wait").exits(0);
    tree.run("convert . --to hip").says("Changed 0");
    tree.shell("while gpuport undo; do :; done").exits(0);
    assert!(tree.files() == original);
}

#[test]
fn a_failed_write_names_the_file_and_changes_nothing() {
    let tree = Tree::new(&[("a.cu", &SOURCE.repeat(200))]);
    let original = tree.files();
    tree.shell("trap '' XFSZ; ulimit -f 4; gpuport convert . --to hip").exits(2).says("can't write").says("too large");
    assert!(tree.files() == original);
    tree.shell("gpuport convert . --to hip --diff >/dev/full").exits(2).says("No space left");
    tree.run("convert a.cu missing.cu --to hip").exits(2).says("missing.cu: No such file");
    assert!(tree.files() == original);
}

#[test]
fn links_are_not_followed_and_a_file_named_twice_converts_once() {
    let (outside, tree) = (Tree::new(&[("theirs.cu", SOURCE)]), Tree::new(&[("a.cu", SOURCE)]));
    for (to, name) in
        [(outside.path().join("theirs.cu"), "file.cu"), (outside.path().into(), "folder"), (".".into(), "loop")]
    {
        symlink(to, tree.path().join(name)).unwrap();
    }
    tree.run("convert . a.cu ./loop/a.cu --to hip").exits(0).says("Changed 1 of 1 file");
    assert_eq!(outside.read("theirs.cu"), SOURCE);
}

#[test]
fn a_project_file_in_the_way_of_a_support_header_stays() {
    let tree = Tree::new(&[("a.cu", "int n = warpSize;\n"), ("gpuport/warp.h", "mine")]);
    tree.run("convert . --to hip").exits(2).says("in the way");
    assert_eq!([tree.read("a.cu"), tree.read("gpuport/warp.h")], ["int n = warpSize;\n", "mine"]);
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    let run = many_files().shell("set -o pipefail; gpuport convert . --to hip --diff | head -c 1").exits(0);
    assert_eq!(run.stderr, "");
}

#[test]
fn files_that_cannot_be_read_are_named() {
    let tree = Tree::new(&[]);
    tree.write("wide.cu", Vec::from_iter([0xFEFF].into_iter().chain(SOURCE.encode_utf16()).flat_map(u16::to_le_bytes)));
    std::fs::File::create(tree.path().join("huge.cu")).unwrap().set_len(1 << 30).unwrap();
    tree.run("convert . --to hip")
        .exits(1)
        .says("wide.cu:1:1: error[unreadable-file]: the file is in UTF-16")
        .says("limit of 256 MiB");
}
