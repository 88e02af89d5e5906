// Atomics on 16-bit floats, and with a scope.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

extern "C" __global__ void probe(unsigned *out) {
  const unsigned t = threadIdx.x;
  __shared__ half halves[4];
  __shared__ nv_bfloat162 pair;
  __shared__ unsigned count, peak;
  if (t < 4) halves[t] = __float2half(0.0f);
  if (t == 0) pair = __floats2bfloat162_rn(0.0f, 1.0f), count = peak = 0;
  __syncthreads();
  atomicAdd(&halves[t % 4], __float2half(t % 4 + 1.0f));
  atomicAdd(&pair, __floats2bfloat162_rn(1.0f, -1.0f));
  atomicAdd_block(&count, 3);
  atomicMax_block(&peak, t * 37 % 101);
  __syncthreads();
  out[t] = (unsigned)((float)halves[t % 4] + __low2float(pair) * 3 - __high2float(pair) * 7) + count * 1024 + (peak << 20);
}
