//! Whole programs print on the simulator what they printed on an NVIDIA GPU.

use crate::harness::compilers::compilers;
use crate::harness::{Tree, check_all, is_sampled, largest_difference, repository, simulator};

fn source(name: &str) -> String {
    std::fs::read_to_string(repository(&format!("tests/programs/{name}"))).unwrap()
}

/// A program whose sums round in another order starts with `within` and the largest difference to allow.
fn compare(name: &str, printed: &str) -> Result<(), String> {
    let recorded = source(&format!("{name}.expected"));
    let allowed = recorded.strip_prefix("within ").and_then(|rest| rest.lines().next()?.parse().ok());
    let is_right = allowed.map_or(printed == recorded, |allowed| largest_difference(printed, &recorded) <= allowed);
    if is_right {
        Ok(())
    } else {
        Err(format!(
            "{name} printed:
{printed}"
        ))
    }
}

#[test]
fn with_sdk_converted_programs_print_what_was_recorded() {
    run_all("hip");
}

#[test]
#[cfg(unix)]
fn with_sdk_programs_for_both_vendors_print_what_was_recorded() {
    run_all("both");
}

fn run_all(destination: &str) {
    let all = Tree::copy_of("tests/programs").files();
    let names =
        Vec::from_iter(all.keys().filter_map(|file| file.strip_suffix(".cu")).filter(|name| !name.contains('.')));
    assert!(names.len() >= 12);
    let names = Vec::from_iter(names.into_iter().filter(|name| destination == "hip" || is_sampled(name, 2)));
    check_all(&names, |name| {
        let tree = Tree::new(&[("main.cu", &source(&format!("{name}.cu")))]);
        let part = all.get(&format!("{name}.part.cu"));
        part.into_iter().for_each(|text| tree.write("part.cu", text));
        tree.run(&format!("convert . --to {destination}")).exits(0);
        let files = if part.is_some() { "-fgpu-rdc main.cu part.cu" } else { "main.cu" };
        let mut programs =
            compilers("hip").into_iter().filter_map(|compiler| simulator::build(&tree, &compiler, "gfx942", files));
        programs.try_for_each(|program| compare(name, &program.run(&tree).exits(0).stdout))
    });
}

/// gfx90a has other matrix instructions than gfx942, and gfx1100 has 32 lanes and none.
#[test]
fn with_sdk_matrices_and_barriers_give_the_same_on_each_kind_of_gpu() {
    let cases =
        ["mma-shapes", "wmma-shapes", "wmma-elements", "barriers"].map(|name| [(name, "gfx90a"), (name, "gfx1100")]);
    check_all(
        &[cases.concat(), vec![("mma-shapes", "gfx950"), ("warps-that-wait", "gfx1100")]].concat(),
        |&(name, arch)| {
            let tree = Tree::new(&[("main.cu", &source(&format!("{name}.cu")))]);
            tree.run("convert . --to hip").exits(0);
            let mut programs =
                compilers("hip").into_iter().filter_map(|it| simulator::build(&tree, &it, arch, "main.cu"));
            programs.try_for_each(|program| compare(name, &program.run(&tree).exits(0).stdout))
        },
    );
}

#[test]
fn with_sdk_hips_atomics_compute_what_their_conversion_did_on_an_nvidia_gpu() {
    check_all(&["scoped-atomics", "atomics-return-old-values", "wide-atomics"], |name| {
        let tree = Tree::new(&[("main.hip", &source(&format!("{name}.hip")))]);
        for program in compilers("hip").iter().filter_map(|it| simulator::build(&tree, it, "gfx942", "main.hip")) {
            compare(name, &program.run(&tree).exits(0).stdout)?;
        }
        tree.run("convert . --to cuda").exits(0);
        let flags = ["-arch=sm_80", "-x", "cu", "-c", "main.hip"];
        compilers("cuda").iter().try_for_each(|it| it.run(tree.path(), &flags).map(drop))
    });
}

#[test]
fn with_sdk_clangs_vectors_compute_the_same_under_nvcc() {
    let tree = Tree::new(&[("main.hip", &source("clang-vectors.hip"))]);
    tree.run("convert . --to cuda").exits(0);
    tree.run("convert . --to hip --out back").exits(0);
    check_all(&[compilers("cuda"), compilers("hip")].concat(), |compiler| {
        let language =
            if compiler.is_hip() { ["--offload-arch=gfx942", "-x", "hip"] } else { ["-arch=sm_80", "-x", "cu"] };
        let file = if compiler.is_hip() { "back/main.hip" } else { "main.hip" };
        compiler.run(tree.path(), &[&language[..], &[file, "-o", compiler.name]].concat())?;
        let run = crate::harness::finish(tree.command(compiler.beside("env")).arg(format!("./{}", compiler.name)), b"");
        compare("clang-vectors", &run.stdout)
    });
}

/// The simulator can fail: HIP's own functions, with only their names changed, span a wavefront.
#[test]
fn with_sdk_the_simulator_shows_a_wavefront_and_stops_at_what_it_does_not_model() {
    let program = |kernel: &str, host: &str| {
        format!(
            "#include <hip/hip_runtime.h>\n__global__ void k(int *p) {{ {kernel} }}\nint main() {{ k<<<1, 64>>>(nullptr); {host} }}\n"
        )
    };
    let cases = [
        (program("int n = __popcll(__ballot(1)); if (!threadIdx.x) printf(\"%d lanes\", n);", ""), 0, "64 lanes"),
        (program("if (p) *p = 1;", "k<<<1 << 26, 64>>>(0); return hipGetLastError();"), 9, ""),
        (program("*p = 1;", ""), 87, "a memory fault\n  in the kernel k(int*)"),
        (program("__shared__ int s[2]; atomicAdd((int *)((char *)s + 1 + (p != 0)), 1);", ""), 87, "misaligned"),
        (program("asm volatile(\"s_sethalt 0\");", ""), 86, "the assembly `s_sethalt 0` is not modelled"),
        (program("", "hipIpcCloseMemHandle(0);"), 86, "hipIpcCloseMemHandle is not modelled"),
    ];
    check_all(&cases, |(text, status, says)| {
        let tree = Tree::new(&[("main.hip", text)]);
        let program =
            compilers("hip").first().and_then(|compiler| simulator::build(&tree, compiler, "gfx942", "main.hip"));
        program.into_iter().for_each(|program| drop(program.run(&tree).exits(*status).says(says)));
        Ok(())
    });
}

/// With only their names changed, these programs are wrong on AMD's GPUs, so the simulator must fail them too.
#[test]
fn with_sdk_the_simulator_fails_what_the_hardware_would() {
    check_all(&["barrier-in-called-function", "dynamic-shared-alignment"], |name| {
        let renamed = source(&format!("{name}.cu")).replace("cuda_runtime", "hip/hip_runtime").replace("cuda", "hip");
        let tree = Tree::new(&[("main.hip", &format!("#include <hip/hip_runtime.h>\n{renamed}"))]);
        let program = compilers("hip").first().and_then(|it| simulator::build(&tree, it, "gfx942", "main.hip"));
        match program.map(|program| compare(name, &program.run(&tree).stdout)) {
            Some(Ok(())) => Err(format!("{name} passes unconverted")),
            _ => Ok(()),
        }
    });
}

/// `tools/kernels` writes the kernels from seeds. The first few hundred have every kind.
#[test]
#[cfg(unix)]
fn with_sdk_generated_kernels_compute_what_was_recorded() {
    crate::harness::install_host_tools();
    let Some(simulator) = crate::harness::compilers::install("simulator") else { return };
    let tree = Tree::new(&[]);
    for (destination, count) in [("hip", "400"), ("both", "200")] {
        let mut command = tree.command("python3");
        command.env("PYTHONPATH", repository("tools")).args(["-B", "-m", "kernels", "compare"]);
        command.arg(repository("tests/generated/recorded.txt")).arg("--simulator").arg(&simulator.command);
        command.args(["--gpuport", crate::harness::GPUPORT, "--to", destination, "--count", count]);
        crate::harness::finish(command.env_remove("NVCC"), b"").exits(0).says(&format!("0 of {count} kernels differ"));
    }
}
