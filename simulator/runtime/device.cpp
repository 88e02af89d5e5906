// The one device, and errors.
#include "../gpu.h"
#include "../stop.h"
#include "runtime.h"

#include <climits>
#include <dlfcn.h>
#include <map>

using namespace simulator;

namespace {

size_t heap_limit = 8 << 20;

hipError_t check(int device) { return device == 0 ? hipSuccess : fail(hipErrorInvalidDevice); }

hipDeviceProp_t properties() {
    hipDeviceProp_t is{};
    gpu->name.copy(is.name, sizeof is.name), gpu->arch.copy(is.gcnArchName, sizeof is.gcnArchName);
    is.major = gpu->major, is.minor = gpu->minor, is.warpSize = gpu->lanes, is.multiProcessorCount = gpu->compute_units;
    is.sharedMemPerBlock = is.sharedMemPerBlockOptin = gpu->shared_bytes;
    is.sharedMemPerMultiprocessor = is.maxSharedMemoryPerMultiProcessor = gpu->shared_bytes;
    is.maxThreadsPerBlock = is.maxThreadsDim[0] = is.maxThreadsDim[1] = is.maxThreadsDim[2] = most_threads_in_block;
    is.maxThreadsPerMultiProcessor = most_threads_in_unit;
    is.maxBlocksPerMultiProcessor = most_threads_in_unit / most_threads_in_block;
    is.maxGridSize[0] = INT_MAX, is.maxGridSize[1] = is.maxGridSize[2] = 1 << 16;
    is.totalGlobalMem = 192ull << 30, is.totalConstMem = is.memPitch = INT_MAX;
    is.regsPerBlock = is.regsPerMultiprocessor = 1 << 16, is.l2CacheSize = is.persistingL2CacheMaxSize = 4 << 20;
    is.clockRate = 2'100'000, is.memoryClockRate = 1'300'000, is.memoryBusWidth = 8192,
    is.clockInstructionRate = 1'000'000;
    is.asyncEngineCount = 8;
    for (int *has :
         {&is.concurrentKernels, &is.canMapHostMemory, &is.cooperativeLaunch, &is.deviceOverlap, &is.managedMemory,
          &is.concurrentManagedAccess, &is.hostRegisterSupported, &is.memoryPoolsSupported, &is.ipcEventSupported,
          &is.streamPrioritiesSupported, &is.globalL1CacheSupported, &is.localL1CacheSupported})
        *has = 1;
    return is;
}

// A function of the real runtime that needs no GPU.
template <class Function> Function *real(const char *name) {
    static void *library = dlopen(REAL_RUNTIME, RTLD_LAZY | RTLD_LOCAL | RTLD_DEEPBIND);
    return library ? reinterpret_cast<Function *>(dlsym(library, name)) : (unmodelled(name), nullptr);
}

} // namespace

hipError_t hipGetDeviceProperties(hipDeviceProp_t *result, int device) {
    return device ? check(device) : give(result, properties());
}

hipError_t hipDeviceGetAttribute(int *result, hipDeviceAttribute_t attribute, int device) {
    hipDeviceProp_t is = properties();
#define FROM(name, value) \
    { \
        hipDeviceAttribute##name, int(value) \
    }
    const std::map<hipDeviceAttribute_t, int> values = {
        FROM(AsyncEngineCount, is.asyncEngineCount),
        FROM(CanMapHostMemory, is.canMapHostMemory),
        FROM(ClockRate, is.clockRate),
        FROM(ComputeCapabilityMajor, is.major),
        FROM(ComputeCapabilityMinor, is.minor),
        FROM(ComputeMode, is.computeMode),
        FROM(ConcurrentKernels, is.concurrentKernels),
        FROM(ConcurrentManagedAccess, is.concurrentManagedAccess),
        FROM(CooperativeLaunch, is.cooperativeLaunch),
        FROM(ImageSupport, gpu->has_images),
        FROM(Integrated, is.integrated),
        FROM(L2CacheSize, is.l2CacheSize),
        FROM(ManagedMemory, is.managedMemory),
        FROM(MaxBlockDimX, is.maxThreadsDim[0]),
        FROM(MaxBlockDimY, is.maxThreadsDim[1]),
        FROM(MaxBlockDimZ, is.maxThreadsDim[2]),
        FROM(MaxBlocksPerMultiProcessor, is.maxBlocksPerMultiProcessor),
        FROM(MaxGridDimX, is.maxGridSize[0]),
        FROM(MaxGridDimY, is.maxGridSize[1]),
        FROM(MaxGridDimZ, is.maxGridSize[2]),
        FROM(MaxRegistersPerBlock, is.regsPerBlock),
        FROM(MaxSharedMemoryPerBlock, is.sharedMemPerBlock),
        FROM(MaxSharedMemoryPerMultiprocessor, is.maxSharedMemoryPerMultiProcessor),
        FROM(MaxTexture1DLinear, is.maxTexture1DLinear),
        FROM(MaxTexture1DWidth, is.maxTexture1D),
        FROM(MaxTexture2DHeight, is.maxTexture2D[1]),
        FROM(MaxTexture2DWidth, is.maxTexture2D[0]),
        FROM(MaxTexture3DDepth, is.maxTexture3D[2]),
        FROM(MaxTexture3DHeight, is.maxTexture3D[1]),
        FROM(MaxTexture3DWidth, is.maxTexture3D[0]),
        FROM(MaxThreadsPerBlock, is.maxThreadsPerBlock),
        FROM(MaxThreadsPerMultiProcessor, is.maxThreadsPerMultiProcessor),
        FROM(MemoryBusWidth, is.memoryBusWidth),
        FROM(MemoryClockRate, is.memoryClockRate),
        FROM(MemoryPoolsSupported, is.memoryPoolsSupported),
        FROM(MultiprocessorCount, is.multiProcessorCount),
        FROM(PageableMemoryAccess, is.pageableMemoryAccess),
        FROM(SharedMemPerBlockOptin, is.sharedMemPerBlockOptin),
        FROM(TextureAlignment, is.textureAlignment),
        FROM(TexturePitchAlignment, is.texturePitchAlignment),
        FROM(UnifiedAddressing, true),
        FROM(WallClockRate, 100'000),
        FROM(WarpSize, is.warpSize),
    };
#undef FROM
    if (!values.contains(attribute)) unmodelled("the device's attribute " + std::to_string(attribute));
    return device ? check(device) : give(result, values.at(attribute));
}

hipError_t hipDeviceGetLimit(size_t *value, hipLimit_t limit) {
    if (limit != hipLimitStackSize && limit != hipLimitMallocHeapSize) return fail(hipErrorUnsupportedLimit);
    return give(value, limit == hipLimitStackSize ? stack_limit : heap_limit);
}

hipError_t hipDeviceSetLimit(hipLimit_t limit, size_t value) {
    if (limit != hipLimitStackSize && limit != hipLimitMallocHeapSize) return fail(hipErrorUnsupportedLimit);
    return give(limit == hipLimitStackSize ? &stack_limit : &heap_limit, value);
}

hipError_t hipInit(unsigned flags) { return flags ? fail() : hipSuccess; }
hipError_t hipGetDeviceCount(int *count) { return give(count, 1); }
hipError_t hipGetDevice(int *device) { return give(device, 0); }
hipError_t hipSetDevice(int device) { return check(device); }
hipError_t hipDeviceGet(hipDevice_t *result, int device) { return device ? check(device) : give(result, 0); }
hipError_t hipDeviceComputeCapability(int *major, int *minor, hipDevice_t) {
    return *major = gpu->major, give(minor, gpu->minor);
}
hipError_t hipDeviceCanAccessPeer(int *can, int device, int peer) { return *can = 0, check(device | peer); }
hipError_t hipDeviceSynchronize() {
    return enqueue(nullptr, [] {});
}
hipError_t hipDeviceReset() { return hipSuccess; }
hipError_t hipDeviceSetCacheConfig(hipFuncCache_t) { return hipSuccess; }
hipError_t hipDeviceSetSharedMemConfig(hipSharedMemConfig) { return hipSuccess; }

hipError_t hipSetDeviceFlags(unsigned flags) {
    return flags & ~(hipDeviceScheduleMask | hipDeviceMapHost | hipDeviceLmemResizeToMax) ? fail() : hipSuccess;
}

hipError_t hipRuntimeGetVersion(int *version) { return give(version, HIP_VERSION); }
hipError_t hipDriverGetVersion(int *version) { return give(version, HIP_VERSION); }
hipError_t hipProfilerStart() { return fail(hipErrorNotSupported); }
hipError_t hipProfilerStop() { return fail(hipErrorNotSupported); }

hipError_t hipGetLastError() { return std::exchange(last_error, hipSuccess); }
hipError_t hipPeekAtLastError() { return last_error; }
const char *hipGetErrorName(hipError_t error) { return real<decltype(hipGetErrorName)>(__func__)(error); }
const char *hipGetErrorString(hipError_t error) { return real<decltype(hipGetErrorString)>(__func__)(error); }

hipChannelFormatDesc hipCreateChannelDesc(int x, int y, int z, int w, hipChannelFormatKind kind) {
    return {x, y, z, w, kind};
}
