"""This module puts together one kernel and the values that it computes with."""

from dataclasses import dataclass, field
from random import Random

NARROW = ["unsigned char", "signed char", "short", "unsigned short", "uint8_t", "int16_t"]
WIDE = ["int", "unsigned", "long long", "unsigned long long", "size_t"]

# Every input depends on `zero`, which is read from memory, so that no compiler knows it.
PRELUDE = """\
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

__device__ inline unsigned scramble(unsigned x) {
    x = (x + 0x7f4a7c15u) * 0x9e3779b1u;
    x = (x ^ x >> 15) * 0x85ebca6bu;
    return x ^ x >> 13;
}
// Half of the words are next to a limit of some type.
__device__ inline unsigned word(unsigned seed) {
    unsigned r = scramble(seed), limit = r & 2 ? 0x80000000u : r & 4 ? 0 : r & 8 ? 0x8000 : 0x100;
    return r & 1 ? scramble(r) : limit + (r >> 8) % 5 - 2;
}
// The numbers have few digits, so that sums and products are exact whether or not a compiler fuses them.
__device__ inline float number(unsigned seed) {
    unsigned r = scramble(seed), exponent = r & 3 ? 125 + (r >> 8) % 20 : 150 + (r >> 8) % 48;
    return __uint_as_float((r & 0x80700000u) | exponent << 23);
}
__device__ inline float special(unsigned seed) {
    unsigned r = scramble(~seed);
    return r % 4 ? number(seed) : __uint_as_float((r & 0x80400000u) | 0x7f800000u);
}
__device__ inline void keep(unsigned &digest, unsigned long long bits) {
    digest = scramble(scramble(digest ^ unsigned(bits)) + unsigned(bits >> 32));
}
__device__ inline unsigned float_bits(float value) { return value != value ? 1 : __float_as_uint(value); }
"""


@dataclass
class Kernel:
    """Each thread writes one word: a digest of the values that it keeps."""

    seed: int
    random: Random
    block: tuple[int, int, int] = (128, 1, 1)
    shared_bytes: int = 0
    helpers: list[str] = field(default_factory=list)
    body: list[str] = field(default_factory=list)
    names: int = 0

    def pick(self, *choices: str) -> str:
        return choices[self.number(0, len(choices) - 1)]

    def number(self, low: int, high: int) -> int:
        # Python promises the same sequence in every version for `random` alone.
        return low + int(self.random.random() * (high - low + 1))

    def chance(self, percent: int) -> bool:
        return self.number(1, 100) <= percent

    def name(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.seed}_{self.names}"

    def add(self, *lines: str) -> None:
        self.body += lines

    def keep(self, value: str) -> None:
        self.add(f"keep(digest, {value});")

    def variable(self, of_type: str, value: str) -> str:
        name = self.name(self.pick("v", "lane", "N", "count"))
        self.add(f"{of_type} {name} = {value};")
        return name

    def source(self, function: str, is_uniform: bool = False) -> str:
        return f"{function}({'zero' if is_uniform else 'seed'} + {self.number(1, 9999)})"

    def integer(self, of_type: str) -> str:
        value = self.source("word")
        is_long = "long" in of_type or of_type == "size_t"
        return self.variable(of_type, f"{value} * 0x100000001ull ^ {self.source('word')}" if is_long else value)

    def function(self, result: str, parameters: str, body: str, lead: str = "") -> str:
        """This declares a device function in one of the ways that projects do."""
        name, marks = self.name("helper"), self.pick("__device__", "__device__ __forceinline__", "static __device__")
        if self.chance(15):
            marks = "__device__ __noinline__"
        if self.chance(35):
            macro = self.name(self.pick("GPU_FN", "on_gpu"))
            self.helpers.append(f"#define {macro} {marks}")
            marks = macro
        self.helpers.append(f"{lead}{marks} {result} {name}({parameters}) {{ {body} }}")
        return name

    def macro(self, parameters: str, body: str) -> str:
        name = self.name("MACRO")
        self.helpers.append(f"#define {name}({parameters}) {body}")
        return name

    @property
    def threads(self) -> int:
        return self.block[0] * self.block[1] * self.block[2]

    def text(self) -> str:
        flat = "threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)"
        lines = [
            f"int tid = {'threadIdx.x' if self.block[1:] == (1, 1) else flat};",
            "unsigned zero = out[tid], seed = tid * 16411 + zero, digest = 1;",
            *self.body,
            "out[tid] = digest;",
        ]
        body = "".join(f"    {line}\n" for line in lines)
        return "\n".join([*self.helpers, f'extern "C" __global__ void kernel{self.seed}(unsigned *out) {{\n{body}}}\n'])
