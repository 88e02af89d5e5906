// OpenGL interop works here as in CUDA: with OpenGL's own header, and with older calls that name a buffer by number.
#ifndef GPUPORT_OPENGL_H
#define GPUPORT_OPENGL_H

#include "backend.h"

#if GPUPORT_HIP

#if __has_include(<GL/gl.h>)
#include <GL/gl.h>
#endif
#include <hip/hip_gl_interop.h>
#include <stdlib.h>

typedef struct gpuportBufferObject {
    struct gpuportBufferObject *next;
    GLuint buffer;
    hipGraphicsResource_t resource;
} gpuportBufferObject;

// A weak definition gives all of a program's files one list. Like an OpenGL context, it is for one thread at a time.
__attribute__((weak)) gpuportBufferObject *gpuport_buffer_objects;

static inline gpuportBufferObject **gpuportLinkTo(GLuint buffer) {
    gpuportBufferObject **link = &gpuport_buffer_objects;
    while (*link && (*link)->buffer != buffer) link = &(*link)->next;
    return link;
}

// HIP finds the current OpenGL context only when it is asked for that context's devices.
static inline void gpuportFindOpenGL(void) {
    unsigned count;
    int device;
    if (hipGLGetDevices(&count, &device, 1, hipGLDeviceListAll) != hipSuccess) (void)hipGetLastError();
}

static inline hipError_t gpuportGraphicsGLRegisterBuffer(hipGraphicsResource_t *resource, GLuint buffer,
                                                         unsigned flags) {
    gpuportFindOpenGL();
    return hipGraphicsGLRegisterBuffer(resource, buffer, flags);
}

static inline hipError_t gpuportGraphicsGLRegisterImage(hipGraphicsResource_t *resource, GLuint image, GLenum target,
                                                        unsigned flags) {
    gpuportFindOpenGL();
    return hipGraphicsGLRegisterImage(resource, image, target, flags);
}

static inline hipError_t cudaGLRegisterBufferObject(GLuint buffer) {
    gpuportBufferObject **link = gpuportLinkTo(buffer), made = {0, buffer, 0};
    if (*link) return hipErrorInvalidValue;
    hipError_t status = gpuportGraphicsGLRegisterBuffer(&made.resource, buffer, hipGraphicsRegisterFlagsNone);
    if (status != hipSuccess) return status;
    if (!(*link = (gpuportBufferObject *)malloc(sizeof made))) return hipErrorOutOfMemory;
    **link = made;
    return hipSuccess;
}

static inline hipError_t cudaGLUnregisterBufferObject(GLuint buffer) {
    gpuportBufferObject **link = gpuportLinkTo(buffer), *found = *link;
    if (!found) return hipErrorInvalidValue;
    hipError_t status = hipGraphicsUnregisterResource(found->resource);
    *link = found->next;
    free(found);
    return status;
}

static inline hipError_t cudaGLMapBufferObjectAsync(void **pointer, GLuint buffer, hipStream_t stream) {
    gpuportBufferObject *found = *gpuportLinkTo(buffer);
    size_t bytes;
    hipError_t status = found ? hipGraphicsMapResources(1, &found->resource, stream) : hipErrorMapFailed;
    return status == hipSuccess ? hipGraphicsResourceGetMappedPointer(pointer, &bytes, found->resource) : status;
}

static inline hipError_t cudaGLUnmapBufferObjectAsync(GLuint buffer, hipStream_t stream) {
    gpuportBufferObject *found = *gpuportLinkTo(buffer);
    return found ? hipGraphicsUnmapResources(1, &found->resource, stream) : hipErrorUnmapFailed;
}

static inline hipError_t cudaGLMapBufferObject(void **pointer, GLuint buffer) {
    return cudaGLMapBufferObjectAsync(pointer, buffer, 0);
}

static inline hipError_t cudaGLUnmapBufferObject(GLuint buffer) { return cudaGLUnmapBufferObjectAsync(buffer, 0); }

#else

#include <cuda_gl_interop.h>

#define gpuportGraphicsGLRegisterBuffer cudaGraphicsGLRegisterBuffer
#define gpuportGraphicsGLRegisterImage cudaGraphicsGLRegisterImage

#endif

#endif
