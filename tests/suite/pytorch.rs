//! An extension is built against PyTorch's real headers, as a ROCm build has them. `tools/rocm_pytorch.py` makes those.

use crate::harness::compilers::{compilers, install};
use crate::harness::{Run, Tree};

/// The first has the first generation of PyTorch's hipify, which renames c10's classes.
const OLD: &str = "pytorch-2.7";
const NEW: &str = "pytorch-2.13";

/// PyTorch's libraries for GPUs are empty here, so their functions must be bound only when they are called.
const START: &str = "import os, sys, torch; sys.setdlopenflags(os.RTLD_LAZY)";
const SHOW: &str = "print('built for', sums.built_for, 'and CUDA', sums.cuda, 'on', torch.version.hip)";
const SHOWN: &str = "built for 80 and CUDA 12 on 7.2.0";

fn shell(tree: &Tree, pytorch: &'static str, script: &str) -> Option<Run> {
    let (compiler, python) = (compilers("hip").into_iter().next()?, install(pytorch)?.command);
    let start = format!("export PATH='{}':$PATH TORCH_EXTENSIONS_DIR=$PWD/built", python.parent()?.display());
    Some(compiler.shell(tree, &format!("{start}\n{script}")))
}

/// The module has code for the GPU, and each symbol that it wants is one that a ROCm build of PyTorch has.
fn check_module(tree: &Tree, pytorch: &'static str, folder: &str) {
    let script = format!(
        "cd {folder}; python -c \"{START}; import sums; {SHOW}\"; grep -ac gfx942 sums*.so
        if nm -DuC sums*.so | grep ' cuda[A-Z]'; then exit 1; fi
        if objdump -RC sums*.so | grep 'CUstream_st' | grep -v @@Base; then exit 1; fi
        objdump -RC sums*.so | grep 'getStreamFromExternal(ihipStream_t'
        nm -DuC sums*.so | grep 'getStreamFromExternal(ihipStream_t'"
    );
    shell(tree, pytorch, &script).unwrap().exits(0).says(SHOWN);
}

#[test]
fn with_sdk_pip_installs_an_unchanged_extension() {
    let tree = Tree::copy_of("tests/extension");
    let before = tree.files();
    let Some(run) = shell(&tree, NEW, "gpuport run -- python -m pip install -v --no-index --target site .") else {
        return;
    };
    run.exits(0);
    assert!(before.iter().all(|(name, text)| tree.read(name).as_bytes() == text));
    assert!(tree.files().keys().all(|name| !name.contains("hip")));
    check_module(&tree, NEW, "site");
}

#[test]
fn with_sdk_an_unchanged_extension_is_loaded() {
    let tree = Tree::copy_of("tests/extension");
    let load = "from torch.utils.cpp_extension import load; sums = load('sums', ['sums.cu'], extra_cuda_cflags=['-DCAPABILITY=80'])";
    tree.write("train.py", format!("{START}\n{load}\n"));
    let Some(run) = shell(&tree, OLD, "gpuport run -- python train.py") else { return };
    run.exits(0);
    check_module(&tree, OLD, "built/sums");
}

#[test]
fn with_sdk_cmake_builds_an_unchanged_extension() {
    let tree = Tree::copy_of("tests/extension");
    let script = "prefix=$(python -c 'import torch; print(torch.utils.cmake_prefix_path)')
        gpuport run -- sh -c \"cmake -B build -DCMAKE_PREFIX_PATH='$prefix;$(python -c 'import sys; print(sys.prefix)')' -DPython_EXECUTABLE=$(command -v python) && make -C build\"";
    let Some(run) = shell(&tree, NEW, script) else { return };
    run.exits(0);
    check_module(&tree, NEW, "build");
}

#[test]
fn with_sdk_a_tree_for_both_vendors_builds_with_its_toolkit() {
    let tree = Tree::copy_of("tests/extension");
    tree.run("convert . --to both").exits(0);
    let Some(run) = shell(&tree, OLD, "gpuport/with-hip python setup.py build_ext --inplace") else { return };
    run.exits(0);
    check_module(&tree, OLD, ".");
}

#[test]
fn with_sdk_pytorchs_hipify_stays_off_a_converted_extension() {
    for pytorch in [OLD, NEW] {
        let tree = Tree::copy_of("tests/extension");
        let plain = tree.read("setup.py").replace("assert CUDA_HOME and torch.version.cuda\n", "");
        tree.write("setup.py", plain.replace("CUDA_HOME, ", "").replace("torch.cuda.get_device_capability()", "8, 0"));
        tree.write("sums.cu", tree.read("sums.cu").replace("#ifdef USE_ROCM", "#if 0"));
        tree.shell("rm CMakeLists.txt").exits(0);
        tree.run("convert . --to hip").exits(0);
        assert!(!tree.has("gpuport/with-hip"));
        let Some(run) = shell(&tree, pytorch, "ROCM_HOME=/usr python setup.py build_ext --inplace") else { return };
        run.exits(0);
        assert!(!tree.has("sums.hip"));
        check_module(&tree, pytorch, ".");
    }
}
