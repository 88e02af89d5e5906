// The common part of hipBLAS runs on the host's BLAS. Its refusals follow rocBLAS's checks of its arguments.
#include "host.h"

#include <complex>
#include <hipblas/hipblas.h>
#include <vector>

#if hipblasVersionMajor >= 3

using namespace simulator;

// A function that takes this is exported only if the type has linkage.
struct Handle {
    hipStream_t stream = nullptr;
    hipblasPointerMode_t pointer_mode = HIPBLAS_POINTER_MODE_HOST;
    hipblasMath_t math_mode = HIPBLAS_DEFAULT_MATH;
    hipblasAtomicsMode_t atomics_mode = HIPBLAS_ATOMICS_NOT_ALLOWED;
};

namespace {

constexpr hipblasStatus_t success = HIPBLAS_STATUS_SUCCESS, invalid = HIPBLAS_STATUS_INVALID_VALUE;
// hipBLAS numbers its operations, sides and triangles as CBLAS does.
constexpr int by_columns = 102;

template <class T> constexpr bool is_real = std::is_floating_point_v<T>;
template <class T>
constexpr const char *letter = is_real<T>       ? (sizeof(T) == 4 ? "s" : "d")
                               : sizeof(T) == 8 ? "c"
                                                : "z";

template <class Result = void, class... A> Result cblas(const std::string &name, A... arguments) {
    return HostLibrary{"libblas.so.3", "GPUPORT_BLAS", "libblas3"}.call<Result>("cblas_" + name, arguments...);
}

template <class T> std::string named(const char *stem) { return letter<T> + std::string(stem); }

// CBLAS takes a real factor by value.
template <class T> auto factor(const T *value) {
    if constexpr (is_real<T>)
        return *value;
    else
        return value;
}

// The work is done only if the sizes are valid and leave some to do. `factors` follow the pointer mode.
hipblasStatus_t run(hipblasHandle_t given, bool is_valid, bool is_empty, std::vector<const void *> factors,
                    std::vector<const void *> arrays, auto work) {
    auto *handle = static_cast<Handle *>(given);
    if (!handle) return HIPBLAS_STATUS_NOT_INITIALIZED;
    if (!is_valid || is_empty) return is_valid ? success : invalid;
    if (std::ranges::count(factors, nullptr) || std::ranges::count(arrays, nullptr)) return invalid;
    require_no_capture(handle->stream);

    if (handle->pointer_mode == HIPBLAS_POINTER_MODE_DEVICE) std::ranges::for_each(factors, require_device);
    std::ranges::for_each(arrays, require_device);
    return work(), success;
}

// An empty vector has the result zero.
template <class R>
hipblasStatus_t reduce(hipblasHandle_t handle, bool is_empty, std::vector<const void *> arrays, R *result, auto work) {
    if (is_empty) arrays.clear();
    return run(handle, true, false, {result}, arrays, [&] { *result = is_empty ? R() : work(); });
}

template <class T>
hipblasStatus_t dot(const char *stem, hipblasHandle_t handle, int n, const T *x, int x_step, const T *y, int y_step,
                    T *result) {
    return reduce(handle, n <= 0, {x, y}, result, [&] {
        T sum;
        if constexpr (is_real<T>)
            sum = cblas<T>(named<T>(stem), n, x, x_step, y, y_step);
        else
            cblas(named<T>(stem) + "_sub", n, x, x_step, y, y_step, &sum);
        return sum;
    });
}

bool is_operation(hipblasOperation_t how) { return how >= HIPBLAS_OP_N && how <= HIPBLAS_OP_C; }

struct Product {
    hipblasOperation_t how_a, how_b;
    int m, n, k, lda, ldb, ldc;

    bool is_valid() const {
        return is_operation(how_a) && is_operation(how_b) && m >= 0 && n >= 0 && k >= 0 && ldc >= m &&
               lda >= (how_a == HIPBLAS_OP_N ? m : k) && ldb >= (how_b == HIPBLAS_OP_N ? k : n);
    }

    template <class T> void compute(const T *alpha, const T *a, const T *b, const T *beta, T *c) const {
        cblas(named<T>("gemm"), by_columns, how_a, how_b, m, n, k, factor(alpha), a, std::max(lda, 1), b,
              std::max(ldb, 1), factor(beta), c, ldc);
    }

    // `a` and `b` aren't read if they have no elements.
    hipblasStatus_t each(hipblasHandle_t handle, const void *alpha, const void *a, const void *b, const void *beta,
                         const void *c, int count, auto work) const {
        return run(handle, is_valid() && count >= 0, !m || !n || !count, {alpha, beta}, {k ? a : c, k ? b : c, c}, [&] {
            for (int index = 0; index < count; index++) work(index);
        });
    }
};

// A matrix of floats, halves or bfloat16 is worked on as floats.
struct Widened {
    char *given;
    hipDataType type;
    int rows, columns, stride;
    std::vector<float> floats = std::vector<float>(size_t(std::max(stride, 1)) * columns);

    template <class T> void copy_as(bool is_back) {
        for (size_t column = 0; column < size_t(columns); column++)
            for (size_t at = column * stride; at < column * stride + rows; at++)
                is_back ? void(reinterpret_cast<T *>(given)[at] = T(floats[at]))
                        : void(floats[at] = float(reinterpret_cast<T *>(given)[at]));
    }

    float *copy(bool is_back) {
        type == HIP_R_16F    ? copy_as<_Float16>(is_back)
        : type == HIP_R_16BF ? copy_as<__bf16>(is_back)
                             : copy_as<float>(is_back);
        return floats.data();
    }
};

hipblasStatus_t mixed_product(hipblasHandle_t handle, Product size, const void *alpha, const void *a, hipDataType in_a,
                              hipblasStride a_step, const void *b, hipDataType in_b, hipblasStride b_step,
                              const void *beta, void *c, hipDataType in_c, hipblasStride c_step, int count,
                              hipblasComputeType_t in_sum) {
    auto is_small = [](hipDataType type) { return type == HIP_R_16F || type == HIP_R_16BF; };
    bool is_summed_in_floats = in_sum == HIPBLAS_COMPUTE_32F || in_sum == HIPBLAS_COMPUTE_32F_PEDANTIC;
    if (!is_summed_in_floats || !(is_small(in_a) || in_a == HIP_R_32F))
        unmodelled("hipblasGemmEx with other sums than of floats");
    if (in_a != in_b || (in_c != in_a && in_c != HIP_R_32F)) return HIPBLAS_STATUS_NOT_SUPPORTED;
    return size.each(handle, alpha, a, b, beta, c, count, [&](int index) {
        auto widened = [&](const void *all, hipDataType type, hipblasStride step, bool is_turned, int rows, int columns,
                           int stride) {
            char *own = static_cast<char *>(const_cast<void *>(all)) + index * step * (is_small(type) ? 2 : 4);
            return Widened{own, type, is_turned ? columns : rows, is_turned ? rows : columns, stride};
        };
        Widened left = widened(a, in_a, a_step, size.how_a != HIPBLAS_OP_N, size.m, size.k, size.lda);
        Widened right = widened(b, in_b, b_step, size.how_b != HIPBLAS_OP_N, size.k, size.n, size.ldb);
        Widened sums = widened(c, in_c, c_step, false, size.m, size.n, size.ldc);
        size.compute(static_cast<const float *>(alpha), left.copy(false), right.copy(false),
                     static_cast<const float *>(beta), sums.copy(false));
        sums.copy(true);
    });
}

hipblasStatus_t copy_matrix(int rows, int columns, int bytes, const void *from, int from_step, void *to, int to_step) {
    if (!rows || !columns) return success;
    if (rows < 0 || columns < 0 || bytes <= 0 || from_step < rows || to_step < rows || !from || !to) return invalid;
    hipError_t status = hipMemcpy2D(to, size_t(to_step) * bytes, from, size_t(from_step) * bytes, size_t(rows) * bytes,
                                    columns, hipMemcpyDefault);
    return status == hipSuccess ? success : HIPBLAS_STATUS_MAPPING_ERROR;
}

} // namespace

// The types here stand for hipBLAS's own, so each function gets its symbol from a label.
#define FUNCTION(name, ...) \
    hipblasStatus_t own_##name(__VA_ARGS__) __asm__("hipblas" #name); \
    hipblasStatus_t own_##name(__VA_ARGS__)

FUNCTION(Create, hipblasHandle_t *handle) {
    return handle ? (*handle = new Handle, success) : HIPBLAS_STATUS_HANDLE_IS_NULLPTR;
}
FUNCTION(Destroy, Handle *handle) { return handle ? (delete handle, success) : HIPBLAS_STATUS_NOT_INITIALIZED; }
FUNCTION(SetWorkspace, Handle *handle, void *, size_t) { return handle ? success : HIPBLAS_STATUS_NOT_INITIALIZED; }

#define SETTING(name, field) \
    FUNCTION(Set##name, Handle *handle, decltype(Handle::field) value) { \
        return handle ? (handle->field = value, success) : HIPBLAS_STATUS_NOT_INITIALIZED; \
    } \
    FUNCTION(Get##name, Handle *handle, decltype(Handle::field) *value) { \
        return !handle ? HIPBLAS_STATUS_NOT_INITIALIZED : value ? (*value = handle->field, success) : invalid; \
    }
SETTING(Stream, stream)
SETTING(PointerMode, pointer_mode)
SETTING(MathMode, math_mode)
SETTING(AtomicsMode, atomics_mode)

// The copies that take a stream ignore it, since all work is done at once.
#define COPIES(way, end) \
    FUNCTION(way##Vector##end, int n, int bytes, const void *from, int from_step, void *to, int to_step) { \
        return copy_matrix(1, n, bytes, from, from_step, to, to_step); \
    } \
    FUNCTION(way##Matrix##end, int rows, int columns, int bytes, const void *from, int from_step, void *to, \
             int to_step) { \
        return copy_matrix(rows, columns, bytes, from, from_step, to, to_step); \
    }
COPIES(Set, )
COPIES(Get, )
COPIES(Set, Async)
COPIES(Get, Async)

#define PRODUCT hipblasHandle_t handle, hipblasOperation_t how_a, hipblasOperation_t how_b, int m, int n, int k

// T is an element, and R its real type. `norm` is the start of the names of the functions that give an R.
#define FOR_TYPE(X, x, T, R, Norm, norm) \
    FUNCTION(X##axpy, hipblasHandle_t handle, int n, const T *alpha, const T *from, int from_step, T *to, \
             int to_step) { \
        return run(handle, true, n <= 0, {alpha}, {from, to}, \
                   [&] { cblas(#x "axpy", n, factor(alpha), from, from_step, to, to_step); }); \
    } \
    FUNCTION(X##scal, hipblasHandle_t handle, int n, const T *alpha, T *all, int step) { \
        return run(handle, true, n <= 0 || step <= 0, {alpha}, {all}, \
                   [&] { cblas(#x "scal", n, factor(alpha), all, step); }); \
    } \
    FUNCTION(X##copy, hipblasHandle_t handle, int n, const T *from, int from_step, T *to, int to_step) { \
        return run(handle, true, n <= 0, {}, {from, to}, [&] { cblas(#x "copy", n, from, from_step, to, to_step); }); \
    } \
    FUNCTION(X##swap, hipblasHandle_t handle, int n, T *from, int from_step, T *to, int to_step) { \
        return run(handle, true, n <= 0, {}, {from, to}, [&] { cblas(#x "swap", n, from, from_step, to, to_step); }); \
    } \
    FUNCTION(Norm##nrm2, hipblasHandle_t handle, int n, const T *all, int step, R *result) { \
        return reduce(handle, n <= 0 || step <= 0, {all}, result, \
                      [&] { return cblas<R>(#norm "nrm2", n, all, step); }); \
    } \
    FUNCTION(Norm##asum, hipblasHandle_t handle, int n, const T *all, int step, R *result) { \
        return reduce(handle, n <= 0 || step <= 0, {all}, result, \
                      [&] { return cblas<R>(#norm "asum", n, all, step); }); \
    } \
    FUNCTION(I##x##amax, hipblasHandle_t handle, int n, const T *all, int step, int *result) { \
        return reduce(handle, n <= 0 || step <= 0, {all}, result, \
                      [&] { return cblas<int>("i" #x "amax", n, all, step) + 1; }); \
    } \
    FUNCTION(X##gemv, hipblasHandle_t handle, hipblasOperation_t how, int m, int n, const T *alpha, const T *a, \
             int lda, const T *from, int from_step, const T *beta, T *to, int to_step) { \
        bool is_valid = is_operation(how) && m >= 0 && n >= 0 && lda >= std::max(m, 1) && from_step && to_step; \
        return run(handle, is_valid, !m || !n, {alpha, beta}, {a, from, to}, [&] { \
            cblas(#x "gemv", by_columns, how, m, n, factor(alpha), a, lda, from, from_step, factor(beta), to, \
                  to_step); \
        }); \
    } \
    FUNCTION(X##gemm, PRODUCT, const T *alpha, const T *a, int lda, const T *b, int ldb, const T *beta, T *c, \
             int ldc) { \
        Product size{how_a, how_b, m, n, k, lda, ldb, ldc}; \
        return size.each(handle, alpha, a, b, beta, c, 1, [&](int) { size.compute(alpha, a, b, beta, c); }); \
    } \
    FUNCTION(X##gemmBatched, PRODUCT, const T *alpha, const T *const *a, int lda, const T *const *b, int ldb, \
             const T *beta, T *const *c, int ldc, int count) { \
        Product size{how_a, how_b, m, n, k, lda, ldb, ldc}; \
        return size.each(handle, alpha, a, b, beta, c, count, \
                         [&](int i) { size.compute(alpha, k ? a[i] : c[i], k ? b[i] : c[i], beta, c[i]); }); \
    } \
    FUNCTION(X##gemmStridedBatched, PRODUCT, const T *alpha, const T *a, int lda, long long a_step, const T *b, \
             int ldb, long long b_step, const T *beta, T *c, int ldc, long long c_step, int count) { \
        Product size{how_a, how_b, m, n, k, lda, ldb, ldc}; \
        return size.each(handle, alpha, a, b, beta, c, count, \
                         [&](int i) { size.compute(alpha, a + i * a_step, b + i * b_step, beta, c + i * c_step); }); \
    } \
    FUNCTION(X##trsm, hipblasHandle_t handle, hipblasSideMode_t side, hipblasFillMode_t fill, hipblasOperation_t how, \
             hipblasDiagType_t diagonal, int m, int n, const T *alpha, const T *a, int lda, T *b, int ldb) { \
        bool is_valid = is_operation(how) && fill != HIPBLAS_FILL_MODE_FULL && m >= 0 && n >= 0 && ldb >= m && \
                        lda >= (side == HIPBLAS_SIDE_LEFT ? m : n); \
        return run(handle, is_valid, !m || !n, {alpha}, {a, b}, [&] { \
            cblas(#x "trsm", by_columns, side, fill, how, diagonal, m, n, factor(alpha), a, lda, b, ldb); \
        }); \
    }
FOR_TYPE(S, s, float, float, S, s)
FOR_TYPE(D, d, double, double, D, d)
FOR_TYPE(C, c, std::complex<float>, float, Sc, sc)
FOR_TYPE(Z, z, std::complex<double>, double, Dz, dz)

// A complex type has each of these twice: with a conjugate, and without.
#define OF_VECTORS(X, T, end) \
    FUNCTION(X##dot##end, hipblasHandle_t handle, int n, const T *x, int x_step, const T *y, int y_step, T *result) { \
        return dot("dot" #end, handle, n, x, x_step, y, y_step, result); \
    } \
    FUNCTION(X##ger##end, hipblasHandle_t handle, int m, int n, const T *alpha, const T *x, int x_step, const T *y, \
             int y_step, T *a, int lda) { \
        return run( \
            handle, m >= 0 && n >= 0 && x_step && y_step && lda >= std::max(m, 1), !m || !n, {alpha}, {x, y, a}, \
            [&] { cblas(named<T>("ger" #end), by_columns, m, n, factor(alpha), x, x_step, y, y_step, a, lda); }); \
    }
OF_VECTORS(S, float, )
OF_VECTORS(D, double, )
OF_VECTORS(C, std::complex<float>, u)
OF_VECTORS(C, std::complex<float>, c)
OF_VECTORS(Z, std::complex<double>, u)
OF_VECTORS(Z, std::complex<double>, c)

FUNCTION(GemmEx, PRODUCT, const void *alpha, const void *a, hipDataType in_a, int lda, const void *b, hipDataType in_b,
         int ldb, const void *beta, void *c, hipDataType in_c, int ldc, hipblasComputeType_t in_sum,
         hipblasGemmAlgo_t) {
    return mixed_product(handle, {how_a, how_b, m, n, k, lda, ldb, ldc}, alpha, a, in_a, 0, b, in_b, 0, beta, c, in_c,
                         0, 1, in_sum);
}

FUNCTION(GemmStridedBatchedEx, PRODUCT, const void *alpha, const void *a, hipDataType in_a, int lda,
         hipblasStride a_step, const void *b, hipDataType in_b, int ldb, hipblasStride b_step, const void *beta,
         void *c, hipDataType in_c, int ldc, hipblasStride c_step, int count, hipblasComputeType_t in_sum,
         hipblasGemmAlgo_t) {
    return mixed_product(handle, {how_a, how_b, m, n, k, lda, ldb, ldc}, alpha, a, in_a, a_step, b, in_b, b_step, beta,
                         c, in_c, c_step, count, in_sum);
}

#endif
