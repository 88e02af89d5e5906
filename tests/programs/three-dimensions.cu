// Grids and blocks of three dimensions, pitched memory, and symbols in constant and device memory.
#include <cstdio>
#include <vector>

__constant__ int weights[3];
__device__ unsigned long long total;

__global__ void mark(cudaPitchedPtr volume, dim3 size) {
  unsigned x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x >= size.x || y >= size.y || z >= size.z) return;
  int *row = (int *)((char *)volume.ptr + (z * size.y + y) * volume.pitch);
  row[x] = x * weights[0] + y * weights[1] + z * weights[2] + gridDim.y;
  atomicAdd(&total, (unsigned long long)row[x]);
}

int main() {
  dim3 size(11, 7, 5);
  int chosen[3] = {1, 100, 10000};
  cudaMemcpyToSymbol(weights, chosen, sizeof chosen);
  cudaPitchedPtr volume;
  cudaMalloc3D(&volume, make_cudaExtent(size.x * sizeof(int), size.y, size.z));
  mark<<<dim3(3, 3, 3), dim3(5, 3, 2)>>>(volume, size);
  std::vector<int> host(size.x * size.y * size.z);
  cudaMemcpy2D(host.data(), size.x * sizeof(int), volume.ptr, volume.pitch, size.x * sizeof(int), size.y * size.z, cudaMemcpyDeviceToHost);
  unsigned long long sum;
  cudaMemcpyFromSymbol(&sum, total, sizeof sum);
  printf("%d %d %d %llu\n", host[0], host[100], host.back(), sum);
}
