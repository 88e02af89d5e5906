// A kernel that calls a function, and reads a variable, of another translation unit.
#include <cstdio>

extern __constant__ int scale;
__device__ int scaled_sum(int value);
void set_scale(int value);

__global__ void run(int *out) { out[threadIdx.x] = scaled_sum(threadIdx.x) + scale; }

int main() {
  int *out, host[64];
  cudaMalloc(&out, sizeof host);
  set_scale(3);
  run<<<1, 64>>>(out);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  printf("%d %d\n", host[0], host[63]);
}
