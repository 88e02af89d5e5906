// CUB's scan over the device, whose blocks look back at earlier ones, and its sort within a block.
#include <cub/block/block_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cstdio>
#include <vector>

__global__ void sort(int *values) {
  using Sort = cub::BlockRadixSort<int, 128, 2>;
  __shared__ Sort::TempStorage storage;
  int own[2] = {values[threadIdx.x], values[threadIdx.x + 128]};
  Sort(storage).Sort(own);
  values[2 * threadIdx.x] = own[0], values[2 * threadIdx.x + 1] = own[1];
}

int main() {
  std::vector<int> host(40000);
  for (size_t i = 0; i < host.size(); i++) host[i] = i * 7919 % 1001 - 480;
  int *values, *sums;
  size_t bytes = host.size() * sizeof(int), needed = 0;
  cudaMalloc(&values, bytes), cudaMalloc(&sums, bytes);
  cudaMemcpy(values, host.data(), bytes, cudaMemcpyHostToDevice);
  sort<<<1, 128>>>(values);
  void *storage = nullptr;
  cub::DeviceScan::InclusiveSum(storage, needed, values, sums, host.size());
  cudaMalloc(&storage, needed);
  cub::DeviceScan::InclusiveSum(storage, needed, values, sums, host.size());
  cudaMemcpy(host.data(), sums, bytes, cudaMemcpyDeviceToHost);
  printf("%d %d %d %d\n", host[0], host[100], host[20000], host.back());
}
