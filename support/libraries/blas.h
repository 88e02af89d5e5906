// This header defines the forms of cuBLAS's products that hipBLAS lacks.
#ifndef GPUPORT_BLAS_H
#define GPUPORT_BLAS_H

#include "backend.h"

#if GPUPORT_HIP

#ifndef HIPBLAS_V2
#define HIPBLAS_V2 1
#endif
#include <hipblas/hipblas.h>

// cuBLAS takes a compute type as a data type too.
static inline hipblasComputeType_t gpuportComputeType(hipDataType type) {
    switch (type) {
    case HIP_R_16F:
    case HIP_C_16F: return HIPBLAS_COMPUTE_16F;
    case HIP_R_64F:
    case HIP_C_64F: return HIPBLAS_COMPUTE_64F;
    case HIP_R_32I:
    case HIP_C_32I: return HIPBLAS_COMPUTE_32I;
    default: return HIPBLAS_COMPUTE_32F;
    }
}

#define gpuportSgemmEx(...) hipblasGemmEx(__VA_ARGS__, HIPBLAS_COMPUTE_32F, HIPBLAS_GEMM_DEFAULT)
#define gpuportCgemmEx gpuportSgemmEx

// The version is cuBLAS 12.9, as the version macros say.
static inline hipblasStatus_t gpuportBlasGetVersion(hipblasHandle_t handle, int *version) {
    (void)handle;
    *version = 120901;
    return HIPBLAS_STATUS_SUCCESS;
}

static inline size_t gpuportBlasGetCudartVersion(void) { return 12090; }

#else

#define gpuportBlasGetCudartVersion cublasGetCudartVersion
#define gpuportComputeType(type) (type)
#define gpuportSgemmEx cublasSgemmEx
#define gpuportCgemmEx cublasCgemmEx
#define gpuportBlasGetVersion cublasGetVersion

#endif

#endif
