//! These tests cover `gpuport run --simulate`.

use crate::harness::compilers::{compilers, install};
use crate::harness::{Run, Tree, check_all};

/// The tests share a cache, since the simulator takes minutes to build.
fn simulate(tree: &Tree, arguments: &str) -> Option<Run> {
    let compiler = compilers("hip").into_iter().find(|it| it.name == "rocm-7.2")?;
    let (own, blas) = (install("simulator")?.command.ancestors().nth(2)?.to_owned(), install("blas")?.command);
    let settings = format!(
        "export GPUPORT_CACHE='{}/simulate' GPUPORT_LLVM='{1}/llvm' GPUPORT_KISSFFT='{1}/kissfft/usr' GPUPORT_BLAS='{2}' GPUPORT_LAPACK='{2}'",
        env!("CARGO_TARGET_TMPDIR"),
        own.display(),
        blas.display()
    );
    let lock = format!("flock '{}/simulate.lock' gpuport run --simulate true", env!("CARGO_TARGET_TMPDIR"));
    Some(compiler.shell(tree, &format!("{settings}\n{lock}\ngpuport run --simulate {arguments}")))
}

#[test]
fn with_sdk_unchanged_programs_that_call_libraries_give_nvidias_results() {
    let tree = Tree::copy_of("tests/libraries");
    let files = tree.files();
    let names = Vec::from_iter(files.keys().filter_map(|file| file.strip_suffix(".expected")));
    assert!(names.len() >= 12);
    check_all(&names, |name| {
        let Some(run) = simulate(&tree, &format!("make {name}.printed")) else { return Ok(()) };
        run.exits(0);
        assert_eq!(tree.read(&format!("{name}.printed")), tree.read(&format!("{name}.expected")), "{name}");
        Ok(())
    });
}

#[test]
fn with_sdk_each_fault_is_named_with_its_kernel_line_and_thread() {
    let tree = Tree::copy_of("tests/libraries");
    let Some(run) = simulate(&tree, "-- sh -c 'nvcc faults.cu -lcublas -lcusparse && ./a.out'") else { return };
    run.exits(0).says("fresh: -1\nfresh shared: -1\nright: 17");
    for (fault, report) in [
        (
            "past",
            "faults.cu:18: error: a read of 4 bytes 0 bytes past the end of an allocation\n  in the kernel sum(int*, int const*)\n  in thread (36, 0, 0) of block (1, 0, 0)",
        ),
        ("host", "faults.cu:18: error: a read of 4 bytes in the host's memory"),
        ("freed", "or in memory that was freed"),
        ("misaligned", "faults.cu:20: error: a misaligned atomic\n  in the kernel count(char*)\n  in thread (1, 0, 0)"),
        (
            "late",
            "faults.cu:18: error: a read of 4 bytes 0 bytes past the end of an allocation\n  in the kernel sum(int*, int const*)\n  in thread (63, 0, 0) of block (99999, 0, 0)",
        ),
        ("before", "faults.cu:18: error: a read of 4 bytes 4 bytes before an allocation"),
        ("null", "faults.cu:18: error: a read of 4 bytes through a null pointer"),
        ("trap", "faults.cu:24: error: a trap\n  in the kernel stop(int)\n  in thread (3, 0, 0)"),
        ("library", "a library was given the host's memory"),
        ("sizes", "a library was given sizes that reach past the end of an allocation"),
        ("index", "a sparse matrix has an index outside its sizes"),
        ("hang", "faults.cu:22: error: a kernel hasn't ended after 3 s"),
    ] {
        simulate(&tree, &format!("env GPUPORT_KERNEL_SECONDS=3 ./a.out {fault}")).unwrap().exits(87).says(report);
    }
}

#[test]
fn with_sdk_blocks_that_share_memory_run_on_one_core_too() {
    let tree = Tree::copy_of("tests/libraries");
    let script = "-- sh -c 'nvcc cores.cu && taskset -c 0 ./a.out'";
    let Some(run) = simulate(&tree, script) else { return };
    assert_eq!(run.exits(0).stdout, tree.read("cores.expected"));
}

#[test]
fn with_sdk_a_project_for_hip_runs_with_the_lanes_of_the_gpu_that_is_named() {
    let source = "#include <hip/hip_runtime.h>\n__global__ void k() { printf(\"%d lanes\\n\", int(warpSize)); }\n\
        int main() { k<<<1, 1>>>(); return hipDeviceSynchronize(); }\n";
    let tree = Tree::new(&[("a.hip", source)]);
    for (gpu, lanes) in [("gfx942", "64 lanes"), ("gfx1100", "32 lanes")] {
        let Some(run) = simulate(&tree, &format!("--arch {gpu} -- sh -c 'hipcc --offload-compress a.hip && ./a.out'"))
        else {
            return;
        };
        run.exits(0).says(lanes);
    }
}

#[test]
fn with_sdk_what_the_simulator_lacks_is_named() {
    for compiler in compilers("hip") {
        let tree = Tree::new(&[]);
        compiler.shell(&tree, "GPUPORT_LLVM=$PWD gpuport run --simulate true").exits(2).says("lacks LLVM 22's headers");
        compiler.shell(&tree, "gpuport run --simulate --arch gfx908 true").exits(2).says("gfx942, gfx950");
    }
}
