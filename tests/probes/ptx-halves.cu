#include "probe.h"

// Many have few bits, so that sums fall halfway between two results.
__device__ unsigned pair(unsigned seed) { return seed % 5 ? scramble(seed) & (seed % 2 ? 0xcff8cff8 : ~0u) : word(seed); }
__device__ unsigned one_nan(unsigned r, unsigned infinity) {
  return ((r & 0x7fff) > infinity ? 0x7fff : r & 0xffff) | ((r >> 16 & 0x7fff) > infinity ? 0x7fff : r >> 16) << 16;
}

// Each statement has a word of its own.
extern "C" __global__ void probe(unsigned *out) {
  for (unsigned seed = 3 * threadIdx.x; seed < 24576; seed += 384) {
    unsigned a = pair(seed), b = pair(seed + 1), c = pair(seed + 2), r, *to = out;
    asm("add.f16x2 %0, %1, %2;" : "=r"(r) : "r"(a), "r"(b)); atomicAdd(to++, scramble(one_nan(r, 0x7c00) + seed));
    asm("sub.f16x2 %0, %1, %2;" : "=r"(r) : "r"(a), "r"(b)); atomicAdd(to++, scramble(one_nan(r, 0x7c00) + seed));
    asm("mul.f16x2 %0, %1, %2;" : "=r"(r) : "r"(a), "r"(b)); atomicAdd(to++, scramble(one_nan(r, 0x7c00) + seed));
    asm("fma.rn.f16x2 %0, %1, %2, %3;" : "=r"(r) : "r"(a), "r"(b), "r"(c)); atomicAdd(to++, scramble(one_nan(r, 0x7c00) + seed));
    asm("neg.f16x2 %0, %1;" : "=r"(r) : "r"(a)); atomicAdd(to++, scramble(one_nan(r, 0x7c00) + seed));
    asm("abs.f16x2 %0, %1;" : "=r"(r) : "r"(a)); atomicAdd(to++, scramble(one_nan(r, 0x7c00) + seed));
    asm("add.bf16x2 %0, %1, %2;" : "=r"(r) : "r"(a), "r"(b)); atomicAdd(to++, scramble(one_nan(r, 0x7f80) + seed));
    asm("sub.bf16x2 %0, %1, %2;" : "=r"(r) : "r"(a), "r"(b)); atomicAdd(to++, scramble(one_nan(r, 0x7f80) + seed));
    asm("mul.bf16x2 %0, %1, %2;" : "=r"(r) : "r"(a), "r"(b)); atomicAdd(to++, scramble(one_nan(r, 0x7f80) + seed));
    asm("fma.rn.bf16x2 %0, %1, %2, %3;" : "=r"(r) : "r"(a), "r"(b), "r"(c)); atomicAdd(to++, scramble(one_nan(r, 0x7f80) + seed));
    asm("neg.bf16x2 %0, %1;" : "=r"(r) : "r"(a)); atomicAdd(to++, scramble(one_nan(r, 0x7f80) + seed));
    asm("abs.bf16x2 %0, %1;" : "=r"(r) : "r"(a)); atomicAdd(to++, scramble(one_nan(r, 0x7f80) + seed));
  }
}
