// This calls cuBLASLt, with the descriptors and attributes that gpuport adapts.
#include "common.h"

#include <cublasLt.h>

constexpr int M = 8, N = 4, K = 4;

int main() {
    cublasLtHandle_t handle;
    if (cublasLtCreate(&handle)) return 1;
    float *a = numbers<float>(1), *b = numbers<float>(2), *c = numbers<float>(3), *bias = numbers<float>(4), *d = room<float>(64), two = 2, one = 1;
    cublasLtMatmulDescOpaque_t product;
    cublasLtMatrixLayoutOpaque_t left, right, sums, by_rows;
    cublasLtMatmulPreferenceOpaque_t preference;
    cublasLtMatmulDescInit(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F), cublasLtMatmulPreferenceInit(&preference);
    cublasLtMatrixLayoutInit(&left, CUDA_R_32F, K, M, K), cublasLtMatrixLayoutInit(&right, CUDA_R_32F, K, N, K);
    cublasLtMatrixLayoutInit(&sums, CUDA_R_32F, M, N, M), cublasLtMatrixLayoutInit(&by_rows, CUDA_R_32F, M, N, N);
    cublasOperation_t turned = CUBLAS_OP_T;
    cudaDataType factors = CUDA_R_32F;
    signed char is_fast = 0;
    cublasLtMatmulDescSetAttribute(&product, CUBLASLT_MATMUL_DESC_TRANSA, &turned, sizeof turned);
    printf("attributes: %d", cublasLtMatmulDescSetAttribute(&product, CUBLASLT_MATMUL_DESC_SCALE_TYPE, &factors, sizeof factors));
    printf(" %d\n", cublasLtMatmulDescSetAttribute(&product, CUBLASLT_MATMUL_DESC_FAST_ACCUM, &is_fast, sizeof is_fast));
    auto multiply = [&](const char *name, cublasLtEpilogue_t epilogue) {
        cublasLtMatmulHeuristicResult_t found;
        int count = 0;
        cublasLtMatmulDescSetAttribute(&product, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue, sizeof epilogue);
        cublasLtMatmulAlgoGetHeuristic(handle, &product, &left, &right, &sums, &sums, &preference, 1, &found, &count);
        show(name, cublasLtMatmul(handle, &product, &two, a, &left, b, &right, &one, c, &sums, d, &sums, count ? &found.algo : nullptr, nullptr, 0, 0), d);
    };
    multiply("plain", CUBLASLT_EPILOGUE_DEFAULT);
    cublasLtMatmulDescSetAttribute(&product, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &bias, sizeof bias);
    multiply("bias", CUBLASLT_EPILOGUE_BIAS), multiply("ReLU", CUBLASLT_EPILOGUE_RELU_BIAS), multiply("GELU", CUBLASLT_EPILOGUE_GELU_BIAS);
    int count = 2;
    for (auto [layout, gap] : {std::pair<cublasLtMatrixLayout_t, int64_t>(&left, M * K), {&right, K * N}, {&sums, M * N}}) {
        cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &count, sizeof count);
        cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &gap, sizeof gap);
    }
    cublasLtMatmulDescInit(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F);
    cublasLtMatmulDescSetAttribute(&product, CUBLASLT_MATMUL_DESC_TRANSA, &turned, sizeof turned);
    multiply("a batch", CUBLASLT_EPILOGUE_DEFAULT);

    cublasLtMatrixTransformDescOpaque_t transform;
    cublasLtOrder_t order = CUBLASLT_ORDER_ROW;
    cublasLtMatrixTransformDescInit(&transform, CUDA_R_32F), cublasLtMatrixLayoutInit(&sums, CUDA_R_32F, M, N, M);
    cublasLtMatrixLayoutSetAttribute(&by_rows, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order);
    show("by rows", cublasLtMatrixTransform(handle, &transform, &two, a, &sums, &one, b, &sums, d, &by_rows, 0), d);
    return cublasLtDestroy(handle);
}
