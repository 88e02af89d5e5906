// What the host learns about the device. It agrees with the kernels: warps of 32 lanes, and compute capability 9.0.
#ifndef GPUPORT_DEVICE_MODEL_H
#define GPUPORT_DEVICE_MODEL_H

#include "backend.h"

#if GPUPORT_HIP

#define gpuportWarpSize(properties) ((void)(properties), 32)
#define gpuportMajor(properties) ((void)(properties), 9)
#define gpuportMinor(properties) ((void)(properties), 0)
// HIP's field tells of something else, and its attribute is always 1.
#define gpuportUnifiedAddressing(properties) ((void)(properties), 1)

static inline hipError_t gpuportDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute, int device) {
    // HIP doesn't answer for Windows' driver model.
    int is_tcc = attribute == hipDeviceAttributeTccDriver;
    hipError_t status = hipDeviceGetAttribute(value, is_tcc ? hipDeviceAttributeWarpSize : attribute, device);
    if (status == hipSuccess && is_tcc) *value = 0;
    if (status == hipSuccess && attribute == hipDeviceAttributeWarpSize) *value = 32;
    if (status == hipSuccess && attribute == hipDeviceAttributeComputeCapabilityMajor) *value = 9;
    if (status == hipSuccess && attribute == hipDeviceAttributeComputeCapabilityMinor) *value = 0;
    return status;
}

static inline hipError_t gpuportDeviceComputeCapability(int *major, int *minor, int device) {
    hipError_t status = gpuportDeviceGetAttribute(major, hipDeviceAttributeComputeCapabilityMajor, device);
    if (status == hipSuccess) *minor = 0;
    return status;
}

// HIP's printf has no buffer to overflow, and refuses a size for one.
static inline hipError_t gpuportDeviceSetLimit(enum hipLimit_t limit, size_t value) {
    return limit == hipLimitPrintfFifoSize ? hipSuccess : hipDeviceSetLimit(limit, value);
}
static inline hipError_t gpuportDeviceGetLimit(size_t *value, enum hipLimit_t limit) {
    return limit == hipLimitPrintfFifoSize ? (*value = 1u << 30, hipSuccess) : hipDeviceGetLimit(value, limit);
}

#else

#define gpuportWarpSize(properties) ((properties)->warpSize)
#define gpuportMajor(properties) ((properties)->major)
#define gpuportMinor(properties) ((properties)->minor)
#define gpuportUnifiedAddressing(properties) ((properties)->unifiedAddressing)
#define gpuportDeviceGetAttribute cudaDeviceGetAttribute
#define gpuportDeviceSetLimit cudaDeviceSetLimit
#define gpuportDeviceGetLimit cudaDeviceGetLimit

static inline cudaError_t gpuportDeviceComputeCapability(int *major, int *minor, int device) {
    cudaError_t status = cudaDeviceGetAttribute(major, cudaDevAttrComputeCapabilityMajor, device);
    return status == cudaSuccess ? cudaDeviceGetAttribute(minor, cudaDevAttrComputeCapabilityMinor, device) : status;
}

#endif

#endif
