// Approximate instructions, compared to three digits.

extern "C" __global__ void probe(unsigned *out) {
  const unsigned t = threadIdx.x;
  float x = 0.3f + t * 0.0625f, power, logarithm, inverse, root;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(x));
  asm("lg2.approx.f32 %0, %1;" : "=f"(logarithm) : "f"(x));
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(x));
  asm("rsqrt.approx.f32 %0, %1;" : "=f"(root) : "f"(x));
  out[t] = (unsigned)((power + logarithm + inverse + root) * 10);
}
