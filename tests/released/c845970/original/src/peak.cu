#include <cuda_fp16.h>
#include <cuda_runtime.h>

static cudaError_t poolCudaAlloc(__half2 **values) { return cudaMalloc(values, 32 * sizeof **values); }

__device__ void lock(int *mutex) { while (atomicCAS(mutex, 0, 1) != 0) {} }

__global__ void peak(__half2 *values) {
    __half2 best = values[threadIdx.x];
    for (int step = warpSize / 2; step > 0; step /= 2) best = __hmax2(best, __shfl_down_sync(0xffffffff, best, step));
    values[threadIdx.x] = best;
}

int main() {
    __half2 *values;
    if (poolCudaAlloc(&values) != cudaSuccess) return 1;
    peak<<<1, 32>>>(values);
    return cudaDeviceSynchronize() != cudaSuccess;
}
