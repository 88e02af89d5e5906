//! These tests check what the host's compiler sees of CUDA's types and calls, on both routes to AMD.
#![cfg(unix)]

use crate::builds::build;
use crate::harness::compilers::compilers;
use crate::harness::{Tree, check_all};

/// The build runs with NVIDIA's compiler if `is_for_nvidia`, and with AMD's after each kind of conversion.
fn passes(files: &[(&str, &str)], is_for_nvidia: bool) {
    check_all(&["", "hip", "both"][usize::from(!is_for_nvidia)..], |destination| {
        let tree = Tree::new(files);
        if !destination.is_empty() {
            tree.run(&format!("convert . --to {destination}")).exits(0);
        }
        let script = if tree.has("gpuport/with-hip") { "gpuport/with-hip make" } else { "make" };
        let vendor = if destination.is_empty() { "cuda" } else { "hip" };
        compilers(vendor).iter().try_for_each(|compiler| build(&tree, compiler, &format!("{script} -B")))
    });
}

#[test]
fn with_sdk_a_header_may_declare_a_handle_or_a_tag_without_the_sdk() {
    let files = [
        ("Makefile", "all:\n\t$(CXX) -c main.cpp\n\t$(CC) -c width.c\n\tnvcc main.o width.o queue.cu -o demo\n"),
        ("queue.h", "typedef struct CUstream_st *cudaStream_t;\nint drain(cudaStream_t stream);\n"),
        ("canvas.h", "struct canvas {\n    struct cudaGraphicsResource *pixels;\n    int width;\n};\n"),
        ("main.cpp", "#include \"queue.h\"\nint main() { return drain(nullptr); }\n"),
        ("width.c", "#include \"canvas.h\"\nint width(const struct canvas *it) { return it->width; }\n"),
        (
            "queue.cu",
            "#include \"canvas.h\"\n#include \"queue.h\"\nint drain(cudaStream_t on) { return cudaStreamSynchronize(on); }\n\
             int release(canvas *it) { return cudaGraphicsUnmapResources(1, &it->pixels, 0); }\n",
        ),
    ];
    passes(&files, true);
}

#[test]
fn with_sdk_bfloat16_rounds_under_gcc_as_cudas_does() {
    let program = "#include <cuda_bf16.h>\n\
        unsigned short bits(__nv_bfloat16 value) { return __nv_bfloat16_raw(value).x; }\n\
        int main() {\n\
            __nv_bfloat16 one = 1.f, small = 0.00390625f;\n\
            return !(bits(1.00390625f) == 0x3f80 && bits(1.01171875f) == 0x3f82 && bits(1.00390625 + 1e-12) == 0x3f81\n\
                && bits((1ll << 40) + (1ll << 32) + 1) == 0x5381 && bits(one + small + small) == 0x3f80\n\
                && sizeof(__nv_bfloat162) == 4 && alignof(__nv_bfloat162) == 4);\n\
        }\n";
    let tree = Tree::new(&[("main.cpp", program)]);
    let script = "nvcc main.cpp -o main && ./main";
    check_all(&compilers("cuda"), |compiler| build(&tree, compiler, script));
    tree.run("convert . --to both").exits(0);
    check_all(&compilers("hip"), |compiler| build(&tree, compiler, &format!("gpuport/with-hip sh -c '{script}'")));
}

/// The program replaces HIP's launch, and so sees what the legacy API passes on.
#[test]
fn with_sdk_the_drivers_first_way_to_launch_passes_on_what_it_was_given() {
    let program = "#include <cuda.h>\n#include <string.h>\n\
        int launch(CUfunction function);\n\
        int main(void) {\n\
            CUfunction first = (CUfunction)16, second = (CUfunction)32;\n\
            cuFuncSetBlockShape(first, 4, 5, 6), cuFuncSetBlockShape(second, 1, 1, 1), cuFuncSetSharedSize(first, 7);\n\
            cuParamSeti(first, 0, 8), cuParamSetf(first, 4, 9.f), cuParamSetSize(first, 8), cuParamSeti(second, 0, 1);\n\
            return launch(first) || cuParamSetSize(first, 1 << 20) != CUDA_ERROR_INVALID_VALUE;\n\
        }\n";
    let other = "#include <cuda.h>\nint launch(CUfunction function) { return cuLaunchGrid(function, 2, 3); }\n";
    let stand_in = "#include <stddef.h>\n\
        int hipModuleLaunchKernel(void *f, int w, int h, int d, int x, int y, int z, int shared, void *on, void **p, void **extra) {\n\
            return !(f == (void *)16 && w == 2 && h == 3 && d == 1 && x == 4 && y == 5 && z == 6 && shared == 7 && !on && !p\n\
                && *(int *)extra[1] == 8 && ((float *)extra[1])[1] == 9 && *(size_t *)extra[3] == 8);\n\
        }\n";
    let makefile = "all:\n\t$(CC) -c seen.c\n\tnvcc main.cu other.cu seen.o -lcuda -o main\n\t./main\n";
    passes(&[("main.cu", program), ("other.cu", other), ("seen.c", stand_in), ("Makefile", makefile)], false);
}

/// The program replaces HIP, and names a device whose folder is the tree.
#[test]
fn with_sdk_nvmls_queries_read_the_drivers_files_in_nvmls_units() {
    let program = "#include <nvml.h>\n\
        int main() {\n\
            nvmlDevice_t gpu; nvmlMemory_t memory; unsigned degrees, power, fan;\n\
            return nvmlInit() || nvmlDeviceGetHandleByIndex(0, &gpu) || nvmlDeviceGetMemoryInfo(gpu, &memory)\n\
                || nvmlDeviceGetTemperature(gpu, NVML_TEMPERATURE_GPU, &degrees) || nvmlDeviceGetPowerUsage(gpu, &power)\n\
                || memory.free != 1ull << 33 || degrees != 42 || power != 130000\n\
                || nvmlDeviceGetFanSpeed(gpu, &fan) != NVML_ERROR_NOT_SUPPORTED;\n\
        }\n";
    let stand_in = "#define _GNU_SOURCE\n#include <dlfcn.h>\n#include <string.h>\n\
        int hipGetDeviceCount(int *count) { return *count = 1, 0; }\n\
        int hipDeviceGetPCIBusId(char *bus, int size, int index) { return strcpy(bus, \".\"), 0; }\n\
        int glob(const char *pattern, int flags, void *on_error, void *found) {\n\
            __typeof__(glob) *real = dlsym(RTLD_NEXT, \"glob\");\n\
            return real(strstr(pattern, \"/sys/bus/pci/devices/./\") ? strchr(pattern, '.') : pattern, flags, on_error, found);\n\
        }\n";
    let files = [
        ("main.cu", program),
        ("seen.txt", stand_in),
        ("Makefile", "all:\n\t$(CC) -x c -c seen.txt\n\tnvcc main.cu seen.o -lnvidia-ml -o main\n\t./main\n"),
        ("mem_info_vram_total", "8589934692\n"),
        ("mem_info_vram_used", "100\n"),
        ("hwmon/hwmon3/temp2_input", "42000\n"),
        ("hwmon/hwmon3/power1_input", "130000000\n"),
    ];
    passes(&files, false);
}
