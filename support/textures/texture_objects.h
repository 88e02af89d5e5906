// A texture or surface object is an integer: the address of a descriptor in the device's memory.
#ifndef GPUPORT_TEXTURE_OBJECTS_H
#define GPUPORT_TEXTURE_OBJECTS_H

#include "arrays.h"

typedef unsigned long long gpuportTextureObject_t;
typedef unsigned long long gpuportSurfaceObject_t;

#if GPUPORT_HIP

// Between `low` and `high` a fetch meets no edge. There a coordinate times `scale`, under `mask`, times `factor` has
// 512ths of a texel in its upper word.
typedef struct gpuportTextureAxis {
    float low, high, scale;
    unsigned mask, factor;
} gpuportTextureAxis;

// This names a format that needs no decoding. Unsigned bytes that are read as fractions count as having no bits.
#define GPUPORT_LAYOUT(bits, channels) ((bits) * 8 + (channels))

typedef struct gpuportDescriptor {
    char *texels;
    size_t slice;
    unsigned pitch;
    int size[3];
    // The index is the number of coordinates that a fetch filters. The entry is the layout that it may assume, or 0.
    int layout[4];
    int is_filtered;
    gpuportTextureAxis axis[3];
    int bits, channels, kind;
    // These hold HIP's own object, and say whether that alone gives CUDA's results.
    void *hardware;
    int is_hardware_enough;
    hipTextureDesc how;
    hipResourceDesc resource;
} gpuportDescriptor;

static inline hipError_t gpuportDescribe(gpuportDescriptor *it, const hipResourceDesc *resource) {
    hipChannelFormatDesc format;
    hipExtent size = {0, 0, 0};
    memset(it, 0, sizeof *it);
    it->resource = *resource;
    if (resource->resType == hipResourceTypeLinear) {
        format = resource->res.linear.desc, it->texels = (char *)resource->res.linear.devPtr;
        size.width = resource->res.linear.sizeInBytes / gpuportAtLeastOne(gpuportTexelBytes(&format));
    } else if (resource->resType == hipResourceTypePitch2D) {
        format = resource->res.pitch2D.desc, it->texels = (char *)resource->res.pitch2D.devPtr;
        size.width = resource->res.pitch2D.width, size.height = resource->res.pitch2D.height;
        it->pitch = (unsigned)resource->res.pitch2D.pitchInBytes;
    } else {
        hipArray_t array = resource->res.array.array;
        if (resource->resType == hipResourceTypeMipmappedArray)
            GPUPORT_TRY(hipGetMipmappedArrayLevel(&array, resource->res.mipmap.mipmap, 0));
        GPUPORT_TRY(gpuportArrayGetInfo(&format, &size, NULL, array));
        if (gpuportPlainOf(array)) it->texels = gpuportPlainOf(array)->texels;
        it->pitch = (unsigned)(size.width * gpuportTexelBytes(&format));
    }
    int is_memory = resource->resType == hipResourceTypeLinear || resource->resType == hipResourceTypePitch2D;
    if (!gpuportTexelBytes(&format) || size.width >> 31 || (is_memory && !it->texels)) return gpuportInvalidValue();
    it->size[0] = (int)size.width;
    it->size[1] = (int)gpuportAtLeastOne(size.height), it->size[2] = (int)gpuportAtLeastOne(size.depth);
    it->slice = (size_t)it->pitch * it->size[1];
    it->bits = format.x, it->channels = (int)gpuportTexelBytes(&format) * 8 / format.x, it->kind = format.f;
    return hipSuccess;
}

// NVIDIA's GPUs keep 21 bits of a normalised coordinate, and more of it for the longest sides.
static inline gpuportTextureAxis gpuportAxisOf(int size, int is_normalised, int is_filtered) {
    float margin = is_filtered ? 0.6f : 0, length = (float)size;
    unsigned mask = ~0u << 11;
    for (int longest = 8192; longest < size; longest *= 4) mask |= mask >> 1;
    gpuportTextureAxis fractions = {margin / length, 1 - margin / length, 4294967296.f, mask, (unsigned)size * 512};
    gpuportTextureAxis texels = {margin, length - margin, 8192, ~0u, 1u << 28};
    return is_normalised ? fractions : texels;
}

static inline hipError_t gpuportDescribeSampling(gpuportDescriptor *it, const hipTextureDesc *how) {
    int is_float = it->kind == hipChannelFormatKindFloat, is_linear = it->resource.resType == hipResourceTypeLinear;
    int as_fractions = !is_float && how->readMode == hipReadModeNormalizedFloat;
    it->how = *how, it->is_filtered = how->filterMode == hipFilterModeLinear && !is_linear;
    if (as_fractions ? it->bits == 32 : it->is_filtered && !is_float) return gpuportInvalidValue();
    if (!is_linear && (it->size[0] | it->size[1] | it->size[2]) >> 18) return gpuportInvalidValue();
    int is_raw = is_float ? it->bits == 32 : !as_fractions;
    int is_bytes = as_fractions && it->bits == 8 && it->kind == hipChannelFormatKindUnsigned && !how->sRGB;
    int layout = it->texels && (is_raw || is_bytes) ? GPUPORT_LAYOUT(is_raw ? it->bits : 0, it->channels) : 0;
    it->layout[0] = layout, it->layout[2] = it->layout[3] = is_linear ? 0 : layout;
    // A fetch with one coordinate samples the upper edge of the first row.
    int has_one_row = it->size[1] == 1 && how->addressMode[1] != hipAddressModeBorder;
    it->layout[1] = !it->is_filtered || has_one_row ? it->layout[2] : 0;
    for (int axis = 0; axis < 3 && !is_linear; axis++)
        it->axis[axis] = gpuportAxisOf(it->size[axis], how->normalizedCoords, it->is_filtered);
    return hipSuccess;
}

// This gives the descriptor HIP's own texture, if the GPU can sample the resource.
static inline hipError_t gpuportUseHardware(gpuportDescriptor *it, const struct hipResourceViewDesc *view) {
    hipTextureDesc how = it->how;
    hipTextureObject_t own;
    // HIP's border is always black.
    int is_coloured = 0;
    for (int axis = 0; axis < 3; axis++) {
        for (int channel = 0; channel < 4; channel++)
            is_coloured |= how.addressMode[axis] == hipAddressModeBorder && how.borderColor[channel] != 0;
        if (!how.normalizedCoords && how.addressMode[axis] != hipAddressModeBorder)
            how.addressMode[axis] = hipAddressModeClamp;
    }
    if (!it->texels) {
        GPUPORT_TRY(hipCreateTextureObject(&own, &it->resource, &how, view));
    } else if (view) {
        return hipErrorNotSupported;
    } else if (it->resource.resType != hipResourceTypePitch2D || is_coloured ||
               !gpuportDeviceSamples(&it->resource.res.pitch2D.desc, 0) ||
               gpuportRecovers(hipCreateTextureObject(&own, &it->resource, &how, NULL))) {
        return hipSuccess;
    }
    it->hardware = own, it->is_hardware_enough = !is_coloured;
    return hipSuccess;
}

static inline hipError_t gpuportPublish(unsigned long long *object, const gpuportDescriptor *it) {
    void *copy;
    GPUPORT_TRY(hipMalloc(&copy, sizeof *it));
    *object = (size_t)copy;
    return hipMemcpy(copy, it, sizeof *it, hipMemcpyHostToDevice);
}

static inline hipError_t gpuportReadDescriptor(gpuportDescriptor *it, unsigned long long object) {
    return hipMemcpy(it, (void *)(size_t)object, sizeof *it, hipMemcpyDeviceToHost);
}

static inline hipError_t gpuportCreateTextureObject(gpuportTextureObject_t *texture, const hipResourceDesc *resource,
                                                    const hipTextureDesc *how, const struct hipResourceViewDesc *view) {
    gpuportDescriptor it;
    if (!texture || !resource || !how) return gpuportInvalidValue();
    GPUPORT_TRY(gpuportDescribe(&it, resource));
    GPUPORT_TRY(gpuportDescribeSampling(&it, how));
    GPUPORT_TRY(gpuportUseHardware(&it, view));
    return gpuportPublish(texture, &it);
}

static inline hipError_t gpuportCreateSurfaceObject(gpuportSurfaceObject_t *surface, const hipResourceDesc *resource) {
    gpuportDescriptor it;
    unsigned flags;
    if (!surface || !resource || resource->resType != hipResourceTypeArray) return gpuportInvalidValue();
    GPUPORT_TRY(gpuportDescribe(&it, resource));
    GPUPORT_TRY(gpuportArrayGetInfo(NULL, NULL, &flags, resource->res.array.array));
    if (!it.texels && (flags & hipArrayLayered)) return hipErrorNotSupported;
    if (!it.texels) GPUPORT_TRY(hipCreateSurfaceObject((hipSurfaceObject_t *)&it.hardware, resource));
    return gpuportPublish(surface, &it);
}

static inline hipError_t gpuportDestroyObject(unsigned long long object, int is_texture) {
    gpuportDescriptor it;
    if (!object) return hipSuccess;
    GPUPORT_TRY(gpuportReadDescriptor(&it, object));
    GPUPORT_TRY(hipFree((void *)(size_t)object));
    if (!it.hardware) return hipSuccess;
    return is_texture ? hipDestroyTextureObject((hipTextureObject_t)it.hardware)
                      : hipDestroySurfaceObject((hipSurfaceObject_t)it.hardware);
}

static inline hipError_t gpuportDestroyTextureObject(gpuportTextureObject_t it) { return gpuportDestroyObject(it, 1); }
static inline hipError_t gpuportDestroySurfaceObject(gpuportSurfaceObject_t it) { return gpuportDestroyObject(it, 0); }

static inline hipError_t gpuportGetTextureObjectResourceDesc(hipResourceDesc *resource, unsigned long long object) {
    gpuportDescriptor it;
    GPUPORT_TRY(gpuportReadDescriptor(&it, object));
    return *resource = it.resource, hipSuccess;
}
#define gpuportGetSurfaceObjectResourceDesc gpuportGetTextureObjectResourceDesc

static inline hipError_t gpuportGetTextureObjectTextureDesc(hipTextureDesc *how, gpuportTextureObject_t texture) {
    gpuportDescriptor it;
    GPUPORT_TRY(gpuportReadDescriptor(&it, texture));
    return *how = it.how, hipSuccess;
}

static inline hipError_t gpuportGetTextureObjectResourceViewDesc(struct hipResourceViewDesc *view,
                                                                 gpuportTextureObject_t texture) {
    gpuportDescriptor it;
    GPUPORT_TRY(gpuportReadDescriptor(&it, texture));
    return it.hardware ? hipGetTextureObjectResourceViewDesc(view, (hipTextureObject_t)it.hardware)
                       : gpuportInvalidValue();
}

#else

#define gpuportCreateTextureObject cudaCreateTextureObject
#define gpuportCreateSurfaceObject cudaCreateSurfaceObject
#define gpuportDestroyTextureObject cudaDestroyTextureObject
#define gpuportDestroySurfaceObject cudaDestroySurfaceObject
#define gpuportGetTextureObjectResourceDesc cudaGetTextureObjectResourceDesc
#define gpuportGetSurfaceObjectResourceDesc cudaGetSurfaceObjectResourceDesc
#define gpuportGetTextureObjectTextureDesc cudaGetTextureObjectTextureDesc
#define gpuportGetTextureObjectResourceViewDesc cudaGetTextureObjectResourceViewDesc

#endif

#endif
