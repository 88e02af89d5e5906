// The first argument picks a fault. With none, the kernel uses memory of every kind rightly.
#include <cstdio>
#include <cstring>
#include <cublas_v2.h>
#include <cusparse.h>
__device__ int table[4] = {1, 2, 3, 4};
__device__ __noinline__ int load(const int *from) { return *from; }

__global__ void right(int *to, const int *pinned) {
    __shared__ int shared[64];
    int own[2] = {int(threadIdx.x), 1}, *heap = (int *)malloc(sizeof(int));
    shared[threadIdx.x] = *heap = 2;
    __syncthreads();
    to[threadIdx.x] = load(own + threadIdx.x % 2) + load(shared + 63 - threadIdx.x) + load(table + threadIdx.x % 4) + load(heap) + *pinned;
    if (threadIdx.x == 5) printf("right: %d\n", to[5]);
}

static __global__ void sum(int *to, const int *from) { to[0] += from[blockIdx.x * blockDim.x + threadIdx.x]; }

__global__ void count(char *bytes) { atomicAdd((int *)(bytes + 2 * threadIdx.x), 1); }

__global__ void wait(volatile int *flag) { while (*flag != 7) {} }

__global__ void stop(int thread) { if (threadIdx.x == thread) __trap(); }

__global__ void peek() {
    extern __shared__ int unset[];
    printf("fresh shared: %d\n", unset[1]);
}

int main(int arguments, char **words) {
    auto is = [&](const char *name) { return arguments > 1 && !strcmp(words[1], name); };
    int *device, *pinned, on_host[64] = {};
    cudaMalloc(&device, 100 * sizeof(int));
    cudaMallocHost(&pinned, sizeof(int));
    *pinned = 10;
    cudaMemcpy(on_host, device, sizeof(int), cudaMemcpyDeviceToHost);
    printf("fresh: %d\n", on_host[0]);
    peek<<<1, 1, 8>>>();
    right<<<1, 64>>>(device, pinned);
    if (is("past")) sum<<<2, 64>>>(device, device);
    if (is("host")) sum<<<1, 64>>>(device, on_host);
    if (is("freed")) cudaFree(device), sum<<<1, 1>>>(pinned, device);
    if (is("misaligned")) count<<<1, 2>>>((char *)device);
    if (is("late")) cudaMalloc(&device, 6399999 * sizeof(int)), sum<<<100000, 64>>>(pinned, device);
    if (is("before")) sum<<<1, 1>>>(pinned, device - 1);
    if (is("null")) sum<<<1, 1>>>(pinned, nullptr);
    if (is("trap")) stop<<<1, 8>>>(3);
    cublasHandle_t dense;
    cusparseHandle_t sparse;
    float result;
    cublasCreate(&dense), cusparseCreate(&sparse);
    if (is("library")) cublasSasum(dense, 64, (float *)on_host, 1, &result);
    if (is("sizes")) cublasSasum(dense, 51, (float *)device, 2, &result);
    if (is("index")) cusparseXcoo2csr(sparse, pinned, 1, 4, device, CUSPARSE_INDEX_BASE_ZERO);
    if (is("hang")) wait<<<1, 1>>>(pinned);
    return cudaDeviceSynchronize() != cudaSuccess;
}
