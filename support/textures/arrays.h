// These calls make and copy arrays of texels. An array that the GPU can't sample is plain memory with no row padding.
#ifndef GPUPORT_ARRAYS_H
#define GPUPORT_ARRAYS_H

#include "staging.h"

#if GPUPORT_HIP

#include <stdlib.h>
#include <string.h>

#define GPUPORT_TRY(call) \
    do { \
        hipError_t gpuport_failure = (call); \
        if (gpuport_failure != hipSuccess) return gpuport_failure; \
    } while (0)

typedef struct gpuportPlainArray {
    char *texels;
    hipChannelFormatDesc format;
    hipExtent size;
    unsigned flags;
} gpuportPlainArray;

// An odd handle is that of a plain array, and any other is HIP's own.
static inline hipArray_t gpuportHandleOf(gpuportPlainArray *plain) { return (hipArray_t)((size_t)plain + 1); }
static inline gpuportPlainArray *gpuportPlainOf(hipArray_const_t array) {
    return (gpuportPlainArray *)((size_t)array & 1 ? (size_t)array - 1 : 0);
}

// This fails through the runtime, so that hipGetLastError reports it too.
static inline hipError_t gpuportInvalidValue(void) { return hipGetDeviceCount(NULL); }

static inline int gpuportRecovers(hipError_t status) { return status != hipSuccess && ((void)hipGetLastError(), 1); }
static inline size_t gpuportAtLeastOne(size_t count) { return count ? count : 1; }

// The result is 0 for a format that no texture has.
static inline size_t gpuportTexelBytes(const hipChannelFormatDesc *format) {
    int bits = format->x, is_sized = bits == 16 || bits == 32 || (bits == 8 && format->f != hipChannelFormatKindFloat);
    int is_even = (!format->y || format->y == bits) && format->z == format->w && (!format->z || format->z == format->y);
    return is_sized && is_even ? (size_t)(bits + format->y + format->z + format->w) / 8 : 0;
}

static inline int gpuportDeviceSamples(const hipChannelFormatDesc *format, int is_deep) {
    int device = 0, samples = 0, major = 0;
    if (gpuportRecovers(hipGetDevice(&device)) ||
        gpuportRecovers(hipDeviceGetAttribute(&samples, hipDeviceAttributeImageSupport, device)) ||
        gpuportRecovers(hipDeviceGetAttribute(&major, hipDeviceAttributeComputeCapabilityMajor, device)))
        return 0;
    // gfx90a can't filter floats, or an array that has depth.
    return samples && (major > 9 || (!is_deep && format->f != hipChannelFormatKindFloat));
}

static inline hipError_t gpuportMalloc3DArray(hipArray_t *array, const hipChannelFormatDesc *format, hipExtent size,
                                              unsigned flags GPUPORT_DEFAULT(0)) {
    if (flags & hipArrayCubemap) return hipMalloc3DArray(array, format, size, flags);
    if (!array || !format || !gpuportTexelBytes(format) || !size.width) return gpuportInvalidValue();
    // HIP's surfaces have no boundary modes, and its layers can all read as the last one.
    if (!(flags & (hipArraySurfaceLoadStore | hipArrayTextureGather | hipArrayLayered)) &&
        gpuportDeviceSamples(format, size.depth > 0) && !gpuportRecovers(hipMalloc3DArray(array, format, size, flags)))
        return hipSuccess;
    gpuportPlainArray plain = {NULL, *format, size, flags};
    size_t rows = gpuportAtLeastOne(size.height) * gpuportAtLeastOne(size.depth);
    GPUPORT_TRY(hipMalloc((void **)&plain.texels, rows * size.width * gpuportTexelBytes(format)));
    gpuportPlainArray *kept = (gpuportPlainArray *)malloc(sizeof plain);
    if (!kept) return (void)hipFree(plain.texels), hipErrorOutOfMemory;
    *kept = plain;
    *array = gpuportHandleOf(kept);
    return hipSuccess;
}

static inline hipError_t gpuportMallocArray(hipArray_t *array, const hipChannelFormatDesc *format, size_t width,
                                            size_t height GPUPORT_DEFAULT(0), unsigned flags GPUPORT_DEFAULT(0)) {
    return gpuportMalloc3DArray(array, format, make_hipExtent(width, height, 0), flags);
}

static inline hipError_t gpuportFreeArray(hipArray_t array) {
    gpuportPlainArray *plain = gpuportPlainOf(array);
    if (!plain) return array ? hipFreeArray(array) : hipSuccess;
    GPUPORT_TRY(hipFree(plain->texels));
    free(plain);
    return hipSuccess;
}

static inline hipError_t gpuportArrayGetInfo(hipChannelFormatDesc *format, hipExtent *size, unsigned *flags,
                                             hipArray_const_t array) {
    gpuportPlainArray *plain = gpuportPlainOf(array);
    if (!plain) return array ? hipArrayGetInfo(format, size, flags, (hipArray_t)array) : gpuportInvalidValue();
    if (format) *format = plain->format;
    if (size) *size = plain->size;
    if (flags) *flags = plain->flags;
    return hipSuccess;
}

static inline hipError_t gpuportGetChannelDesc(hipChannelFormatDesc *format, hipArray_const_t array) {
    return gpuportArrayGetInfo(format, NULL, NULL, array);
}

// This gives a plain array as pitched memory, or null unless it holds the box, whose x and width count bytes.
static inline hipPitchedPtr gpuportArrayMemory(const gpuportPlainArray *plain, hipPos at, hipExtent box) {
    size_t row = plain->size.width * gpuportTexelBytes(&plain->format), rows = gpuportAtLeastOne(plain->size.height);
    int holds = at.x + box.width <= row && at.y + box.height <= rows &&
                at.z + box.depth <= gpuportAtLeastOne(plain->size.depth);
    return make_hipPitchedPtr(holds ? plain->texels : NULL, row, row, rows);
}

// A copy with no stream waits, as the calls without Async do.
typedef struct gpuportArrayCopy {
    int is_to_array;
    hipMemcpyKind kind;
    const hipStream_t *stream;
} gpuportArrayCopy;

static inline hipError_t gpuportCopyRows(gpuportArrayCopy how, hipArray_const_t array, size_t x, size_t y,
                                         const void *memory, size_t pitch, size_t width, size_t rows) {
    gpuportPlainArray *plain = gpuportPlainOf(array);
    hipMemcpyKind kind = how.kind;
    if (!plain && how.is_to_array)
        return how.stream ? gpuportStaged(hipMemcpy2DToArrayAsync((hipArray_t)array, x, y, memory, pitch, width, rows,
                                                                  kind, *how.stream),
                                          memory, *how.stream)
                          : hipMemcpy2DToArray((hipArray_t)array, x, y, memory, pitch, width, rows, kind);
    if (!plain)
        return how.stream
                   ? hipMemcpy2DFromArrayAsync((void *)memory, pitch, array, x, y, width, rows, kind, *how.stream)
                   : hipMemcpy2DFromArray((void *)memory, pitch, array, x, y, width, rows, kind);
    hipPitchedPtr all = gpuportArrayMemory(plain, make_hipPos(x, y, 0), make_hipExtent(width, rows, 1));
    if (!all.ptr) return gpuportInvalidValue();
    void *sides[2] = {(char *)all.ptr + y * all.pitch + x, (void *)memory};
    size_t pitches[2] = {all.pitch, pitch};
    int from = how.is_to_array, to = !from;
    return how.stream ? gpuportMemcpy2DAsync(sides[to], pitches[to], sides[from], pitches[from], width, rows, kind,
                                             *how.stream)
                      : hipMemcpy2D(sides[to], pitches[to], sides[from], pitches[from], width, rows, kind);
}

// This copies bytes that run on from the end of one row to the next.
static inline hipError_t gpuportCopyRun(gpuportArrayCopy how, hipArray_const_t array, size_t x, size_t y,
                                        const void *memory, size_t bytes) {
    hipChannelFormatDesc format;
    hipExtent size;
    GPUPORT_TRY(gpuportArrayGetInfo(&format, &size, NULL, array));
    size_t row = size.width * gpuportTexelBytes(&format);
    if (x >= row || y * row + x + bytes > row * gpuportAtLeastOne(size.height)) return gpuportInvalidValue();
    while (bytes) {
        size_t width = bytes < row - x ? bytes : row - x, rows = width == row ? bytes / row : 1;
        GPUPORT_TRY(gpuportCopyRows(how, array, x, y, memory, width, width, rows));
        memory = (const char *)memory + width * rows, bytes -= width * rows, x = 0, y += rows;
    }
    return hipSuccess;
}

static inline gpuportArrayCopy gpuportToArray(hipMemcpyKind kind, const hipStream_t *stream) {
    gpuportArrayCopy how = {1, kind, stream};
    return how;
}
static inline gpuportArrayCopy gpuportFromArray(hipMemcpyKind kind, const hipStream_t *stream) {
    gpuportArrayCopy how = {0, kind, stream};
    return how;
}

static inline hipError_t gpuportMemcpy2DToArray(hipArray_t to, size_t x, size_t y, const void *from, size_t pitch,
                                                size_t width, size_t rows, hipMemcpyKind kind) {
    return gpuportCopyRows(gpuportToArray(kind, NULL), to, x, y, from, pitch, width, rows);
}
static inline hipError_t gpuportMemcpy2DToArrayAsync(hipArray_t to, size_t x, size_t y, const void *from, size_t pitch,
                                                     size_t width, size_t rows, hipMemcpyKind kind,
                                                     hipStream_t stream GPUPORT_DEFAULT(0)) {
    return gpuportCopyRows(gpuportToArray(kind, &stream), to, x, y, from, pitch, width, rows);
}
static inline hipError_t gpuportMemcpy2DFromArray(void *to, size_t pitch, hipArray_const_t from, size_t x, size_t y,
                                                  size_t width, size_t rows, hipMemcpyKind kind) {
    return gpuportCopyRows(gpuportFromArray(kind, NULL), from, x, y, to, pitch, width, rows);
}
static inline hipError_t gpuportMemcpy2DFromArrayAsync(void *to, size_t pitch, hipArray_const_t from, size_t x,
                                                       size_t y, size_t width, size_t rows, hipMemcpyKind kind,
                                                       hipStream_t stream GPUPORT_DEFAULT(0)) {
    return gpuportCopyRows(gpuportFromArray(kind, &stream), from, x, y, to, pitch, width, rows);
}
static inline hipError_t gpuportMemcpyToArray(hipArray_t to, size_t x, size_t y, const void *from, size_t bytes,
                                              hipMemcpyKind kind) {
    return gpuportCopyRun(gpuportToArray(kind, NULL), to, x, y, from, bytes);
}
static inline hipError_t gpuportMemcpyToArrayAsync(hipArray_t to, size_t x, size_t y, const void *from, size_t bytes,
                                                   hipMemcpyKind kind, hipStream_t stream GPUPORT_DEFAULT(0)) {
    return gpuportCopyRun(gpuportToArray(kind, &stream), to, x, y, from, bytes);
}
static inline hipError_t gpuportMemcpyFromArray(void *to, hipArray_const_t from, size_t x, size_t y, size_t bytes,
                                                hipMemcpyKind kind) {
    return gpuportCopyRun(gpuportFromArray(kind, NULL), from, x, y, to, bytes);
}
static inline hipError_t gpuportMemcpyFromArrayAsync(void *to, hipArray_const_t from, size_t x, size_t y, size_t bytes,
                                                     hipMemcpyKind kind, hipStream_t stream GPUPORT_DEFAULT(0)) {
    return gpuportCopyRun(gpuportFromArray(kind, &stream), from, x, y, to, bytes);
}

static inline hipError_t gpuportMemcpyArrayToArray(hipArray_t to, size_t to_x, size_t to_y, hipArray_const_t from,
                                                   size_t x, size_t y, size_t bytes,
                                                   hipMemcpyKind kind GPUPORT_DEFAULT(hipMemcpyDeviceToDevice)) {
    void *between;
    GPUPORT_TRY(hipMalloc(&between, bytes));
    hipError_t status = gpuportMemcpyFromArray(between, from, x, y, bytes, kind);
    if (status == hipSuccess) status = gpuportMemcpyToArray(to, to_x, to_y, between, bytes, kind);
    return (void)hipFree(between), status;
}

static inline hipError_t gpuportMemcpy2DArrayToArray(hipArray_t to, size_t to_x, size_t to_y, hipArray_const_t from,
                                                     size_t x, size_t y, size_t width, size_t rows,
                                                     hipMemcpyKind kind GPUPORT_DEFAULT(hipMemcpyDeviceToDevice)) {
    int is_to_plain = gpuportPlainOf(to) != NULL;
    gpuportPlainArray *plain = gpuportPlainOf(is_to_plain ? to : from);
    if (!plain) return hipMemcpy2DArrayToArray(to, to_x, to_y, from, x, y, width, rows, kind);
    hipPos at = is_to_plain ? make_hipPos(to_x, to_y, 0) : make_hipPos(x, y, 0);
    hipPitchedPtr all = gpuportArrayMemory(plain, at, make_hipExtent(width, rows, 1));
    if (!all.ptr) return gpuportInvalidValue();
    char *start = (char *)all.ptr + at.y * all.pitch + at.x;
    return is_to_plain ? gpuportMemcpy2DFromArray(start, all.pitch, from, x, y, width, rows, kind)
                       : gpuportMemcpy2DToArray(to, to_x, to_y, start, all.pitch, width, rows, kind);
}

// This puts pitched memory in the place of a copy's plain arrays. Widths count texels while one side is an array.
static inline hipError_t gpuportCopyBox(const hipMemcpy3DParms *given, const hipStream_t *stream) {
    if (!given) return gpuportInvalidValue();
    hipMemcpy3DParms copy = *given;
    hipExtent box = copy.extent;
    for (int is_to = 0; is_to < 2; is_to++) {
        hipArray_t *array = is_to ? &copy.dstArray : &copy.srcArray;
        hipPitchedPtr *memory = is_to ? &copy.dstPtr : &copy.srcPtr;
        hipPos *at = is_to ? &copy.dstPos : &copy.srcPos;
        gpuportPlainArray *plain = gpuportPlainOf(*array);
        if (!plain) continue;
        box.width = copy.extent.width * gpuportTexelBytes(&plain->format), at->x *= gpuportTexelBytes(&plain->format);
        *array = NULL, *memory = gpuportArrayMemory(plain, *at, box);
        if (!memory->ptr) return gpuportInvalidValue();
    }
    if (!copy.srcArray && !copy.dstArray) copy.extent = box;
    return stream ? gpuportStaged(hipMemcpy3DAsync(&copy, *stream), copy.srcPtr.ptr, *stream) : hipMemcpy3D(&copy);
}

static inline hipError_t gpuportMemcpy3D(const hipMemcpy3DParms *copy) { return gpuportCopyBox(copy, NULL); }
static inline hipError_t gpuportMemcpy3DAsync(const hipMemcpy3DParms *copy, hipStream_t stream GPUPORT_DEFAULT(0)) {
    return gpuportCopyBox(copy, &stream);
}

#else

#define gpuportMalloc3DArray cudaMalloc3DArray
#define gpuportMallocArray cudaMallocArray
#define gpuportFreeArray cudaFreeArray
#define gpuportArrayGetInfo cudaArrayGetInfo
#define gpuportGetChannelDesc cudaGetChannelDesc
#define gpuportMemcpy2DToArray cudaMemcpy2DToArray
#define gpuportMemcpy2DToArrayAsync cudaMemcpy2DToArrayAsync
#define gpuportMemcpy2DFromArray cudaMemcpy2DFromArray
#define gpuportMemcpy2DFromArrayAsync cudaMemcpy2DFromArrayAsync
#define gpuportMemcpyToArray cudaMemcpyToArray
#define gpuportMemcpyToArrayAsync cudaMemcpyToArrayAsync
#define gpuportMemcpyFromArray cudaMemcpyFromArray
#define gpuportMemcpyFromArrayAsync cudaMemcpyFromArrayAsync
#define gpuportMemcpyArrayToArray cudaMemcpyArrayToArray
#define gpuportMemcpy2DArrayToArray cudaMemcpy2DArrayToArray
#define gpuportMemcpy3D cudaMemcpy3D
#define gpuportMemcpy3DAsync cudaMemcpy3DAsync

#endif

#endif
