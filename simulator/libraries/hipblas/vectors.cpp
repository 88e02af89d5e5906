// The functions of vectors.
#include "blas.h"

using namespace simulator;

namespace {

int narrow(int64_t size) { return size == int(size) ? size : (unmodelled("a size of more than 32 bits"), 0); }

// An empty vector has the result zero.
template <class R> hipblasStatus_t reduce(Blas *handle, bool is_empty, Arrays arrays, R *result, auto work) {
    if (is_empty) arrays.clear();
    return run(handle, true, false, {result}, arrays, [&] { *result = is_empty ? R() : work(); });
}

// The name of a function that makes a real number of complex ones has the letters of both.
template <class T> std::string to_real(const char *stem) {
    return is_real<T> ? named<T>(stem) : named<Real<T>>(named<T>(stem));
}

template <class T> T dot(const char *stem, int n, const T *x, int x_step, const T *y, int y_step) {
    T sum;
    if constexpr (is_real<T>)
        sum = cblas<T>(named<T>(stem), n, x, x_step, y, y_step);
    else
        cblas(named<T>(stem) + "_sub", n, x, x_step, y, y_step, &sum);
    return sum;
}

// BLAS has no such function. The first index is 1.
template <class T> int64_t place_of_least(int64_t n, const T *all, int64_t step) {
    auto size = [&](int64_t at) { return std::abs(std::real(all[at * step])) + std::abs(std::imag(all[at * step])); };
    int64_t least = 0;
    for (int64_t at = 1; at < n; at++) least = size(at) < size(least) ? at : least;
    return least + 1;
}

} // namespace

// Each function has a second form, with sizes of 64 bits.
#define BOTH_WIDTHS(DEFINE, ...) DEFINE(, int, __VA_ARGS__) DEFINE(_64, int64_t, __VA_ARGS__)
#define ONE vector(all, n, step)
#define TWO vector(from, n, from_step), vector(to, n, to_step)
#define OF_ONE narrow(n), all, narrow(step)
#define OF_TWO from, narrow(from_step), to, narrow(to_step)

#define BASIC(end, Size, X, x, T) \
    FUNCTION(X##axpy##end, Blas *handle, Size n, const T *alpha, const T *from, Size from_step, T *to, Size to_step) { \
        return run(handle, true, n <= 0, {alpha}, {TWO}, [&] { cblas(#x "axpy", narrow(n), factor(alpha), OF_TWO); }); \
    } \
    FUNCTION(X##scal##end, Blas *handle, Size n, const T *alpha, T *all, Size step) { \
        return run(handle, true, n <= 0 || step <= 0, {alpha}, {ONE}, \
                   [&] { cblas(#x "scal", narrow(n), factor(alpha), all, narrow(step)); }); \
    } \
    FUNCTION(X##copy##end, Blas *handle, Size n, const T *from, Size from_step, T *to, Size to_step) { \
        return run(handle, true, n <= 0, {}, {TWO}, [&] { cblas(#x "copy", narrow(n), OF_TWO); }); \
    } \
    FUNCTION(X##swap##end, Blas *handle, Size n, T *from, Size from_step, T *to, Size to_step) { \
        return run(handle, true, n <= 0, {}, {TWO}, [&] { cblas(#x "swap", narrow(n), OF_TWO); }); \
    } \
    FUNCTION(I##x##amax##end, Blas *handle, Size n, const T *all, Size step, Size *result) { \
        return reduce(handle, n <= 0 || step <= 0, {ONE}, result, \
                      [&] { return cblas<int>("i" #x "amax", OF_ONE) + 1; }); \
    } \
    FUNCTION(I##x##amin##end, Blas *handle, Size n, const T *all, Size step, Size *result) { \
        return reduce(handle, n <= 0 || step <= 0, {ONE}, result, [&] { return place_of_least(n, all, step); }); \
    }
#define BASIC_FOR(X, x, T) BOTH_WIDTHS(BASIC, X, x, T)
FOR_EACH_TYPE(BASIC_FOR)

#define NORM(end, Size, name, stem, T) \
    FUNCTION(name##stem##end, Blas *handle, Size n, const T *all, Size step, Real<T> *result) { \
        return reduce(handle, n <= 0 || step <= 0, {ONE}, result, \
                      [&] { return cblas<Real<T>>(to_real<T>(#stem), OF_ONE); }); \
    }
#define NORMS(name, T) BOTH_WIDTHS(NORM, name, nrm2, T) BOTH_WIDTHS(NORM, name, asum, T)
NORMS(S, float)
NORMS(D, double)
NORMS(Sc, std::complex<float>)
NORMS(Dz, std::complex<double>)

#define DOT(end, Size, X, stem, T) \
    FUNCTION(X##stem##end, Blas *handle, Size n, const T *from, Size from_step, const T *to, Size to_step, \
             T *result) { \
        return reduce(handle, n <= 0, {TWO}, result, [&] { return dot(#stem, narrow(n), OF_TWO); }); \
    }
BOTH_WIDTHS(DOT, S, dot, float)
BOTH_WIDTHS(DOT, D, dot, double)
BOTH_WIDTHS(DOT, C, dotu, std::complex<float>)
BOTH_WIDTHS(DOT, C, dotc, std::complex<float>)
BOTH_WIDTHS(DOT, Z, dotu, std::complex<double>)
BOTH_WIDTHS(DOT, Z, dotc, std::complex<double>)

#define WITH_REALS(X, x, R, Complex, letters) \
    FUNCTION(X##rot, Blas *handle, int n, R *from, int from_step, R *to, int to_step, const R *cosine, \
             const R *sine) { \
        return run(handle, true, n <= 0, {cosine, sine}, {TWO}, [&] { cblas(#x "rot", n, OF_TWO, *cosine, *sine); }); \
    } \
    FUNCTION(Complex##scal, Blas *handle, int n, const R *alpha, std::complex<R> *all, int step) { \
        return run(handle, true, n <= 0 || step <= 0, {alpha}, {ONE}, \
                   [&] { cblas(letters "scal", n, *alpha, all, step); }); \
    }
WITH_REALS(S, s, float, Cs, "cs")
WITH_REALS(D, d, double, Zd, "zd")
