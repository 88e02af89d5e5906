//! These tests cover `gpuport verify`.

use crate::harness::compilers::compilers;
use crate::harness::{Tree, check_all};

#[test]
fn with_sdk_a_converted_tree_passes_and_nothing_is_left_in_it() {
    for compiler in compilers("hip") {
        let tree = Tree::copy_of("examples/library");
        let command = compiler.command.display();
        tree.shell(&format!("HIPCC='{command}' gpuport convert . --to hip --verify"))
            .exits(1)
            .says("hipcc compiled 2 of 3 files");
        let before = tree.files();
        tree.run(&format!("verify --hipcc '{command}' -- -rdc=true")).exits(0).says("hipcc compiled 3 of 3 files");
        assert!(tree.files() == before);
    }
}

#[test]
fn with_sdk_an_error_appears_once_at_the_users_line_with_help() {
    check_all(&[compilers("cuda"), compilers("hip")].concat(), |compiler| {
        let (with, foreign) = if compiler.is_hip() { ("hipcc", "cudaFree") } else { ("nvcc", "hipFree") };
        let header = format!("\ninline void a() {{ {foreign}(0); }}\ninline void b() {{ {foreign}(0); }}\n");
        let tree = Tree::new(&[
            ("shared.h", &header),
            ("one.cu", "#include \"shared.h\"\n"),
            ("two $(touch made).cu", "#include \"shared.h\"\n"),
        ]);
        let run = tree
            .run(&format!("verify --with {with} --{with} '{}' --format json", compiler.command.display()))
            .exits(1)
            .says("ports it");
        assert_eq!(run.findings(), ["shared.h:2 compile-error", "shared.h:3 compile-error"]);
        assert!(!tree.has("made"));
        Ok(())
    });
}

#[test]
fn with_sdk_flags_come_from_the_other_compilers_database() {
    for compiler in compilers("hip") {
        let entry = r#"[{"directory": ".", "file": "../a.cu", "command": "nvcc -DSIZE=2 -gencode arch=compute_80,code=sm_80 -Xcompiler -MD -x cu -c ../a.cu -o a.o"}]"#;
        let tree = Tree::new(&[("a.cu", "int values[SIZE];\n"), ("build/compile_commands.json", entry)]);
        tree.run(&format!("verify --with hipcc --hipcc '{}'", compiler.command.display())).exits(0);
        assert_eq!(tree.files().len(), 2);
    }
}

#[test]
fn a_missing_compiler_is_explained_before_anything_changes() {
    let tree = Tree::new(&[("a.cu", "cudaStream_t s;\n")]);
    tree.shell("HIPCC=nowhere gpuport convert . --to hip --verify")
        .exits(2)
        .says("can't find nowhere")
        .says("install ROCm");
    assert_eq!(tree.read("a.cu"), "cudaStream_t s;\n");
}

#[cfg(target_os = "linux")]
#[test]
fn a_time_limit_or_an_interrupt_leaves_no_child() {
    let start = "gpuport verify --with nvcc --nvcc ./slow";
    let interrupt = format!("set -m; {start} & until [ -s child ]; do sleep 0.05; done; kill -INT $!; wait $!");
    for (script, status, message) in
        [(format!("{start} --time-limit 1"), 1, "stopped after 1 s"), (interrupt, 2, "interrupted")]
    {
        let tree = Tree::new(&[("a.cu", ""), ("slow", "#!/bin/sh\nsleep 600 &\necho $! >child\nwait\n")]);
        tree.shell(&format!("chmod +x slow; {script}")).exits(status).says(message);
        tree.shell(
            "for _ in $(seq 100); do grep -qs sleep /proc/$(cat child)/cmdline || exit 0; sleep 0.05; done; exit 1",
        )
        .exits(0);
    }
}

#[test]
fn with_sdk_repairs_are_written_under_undo_and_a_misspelt_name_stays() {
    for compiler in compilers("hip") {
        let text = "template <class T> int first(T row) { T::Item item = row.template at<0>(); return item; }\n";
        let unsafe_text = "int count;\nint get() { return cuont; }\n";
        let tree = Tree::new(&[("a.hip", text), ("b.hip", unsafe_text)]);
        let verify = format!("verify --with hipcc --hipcc '{}'", compiler.command.display());
        tree.run(&format!("{verify} --fix"))
            .exits(1)
            .says("undeclared identifier 'cuont'")
            .says("compiled 1 of 2 files");
        assert_eq!(tree.read("a.hip"), text.replace("T::Item", "typename T::Item"));
        assert_eq!(tree.read("b.hip"), unsafe_text);
        tree.run("undo").exits(0);
        assert_eq!(tree.read("a.hip"), text);
    }
}

#[test]
fn with_sdk_a_tree_that_has_a_toolkit_is_compiled_and_repaired_with_it() {
    for compiler in compilers("hip") {
        let text = "__device__ int twice(int v) { return 2 * v; }\ntemplate <class T> __host__ __device__ T f(T v) { return twice(v); }\n\
            int g(cudaStream_t) { return f(1); }\n";
        let tree = Tree::new(&[("src/a.cu", text)]);
        tree.run("convert . --to both").exits(0);
        tree.run(&format!("verify src --fix --with hipcc --hipcc '{}'", compiler.command.display())).exits(0);
        assert!(
            tree.read("src/a.cu").contains("GPUPORT_ON_DEVICE(twice(v))")
                && tree.read("src/a.cu").contains("cudaStream_t")
        );
        tree.run("check").exits(0);
    }
}
