// Creates a driver context. CUDA 13 added an argument.
#ifndef GPUPORT_CONTEXT_H
#define GPUPORT_CONTEXT_H

#include "backend.h"

#if GPUPORT_HIP

#define gpuportCtxCreate hipCtxCreate

#else

#include <cuda.h>

static inline cudaError_t gpuportCtxCreate(CUcontext *context, unsigned flags, CUdevice device) {
#if CUDA_VERSION >= 13000
    return (cudaError_t)cuCtxCreate(context, 0, flags, device);
#else
    return (cudaError_t)cuCtxCreate(context, flags, device);
#endif
}

#endif

#endif
