// hipSOLVER lacks these generic functions of cuSOLVER, so they call its typed ones. They need no workspace on the host.
#ifndef GPUPORT_SOLVER_H
#define GPUPORT_SOLVER_H

#include "backend.h"

#if GPUPORT_HIP && !defined(__cplusplus)

#include <hipsolver/hipsolver.h>

#elif GPUPORT_HIP

#include <hipsolver/hipsolver.h>
#include <initializer_list>
#include <limits.h>

namespace gpuport {

template <class Element, class Real> struct Solver;

#define GPUPORT_SOLVER(Element, Real, eigen, svd) \
    template <> struct Solver<Element, Real> { \
        using T = Element; \
        using R = Real; \
        static constexpr auto syevd = hipsolverDn##eigen; \
        static constexpr auto syevd_size = hipsolverDn##eigen##_bufferSize; \
        static constexpr auto syevdx = hipsolverDn##eigen##x; \
        static constexpr auto syevdx_size = hipsolverDn##eigen##x_bufferSize; \
        static constexpr auto gesvd = hipsolverDn##svd; \
        static constexpr auto gesvd_size = hipsolverDn##svd##_bufferSize; \
    };
GPUPORT_SOLVER(float, float, Ssyevd, Sgesvd)
GPUPORT_SOLVER(double, double, Dsyevd, Dgesvd)
GPUPORT_SOLVER(hipFloatComplex, float, Cheevd, Cgesvd)
GPUPORT_SOLVER(hipDoubleComplex, double, Zheevd, Zgesvd)
#undef GPUPORT_SOLVER

// This calls `run` with the typed functions, which take sizes of 32 bits.
template <class F>
hipsolverStatus_t with_solver(hipDataType matrix, hipDataType values, hipDataType compute,
                              std::initializer_list<int64_t> sizes, F run) {
    for (int64_t size : sizes)
        if (size > INT_MAX || size < INT_MIN) return HIPSOLVER_STATUS_NOT_SUPPORTED;
    if (compute != matrix) return HIPSOLVER_STATUS_INVALID_VALUE;
    if (matrix == HIP_R_32F && values == HIP_R_32F) return run(Solver<float, float>());
    if (matrix == HIP_R_64F && values == HIP_R_64F) return run(Solver<double, double>());
    if (matrix == HIP_C_32F && values == HIP_R_32F) return run(Solver<hipFloatComplex, float>());
    if (matrix == HIP_C_64F && values == HIP_R_64F) return run(Solver<hipDoubleComplex, double>());
    return HIPSOLVER_STATUS_INVALID_VALUE;
}

// The typed functions count their workspace in elements.
template <class T> int elements_in(size_t bytes) {
    return bytes / sizeof(T) > INT_MAX ? INT_MAX : int(bytes / sizeof(T));
}

template <class R> R bound_at(const void *place) { return place ? *static_cast<const R *>(place) : 0; }

} // namespace gpuport

#define GPUPORT_SOLVER_TYPES \
    using T = typename decltype(solver)::T; \
    using R = typename decltype(solver)::R

inline hipsolverStatus_t gpuportDnXsyevd_bufferSize(hipsolverHandle_t handle, hipsolverDnParams_t,
                                                    hipsolverEigMode_t job, hipblasFillMode_t half, int64_t n,
                                                    hipDataType a_type, const void *a, int64_t lda, hipDataType w_type,
                                                    const void *w, hipDataType compute, size_t *on_device,
                                                    size_t *on_host) {
    return gpuport::with_solver(a_type, w_type, compute, {n, lda}, [&](auto solver) {
        GPUPORT_SOLVER_TYPES;
        int count = 0;
        auto status = solver.syevd_size(handle, job, half, int(n), (const T *)a, int(lda), (const R *)w, &count);
        *on_device = count * sizeof(T), *on_host = 0;
        return status;
    });
}

inline hipsolverStatus_t gpuportDnXsyevd(hipsolverHandle_t handle, hipsolverDnParams_t, hipsolverEigMode_t job,
                                         hipblasFillMode_t half, int64_t n, hipDataType a_type, void *a, int64_t lda,
                                         hipDataType w_type, void *w, hipDataType compute, void *work, size_t bytes,
                                         void *, size_t, int *info) {
    return gpuport::with_solver(a_type, w_type, compute, {n, lda}, [&](auto solver) {
        GPUPORT_SOLVER_TYPES;
        return solver.syevd(handle, job, half, int(n), (T *)a, int(lda), (R *)w, (T *)work,
                            gpuport::elements_in<T>(bytes), info);
    });
}

inline hipsolverStatus_t gpuportDnXsyevdx_bufferSize(hipsolverHandle_t handle, hipsolverDnParams_t,
                                                     hipsolverEigMode_t job, hipsolverEigRange_t range,
                                                     hipblasFillMode_t half, int64_t n, hipDataType a_type,
                                                     const void *a, int64_t lda, void *low, void *high, int64_t first,
                                                     int64_t last, int64_t *, hipDataType w_type, const void *w,
                                                     hipDataType compute, size_t *on_device, size_t *on_host) {
    return gpuport::with_solver(a_type, w_type, compute, {n, lda, first, last}, [&](auto solver) {
        GPUPORT_SOLVER_TYPES;
        int count = 0, found = 0;
        auto status =
            solver.syevdx_size(handle, job, range, half, int(n), (const T *)a, int(lda), gpuport::bound_at<R>(low),
                               gpuport::bound_at<R>(high), int(first), int(last), &found, (const R *)w, &count);
        *on_device = count * sizeof(T), *on_host = 0;
        return status;
    });
}

inline hipsolverStatus_t gpuportDnXsyevdx(hipsolverHandle_t handle, hipsolverDnParams_t, hipsolverEigMode_t job,
                                          hipsolverEigRange_t range, hipblasFillMode_t half, int64_t n,
                                          hipDataType a_type, void *a, int64_t lda, void *low, void *high,
                                          int64_t first, int64_t last, int64_t *values_found, hipDataType w_type,
                                          void *w, hipDataType compute, void *work, size_t bytes, void *, size_t,
                                          int *info) {
    return gpuport::with_solver(a_type, w_type, compute, {n, lda, first, last}, [&](auto solver) {
        GPUPORT_SOLVER_TYPES;
        int found = 0;
        auto status = solver.syevdx(handle, job, range, half, int(n), (T *)a, int(lda), gpuport::bound_at<R>(low),
                                    gpuport::bound_at<R>(high), int(first), int(last), &found, (R *)w, (T *)work,
                                    gpuport::elements_in<T>(bytes), info);
        *values_found = found;
        return status;
    });
}

inline hipsolverStatus_t gpuportDnXgesvd_bufferSize(hipsolverHandle_t handle, hipsolverDnParams_t, signed char,
                                                    signed char, int64_t m, int64_t n, hipDataType a_type, const void *,
                                                    int64_t, hipDataType s_type, const void *, hipDataType,
                                                    const void *, int64_t, hipDataType, const void *, int64_t,
                                                    hipDataType compute, size_t *on_device, size_t *on_host) {
    return gpuport::with_solver(a_type, s_type, compute, {m, n}, [&](auto solver) {
        int count = 0;
        auto status = solver.gesvd_size(handle, int(m), int(n), &count);
        *on_device = count * sizeof(typename decltype(solver)::T), *on_host = 0;
        return status;
    });
}

inline hipsolverStatus_t gpuportDnXgesvd(hipsolverHandle_t handle, hipsolverDnParams_t, signed char left,
                                         signed char right, int64_t m, int64_t n, hipDataType a_type, void *a,
                                         int64_t lda, hipDataType s_type, void *s, hipDataType u_type, void *u,
                                         int64_t ldu, hipDataType v_type, void *v, int64_t ldv, hipDataType compute,
                                         void *work, size_t bytes, void *, size_t, int *info) {
    if (u_type != a_type || v_type != a_type) return HIPSOLVER_STATUS_INVALID_VALUE;
    return gpuport::with_solver(a_type, s_type, compute, {m, n, lda, ldu, ldv}, [&](auto solver) {
        GPUPORT_SOLVER_TYPES;
        return solver.gesvd(handle, left, right, int(m), int(n), (T *)a, int(lda), (R *)s, (T *)u, int(ldu), (T *)v,
                            int(ldv), (T *)work, gpuport::elements_in<T>(bytes), nullptr, info);
    });
}

#undef GPUPORT_SOLVER_TYPES

#else

#define gpuportDnXsyevd cusolverDnXsyevd
#define gpuportDnXsyevd_bufferSize cusolverDnXsyevd_bufferSize
#define gpuportDnXsyevdx cusolverDnXsyevdx
#define gpuportDnXsyevdx_bufferSize cusolverDnXsyevdx_bufferSize
#define gpuportDnXgesvd cusolverDnXgesvd
#define gpuportDnXgesvd_bufferSize cusolverDnXgesvd_bufferSize

#endif

#endif
