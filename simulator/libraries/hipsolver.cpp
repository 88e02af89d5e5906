// hipSOLVER's dense functions for real matrices run on the host's LAPACK, and leave their workspaces alone.
#include "host.h"

#include <hipsolver/hipsolver.h>
#include <vector>

#if hipsolverVersionMajor >= 3

using namespace simulator;

namespace {

constexpr hipsolverStatus_t success = HIPSOLVER_STATUS_SUCCESS, invalid = HIPSOLVER_STATUS_INVALID_VALUE;
constexpr HostLibrary lapack{"liblapack.so.3", "GPUPORT_LAPACK", "liblapack3"};

// Fortran takes each argument by its address.
template <class T> auto address_of(T &value) {
    if constexpr (std::is_pointer_v<T>)
        return value;
    else
        return &value;
}

// The last two arguments are the lengths of the letters, for a routine that has any.
template <class T> void call(const char *name, auto... arguments) {
    lapack.call((sizeof(T) == 4 ? "s" : "d") + std::string(name) + "_", address_of(arguments)..., size_t(1), size_t(1));
}

// Such a routine first says how much workspace it wants.
template <class T> void call_with_work(const char *name, int *info, auto... arguments) {
    T wanted = 0;
    call<T>(name, arguments..., &wanted, -1, info);
    std::vector<T> work(size_t(wanted) + 1);
    call<T>(name, arguments..., work.data(), int(work.size()), info);
}

char letter_of(hipblasFillMode_t half) { return half == HIPBLAS_FILL_MODE_UPPER ? 'U' : 'L'; }
bool is_half(hipblasFillMode_t half) { return half == HIPBLAS_FILL_MODE_UPPER || half == HIPBLAS_FILL_MODE_LOWER; }

// A handle is the place of its stream.
hipsolverStatus_t run(hipsolverHandle_t handle, bool is_valid, bool is_empty, int *info,
                      std::vector<const void *> arrays, auto work) {
    if (!handle) return HIPSOLVER_STATUS_NOT_INITIALIZED;
    if (!is_valid || !info || (!is_empty && std::ranges::count(arrays, nullptr))) return invalid;
    require_no_capture(*static_cast<hipStream_t *>(handle)), require_device(info);
    *info = 0;
    if (!is_empty) std::ranges::for_each(arrays, require_device), work();
    return success;
}

hipsolverStatus_t give_size(hipsolverHandle_t handle, bool is_valid, int *size) {
    return !handle ? HIPSOLVER_STATUS_NOT_INITIALIZED : is_valid && size ? (*size = 64, success) : invalid;
}

} // namespace

hipsolverStatus_t hipsolverDnCreate(hipsolverHandle_t *handle) {
    return handle ? (*handle = new hipStream_t(), success) : HIPSOLVER_STATUS_HANDLE_IS_NULLPTR;
}
hipsolverStatus_t hipsolverDnDestroy(hipsolverHandle_t handle) {
    return handle ? (delete static_cast<hipStream_t *>(handle), success) : HIPSOLVER_STATUS_NOT_INITIALIZED;
}
hipsolverStatus_t hipsolverDnSetStream(hipsolverHandle_t handle, hipStream_t stream) {
    return handle ? (*static_cast<hipStream_t *>(handle) = stream, success) : HIPSOLVER_STATUS_NOT_INITIALIZED;
}
hipsolverStatus_t hipsolverDnGetStream(hipsolverHandle_t handle, hipStream_t *stream) {
    return handle ? (*stream = *static_cast<hipStream_t *>(handle), success) : HIPSOLVER_STATUS_NOT_INITIALIZED;
}
hipsolverStatus_t hipsolverDnCreateParams(hipsolverDnParams_t *settings) {
    return settings ? (*settings = new char, success) : invalid;
}
hipsolverStatus_t hipsolverDnDestroyParams(hipsolverDnParams_t settings) {
    return delete static_cast<char *>(settings), success;
}

#define FOR_TYPE(X, T) \
    hipsolverStatus_t hipsolverDn##X##getrf_bufferSize(hipsolverHandle_t handle, int m, int n, T *, int lda, \
                                                       int *size) { \
        return give_size(handle, m >= 0 && n >= 0 && lda >= m, size); \
    } \
    hipsolverStatus_t hipsolverDn##X##getrf(hipsolverHandle_t handle, int m, int n, T *a, int lda, T *, int *pivots, \
                                            int *info) { \
        if (!pivots) unmodelled("getrf with no pivots"); \
        return run(handle, m >= 0 && n >= 0 && lda >= m, !m || !n, info, {a, pivots}, \
                   [&] { call<T>("getrf", m, n, a, lda, pivots, info); }); \
    } \
    hipsolverStatus_t hipsolverDn##X##getrs(hipsolverHandle_t handle, hipblasOperation_t how, int n, int count, \
                                            const T *a, int lda, const int *pivots, T *b, int ldb, int *info) { \
        if (!pivots) unmodelled("getrs with no pivots"); \
        return run(handle, n >= 0 && count >= 0 && lda >= n && ldb >= n, !n || !count, info, {a, pivots, b}, [&] { \
            call<T>("getrs", how == HIPBLAS_OP_N ? 'N' : 'T', n, count, a, lda, pivots, b, ldb, info); \
        }); \
    } \
    hipsolverStatus_t hipsolverDn##X##potrf_bufferSize(hipsolverHandle_t handle, hipblasFillMode_t half, int n, T *, \
                                                       int lda, int *size) { \
        return give_size(handle, is_half(half) && n >= 0 && lda >= n, size); \
    } \
    hipsolverStatus_t hipsolverDn##X##potrf(hipsolverHandle_t handle, hipblasFillMode_t half, int n, T *a, int lda, \
                                            T *, int, int *info) { \
        return run(handle, is_half(half) && n >= 0 && lda >= n, !n, info, {a}, \
                   [&] { call<T>("potrf", letter_of(half), n, a, lda, info); }); \
    } \
    hipsolverStatus_t hipsolverDn##X##potrs(hipsolverHandle_t handle, hipblasFillMode_t half, int n, int count, \
                                            const T *a, int lda, T *b, int ldb, int *info) { \
        return run(handle, is_half(half) && n >= 0 && count >= 0 && lda >= n && ldb >= n, !n || !count, info, {a, b}, \
                   [&] { call<T>("potrs", letter_of(half), n, count, a, lda, b, ldb, info); }); \
    } \
    hipsolverStatus_t hipsolverDn##X##geqrf_bufferSize(hipsolverHandle_t handle, int m, int n, T *, int lda, \
                                                       int *size) { \
        return give_size(handle, m >= 0 && n >= 0 && lda >= m, size); \
    } \
    hipsolverStatus_t hipsolverDn##X##geqrf(hipsolverHandle_t handle, int m, int n, T *a, int lda, T *factors, T *, \
                                            int, int *info) { \
        return run(handle, m >= 0 && n >= 0 && lda >= m, !m || !n, info, {a, factors}, \
                   [&] { call_with_work<T>("geqrf", info, m, n, a, lda, factors); }); \
    } \
    hipsolverStatus_t hipsolverDn##X##syevd_bufferSize(hipsolverHandle_t handle, hipsolverEigMode_t, \
                                                       hipblasFillMode_t half, int n, const T *, int lda, const T *, \
                                                       int *size) { \
        return give_size(handle, is_half(half) && n >= 0 && lda >= n, size); \
    } \
    hipsolverStatus_t hipsolverDn##X##syevd(hipsolverHandle_t handle, hipsolverEigMode_t job, hipblasFillMode_t half, \
                                            int n, T *a, int lda, T *values, T *, int, int *info) { \
        return run(handle, is_half(half) && n >= 0 && lda >= n, !n, info, {a, values}, [&] { \
            call_with_work<T>("syev", info, job == HIPSOLVER_EIG_MODE_VECTOR ? 'V' : 'N', letter_of(half), n, a, lda, \
                              values); \
        }); \
    } \
    hipsolverStatus_t hipsolverDn##X##gesvd_bufferSize(hipsolverHandle_t handle, int m, int n, int *size) { \
        return give_size(handle, m >= 0 && n >= 0, size); \
    } \
    hipsolverStatus_t hipsolverDn##X##gesvd(hipsolverHandle_t handle, signed char left, signed char right, int m, \
                                            int n, T *a, int lda, T *values, T *u, int ldu, T *v, int ldv, T *, int, \
                                            T *, int *info) { \
        bool has_u = left == 'A' || left == 'S', has_v = right == 'A' || right == 'S'; \
        bool is_valid = m >= 0 && n >= 0 && lda >= m && ldu >= (has_u ? m : 1) && \
                        ldv >= (right == 'A' ? n \
                                : has_v      ? std::min(m, n) \
                                             : 1); \
        return run(handle, is_valid, !m || !n, info, {a, values, has_u ? u : a, has_v ? v : a}, \
                   [&] { call_with_work<T>("gesvd", info, left, right, m, n, a, lda, values, u, ldu, v, ldv); }); \
    }
FOR_TYPE(S, float)
FOR_TYPE(D, double)

#endif
