"""A batch is a program that runs some of the kernels, and prints a digest of what each wrote."""

from collections.abc import Callable, Iterable
from random import Random

from . import threads, values
from .kernel import PRELUDE, Kernel

# A seed's kind is its place in this list, counted round and round. Casts and shifts have the most forms.
KINDS: list[Callable[[Kernel], None]] = [
    values.arithmetic, values.casts, values.shifts, values.overflow, values.punning, values.unset_values,
    values.choices, threads.lanes, threads.shapes, threads.exits, threads.waits, values.casts, values.shifts,
]  # fmt: skip

MAIN = """
#include <sys/wait.h>
#include <unistd.h>

// Each kernel has a process of its own, so one that stops or hangs only goes without a digest.
static void run(int seed, void (*launch)(unsigned *)) {
    if (fork()) return (void)wait(nullptr);
    unsigned *words, got[128], digest = 0;
    cudaMalloc(&words, sizeof got);
    cudaMemset(words, 0, sizeof got);
    alarm(2);
    launch(words);
    if (cudaMemcpy(got, words, sizeof got, cudaMemcpyDeviceToHost) != cudaSuccess) _exit(1);
    for (unsigned each : got) digest = (digest ^ each) * 16777619u + 1;
    dprintf(1, "%d %08x\\n", seed, digest);
    _exit(0);
}

__global__ void nothing() {}

int main(int count, char **) {
    // With an argument, the simulator translates the kernels once for all. CUDA must not start before a fork.
    if (count > 1) nothing<<<1, 1>>>();
"""


def kind_of(seed: int) -> Callable[[Kernel], None]:
    return KINDS[seed % len(KINDS)]


def generate(seed: int) -> Kernel:
    kernel = Kernel(seed, Random(seed))
    kind_of(seed)(kernel)
    return kernel


def program(seeds: Iterable[int]) -> str:
    kernels = [generate(seed) for seed in seeds]
    launches = (
        f"    run({k.seed}, [](unsigned *out) {{ kernel{k.seed}<<<1, dim3{k.block}, {k.shared_bytes}>>>(out); }});\n"
        for k in kernels
    )
    return "\n".join([PRELUDE, *(kernel.text() for kernel in kernels)]) + MAIN + "".join(launches) + "}\n"
