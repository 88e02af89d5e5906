// Computes y = a x + y, sums y in each warp, and checks the total.
#include <cstdio>
#include <cuda_runtime.h>

__global__ void saxpy(float a, const float *x, float *y, float *total) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = y[i] += a * x[i];
    for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(0xffffffff, sum, step);
    if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

int main() {
    const int n = 1024;
    float *x, *y, *total;
    cudaMallocManaged(&x, n * sizeof(float));
    cudaMallocManaged(&y, n * sizeof(float));
    if (cudaMallocManaged(&total, sizeof(float)) != cudaSuccess) return std::puts("no GPU"), 1;
    for (int i = 0; i < n; i++) x[i] = 1, y[i] = 2;
    *total = 0;
    saxpy<<<n / 256, 256>>>(3, x, y, total);
    cudaDeviceSynchronize();
    std::puts(*total == 5 * n ? "PASS" : "FAIL");
    return *total != 5 * n;
}
