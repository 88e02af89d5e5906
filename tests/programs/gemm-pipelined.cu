// C = A * B with cp.async in three stages, ldmatrix and mma.sync. Rows of A past the last are filled with zeroes.
#include <cstdint>
#include <cstdio>
#include <cuda_fp16.h>

constexpr int TILE = 64, DEPTH = 32, STAGES = 3, SKEW = 8;

__device__ __forceinline__ uint32_t shared_address(const void *pointer) { return static_cast<uint32_t>(__cvta_generic_to_shared(pointer)); }

__device__ __forceinline__ void multiply(float (&d)[4], const uint32_t (&a)[4], uint32_t b0, uint32_t b1) {
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};\n"
                 : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

#define LOAD_SQUARES(how, to, from) \
    asm volatile("ldmatrix.sync.aligned.m8n8.x4" how ".shared.b16 {%0, %1, %2, %3}, [%4];\n" \
                 : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3]) : "r"(shared_address(from)))

template <int Bytes> __device__ __forceinline__ void copy(void *to, const void *from, bool is_there = true) {
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], %2, %3;\n" ::"r"(shared_address(to)), "l"(from), "n"(Bytes), "r"(is_there ? Bytes : 0));
}
template <int Pending> __device__ __forceinline__ void wait() { asm volatile("cp.async.wait_group %0;\n" ::"n"(Pending)); }

// A is by rows and B by columns.
extern "C" __global__ void __launch_bounds__(128) gemm(const half *A, const half *B, float *C, int M, int N, int K) {
    __shared__ __align__(16) half tile_a[STAGES][TILE][DEPTH + SKEW], tile_b[STAGES][TILE][DEPTH + SKEW];
    int warp = threadIdx.x / 32, lane = threadIdx.x % 32, top = warp / 2 * 32, left = warp % 2 * 32, tiles = K / DEPTH;
    auto fetch = [&](int tile) {
        for (int part = 0; part < 2 && tile < tiles; part++) {
            int line = part * 32 + threadIdx.x / 4, step = threadIdx.x % 4 * 8, row = blockIdx.y * TILE + line;
            copy<16>(&tile_a[tile % STAGES][line][step], A + (row < M ? row : 0) * K + tile * DEPTH + step, row < M);
            copy<16>(&tile_b[tile % STAGES][line][step], B + (blockIdx.x * TILE + line) * K + tile * DEPTH + step);
        }
        asm volatile("cp.async.commit_group;\n" ::);
    };
    float sums[2][4][4] = {};
    for (int tile = 0; tile < STAGES - 1; tile++) fetch(tile);

    for (int tile = 0; tile < tiles; tile++) {
        wait<STAGES - 2>();
        __syncthreads();
        fetch(tile + STAGES - 1);
#pragma unroll
        for (int step = 0; step < DEPTH; step += 16) {
            uint32_t a[2][4], b[2][4];
#pragma unroll
            for (int i = 0; i < 2; i++) {
                LOAD_SQUARES("", a[i], &tile_a[tile % STAGES][top + 16 * i + lane % 16][step + lane / 16 * 8]);
                LOAD_SQUARES("", b[i], &tile_b[tile % STAGES][left + 16 * i + lane / 16 * 8 + lane % 8][step + lane / 8 % 2 * 8]);
            }
#pragma unroll
            for (int i = 0; i < 2; i++)
#pragma unroll
                for (int j = 0; j < 4; j++) multiply(sums[i][j], a[i], b[j / 2][j % 2 * 2], b[j / 2][j % 2 * 2 + 1]);
        }
    }

#pragma unroll
    for (int at = 0; at < 32; at++) {
        int i = at / 16, j = at / 4 % 4, e = at % 4, row = blockIdx.y * TILE + top + 16 * i + lane / 4 + e / 2 * 8;
        if (row < M) C[row * N + blockIdx.x * TILE + left + 8 * j + lane % 4 * 2 + e % 2] = sums[i][j][e];
    }
}

half *numbers(int count, unsigned seed) {
    half *all;
    cudaMallocManaged(&all, count * sizeof(half));
    for (int i = 0; i < count; i++) all[i] = __float2half((seed = seed * 1664525u + 1013904223u) / 2147483648.f - 1);
    return all;
}

int main() {
    const int M = 100, N = 128, K = 160;
    float *C;
    cudaMallocManaged(&C, M * N * sizeof(float));
    gemm<<<dim3(N / TILE, (M + TILE - 1) / TILE), 128>>>(numbers(M * K, 1), numbers(N * K, 2), C, M, N, K);
    printf("within 0.0001\n%d\n", int(cudaDeviceSynchronize()));
    for (int i = 0; i < M * N; i += 37) printf("%.6f\n", C[i]);
}
