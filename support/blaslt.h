// The attributes of a cuBLASLt product that hipBLASLt lacks.
#ifndef GPUPORT_BLASLT_H
#define GPUPORT_BLASLT_H

#include "backend.h"

#if GPUPORT_HIP

#include <hipblaslt/hipblaslt.h>

enum gpuportLtAttribute { GPUPORT_LT_SCALE_TYPE, GPUPORT_LT_FAST_ACCUM };

// hipBLASLt reads alpha and beta as floats. Fast accumulation only permits less accuracy.
static inline hipblasStatus_t gpuportLtSetAttribute(hipblasLtMatmulDesc_t, gpuportLtAttribute attribute,
                                                    const void *value, size_t) {
    bool is_met = attribute == GPUPORT_LT_FAST_ACCUM || *static_cast<const hipDataType *>(value) == HIP_R_32F;
    return is_met ? HIPBLAS_STATUS_SUCCESS : HIPBLAS_STATUS_NOT_SUPPORTED;
}

// For code in which a macro has renamed the call.
static inline hipblasStatus_t hipblasLtMatmulDescSetAttribute(hipblasLtMatmulDesc_t product,
                                                              gpuportLtAttribute attribute, const void *value,
                                                              size_t size) {
    return gpuportLtSetAttribute(product, attribute, value, size);
}

#else

#define GPUPORT_LT_SCALE_TYPE CUBLASLT_MATMUL_DESC_SCALE_TYPE
#define GPUPORT_LT_FAST_ACCUM CUBLASLT_MATMUL_DESC_FAST_ACCUM
#define gpuportLtSetAttribute cublasLtMatmulDescSetAttribute

#endif

#endif
