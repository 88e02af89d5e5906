// This calls the common part of cuBLAS. The numbers are small and whole, so every order of summing gives the same.
#include <cstdio>
#include <cublas_v2.h>
#include <cuda_fp16.h>
#include <vector>

constexpr int M = 5, N = 4, K = 3, ROOM = 64;
cublasHandle_t handle;

__global__ void square(float *all) { all[threadIdx.x] *= all[threadIdx.x]; }

// A complex array is one of pairs of its real type.
template <class R> R *numbers(unsigned seed) {
    std::vector<R> own;
    while (own.size() < ROOM) own.push_back(R(float(int((seed = seed * 1664525 + 1013904223) >> 24) % 7 - 3)));
    R *all;
    cudaMalloc(&all, ROOM * sizeof(R));
    cublasSetVector(ROOM, sizeof(R), own.data(), 1, all, 1);
    return all;
}

template <class R> void show(const char *name, cublasStatus_t status, const R *all) {
    std::vector<R> own(ROOM);
    cublasGetMatrix(8, 8, sizeof(R), all, 8, own.data(), 8);
    double sum = 0;
    for (int i = 0; i < ROOM; i++) sum += float(own[i]) * (i + 1.0);
    printf("%s: %s, %.2f\n", name, status == CUBLAS_STATUS_SUCCESS ? "done" : status == CUBLAS_STATUS_INVALID_VALUE ? "refused" : "failed", sum);
}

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

int main() {
    if (cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS) return 1;
    reals(), complexes(), halves();
    return cublasDestroy(handle) != CUBLAS_STATUS_SUCCESS;
}
