// CUDA has these structs only for its driver. Here their fields have the runtime's types, since HIP has one type of
// array, memory or location where CUDA has two, and those convert to the runtime's. The layouts are the driver's, so
// calls cast them.
#ifndef GPUPORT_DRIVER_STRUCTS_H
#define GPUPORT_DRIVER_STRUCTS_H

#include "backend.h"

#if GPUPORT_HIP

#define gpuportCopy2D hip_Memcpy2D
#define gpuportCopy3D HIP_MEMCPY3D
#define gpuportMemAllocationProp hipMemAllocationProp
#define gpuportAlike(value) (value)

#else

#include <cuda.h>
#include <string.h>

typedef struct gpuportCopy2D {
    size_t srcXInBytes, srcY;
    unsigned srcMemoryType;
    const void *srcHost;
    CUdeviceptr srcDevice;
    cudaArray_t srcArray;
    size_t srcPitch;
    size_t dstXInBytes, dstY;
    unsigned dstMemoryType;
    void *dstHost;
    CUdeviceptr dstDevice;
    cudaArray_t dstArray;
    size_t dstPitch;
    size_t WidthInBytes, Height;
} gpuportCopy2D;

typedef struct gpuportCopy3D {
    size_t srcXInBytes, srcY, srcZ, srcLOD;
    unsigned srcMemoryType;
    const void *srcHost;
    CUdeviceptr srcDevice;
    cudaArray_t srcArray;
    void *reserved0;
    size_t srcPitch, srcHeight;
    size_t dstXInBytes, dstY, dstZ, dstLOD;
    unsigned dstMemoryType;
    void *dstHost;
    CUdeviceptr dstDevice;
    cudaArray_t dstArray;
    void *reserved1;
    size_t dstPitch, dstHeight;
    size_t WidthInBytes, Height, Depth;
} gpuportCopy3D;

typedef struct gpuportMemAllocationProp {
    enum cudaMemAllocationType type;
    union {
        enum cudaMemAllocationHandleType requestedHandleTypes, requestedHandleType;
    };
    struct cudaMemLocation location;
    void *win32HandleMetaData;
    struct {
        unsigned char compressionType, gpuDirectRDMACapable;
        unsigned short usage;
        unsigned char reserved[4];
    } allocFlags;
} gpuportMemAllocationProp;

#ifdef __cplusplus

static_assert(sizeof(gpuportCopy2D) == sizeof(CUDA_MEMCPY2D) && sizeof(gpuportCopy3D) == sizeof(CUDA_MEMCPY3D) &&
                  sizeof(gpuportMemAllocationProp) == sizeof(CUmemAllocationProp),
              "the driver's layout has changed");

// This holds a value for a field whose type is the driver's, or a later version that starts with the same fields.
template <class From> struct gpuportAlikeValue {
    From from;
    template <class To> operator To() const {
        static_assert(sizeof(To) >= sizeof(From), "the field is too small");
        To to{};
        memcpy(static_cast<void *>(&to), &from, sizeof from);
        return to;
    }
};
template <class From> gpuportAlikeValue<From> gpuportAlike(From from) { return {from}; }

#else

#define gpuportAlike(value) (value)

#endif

#endif

#endif
