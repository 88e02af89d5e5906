// These shuffles and votes take no mask, and work among the lanes that are active.
#ifndef GPUPORT_MASKLESS_H
#define GPUPORT_MASKLESS_H

#include "warp.h"

#if defined(__HIP__) || defined(__CUDACC__)

template <class T> __device__ __forceinline__ auto gpuport_shfl(GPUPORT_UNSET T value, int lane, int width = 32) {
    return gpuport_shfl_sync(gpuport_activemask(), value, lane, width < 32 ? width : 32);
}
template <class T>
__device__ __forceinline__ auto gpuport_shfl_up(GPUPORT_UNSET T value, unsigned delta, int width = 32) {
    return gpuport_shfl_up_sync(gpuport_activemask(), value, delta, width < 32 ? width : 32);
}
template <class T>
__device__ __forceinline__ auto gpuport_shfl_down(GPUPORT_UNSET T value, unsigned delta, int width = 32) {
    return gpuport_shfl_down_sync(gpuport_activemask(), value, delta, width < 32 ? width : 32);
}
template <class T> __device__ __forceinline__ auto gpuport_shfl_xor(GPUPORT_UNSET T value, int flip, int width = 32) {
    return gpuport_shfl_xor_sync(gpuport_activemask(), value, flip, width < 32 ? width : 32);
}

__device__ __forceinline__ unsigned gpuport_ballot(int predicate) {
    return gpuport_ballot_sync(gpuport_activemask(), predicate);
}
// HIP's ballot has 64 bits, and code may shift it that far.
__device__ __forceinline__ unsigned long long gpuport_ballot64(int predicate) { return gpuport_ballot(predicate); }
__device__ __forceinline__ int gpuport_any(int predicate) { return gpuport_any_sync(gpuport_activemask(), predicate); }
__device__ __forceinline__ int gpuport_all(int predicate) { return gpuport_all_sync(gpuport_activemask(), predicate); }
template <class T> __device__ __forceinline__ unsigned long long gpuport_match_any(T value) {
    return gpuport_match_any_sync(gpuport_activemask(), value);
}
template <class T> __device__ __forceinline__ unsigned long long gpuport_match_all(T value, int *all_same) {
    return gpuport_match_all_sync(gpuport_activemask(), value, all_same);
}

__device__ __forceinline__ unsigned gpuport_lane_id() {
    return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % 32;
}
__device__ __forceinline__ unsigned long long gpuport_lanemask_eq() { return 1ull << gpuport_lane_id(); }
__device__ __forceinline__ unsigned long long gpuport_lanemask_lt() { return gpuport_lanemask_eq() - 1; }
__device__ __forceinline__ unsigned long long gpuport_lanemask_gt() { return 0xfffffffeu << gpuport_lane_id(); }

#endif

#endif
