// These kernels last long enough to run on several cores, whose blocks share memory and wait for each other.
#include "common.h"

#include <cooperative_groups.h>

__global__ void count(int *bins, float *sum) {
    atomicAdd(bins + (blockIdx.x + threadIdx.x) % 64, 1), atomicAdd(sum, 1.f);
}

// Each block has shared memory of its own.
__global__ void reverse(int *bins) {
    __shared__ int own[128];
    own[threadIdx.x] = blockIdx.x % 5 + threadIdx.x;
    __syncthreads();
    if (own[127 - threadIdx.x] == blockIdx.x % 5 + 127 - threadIdx.x) atomicAdd(bins + threadIdx.x % 64, 1);
}

// A block waits for the one that took the ticket before its own.
__global__ void chain(int *tickets, volatile int *sums) {
    if (threadIdx.x) return;
    int own = atomicAdd(tickets, 1);
    while (own && !sums[own - 1]) {}
    sums[own] = (own ? sums[own - 1] : 0) % 1000 + own % 7 + 1;
}

__global__ void rounds(int *all) {
    auto grid = cooperative_groups::this_grid();
    for (int round = 0; round < 20; round++) {
        int next = all[(grid.thread_rank() + 77) % grid.size()];
        grid.sync();
        all[grid.thread_rank()] = (next + round + blockIdx.x) % 100;
        grid.sync();
    }
}

int main() {
    int *bins = room<int>(64), *sums = room<int>(20000), *all = numbers<int>(1, 64 * 128);
    float *sum = room<float>(1);
    count<<<8000, 128>>>(bins, sum), show("atomics", cudaGetLastError(), bins), show("their sum", cudaGetLastError(), sum, 1);
    reverse<<<4000, 128>>>(bins), show("shared memory", cudaGetLastError(), bins);
    chain<<<20000, 64>>>(room<int>(1), sums), show("a chain", cudaGetLastError(), sums, 20000);
    void *arguments[] = {&all};
    show("the grid's barrier", cudaLaunchCooperativeKernel((void *)rounds, 64, 128, arguments), all, 64 * 128);
}
