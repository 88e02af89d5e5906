// The programs here share these. Their numbers are small and whole, so every order of summing gives the same.
#pragma once

#include <cmath>
#include <cstdio>
#include <cuda_runtime.h>
#include <vector>

template <class T> T *on_device(const std::vector<T> &own) {
    T *all;
    cudaMalloc(&all, own.size() * sizeof(T));
    cudaMemcpy(all, own.data(), own.size() * sizeof(T), cudaMemcpyHostToDevice);
    return all;
}

template <class T> T *room(size_t count) { return on_device(std::vector<T>(count + 1)); }

// A complex array is one of pairs of its real type.
template <class R> R *numbers(unsigned seed, size_t count = 64) {
    std::vector<R> own;
    while (own.size() < count) own.push_back(R(float(int((seed = seed * 1664525 + 1013904223) >> 24) % 7 - 3)));
    return on_device(own);
}

template <class T> std::vector<T> on_host(const T *all, size_t count) {
    std::vector<T> own(count);
    cudaDeviceSynchronize();
    cudaMemcpy(own.data(), all, count * sizeof(T), cudaMemcpyDeviceToHost);
    return own;
}

// This prints a sum in which each place has another weight.
template <class Status, class R> void show(const char *name, Status status, const R *all, size_t count = 64) {
    double sum = 0, weight = 0;
    for (R value : on_host(all, count)) sum += double(float(value)) * ++weight;
    printf("%s: %s, %.1f\n", name, status == Status() ? "done" : "refused", std::round(sum * 10) / 10 + 0.0);
}
