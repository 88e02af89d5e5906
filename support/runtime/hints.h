// These calls tune NVIDIA's caches, or only old GPUs needed them. No result depends on them, so here they do nothing.
#ifndef GPUPORT_HINTS_H
#define GPUPORT_HINTS_H

#include "backend.h"

#if GPUPORT_HIP

#define GPUPORT_HINT(name, first) \
    static inline hipError_t name(first hint) { return (void)hint, hipSuccess; }
#define GPUPORT_HINT_ON(name, Subject, Choice) \
    static inline hipError_t name(Subject subject, Choice hint) { return (void)subject, (void)hint, hipSuccess; }

GPUPORT_HINT(cuCtxSetCacheConfig, hipFuncCache_t)
GPUPORT_HINT(cuCtxSetSharedMemConfig, hipSharedMemConfig)
GPUPORT_HINT(cudaSetDoubleForDevice, double *)
GPUPORT_HINT(cudaSetDoubleForHost, double *)
GPUPORT_HINT_ON(cuFuncSetCacheConfig, hipFunction_t, hipFuncCache_t)
GPUPORT_HINT_ON(cuFuncSetSharedMemConfig, hipFunction_t, hipSharedMemConfig)
GPUPORT_HINT_ON(cudaGraphicsResourceSetMapFlags, hipGraphicsResource_t, unsigned)
GPUPORT_HINT_ON(cuGraphicsResourceSetMapFlags, hipGraphicsResource_t, unsigned)

static inline hipError_t cuCtxGetCacheConfig(hipFuncCache_t *choice) {
    return *choice = hipFuncCachePreferNone, hipSuccess;
}

// A kernel may use all of AMD's shared memory without asking.
static inline hipError_t cuFuncSetAttribute(hipFunction_t function, hipFunction_attribute attribute, int value) {
    int device, most;
    hipError_t status = function ? hipGetDevice(&device) : hipErrorInvalidHandle;
    if (status != hipSuccess || attribute == HIP_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT) return status;
    if (attribute != HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES) return hipErrorInvalidValue;
    status = hipDeviceGetAttribute(&most, hipDeviceAttributeMaxSharedMemoryPerBlock, device);
    return status == hipSuccess && value > most ? hipErrorInvalidValue : status;
}

// HIP starts a device at its first use. The flags only choose how the host waits.
static inline hipError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags) {
    int lanes;
    (void)device_flags, (void)flags;
    return hipDeviceGetAttribute(&lanes, hipDeviceAttributeWarpSize, device);
}

#endif

#endif
