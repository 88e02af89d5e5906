// The common part of hipBLAS runs on the host's BLAS. Its refusals follow rocBLAS's checks of its arguments.
#pragma once

#include "../numbers.h"

#include <functional>
#include <hipblas/hipblas.h>

#define FUNCTION(name, ...) EXPORTED(hipblasStatus_t, hipblas##name, __VA_ARGS__)

// T is an element. X and x are its letter.
#define FOR_EACH_TYPE(DEFINE) \
    DEFINE(S, s, float) DEFINE(D, d, double) DEFINE(C, c, std::complex<float>) DEFINE(Z, z, std::complex<double>)

namespace simulator {

struct Blas {
    hipStream_t stream = nullptr;
    hipblasPointerMode_t pointer_mode = HIPBLAS_POINTER_MODE_HOST;
    hipblasMath_t math_mode = HIPBLAS_DEFAULT_MATH;
    hipblasAtomicsMode_t atomics_mode = HIPBLAS_ATOMICS_NOT_ALLOWED;
};

constexpr hipblasStatus_t success = HIPBLAS_STATUS_SUCCESS, invalid = HIPBLAS_STATUS_INVALID_VALUE;
// hipBLAS numbers its operations, sides and triangles as CBLAS does.
constexpr int by_columns = 102;

// CBLAS takes a real factor by value.
template <class T> auto factor(const T *value) {
    if constexpr (is_real<T>)
        return *value;
    else
        return value;
}

// The work is done only if the sizes are valid and leave some to do. `factors` follow the pointer mode.
hipblasStatus_t run(Blas *handle, bool is_valid, bool is_empty, const Arrays &factors, const Arrays &arrays,
                    const std::function<void()> &work);

inline bool is_operation(hipblasOperation_t how) { return how >= HIPBLAS_OP_N && how <= HIPBLAS_OP_C; }
inline bool is_half(hipblasFillMode_t half) {
    return half == HIPBLAS_FILL_MODE_UPPER || half == HIPBLAS_FILL_MODE_LOWER;
}

template <class T> Array vector(const T *start, int64_t count, int64_t step) {
    return {start, count > 0 ? ((count - 1) * std::abs(step) + 1) * sizeof(T) : 0};
}

// The sizes are those after the operation.
inline Matrix operand(Numbers values, hipblasOperation_t how, int64_t rows, int64_t columns, int64_t stride) {
    bool turns = how != HIPBLAS_OP_N;
    return Matrix{values, turns ? columns : rows, turns ? rows : columns, 1, stride}.turned(turns, how == HIPBLAS_OP_C);
}

template <class T> Numbers numbers(const T *start) {
    return {start, std::array{HIP_R_32F, HIP_R_64F, HIP_C_32F, HIP_C_64F}[!is_real<T> * 2 + (sizeof(Real<T>) == 8)]};
}

template <class T>
Array matrix(const T *start, int rows, int columns, int stride, hipblasOperation_t how = HIPBLAS_OP_N) {
    return operand(numbers(start), how, rows, columns, stride).extent();
}

} // namespace simulator
