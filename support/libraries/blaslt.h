// This header defines the attributes and descriptors of cuBLASLt that hipBLASLt lacks.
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

// This overload serves code in which a macro has renamed the call.
static inline hipblasStatus_t hipblasLtMatmulDescSetAttribute(hipblasLtMatmulDesc_t product,
                                                              gpuportLtAttribute attribute, const void *value,
                                                              size_t size) {
    return gpuportLtSetAttribute(product, attribute, value, size);
}

namespace gpuport {

// cuBLASLt can keep a descriptor in the caller's memory, and hipBLASLt can't. This owns one, and its address stands for
// that.
template <class Handle, hipblasStatus_t (*Destroy)(Handle)> class Descriptor {
    Handle handle = nullptr;

  public:
    struct Address {
        Handle *place;
        operator Handle() const { return *place; }
        Handle *emptied() const {
            if (*place) Destroy(*place);
            *place = nullptr;
            return place;
        }
    };
    Descriptor() = default;
    Descriptor(const Descriptor &) = delete;
    Descriptor &operator=(const Descriptor &) = delete;
    ~Descriptor() { Address{&handle}.emptied(); }
    Address operator&() { return {&handle}; }
};

} // namespace gpuport

using gpuportLtMatmulDescOpaque_t = gpuport::Descriptor<hipblasLtMatmulDesc_t, hipblasLtMatmulDescDestroy>;
using gpuportLtMatrixLayoutOpaque_t = gpuport::Descriptor<hipblasLtMatrixLayout_t, hipblasLtMatrixLayoutDestroy>;
using gpuportLtMatmulPreferenceOpaque_t =
    gpuport::Descriptor<hipblasLtMatmulPreference_t, hipblasLtMatmulPreferenceDestroy>;
using gpuportLtMatrixTransformDescOpaque_t =
    gpuport::Descriptor<hipblasLtMatrixTransformDesc_t, hipblasLtMatrixTransformDescDestroy>;

template <class Address, class... Rest> hipblasStatus_t gpuportLtMatmulDescInit(Address at, Rest... rest) {
    return hipblasLtMatmulDescCreate(at.emptied(), rest...);
}
template <class Address, class... Rest> hipblasStatus_t gpuportLtMatrixLayoutInit(Address at, Rest... rest) {
    return hipblasLtMatrixLayoutCreate(at.emptied(), rest...);
}
template <class Address, class... Rest> hipblasStatus_t gpuportLtMatmulPreferenceInit(Address at, Rest... rest) {
    return hipblasLtMatmulPreferenceCreate(at.emptied(), rest...);
}
template <class Address, class... Rest> hipblasStatus_t gpuportLtMatrixTransformDescInit(Address at, Rest... rest) {
    return hipblasLtMatrixTransformDescCreate(at.emptied(), rest...);
}

#else

#define gpuportLtMatmulDescOpaque_t cublasLtMatmulDescOpaque_t
#define gpuportLtMatmulDescInit cublasLtMatmulDescInit
#define gpuportLtMatrixLayoutOpaque_t cublasLtMatrixLayoutOpaque_t
#define gpuportLtMatrixLayoutInit cublasLtMatrixLayoutInit
#define gpuportLtMatmulPreferenceOpaque_t cublasLtMatmulPreferenceOpaque_t
#define gpuportLtMatmulPreferenceInit cublasLtMatmulPreferenceInit
#define gpuportLtMatrixTransformDescOpaque_t cublasLtMatrixTransformDescOpaque_t
#define gpuportLtMatrixTransformDescInit cublasLtMatrixTransformDescInit
#define GPUPORT_LT_SCALE_TYPE CUBLASLT_MATMUL_DESC_SCALE_TYPE
#define GPUPORT_LT_FAST_ACCUM CUBLASLT_MATMUL_DESC_FAST_ACCUM
#define gpuportLtSetAttribute cublasLtMatmulDescSetAttribute

#endif

#endif
