// This header defines CUB's small functions and macros that hipCUB lacks. Those that hipCUB has for a whole wavefront
// work on warps of 32 lanes here.
#ifndef GPUPORT_CUB_UTILITIES_H
#define GPUPORT_CUB_UTILITIES_H

#include "capability.h"
#include "warp.h"

#ifdef __HIP__

#include <cstdlib>
#include <hip/hip_bf16.h>
#include <hipcub/config.hpp>
#include <hipcub/util_type.hpp>

#define CUB_WARP_THREADS(arch) 32
#define CUB_LOG_WARP_THREADS(arch) 5
#define CUB_PTX_SMEM_BANKS 32
#define CUB_PTX_LOG_SMEM_BANKS 5
#define CUB_SMEM_BANKS(arch) 32
#define CUB_LOG_SMEM_BANKS(arch) 5
#define CUB_MAX(a, b) (((b) > (a)) ? (b) : (a))
#define CUB_MIN(a, b) (((b) < (a)) ? (b) : (a))
#define CUB_QUOTIENT_FLOOR(x, y) ((x) / (y))
#define CUB_QUOTIENT_CEILING(x, y) (((x) + (y) - 1) / (y))
#define CUB_ROUND_DOWN_NEAREST(x, y) (CUB_QUOTIENT_FLOOR(x, y) * (y))
#define CUB_ROUND_UP_NEAREST(x, y) (CUB_QUOTIENT_CEILING(x, y) * (y))
#define CubDebugExit(status) \
    if (HipcubDebug(status)) { \
        std::exit(1); \
    }

BEGIN_HIPCUB_NAMESPACE

// hipCUB knows only HIP's other bfloat16.
template <> struct FpLimits<__hip_bfloat16> {
    static __host__ __device__ __hip_bfloat16 Max() { return __hip_bfloat16_raw{0x7f7f}; }
    static __host__ __device__ __hip_bfloat16 Lowest() { return __hip_bfloat16_raw{0xff7f}; }
};
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wdeprecated-declarations"
template <>
struct NumericTraits<__hip_bfloat16> : BaseTraits<FLOATING_POINT, true, false, unsigned short, __hip_bfloat16> {};
#pragma clang diagnostic pop

inline int CurrentDevice() {
    int device;
    return hipGetDevice(&device) == hipSuccess ? device : -1;
}

inline int DeviceCount() {
    int count;
    return hipGetDeviceCount(&count) == hipSuccess ? count : -1;
}

class SwitchDevice {
    int before = CurrentDevice();

  public:
    SwitchDevice(int device) { (void)hipSetDevice(device); }
    ~SwitchDevice() { (void)hipSetDevice(before); }
};

inline hipError_t SyncStream(hipStream_t stream) { return hipStreamSynchronize(stream); }
inline hipError_t PtxVersion(int &version, int = 0) { return version = gpuportArch, hipSuccess; }
inline hipError_t SmVersion(int &version, int = 0) { return PtxVersion(version); }

template <class Kernel> hipError_t MaxSmOccupancy(int &blocks, Kernel kernel, int threads, int shared_bytes = 0) {
    return hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared_bytes);
}

__device__ inline void ThreadTrap() { __builtin_trap(); }

// hipCUB's own classes call its functions of these names, so those stay as they are.
__device__ inline unsigned gpuport_LaneId() { return __lane_id() % 32; }
__device__ inline unsigned gpuport_WarpId() { return gpuport::thread_rank() / 32; }
__device__ inline unsigned gpuport_LaneMaskLt() { return (1u << gpuport_LaneId()) - 1; }
__device__ inline unsigned gpuport_LaneMaskLe() { return (2u << gpuport_LaneId()) - 1; }
__device__ inline unsigned gpuport_LaneMaskGt() { return ~gpuport_LaneMaskLe(); }
__device__ inline unsigned gpuport_LaneMaskGe() { return ~gpuport_LaneMaskLt(); }
__device__ inline int gpuport_WARP_ALL(int test, unsigned mask) { return gpuport_all_sync(mask, test); }
__device__ inline int gpuport_WARP_ANY(int test, unsigned mask) { return gpuport_any_sync(mask, test); }
__device__ inline unsigned gpuport_WARP_BALLOT(int test, unsigned mask) { return gpuport_ballot_sync(mask, test); }

template <class T> __device__ T gpuport_SHFL_IDX_SYNC(T value, int lane, unsigned mask) {
    return gpuport_shfl_sync(mask, value, lane);
}

template <int Bits> __device__ unsigned gpuport_MatchAny(unsigned label) {
    return gpuport_match_any_sync(~0u, label & (~0u >> (32 - Bits)));
}

template <int Lanes, int = 0> __host__ __device__ unsigned gpuport_WarpMask(unsigned warp) {
    unsigned mask = ~0u >> (32 - Lanes);
    return Lanes & (Lanes - 1) ? mask : mask << (warp * Lanes % 32);
}

template <int Items> __device__ int gpuport_striped_index(int thread, int item) {
    return thread / 32 * 32 * Items + item * 32 + thread % 32;
}

template <class T, int Items, class Input>
__device__ void gpuport_LoadDirectWarpStriped(int thread, Input from, T (&items)[Items], int valid = 0x7fffffff) {
    for (int i = 0; i < Items; i++)
        if (gpuport_striped_index<Items>(thread, i) < valid) items[i] = from[gpuport_striped_index<Items>(thread, i)];
}

template <class T, class Default, int Items, class Input>
__device__ void gpuport_LoadDirectWarpStriped(int thread, Input from, T (&items)[Items], int valid, Default rest) {
    for (T &item : items) item = rest;
    gpuport_LoadDirectWarpStriped(thread, from, items, valid);
}

template <class T, int Items, class Output>
__device__ void gpuport_StoreDirectWarpStriped(int thread, Output to, T (&items)[Items], int valid = 0x7fffffff) {
    for (int i = 0; i < Items; i++)
        if (gpuport_striped_index<Items>(thread, i) < valid) to[gpuport_striped_index<Items>(thread, i)] = items[i];
}

END_HIPCUB_NAMESPACE

#elif !GPUPORT_HIP

#define gpuport_LaneId LaneId
#define gpuport_WarpId WarpId
#define gpuport_LaneMaskLt LaneMaskLt
#define gpuport_LaneMaskLe LaneMaskLe
#define gpuport_LaneMaskGt LaneMaskGt
#define gpuport_LaneMaskGe LaneMaskGe
#define gpuport_WarpMask WarpMask
#define gpuport_WARP_ALL WARP_ALL
#define gpuport_WARP_ANY WARP_ANY
#define gpuport_WARP_BALLOT WARP_BALLOT
#define gpuport_SHFL_IDX_SYNC SHFL_IDX_SYNC
#define gpuport_MatchAny MatchAny
#define gpuport_LoadDirectWarpStriped LoadDirectWarpStriped
#define gpuport_StoreDirectWarpStriped StoreDirectWarpStriped

#endif

#endif
