// This header restores the parts of CUB that hipCUB and CUDA 12 have, and that CUDA 13 removed.
#ifndef GPUPORT_CUB_REMOVED_H
#define GPUPORT_CUB_REMOVED_H

#include "backend.h"

#if !GPUPORT_HIP && defined(__CUDACC__)

#include <cub/version.cuh>

#if CUB_VERSION >= 300000

#include <cub/config.cuh>
#include <cuda/functional>
#include <cuda/ptx>
#include <cuda/std/functional>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/transform_iterator.h>

CUB_NAMESPACE_BEGIN

using Sum = ::cuda::std::plus<>;
using Difference = ::cuda::std::minus<>;
using Division = ::cuda::std::divides<>;
using Max = ::cuda::maximum<>;
using Min = ::cuda::minimum<>;
using Equality = ::cuda::std::equal_to<>;
using Inequality = ::cuda::std::not_equal_to<>;

template <class T, class Offset = ptrdiff_t>
using CountingInputIterator = ::thrust::counting_iterator<T, ::thrust::use_default, ::thrust::use_default, Offset>;
template <class T, class Offset = ptrdiff_t> using ConstantInputIterator = ::thrust::constant_iterator<T, Offset>;
template <class T, class Function, class Input, class = ptrdiff_t>
using TransformInputIterator = ::thrust::transform_iterator<Function, Input, T, T>;
template <class = ptrdiff_t> using DiscardOutputIterator = ::thrust::discard_iterator<>;

template <int Value> struct Int2Type {
    enum { VALUE = Value };
};

template <class A, class B> __host__ __device__ constexpr A DivideAndRoundUp(A a, B b) {
    return A(a / b + (a % b != 0));
}

__device__ inline unsigned LaneId() { return ::cuda::ptx::get_sreg_laneid(); }
__device__ inline unsigned WarpId() {
    return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) / 32;
}
__device__ inline unsigned LaneMaskLt() { return (1u << LaneId()) - 1; }
__device__ inline unsigned LaneMaskLe() { return (2u << LaneId()) - 1; }
__device__ inline unsigned LaneMaskGt() { return ~LaneMaskLe(); }
__device__ inline unsigned LaneMaskGe() { return ~LaneMaskLt(); }
__device__ inline void CTA_SYNC() { __syncthreads(); }
__device__ inline void WARP_SYNC(unsigned mask) { __syncwarp(mask); }
__device__ inline int WARP_ANY(int test, unsigned mask) { return __any_sync(mask, test); }
__device__ inline int WARP_ALL(int test, unsigned mask) { return __all_sync(mask, test); }
__device__ inline unsigned WARP_BALLOT(int test, unsigned mask) { return __ballot_sync(mask, test); }

CUB_NAMESPACE_END

#endif

#endif

#endif
