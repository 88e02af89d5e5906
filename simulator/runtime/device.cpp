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

unsigned device_flags;
constexpr char bus_id[] = "0000:01:00.0";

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
    is.asyncEngineCount = 8, is.pciBusID = 1;
    for (int *has :
         {&is.concurrentKernels, &is.canMapHostMemory, &is.cooperativeLaunch, &is.deviceOverlap, &is.managedMemory,
          &is.concurrentManagedAccess, &is.hostRegisterSupported, &is.memoryPoolsSupported, &is.ipcEventSupported,
          &is.streamPrioritiesSupported, &is.globalL1CacheSupported, &is.localL1CacheSupported, &is.unifiedAddressing})
        *has = 1;
    return is;
}

template <class Function> Function *real(const char *name) {
    // Its calls of its own functions must not come back here.
    dlopen(REAL_LIBRARY, RTLD_LAZY | RTLD_LOCAL | RTLD_DEEPBIND);
    return reinterpret_cast<Function *>(real_function(REAL_LIBRARY, name));
}

} // namespace

hipError_t hipGetDeviceProperties(hipDeviceProp_t *result, int device) {
    return device ? check_device(device) : give(result, properties());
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
        FROM(CooperativeMultiDeviceLaunch, is.cooperativeMultiDeviceLaunch),
        FROM(DeviceOverlap, is.deviceOverlap),
        FROM(DirectManagedMemAccessFromHost, is.directManagedMemAccessFromHost),
        FROM(EccEnabled, is.ECCEnabled),
        FROM(GlobalL1CacheSupported, is.globalL1CacheSupported),
        FROM(HostRegisterSupported, is.hostRegisterSupported),
        FROM(ImageSupport, gpu->has_images),
        FROM(Integrated, is.integrated),
        FROM(IsMultiGpuBoard, is.isMultiGpuBoard),
        FROM(KernelExecTimeout, is.kernelExecTimeoutEnabled),
        FROM(L2CacheSize, is.l2CacheSize),
        FROM(ManagedMemory, is.managedMemory),
        FROM(MaxBlockDimX, is.maxThreadsDim[0]),
        FROM(MaxBlockDimY, is.maxThreadsDim[1]),
        FROM(MaxBlockDimZ, is.maxThreadsDim[2]),
        FROM(MaxBlocksPerMultiProcessor, is.maxBlocksPerMultiProcessor),
        FROM(MaxGridDimX, is.maxGridSize[0]),
        FROM(MaxGridDimY, is.maxGridSize[1]),
        FROM(MaxGridDimZ, is.maxGridSize[2]),
        FROM(MaxPitch, is.memPitch),
        FROM(MaxRegistersPerBlock, is.regsPerBlock),
        FROM(MaxRegistersPerMultiprocessor, is.regsPerMultiprocessor),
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
        FROM(PciBusId, is.pciBusID),
        FROM(PciDeviceId, is.pciDeviceID),
        FROM(PciDomainID, is.pciDomainID),
        FROM(SharedMemPerBlockOptin, is.sharedMemPerBlockOptin),
        FROM(SharedMemPerMultiprocessor, is.sharedMemPerMultiprocessor),
        FROM(StreamPrioritiesSupported, is.streamPrioritiesSupported),
        FROM(TextureAlignment, is.textureAlignment),
        FROM(TexturePitchAlignment, is.texturePitchAlignment),
        FROM(TotalConstantMemory, is.totalConstMem),
        FROM(UnifiedAddressing, is.unifiedAddressing),
        FROM(VirtualMemoryManagementSupported, true),
        FROM(WallClockRate, 100'000),
        FROM(WarpSize, is.warpSize),
    };
#undef FROM
    if (!values.contains(attribute)) unmodelled("the device's attribute " + std::to_string(attribute));
    return device ? check_device(device) : give(result, values.at(attribute));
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
hipError_t hipSetDevice(int device) { return check_device(device); }
hipError_t hipDeviceGet(hipDevice_t *result, int device) { return device ? check_device(device) : give(result, 0); }
hipError_t hipDeviceComputeCapability(int *major, int *minor, hipDevice_t) {
    return *major = gpu->major, give(minor, gpu->minor);
}
hipError_t hipChooseDevice(int *device, const hipDeviceProp_t *) { return give(device, 0); }
hipError_t hipDeviceTotalMem(size_t *bytes, hipDevice_t device) {
    return device ? check_device(device) : give(bytes, properties().totalGlobalMem);
}
hipError_t hipDeviceGetUuid(hipUUID *id, hipDevice_t device) {
    return device ? check_device(device) : give(id, properties().uuid);
}
hipError_t hipDeviceGetName(char *name, int room, hipDevice_t device) {
    return name && room > 0 ? (std::snprintf(name, room, "%s", properties().name), check_device(device)) : fail();
}
hipError_t hipDeviceGetPCIBusId(char *id, int room, int device) {
    return id && room > 0 && std::snprintf(id, room, bus_id) < room ? check_device(device) : fail();
}
hipError_t hipDeviceGetByPCIBusId(int *device, const char *id) {
    unsigned domain, bus, slot;
    bool is_own = id && std::sscanf(id, "%x:%x:%x", &domain, &bus, &slot) == 3 && !domain && bus == 1 && !slot;
    return is_own ? give(device, 0) : fail();
}
hipError_t hipDeviceEnablePeerAccess(int, unsigned) { return fail(hipErrorInvalidDevice); }
hipError_t hipDeviceCanAccessPeer(int *can, int device, int peer) { return *can = 0, check_device(device | peer); }
hipError_t hipDeviceSynchronize() {
    Lock lock(device_mutex);
    return hipSuccess;
}
hipError_t hipDeviceReset() { return hipSuccess; }
hipError_t hipDeviceSetCacheConfig(hipFuncCache_t) { return hipSuccess; }
hipError_t hipDeviceGetCacheConfig(hipFuncCache_t *kind) { return give(kind, hipFuncCachePreferNone); }
hipError_t hipDeviceSetSharedMemConfig(hipSharedMemConfig) { return hipSuccess; }

hipError_t hipSetDeviceFlags(unsigned flags) {
    return flags & ~(hipDeviceScheduleMask | hipDeviceMapHost | hipDeviceLmemResizeToMax)
               ? fail()
               : give(&device_flags, flags & hipDeviceScheduleMask);
}

hipError_t hipGetDeviceFlags(unsigned *flags) { return give(flags, device_flags); }

hipError_t hipRuntimeGetVersion(int *version) { return give(version, HIP_VERSION); }
hipError_t hipDriverGetVersion(int *version) { return give(version, HIP_VERSION); }
hipError_t hipProfilerStart() { return fail(hipErrorNotSupported); }
hipError_t hipProfilerStop() { return fail(hipErrorNotSupported); }

hipError_t hipGetLastError() { return std::exchange(last_error, hipSuccess); }
hipError_t hipExtGetLastError() { return hipGetLastError(); }
hipError_t hipPeekAtLastError() { return last_error; }
const char *hipGetErrorName(hipError_t error) { return real<decltype(hipGetErrorName)>(__func__)(error); }
const char *hipGetErrorString(hipError_t error) { return real<decltype(hipGetErrorString)>(__func__)(error); }
hipError_t hipDrvGetErrorName(hipError_t error, const char **name) { return give(name, hipGetErrorName(error)); }
hipError_t hipDrvGetErrorString(hipError_t error, const char **text) { return give(text, hipGetErrorString(error)); }

hipChannelFormatDesc hipCreateChannelDesc(int x, int y, int z, int w, hipChannelFormatKind kind) {
    return {x, y, z, w, kind};
}
