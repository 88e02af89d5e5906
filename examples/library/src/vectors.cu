#include "vectors.h"
#include <cublas_v2.h>

extern __device__ float factor();

__global__ void scale(float *values) { values[threadIdx.x] *= factor(); }

float double_and_measure(float *values, int n, cudaStream_t stream) {
    scale<<<1, n, 0, stream>>>(values);
    cublasHandle_t handle;
    float length = 0;
    cublasCreate(&handle);
    cublasSetStream(handle, stream);
    cublasSnrm2(handle, n, values, 1, &length);
    cublasDestroy(handle);
    return length;
}
