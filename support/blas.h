// cuBLAS takes a GEMM's compute type as a data type too, and hipBLAS doesn't.
#ifndef GPUPORT_BLAS_H
#define GPUPORT_BLAS_H

#include "backend.h"

#if GPUPORT_HIP

#ifndef HIPBLAS_V2
#define HIPBLAS_V2 1
#endif
#include <hipblas/hipblas.h>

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

#else

#define gpuportComputeType(type) (type)

#endif

#endif
