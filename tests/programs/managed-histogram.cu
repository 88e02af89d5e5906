// Managed memory, dynamic shared memory, and atomics in both.
#include <cstdio>

__managed__ float weight;

__global__ void count(const unsigned *values, int n, unsigned *bins, int bin_count) {
  extern __shared__ unsigned own[];
  for (int i = threadIdx.x; i < bin_count; i += blockDim.x) own[i] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) atomicAdd(&own[values[i] % bin_count], 1);
  int busy = __syncthreads_count(threadIdx.x % 3 == 0);
  for (int i = threadIdx.x; i < bin_count; i += blockDim.x) atomicAdd(&bins[i], own[i]);
  if (threadIdx.x == 0) atomicAdd(&weight, busy * 0.5f);
}

int main() {
  unsigned *values, *bins;
  cudaMallocManaged(&values, 5000 * sizeof(unsigned));
  cudaMallocManaged(&bins, 7 * sizeof(unsigned));
  for (unsigned i = 0; i < 5000; i++) values[i] = i * i * 2654435761u >> 7;
  cudaMemset(bins, 0, 7 * sizeof(unsigned));
  weight = 1;
  count<<<6, 100, 7 * sizeof(unsigned)>>>(values, 5000, bins, 7);
  cudaDeviceSynchronize();
  for (int i = 0; i < 7; i++) printf("%u ", bins[i]);
  printf("%g\n", weight);
}
