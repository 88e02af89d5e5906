// Launches, and what can be asked about a kernel.
#include "../gpu.h"
#include "runtime.h"

#include <algorithm>
#include <cstring>
#include <memory>

using namespace simulator;

namespace {

struct Configuration {
    dim3 grid, block;
    size_t shared;
    hipStream_t stream;
};

thread_local std::vector<Configuration> configurations;

// Registers are left out, so this is the most that the hardware could hold.
int blocks_in_unit(const Kernel &kernel, int threads, size_t dynamic_bytes) {
    int by_threads = most_threads_in_unit / ((threads + gpu->lanes - 1) / gpu->lanes * gpu->lanes);
    size_t shared = kernel.shared_bytes + dynamic_bytes;
    return threads > int(most_threads_in_block)
               ? 0
               : std::min<int>(by_threads, gpu->shared_bytes / std::max<size_t>(shared, 1));
}

hipError_t launch(const void *function, Configuration how, void **arguments, bool is_cooperative) {
    const Kernel *kernel = find_kernel(function);
    if (!kernel) return fail(hipErrorInvalidDeviceFunction);
    Extent grid{how.grid.x, how.grid.y, how.grid.z}, block{how.block.x, how.block.y, how.block.z};
    uint64_t threads = uint64_t(block[0]) * block[1] * block[2], blocks = uint64_t(grid[0]) * grid[1] * grid[2];
    for (int axis : {0, 1, 2})
        if (uint64_t(grid[axis]) * block[axis] > UINT32_MAX) return fail(hipErrorInvalidConfiguration);
    if (!threads || !blocks || threads > most_threads_in_block) return fail(hipErrorInvalidConfiguration);
    if (how.shared + kernel->shared_bytes > gpu->shared_bytes) return fail();
    if (threads > kernel->most_threads) return fail(hipErrorLaunchFailure);
    if (is_cooperative && blocks > uint64_t(blocks_in_unit(*kernel, threads, how.shared)) * gpu->compute_units)
        return fail(hipErrorCooperativeLaunchTooLarge);

    struct alignas(64) Line {
        char bytes[64];
    };
    std::vector<std::vector<Line>> copies;
    for (size_t size : kernel->argument_sizes)
        std::memcpy(copies.emplace_back(size / 64 + 1).data(), *arguments++, size);
    return enqueue(how.stream, [=]() mutable {
        std::vector<void *> pointers;
        for (auto &copy : copies) pointers.push_back(copy.data());
        run({kernel, pointers.data(), grid, block, uint32_t(how.shared), is_cooperative});
    });
}

hipError_t with_kernel(const void *function, auto answer) {
    const Kernel *kernel = find_kernel(function);
    return kernel ? answer(*kernel) : fail(hipErrorInvalidDeviceFunction);
}

} // namespace

hipError_t __hipPushCallConfiguration(dim3 grid, dim3 block, size_t shared, hipStream_t stream) {
    configurations.push_back({grid, block, shared, stream});
    return hipSuccess;
}

hipError_t __hipPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared, hipStream_t *stream) {
    Configuration how = configurations.back();
    configurations.pop_back();
    *grid = how.grid, *block = how.block, *shared = how.shared, *stream = how.stream;
    return hipSuccess;
}

hipError_t hipLaunchKernel(const void *function, dim3 grid, dim3 block, void **arguments, size_t shared,
                           hipStream_t stream) {
    return launch(function, {grid, block, shared, stream}, arguments, false);
}

hipError_t hipLaunchCooperativeKernel(const void *function, dim3 grid, dim3 block, void **arguments, unsigned shared,
                                      hipStream_t stream) {
    return launch(function, {grid, block, shared, stream}, arguments, true);
}

hipError_t hipFuncGetAttributes(hipFuncAttributes *attributes, const void *function) {
    return with_kernel(function, [&](const Kernel &kernel) {
        hipFuncAttributes found{};
        found.binaryVersion = found.ptxVersion = gpu->major * 10 + gpu->minor;
        found.sharedSizeBytes = kernel.shared_bytes, found.localSizeBytes = kernel.private_bytes;
        found.maxThreadsPerBlock = kernel.most_threads;
        found.maxDynamicSharedSizeBytes = gpu->shared_bytes - kernel.shared_bytes;
        return give(attributes, found);
    });
}

hipError_t hipFuncSetAttribute(const void *function, hipFuncAttribute attribute, int value) {
    return with_kernel(function, [&](const Kernel &kernel) {
        bool fits = attribute == hipFuncAttributeMaxDynamicSharedMemorySize
                        ? unsigned(value) <= gpu->shared_bytes - kernel.shared_bytes
                        : value >= -1 && value <= 100;
        return fits ? hipSuccess : fail();
    });
}

hipError_t hipFuncSetCacheConfig(const void *, hipFuncCache_t) { return hipSuccess; }
hipError_t hipFuncSetSharedMemConfig(const void *, hipSharedMemConfig) { return hipSuccess; }

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *function, int threads, size_t shared) {
    return with_kernel(function, [&](const Kernel &kernel) {
        return threads > 0 ? give(blocks, blocks_in_unit(kernel, threads, shared)) : fail();
    });
}

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *function, int threads,
                                                                 size_t shared, unsigned) {
    return hipOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared);
}

hipError_t hipOccupancyMaxPotentialBlockSize(int *blocks, int *threads, const void *function, size_t shared,
                                             int limit) {
    return with_kernel(function, [&](const Kernel &kernel) {
        int most = limit > 0 ? std::min<int>(limit, most_threads_in_block) : most_threads_in_block;
        *threads = (most + gpu->lanes - 1) / gpu->lanes * gpu->lanes;
        return give(blocks, blocks_in_unit(kernel, *threads, shared) * gpu->compute_units);
    });
}
