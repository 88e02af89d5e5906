// This calls the common part of cuSOLVER, and prints what is the same for every right factorisation.
#include <cmath>
#include <cstdio>
#include <cusolverDn.h>

constexpr int N = 4;
cusolverDnHandle_t handle;

template <class T> T *room(size_t count) {
    T *all;
    cudaMallocManaged(&all, (count + 1) * sizeof(T));
    return all;
}

// The matrix is positive definite if it has no skew.
template <class T> T *matrix(int skew = 0) {
    T *all = room<T>(N * N);
    for (int i = 0; i < N * N; i++) all[i] = (i % (N + 1) ? 0 : 9 + i) + (i / N + 1) * (i % N + 1) % 5 + skew * (i % N);
    return all;
}

template <class T> void show(const char *name, cusolverStatus_t status, const int *info, const T *all, int step = 1) {
    cudaDeviceSynchronize();
    printf("%s: %d %d", name, status == CUSOLVER_STATUS_SUCCESS, *info);
    for (int i = 0; i < N; i++) printf(" %.3f", std::fabs(double(all[i * step])));
    puts("");
}

int main() {
    cusolverDnParams_t settings;
    if (cusolverDnCreate(&handle) || cusolverDnCreateParams(&settings)) return 1;
    int size, *info = room<int>(1), *pivots = room<int>(N);
    size_t bytes, on_host;
    double *a = matrix<double>(7), *b = matrix<double>(3), *values = room<double>(N);
    cusolverDnDgetrf_bufferSize(handle, N, N, a, N, &size);
    show("getrf", cusolverDnDgetrf(handle, N, N, a, N, room<double>(size), pivots, info), info, pivots);
    show("getrs", cusolverDnDgetrs(handle, CUBLAS_OP_T, N, 1, a, N, pivots, b, N, info), info, b);

    float *c = matrix<float>(), *d = matrix<float>(5), *floats = room<float>(N);
    cusolverDnSpotrf_bufferSize(handle, CUBLAS_FILL_MODE_LOWER, N, c, N, &size);
    show("potrf", cusolverDnSpotrf(handle, CUBLAS_FILL_MODE_LOWER, N, c, N, room<float>(size), size, info), info, c, N + 1);
    show("potrs", cusolverDnSpotrs(handle, CUBLAS_FILL_MODE_LOWER, N, 1, c, N, d, N, info), info, d);

    a = matrix<double>(2);
    cusolverDnDgeqrf_bufferSize(handle, N, N, a, N, &size);
    show("geqrf", cusolverDnDgeqrf(handle, N, N, a, N, values, room<double>(size), size, info), info, a, N + 1);

    // These two go through gpuport's adapters.
    a = matrix<double>();
    auto vectors = CUSOLVER_EIG_MODE_VECTOR;
    cusolverDnXsyevd_bufferSize(handle, settings, vectors, CUBLAS_FILL_MODE_UPPER, N, CUDA_R_64F, a, N, CUDA_R_64F, values, CUDA_R_64F, &bytes, &on_host);
    auto status = cusolverDnXsyevd(handle, settings, vectors, CUBLAS_FILL_MODE_UPPER, N, CUDA_R_64F, a, N, CUDA_R_64F, values, CUDA_R_64F,
                                   room<char>(bytes), bytes, new char[on_host + 1], on_host, info);
    show("eigenvalues", status, info, values), show("an eigenvector", status, info, a + N);

    c = matrix<float>(4);
    float *u = room<float>(N * N), *v = room<float>(N * N);
    cusolverDnXgesvd_bufferSize(handle, settings, 'A', 'A', N, N, CUDA_R_32F, c, N, CUDA_R_32F, floats, CUDA_R_32F, u, N, CUDA_R_32F, v, N,
                                CUDA_R_32F, &bytes, &on_host);
    status = cusolverDnXgesvd(handle, settings, 'A', 'A', N, N, CUDA_R_32F, c, N, CUDA_R_32F, floats, CUDA_R_32F, u, N, CUDA_R_32F, v, N,
                              CUDA_R_32F, room<char>(bytes), bytes, new char[on_host + 1], on_host, info);
    show("singular values", status, info, floats), show("a left vector", status, info, u), show("a right vector", status, info, v, N);
    return cusolverDnDestroyParams(settings) || cusolverDnDestroy(handle);
}
