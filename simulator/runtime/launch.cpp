// Launches, and what can be asked about a kernel.
#include "../gpu.h"
#include "../stop.h"
#include "graph.h"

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

// A launch keeps a copy of its arguments, which come as a pointer to each or in one buffer.
struct Arguments {
    struct alignas(64) Line {
        char bytes[64];
    };
    std::vector<std::vector<Line>> copies;
    std::vector<void *> pointers;

    Arguments(const Kernel &kernel, const hipKernelNodeParams &how) {
        for (size_t at = 0; size_t size : kernel.argument_sizes) {
            void *given =
                how.extra ? static_cast<char *>(how.extra[1]) + kernel.argument_offsets[at] : how.kernelParams[at];
            pointers.push_back(std::memcpy(copies.emplace_back(size / 64 + 1).data(), given, size)), at++;
        }
    }
};

hipError_t launch(const void *function, Configuration how, void **arguments, bool is_cooperative,
                  void **extra = nullptr) {
    unsigned shared = std::min<size_t>(how.shared, UINT32_MAX);
    return enqueue_kernel({how.block, extra, const_cast<void *>(function), how.grid, arguments, shared}, how.stream,
                          is_cooperative);
}

hipError_t with_kernel(const void *function, auto answer) {
    const Kernel *kernel = find_kernel(function);
    return kernel ? answer(*kernel) : fail(hipErrorInvalidDeviceFunction);
}

} // namespace

hipError_t simulator::enqueue_kernel(const hipKernelNodeParams &how, hipStream_t stream, bool is_cooperative) {
    const Kernel *kernel = find_kernel(how.func);
    if (!kernel) return fail(hipErrorInvalidDeviceFunction);
    Extent grid{how.gridDim.x, how.gridDim.y, how.gridDim.z}, block{how.blockDim.x, how.blockDim.y, how.blockDim.z};
    uint64_t threads = volume(block), blocks = volume(grid), shared = how.sharedMemBytes;
    for (int axis : {0, 1, 2})
        if (uint64_t(grid[axis]) * block[axis] > UINT32_MAX) return fail(hipErrorInvalidConfiguration);
    if (!threads || !blocks || threads > most_threads_in_block) return fail(hipErrorInvalidConfiguration);
    if (shared + kernel->shared_bytes > gpu->shared_bytes) return fail();
    if (threads > kernel->most_threads) return fail(hipErrorLaunchFailure);
    if (is_cooperative && blocks > uint64_t(blocks_in_unit(*kernel, threads, shared)) * gpu->compute_units)
        return fail(hipErrorCooperativeLaunchTooLarge);
    if (how.extra ? how.kernelParams || how.extra[0] != HIP_LAUNCH_PARAM_BUFFER_POINTER
                  : !how.kernelParams && !kernel->argument_sizes.empty())
        return fail();

    auto arguments = std::make_shared<Arguments>(*kernel, how);
    hipKernelNodeParams kept = how;
    kept.kernelParams = arguments->pointers.data(), kept.extra = nullptr;
    auto start = [=] { run({kernel, arguments->pointers.data(), grid, block, uint32_t(shared), is_cooperative}); };
    return enqueue(stream, {hipGraphNodeTypeKernel, start, kept});
}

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

hipError_t hipExtLaunchKernel(const void *function, dim3 grid, dim3 block, void **arguments, size_t shared,
                              hipStream_t stream, hipEvent_t start, hipEvent_t end, int) {
    if (start) (void)hipEventRecord(start, stream);
    hipError_t status = hipLaunchKernel(function, grid, block, arguments, shared, stream);
    return end && status == hipSuccess ? hipEventRecord(end, stream) : status;
}

#if HIP_VERSION_MAJOR >= 7
hipError_t hipLaunchKernelExC(const hipLaunchConfig_t *how, const void *function, void **arguments) {
    if (!how) return fail();
    bool is_cooperative = false;
    for (const hipLaunchAttribute &attribute : std::span(how->attrs, how->numAttrs)) {
        if (attribute.id != hipLaunchAttributeCooperative)
            unmodelled("a launch's attribute " + std::to_string(attribute.id));
        is_cooperative = attribute.val.cooperative;
    }
    return launch(function, {how->gridDim, how->blockDim, how->dynamicSmemBytes, how->stream}, arguments,
                  is_cooperative);
}
#endif

#define SHAPE unsigned x, unsigned y, unsigned z, unsigned width, unsigned height, unsigned depth, unsigned shared

hipError_t hipModuleLaunchKernel(hipFunction_t function, SHAPE, hipStream_t stream, void **arguments, void **extra) {
    if (x > INT32_MAX || y > 1 << 16 || z > 1 << 16) return fail();
    return launch(function, {{x, y, z}, {width, height, depth}, shared, stream}, arguments, false, extra);
}

hipError_t hipModuleLaunchCooperativeKernel(hipFunction_t function, SHAPE, hipStream_t stream, void **arguments) {
    return launch(function, {{x, y, z}, {width, height, depth}, shared, stream}, arguments, true);
}

hipError_t hipFuncGetAttributes(hipFuncAttributes *attributes, const void *function) {
    return with_kernel(function, [&](const Kernel &kernel) {
        hipFuncAttributes found{};
        found.binaryVersion = found.ptxVersion = gpu->major * 10 + gpu->minor;
        found.sharedSizeBytes = kernel.shared_bytes, found.localSizeBytes = kernel.private_bytes;
        found.numRegs = kernel.registers, found.maxThreadsPerBlock = kernel.most_threads;
        found.maxDynamicSharedSizeBytes = gpu->shared_bytes - kernel.shared_bytes;
        return give(attributes, found);
    });
}

hipError_t hipFuncGetAttribute(int *value, hipFunction_attribute attribute, hipFunction_t function) {
    hipFuncAttributes is;
    if (hipError_t status = hipFuncGetAttributes(&is, function)) return status;
    switch (attribute) {
    case HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return give(value, is.maxThreadsPerBlock);
    case HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: return give(value, is.sharedSizeBytes);
    case HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES: return give(value, is.localSizeBytes);
    case HIP_FUNC_ATTRIBUTE_NUM_REGS: return give(value, is.numRegs);
    case HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES: return give(value, is.maxDynamicSharedSizeBytes);
    default: unmodelled("a kernel's attribute " + std::to_string(attribute));
    }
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

hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, hipFunction_t function, int threads,
                                                              size_t shared) {
    return hipOccupancyMaxActiveBlocksPerMultiprocessor(blocks, static_cast<const void *>(function), threads, shared);
}

hipError_t hipModuleOccupancyMaxPotentialBlockSize(int *blocks, int *threads, hipFunction_t function, size_t shared,
                                                   int limit) {
    return hipOccupancyMaxPotentialBlockSize(blocks, threads, static_cast<const void *>(function), shared, limit);
}
