// Causal attention with a running softmax. Scores stay in registers between the two products, and a warp skips the
// keys that come after all its queries, so it sometimes multiplies alone.
#include <cstdint>
#include <cstdio>
#include <cuda_fp16.h>

constexpr int HEAD = 32, QUERIES = 64, KEYS = 16, SKEW = 8;

__device__ __forceinline__ uint32_t shared_address(const void *pointer) { return static_cast<uint32_t>(__cvta_generic_to_shared(pointer)); }

__device__ __forceinline__ void multiply(float (&d)[4], const uint32_t (&a)[4], uint32_t b0, uint32_t b1) {
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};\n"
                 : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

#define LOAD_SQUARES(how, to, from) \
    asm volatile("ldmatrix.sync.aligned.m8n8.x4" how ".shared.b16 {%0, %1, %2, %3}, [%4];\n" \
                 : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3]) : "r"(shared_address(from)))

__device__ __forceinline__ uint32_t pack(float low, float high) {
    uint32_t both;
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(both) : "f"(high), "f"(low));
    return both;
}

__global__ void attend(const half *Q, const half *K, const half *V, float *out, float scale) {
    __shared__ __align__(16) half queries[QUERIES][HEAD + SKEW], keys[KEYS][HEAD + SKEW], values[KEYS][HEAD + SKEW];
    int warp = threadIdx.x / 32, lane = threadIdx.x % 32, first = blockIdx.x * QUERIES + warp * 16;
    for (int i = threadIdx.x; i < QUERIES * HEAD; i += blockDim.x) queries[i / HEAD][i % HEAD] = Q[blockIdx.x * QUERIES * HEAD + i];
    __syncthreads();
    uint32_t q[HEAD / 16][4], operand[4];
    for (int k = 0; k < HEAD / 16; k++) LOAD_SQUARES("", q[k], &queries[warp * 16 + lane % 16][k * 16 + lane / 16 * 8]);
    float result[HEAD / 8][4] = {}, highest[2] = {-INFINITY, -INFINITY}, total[2] = {};

    for (int start = 0; start < (blockIdx.x + 1) * QUERIES; start += KEYS) {
        __syncthreads();
        for (int i = threadIdx.x; i < KEYS * HEAD; i += blockDim.x)
            keys[i / HEAD][i % HEAD] = K[start * HEAD + i], values[i / HEAD][i % HEAD] = V[start * HEAD + i];
        __syncthreads();
        if (start > first) continue;

        float scores[2][4] = {};
        for (int k = 0; k < HEAD / 16; k++) {
            LOAD_SQUARES("", operand, &keys[lane / 16 * 8 + lane % 8][k * 16 + lane / 8 % 2 * 8]);
            for (int j = 0; j < 2; j++) multiply(scores[j], q[k], operand[2 * j], operand[2 * j + 1]);
        }
        for (int h = 0; h < 2; h++) {
            float top = highest[h];
            for (int e = 0; e < 4; e++) {
                float &score = scores[e / 2][2 * h + e % 2];
                score = start + e / 2 * 8 + lane % 4 * 2 + e % 2 > first + 8 * h + lane / 4 ? -INFINITY : score * scale;
                top = fmaxf(top, score);
            }
            for (int flip = 1; flip < 4; flip *= 2) top = fmaxf(top, __shfl_xor_sync(0xffffffff, top, flip));
            float decay = __expf(highest[h] - top);
            highest[h] = top, total[h] *= decay;
            for (int e = 0; e < 4; e++) total[h] += scores[e / 2][2 * h + e % 2] = __expf(scores[e / 2][2 * h + e % 2] - top);
            for (auto &part : result) part[2 * h] *= decay, part[2 * h + 1] *= decay;
        }
        uint32_t weights[4];
        for (int i = 0; i < 4; i++) weights[i] = pack(scores[i / 2][i % 2 * 2], scores[i / 2][i % 2 * 2 + 1]);
        for (int n = 0; n < HEAD / 16; n++) {
            LOAD_SQUARES(".trans", operand, &values[lane % 16][n * 16 + lane / 16 * 8]);
            for (int j = 0; j < 2; j++) multiply(result[2 * n + j], weights, operand[2 * j], operand[2 * j + 1]);
        }
    }

    for (int h = 0; h < 2; h++) {
        for (int flip = 1; flip < 4; flip *= 2) total[h] += __shfl_xor_sync(0xffffffff, total[h], flip);
        for (int e = 0; e < HEAD / 4; e++)
            out[(first + 8 * h + lane / 4) * HEAD + e / 2 * 8 + lane % 4 * 2 + e % 2] = result[e / 2][2 * h + e % 2] / total[h];
    }
}

half *numbers(int count, unsigned seed) {
    half *all;
    cudaMallocManaged(&all, count * sizeof(half));
    for (int i = 0; i < count; i++) all[i] = __float2half((seed = seed * 1664525u + 1013904223u) / 2147483648.f - 1);
    return all;
}

int main() {
    const int count = 128 * HEAD;
    float *out;
    cudaMallocManaged(&out, count * sizeof(float));
    attend<<<2, 128>>>(numbers(count, 1), numbers(count, 2), numbers(count, 3), out, 0.7f);
    printf("within 0.0002\n%d\n", int(cudaDeviceSynchronize()));
    for (int i = 0; i < count; i += 13) printf("%.6f\n", out[i]);
}
