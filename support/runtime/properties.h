// This header supplies the device properties that CUDA 13 took out of the struct.
#ifndef GPUPORT_PROPERTIES_H
#define GPUPORT_PROPERTIES_H

#include "backend.h"

#if GPUPORT_HIP || CUDART_VERSION < 13000

#define GPUPORT_PROPERTY(properties, field, attribute) ((properties)->field)

#else

#include <string.h>

// The struct doesn't hold its device's number, so the device is found by its UUID. With no such device, this is 0.
static inline int gpuportAttributeOf(const struct cudaDeviceProp *properties, enum cudaDeviceAttr attribute) {
    int count = 0, value = 0;
    cudaGetDeviceCount(&count);
    for (int device = 0; device < count; device++) {
        struct cudaDeviceProp candidate;
        if (cudaGetDeviceProperties(&candidate, device) == cudaSuccess &&
            memcmp(&candidate.uuid, &properties->uuid, sizeof candidate.uuid) == 0) {
            cudaDeviceGetAttribute(&value, attribute, device);
            break;
        }
    }
    return value;
}

#define GPUPORT_PROPERTY(properties, field, attribute) gpuportAttributeOf(properties, attribute)

#endif

#define gpuportClockRate(p) GPUPORT_PROPERTY(p, clockRate, cudaDevAttrClockRate)
#define gpuportMemoryClockRate(p) GPUPORT_PROPERTY(p, memoryClockRate, cudaDevAttrMemoryClockRate)
#define gpuportComputeMode(p) GPUPORT_PROPERTY(p, computeMode, cudaDevAttrComputeMode)
#define gpuportKernelExecTimeoutEnabled(p) GPUPORT_PROPERTY(p, kernelExecTimeoutEnabled, cudaDevAttrKernelExecTimeout)
#define gpuportDeviceOverlap(p) GPUPORT_PROPERTY(p, deviceOverlap, cudaDevAttrGpuOverlap)

#endif
