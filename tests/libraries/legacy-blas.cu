// This calls each function of cuBLAS's legacy API that gpuport adapts.
#include "common.h"

#include <cublas.h>

void floats() {
    float *a = numbers<float>(1), *b = numbers<float>(2), *c;
    cublasAlloc(64, sizeof(float), (void **)&c), cublasSetVector(64, sizeof(float), on_host(a, 64).data(), 1, c, 1);
    cublasSgemm('t', 'N', 5, 4, 3, 2, a, 3, b, 4, -1, c, 6), show("gemm", cublasGetError(), c);
    cublasSgemv('T', 5, 4, 2, a, 6, b, 1, 1, c, 2), show("gemv", cublasGetError(), c);
    cublasSger(5, 4, 2, a, 1, b, 2, c, 5), show("ger", cublasGetError(), c);
    cublasSaxpy(20, 3, a, 2, c, 3), show("axpy", cublasGetError(), c);
    cublasSscal(9, -2, c, 2), show("scal", cublasGetError(), c);
    cublasScopy(7, a, 1, c, 5), show("copy", cublasGetError(), c);
    cublasSswap(7, b, 3, c, 2), show("swap", cublasGetError(), c);
    printf("%.2f %.2f %.2f", cublasSdot(20, a, 1, b, 2), cublasSnrm2(20, a, 3), cublasSasum(20, a, 3));
    printf(" %d %d\n", cublasIsamax(64, c, 1), cublasIsamin(20, c, 3));
    cublasSgemm('n', 'n', 5, 4, 3, 2, a, 4, b, 4, 1, c, 6), show("a short column", cublasGetError(), c);
    show("the error is read once", cublasGetError(), c), cublasFree(c);
}

void doubles() {
    double *a = numbers<double>(1), *b = numbers<double>(2), *c;
    cublasAlloc(64, sizeof(double), (void **)&c), cublasSetVector(64, sizeof(double), on_host(a, 64).data(), 1, c, 1);
    cublasDgemm('t', 'N', 5, 4, 3, 2, a, 3, b, 4, -1, c, 6), show("gemm", cublasGetError(), c);
    cublasDgemv('T', 5, 4, 2, a, 6, b, 1, 1, c, 2), show("gemv", cublasGetError(), c);
    cublasDger(5, 4, 2, a, 1, b, 2, c, 5), show("ger", cublasGetError(), c);
    cublasDaxpy(20, 3, a, 2, c, 3), show("axpy", cublasGetError(), c);
    cublasDscal(9, -2, c, 2), show("scal", cublasGetError(), c);
    cublasDcopy(7, a, 1, c, 5), show("copy", cublasGetError(), c);
    cublasDswap(7, b, 3, c, 2), show("swap", cublasGetError(), c);
    printf("%.2f %.2f %.2f", cublasDdot(20, a, 1, b, 2), cublasDnrm2(20, a, 3), cublasDasum(20, a, 3));
    printf(" %d %d\n", cublasIdamax(64, c, 1), cublasIdamin(20, c, 3));
    cublasDgemm('n', 'n', 5, 4, 3, 2, a, 4, b, 4, 1, c, 6), show("a short column", cublasGetError(), c);
    show("the error is read once", cublasGetError(), c), cublasFree(c);
}

int main() {
    cudaStream_t stream;
    if (cublasInit() || cudaStreamCreate(&stream) || cublasSetKernelStream(stream)) return 1;
    floats(), doubles();
    return cublasShutdown();
}
