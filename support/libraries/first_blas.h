// cuBLAS's legacy API, <cublas.h>, has one hidden handle, scalars by value, and letters for options. This is for C++.
#ifndef GPUPORT_FIRST_BLAS_H
#define GPUPORT_FIRST_BLAS_H

#include "backend.h"

#if GPUPORT_HIP

#ifndef __cplusplus
#error "cuBLAS's legacy API converts for C++ only: move to <cublas_v2.h>"
#endif

#include <hipblas/hipblas.h>

namespace gpuport {
namespace blas {

struct State {
    hipblasHandle_t handle;
    hipblasStatus_t error;
};
inline State &state() {
    static State only;
    return only;
}
inline hipblasStatus_t start() { return state().handle ? HIPBLAS_STATUS_SUCCESS : hipblasCreate(&state().handle); }

template <class F, class... Arguments> void call(F function, Arguments... arguments) {
    hipblasStatus_t status = start();
    if (status == HIPBLAS_STATUS_SUCCESS) status = function(state().handle, arguments...);
    if (status != HIPBLAS_STATUS_SUCCESS) state().error = status;
}

// A letter that is none of these gives a value that hipBLAS refuses.
inline hipblasOperation_t operation(char letter) {
    letter |= 32;
    return letter == 'n'   ? HIPBLAS_OP_N
           : letter == 't' ? HIPBLAS_OP_T
           : letter == 'c' ? HIPBLAS_OP_C
                           : hipblasOperation_t(0);
}

} // namespace blas
} // namespace gpuport

inline hipblasStatus_t cublasInit() { return gpuport::blas::start(); }
inline hipblasStatus_t cublasShutdown() {
    hipblasHandle_t handle = gpuport::blas::state().handle;
    gpuport::blas::state().handle = nullptr;
    return handle ? hipblasDestroy(handle) : HIPBLAS_STATUS_SUCCESS;
}
inline hipblasStatus_t cublasGetError() {
    hipblasStatus_t error = gpuport::blas::state().error;
    gpuport::blas::state().error = HIPBLAS_STATUS_SUCCESS;
    return error;
}
inline hipblasStatus_t cublasSetKernelStream(hipStream_t stream) {
    hipblasStatus_t status = gpuport::blas::start();
    return status == HIPBLAS_STATUS_SUCCESS ? hipblasSetStream(gpuport::blas::state().handle, stream) : status;
}
inline hipblasStatus_t cublasAlloc(int count, int size, void **pointer) {
    return hipMalloc(pointer, size_t(count) * size) == hipSuccess ? HIPBLAS_STATUS_SUCCESS
                                                                  : HIPBLAS_STATUS_ALLOC_FAILED;
}
inline hipblasStatus_t cublasFree(void *pointer) {
    return hipFree(pointer) == hipSuccess ? HIPBLAS_STATUS_SUCCESS : HIPBLAS_STATUS_INTERNAL_ERROR;
}

#define GPUPORT_CALL(name, ...) \
    gpuport::blas::call([](hipblasHandle_t handle, auto... all) { return name(handle, all...); }, __VA_ARGS__)
#define GPUPORT_RESULT(T, name, ...) \
    T result = 0; \
    GPUPORT_CALL(name, __VA_ARGS__, &result); \
    return result
#define GPUPORT_FIRST_BLAS(T, S, s) \
    inline void hipblas##S##gemm(char a_is, char b_is, int m, int n, int k, T alpha, const T *a, int lda, const T *b, \
                                 int ldb, T beta, T *c, int ldc) { \
        GPUPORT_CALL(hipblas##S##gemm, gpuport::blas::operation(a_is), gpuport::blas::operation(b_is), m, n, k, \
                     &alpha, a, lda, b, ldb, &beta, c, ldc); \
    } \
    inline void hipblas##S##gemv(char a_is, int m, int n, T alpha, const T *a, int lda, const T *x, int dx, T beta, \
                                 T *y, int dy) { \
        GPUPORT_CALL(hipblas##S##gemv, gpuport::blas::operation(a_is), m, n, &alpha, a, lda, x, dx, &beta, y, dy); \
    } \
    inline void hipblas##S##ger(int m, int n, T alpha, const T *x, int dx, const T *y, int dy, T *a, int lda) { \
        GPUPORT_CALL(hipblas##S##ger, m, n, &alpha, x, dx, y, dy, a, lda); \
    } \
    inline void hipblas##S##axpy(int n, T alpha, const T *x, int dx, T *y, int dy) { \
        GPUPORT_CALL(hipblas##S##axpy, n, &alpha, x, dx, y, dy); \
    } \
    inline void hipblas##S##scal(int n, T alpha, T *x, int dx) { GPUPORT_CALL(hipblas##S##scal, n, &alpha, x, dx); } \
    inline void hipblas##S##copy(int n, const T *x, int dx, T *y, int dy) { \
        GPUPORT_CALL(hipblas##S##copy, n, x, dx, y, dy); \
    } \
    inline void hipblas##S##swap(int n, T *x, int dx, T *y, int dy) { \
        GPUPORT_CALL(hipblas##S##swap, n, x, dx, y, dy); \
    } \
    inline T hipblas##S##dot(int n, const T *x, int dx, const T *y, int dy) { \
        GPUPORT_RESULT(T, hipblas##S##dot, n, x, dx, y, dy); \
    } \
    inline T hipblas##S##nrm2(int n, const T *x, int dx) { GPUPORT_RESULT(T, hipblas##S##nrm2, n, x, dx); } \
    inline T hipblas##S##asum(int n, const T *x, int dx) { GPUPORT_RESULT(T, hipblas##S##asum, n, x, dx); } \
    inline int hipblasI##s##amax(int n, const T *x, int dx) { GPUPORT_RESULT(int, hipblasI##s##amax, n, x, dx); } \
    inline int hipblasI##s##amin(int n, const T *x, int dx) { GPUPORT_RESULT(int, hipblasI##s##amin, n, x, dx); }
GPUPORT_FIRST_BLAS(float, S, s)
GPUPORT_FIRST_BLAS(double, D, d)
#undef GPUPORT_FIRST_BLAS
#undef GPUPORT_RESULT
#undef GPUPORT_CALL

using cublasStatus = hipblasStatus_t;

#else

#include <cublas.h>

#endif

#endif
