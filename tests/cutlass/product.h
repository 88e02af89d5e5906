// Each program multiplies these matrices, and prints sums of the result that tell its elements apart.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

// The values are multiples of a quarter, so every order of summing gives the same.
template <class T> T *matrix(int count, unsigned seed) {
    T *all;
    if (cudaMallocManaged(&all, count * sizeof(T)) != cudaSuccess) exit(1);
    for (int i = 0; i < count; i++) {
        seed = seed * 1664525 + 1013904223;
        all[i] = T((int(seed >> 24) % 9 - 4) / 4.0f);
    }
    return all;
}

template <class T> void show(const char *name, const T *all, int count) {
    if (cudaDeviceSynchronize() != cudaSuccess) exit(1);
    double sum = 0, weighted = 0;
    for (int i = 0; i < count; i++) sum += float(all[i]), weighted += float(all[i]) * (i % 251 + 1.0);
    printf("%s: %.4f %.4f, from %.4f to %.4f\n", name, sum, weighted, float(all[0]), float(all[count - 1]));
}

// A's rows and B's columns have `k` elements, and no size is a multiple of a tile's.
template <class Gemm> void multiply(const char *name, int m = 136, int n = 72, int k = 104) {
    auto *a = matrix<typename Gemm::ElementA>(m * k, 1);
    auto *b = matrix<typename Gemm::ElementB>(k * n, 2);
    auto *c = matrix<typename Gemm::ElementC>(m * n, 3);
    typename Gemm::Arguments arguments({m, n, k}, {a, k}, {b, k}, {c, n}, {c, n}, {0.5f, 2.0f});
    if (int(Gemm()(arguments)) != 0) exit(1);
    show(name, c, m * n);
}
