// Blocks that wait for each other, at a grid's barrier and on a flag. Each keeps its own shared memory meanwhile.
#include <cooperative_groups.h>
#include <cstdio>

__device__ int slots[5];
__device__ volatile int flag;

__global__ void rotate(int *out) {
  __shared__ int own;
  if (threadIdx.x == 0) own = blockIdx.x + 1;
  for (int round = 0; round < 3; round++) {
    if (threadIdx.x == 0) slots[blockIdx.x] = own;
    cooperative_groups::this_grid().sync();
    if (threadIdx.x == 0) own = own * 10 + slots[(blockIdx.x + 1) % 5];
    cooperative_groups::this_grid().sync();
  }
  if (threadIdx.x == 99) out[blockIdx.x] = own;
}

__global__ void wait_for_last(int *out) {
  __shared__ int own;
  if (threadIdx.x == 0) own = out[blockIdx.x];
  __syncthreads();
  if (blockIdx.x == 4 && threadIdx.x == 99) flag = own;
  if (threadIdx.x == 0) {
    while (!flag) {}
    out[blockIdx.x] = own - flag;
  }
}

int main() {
  int *out, host[5];
  cudaMalloc(&out, sizeof host);
  void *arguments[] = {&out};
  cudaLaunchCooperativeKernel((void *)rotate, 5, 100, arguments, 0, 0);
  wait_for_last<<<5, 100>>>(out);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  for (int value : host) printf("%d\n", value);
}
