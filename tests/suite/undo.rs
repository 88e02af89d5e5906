//! `undo` takes back the run that the user means, and touches no other tree.
#![cfg(unix)]

use crate::harness::{Tree, files_under};
use crate::properties::config;
use proptest::prelude::*;
use std::collections::BTreeMap;

const SOURCE: &str = "#include <cuda_runtime.h>\ncudaStream_t queue;\n";
const SOURCES: [&str; 2] = ["main.cu", "lib/part.cu"];

fn projects() -> Tree {
    let tree = Tree::new(&[]);
    for project in ["p", "q"] {
        SOURCES.iter().for_each(|name| tree.write(&format!("{project}/{name}"), SOURCE));
        tree.write(&format!("{project}/build/log"), "");
    }
    tree
}

/// The result lists the sources that are converted after the script has run.
#[track_caller]
fn converted_after(script: &str) -> Vec<String> {
    let tree = projects();
    tree.shell(&script.replace("convert", "gpuport convert --to hip").replace("undo", "gpuport undo")).exits(0);
    let is_converted = |(name, text): &(String, Vec<u8>)| name.ends_with(".cu") && text != SOURCE.as_bytes();
    tree.files().into_iter().filter(is_converted).map(|(name, _)| name).collect()
}

#[test]
fn the_named_tree_is_the_one_that_is_restored() {
    assert_eq!(converted_after("convert p; convert q; undo p"), ["q/lib/part.cu", "q/main.cu"]);
    projects()
        .shell("gpuport convert p --to hip; gpuport undo p")
        .says("/p, from before its run 1, `convert --to hip`");
    projects().shell("gpuport convert p --to hip; gpuport undo q").exits(2).says("no conversion to undo");
}

#[test]
fn a_record_moves_and_is_copied_with_its_tree() {
    assert_eq!(converted_after("convert p; mv p r; cd r; undo; test ! -e ../p"), [""; 0]);
    assert_eq!(
        converted_after("(cd p/build; convert ..); cp -r p r; cd r/build; undo"),
        ["p/lib/part.cu", "p/main.cu"]
    );
}

#[test]
fn the_newest_run_goes_first_wherever_its_record_lies() {
    assert_eq!(converted_after("(cd p; convert lib); convert p; cd p; undo"), ["p/lib/part.cu"]);
    assert_eq!(converted_after("mkdir side; cd side; convert ../p; convert ../q; undo; undo"), [""; 0]);
}

#[test]
fn undo_refuses_where_two_things_could_be_meant() {
    let tree = projects();
    tree.shell("gpuport convert p --to hip; cp -r p r").exits(0);
    let before = tree.files();
    tree.run("undo").exits(2).says("`gpuport undo p`").says("`gpuport undo r`");
    tree.run("undo p/lib").exits(2).says("changed files outside it too");
    assert!(tree.files() == before);
}

#[test]
fn a_run_that_fails_midway_is_taken_back() {
    let tree = Tree::new(&[("Makefile", "%.o: %.cu\n\tnvcc -c $<\n"), ("z/gpuport", ""), ("gpuport/warp.h", "mine")]);
    // The first batch is written before the last file needs the header that is in the way.
    (0..200).for_each(|index| tree.write(&format!("a{index}.cu"), SOURCE));
    tree.write("z/last.cu", "int n = warpSize;\n");
    let before = tree.files();
    tree.run("convert . --to hip --rename").exits(2).says("Nothing was changed");
    assert!(tree.files() == before);
    tree.shell("rm gpuport/warp.h; gpuport convert . --to hip --rename").exits(0);
    assert!(tree.read("Makefile").contains("\n%.o: %.hip"));
}

#[test]
fn a_killed_run_is_named_by_check_and_taken_back_by_convert() {
    let tree = projects();
    tree.shell("cd p; gpuport convert . --to hip; truncate -s -9 .gpuport/undo-1").exits(0);
    tree.run("check p").says("`gpuport undo p`");
    tree.run("convert p --to hip").exits(0).says("stopped midway").says("Changed 2");
}

#[derive(Clone, Debug)]
enum Step {
    Convert {
        part: &'static str,
        to: &'static str,
    },
    Undo,
    Edit(&'static str),
    Move,
    Copy,
    /// Later commands run from this folder of the project.
    Enter(&'static str),
}

type Files = BTreeMap<String, Vec<u8>>;

/// The model has a project's files, and for each of its runs the files before and after.
#[derive(Clone)]
struct Model {
    name: String,
    files: Files,
    runs: Vec<(Files, Files)>,
}

impl Model {
    fn on_disk(&self, tree: &Tree) -> Files {
        let mut files = files_under(&tree.path().join(&self.name));
        files.retain(|name, _| !name.contains(".gpuport/"));
        files
    }

    /// This takes the last run back, unless there is none or its files were edited since.
    fn undo(&mut self) -> bool {
        let Some((before, after)) = self.runs.last() else { return false };
        let changed = Vec::from_iter(after.keys().filter(|name| before[*name] != after[*name]));
        if changed.iter().any(|name| self.files[*name] != after[*name]) {
            return false;
        }
        self.files.extend(changed.into_iter().map(|name| (name.clone(), before[name].clone())));
        self.runs.pop().is_some()
    }
}

fn step() -> impl Strategy<Value = Step> {
    let one_of = |texts: &[&'static str]| prop::sample::select(texts.to_vec());
    prop_oneof![
        4 => (one_of(&["", "lib", "main.cu"]), one_of(&["hip", "hip", "cuda"])).prop_map(|(part, to)| Step::Convert { part, to }),
        4 => Just(Step::Undo),
        1 => one_of(&SOURCES).prop_map(Step::Edit),
        1 => Just(Step::Move),
        1 => Just(Step::Copy),
        2 => one_of(&["", "lib", "build", ".."]).prop_map(Step::Enter),
    ]
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn only_the_named_tree_ever_changes(steps in prop::collection::vec((any::<prop::sample::Index>(), step()), 1..25)) {
        let tree = projects();
        let mut models = ["p", "q"].map(|name| Model { name: name.into(), files: Files::new(), runs: Vec::new() }).to_vec();
        models.iter_mut().for_each(|model| model.files = model.on_disk(&tree));
        let mut standing = (0, "..");
        for (count, (which, step)) in steps.into_iter().enumerate() {
            let (index, top) = (which.index(models.len()), tree.path().display());
            let run = |command: String| tree.shell(&format!("cd {}/{}; {command}", models[standing.0].name, standing.1));
            let (name, new_name) = (models[index].name.clone(), format!("n{count}"));
            match step {
                Step::Convert { part, to } => {
                    run(format!("gpuport convert {top}/{name}/{part} --to {to}")).exits(0);
                    let (before, after) = (models[index].files.clone(), models[index].on_disk(&tree));
                    prop_assert!(after.iter().all(|(file, text)| file.starts_with(part) || before[file] == *text));
                    models[index].runs.extend((before != after).then(|| (before, after.clone())));
                    models[index].files = after;
                }
                Step::Undo => {
                    let undone = run(format!("gpuport undo {top}/{name}"));
                    prop_assert_eq!(undone.status == 0, models[index].undo(), "{}", undone.stderr);
                }
                Step::Edit(file) => {
                    let text = [&models[index].files[file][..], format!("int {new_name};\n").as_bytes()].concat();
                    tree.write(&format!("{name}/{file}"), &text);
                    models[index].files.insert(file.into(), text);
                }
                Step::Move => {
                    tree.shell(&format!("mv {name} {new_name}")).exits(0);
                    models[index].name = new_name;
                }
                Step::Copy => {
                    tree.shell(&format!("cp -r {name} {new_name}")).exits(0);
                    models.push(Model { name: new_name, ..models[index].clone() });
                }
                Step::Enter(folder) => standing = (index, folder),
            }
            for model in &models {
                prop_assert!(model.on_disk(&tree) == model.files, "{} differs after step {count}", model.name);
            }
            prop_assert_eq!(std::fs::read_dir(tree.path()).unwrap().count(), models.len());
        }
    }
}
