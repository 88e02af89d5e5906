// `tools/simulator_benchmark.py` times these. Each prints its name, its best time in seconds, and a sum of its results.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <hip/hip_runtime.h>

constexpr int SIDE = 2048, COUNT = SIDE * SIDE, THREADS = 256, ROUNDS = 7;

__host__ __device__ inline void saxpy(int at, const float *from, float *to) { to[at] = 0.5f * to[at] + from[at]; }

__host__ __device__ inline void stencil(int at, const float *from, float *to) {
    int x = at % SIDE, y = at / SIDE;
    if (x > 0 && y > 0 && x < SIDE - 1 && y < SIDE - 1)
        to[at] = from[at] + 0.25f * (from[at - 1] + from[at + 1] + from[at - SIDE] + from[at + SIDE]);
}

__host__ __device__ inline void mandelbrot(int at, const float *, float *to) {
    float real = at % SIDE * 3.f / SIDE - 2, imaginary = at / SIDE * 3.f / SIDE - 1.5f, x = 0, y = 0;
    int steps = 0;
    for (; steps < 32 && x * x + y * y < 4; steps++) {
        float next = x * x - y * y + real;
        y = 2 * x * y + imaginary, x = next;
    }
    to[at] = steps;
}

using Body = void(int, const float *, float *);

template <Body body> __global__ void each(const float *from, float *to) { body(blockIdx.x * blockDim.x + threadIdx.x, from, to); }

// A block sums with shuffles, and then across its wavefronts through shared memory.
__global__ void reduce(const float *from, float *to) {
    __shared__ float parts[THREADS];
    float sum = from[blockIdx.x * blockDim.x + threadIdx.x];
    for (int step = warpSize / 2; step; step /= 2) sum += __shfl_down(sum, step);
    if (threadIdx.x % warpSize == 0) parts[threadIdx.x / warpSize] = sum;
    __syncthreads();
    if (threadIdx.x) return;
    for (int part = 1; part < THREADS / warpSize; part++) sum += parts[part];
    to[blockIdx.x] = sum;
}

float *from, *to;

template <class Work> void measure(const char *name, Work work) {
    std::fill_n(to, COUNT, 0.f);
    double best = 1e9, sum = 0;
    for (int round = 0; round < ROUNDS; round++) {
        auto start = std::chrono::steady_clock::now();
        work();
        if (hipDeviceSynchronize() != hipSuccess) std::exit(1);
        best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    for (int at = 0; at < COUNT; at++) sum += to[at];
    printf("%s %f %f\n", name, best, sum);
}

template <Body body> void compare(const std::string &name) {
    measure((name + "/host").c_str(), [] {
        const float *own_from = from;
        float *own_to = to;
        for (int at = 0; at < COUNT; at++) body(at, own_from, own_to);
    });
    measure(name.c_str(), [] { each<body><<<COUNT / THREADS, THREADS>>>(from, to); });
}

int main() {
    if (hipMallocManaged(&from, COUNT * sizeof(float)) || hipMallocManaged(&to, COUNT * sizeof(float))) return 1;
    for (int at = 0; at < COUNT; at++) from[at] = at % 7;
    compare<saxpy>("saxpy"), compare<stencil>("stencil"), compare<mandelbrot>("mandelbrot");
    measure("reduce", [] { reduce<<<COUNT / THREADS, THREADS>>>(from, to); });
}
