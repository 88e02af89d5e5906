//! These tests cover `check`, `explain` and `gpuport.toml`.

use crate::harness::Tree;
use std::io::Write;

const UNPORTABLE: &str = "void reset() { cudaCtxResetPersistingL2Cache(); }\n";

fn findings(tree: &Tree, arguments: &str) -> Vec<String> {
    tree.run(&format!("check --format json {arguments}")).findings()
}

#[test]
fn each_rules_example_is_reported_by_that_rule() {
    let pages = Tree::new(&[]).run("explain rules").stdout;
    let examples = Vec::from_iter(
        pages.split("\n## ").filter_map(|page| Some((page.lines().next()?, page.split_once("On the way to ")?.1))),
    );
    assert!(examples.len() > 25);
    for (rule, example) in examples {
        let tree = Tree::new(&[("a.cu", example.split("```").nth(1).unwrap().trim_start_matches("cpp\n"))]);
        let target = if example.starts_with("HIP") { "hip" } else { "cuda" };
        let found = [
            findings(&tree, &format!("--to {target} --strict")),
            tree.run(&format!("convert . --to {target} --format json")).findings(),
        ]
        .concat();
        assert!(found.iter().any(|finding| finding.ends_with(&format!(" {rule}"))), "{rule}: {found:?}");
    }
}

#[test]
fn each_file_is_checked_against_the_other_vendor() {
    let tree = Tree::new(&[("a.cu", UNPORTABLE), ("b.cu", "void f(void *p) { hipExtMallocWithFlags(&p, 1, 0); }\n")]);
    let before = tree.files();
    assert_eq!(findings(&tree, ""), ["a.cu:1 unsupported-name", "b.cu:1 unsupported-name"]);
    assert_eq!(findings(&tree, "--to hip"), ["a.cu:1 unsupported-name"]);
    tree.run("check").exits(1).says("1 | void reset()").says("^^^^");
    assert!(tree.files() == before);
}

#[test]
fn what_convert_makes_right_is_reported_only_when_strict() {
    let tree = Tree::new(&[("a.cu", "__device__ int f(int v) { return __vadd4(v, v); }\n")]);
    tree.run("check").exits(0);
    tree.run("check --strict").exits(1).says("needs-support");
}

#[test]
fn code_under_a_guard_or_a_comment_is_no_finding() {
    let guarded = ["#ifdef __CUDACC__", "#ifndef __HIP_PLATFORM_AMD__", "#if !defined(USE_ROCM)", "#ifdef GREEN"]
        .map(|test| format!("{test}\n{UNPORTABLE}#endif\n"));
    let comments = format!(
        "// gpuport: ignore[unsupported-name]\n{UNPORTABLE}{} // gpuport: ignore[texture]\n",
        UNPORTABLE.trim()
    );
    let tree =
        Tree::new(&[("a.cu", &guarded.concat()), ("b.cu", &comments), ("gpuport.toml", "guards.cuda = [\"GREEN\"]")]);
    assert_eq!(findings(&tree, "--to hip"), ["b.cu:3 unsupported-name", "b.cu:3 unused-ignore"]);
}

#[test]
fn named_files_get_the_findings_of_a_whole_run() {
    let tree = Tree::new(&[
        ("gpuport.toml", "exclude = [\"vendor/\"]"),
        ("include/own.h", "void cudaCtxResetPersistingL2Cache();\n"),
        ("src/uses_own.cu", &format!("#include <own.h>\n#include \"inner.h\"\n{UNPORTABLE}")),
        ("src/inner.h", UNPORTABLE),
        ("src/other.cu", UNPORTABLE),
        ("vendor/theirs.cu", UNPORTABLE),
    ]);
    assert_eq!(findings(&tree, ""), ["src/other.cu:1 unsupported-name"]);
    let each = ["src/inner.h", "src/other.cu", "src/uses_own.cu", "vendor/theirs.cu"].map(|file| findings(&tree, file));
    assert_eq!(each.concat(), findings(&tree, ""));
}

#[test]
fn a_baseline_survives_moved_lines_and_shows_new_findings() {
    let tree = Tree::new(&[("src/a.cu", UNPORTABLE)]);
    tree.run("check --baseline known.json").exits(0).says("Wrote 1 finding");
    tree.write("src/a.cu", format!("\n\n    {UNPORTABLE}"));
    tree.shell("cd src && gpuport check --baseline ../known.json").exits(0);
    tree.write("src/a.cu", UNPORTABLE.repeat(2));
    assert_eq!(findings(&tree, "--baseline known.json"), ["src/a.cu:2 unsupported-name"]);
    tree.run("check --baseline known.json --update-baseline").exits(0);
    tree.write("known.json", tree.read("known.json").replace("unsupported-name", "unsuported-name"));
    tree.run("check --baseline known.json").exits(2).says("known.json:6").says("did you mean `unsupported-name`");
}

#[test]
fn the_configuration_sets_the_target_levels_extensions_and_rows() {
    let config = "\u{FEFF}target = \"hip\"\r\nmappings = [\"rows.toml\"]\r\nextensions.kern = \"kernel\"\r\nrules.unsupported-name = \"warning\"\r\n";
    let rows = "version = 1\n[cuda]\nmyCudaPool = { to = \"myHipPool\" }\n";
    let tree = Tree::new(&[
        ("gpuport.toml", config),
        ("rows.toml", rows),
        ("deep/a.kern", &format!("myCudaPool pool;\n{UNPORTABLE}")),
    ]);
    tree.shell("cd deep && gpuport convert .").exits(0).says("warning[unsupported-name]");
    assert!(tree.read("deep/a.kern").contains("myHipPool pool;"));
}

#[test]
fn a_mistake_in_the_configuration_has_its_line_and_a_suggestion() {
    for (config, place, help) in [
        ("\nexlude = []", "gpuport.toml:2", "`exclude`"),
        ("[rules]\n\ntextures = \"off\"", "gpuport.toml:3", "`texture`"),
        ("target = \"hop\"", "gpuport.toml:1", "`hip`"),
        ("version = 2", "gpuport.toml:1", "upgrade"),
        ("mappings = [\"rows.toml\"]", "rows.toml:3", "`to`"),
    ] {
        let tree =
            Tree::new(&[("gpuport.toml", config), ("rows.toml", "version = 1\n[cuda]\nmine = { too = \"x\" }\n")]);
        tree.run("check").exits(2).says(place).says(help);
    }
}

#[test]
fn a_project_with_a_neutral_header_must_go_through_it() {
    let tree = Tree::new(&[("a.cu", "void f(void *p) { cudaFree(p); }\n")]);
    tree.run("convert . --to neutral").exits(0);
    assert!(findings(&tree, "").is_empty());
    tree.write("b.cu", "void g(void *p) { cudaFree(p); }\n");
    assert_eq!(findings(&tree, "b.cu"), ["b.cu:1 direct-vendor-call"]);
}

fn tree_with_markup() -> Tree {
    Tree::new(&[(
        "a,<b>.cu",
        "#include <cuda/%0A\x1b[2J>\nvoid f() { cudaFree(0); cudaLaunchKernelEx(\"</pre><script>document.title='ran'</script>\"); }\n",
    )])
}

#[test]
fn source_text_stays_text_in_each_format() {
    let tree = tree_with_markup();
    assert!(!tree.shell("NO_COLOR= CLICOLOR_FORCE=1 gpuport check").stdout.contains("\x1b[2J"));
    tree.run("check --format github")
        .says("::error file=a%2C<b>.cu,line=1,col=10,title=gpuport unsupported-header::`cuda/%250A");
    let result = &tree.run("check --format sarif").json()["runs"][0]["results"][1];
    assert_eq!(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "a%2C%3Cb%3E.cu");
    assert_eq!(result["ruleId"], "unsupported-name");
    tree.run("check --statistics").exits(1).says("33.3% converts: 1 of 3 API uses").says("1  unsupported-header");
}

#[test]
fn the_report_shows_in_a_browser() {
    let Some(browser) = ["chromium", "google-chrome"].iter().find_map(|name| which::which(name).ok()) else {
        assert!(std::env::var_os("CI").is_none(), "chromium is missing");
        return std::io::stderr().write_all(b"\n*** SKIPPED the browser test: install chromium ***\n").unwrap();
    };
    let tree = tree_with_markup();
    tree.run("check --report out.html").exits(1);
    let quiet = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync";
    let script = format!(
        "'{}' {quiet} $([ $(id -u) != 0 ] || echo --no-sandbox) --user-data-dir=profile --dump-dom \"file://$PWD/out.html\"",
        browser.display()
    );
    let page = tree
        .shell(&script)
        .exits(0)
        .says("<title>Porting report</title>")
        .says("<mark>cudaLaunchKernelEx</mark>")
        .says("&lt;script&gt;")
        .stdout;
    assert!(!page.contains("<script") && page.matches("class=\"bar\"").count() == 4);
}

#[test]
fn explain_knows_both_vendors_names_and_near_ones() {
    let tree = Tree::new(&[]);
    tree.run("explain cudaMallocAsync")
        .exits(0)
        .says("hipMallocAsync")
        .says("<hip/hip_runtime.h>")
        .says("ROCm 6.4 and 7.2");
    tree.run("explain hipHostMalloc").exits(0).says("with 2 arguments: cudaMallocHost");
    tree.run("explain warp-mask").exits(0).says("```cpp");
    tree.run("explain cudaMalocAsync").exits(2).says("did you mean cudaMallocAsync");
}
