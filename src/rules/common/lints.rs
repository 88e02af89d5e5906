//! Rows name these lints, or several rules report them.

use crate::base::{Concern, Lint, Severity, Vendor};

pub static OF_ROWS: &[&Lint] = &[
    &BEHAVES_DIFFERENTLY,
    &CALL_SHAPE,
    &CLUSTER,
    &DEPRECATED_NAME,
    &DIFFERENT_RESULT,
    &REFUSED_WHEN_RUN,
    &NEEDS_SUPPORT,
    &NEEDS_VERSION,
    &RANDOM_SEQUENCE,
    &TEXTURE,
    &UNSUPPORTED_NAME,
    &WAVEFRONT_WIDTH,
    &AMBIGUOUS_NAME,
];

pub static AMBIGUOUS_NAME: Lint = Lint {
    name: "ambiguous-name",
    severity: Severity::Warning,
    concern: Concern::Target,
    help: "if the call means the vendor's function, rename it by hand",
    explanation: "The project overloads a function of the vendor, and this call has as many arguments as both. gpuport \
        takes it for the project's.",
    example: Some((Vendor::Hip, "void cudaFree(struct Pool *pool);\nvoid drop(float *p) { cudaFree(p); }")),
};

pub static BEHAVES_DIFFERENTLY: Lint = Lint {
    name: "behaves-differently",
    severity: Severity::Warning,
    concern: Concern::Target,
    help: "check that the difference doesn't matter here",
    explanation: "The name converts, and its counterpart differs in a way that changes no result by itself. The diagnostic \
        describes it.",
    example: Some((Vendor::Hip, "#include <cufft.h>\nvoid version(int *number) { cufftGetVersion(number); }")),
};

pub static DIFFERENT_RESULT: Lint = Lint {
    name: "different-result",
    severity: Severity::Error,
    concern: Concern::Target,
    help: "do it another way, or ignore this rule here if the difference doesn't matter",
    explanation: "This converts and runs with no error, and may give another result. The diagnostic describes how.",
    example: Some((Vendor::Hip, "__device__ void unit(unsigned r) { asm(\"mov.u32 %0, %%smid;\" : \"=r\"(r)); }")),
};

pub static CALL_SHAPE: Lint = Lint {
    name: "call-shape",
    severity: Severity::Error,
    concern: Concern::Target,
    help: "call it directly, with its arguments written out, or adapt this use by hand",
    explanation: "The counterpart takes other arguments, and gpuport can't adapt this use: it isn't a call, a macro \
        hides its arguments, or it passes something that the counterpart has no place for.",
    example: Some((Vendor::Hip, "#define WAIT(...) cuStreamWaitValue32(__VA_ARGS__)")),
};

pub static CLUSTER: Lint = Lint {
    name: "cluster",
    severity: Severity::Error,
    concern: Concern::Target,
    help: "exchange data between blocks through global memory, with a cooperative launch or a second kernel",
    explanation: "AMD's GPUs have no clusters of blocks, and no shared memory between blocks.",
    example: Some((Vendor::Hip, "__global__ void __cluster_dims__(2, 1, 1) pair() {}")),
};

pub static DEPRECATED_NAME: Lint = Lint {
    name: "deprecated-name",
    severity: Severity::Note,
    concern: Concern::Target,
    help: "move to its successor: `gpuport explain` gives the name's versions",
    explanation: "The name converts, and its vendor has deprecated or removed it, or the target has deprecated its counterpart.",
    example: Some((Vendor::Hip, "void wait() { cudaThreadSynchronize(); }")),
};

pub static INLINE_ASSEMBLY: Lint = Lint {
    name: "inline-assembly",
    severity: Severity::Error,
    concern: Concern::Target,
    help: "write it in C++ for the target, and keep this version under a test of the vendor's macro",
    explanation: "PTX runs on NVIDIA's GPUs only, and AMD's assembly and `__builtin_amdgcn` functions on AMD's only. \
        gpuport writes C++ for the PTX instructions that docs/kernels.md lists, and reports the others by name. \
        An empty statement, as in a compiler barrier, and assembly for the host are portable.",
    example: Some((Vendor::Hip, "__device__ void read(unsigned r) { asm(\"mov.u32 %0, %%envreg3;\" : \"=r\"(r)); }")),
};

pub static NEEDS_SUPPORT: Lint = Lint {
    name: "needs-support",
    severity: Severity::Error,
    concern: Concern::Conversion,
    help: "convert with support headers, or include a header from `gpuport header`",
    explanation: "The target lacks this, or has it with another meaning, and a support header makes up for that. It is \
        reported only with `--support none`, on standard input and by `check --strict`.",
    example: Some((Vendor::Hip, "void start() { cudaProfilerStart(); }")),
};

pub static NEEDS_VERSION: Lint = Lint {
    name: "needs-version",
    severity: Severity::Warning,
    concern: Concern::Target,
    help: "name the version that you build with, by --rocm or --cuda",
    explanation: "Only one supported version of the target's SDK has the counterpart. It is an error if `--rocm` or \
        `--cuda` names the other, and is not reported if it names that one.",
    example: Some((Vendor::Hip, "#include <cuda_fp4.h>")),
};

pub static PASTED_NAME: Lint = Lint {
    name: "pasted-name",
    severity: Severity::Error,
    concern: Concern::Target,
    help: "write this name out, or give the macro a branch for each vendor",
    explanation: "A macro pastes a vendor's name together, and changing its prefix doesn't give the counterpart. It is a \
        warning where the tree has no use of the macro to check the result against.",
    example: Some((
        Vendor::Hip,
        "#define CALL(name) cuda##name\nvoid f(void *p) { CALL(Free)(p); CALL(CtxResetPersistingL2Cache)(); }",
    )),
};

pub static RANDOM_SEQUENCE: Lint = Lint {
    name: "random-sequence",
    severity: Severity::Warning,
    concern: Concern::Target,
    help: "compare results by their statistics, or draw the numbers with a generator of your own",
    explanation: "cuRAND and hipRAND draw from the same distributions, and don't promise the same numbers for one seed. \
        Going to HIP, the XORWOW, Philox and MRG32k3a generators in kernels do give cuRAND's numbers, and aren't reported.",
    example: Some((
        Vendor::Hip,
        "void make(curandGenerator_t *it) { curandCreateGenerator(it, CURAND_RNG_PSEUDO_DEFAULT); }",
    )),
};

pub static REFUSED_WHEN_RUN: Lint = Lint {
    name: "refused-when-run",
    severity: Severity::Error,
    concern: Concern::Target,
    help: "do it another way, or handle the error",
    explanation: "This converts and compiles, and the target's runtime or library answers it with an error. A program that \
        doesn't check goes on with the work undone.",
    example: Some((Vendor::Hip, "#include <cuda.h>\nCUresult flags(unsigned *all) { return cuCtxGetFlags(all); }")),
};

pub static TEXTURE: Lint = Lint {
    name: "texture",
    severity: Severity::Error,
    concern: Concern::Target,
    help: "read the memory directly and interpolate in code, or name GPUs that have textures with --arch",
    explanation: "MI300 and MI350 (gfx942, gfx950) have no hardware for textures or surfaces. A note marks each fetch that \
        runs in software there. Cubemaps, mipmaps, resource views and arrays shared with graphics need the hardware, and \
        are errors. Neither is reported where `--arch` names only other GPUs.",
    example: Some((
        Vendor::Hip,
        "__device__ float at(cudaTextureObject_t sky) { return texCubemap<float>(sky, 1, 0, 0); }",
    )),
};

pub static UNSUPPORTED_NAME: Lint = Lint {
    name: "unsupported-name",
    severity: Severity::Error,
    concern: Concern::Target,
    help: "write it another way for the target, under a test of the vendor's macro",
    explanation: "The target has no counterpart of this name, so the line stays as it is and won't compile.",
    example: Some((Vendor::Hip, "cudaError_t reset() { return cudaCtxResetPersistingL2Cache(); }")),
};

pub static VERSION_GATE: Lint = Lint {
    name: "version-gate",
    severity: Severity::Note,
    concern: Concern::Target,
    help: "check that this branch suits the target",
    explanation: "The vendors' version numbers are unrelated, and an undefined macro silently counts as 0. gpuport gives \
        it the value of CUDA 12.9 or ROCm 7.2. Where that branch doesn't convert and the oldest does, the test stays. \
        With no support headers, or with a macro that it can't give a value, this is an error.",
    example: Some((Vendor::Hip, "#if CUDART_VERSION >= 11020\n#endif")),
};

pub static WAVEFRONT_WIDTH: Lint = Lint {
    name: "wavefront-width",
    severity: Severity::Error,
    concern: Concern::Conversion,
    help: "write it with threadIdx and the _sync functions, which keep warps of 32 lanes",
    explanation: "This converts, and its counterpart works on a whole wavefront where the code around it sees warps of 32.",
    example: Some((Vendor::Hip, "__device__ float sum(float v) { return at::native::cuda_utils::WarpReduceSum(v); }")),
};

pub static DIALECT: Lint = Lint {
    name: "dialect",
    severity: Severity::Error,
    concern: Concern::Conversion,
    help: "write it in a way that both compilers take",
    explanation: "nvcc and clang take slightly different languages. gpuport rewrites most of what only one of them takes, and \
        reports this line because it can't be sure of the meaning.",
    example: Some((Vendor::Hip, "int count();\n__host__ __device__ int twice() { return 2 * count(); }")),
};

pub static SHARED_MEMORY: Lint = Lint {
    name: "shared-memory",
    severity: Severity::Error,
    concern: Concern::Target,
    help: "use smaller tiles, or take the size from the device's properties",
    explanation: "A block has 64 KiB of shared memory on AMD's GPUs (160 KiB on gfx950). On NVIDIA's it has 48 KiB, unless \
        the kernel asks for more dynamic memory with cudaFuncSetAttribute. A request whose size gpuport can't work out is \
        reported too, unless the file asks the device how much it has. Under `gpuport run`, the compiler \
        warns of such a request if it is a constant, and the program names the line when it makes one that is too large.",
    example: Some((Vendor::Cuda, "__global__ void k() { __shared__ float tile[128][128]; }")),
};
