// In a kernel, cudaMalloc and cudaFree work on the heap of malloc and free.
#ifndef GPUPORT_DEVICE_HEAP_H
#define GPUPORT_DEVICE_HEAP_H

#include "backend.h"

#ifdef __HIP__

template <class T> __device__ inline hipError_t hipMalloc(T **pointer, size_t bytes) {
    *pointer = static_cast<T *>(malloc(bytes));
    return *pointer || !bytes ? hipSuccess : hipErrorOutOfMemory;
}

template <class = void> __device__ inline hipError_t hipFree(void *pointer) {
    free(pointer);
    return hipSuccess;
}

#endif

#endif
