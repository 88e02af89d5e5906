#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>
#include "../gpuport/half.h"
#include "../gpuport/warp.h"

static hipError_t poolHipAlloc(__half2 **values) { return hipMalloc(values, 32 * sizeof **values); }

__device__ void lock(int *mutex) { while (atomicCAS(mutex, 0, 1) != 0) {} }

__global__ void peak(__half2 *values) {
    __half2 best = values[threadIdx.x];
    for (int step = GPUPORT_WARP_SIZE / 2; step > 0; step /= 2) best = gpuport_hmax2(best, gpuport_shfl_down_sync(0xffffffff, best, step));
    values[threadIdx.x] = best;
}

int main() {
    __half2 *values;
    if (poolHipAlloc(&values) != hipSuccess) return 1;
    peak<<<1, 32>>>(values);
    return hipDeviceSynchronize() != hipSuccess;
}
