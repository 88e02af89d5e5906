// What the host learns about the device. It agrees with the kernels: warps of 32 lanes, and compute capability 9.0.
#ifndef GPUPORT_DEVICE_MODEL_H
#define GPUPORT_DEVICE_MODEL_H

#include "backend.h"

#if GPUPORT_HIP

#define gpuportWarpSize(properties) ((void)(properties), 32)
#define gpuportMajor(properties) ((void)(properties), 9)
#define gpuportMinor(properties) ((void)(properties), 0)

static inline hipError_t gpuportDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute, int device) {
    hipError_t status = hipDeviceGetAttribute(value, attribute, device);
    if (status == hipSuccess && attribute == hipDeviceAttributeWarpSize) *value = 32;
    if (status == hipSuccess && attribute == hipDeviceAttributeComputeCapabilityMajor) *value = 9;
    if (status == hipSuccess && attribute == hipDeviceAttributeComputeCapabilityMinor) *value = 0;
    return status;
}

#else

#define gpuportWarpSize(properties) ((properties)->warpSize)
#define gpuportMajor(properties) ((properties)->major)
#define gpuportMinor(properties) ((properties)->minor)
#define gpuportDeviceGetAttribute cudaDeviceGetAttribute

#endif

#endif
