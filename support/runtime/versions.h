// These give the runtime's and the driver's versions in the numbering that the code expects. They agree with gates.h.
#ifndef GPUPORT_VERSIONS_H
#define GPUPORT_VERSIONS_H

#include "backend.h"
#include "gates.h"

#if GPUPORT_HIP

static inline hipError_t gpuportCudaRuntimeVersion(int *version) {
    hipError_t status = hipRuntimeGetVersion(version);
    if (status == hipSuccess) *version = GPUPORT_CUDART_VERSION;
    return status;
}
#define gpuportCudaDriverVersion gpuportCudaRuntimeVersion
#define gpuportHipRuntimeVersion hipRuntimeGetVersion
#define gpuportHipDriverVersion hipDriverGetVersion

#else

static inline cudaError_t gpuportHipRuntimeVersion(int *version) {
    cudaError_t status = cudaRuntimeGetVersion(version);
    if (status == cudaSuccess) *version = GPUPORT_HIP_VERSION;
    return status;
}
#define gpuportHipDriverVersion gpuportHipRuntimeVersion
#define gpuportCudaRuntimeVersion cudaRuntimeGetVersion
#define gpuportCudaDriverVersion cudaDriverGetVersion

#endif

#endif
