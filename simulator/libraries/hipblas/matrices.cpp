// The functions of matrices, other than general products.
#include "blas.h"

using namespace simulator;

using How = hipblasOperation_t;
using Half = hipblasFillMode_t;
using Side = hipblasSideMode_t;
using Diagonal = hipblasDiagType_t;

namespace {

hipblasStatus_t each(Blas *handle, int count, const Arrays &lists, auto call) {
    hipblasStatus_t status = run(handle, count >= 0, !count, {}, lists, [] {});
    for (int index = 0; index < count && status == success; index++) status = call(index);
    return status;
}

// This takes the rows of a factorisation as they stand.
template <class T> void factorize_in_order(int n, T *a, int lda, int *info) {
    *info = 0;
    for (int k = 0; k < n; k++) {
        if (a[k + size_t(k) * lda] == T()) *info = *info ?: k + 1;
        for (int row = k + 1; row < n && !*info; row++) {
            T multiple = a[row + size_t(k) * lda] /= a[k + size_t(k) * lda];
            for (size_t column = k + 1; column < size_t(n); column++)
                a[row + column * lda] -= multiple * a[k + column * lda];
        }
    }
}

template <class T> void invert(int n, const T *factors, int lda, const int *pivots, T *inverse, int ldc, int *info) {
    std::vector<int> order(n);
    for (int at = 0; at < n; at++) order[at] = pivots ? pivots[at] : at + 1;
    lapack<T>("lacpy", 'A', n, n, factors, lda, inverse, ldc);
    lapack<T>("getri", n, inverse, ldc, order.data(), std::vector<T>(n).data(), n, info);
}

} // namespace

#define TRSM(T) Blas *handle, Side side, Half half, How how, Diagonal diagonal, int m, int n, const T *alpha
#define TRIANGLE(X, x, T, stem) \
    FUNCTION(X##stem, Blas *handle, Half half, How how, Diagonal diagonal, int n, const T *a, int lda, T *all, \
             int step) { \
        return run(handle, is_half(half) && is_operation(how) && n >= 0 && lda >= std::max(n, 1) && step, !n, {}, \
                   {matrix(a, n, n, lda), vector(all, n, step)}, \
                   [&] { cblas(#x #stem, by_columns, half, how, diagonal, n, a, lda, all, step); }); \
    }

#define GENERAL(X, x, T) \
    FUNCTION(X##gemv, Blas *handle, How how, int m, int n, const T *alpha, const T *a, int lda, const T *from, \
             int from_step, const T *beta, T *to, int to_step) { \
        bool is_valid = is_operation(how) && m >= 0 && n >= 0 && lda >= std::max(m, 1) && from_step && to_step; \
        bool turns = how != HIPBLAS_OP_N; \
        return run(handle, is_valid, !m || !n, {alpha, beta}, \
                   {matrix(a, m, n, lda), vector(from, turns ? m : n, from_step), vector(to, turns ? n : m, to_step)}, \
                   [&] { \
                       cblas(#x "gemv", by_columns, how, m, n, factor(alpha), a, lda, from, from_step, factor(beta), \
                             to, to_step); \
                   }); \
    } \
    FUNCTION(X##gemvBatched, Blas *handle, How how, int m, int n, const T *alpha, const T *const *a, int lda, \
             const T *const *from, int from_step, const T *beta, T *const *to, int to_step, int count) { \
        return each(handle, count, {a, from, to}, [&](int i) { \
            return own_hipblas##X##gemv(handle, how, m, n, alpha, a[i], lda, from[i], from_step, beta, to[i], \
                                        to_step); \
        }); \
    } \
    FUNCTION(X##gemvStridedBatched, Blas *handle, How how, int m, int n, const T *alpha, const T *a, int lda, \
             int64_t a_gap, const T *from, int from_step, int64_t from_gap, const T *beta, T *to, int to_step, \
             int64_t to_gap, int count) { \
        return each(handle, count, {}, [&](int i) { \
            return own_hipblas##X##gemv(handle, how, m, n, alpha, a + i * a_gap, lda, from + i * from_gap, from_step, \
                                        beta, to + i * to_gap, to_step); \
        }); \
    } \
    TRIANGLE(X, x, T, trsv) \
    TRIANGLE(X, x, T, trmv) \
    FUNCTION(X##trsm, TRSM(T), const T *a, int lda, T *b, int ldb) { \
        int k = side == HIPBLAS_SIDE_LEFT ? m : n; \
        return run(handle, is_operation(how) && is_half(half) && m >= 0 && n >= 0 && ldb >= m && lda >= k, !m || !n, \
                   {alpha}, {matrix(a, k, k, lda), matrix(b, m, n, ldb)}, [&] { \
                       cblas(#x "trsm", by_columns, side, half, how, diagonal, m, n, factor(alpha), a, lda, b, ldb); \
                   }); \
    } \
    FUNCTION(X##trsmBatched, TRSM(T), const T *const *a, int lda, T *const *b, int ldb, int count) { \
        return each(handle, count, {a, b}, [&](int i) { \
            return own_hipblas##X##trsm(handle, side, half, how, diagonal, m, n, alpha, a[i], lda, b[i], ldb); \
        }); \
    } \
    FUNCTION(X##geam, Blas *handle, How how_a, How how_b, int m, int n, const T *alpha, const T *a, int lda, \
             const T *beta, const T *b, int ldb, T *c, int ldc) { \
        auto fits = [&](const T *all, How how, int stride) { \
            return is_operation(how) && stride >= (how == HIPBLAS_OP_N ? m : n) && \
                   (all != c || (how == HIPBLAS_OP_N && stride == ldc)); \
        }; \
        bool is_valid = m >= 0 && n >= 0 && ldc >= m && fits(a, how_a, lda) && fits(b, how_b, ldb) && \
                        (!m || !n || (alpha && beta && (a || *alpha == T()) && (b || *beta == T()))); \
        return run(handle, is_valid, !m || !n, {alpha, beta}, {matrix(c, m, n, ldc)}, [&] { \
            Matrix left = operand(numbers(a), how_a, m, n, lda), right = operand(numbers(b), how_b, m, n, ldb); \
            Matrix sum{numbers(c), m, n, 1, ldc}; \
            if (*alpha != T()) require_device(left.extent()); \
            if (*beta != T()) require_device(right.extent()); \
            sum.each([&](int i, int j) { \
                sum.set(i, j, scaled(Number(*alpha), left, i, j) + scaled(Number(*beta), right, i, j)); \
            }); \
        }); \
    } \
    FUNCTION(X##dgmm, Blas *handle, Side side, int m, int n, const T *a, int lda, const T *all, int step, T *c, \
             int ldc) { \
        int k = side == HIPBLAS_SIDE_LEFT ? m : n; \
        return run(handle, m >= 0 && n >= 0 && lda >= m && ldc >= m, !m || !n, {}, \
                   {matrix(a, m, n, lda), vector(all, k, step), matrix(c, m, n, ldc)}, [&] { \
                       const T *first = step < 0 ? all - int64_t(k - 1) * step : all; \
                       Matrix{numbers(c), m, n, 1, ldc}.each([&](int64_t i, int64_t j) { \
                           c[i + j * ldc] = a[i + j * lda] * first[(side == HIPBLAS_SIDE_LEFT ? i : j) * step]; \
                       }); \
                   }); \
    } \
    FUNCTION(X##getrfBatched, Blas *handle, int n, T *const *a, int lda, int *pivots, int *info, int count) { \
        return each(handle, count, {a, info}, [&](int i) { \
            return run(handle, n >= 0 && lda >= n, !n, {}, {matrix(a[i], n, n, lda)}, [&] { \
                pivots ? lapack<T>("getrf", n, n, a[i], lda, pivots + i * n, info + i) \
                       : factorize_in_order(n, a[i], lda, info + i); \
            }); \
        }); \
    } \
    FUNCTION(X##getriBatched, Blas *handle, int n, T *const *a, int lda, int *pivots, T *const *c, int ldc, int *info, \
             int count) { \
        return each(handle, count, {a, c, info}, [&](int i) { \
            return run(handle, n >= 0 && lda >= n && ldc >= n, !n, {}, \
                       {matrix(a[i], n, n, lda), matrix(c[i], n, n, ldc)}, \
                       [&] { invert(n, a[i], lda, pivots ? pivots + i * n : nullptr, c[i], ldc, info + i); }); \
        }); \
    } \
    FUNCTION(X##getrsBatched, Blas *handle, How how, int n, int sides, T *const *a, int lda, const int *pivots, \
             T *const *b, int ldb, int *info, int count) { \
        return !info ? invalid : (*info = 0, each(handle, count, {a, pivots, b}, [&](int i) { \
            return run(handle, is_operation(how) && n >= 0 && sides >= 0 && lda >= n && ldb >= n, !n || !sides, {}, \
                       {matrix(a[i], n, n, lda), matrix(b[i], n, sides, ldb)}, [&] { \
                           lapack<T>("getrs", "NTC"[how - HIPBLAS_OP_N], n, sides, a[i], lda, pivots + i * n, b[i], \
                                     ldb, info); \
                       }); \
        })); \
    }
FOR_EACH_TYPE(GENERAL)

#define OUTER(X, stem, T) \
    FUNCTION(X##stem, Blas *handle, int m, int n, const T *alpha, const T *x, int x_step, const T *y, int y_step, \
             T *a, int lda) { \
        return run(handle, m >= 0 && n >= 0 && x_step && y_step && lda >= std::max(m, 1), !m || !n, {alpha}, \
                   {vector(x, m, x_step), vector(y, n, y_step), matrix(a, m, n, lda)}, \
                   [&] { cblas(named<T>(#stem), by_columns, m, n, factor(alpha), x, x_step, y, y_step, a, lda); }); \
    }
OUTER(S, ger, float)
OUTER(D, ger, double)
OUTER(C, geru, std::complex<float>)
OUTER(C, gerc, std::complex<float>)
OUTER(Z, geru, std::complex<double>)
OUTER(Z, gerc, std::complex<double>)

// A real matrix is symmetric where a complex one is Hermitian.
#define SYMMETRIC(X, kind, T) \
    FUNCTION(X##kind##mv, Blas *handle, Half half, int n, const T *alpha, const T *a, int lda, const T *from, \
             int from_step, const T *beta, T *to, int to_step) { \
        return run(handle, is_half(half) && n >= 0 && lda >= std::max(n, 1) && from_step && to_step, !n, \
                   {alpha, beta}, {matrix(a, n, n, lda), vector(from, n, from_step), vector(to, n, to_step)}, [&] { \
                       cblas(named<T>(#kind "mv"), by_columns, half, n, factor(alpha), a, lda, from, from_step, \
                             factor(beta), to, to_step); \
                   }); \
    } \
    FUNCTION(X##kind##mm, Blas *handle, Side side, Half half, int m, int n, const T *alpha, const T *a, int lda, \
             const T *b, int ldb, const T *beta, T *c, int ldc) { \
        int k = side == HIPBLAS_SIDE_LEFT ? m : n; \
        return run(handle, is_half(half) && m >= 0 && n >= 0 && lda >= k && ldb >= m && ldc >= m, !m || !n, \
                   {alpha, beta}, {matrix(a, k, k, lda), matrix(b, m, n, ldb), matrix(c, m, n, ldc)}, [&] { \
                       cblas(named<T>(#kind "mm"), by_columns, side, half, m, n, factor(alpha), a, lda, b, ldb, \
                             factor(beta), c, ldc); \
                   }); \
    } \
    FUNCTION(X##kind##rk, Blas *handle, Half half, How how, int n, int k, const Real<T> *alpha, const T *a, int lda, \
             const Real<T> *beta, T *c, int ldc) { \
        bool is_valid = is_half(half) && is_operation(how) && (is_real<T> || how != HIPBLAS_OP_T) && n >= 0 && \
                        k >= 0 && ldc >= n && lda >= (how == HIPBLAS_OP_N ? n : k); \
        return run( \
            handle, is_valid, !n, {alpha, beta}, {k ? matrix(a, n, k, lda, how) : c, matrix(c, n, n, ldc)}, [&] { \
                cblas(named<T>(#kind "rk"), by_columns, half, how, n, k, *alpha, a, std::max(lda, 1), *beta, c, ldc); \
            }); \
    }
SYMMETRIC(S, sy, float)
SYMMETRIC(D, sy, double)
SYMMETRIC(C, he, std::complex<float>)
SYMMETRIC(Z, he, std::complex<double>)
