// This header gives each warp of a kernel a wavefront of its own, so that its warps can wait for each other.
//
// On a GPU with 64 lanes the block is launched twice as deep. The upper half of each wavefront ends at once, and
// `threadIdx` and `blockDim` are worked out for the rest.
#ifndef GPUPORT_WAVE_PER_WARP_H
#define GPUPORT_WAVE_PER_WARP_H

#include "barriers.h"
#include "indices.h"

#if GPUPORT_HIP

#include <cstdio>
#include <cstdlib>

namespace gpuport {
namespace waves {

inline bool has_wide_waves() {
    int device = 0, lanes = 0;
    bool is_known = hipGetDevice(&device) == hipSuccess &&
                    hipDeviceGetAttribute(&lanes, hipDeviceAttributeWarpSize, device) == hipSuccess;
    return is_known && lanes == 64;
}

inline dim3 spread(dim3 block, const char *file, int line) {
    if (!has_wide_waves()) return block;
    if (block.x * block.y * block.z > 512) {
        std::fprintf(stderr, "%s:%d: a kernel whose warps wait for each other takes 512 threads at most\n", file, line);
        std::abort();
    }
    return dim3(block.x, block.y, 2 * block.z);
}

#ifdef __HIP__

GPUPORT_DEVICE bool is_wide() { return __builtin_amdgcn_wavefrontsize() == 64; }
GPUPORT_DEVICE unsigned hardware_thread() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

// Such a kernel writes its signature here, so a function that other kernels call too can tell which kind called it.
GPUPORT_DEVICE volatile barriers::State &signature() {
    __shared__ barriers::State own;
    return own;
}

template <bool InKernel> GPUPORT_DEVICE bool is_spread() {
    return is_wide() && (InKernel || (blockDim.z % 2 == 0 && signature() == barriers::signature()));
}

template <bool InKernel> GPUPORT_DEVICE uint3 place() {
    if (!is_spread<InKernel>()) return make_uint3(threadIdx.x, threadIdx.y, threadIdx.z);
    unsigned thread = hardware_thread() / 64 * 32 + hardware_thread() % 32, row = thread / blockDim.x;
    return make_uint3(thread % blockDim.x, row % blockDim.y, row / blockDim.y);
}
template <bool InKernel> GPUPORT_DEVICE uint3 size() {
    return make_uint3(blockDim.x, blockDim.y, blockDim.z >> is_spread<InKernel>());
}

[[noreturn]] __device__ inline __attribute__((noinline)) void stop(const char *file, int line, const char *why) {
    if (__lane_id() == unsigned(__builtin_ctzll(__builtin_amdgcn_ballot_w64(true))))
        printf("%s:%d: %s\n", file, line, why);
    __builtin_trap();
}

// This returns whether the lane is one of the kernel's threads.
GPUPORT_DEVICE bool enter(const char *file, int line) {
    if (!is_wide()) return true;
    if (blockDim.z % 2) stop(file, line, "launch this kernel with GPUPORT_WAVE_PER_WARP_BLOCK around its block's size");
    signature() = barriers::signature();
    return hardware_thread() % 64 < 32 && place<true>().z < size<true>().z;
}

template <class T> GPUPORT_DEVICE T in_whole_warps(T test, const char *file, int line) {
    unsigned active = gpuport_activemask();
    if (gpuport_any_sync(active, test != T(gpuport_shfl_sync(active, test, __builtin_ctz(active)))))
        stop(file, line, "lanes of one warp would reach different barriers");
    return test;
}

template <uint3 (*Value)()> struct BuiltIn {
    __declspec(property(get = get_x)) unsigned x;
    __declspec(property(get = get_y)) unsigned y;
    __declspec(property(get = get_z)) unsigned z;
    static GPUPORT_DEVICE unsigned get_x() { return Value().x; }
    static GPUPORT_DEVICE unsigned get_y() { return Value().y; }
    static GPUPORT_DEVICE unsigned get_z() { return Value().z; }
    GPUPORT_DEVICE operator dim3() const { return dim3(get_x(), get_y(), get_z()); }
};

namespace in_kernel {
__device__ constexpr BuiltIn<place<true>> threadIdx{};
__device__ constexpr BuiltIn<size<true>> blockDim{};
} // namespace in_kernel

namespace anywhere {
__device__ constexpr BuiltIn<place<false>> threadIdx{};
__device__ constexpr BuiltIn<size<false>> blockDim{};
} // namespace anywhere

#endif

} // namespace waves

#ifdef __HIP__
GPUPORT_DEVICE Index triple(const decltype(waves::in_kernel::threadIdx) &) { return waves::place<true>(); }
GPUPORT_DEVICE Index triple(const decltype(waves::anywhere::threadIdx) &) { return waves::place<false>(); }

// These take the place of the hardware's indices in the other support headers.
GPUPORT_DEVICE uint3 thread_index_in(Block) { return waves::place<false>(); }
GPUPORT_DEVICE uint3 size_of(Block) { return waves::size<false>(); }
#endif

} // namespace gpuport

// This comes first in the kernel.
#define GPUPORT_WAVE_PER_WARP \
    if (!::gpuport::waves::enter(__FILE__, __LINE__)) return; \
    using ::gpuport::waves::in_kernel::threadIdx; \
    using ::gpuport::waves::in_kernel::blockDim
// The first macro starts a function that the kernel calls, and the second goes before a single index.
#define GPUPORT_WAVE_PER_WARP_INDICES \
    using ::gpuport::waves::anywhere::threadIdx; \
    using ::gpuport::waves::anywhere::blockDim
#define GPUPORT_WAVE_PER_WARP_SCOPE ::gpuport::waves::anywhere::
// The first macro wraps a block's size at each launch, and the second a number of threads in a bound or a query.
#define GPUPORT_WAVE_PER_WARP_BLOCK(...) ::gpuport::waves::spread(__VA_ARGS__, __FILE__, __LINE__)
#define GPUPORT_WAVE_PER_WARP_THREADS(...) ((__VA_ARGS__) < 512 ? 2 * (__VA_ARGS__) : 1024)
// This wraps a test that leads to different barriers, which is right only if each warp agrees on it.
#define GPUPORT_WHOLE_WARPS(...) ::gpuport::waves::in_whole_warps(+(__VA_ARGS__), __FILE__, __LINE__)

#else

#define GPUPORT_WAVE_PER_WARP
#define GPUPORT_WAVE_PER_WARP_INDICES
#define GPUPORT_WAVE_PER_WARP_SCOPE
#define GPUPORT_WAVE_PER_WARP_BLOCK(...) (__VA_ARGS__)
#define GPUPORT_WAVE_PER_WARP_THREADS(...) (__VA_ARGS__)
#define GPUPORT_WHOLE_WARPS(...) (__VA_ARGS__)

#endif

#endif
