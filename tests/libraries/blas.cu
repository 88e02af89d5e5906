// This calls the common part of cuBLAS.
#include "common.h"

#include <cublas_v2.h>
#include <cuda_fp16.h>

constexpr int M = 5, N = 4, K = 3, ROOM = 64;
cublasHandle_t handle;

__global__ void square(float *all) { all[threadIdx.x] *= all[threadIdx.x]; }

void reals() {
    float *a = numbers<float>(1), *b = numbers<float>(2), *c = numbers<float>(3), two = 2, one = 1, result;
    int place;
    square<<<1, ROOM>>>(c);
    show("axpy", cublasSaxpy(handle, 20, &two, a, 2, c, 3), c);
    show("scal", cublasSscal(handle, 9, &two, c, 2), c);
    show("copy", cublasScopy(handle, 7, a, 1, c, 5), c);
    show("swap", cublasSswap(handle, 7, b, 3, c, 2), c);
    show("gemv", cublasSgemv(handle, CUBLAS_OP_T, M, N, &two, a, M + 1, b, 1, &one, c, 2), c);
    show("ger", cublasSger(handle, M, N, &two, a, 1, b, 2, c, M), c);
    show("gemm", cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_T, M, N, K, &two, a, M, b, N + 1, &one, c, M + 2), c);
    show("a short column", cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, M, N, K, &two, a, M - 1, b, K, &one, c, M), c);
    show("strided", cublasSgemmStridedBatched(handle, CUBLAS_OP_T, CUBLAS_OP_N, M, N, K, &one, a, K, 15, b, K, 12, &two, c, M, 20, 3), c);
    show("trsm", cublasStrsm(handle, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_N, CUBLAS_DIAG_UNIT, K, N, &two, a, M, c, M), c);
    float *own[] = {a, a + 20, b, b + 20, c, c + 30}, **lists;
    cudaMalloc(&lists, sizeof own);
    cudaMemcpy(lists, own, sizeof own, cudaMemcpyHostToDevice);
    show("batched", cublasSgemmBatched(handle, CUBLAS_OP_N, CUBLAS_OP_N, M, N, K, &one, lists, M, lists + 2, K, &one, lists + 4, M, 2), c);
    cublasSdot(handle, 20, a, 1, b, 2, &result), printf("dot: %.2f\n", result);
    cublasSnrm2(handle, 20, a, 3, &result), printf("nrm2: %.2f\n", result);
    cublasSasum(handle, 20, a, 3, &result), printf("asum: %.2f\n", result);
    cublasIsamax(handle, ROOM, c, 1, &place), printf("amax: %d\n", place);
    cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
    show("on the device", cublasSdot(handle, 20, a, 1, b, 2, c + 7), c);
    cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST);
}

void complexes() {
    double *a = numbers<double>(4), *b = numbers<double>(5), *c = numbers<double>(6);
    auto *x = (cuDoubleComplex *)a, *y = (cuDoubleComplex *)b, *z = (cuDoubleComplex *)c;
    cuDoubleComplex factor = make_cuDoubleComplex(1, -2), result;
    show("zgemm", cublasZgemm(handle, CUBLAS_OP_C, CUBLAS_OP_N, M, N, K, &factor, x, K, y, K, &factor, z, M), c);
    show("zgerc", cublasZgerc(handle, M, N, &factor, x, 1, y, 1, z, M), c);
    cublasZdotc(handle, 9, x, 1, y, 2, &result), printf("zdotc: %.2f %.2f\n", result.x, result.y);
    cublasZdotu(handle, 9, x, 1, y, 2, &result), printf("zdotu: %.2f %.2f\n", result.x, result.y);
}

void halves() {
    half *a = numbers<half>(7), *b = numbers<half>(8), *c = numbers<half>(9);
    float *wide = numbers<float>(10), two = 2, one = 1;
    show("halves", cublasGemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, M, N, K, &two, a, CUDA_R_16F, K, b, CUDA_R_16F, K + 1, &one, c, CUDA_R_16F, M,
                                CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT), c);
    show("into floats", cublasGemmStridedBatchedEx(handle, CUBLAS_OP_N, CUBLAS_OP_T, M, N, K, &one, a, CUDA_R_16F, M, 16, b, CUDA_R_16F, N, 12, &two,
                                                   wide, CUDA_R_32F, M, 20, 2, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT), wide);
}

void others() {
    double *a = numbers<double>(11), *b = numbers<double>(12), *c = numbers<double>(13), two = 2, one = 1, zero = 0, result;
    double own[8];
    show("set", cublasSetVector(8, sizeof *a, on_host(a, 16).data(), 2, c, 3), c);
    cublasGetMatrix(2, 4, sizeof *c, c, 3, own, 2), printf("get: %.0f %.0f\n", own[3], own[6]);
    show("geam", cublasDgeam(handle, CUBLAS_OP_T, CUBLAS_OP_N, M, N, &two, a, N, &one, b, M, c, M), c);
    show("transposed", cublasDgeam(handle, CUBLAS_OP_T, CUBLAS_OP_N, M, N, &one, a, N, &zero, nullptr, M, c, M), c);
    show("dgmm", cublasDdgmm(handle, CUBLAS_SIDE_RIGHT, M, N, a, M, b, 2, c, M), c);
    show("syrk", cublasDsyrk(handle, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_T, N, K, &two, a, K, &one, c, M), c);
    show("symm", cublasDsymm(handle, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_UPPER, M, N, &one, a, M, b, M, &one, c, M), c);
    show("symv", cublasDsymv(handle, CUBLAS_FILL_MODE_LOWER, M, &two, a, M, b, 1, &one, c, 2), c);
    show("trmv", cublasDtrmv(handle, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_T, CUBLAS_DIAG_NON_UNIT, K, a, M, c, 1), c);
    show("trsv", cublasDtrsv(handle, CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_N, CUBLAS_DIAG_UNIT, K, a, M, c, 1), c);
    show("rot", cublasDrot(handle, 9, b, 1, c, 2, &two, &one), c);
    show("gemv batch", cublasDgemvStridedBatched(handle, CUBLAS_OP_N, M, N, &one, a, M, 20, b, 1, 7, &two, c, 1, 9, 3), c);
    int64_t place;
    cublasIdamin_64(handle, 9, c, 2, &place), cublasDnrm2_64(handle, 20, a, 3, &result), printf("wide: %d %.2f\n", int(place), result);
    double *square = on_device<double>({0, 2, 1, 1, 0, 1, 1, 0, 0}), **list = on_device<double *>({square, c});
    int *pivots = room<int>(K), *info = room<int>(1);
    show("getrf", cublasDgetrfBatched(handle, K, list, K, pivots, info, 1), pivots, K);
    show("getri", cublasDgetriBatched(handle, K, list, K, pivots, list + 1, K, info, 1), c, K * K);
}

// These go through gpuport's adapters.
void adapted() {
    half *a = numbers<half>(14), *b = numbers<half>(15), *c = numbers<half>(16), small_two = 2.f;
    float *wide = numbers<float>(17), two = 2, one = 1;
    show("SgemmEx", cublasSgemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_T, M, N, K, &two, a, CUDA_R_16F, M, b, CUDA_R_16F, N, &one, wide, CUDA_R_32F, M), wide);
    cuComplex factor = make_cuComplex(1, -2);
    float *x = numbers<float>(18), *y = numbers<float>(19);
    show("CgemmEx", cublasCgemmEx(handle, CUBLAS_OP_C, CUBLAS_OP_N, M, N, K, &factor, x, CUDA_C_32F, K, y, CUDA_C_32F, K, &factor, wide, CUDA_C_32F, M), wide);
    cudaDataType sums = CUDA_R_16F;
    show("a data type for the sums", cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, M, N, K, &small_two, a, CUDA_R_16F, M, b, CUDA_R_16F, K, &small_two, c,
                                                  CUDA_R_16F, M, sums, CUBLAS_GEMM_DEFAULT_TENSOR_OP), c);
    show("Hgemm", cublasHgemm(handle, CUBLAS_OP_T, CUBLAS_OP_N, M, N, K, &small_two, a, K, b, K, &small_two, c, M), c);
    show("fast", cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, M, N, K, &two, x, CUDA_R_32F, M, y, CUDA_R_32F, K, &one, wide, CUDA_R_32F, M,
                              CUBLAS_COMPUTE_32F_FAST_TF32, CUBLAS_GEMM_DEFAULT), wide);
    int *whole = numbers<int>(20), three = 3, version = 0;
    show("bytes", cublasGemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, 4, 4, 8, &three, numbers<signed char>(21), CUDA_R_8I, 8, numbers<signed char>(22), CUDA_R_8I, 8,
                               &three, whole, CUDA_R_32I, 4, CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT), whole);
    cublasGetVersion(handle, &version), printf("version: %d\n", version >= 120000);
}

int main() {
    if (cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS) return 1;
    reals(), complexes(), halves(), others(), adapted();
    return cublasDestroy(handle) != CUBLAS_STATUS_SUCCESS;
}
