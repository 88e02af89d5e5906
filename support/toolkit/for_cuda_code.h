// HIP has this for C++ alone.
#ifndef __align__
#define __align__(bytes) __attribute__((aligned(bytes)))
#endif

#if defined(GPUPORT_CUDA_LEVEL) && !defined(GPUPORT_ARCH_800_H)
#define GPUPORT_ARCH_800_H
GPUPORT_LOWER_ARCH(800)
#endif

// The host learns what the kernels were built to assume: warps of 32 lanes, and their compute capability.
static inline hipError_t gpuportGetDeviceProperties(hipDeviceProp_t *properties, int device) {
    hipError_t status = hipGetDeviceProperties(properties, device);
    if (status != hipSuccess) return status;
    properties->warpSize = 32;
    properties->major = gpuportMajor(properties);
    properties->minor = gpuportMinor(properties);
    properties->unifiedAddressing = 1;
#define GPUPORT_MODEL(field) __builtin_memcpy(&properties->field, &gpuportLimits.field, sizeof gpuportLimits.field)
    GPUPORT_MODEL(textureAlignment), GPUPORT_MODEL(texturePitchAlignment), GPUPORT_MODEL(surfaceAlignment),
        GPUPORT_MODEL(maxTexture1D), GPUPORT_MODEL(maxTexture1DLinear), GPUPORT_MODEL(maxTexture1DLayered),
        GPUPORT_MODEL(maxTexture2D), GPUPORT_MODEL(maxTexture2DLinear), GPUPORT_MODEL(maxTexture2DGather),
        GPUPORT_MODEL(maxTexture2DLayered), GPUPORT_MODEL(maxTexture3D), GPUPORT_MODEL(maxSurface1D),
        GPUPORT_MODEL(maxSurface1DLayered), GPUPORT_MODEL(maxSurface2D), GPUPORT_MODEL(maxSurface2DLayered),
        GPUPORT_MODEL(maxSurface3D), GPUPORT_MODEL(maxGridSize);
    return status;
}
#undef cudaGetDeviceProperties
#define cudaGetDeviceProperties gpuportGetDeviceProperties

static inline hipError_t gpuportFuncGetAttributes(hipFuncAttributes *attributes, const void *kernel) {
    hipError_t status = hipFuncGetAttributes(attributes, kernel);
    if (status == hipSuccess) attributes->ptxVersion = attributes->binaryVersion = gpuportPtxVersion(attributes);
    return status;
}
#ifdef __cplusplus
template <class T> hipError_t gpuportFuncGetAttributes(hipFuncAttributes *attributes, T *kernel) {
    return gpuportFuncGetAttributes(attributes, (const void *)kernel);
}
#endif
#define cudaFuncGetAttributes gpuportFuncGetAttributes
