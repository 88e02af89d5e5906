//! What a conversion has no reason to change stays: bytes, comments, links, modes and owners.
#![cfg(unix)]

use crate::harness::{Tree, install_host_tools};
use bstr::ByteSlice;
use std::os::unix::fs::MetadataExt;

const SOURCE: &str = "#include <cuda_runtime.h>\ncudaStream_t queue;\n";

/// The result is the build file after a conversion. A second conversion must leave it as it is.
#[track_caller]
fn ported(name: &str, text: impl AsRef<[u8]>) -> bstr::BString {
    let tree = Tree::new(&[]);
    tree.write(name, text);
    assert!(tree.run("convert . --to hip").status < 2);
    tree.run("convert . --to hip").says("Changed 0");
    tree.files().remove(name).unwrap().into()
}

#[test]
fn a_latin_1_byte_is_like_any_other_letter() {
    for (name, text) in [
        ("Makefile", "a: a.cu\n\tnvcc -Xcompiler \"-DWHO=caf@ -Wall\" -Xcompiler -Icaf@ a.cu\n"),
        ("CMakeLists.txt", "project(a CUDA)\nset(CMAKE_CUDA_FLAGS \"-Xcompiler -DWHO=caf@,-Wall\")\n"),
        ("build.sh", "nvcc -Xcompiler -Icaf@ a.cu # caf@\n"),
    ] {
        let clean = ported(name, text.replace('@', "Q"));
        assert!(clean.contains_str("cafQ") && !clean.contains_str("-Xcompiler"), "{clean}");
        assert_eq!(ported(name, text.as_bytes().replace("@", b"\xE9")), clean.replace("cafQ", b"caf\xE9").as_bstr());
    }
}

#[test]
fn comments_inside_a_command_stay() {
    let text = "project(a CUDA)\nfind_package(CUDAToolkit # one\n  12.0 # two\n  REQUIRED)\n\
                set(CMAKE_CUDA_ARCHITECTURES\n  70 # three\n  80 #[[four]]\n)\n";
    let after = ported("CMakeLists.txt", text);
    assert!(
        ["# one\n", "# two\n", "# three\n", "#[[four]]", "gfx942"].iter().all(|kept| after.contains_str(kept)),
        "{after}"
    );
}

#[test]
fn a_setup_script_stays_python() {
    let flags = "[f\"-gencode=arch=compute_{c},code=sm_{c}\" for c in (80, 90)]";
    let text = format!("setup(ext_modules=[CUDAExtension('a', ['a.cu'], extra_compile_args={{'nvcc': {flags}}})])\n");
    let after = ported("setup.py", &text);
    let wanted =
        text.replace(flags, "list([]) + GPUPORT_FLAGS").replace("CUDAExtension", "without_hipify(CUDAExtension)");
    assert!(after.ends_with(wanted.as_bytes()), "{after}");
}

#[test]
fn the_cuda_branch_of_a_build_for_both_stays() {
    let text = "project(a CXX)\nif(USE_HIP)\n  add_subdirectory(amd)\nelse()\n  find_package(CUDA REQUIRED)\nendif()\n";
    assert_eq!(ported("CMakeLists.txt", text), text);
}

#[test]
fn a_compiler_that_is_set_elsewhere_gets_its_gpu_once() {
    let after = ported("Makefile", "a: a.cu\n\t$(NVCC) a.cu -o a -lcublas\n");
    assert_eq!(after.find_iter("--offload-arch").count(), 1, "{after}");
}

#[test]
fn includes_and_recipes_are_read_as_make_reads_them() {
    for include in ["\u{FEFF}include flags.mk", "include\tflags.mk"] {
        let makefile = format!("{include}\na: a.cu\n\tnvcc $(OPTS) a.cu\n");
        let tree = Tree::new(&[("Makefile", &makefile), ("flags.mk", "OPTS = -G\n")]);
        tree.run("convert . --to hip").exits(0);
        assert!(!tree.read("flags.mk").contains("-G"), "{include}");
    }
    let after = ported("Makefile", "a: a.cu\n\tnvcc -DTAG=\"#1\" a.cu -lcublas\n");
    assert!(after.contains_str("-DTAG=\"#1\"") && after.contains_str("-lhipblas"), "{after}");
}

#[test]
fn renaming_leaves_no_link_dangling_and_keeps_owners() {
    let tree = Tree::new(&[("a.cu", SOURCE), ("b.cu", SOURCE)]);
    // Only root can give a file away.
    tree.shell("ln -s a.cu link.cu; chown 1234:1234 b.cu || true").exits(0);
    let owner = |name: &str| std::fs::metadata(tree.path().join(name)).map(|file| (file.uid(), file.gid())).unwrap();
    let before = owner("b.cu");
    tree.run("convert . --to hip --rename").exits(0).says("link.cu");
    assert!(tree.read("link.cu").contains("hipStream_t"));
    assert_eq!(owner("b.hip"), before);
    tree.run("undo").exits(0);
    assert_eq!(owner("b.cu"), before);
}

#[test]
fn a_report_or_a_baseline_is_written_through_its_link() {
    let tree = Tree::new(&[
        ("a.cu", "void f() { cudaCtxResetPersistingL2Cache(); }"),
        ("kept/report.html", ""),
        ("kept/baseline.json", r#"{"version": 1, "findings": []}"#),
    ]);
    tree.shell(
        "ln -s kept/report.html kept/baseline.json .
         gpuport check . --report report.html --baseline baseline.json --update-baseline
         test -L report.html -a -L baseline.json -a -s kept/report.html -a -s kept/baseline.json; grep -q unsupported kept/baseline.json",
    )
    .exits(0);
}

#[test]
fn a_patch_renames_executable_and_empty_files() {
    install_host_tools();
    let tree = Tree::new(&[("a.cu", SOURCE), ("empty.cuh", ""), ("z.cu", SOURCE)]);
    tree.shell(
        "chmod +x a.cu; gpuport convert . --to hip --rename --diff | git apply
         test -x a.hip -a -f empty.hip.h -a -f z.hip -a ! -e a.cu -a ! -e empty.cuh; grep -q hipStream_t a.hip",
    )
    .exits(0);
}
