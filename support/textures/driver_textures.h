// This header defines the driver API's arrays and objects in terms of the runtime's.
#ifndef GPUPORT_DRIVER_TEXTURES_H
#define GPUPORT_DRIVER_TEXTURES_H

#include "texture_objects.h"

#if GPUPORT_HIP

#ifndef __cplusplus
typedef struct textureReference *hipTexRef;
#endif

#define GPUPORT_HOST_SOURCE(copy) ((copy).srcMemoryType == hipMemoryTypeHost ? (copy).srcHost : NULL)

// The low bits of a format's number give its size, and the high ones its kind.
static inline hipChannelFormatDesc gpuportChannelsOf(hipArray_Format format, unsigned count) {
    int is_float = format >= HIP_AD_FORMAT_HALF, is_signed = format >= HIP_AD_FORMAT_SIGNED_INT8;
    int bits = is_float ? (int)format : 8 << (format - (is_signed ? HIP_AD_FORMAT_SIGNED_INT8 : 1));
    hipChannelFormatDesc channels = {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0,
                                     is_float    ? hipChannelFormatKindFloat
                                     : is_signed ? hipChannelFormatKindSigned
                                                 : hipChannelFormatKindUnsigned};
    return channels;
}

static inline hipError_t gpuportCuArray3DCreate(hipArray_t *array, const HIP_ARRAY3D_DESCRIPTOR *it) {
    hipChannelFormatDesc format = gpuportChannelsOf(it->Format, it->NumChannels);
    return gpuportMalloc3DArray(array, &format, make_hipExtent(it->Width, it->Height, it->Depth), it->Flags);
}

static inline hipError_t gpuportCuArrayCreate(hipArray_t *array, const HIP_ARRAY_DESCRIPTOR *it) {
    hipChannelFormatDesc format = gpuportChannelsOf(it->Format, it->NumChannels);
    return gpuportMallocArray(array, &format, it->Width, it->Height, 0);
}

static inline hipError_t gpuportCuArray3DGetDescriptor(HIP_ARRAY3D_DESCRIPTOR *it, hipArray_t array) {
    hipChannelFormatDesc format;
    hipExtent size;
    GPUPORT_TRY(gpuportArrayGetInfo(&format, &size, &it->Flags, array));
    int first = format.f == hipChannelFormatKindSigned ? HIP_AD_FORMAT_SIGNED_INT8 : HIP_AD_FORMAT_UNSIGNED_INT8;
    it->Format = (hipArray_Format)(format.f == hipChannelFormatKindFloat ? format.x : first + format.x / 16);
    it->NumChannels = (unsigned)gpuportTexelBytes(&format) * 8 / format.x;
    it->Width = size.width, it->Height = size.height, it->Depth = size.depth;
    return hipSuccess;
}

static inline hipError_t gpuportCuArrayGetDescriptor(HIP_ARRAY_DESCRIPTOR *it, hipArray_t array) {
    HIP_ARRAY3D_DESCRIPTOR all;
    GPUPORT_TRY(gpuportCuArray3DGetDescriptor(&all, array));
    it->Width = all.Width, it->Height = all.Height, it->Format = all.Format, it->NumChannels = all.NumChannels;
    return hipSuccess;
}

// This puts device memory in the place of a plain array on one side of a copy.
#define GPUPORT_PLAIN_SIDE(copy, side, z, depth, also) \
    if (copy.side##MemoryType == hipMemoryTypeArray && gpuportPlainOf(copy.side##Array)) { \
        hipPitchedPtr all = \
            gpuportArrayMemory(gpuportPlainOf(copy.side##Array), make_hipPos(copy.side##XInBytes, copy.side##Y, z), \
                               make_hipExtent(copy.WidthInBytes, copy.Height, depth)); \
        if (!all.ptr) return gpuportInvalidValue(); \
        copy.side##MemoryType = hipMemoryTypeDevice, copy.side##Array = NULL; \
        copy.side##Device = all.ptr, copy.side##Pitch = all.pitch, also; \
    }

static inline hipError_t gpuportCuCopyRows(hip_Memcpy2D copy, const hipStream_t *stream) {
    GPUPORT_PLAIN_SIDE(copy, src, 0, 1, (void)0)
    GPUPORT_PLAIN_SIDE(copy, dst, 0, 1, (void)0)
    return stream ? gpuportStaged(hipMemcpyParam2DAsync(&copy, *stream), GPUPORT_HOST_SOURCE(copy), *stream)
                  : hipMemcpyParam2D(&copy);
}

static inline hipError_t gpuportCuCopyBox(HIP_MEMCPY3D copy, const hipStream_t *stream) {
    GPUPORT_PLAIN_SIDE(copy, src, copy.srcZ, copy.Depth, copy.srcHeight = all.ysize)
    GPUPORT_PLAIN_SIDE(copy, dst, copy.dstZ, copy.Depth, copy.dstHeight = all.ysize)
    return stream ? gpuportStaged(hipDrvMemcpy3DAsync(&copy, *stream), GPUPORT_HOST_SOURCE(copy), *stream)
                  : hipDrvMemcpy3D(&copy);
}

static inline hipError_t gpuportCuMemcpy2D(const hip_Memcpy2D *copy) { return gpuportCuCopyRows(*copy, NULL); }
static inline hipError_t gpuportCuMemcpy2DUnaligned(const hip_Memcpy2D *copy) { return gpuportCuMemcpy2D(copy); }
static inline hipError_t gpuportCuMemcpy2DAsync(const hip_Memcpy2D *copy, hipStream_t stream) {
    return gpuportCuCopyRows(*copy, &stream);
}
static inline hipError_t gpuportCuMemcpy3D(const HIP_MEMCPY3D *copy) { return gpuportCuCopyBox(*copy, NULL); }
static inline hipError_t gpuportCuMemcpy3DAsync(const HIP_MEMCPY3D *copy, hipStream_t stream) {
    return gpuportCuCopyBox(*copy, &stream);
}

#define gpuportCuArrayDestroy gpuportFreeArray
#define gpuportCuTexObjectDestroy gpuportDestroyTextureObject
#define gpuportCuSurfObjectDestroy gpuportDestroySurfaceObject

static inline hipError_t gpuportCuMemcpyHtoA(hipArray_t to, size_t x, const void *from, size_t bytes) {
    return gpuportMemcpyToArray(to, x, 0, from, bytes, hipMemcpyHostToDevice);
}
static inline hipError_t gpuportCuMemcpyHtoAAsync(hipArray_t to, size_t x, const void *from, size_t bytes,
                                                  hipStream_t stream) {
    return gpuportMemcpyToArrayAsync(to, x, 0, from, bytes, hipMemcpyHostToDevice, stream);
}
static inline hipError_t gpuportCuMemcpyDtoA(hipArray_t to, size_t x, hipDeviceptr_t from, size_t bytes) {
    return gpuportMemcpyToArray(to, x, 0, from, bytes, hipMemcpyDeviceToDevice);
}
static inline hipError_t gpuportCuMemcpyAtoH(void *to, hipArray_t from, size_t x, size_t bytes) {
    return gpuportMemcpyFromArray(to, from, x, 0, bytes, hipMemcpyDeviceToHost);
}
static inline hipError_t gpuportCuMemcpyAtoHAsync(void *to, hipArray_t from, size_t x, size_t bytes,
                                                  hipStream_t stream) {
    return gpuportMemcpyFromArrayAsync(to, from, x, 0, bytes, hipMemcpyDeviceToHost, stream);
}
static inline hipError_t gpuportCuMemcpyAtoD(hipDeviceptr_t to, hipArray_t from, size_t x, size_t bytes) {
    return gpuportMemcpyFromArray(to, from, x, 0, bytes, hipMemcpyDeviceToDevice);
}
static inline hipError_t gpuportCuMemcpyAtoA(hipArray_t to, size_t to_x, hipArray_t from, size_t x, size_t bytes) {
    return gpuportMemcpyArrayToArray(to, to_x, 0, from, x, 0, bytes, hipMemcpyDeviceToDevice);
}

static inline hipResourceDesc gpuportResourceOf(const HIP_RESOURCE_DESC *given) {
    hipResourceDesc it;
    memset(&it, 0, sizeof it);
    it.resType = (hipResourceType)given->resType;
    if (it.resType == hipResourceTypeArray) it.res.array.array = given->res.array.hArray;
    if (it.resType == hipResourceTypeMipmappedArray) it.res.mipmap.mipmap = given->res.mipmap.hMipmappedArray;
    if (it.resType == hipResourceTypeLinear) {
        it.res.linear.devPtr = given->res.linear.devPtr, it.res.linear.sizeInBytes = given->res.linear.sizeInBytes;
        it.res.linear.desc = gpuportChannelsOf(given->res.linear.format, given->res.linear.numChannels);
    }
    if (it.resType == hipResourceTypePitch2D) {
        it.res.pitch2D.devPtr = given->res.pitch2D.devPtr,
        it.res.pitch2D.pitchInBytes = given->res.pitch2D.pitchInBytes;
        it.res.pitch2D.width = given->res.pitch2D.width, it.res.pitch2D.height = given->res.pitch2D.height;
        it.res.pitch2D.desc = gpuportChannelsOf(given->res.pitch2D.format, given->res.pitch2D.numChannels);
    }
    return it;
}

static inline hipError_t gpuportCuSurfObjectCreate(gpuportSurfaceObject_t *surface, const HIP_RESOURCE_DESC *given) {
    hipResourceDesc resource = gpuportResourceOf(given);
    return gpuportCreateSurfaceObject(surface, &resource);
}

static inline hipError_t gpuportCuTexObjectCreate(gpuportTextureObject_t *texture, const HIP_RESOURCE_DESC *source,
                                                  const HIP_TEXTURE_DESC *given, const HIP_RESOURCE_VIEW_DESC *view) {
    hipResourceDesc resource = gpuportResourceOf(source);
    hipTextureDesc how;
    gpuportDescriptor described;
    GPUPORT_TRY(gpuportDescribe(&described, &resource));
    memset(&how, 0, sizeof how);
    for (int axis = 0; axis < 3; axis++) how.addressMode[axis] = (enum hipTextureAddressMode)given->addressMode[axis];
    memcpy(how.borderColor, given->borderColor, sizeof how.borderColor);
    how.filterMode = (enum hipTextureFilterMode)given->filterMode;
    how.mipmapFilterMode = (enum hipTextureFilterMode)given->mipmapFilterMode;
    how.maxAnisotropy = given->maxAnisotropy, how.mipmapLevelBias = given->mipmapLevelBias;
    how.minMipmapLevelClamp = given->minMipmapLevelClamp, how.maxMipmapLevelClamp = given->maxMipmapLevelClamp;
    how.normalizedCoords = !!(given->flags & HIP_TRSF_NORMALIZED_COORDINATES),
    how.sRGB = !!(given->flags & HIP_TRSF_SRGB);
    // The driver reads narrow integers as fractions unless it is told not to.
    if (!(given->flags & HIP_TRSF_READ_AS_INTEGER) && described.bits < 32) how.readMode = hipReadModeNormalizedFloat;
    // The two structs of a view have the same fields.
    return gpuportCreateTextureObject(texture, &resource, &how, (const struct hipResourceViewDesc *)view);
}

#else

#define gpuportCuArray3DCreate cuArray3DCreate
#define gpuportCuArrayCreate cuArrayCreate
#define gpuportCuArray3DGetDescriptor cuArray3DGetDescriptor
#define gpuportCuArrayGetDescriptor cuArrayGetDescriptor
#define gpuportCuArrayDestroy cuArrayDestroy
#define gpuportCuMemcpy2D cuMemcpy2D
#define gpuportCuMemcpy2DUnaligned cuMemcpy2DUnaligned
#define gpuportCuMemcpy2DAsync cuMemcpy2DAsync
#define gpuportCuMemcpy3D cuMemcpy3D
#define gpuportCuMemcpy3DAsync cuMemcpy3DAsync
#define gpuportCuMemcpyHtoA cuMemcpyHtoA
#define gpuportCuMemcpyHtoAAsync cuMemcpyHtoAAsync
#define gpuportCuMemcpyDtoA cuMemcpyDtoA
#define gpuportCuMemcpyAtoH cuMemcpyAtoH
#define gpuportCuMemcpyAtoHAsync cuMemcpyAtoHAsync
#define gpuportCuMemcpyAtoD cuMemcpyAtoD
#define gpuportCuMemcpyAtoA cuMemcpyAtoA
#define gpuportCuTexObjectCreate cuTexObjectCreate
#define gpuportCuTexObjectDestroy cuTexObjectDestroy
#define gpuportCuSurfObjectCreate cuSurfObjectCreate
#define gpuportCuSurfObjectDestroy cuSurfObjectDestroy

#endif

#endif
