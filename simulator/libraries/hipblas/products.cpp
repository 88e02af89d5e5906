// General products of matrices, with their batches and mixed types.
#include "blas.h"

using namespace simulator;

namespace {

// The members of a batch lie a gap apart, or are listed.
struct Batch {
    Numbers first;
    int stride;
    int64_t gap = 0;
    bool is_list = false;

    Numbers operator[](int index) const {
        return is_list ? Numbers{static_cast<const void *const *>(first.start)[index], first.type}
                       : first + index * gap;
    }
};

struct Product {
    Blas *handle;
    hipblasOperation_t how_a, how_b;
    int m, n, k;

    // `a` and `b` aren't read if they have no elements.
    hipblasStatus_t operator()(Numbers alpha, Batch a, Batch b, const void *beta, Batch c, int count) const {
        bool is_valid = is_operation(how_a) && is_operation(how_b) && m >= 0 && n >= 0 && k >= 0 && count >= 0 &&
                        c.stride >= m && a.stride >= (how_a == HIPBLAS_OP_N ? m : k) &&
                        b.stride >= (how_b == HIPBLAS_OP_N ? k : n);
        Arrays arrays{(k ? a : c).first.start, (k ? b : c).first.start, c.first.start};
        return run(handle, is_valid, !m || !n || !count, {alpha.start, beta}, arrays, [&] {
            Number own = alpha[0], kept = Numbers{beta, alpha.type}[0];
            for (int index = 0; index < count; index++) {
                Matrix left = operand((k ? a : c)[index], how_a, m, k, a.stride);
                Matrix right = operand((k ? b : c)[index], how_b, k, n, b.stride), sums{c[index], m, n, 1, c.stride};
                for (const Matrix &each : {left, right, sums}) require_device(each.extent());
                multiply(left, right,
                         [&](int i, int j, Number sum) { sums.set(i, j, own * sum + scaled(kept, sums, i, j)); });
            }
        });
    }

    // hipBLAS takes only these mixtures, and the factors have the type of the sums.
    hipblasStatus_t mixed(const void *alpha, Batch a, Batch b, const void *beta, Batch c, int count,
                          hipblasComputeType_t sums) const {
        struct Row {
            hipDataType in, out, factors;
            hipblasComputeType_t sums;
        };
        static constexpr Row rows[] = {
            {HIP_R_16F, HIP_R_16F, HIP_R_16F, HIPBLAS_COMPUTE_16F},
            {HIP_R_16F, HIP_R_16F, HIP_R_32F, HIPBLAS_COMPUTE_32F},
            {HIP_R_16F, HIP_R_32F, HIP_R_32F, HIPBLAS_COMPUTE_32F},
            {HIP_R_16BF, HIP_R_16BF, HIP_R_32F, HIPBLAS_COMPUTE_32F},
            {HIP_R_16BF, HIP_R_32F, HIP_R_32F, HIPBLAS_COMPUTE_32F},
            {HIP_R_32F, HIP_R_32F, HIP_R_32F, HIPBLAS_COMPUTE_32F},
            {HIP_R_64F, HIP_R_64F, HIP_R_64F, HIPBLAS_COMPUTE_64F},
            {HIP_R_8I, HIP_R_32I, HIP_R_32I, HIPBLAS_COMPUTE_32I},
            {HIP_C_32F, HIP_C_32F, HIP_C_32F, HIPBLAS_COMPUTE_32F},
            {HIP_C_64F, HIP_C_64F, HIP_C_64F, HIPBLAS_COMPUTE_64F},
        };
        for (const Row &row : rows)
            if (row.in == a.first.type && row.in == b.first.type && row.out == c.first.type && row.sums == sums)
                return (*this)({alpha, row.factors}, a, b, beta, c, count);
        return HIPBLAS_STATUS_NOT_SUPPORTED;
    }
};

} // namespace

#define SIZES Blas *handle, hipblasOperation_t how_a, hipblasOperation_t how_b, int m, int n, int k, const void *alpha
#define PRODUCT \
    Product { handle, how_a, how_b, m, n, k }

#define FOR_TYPE(X, T) \
    FUNCTION(X##gemm, SIZES, const void *a, int lda, const void *b, int ldb, const void *beta, void *c, int ldc) { \
        return PRODUCT({alpha, T}, {{a, T}, lda}, {{b, T}, ldb}, beta, {{c, T}, ldc}, 1); \
    } \
    FUNCTION(X##gemmBatched, SIZES, const void *a, int lda, const void *b, int ldb, const void *beta, void *c, \
             int ldc, int count) { \
        return PRODUCT({alpha, T}, {{a, T}, lda, 0, true}, {{b, T}, ldb, 0, true}, beta, {{c, T}, ldc, 0, true}, \
                       count); \
    } \
    FUNCTION(X##gemmStridedBatched, SIZES, const void *a, int lda, int64_t a_gap, const void *b, int ldb, \
             int64_t b_gap, const void *beta, void *c, int ldc, int64_t c_gap, int count) { \
        return PRODUCT({alpha, T}, {{a, T}, lda, a_gap}, {{b, T}, ldb, b_gap}, beta, {{c, T}, ldc, c_gap}, count); \
    }
FOR_TYPE(H, HIP_R_16F)
FOR_TYPE(S, HIP_R_32F)
FOR_TYPE(D, HIP_R_64F)
FOR_TYPE(C, HIP_C_32F)
FOR_TYPE(Z, HIP_C_64F)

#define TYPED(a) const void *a, hipDataType a##_type, int ld##a
#define BATCH(a, ...) \
    Batch { {a, a##_type}, ld##a, __VA_ARGS__ }

FUNCTION(GemmEx, SIZES, TYPED(a), TYPED(b), const void *beta, TYPED(c), hipblasComputeType_t sums) {
    return PRODUCT.mixed(alpha, BATCH(a, 0), BATCH(b, 0), beta, BATCH(c, 0), 1, sums);
}

FUNCTION(GemmBatchedEx, SIZES, TYPED(a), TYPED(b), const void *beta, TYPED(c), int count, hipblasComputeType_t sums) {
    return PRODUCT.mixed(alpha, BATCH(a, 0, true), BATCH(b, 0, true), beta, BATCH(c, 0, true), count, sums);
}

FUNCTION(GemmStridedBatchedEx, SIZES, TYPED(a), int64_t a_gap, TYPED(b), int64_t b_gap, const void *beta, TYPED(c),
         int64_t c_gap, int count, hipblasComputeType_t sums) {
    return PRODUCT.mixed(alpha, BATCH(a, a_gap), BATCH(b, b_gap), beta, BATCH(c, c_gap), count, sums);
}
