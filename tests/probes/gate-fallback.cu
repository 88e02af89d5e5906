// Where the newest branch doesn't convert, an older one gives the same result.

extern "C" __global__ void probe(unsigned *out) {
  const unsigned t = threadIdx.x;
  unsigned value;
  #if __CUDA_ARCH__ >= 800
  asm("{ .reg .u32 e; mov.u32 e, %%envreg3; and.b32 e, e, 0; add.u32 %0, e, %1; }" : "=r"(value) : "r"(t + 5));
  #elif __CUDA_ARCH__ >= 600
  value = t + 5;
  #else
  value = 0;
  #endif
  #if CUDART_VERSION >= 11000 && __CUDACC_VER_MAJOR__ >= 11
  value += 1000;
  #endif
  #if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
  value = 1;
  #endif
  out[t] = value;
}
