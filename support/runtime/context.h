// This header wraps the call that creates a driver context, to which CUDA 13 added an argument.
#ifndef GPUPORT_CONTEXT_H
#define GPUPORT_CONTEXT_H

#include "backend.h"

#if GPUPORT_HIP

#define gpuportCtxCreate hipCtxCreate

typedef struct {
    void *execAffinityParams;
    int numExecAffinityParams;
    void *cigParams;
} gpuportCtxCreateParams;

static inline hipError_t gpuportCtxCreateWithParams(hipCtx_t *context, gpuportCtxCreateParams *params, unsigned flags,
                                                    hipDevice_t device) {
    if (params && (params->numExecAffinityParams || params->cigParams)) return hipErrorNotSupported;
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    return hipCtxCreate(context, flags, device);
#pragma GCC diagnostic pop
}

#else

#include <cuda.h>

typedef CUctxCreateParams gpuportCtxCreateParams;
#define gpuportCtxCreateWithParams (cudaError_t) cuCtxCreate_v4

static inline cudaError_t gpuportCtxCreate(CUcontext *context, unsigned flags, CUdevice device) {
    (void)cuInit(0);
#if CUDA_VERSION >= 13000
    return (cudaError_t)cuCtxCreate(context, 0, flags, device);
#else
    return (cudaError_t)cuCtxCreate(context, flags, device);
#endif
}

#endif

#endif
