//! Converted kernels compute what an NVIDIA GPU recorded.

use crate::harness::compilers::{Compiler, compilers};
use crate::harness::{Tree, check_all, simulator};

/// The tree has the converted probes, and an `all.cu` that holds them all. The list has their names.
fn converted(destination: &str) -> (Tree, Vec<String>) {
    let tree = Tree::copy_of("tests/probes");
    tree.write("runner/runner.h", RUNNER);
    // The runner is a program of its own, so that its managed memory doesn't change the probes' atomics.
    tree.write("runner/Makefile", "");
    tree.run(&format!("convert . --to {destination}")).exits(0);
    let names: Vec<_> = tree.files().keys().filter_map(|name| name.strip_suffix(".cu").map(String::from)).collect();
    let (mut includes, mut kernels) = (String::new(), String::new());
    for (index, name) in names.iter().enumerate() {
        let text = tree.read(&format!("{name}.cu"));
        includes.extend(text.split_inclusive('\n').filter(|line| line.starts_with("#include")));
        // The probes that try many functions all name theirs alike.
        let space = (format!("namespace probes{index} {{"), format!("}} using probes{index}::probe{index};"));
        let (open, close) = if text.contains("CHECKS(") { space } else { Default::default() };
        kernels += &format!("#define probe probe{index}\n{open}\n#include \"{name}.cu\"\n{close}\n#undef probe\n");
    }
    // Some probes count on CUDA's types, which come before any header of HIP's.
    let first = if includes.contains("gpuport/types.h") { "#include \"gpuport/types.h\"\n" } else { "" };
    tree.write("all.cu", format!("{first}{includes}{kernels}"));
    assert!(names.len() >= 60);
    (tree, names)
}

const RUNNER: &str = r#"#include <cstdio>
#include <cuda_runtime.h>
#include <initializer_list>
inline int run(std::initializer_list<void (*)(unsigned *)> kernels) {
    unsigned *words;
    for (auto kernel : kernels) {
        if (cudaMallocManaged(&words, 128 * sizeof *words) || cudaMemset(words, 0, 128 * sizeof *words)) return 1;
        kernel<<<1, 128>>>(words);
        if (cudaDeviceSynchronize()) return 1;
        for (int i = 0; i < 128; i++) printf("%08x%c", words[i], i < 127 ? ' ' : 10);
    }
    return 0;
}
"#;

fn simulate(compiler: &Compiler, arch: &str, destination: &str) -> Result<(), String> {
    let (tree, names) = converted(destination);
    let kernels = String::from_iter((0..names.len()).map(|index| format!("probe{index}, ")));
    tree.write(
        "main.cu",
        format!("#include \"all.cu\"\n#include \"runner/runner.h\"\nint main() {{ return run({{{kernels}}}); }}\n"),
    );
    let Some(program) = simulator::build(&tree, compiler, arch, "-O2 main.cu") else { return Ok(()) };
    let run = program.run(&tree).exits(0);
    assert_eq!(run.stdout.lines().count(), names.len());
    let wrong = names.iter().zip(run.stdout.lines()).filter_map(|(name, line)| {
        let recorded = tree.read(&format!("{name}.expected"));
        let words: Vec<_> = line.split_whitespace().zip(recorded.split_whitespace()).collect();
        let threads = Vec::from_iter((0..128).filter(|&thread| words[thread].0 != words[thread].1));
        (!threads.is_empty()).then(|| format!("{}, {arch}: {name} is wrong in threads {threads:?}\n", compiler.name))
    });
    Some(wrong.collect::<String>()).filter(|wrong| !wrong.is_empty()).map_or(Ok(()), Err)
}

#[test]
fn with_sdk_probes_give_the_recorded_words_on_64_and_32_lanes() {
    let cases = compilers("hip").into_iter().flat_map(|compiler| [(compiler.clone(), "gfx942"), (compiler, "gfx1100")]);
    check_all(&Vec::from_iter(cases), |(compiler, arch)| simulate(compiler, arch, "hip"));
}

#[test]
#[cfg(unix)]
fn with_sdk_probes_for_both_vendors_give_the_recorded_words() {
    check_all(&compilers("hip"), |compiler| simulate(compiler, "gfx942", "both"));
}

#[test]
fn with_sdk_probes_compile_for_each_gpu_with_no_scratch_memory() {
    let (tree, _) = converted("hip");
    let cases = compilers("hip")
        .into_iter()
        .flat_map(|compiler| ["gfx90a", "gfx942", "gfx950", "gfx1100"].map(|arch| (compiler.clone(), arch)));
    check_all(&Vec::from_iter(cases), |(compiler, arch)| {
        let (target, object) = (format!("--offload-arch={arch}"), format!("{}-{arch}.o", compiler.name));
        let mut flags = vec![
            "-std=c++17",
            "-x",
            "hip",
            "-O2",
            "-w",
            "-Rpass-analysis=kernel-resource-usage",
            &target,
            "-c",
            "all.cu",
            "-o",
            &object,
        ];
        if compiler.version() == "6.4" && *arch == "gfx950" {
            // Debian's rocPRIM for 6.4 doesn't know this GPU.
            flags.push("-D__gfx942__");
        }
        let log = compiler.run(tree.path(), &flags)?;
        let sizes: Vec<_> = log.lines().filter(|line| line.contains("ScratchSize")).collect();
        assert!(sizes.len() >= 60, "{log}");
        sizes
            .iter()
            .find(|line| !line.contains("]: 0 "))
            .map_or(Ok(()), |line| Err(format!("{}, {arch}: {line}", compiler.name)))
    });
}

#[test]
fn with_sdk_converted_probes_still_compile_for_cuda() {
    let (tree, _) = converted("hip");
    tree.run("convert . --to cuda");
    check_all(&compilers("cuda"), |compiler| compiler.compile(tree.path(), "all.cu", &["-arch=sm_90", "-w"]).map(drop));
}

#[test]
fn with_sdk_a_shuffle_reduction_is_no_longer_than_with_hips_functions() {
    let kernel = |mask: &str, width: &str| {
        let step =
            format!("for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync({mask}, sum, step{width});");
        format!(
            "#include <hip/hip_runtime.h>\n__global__ void reduce(float *p) {{ float sum = p[threadIdx.x]; {step} p[threadIdx.x] = sum; }}\n"
        )
    };
    let tree = Tree::new(&[("ours.cu", &kernel("0xffffffff", ""))]);
    tree.run("convert . --to hip").exits(0);
    tree.write("theirs.cu", kernel("~0ull", ", 32"));
    for compiler in compilers("hip") {
        let [ours, theirs] = ["ours.cu", "theirs.cu"].map(|file| {
            let flags = [
                "-x",
                "hip",
                "-O3",
                "-DHIP_ENABLE_WARP_SYNC_BUILTINS",
                "--offload-arch=gfx942",
                "--cuda-device-only",
                "-S",
                file,
                "-o",
                "-",
            ];
            let assembly = compiler.run(tree.path(), &flags).unwrap();
            assembly
                .lines()
                .filter(|line| line.starts_with('\t') && line[1..].starts_with(|c: char| c.is_ascii_lowercase()))
                .count()
        });
        println!("{}: {ours} instructions against {theirs}", compiler.name);
        assert!(ours > 10 && ours <= theirs);
    }
}
