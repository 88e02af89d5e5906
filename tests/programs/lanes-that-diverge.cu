// Warp operations in branches and in loops of different lengths, and a sum through volatile shared memory.
#include <cstdio>

__global__ void diverge(unsigned *out) {
  __shared__ volatile unsigned partial[128];
  unsigned t = threadIdx.x, digest = t;
  for (unsigned round = 0; round < 3 + t / 32; round++) {
    unsigned odd = __ballot_sync(~0u, (t + round) % 2);
    if ((t + round) % 2) digest = digest * 31 + __shfl_sync(odd, digest, __ffs(odd) - 1);
    digest += __shfl_xor_sync(~0u, digest, 1 + round);
  }
  partial[t] = digest;
  __syncthreads();
  if (t < 32) {
    for (int step = 64; step; step /= 2) {
      unsigned other = partial[t + step];
      __syncwarp();
      partial[t] = partial[t] * 3 + other;
      __syncwarp();
    }
  }
  if (t == 0) *out = partial[0];
}

int main() {
  unsigned *out, host;
  cudaMalloc(&out, sizeof host);
  diverge<<<1, 128>>>(out);
  cudaMemcpy(&host, out, sizeof host, cudaMemcpyDeviceToHost);
  printf("%u\n", host);
}
