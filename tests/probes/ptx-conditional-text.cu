#define USES_HINT 1
extern "C" __global__ void probe(unsigned *out) {
  unsigned r = threadIdx.x;
  asm volatile("{ .reg .pred p; setp.lt.u32 p, %0, 70;\n"
#if USES_HINT
               "@p add.u32 %0, %0, 5;\n"
#else
               "@p add.u32 %0, %0, 9;\n"
#endif
#ifdef UNSET
               "not.b32 %0, %0;\n"
#endif
               "}"
               : "+r"(r));
  asm volatile(
#if USES_HINT
      "add.u32 %0, %0, %1;" : "+r"(r)
#else
      "xor.b32 %0, %0, %1;" : "+r"(r)
#endif
      : "r"(1));
  out[threadIdx.x] = r - 1;
}
