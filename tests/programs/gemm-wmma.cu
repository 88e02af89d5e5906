// C = alpha * A * B + beta * C with wmma. Each of a block's four warps has four fragments of its tile.
#include <cstdio>
#include <mma.h>

using namespace nvcuda;

constexpr int TILE = 64, DEPTH = 32, SKEW = 8;

// A is by rows and B by columns.
extern "C" __global__ void __launch_bounds__(128) gemm(const half *A, const half *B, float *C, int N, int K, float alpha, float beta) {
    __shared__ __align__(32) half tile_a[TILE][DEPTH + SKEW], tile_b[TILE][DEPTH + SKEW];
    int warp = threadIdx.x / 32, top = warp / 2 * 32, left = warp % 2 * 32;
    A += blockIdx.y * TILE * K, B += blockIdx.x * TILE * K, C += (blockIdx.y * TILE + top) * N + blockIdx.x * TILE + left;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[2][2], old;
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 2; j++) wmma::fill_fragment(sums[i][j], 0);

    for (int k = 0; k < K; k += DEPTH) {
        for (int part = 0; part < 2; part++) {
            int line = part * 32 + threadIdx.x / 4, step = threadIdx.x % 4 * 8;
            *(int4 *)&tile_a[line][step] = *(const int4 *)&A[line * K + k + step];
            *(int4 *)&tile_b[line][step] = *(const int4 *)&B[line * K + k + step];
        }
        __syncthreads();
#pragma unroll
        for (int step = 0; step < DEPTH; step += 16) {
            wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a[2];
            wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> b[2];
#pragma unroll
            for (int i = 0; i < 2; i++) {
                wmma::load_matrix_sync(a[i], &tile_a[top + 16 * i][step], DEPTH + SKEW);
                wmma::load_matrix_sync(b[i], &tile_b[left + 16 * i][step], DEPTH + SKEW);
            }
#pragma unroll
            for (int i = 0; i < 2; i++)
#pragma unroll
                for (int j = 0; j < 2; j++) wmma::mma_sync(sums[i][j], a[i], b[j], sums[i][j]);
        }
        __syncthreads();
    }

#pragma unroll
    for (int i = 0; i < 2; i++)
#pragma unroll
        for (int j = 0; j < 2; j++) {
            wmma::load_matrix_sync(old, C + 16 * (i * N + j), N, wmma::mem_row_major);
            for (int e = 0; e < old.num_elements; e++) old.x[e] = alpha * sums[i][j].x[e] + beta * old.x[e];
            wmma::store_matrix_sync(C + 16 * (i * N + j), old, N, wmma::mem_row_major);
        }
}

half *numbers(int count, unsigned seed) {
    half *all;
    cudaMallocManaged(&all, count * sizeof(half));
    for (int i = 0; i < count; i++) all[i] = __float2half((seed = seed * 1664525u + 1013904223u) / 2147483648.f - 1);
    return all;
}

int main() {
    const int M = 128, N = 192, K = 96;
    float *C;
    cudaMallocManaged(&C, M * N * sizeof(float));
    for (int i = 0; i < M * N; i++) C[i] = i % 11;
    gemm<<<dim3(N / TILE, M / TILE), 128>>>(numbers(M * K, 1), numbers(N * K, 2), C, N, K, 1.5f, -0.5f);
    printf("within 0.0001\n%d\n", int(cudaDeviceSynchronize()));
    for (int i = 0; i < M * N; i += 61) printf("%.6f\n", C[i]);
}
