// The loop of tests/programs/gemm-wmma.cu as one would write it for AMD's matrix cores, for matrix_benchmark.py.
#include <hip/hip_runtime.h>

using Halves = _Float16 __attribute__((ext_vector_type(4)));
using Floats = float __attribute__((ext_vector_type(4)));
constexpr int TILE = 64, DEPTH = 32, SKEW = 8;

// Each of a block's two wavefronts has eight squares of its tile. A lane reads its part of two instructions at once.
extern "C" __global__ void __launch_bounds__(128) gemm(const _Float16 *A, const _Float16 *B, float *C, int N, int K) {
    __shared__ __align__(32) _Float16 tile_a[TILE][DEPTH + SKEW], tile_b[TILE][DEPTH + SKEW];
    int top = threadIdx.x / 64 * 32, own = threadIdx.x % 16, quarter = threadIdx.x % 64 / 16;
    A += blockIdx.y * TILE * K, B += blockIdx.x * TILE * K, C += (blockIdx.y * TILE + top) * N + blockIdx.x * TILE;
    Floats sums[2][4] = {};
    for (int k = 0; k < K; k += DEPTH) {
        for (int part = 0; part < 2; part++) {
            int line = part * 32 + threadIdx.x / 4, step = threadIdx.x % 4 * 8;
            *(int4 *)&tile_a[line][step] = *(const int4 *)&A[line * K + k + step];
            *(int4 *)&tile_b[line][step] = *(const int4 *)&B[line * K + k + step];
        }
        __syncthreads();
#pragma unroll
        for (int at = 0; at < 16; at++) {
            int half = at / 8, i = at / 4 % 2, j = at % 4;
            Halves a = ((Halves *)&tile_a[top + 16 * i + own][8 * quarter])[half];
            Halves b = ((Halves *)&tile_b[16 * j + own][8 * quarter])[half];
            sums[i][j] = __builtin_amdgcn_mfma_f32_16x16x16f16(a, b, sums[i][j], 0, 0, 0);
        }
        __syncthreads();
    }
#pragma unroll
    for (int at = 0; at < 32; at++)
        C[(at / 16 * 16 + 4 * quarter + at % 4) * N + at / 4 % 4 * 16 + own] = sums[at / 16][at / 4 % 4][at % 4];
}
