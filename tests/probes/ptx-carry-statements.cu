// A carry that passes from one statement to the next.

extern "C" __global__ void probe(unsigned *out) {
  const unsigned t = threadIdx.x;
  unsigned limb[3] = {t * 0x02000000u, 0xffffffffu - t % 2, t};
  asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(limb[0]) : "r"(0xc0000000u));
  asm volatile("addc.cc.u32 %0, %0, 0;" : "+r"(limb[1]));
  asm volatile("addc.u32 %0, %0, 0;" : "+r"(limb[2]));
  out[t] = limb[0] + limb[1] * 3 + limb[2] * 5;
}
