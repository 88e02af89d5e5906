// CUDA has read pageable memory by the time that an asynchronous copy returns. HIP's pitched copies may not have.
#ifndef GPUPORT_STAGING_H
#define GPUPORT_STAGING_H

#include "backend.h"

#ifdef __cplusplus
#define GPUPORT_DEFAULT(value) = value
#else
#define GPUPORT_DEFAULT(value)
#endif

#if GPUPORT_HIP

// This follows such a copy, and waits for it if its source is pageable. A copy under capture reads nothing yet.
static inline hipError_t gpuportStaged(hipError_t status, const void *from, hipStream_t stream) {
    hipPointerAttribute_t source;
    hipStreamCaptureStatus capture;
    if (status != hipSuccess || !from) return status;
    if ((status = hipPointerGetAttributes(&source, from)) != hipSuccess) return status;
    if (source.type != hipMemoryTypeUnregistered) return hipSuccess;
    if ((status = hipStreamIsCapturing(stream, &capture)) != hipSuccess) return status;
    return capture == hipStreamCaptureStatusNone ? hipStreamSynchronize(stream) : hipSuccess;
}

static inline hipError_t gpuportMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                                              size_t width, size_t rows, hipMemcpyKind kind,
                                              hipStream_t stream GPUPORT_DEFAULT(0)) {
    return gpuportStaged(hipMemcpy2DAsync(to, to_pitch, from, from_pitch, width, rows, kind, stream), from, stream);
}

#else

#define gpuportMemcpy2DAsync cudaMemcpy2DAsync

#endif

#endif
