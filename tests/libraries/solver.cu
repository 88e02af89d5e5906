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

    // Those with an X go through gpuport's adapters.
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

    // A complex matrix is one of pairs of reals.
    auto hermitian = [] {
        auto *all = room<cuDoubleComplex>(N * N);
        for (int i = 0; i < N * N; i++) all[i] = make_cuDoubleComplex((i % (N + 1) ? 0 : 9 + i) + (i / N + 1) * (i % N + 1) % 5, i / N - i % N);
        return all;
    };
    for (auto range : {CUSOLVER_EIG_RANGE_I, CUSOLVER_EIG_RANGE_V}) {
        auto *z = hermitian();
        double low = 12, high = 22;
        int64_t found = 0;
        cusolverDnXsyevdx_bufferSize(handle, settings, vectors, range, CUBLAS_FILL_MODE_LOWER, N, CUDA_C_64F, z, N, &low, &high, 2, 4, &found, CUDA_R_64F, values,
                                     CUDA_C_64F, &bytes, &on_host);
        status = cusolverDnXsyevdx(handle, settings, vectors, range, CUBLAS_FILL_MODE_LOWER, N, CUDA_C_64F, z, N, &low, &high, 2, 4, &found, CUDA_R_64F, values,
                                   CUDA_C_64F, room<char>(bytes), bytes, new char[on_host + 1], on_host, info);
        cudaDeviceSynchronize();
        printf("some eigenvalues: %d %d %.3f %.3f %.3f\n", status == CUSOLVER_STATUS_SUCCESS, int(found), values[0], values[found - 1], cuCabs(z[1]));
    }
    syevjInfo_t sweeps;
    cusolverDnCreateSyevjInfo(&sweeps), cusolverDnXsyevjSetTolerance(sweeps, 1e-12);
    auto *z = hermitian();
    cusolverDnZheevj_bufferSize(handle, vectors, CUBLAS_FILL_MODE_UPPER, N, z, N, values, &size, sweeps);
    show("heevj", cusolverDnZheevj(handle, vectors, CUBLAS_FILL_MODE_UPPER, N, z, N, values, room<cuDoubleComplex>(size), size, info, sweeps), info, values);

    gesvdjInfo_t rotations;
    cusolverDnCreateGesvdjInfo(&rotations), c = matrix<float>(4);
    cusolverDnSgesvdj_bufferSize(handle, vectors, 0, N, N, c, N, floats, u, N, v, N, &size, rotations);
    show("gesvdj", cusolverDnSgesvdj(handle, vectors, 0, N, N, c, N, floats, u, N, v, N, room<float>(size), size, info, rotations), info, v);

    a = matrix<double>(2), b = matrix<double>(1), size = 1 << 16;
    double *work = room<double>(size);
    cusolverDnDgeqrf(handle, N, N, a, N, values, work, size, info);
    cusolverDnDormqr_bufferSize(handle, CUBLAS_SIDE_LEFT, CUBLAS_OP_T, N, N, N, a, N, values, b, N, &size);
    show("ormqr", cusolverDnDormqr(handle, CUBLAS_SIDE_LEFT, CUBLAS_OP_T, N, N, N, a, N, values, b, N, room<double>(size), size, info), info, b);
    cusolverDnDorgqr_bufferSize(handle, N, N, N, a, N, values, &size);
    show("orgqr", cusolverDnDorgqr(handle, N, N, N, a, N, values, room<double>(size), size, info), info, a + N);

    a = matrix<double>(1), b = matrix<double>();
    cusolverDnDsygvd_bufferSize(handle, CUSOLVER_EIG_TYPE_1, vectors, CUBLAS_FILL_MODE_LOWER, N, a, N, b, N, values, &size);
    show("sygvd", cusolverDnDsygvd(handle, CUSOLVER_EIG_TYPE_1, vectors, CUBLAS_FILL_MODE_LOWER, N, a, N, b, N, values, room<double>(size), size, info), info, values);
    return cusolverDnDestroyParams(settings) || cusolverDnDestroy(handle);
}
