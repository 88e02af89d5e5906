// NVIDIA's 8-bit floats, in kernels and on the host, and the forms of ldmatrix and its kin. A NaN counts as one value.
#include <cstdio>
#include <cstring>
#include <cuda_fp8.h>

struct Digest {
    unsigned value = 0;
    __host__ __device__ void operator+=(unsigned word) { value = (value ^ value >> 15) * 0x9e3779b1u + word; }
    __host__ __device__ void operator+=(float number) {
        unsigned word = 1;
        if (number == number) memcpy(&word, &number, 4);
        *this += word;
    }
};

template <class One, class Two, class Four> __host__ __device__ unsigned convert(__nv_fp8_interpretation_t format) {
    Digest all;
    for (unsigned code = 0; code < 256; code++) {
        One one;
        one.__x = code;
        all += float(one), all += __half2float(__half(one)), all += __bfloat162float(__nv_bfloat16(one));
        all += unsigned(int(one)), all += unsigned((unsigned char)one), all += unsigned(short(one)), all += unsigned(bool(one));
        // Each number, the ties above it, and what lies just beside those.
        for (float factor : {1.f, 1.0624f, 1.0625f, 1.0626f, 1.125f, 1.1875f, 1.5f, 0.5f, 0.7f, 300.f}) {
            float x = float(one) * factor;
            all += float(One(x)), all += float(One(x * 1.0000000001)), all += float(One(__float2half(x))), all += float(One(__float2bfloat16(x)));
            all += __half2float(__nv_cvt_fp8_to_halfraw(__nv_cvt_float_to_fp8(x, __NV_NOSAT, format), format));
            float2 two = float2(Two(make_float2(x, -3 * x)));
            float4 four = float4(Four(make_float4(1, x, x / 3, 2)));
            all += two.x, all += two.y, all += four.y, all += four.z, all += __high2float(__half2(Two(__floats2half2_rn(1, x))));
        }
        all += float(One(int(code * code) - 500));
    }
    return all.value;
}

__host__ __device__ void print_conversions() {
    printf("%08x %08x\n", convert<__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3>(__NV_E4M3),
           convert<__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2>(__NV_E5M2));
}

__global__ void in_kernel() { print_conversions(); }

#define NARROW(type) \
    asm("{ .reg .b16 two; cvt.rn.satfinite." type "x2.f32 two, %1, %2; cvt.rn.f16x2." type "x2 %0, two; }" : "=r"(r[0]) : "f"(x), "f"(-x / 50)); \
    asm("{ .reg .b16 two; cvt.rn.satfinite." type "x2.f16x2 two, %1; cvt.u32.u16 %0, two; }" : "=r"(r[1]) : "r"(r[0] + 0x410041));
#define SQUARES(form, list) \
    asm volatile("ldmatrix.sync.aligned.m8n8" form ".shared.b16 " list ", [%4 + 16];" : "+r"(r[0]), "+r"(r[1]), "+r"(r[2]), "+r"(r[3]) : "r"(at) : "memory"); \
    for (unsigned &word : r) own += word, word = word * 3 + t; \
    __syncwarp(); \
    asm volatile("stmatrix.sync.aligned.m8n8" form ".b16 [%4], " list ";" ::"r"(r[0]), "r"(r[1]), "r"(r[2]), "r"(r[3]), "l"(rows[t / 32][t * 5 % 32]) : "memory"); \
    __syncwarp();

__global__ void in_ptx(unsigned *out) {
    __shared__ __align__(16) unsigned rows[3][33][4];
    unsigned t = threadIdx.x, r[4] = {}, at = __cvta_generic_to_shared(rows[t / 32][t % 32 ^ 9]);
    for (int i = 0; i < 4; i++) rows[t / 32][t % 32][i] = t * 0x10203 + i, rows[t / 32][32][i] = i;
    __syncwarp();
    Digest own;
    float x = t * t * 0.07f + 0.01f;
    NARROW("e4m3") own += r[0], own += r[1];
    NARROW("e5m2") own += r[0], own += r[1];
    asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(r[2]) : "f"(2048 + t * 0.5f));
    asm("cvt.rn.tf32.f32 %0, %1;" : "=r"(r[3]) : "f"(2048 + t * 0.5f));
    own += r[2] >> 13, own += r[3] >> 13, r[2] = r[3] = 0;
    SQUARES(".x1", "{%0}") SQUARES(".x2", "{%0, %1}") SQUARES(".x4", "{%0, %1, %2, %3}")
    SQUARES(".x1.trans", "{%0}") SQUARES(".x2.trans", "{%0, %1}") SQUARES(".x4.trans", "{%0, %1, %2, %3}")
    asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(r[0]) : "r"(rows[t / 32][t % 32][1]));
    own += r[0];
    atomicAdd(out, own.value * (2 * t + 1));
}

int main() {
    unsigned *out;
    cudaMallocManaged(&out, sizeof *out);
    *out = 0;
    in_kernel<<<1, 1>>>();
    in_ptx<<<1, 96>>>(out);
    if (cudaDeviceSynchronize()) return 1;
    print_conversions();
    printf("%08x\n", *out);
}
