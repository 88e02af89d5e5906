// This makes a call of CUDA's driver act as one of HIP's, which needs no set-up on any thread and sets the last error.
#ifndef GPUPORT_DRIVER_CALLS_H
#define GPUPORT_DRIVER_CALLS_H

#include "backend.h"

#if GPUPORT_HIP

#define GPUPORT_DRIVER(...) (__VA_ARGS__)
#define gpuportAddress hipDeviceptr_t

#else

#include <cuda.h>

// This is the type of a parameter for a device pointer. HIP's takes any pointer, and the driver's only an integer.
#ifdef __cplusplus
struct gpuportAddress {
    CUdeviceptr address;
    gpuportAddress(CUdeviceptr from) : address(from) {}
    template <class T> gpuportAddress(T *from) : address((CUdeviceptr)from) {}
    operator CUdeviceptr() const { return address; }
};
#else
typedef CUdeviceptr gpuportAddress;
#endif

// The runtime starts the driver, and gives the thread the context of its device.
static inline void gpuportBindContext(void) {
    CUcontext context = 0;
    if (cuCtxGetCurrent(&context) != CUDA_SUCCESS || !context) (void)cudaFree(0);
}

// Only a call that fails sets the last error, so this makes one that fails in the most similar way.
static inline cudaError_t gpuportDriverResult(CUresult result) {
    void *unused;
    if (result == CUDA_ERROR_OUT_OF_MEMORY)
        (void)cudaMalloc(&unused, (size_t)1 << 60);
    else if (result == CUDA_ERROR_INVALID_DEVICE)
        (void)cudaSetDevice(-1);
    else if (result != CUDA_SUCCESS && result != CUDA_ERROR_NOT_READY)
        (void)cudaGetDevice(0);
    return (cudaError_t)result;
}

#define GPUPORT_DRIVER(...) (gpuportBindContext(), gpuportDriverResult((CUresult)(__VA_ARGS__)))

#endif

#endif
