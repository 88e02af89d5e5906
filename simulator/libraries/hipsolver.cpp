// hipSOLVER's dense functions run on the host's LAPACK, and leave their workspaces alone.
#include "host.h"

#include <functional>
#include <hipsolver/hipsolver.h>

using namespace simulator;

#define FUNCTION(name, ...) EXPORTED(hipsolverStatus_t, hipsolverDn##name, __VA_ARGS__)

// A handle is the place of its stream.
using Handle = hipStream_t *;
using Half = hipblasFillMode_t;
using Job = hipsolverEigMode_t;

namespace {

constexpr hipsolverStatus_t success = HIPSOLVER_STATUS_SUCCESS, invalid = HIPSOLVER_STATUS_INVALID_VALUE;

// Such a routine first says how much workspace it wants. `last` is what it takes after that.
template <class T> void with_work(const std::string &stem, auto last, auto... arguments) {
    auto call = [&](T *work, int size) {
        std::apply([&](auto... rest) { lapack<T>(stem, arguments..., work, size, rest...); }, last);
    };
    T wanted = 0;
    call(&wanted, -1);
    std::vector<T> work(size_t(std::real(wanted)) + 1);
    call(work.data(), work.size());
}

// The complex form has another name, and a workspace of reals too.
template <class T>
void with_both_works(const char *for_reals, const char *for_complex, int n, auto last, auto... arguments) {
    std::vector<Real<T>> reals(7 * size_t(n) + 1);
    if constexpr (is_real<T>)
        with_work<T>(for_reals, last, arguments...);
    else
        with_work<T>(for_complex, std::tuple_cat(std::tuple(reals.data()), last), arguments...);
}

char letter_of(Half half) { return half == HIPBLAS_FILL_MODE_UPPER ? 'U' : 'L'; }
char letter_of(Job job) { return job == HIPSOLVER_EIG_MODE_VECTOR ? 'V' : 'N'; }
char letter_of(hipblasOperation_t how) { return how == HIPBLAS_OP_N ? 'N' : how == HIPBLAS_OP_T ? 'T' : 'C'; }
bool is_square(Half half, int n, int lda) {
    return (half == HIPBLAS_FILL_MODE_UPPER || half == HIPBLAS_FILL_MODE_LOWER) && n >= 0 && lda >= n;
}

template <class T> Array matrix(const T *start, int rows, int columns, int stride) {
    return {start, rows > 0 && columns > 0 ? (size_t(columns - 1) * stride + rows) * sizeof(T) : 0};
}

hipsolverStatus_t run(Handle handle, bool is_valid, bool is_empty, int *info, const Arrays &arrays,
                      const std::function<void()> &work) {
    if (!handle) return HIPSOLVER_STATUS_NOT_INITIALIZED;
    if (!is_valid || !info || (!is_empty && has_null(arrays))) return invalid;
    require_no_capture(*handle), require_device(info);
    *info = 0;
    if (!is_empty) std::ranges::for_each(arrays, require_device), work();
    return success;
}

hipsolverStatus_t give_size(Handle handle, bool is_valid, int *size) {
    return !handle ? HIPSOLVER_STATUS_NOT_INITIALIZED : is_valid && size ? (*size = 64, success) : invalid;
}

template <class T>
hipsolverStatus_t eigen(Handle handle, Job job, Half half, int n, T *a, int lda, Real<T> *values, int *info) {
    return run(handle, is_square(half, n, lda), !n, info, {matrix(a, n, n, lda), values}, [&] {
        with_both_works<T>("syev", "heev", n, std::tuple(info), letter_of(job), letter_of(half), n, a, lda, values);
    });
}

// The chosen vectors come first in the matrix.
template <class T>
void keep_eigenpairs(Job job, int n, T *a, int lda, const std::vector<Real<T>> &all, int first, int count,
                     Real<T> *values) {
    std::copy_n(all.begin() + first, count, values);
    for (size_t at = 0; job == HIPSOLVER_EIG_MODE_VECTOR && first && at < size_t(count); at++)
        std::copy_n(a + (first + at) * lda, n, a + at * lda);
}

// Jacobi's method gives V, where LAPACK gives its adjoint.
template <class T>
void singular_pairs(Job job, bool is_thin, int m, int n, T *a, int lda, Real<T> *values, T *u, int ldu, T *v, int ldv,
                    int *info) {
    char parts = job != HIPSOLVER_EIG_MODE_VECTOR ? 'N' : is_thin ? 'S' : 'A';
    std::vector<T> adjoint(size_t(n) * n);
    with_both_works<T>("gesvd", "gesvd", n, std::tuple(info), parts, parts, m, n, a, lda, values, u, std::max(ldu, 1),
                       adjoint.data(), n);
    for (size_t j = 0; parts != 'N' && j < size_t(is_thin ? std::min(m, n) : n); j++)
        for (size_t i = 0; i < size_t(n); i++) {
            v[i + j * ldv] = adjoint[j + i * n];
            if constexpr (!is_real<T>) v[i + j * ldv] = std::conj(v[i + j * ldv]);
        }
}

} // namespace

FUNCTION(Create, Handle *handle) {
    return handle ? (*handle = new hipStream_t(), success) : HIPSOLVER_STATUS_HANDLE_IS_NULLPTR;
}
FUNCTION(Destroy, Handle handle) { return handle ? (delete handle, success) : HIPSOLVER_STATUS_NOT_INITIALIZED; }
FUNCTION(SetStream, Handle handle, hipStream_t stream) {
    return handle ? (*handle = stream, success) : HIPSOLVER_STATUS_NOT_INITIALIZED;
}
FUNCTION(GetStream, Handle handle, hipStream_t *stream) {
    return handle ? (*stream = *handle, success) : HIPSOLVER_STATUS_NOT_INITIALIZED;
}

// LAPACK's results are exact and sorted, which meets any of the settings.
#define SETTINGS(name) \
    FUNCTION(Create##name, char **settings) { return settings ? (*settings = new char, success) : invalid; } \
    FUNCTION(Destroy##name, char *settings) { return delete settings, success; }
#define SETTING(name) \
    FUNCTION(name, char *settings) { return settings ? success : invalid; }
#define JACOBI(Name, name) \
    SETTINGS(Name##Info) SETTING(X##name##SetMaxSweeps) SETTING(X##name##SetSortEig) SETTING(X##name##SetTolerance)
SETTINGS(Params)
JACOBI(Syevj, syevj)
JACOBI(Gesvdj, gesvdj)

#define SIZE(name, is_valid, ...) \
    FUNCTION(name##_bufferSize, Handle handle, __VA_ARGS__, int *size) { return give_size(handle, is_valid, size); }
#define IS_RECTANGLE m >= 0 && n >= 0 && lda >= m
#define IS_SQUARE is_square(half, n, lda)
#define SQUARE matrix(a, n, n, lda)

// A real matrix is symmetric or orthogonal where a complex one is Hermitian or unitary.
#define FOR_TYPE(X, T, sy, or_) \
    SIZE(X##getrf, IS_RECTANGLE, int m, int n, T *, int lda) \
    FUNCTION(X##getrf, Handle handle, int m, int n, T *a, int lda, T *, int *pivots, int *info) { \
        if (!pivots) unmodelled("getrf with no pivots"); \
        return run(handle, IS_RECTANGLE, !m || !n, info, {matrix(a, m, n, lda), pivots}, \
                   [&] { lapack<T>("getrf", m, n, a, lda, pivots, info); }); \
    } \
    FUNCTION(X##getrs, Handle handle, hipblasOperation_t how, int n, int count, const T *a, int lda, \
             const int *pivots, T *b, int ldb, int *info) { \
        if (!pivots) unmodelled("getrs with no pivots"); \
        return run(handle, n >= 0 && count >= 0 && lda >= n && ldb >= n, !n || !count, info, \
                   {SQUARE, pivots, matrix(b, n, count, ldb)}, \
                   [&] { lapack<T>("getrs", letter_of(how), n, count, a, lda, pivots, b, ldb, info); }); \
    } \
    CHOLESKY(X, T, potrf) \
    CHOLESKY(X, T, potri) \
    FUNCTION(X##potrfBatched, Handle handle, Half half, int n, T **a, int lda, int *info, int count) { \
        return run(handle, IS_SQUARE && count >= 0, !n || !count, info, {a}, [&] { \
            for (int i = 0; i < count; i++) \
                own_hipsolverDn##X##potrf(handle, half, n, a[i], lda, nullptr, 0, info + i); \
        }); \
    } \
    FUNCTION(X##potrs, Handle handle, Half half, int n, int count, const T *a, int lda, T *b, int ldb, int *info) { \
        return run(handle, IS_SQUARE && count >= 0 && ldb >= n, !n || !count, info, \
                   {SQUARE, matrix(b, n, count, ldb)}, \
                   [&] { lapack<T>("potrs", letter_of(half), n, count, a, lda, b, ldb, info); }); \
    } \
    SIZE(X##geqrf, IS_RECTANGLE, int m, int n, T *, int lda) \
    FUNCTION(X##geqrf, Handle handle, int m, int n, T *a, int lda, T *factors, T *, int, int *info) { \
        return run(handle, IS_RECTANGLE, !m || !n, info, {matrix(a, m, n, lda), factors}, \
                   [&] { with_work<T>("geqrf", std::tuple(info), m, n, a, lda, factors); }); \
    } \
    SIZE(X##or_##gqr, IS_RECTANGLE, int m, int n, int, T *, int lda, T *) \
    FUNCTION(X##or_##gqr, Handle handle, int m, int n, int k, T *a, int lda, const T *factors, T *, int, int *info) { \
        return run(handle, IS_RECTANGLE && n <= m && k >= 0 && k <= n, !m || !n, info, \
                   {matrix(a, m, n, lda), factors}, \
                   [&] { with_work<T>(#or_ "gqr", std::tuple(info), m, n, k, a, lda, factors); }); \
    } \
    SIZE(X##or_##mqr, m >= 0 && n >= 0 && ldc >= m, int, int, int m, int n, int, T *, int, T *, T *, int ldc) \
    FUNCTION(X##or_##mqr, Handle handle, hipblasSideMode_t side, hipblasOperation_t how, int m, int n, int k, T *a, \
             int lda, const T *factors, T *c, int ldc, T *, int, int *info) { \
        bool is_left = side == HIPBLAS_SIDE_LEFT, is_known = how != (is_real<T> ? HIPBLAS_OP_C : HIPBLAS_OP_T); \
        int rows = is_left ? m : n; \
        return run(handle, is_known && m >= 0 && n >= 0 && k >= 0 && k <= rows && lda >= rows && ldc >= m, \
                   !m || !n || !k, info, {matrix(a, rows, k, lda), factors, matrix(c, m, n, ldc)}, [&] { \
                       with_work<T>(#or_ "mqr", std::tuple(info), "RL"[is_left], letter_of(how), m, n, k, a, lda, \
                                    factors, c, ldc); \
                   }); \
    } \
    EIGEN(X##sy##evd, T) \
    EIGEN(X##sy##evj, T) \
    SIZE(X##sy##evjBatched, IS_SQUARE, Job, Half half, int n, T *, int lda, Real<T> *) \
    FUNCTION(X##sy##evjBatched, Handle handle, Job job, Half half, int n, T *a, int lda, Real<T> *values, T *, int, \
             int *info, void *, int count) { \
        return run(handle, IS_SQUARE && count >= 0, !n || !count, info, {a, values}, [&] { \
            for (size_t i = 0; i < size_t(count); i++) \
                eigen(handle, job, half, n, a + i * n * lda, lda, values + i * n, info + i); \
        }); \
    } \
    SIZE(X##sy##evdx, IS_SQUARE, Job, int, Half half, int n, T *, int lda, Real<T>, Real<T>, int, int, int *, \
         Real<T> *) \
    FUNCTION(X##sy##evdx, Handle handle, Job job, hipsolverEigRange_t range, Half half, int n, T *a, int lda, \
             Real<T> low, Real<T> high, int first, int last, int *found, Real<T> *values, T *, int, int *info) { \
        bool has_range = range == HIPSOLVER_EIG_RANGE_V \
                             ? low < high \
                             : range != HIPSOLVER_EIG_RANGE_I || (first >= 1 && last <= n && first <= last + !n); \
        return run(handle, IS_SQUARE && has_range && found, !n, info, {SQUARE, values}, [&] { \
            std::vector<Real<T>> all(n); \
            with_both_works<T>("syev", "heev", n, std::tuple(info), letter_of(job), letter_of(half), n, a, lda, \
                               all.data()); \
            auto count_to = [&](Real<T> bound) { return std::ranges::upper_bound(all, bound) - all.begin(); }; \
            if (range != HIPSOLVER_EIG_RANGE_I) first = 1, last = n; \
            if (range == HIPSOLVER_EIG_RANGE_V) first = count_to(low) + 1, last = count_to(high); \
            keep_eigenpairs(job, n, a, lda, all, first - 1, *found = last - first + 1, values); \
        }); \
    } \
    SIZE(X##sy##gvd, IS_SQUARE, int, Job, Half half, int n, T *, int lda, T *, int, Real<T> *) \
    FUNCTION(X##sy##gvd, Handle handle, hipsolverEigType_t kind, Job job, Half half, int n, T *a, int lda, T *b, \
             int ldb, Real<T> *values, T *, int, int *info) { \
        return run(handle, IS_SQUARE && ldb >= n, !n, info, {SQUARE, matrix(b, n, n, ldb), values}, [&] { \
            with_both_works<T>("sygv", "hegv", n, std::tuple(info), kind - HIPSOLVER_EIG_TYPE_1 + 1, letter_of(job), \
                               letter_of(half), n, a, lda, b, ldb, values); \
        }); \
    } \
    SIZE(X##gesvd, m >= 0 && n >= 0, int m, int n) \
    FUNCTION(X##gesvd, Handle handle, char left, char right, int m, int n, T *a, int lda, Real<T> *values, T *u, \
             int ldu, T *v, int ldv, T *, int, Real<T> *, int *info) { \
        bool has_u = left == 'A' || left == 'S', has_v = right == 'A' || right == 'S'; \
        bool is_valid = IS_RECTANGLE && ldu >= (has_u ? m : 1) && \
                        ldv >= (right == 'A' ? n \
                                : has_v      ? std::min(m, n) \
                                             : 1); \
        return run(handle, is_valid, !m || !n, info, {matrix(a, m, n, lda), values, has_u ? u : a, has_v ? v : a}, \
                   [&] { \
                       with_both_works<T>("gesvd", "gesvd", n, std::tuple(info), left, right, m, n, a, lda, values, u, \
                                          ldu, v, ldv); \
                   }); \
    } \
    SIZE(X##gesvdj, IS_RECTANGLE, Job, int, int m, int n, T *, int lda, Real<T> *, T *, int, T *, int) \
    FUNCTION(X##gesvdj, Handle handle, Job job, int is_thin, int m, int n, T *a, int lda, Real<T> *values, T *u, \
             int ldu, T *v, int ldv, T *, int, int *info) { \
        bool has_vectors = job == HIPSOLVER_EIG_MODE_VECTOR; \
        return run(handle, IS_RECTANGLE && (!has_vectors || (ldu >= m && ldv >= n)), !m || !n, info, \
                   {matrix(a, m, n, lda), values, has_vectors ? u : a, has_vectors ? v : a}, \
                   [&] { singular_pairs(job, is_thin, m, n, a, lda, values, u, ldu, v, ldv, info); }); \
    }

#define CHOLESKY(X, T, stem) \
    SIZE(X##stem, IS_SQUARE, Half half, int n, T *, int lda) \
    FUNCTION(X##stem, Handle handle, Half half, int n, T *a, int lda, T *, int, int *info) { \
        return run(handle, IS_SQUARE, !n, info, {SQUARE}, \
                   [&] { lapack<T>(#stem, letter_of(half), n, a, lda, info); }); \
    }

#define EIGEN(name, T) \
    SIZE(name, IS_SQUARE, Job, Half half, int n, T *, int lda, Real<T> *) \
    FUNCTION(name, Handle handle, Job job, Half half, int n, T *a, int lda, Real<T> *values, T *, int, int *info) { \
        return eigen(handle, job, half, n, a, lda, values, info); \
    }

FOR_TYPE(S, float, sy, or)
FOR_TYPE(D, double, sy, or)
FOR_TYPE(C, std::complex<float>, he, un)
FOR_TYPE(Z, std::complex<double>, he, un)
