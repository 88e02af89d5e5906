#include "probe.h"

// Many have few bits, so that sums fall halfway between two results.
__device__ unsigned pair(unsigned seed) { return seed % 5 ? scramble(seed) & (seed % 2 ? 0xcff8cff8 : ~0u) : word(seed); }

// Each statement has a word of its own.
extern "C" __global__ void probe(unsigned *out) {
  __shared__ unsigned sums[128];
  unsigned short old;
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
    asm("fma.rn.relu.f16x2 %0, %1, %2, %3;" : "=r"(r) : "r"(a), "r"(b), "r"(c)); atomicAdd(to++, scramble(one_nan(r, 0x7c00) + seed));
    asm("cvt.rn.relu.f16x2.f32 %0, %1, %2;" : "=r"(r) : "f"(__uint_as_float(a)), "f"(__uint_as_float(b))); atomicAdd(to++, scramble(one_nan(r, 0x7c00) + seed));
    asm("max.NaN.f16x2 %0, %1, %2;" : "=r"(r) : "r"(a), "r"(b)); atomicAdd(to++, scramble(one_nan(r, 0x7c00) + seed));
    asm("set.gtu.u32.f16x2 %0, %1, %2;" : "=r"(r) : "r"(a), "r"(b)); atomicAdd(to++, scramble(r + seed));
    asm("set.le.f16x2.f16x2 %0, %1, %2;" : "=r"(r) : "r"(a), "r"(b)); atomicAdd(to++, scramble(r + seed));
    asm("{ .reg .pred p, q; setp.lt.f16x2 p|q, %1, %2; selp.u32 %0, 1, 0, p; @q add.u32 %0, %0, 2; }" : "=r"(r) : "r"(a), "r"(b)); atomicAdd(to++, scramble(r + seed));
    sums[threadIdx.x] = a;
    asm volatile("red.add.noftz.f16x2 [%0], %1;" ::"l"(sums + threadIdx.x), "r"(b) : "memory");
    asm volatile("atom.add.noftz.f16 %0, [%1], %2;" : "=h"(old) : "l"(sums + threadIdx.x), "h"((unsigned short)c) : "memory");
    atomicAdd(to++, scramble(one_nan(sums[threadIdx.x], 0x7c00) + one_nan(old, 0x7c00) + seed));
    asm("fma.rn.relu.bf16x2 %0, %1, %2, %3;" : "=r"(r) : "r"(a), "r"(b), "r"(c)); atomicAdd(to++, scramble(one_nan(r, 0x7f80) + seed));
    asm("cvt.rn.relu.bf16x2.f32 %0, %1, %2;" : "=r"(r) : "f"(__uint_as_float(a)), "f"(__uint_as_float(b))); atomicAdd(to++, scramble(one_nan(r, 0x7f80) + seed));
    asm("max.NaN.bf16x2 %0, %1, %2;" : "=r"(r) : "r"(a), "r"(b)); atomicAdd(to++, scramble(one_nan(r, 0x7f80) + seed));
    asm("set.gtu.u32.bf16x2 %0, %1, %2;" : "=r"(r) : "r"(a), "r"(b)); atomicAdd(to++, scramble(r + seed));
    asm("set.le.bf16x2.bf16x2 %0, %1, %2;" : "=r"(r) : "r"(a), "r"(b)); atomicAdd(to++, scramble(r + seed));
    asm("{ .reg .pred p, q; setp.lt.bf16x2 p|q, %1, %2; selp.u32 %0, 1, 0, p; @q add.u32 %0, %0, 2; }" : "=r"(r) : "r"(a), "r"(b)); atomicAdd(to++, scramble(r + seed));
    sums[threadIdx.x] = a;
    asm volatile("red.add.noftz.bf16x2 [%0], %1;" ::"l"(sums + threadIdx.x), "r"(b) : "memory");
    asm volatile("atom.add.noftz.bf16 %0, [%1], %2;" : "=h"(old) : "l"(sums + threadIdx.x), "h"((unsigned short)c) : "memory");
    atomicAdd(to++, scramble(one_nan(sums[threadIdx.x], 0x7f80) + one_nan(old, 0x7f80) + seed));
    asm("min.NaN.f32 %0, %1, %2;" : "=r"(r) : "r"(a), "r"(b)); atomicAdd(to++, scramble(r + seed));
    asm("cvt.pack.sat.s8.s32.b32 %0, %1, %2, %3;" : "=r"(r) : "r"(int(a) >> b % 32), "r"(int(b) >> a % 32), "r"(c)); atomicAdd(to++, scramble(r + seed));
    asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %3;" : "=r"(r) : "r"(int(a) >> b % 32), "r"(int(b) >> a % 32), "r"(c)); atomicAdd(to++, scramble(r + seed));
    asm("cvt.pack.sat.s4.s32.b32 %0, %1, %2, %3;" : "=r"(r) : "r"(int(a) >> b % 32), "r"(int(b) >> a % 32), "r"(c)); atomicAdd(to++, scramble(r + seed));
    asm("cvt.pack.sat.u2.s32.b32 %0, %1, %2, %3;" : "=r"(r) : "r"(int(a) >> b % 32), "r"(int(b) >> a % 32), "r"(c)); atomicAdd(to++, scramble(r + seed));
    asm("cvt.pack.sat.s16.s32 %0, %1, %2;" : "=r"(r) : "r"(a), "r"(b)); atomicAdd(to++, scramble(r + seed));
    asm("dp2a.lo.s32.u32 %0, %1, %2, %3;" : "=r"(r) : "r"(a), "r"(b), "r"(c)); atomicAdd(to++, scramble(r + seed));
    asm("dp2a.hi.u32.s32 %0, %1, %2, %3;" : "=r"(r) : "r"(a), "r"(b), "r"(c)); atomicAdd(to++, scramble(r + seed));
  }
}
