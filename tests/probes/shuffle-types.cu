// Shuffles of small, wide and 16-bit floating-point types.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

extern "C" __global__ void probe(unsigned *out) {
  const unsigned t = threadIdx.x;
  long long wide = __shfl_xor_sync(~0u, (long long)t << 35 | t, 9);
  signed char small = __shfl_down_sync(~0u, (signed char)(t * 7), 3);
  bool flag = __shfl_up_sync(~0u, t % 3 == 0, 1);
  half2 pair = __shfl_sync(~0u, __floats2half2_rn(t, t + 0.5f), 31 - t % 32);
  nv_bfloat16 brain = __shfl_xor_sync(~0u, __float2bfloat16((float)t), 16);
  out[t] = (unsigned)(wide >> 30) + small + flag + (unsigned)(__high2float(pair) * 2048) + ((unsigned)(float)brain << 20);
}
