// This header wraps the built-in indices, `uint3` and `dim3` as values that convert among themselves.
#ifndef GPUPORT_INDICES_H
#define GPUPORT_INDICES_H

#include "backend.h"

namespace gpuport {

#if GPUPORT_HIP

struct Index : uint3 {
    __host__ __device__ Index(uint3 value) : uint3(value) {}
    __host__ __device__ operator dim3() const { return dim3(x, y, z); }
};

struct Extent : dim3 {
    __host__ __device__ Extent(dim3 value) : dim3(value) {}
    __host__ __device__ operator uint3() const { return make_uint3(x, y, z); }
};

__host__ __device__ inline Index triple(uint3 value) { return value; }
__host__ __device__ inline Extent triple(dim3 value) { return value; }
#ifdef __HIP__
__device__ inline Index triple(const decltype(threadIdx) &at) { return make_uint3(at.x, at.y, at.z); }
__device__ inline Index triple(const decltype(blockIdx) &at) { return make_uint3(at.x, at.y, at.z); }
#endif

#else

template <class T> __host__ __device__ inline T triple(T value) { return value; }

#endif

} // namespace gpuport

#endif
