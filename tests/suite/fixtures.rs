//! Each folder of `fixtures/` has an input, and an `expect.txt` that docs/contributing.md describes.

use crate::harness::compilers::compilers;
use crate::harness::{Tree, check_all, is_sampled, repository};

struct Fixture {
    name: String,
    expected: Vec<(String, String)>,
}

impl Fixture {
    fn values(&self, key: &'static str) -> impl Iterator<Item = &str> {
        self.expected.iter().filter(move |(found, _)| found == key).map(|(_, value)| value.as_str())
    }

    /// The result is the target, the vendor for the way back, and the input's name.
    fn direction(&self) -> (&str, &str, &str) {
        if self.values("to").next() == Some("hip") { ("hip", "cuda", "input.cu") } else { ("cuda", "hip", "input.hip") }
    }

    fn tree(&self) -> Tree {
        Tree::copy_of(&format!("fixtures/{}", self.name))
    }
}

fn fixtures() -> Vec<Fixture> {
    let read = |folder: std::fs::DirEntry| {
        let text = std::fs::read_to_string(folder.path().join("expect.txt")).unwrap();
        let expected = text
            .lines()
            .map(|line| line.split_once(": ").map(|(key, value)| (key.into(), value.into())).unwrap())
            .collect();
        Fixture { name: folder.file_name().into_string().unwrap(), expected }
    };
    let mut all = Vec::from_iter(std::fs::read_dir(repository("fixtures")).unwrap().map(Result::unwrap).map(read));
    if let Ok(wanted) = std::env::var("GPUPORT_FIXTURE") {
        all.retain(|fixture| fixture.name == wanted);
        assert!(!all.is_empty(), "there is no folder fixtures/{wanted}");
    }
    all
}

#[test]
fn fixtures_convert_as_expected_and_only_once() {
    let fails = |fixture: &Fixture| std::panic::catch_unwind(|| convert_as_expected(fixture)).is_err();
    assert_eq!(Vec::from_iter(fixtures().into_iter().filter(fails).map(|fixture| fixture.name)), [""; 0]);
}

fn convert_as_expected(fixture: &Fixture) {
    let (tree, (target, _, input), name) = (fixture.tree(), fixture.direction(), &fixture.name);
    let findings = tree.run(&format!("check --to {target} --format json")).findings();
    for line in fixture.values("quiet") {
        assert!(!findings.iter().any(|finding| finding.starts_with(&format!("{input}:{line} "))), "{name}");
    }
    for line in fixture.values("flagged") {
        assert!(
            findings.iter().any(|finding| finding.starts_with(&format!("{input}:{line} "))),
            "{name}: {findings:?}"
        );
    }
    let report = tree.run(&format!("convert . --to {target}")).stdout;
    let (text, converted) = (tree.read(input), tree.sources());
    fixture
        .values("keep")
        .chain(fixture.values("has"))
        .for_each(|wanted| assert!(text.contains(wanted), "{name} lacks {wanted}:\n{text}"));
    fixture.values("gone").for_each(|unwanted| assert!(!text.contains(unwanted), "{name} has {unwanted}"));
    tree.run(&format!("convert . --to {target}"));
    assert!(tree.sources() == converted, "{name} changed again:\n{}", tree.read(input));
    insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!(name.as_str(), format!("{text}-----\n{report}"));
    });
}

#[test]
fn with_sdk_fixtures_compile_there_and_back() {
    let compiled = Vec::from_iter(fixtures().into_iter().filter(|fixture| fixture.values("compiles").next().is_some()));
    check_all(&compiled, |fixture| {
        let (tree, (target, back, input)) = (fixture.tree(), fixture.direction());
        let is_one_way = fixture.values("compiles").eq(["one way"]) || !is_sampled(&fixture.name, 3);
        for vendor in [target].into_iter().chain((!is_one_way).then_some(back)) {
            tree.run(&format!("convert . --to {vendor}"));
            for compiler in compilers(vendor) {
                let flags = if compiler.is_hip() { &["-w"][..] } else { &["-w", "--extended-lambda"] };
                compiler.compile(tree.path(), input, flags).map_err(|log| format!("{}: {log}", fixture.name))?;
            }
        }
        Ok(())
    });
}

#[test]
fn a_file_converts_alike_however_it_was_saved() {
    type Saving = fn(&str) -> Vec<u8>;
    let savings: [Saving; 4] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{FEFF}{text}").into(),
        // This appends Latin-1, and a Shift-JIS character whose second byte is a backslash.
        |text| [text.as_bytes(), b"/* caf\xE9 \x95\x5C */ const char *name = \"\xE9\";"].concat(),
    ];
    for fixture in fixtures() {
        let (clean, (target, _, input)) = (fixture.tree(), fixture.direction());
        let original = clean.read(input);
        clean.run(&format!("convert . --to {target}"));
        for (index, save) in savings.iter().enumerate() {
            let tree = fixture.tree();
            tree.write(input, save(&original));
            tree.run(&format!("convert . --to {target}"));
            assert!(
                tree.files()[input] == save(&clean.read(input)),
                "{}, way {index}:\n{}",
                fixture.name,
                tree.read(input)
            );
        }
    }
}

/// The state has each file's name, bytes and mode.
#[cfg(unix)]
fn state_of(folder: &std::path::Path) -> Vec<(String, bstr::BString, u32)> {
    use std::os::unix::fs::MetadataExt;
    let files = crate::harness::files_under(folder).into_iter().filter(|(name, _)| !name.starts_with(".gpuport/"));
    files
        .map(|(name, text)| (name.clone(), text.into(), std::fs::metadata(folder.join(name)).unwrap().mode()))
        .collect()
}

#[test]
#[cfg(unix)]
fn every_way_of_writing_gives_the_same_tree_and_a_second_run_changes_nothing() {
    crate::harness::install_host_tools();
    check_all(&fixtures(), |fixture| {
        let (target, _, input) = fixture.direction();
        let destinations = [target, &format!("{target} --rename"), "both", "neutral"];
        let ways = destinations
            .into_iter()
            .flat_map(|destination| ["headers", "inline", "none"].map(|support| (destination, support)));
        // A quick run gives each fixture one of the twelve ways, and any other run three.
        let count = if std::env::var_os("GPUPORT_QUICK").is_some() { 12 } else { 4 };
        let is_chosen = |index: usize| is_sampled(&(fixture.name.clone() + &"a".repeat(index)), count);
        for (_, (destination, support)) in ways.enumerate().filter(|(index, _)| is_chosen(*index)) {
            let (tree, work) = (fixture.tree(), Tree::new(&[]));
            let convert = format!("gpuport convert . --to {destination} --support {support}");
            work.shell(&format!(
                "chmod +x {0}/{input}; cp -r {0} place; cp -r {0} patched; cd place
                     {convert} --out ../copy || test $? = 1; {convert} --diff >../patch || test $? = 1
                     {convert} || test $? = 1; cp -r . ../twice; cd ../twice; {convert} || test $? = 1
                     cd ../patched; git apply --allow-empty ../patch",
                tree.path().display()
            ))
            .exits(0);
            let wanted = state_of(&work.path().join("place"));
            if let Some(way) =
                ["copy", "patched", "twice"].iter().find(|way| state_of(&work.path().join(way)) != wanted)
            {
                let difference = work.shell(&format!("diff -r -x .gpuport place {way}")).stdout;
                return Err(format!("{}: `{convert}` differs as {way}\n{difference}", fixture.name));
            }
        }
        Ok(())
    });
}

#[test]
fn check_and_convert_give_the_same_errors() {
    let errors = |report: &str| {
        let report: serde_json::Value = serde_json::from_str(report).unwrap();
        let errors = report["diagnostics"].as_array().unwrap().iter().filter(|found| found["severity"] == "error");
        Vec::from_iter(errors.map(ToString::to_string))
    };
    for fixture in fixtures() {
        let (tree, flags) = (fixture.tree(), format!(". --to {} --format json", fixture.direction().0));
        let [checked, converted] = ["check", "convert --diff"].map(|command| tree.run(&format!("{command} {flags}")));
        assert_eq!(errors(&checked.stdout), errors(&converted.stderr), "{}", fixture.name);
    }
}

#[test]
#[cfg(unix)]
fn with_sdk_fixtures_compile_for_both_vendors_from_one_tree() {
    let compiled = Vec::from_iter(fixtures().into_iter().filter(|fixture| fixture.values("compiles").next().is_some()));
    check_all(&compiled, |fixture| {
        let (tree, (target, source, input)) = (fixture.tree(), fixture.direction());
        let (original, run) = (tree.read(input), tree.run("convert . --to both"));
        if run.stdout.contains("error[") {
            return Err(format!("{}: {}", fixture.name, run.stdout));
        }
        if tree.read(input) == original && !is_sampled(&fixture.name, 2) {
            return Ok(());
        }
        let in_fixture = |log| format!("{}: {log}", fixture.name);
        let stand_in =
            format!("gpuport/with-{target} {} -w -c {input}", if target == "hip" { "nvcc" } else { "hipcc" });
        compilers(target)
            .iter()
            .try_for_each(|compiler| crate::builds::build(&tree, compiler, &stand_in))
            .map_err(in_fixture)?;
        let compilers = compilers(source).into_iter().filter(|_| tree.read(input) != original);
        compilers
            .into_iter()
            .try_for_each(|compiler| compiler.compile(tree.path(), input, &["-w"]).map(drop))
            .map_err(in_fixture)
    });
}

#[test]
#[cfg(unix)]
fn with_sdk_nvcc_reads_the_same_files_and_writes_the_same_ptx_after_a_port_to_both() {
    let is_for_nvcc = |fixture: &Fixture| fixture.values("compiles").next().is_some() && fixture.direction().0 == "hip";
    check_all(&Vec::from_iter(fixtures().into_iter().filter(is_for_nvcc)), |fixture| {
        let tree = fixture.tree();
        let original = tree.read("input.cu");
        tree.run("convert . --to both");
        if let Some(compiler) = compilers("cuda").first().filter(|_| tree.read("input.cu") != original) {
            // Names in the PTX depend on the folder, so both runs are in the same one.
            let script = "nvcc -w -arch=sm_80 -M input.cu; nvcc -w -arch=sm_80 -ptx input.cu -o /dev/stdout";
            let after = compiler.shell(&tree, script);
            tree.run("undo").exits(0);
            let before = compiler.shell(&tree, script);
            // An edit may make a file acceptable to an nvcc that refused it.
            if after.status != 0 || before.status == 0 && before.stdout != after.stdout {
                return Err(format!("{}: nvcc reads or writes something else\n{}", fixture.name, after.stderr));
            }
        }
        Ok(())
    });
}
