// What the host learns about the device here agrees with the kernels on the warp's width and the compute capability.
#ifndef GPUPORT_DEVICE_MODEL_H
#define GPUPORT_DEVICE_MODEL_H

#include "backend.h"
#include "capability.h"

#if GPUPORT_HIP

#define gpuportWarpSize(properties) ((void)(properties), 32)
#define gpuportMajor(properties) ((void)(properties), gpuportArch / 100)
#define gpuportMinor(properties) ((void)(properties), gpuportArch / 10 % 10)
#define gpuportPtxVersion(attributes) ((void)(attributes), gpuportArch / 10)
#define gpuportBinaryVersion gpuportPtxVersion
// HIP's field tells of something else, and its attribute is always 1.
#define gpuportUnifiedAddressing(properties) ((void)(properties), 1)

// These limits are an H100's, except for the grid's: HIP counts its threads in 32 bits, and a block may have 1,024. A
// texture that is too large for the GPU's own hardware is sampled in software.
static const struct {
    int maxGridSize[3];
    size_t textureAlignment, texturePitchAlignment, surfaceAlignment;
    int maxTexture1D, maxTexture1DLinear, maxTexture1DLayered[2], maxTexture2D[2], maxTexture2DLinear[3],
        maxTexture2DGather[2], maxTexture2DLayered[3], maxTexture3D[3], maxSurface1D, maxSurface1DLayered[2],
        maxSurface2D[2], maxSurface2DLayered[3], maxSurface3D[3];
} gpuportLimits = {{(1 << 22) - 1, 65535, 65535},
                   256,
                   32,
                   256,
                   131072,
                   1 << 28,
                   {32768, 2048},
                   {131072, 65536},
                   {131072, 65000, 2097120},
                   {32768, 32768},
                   {32768, 32768, 2048},
                   {16384, 16384, 16384},
                   32768,
                   {32768, 2048},
                   {131072, 65536},
                   {32768, 32768, 2048},
                   {16384, 16384, 16384}};
#define GPUPORT_LIMIT(properties, field) ((void)(properties), gpuportLimits.field)

// attributes.h names these.
#define GPUPORT_ATTRIBUTE(number) ((hipDeviceAttribute_t)(30000 + (number)))

// An attribute that isn't listed tells of a feature that HIP lacks.
static inline int gpuportAnswer(int number) {
    switch (number) {
    case 27: return gpuportLimits.maxTexture2DLayered[0];
    case 28: return gpuportLimits.maxTexture2DLayered[1];
    case 29: return gpuportLimits.maxTexture2DLayered[2];
    case 42: return gpuportLimits.maxTexture1DLayered[0];
    case 43: return gpuportLimits.maxTexture1DLayered[1];
    case 45: return gpuportLimits.maxTexture2DGather[0];
    case 46: return gpuportLimits.maxTexture2DGather[1];
    case 47: return gpuportLimits.maxTexture3D[0];
    case 48: return gpuportLimits.maxTexture3D[1];
    case 49: return gpuportLimits.maxTexture3D[2];
    case 56: return gpuportLimits.maxSurface2D[0];
    case 57: return gpuportLimits.maxSurface2D[1];
    case 58: return gpuportLimits.maxSurface3D[0];
    case 59: return gpuportLimits.maxSurface3D[1];
    case 60: return gpuportLimits.maxSurface3D[2];
    case 61: return gpuportLimits.maxSurface1DLayered[0];
    case 62: return gpuportLimits.maxSurface1DLayered[1];
    case 63: return gpuportLimits.maxSurface2DLayered[0];
    case 64: return gpuportLimits.maxSurface2DLayered[1];
    case 65: return gpuportLimits.maxSurface2DLayered[2];
    case 70: return gpuportLimits.maxTexture2DLinear[0];
    case 71: return gpuportLimits.maxTexture2DLinear[1];
    case 72: return gpuportLimits.maxTexture2DLinear[2];
    case 125: return 1;
    case 126: return 1;
    default: return 0;
    }
}

static inline hipError_t gpuportDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute, int device) {
    // HIP doesn't answer for Windows' driver model.
    int is_own = attribute == hipDeviceAttributeTccDriver || attribute > GPUPORT_ATTRIBUTE(0);
    hipError_t status = hipDeviceGetAttribute(value, is_own ? hipDeviceAttributeWarpSize : attribute, device);
    if (status != hipSuccess) return status;
    if (is_own) *value = gpuportAnswer((int)attribute - (int)GPUPORT_ATTRIBUTE(0));
    if (attribute == hipDeviceAttributeWarpSize) *value = 32;
    if (attribute == hipDeviceAttributeComputeCapabilityMajor) *value = gpuportMajor(0);
    if (attribute == hipDeviceAttributeComputeCapabilityMinor) *value = gpuportMinor(0);
    if (attribute == hipDeviceAttributeMaxGridDimX) *value = gpuportLimits.maxGridSize[0];
    if (attribute == hipDeviceAttributeTextureAlignment) *value = (int)gpuportLimits.textureAlignment;
    if (attribute == hipDeviceAttributeTexturePitchAlignment) *value = (int)gpuportLimits.texturePitchAlignment;
    if (attribute == hipDeviceAttributeMaxTexture1DWidth) *value = gpuportLimits.maxTexture1D;
    if (attribute == hipDeviceAttributeMaxTexture1DLinear) *value = gpuportLimits.maxTexture1DLinear;
    if (attribute == hipDeviceAttributeMaxTexture2DWidth) *value = gpuportLimits.maxTexture2D[0];
    if (attribute == hipDeviceAttributeMaxTexture2DHeight) *value = gpuportLimits.maxTexture2D[1];
    if (attribute == hipDeviceAttributeMaxTexture3DWidth) *value = gpuportLimits.maxTexture3D[0];
    if (attribute == hipDeviceAttributeMaxTexture3DHeight) *value = gpuportLimits.maxTexture3D[1];
    if (attribute == hipDeviceAttributeMaxTexture3DDepth) *value = gpuportLimits.maxTexture3D[2];
    return status;
}

static inline hipError_t gpuportDeviceComputeCapability(int *major, int *minor, int device) {
    hipError_t status = gpuportDeviceGetAttribute(major, hipDeviceAttributeComputeCapabilityMajor, device);
    if (status == hipSuccess) *minor = gpuportMinor(0);
    return status;
}

static inline hipError_t gpuportFuncGetAttribute(int *value, hipFunction_attribute attribute, hipFunction_t function) {
    hipError_t status = hipFuncGetAttribute(value, attribute, function);
    int is_version = attribute == HIP_FUNC_ATTRIBUTE_PTX_VERSION || attribute == HIP_FUNC_ATTRIBUTE_BINARY_VERSION;
    if (status == hipSuccess && is_version) *value = gpuportPtxVersion(0);
    return status;
}

// HIP's printf has no buffer to overflow, and refuses a size for one. CUDA's next four limits are for launches from
// kernels and for its cache.
static inline int gpuportIsIdleLimit(enum hipLimit_t limit) {
    return limit == hipLimitPrintfFifoSize || ((int)limit >= 3 && (int)limit <= 6);
}

static inline hipError_t gpuportDeviceSetLimit(enum hipLimit_t limit, size_t value) {
    return gpuportIsIdleLimit(limit) ? hipSuccess : hipDeviceSetLimit(limit, value);
}
static inline hipError_t gpuportDeviceGetLimit(size_t *value, enum hipLimit_t limit) {
    if (!gpuportIsIdleLimit(limit)) return hipDeviceGetLimit(value, limit);
    return *value = limit == hipLimitPrintfFifoSize ? 1u << 30 : 0, hipSuccess;
}

#else

#define gpuportWarpSize(properties) ((properties)->warpSize)
#define gpuportMajor(properties) ((properties)->major)
#define gpuportMinor(properties) ((properties)->minor)
#define gpuportPtxVersion(attributes) ((attributes)->ptxVersion)
#define gpuportBinaryVersion(attributes) ((attributes)->binaryVersion)
#define gpuportFuncGetAttribute (cudaError_t) cuFuncGetAttribute
#define gpuportUnifiedAddressing(properties) ((properties)->unifiedAddressing)
#define GPUPORT_LIMIT(properties, field) ((properties)->field)
#define gpuportDeviceGetAttribute cudaDeviceGetAttribute
#define gpuportDeviceSetLimit cudaDeviceSetLimit
#define gpuportDeviceGetLimit cudaDeviceGetLimit

static inline cudaError_t gpuportDeviceComputeCapability(int *major, int *minor, int device) {
    cudaError_t status = cudaDeviceGetAttribute(major, cudaDevAttrComputeCapabilityMajor, device);
    return status == cudaSuccess ? cudaDeviceGetAttribute(minor, cudaDevAttrComputeCapabilityMinor, device) : status;
}

#endif

#define gpuportMaxGridSize(properties) GPUPORT_LIMIT(properties, maxGridSize)
#define gpuportTextureAlignment(properties) GPUPORT_LIMIT(properties, textureAlignment)
#define gpuportTexturePitchAlignment(properties) GPUPORT_LIMIT(properties, texturePitchAlignment)
#define gpuportSurfaceAlignment(properties) GPUPORT_LIMIT(properties, surfaceAlignment)
#define gpuportMaxTexture1D(properties) GPUPORT_LIMIT(properties, maxTexture1D)
#define gpuportMaxTexture1DLinear(properties) GPUPORT_LIMIT(properties, maxTexture1DLinear)
#define gpuportMaxTexture1DLayered(properties) GPUPORT_LIMIT(properties, maxTexture1DLayered)
#define gpuportMaxTexture2D(properties) GPUPORT_LIMIT(properties, maxTexture2D)
#define gpuportMaxTexture2DLinear(properties) GPUPORT_LIMIT(properties, maxTexture2DLinear)
#define gpuportMaxTexture2DGather(properties) GPUPORT_LIMIT(properties, maxTexture2DGather)
#define gpuportMaxTexture2DLayered(properties) GPUPORT_LIMIT(properties, maxTexture2DLayered)
#define gpuportMaxTexture3D(properties) GPUPORT_LIMIT(properties, maxTexture3D)
#define gpuportMaxSurface1D(properties) GPUPORT_LIMIT(properties, maxSurface1D)
#define gpuportMaxSurface1DLayered(properties) GPUPORT_LIMIT(properties, maxSurface1DLayered)
#define gpuportMaxSurface2D(properties) GPUPORT_LIMIT(properties, maxSurface2D)
#define gpuportMaxSurface2DLayered(properties) GPUPORT_LIMIT(properties, maxSurface2DLayered)
#define gpuportMaxSurface3D(properties) GPUPORT_LIMIT(properties, maxSurface3D)

#endif
