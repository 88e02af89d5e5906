// This header wraps the memory calls whose arguments or edge cases differ between vendors or versions.
#ifndef GPUPORT_MEMORY_H
#define GPUPORT_MEMORY_H

#include "backend.h"

#if GPUPORT_HIP

// CUDA ignores a null pointer, and HIP fails on it.
static inline hipError_t gpuportFreeAsync(void *pointer, hipStream_t stream) {
    return pointer ? hipFreeAsync(pointer, stream) : hipSuccess;
}

#define gpuportMemcpyWithStream hipMemcpyWithStream
#define gpuportMemAdvise hipMemAdvise
#define gpuportMemPrefetchAsync hipMemPrefetchAsync
#define gpuportMemAdviseAt hipMemAdvise_v2
#define gpuportMemPrefetchAsyncTo hipMemPrefetchAsync_v2

#else

#define gpuportFreeAsync cudaFreeAsync

static inline cudaError_t gpuportMemcpyWithStream(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                                                  cudaStream_t stream) {
    cudaError_t status = cudaMemcpyAsync(to, from, bytes, kind, stream);
    return status == cudaSuccess ? cudaStreamSynchronize(stream) : status;
}

#if CUDART_VERSION >= 13000
static inline struct cudaMemLocation gpuportLocation(int device) {
    struct cudaMemLocation location;
    location.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
    location.id = device == cudaCpuDeviceId ? 0 : device;
    return location;
}

static inline cudaError_t gpuportMemAdvise(const void *pointer, size_t bytes, enum cudaMemoryAdvise advice,
                                           int device) {
    return cudaMemAdvise(pointer, bytes, advice, gpuportLocation(device));
}

static inline cudaError_t gpuportMemPrefetchAsync(const void *pointer, size_t bytes, int device,
                                                  cudaStream_t stream
#ifdef __cplusplus
                                                  = 0
#endif
) {
    return cudaMemPrefetchAsync(pointer, bytes, gpuportLocation(device), 0, stream);
}

#define gpuportMemAdviseAt cudaMemAdvise
#define gpuportMemPrefetchAsyncTo cudaMemPrefetchAsync
#else
#define gpuportMemAdviseAt cudaMemAdvise_v2
#define gpuportMemPrefetchAsyncTo cudaMemPrefetchAsync_v2
#define gpuportMemAdvise cudaMemAdvise
#define gpuportMemPrefetchAsync cudaMemPrefetchAsync
#endif

#endif

#endif
