// Every dense shape and type of mma.sync, on small whole numbers, whose sums are exact in any order.
//
// Two warps of a wavefront run each together, and the third runs alone. The last number is of that one.
#include <cstdio>
#include <cuda_fp16.h>

__device__ unsigned scramble(unsigned x) {
    x = (x + 0x7f4a7c15u) * 0x9e3779b1u;
    x = (x ^ x >> 15) * 0x85ebca6bu;
    return x ^ x >> 13;
}

// Each makes a register of its type.
namespace make {
__device__ float f32(unsigned r) { return int(r % 7) - 3; }
__device__ double f64(unsigned r) { return int(r % 2001) - 1000; }
__device__ unsigned tf32(unsigned r) { return __float_as_uint(f32(r)) | (r % 7 == 3 ? 0 : r >> 19); }
__device__ unsigned f16(unsigned r) { return __half_as_ushort(__float2half(f32(r))) | __half_as_ushort(__float2half(f32(r >> 8))) << 16; }
__device__ unsigned bf16(unsigned r) { return __float_as_uint(f32(r)) >> 16 | __float_as_uint(f32(r >> 8)); }
__device__ unsigned e4m3(unsigned r) { return (r & 0x84848484) | 0x40404040; }
__device__ unsigned e5m2(unsigned r) { return (r & 0x82828282) | 0x3c3c3c3c; }
__device__ unsigned s32(unsigned r) { return r % 3 ? r : 0x7ffffff0 + r % 32; }
__device__ unsigned s8(unsigned r) { return r; }
__device__ unsigned u8(unsigned r) { return r; }
__device__ unsigned s4(unsigned r) { return r; }
__device__ unsigned u4(unsigned r) { return r; }
__device__ unsigned b1(unsigned r) { return r; }
} // namespace make

__device__ unsigned digests[2];

// A sum that is zero may have either sign.
__device__ unsigned plain(double value, const char *) { return (long long)value; }
__device__ unsigned plain(unsigned word, const char *type) {
    return *type == 'f' ? word & ((word & 0x7fff ? 0xffff : 0) | (word & 0x7fff0000 ? 0xffff0000 : 0)) : word;
}

#define RUN(title, D, A, B, C, ...) \
    { \
        decltype(make::A(0)) left[8], right[4]; \
        decltype(make::C(0)) before[8]; \
        decltype(make::D(0)) out[8] = {}; \
        for (int i = 0; i < 8; i++) left[i] = make::A(scramble(seed + i)), before[i] = make::C(scramble(seed + 8 + i)); \
        for (int i = 0; i < 4; i++) right[i] = make::B(scramble(seed + 16 + i)); \
        __VA_ARGS__; \
        for (int i = 0; i < 8; i++) atomicAdd(digests + threadIdx.x / 64, scramble(plain(out[i], #D) + scramble(seed + i))); \
        __syncthreads(); \
        if (!threadIdx.x) printf("%s %08x %08x\n", title, atomicExch(digests, 0), atomicExch(digests + 1, 0)); \
        __syncthreads(); \
    }

#define MMA_4F_2_1_4F(form, D, A, B, C, last) \
    RUN(form "." #D "." #A "." #B "." #C last, D, A, B, C, \
        asm("mma.sync.aligned." form "." #D "." #A "." #B "." #C last " {%0,%1,%2,%3}, {%4,%5}, {%6}, {%7,%8,%9,%10};" \
            : "=f"(out[0]), "=f"(out[1]), "=f"(out[2]), "=f"(out[3]) \
            : "r"(left[0]), "r"(left[1]), "r"(right[0]), \
              "f"(before[0]), "f"(before[1]), "f"(before[2]), "f"(before[3])))
#define MMA_2R_2_1_2R(form, D, A, B, C, last) \
    RUN(form "." #D "." #A "." #B "." #C last, D, A, B, C, \
        asm("mma.sync.aligned." form "." #D "." #A "." #B "." #C last " {%0,%1}, {%2,%3}, {%4}, {%5,%6};" \
            : "=r"(out[0]), "=r"(out[1]) \
            : "r"(left[0]), "r"(left[1]), "r"(right[0]), \
              "r"(before[0]), "r"(before[1])))
#define MMA_4F_4_2_4F(form, D, A, B, C, last) \
    RUN(form "." #D "." #A "." #B "." #C last, D, A, B, C, \
        asm("mma.sync.aligned." form "." #D "." #A "." #B "." #C last " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%10,%11,%12,%13};" \
            : "=f"(out[0]), "=f"(out[1]), "=f"(out[2]), "=f"(out[3]) \
            : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "r"(right[0]), "r"(right[1]), \
              "f"(before[0]), "f"(before[1]), "f"(before[2]), "f"(before[3])))
#define MMA_2R_4_2_2R(form, D, A, B, C, last) \
    RUN(form "." #D "." #A "." #B "." #C last, D, A, B, C, \
        asm("mma.sync.aligned." form "." #D "." #A "." #B "." #C last " {%0,%1}, {%2,%3,%4,%5}, {%6,%7}, {%8,%9};" \
            : "=r"(out[0]), "=r"(out[1]) \
            : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "r"(right[0]), "r"(right[1]), \
              "r"(before[0]), "r"(before[1])))
#define MMA_2D_1_1_2D(form, D, A, B, C, last) \
    RUN(form "." #D "." #A "." #B "." #C last, D, A, B, C, \
        asm("mma.sync.aligned." form "." #D "." #A "." #B "." #C last " {%0,%1}, {%2}, {%3}, {%4,%5};" \
            : "=d"(out[0]), "=d"(out[1]) \
            : "d"(left[0]), "d"(right[0]), \
              "d"(before[0]), "d"(before[1])))
#define MMA_4D_2_1_4D(form, D, A, B, C, last) \
    RUN(form "." #D "." #A "." #B "." #C last, D, A, B, C, \
        asm("mma.sync.aligned." form "." #D "." #A "." #B "." #C last " {%0,%1,%2,%3}, {%4,%5}, {%6}, {%7,%8,%9,%10};" \
            : "=d"(out[0]), "=d"(out[1]), "=d"(out[2]), "=d"(out[3]) \
            : "d"(left[0]), "d"(left[1]), "d"(right[0]), \
              "d"(before[0]), "d"(before[1]), "d"(before[2]), "d"(before[3])))
#define MMA_4D_4_2_4D(form, D, A, B, C, last) \
    RUN(form "." #D "." #A "." #B "." #C last, D, A, B, C, \
        asm("mma.sync.aligned." form "." #D "." #A "." #B "." #C last " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%10,%11,%12,%13};" \
            : "=d"(out[0]), "=d"(out[1]), "=d"(out[2]), "=d"(out[3]) \
            : "d"(left[0]), "d"(left[1]), "d"(left[2]), "d"(left[3]), "d"(right[0]), "d"(right[1]), \
              "d"(before[0]), "d"(before[1]), "d"(before[2]), "d"(before[3])))
#define MMA_4D_8_4_4D(form, D, A, B, C, last) \
    RUN(form "." #D "." #A "." #B "." #C last, D, A, B, C, \
        asm("mma.sync.aligned." form "." #D "." #A "." #B "." #C last " {%0,%1,%2,%3}, {%4,%5,%6,%7,%8,%9,%10,%11}, {%12,%13,%14,%15}, {%16,%17,%18,%19};" \
            : "=d"(out[0]), "=d"(out[1]), "=d"(out[2]), "=d"(out[3]) \
            : "d"(left[0]), "d"(left[1]), "d"(left[2]), "d"(left[3]), "d"(left[4]), "d"(left[5]), "d"(left[6]), "d"(left[7]), "d"(right[0]), "d"(right[1]), "d"(right[2]), "d"(right[3]), \
              "d"(before[0]), "d"(before[1]), "d"(before[2]), "d"(before[3])))
#define MMA_2R_1_1_2R(form, D, A, B, C, last) \
    RUN(form "." #D "." #A "." #B "." #C last, D, A, B, C, \
        asm("mma.sync.aligned." form "." #D "." #A "." #B "." #C last " {%0,%1}, {%2}, {%3}, {%4,%5};" \
            : "=r"(out[0]), "=r"(out[1]) \
            : "r"(left[0]), "r"(right[0]), \
              "r"(before[0]), "r"(before[1])))
#define MMA_4R_2_1_4R(form, D, A, B, C, last) \
    RUN(form "." #D "." #A "." #B "." #C last, D, A, B, C, \
        asm("mma.sync.aligned." form "." #D "." #A "." #B "." #C last " {%0,%1,%2,%3}, {%4,%5}, {%6}, {%7,%8,%9,%10};" \
            : "=r"(out[0]), "=r"(out[1]), "=r"(out[2]), "=r"(out[3]) \
            : "r"(left[0]), "r"(left[1]), "r"(right[0]), \
              "r"(before[0]), "r"(before[1]), "r"(before[2]), "r"(before[3])))
#define MMA_4R_4_2_4R(form, D, A, B, C, last) \
    RUN(form "." #D "." #A "." #B "." #C last, D, A, B, C, \
        asm("mma.sync.aligned." form "." #D "." #A "." #B "." #C last " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%10,%11,%12,%13};" \
            : "=r"(out[0]), "=r"(out[1]), "=r"(out[2]), "=r"(out[3]) \
            : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "r"(right[0]), "r"(right[1]), \
              "r"(before[0]), "r"(before[1]), "r"(before[2]), "r"(before[3])))
#define MMA_8F_2_2_8F(form, D, A, B, C, last) \
    RUN(form "." #D "." #A "." #B "." #C last, D, A, B, C, \
        asm("mma.sync.aligned." form "." #D "." #A "." #B "." #C last " {%0,%1,%2,%3,%4,%5,%6,%7}, {%8,%9}, {%10,%11}, {%12,%13,%14,%15,%16,%17,%18,%19};" \
            : "=f"(out[0]), "=f"(out[1]), "=f"(out[2]), "=f"(out[3]), "=f"(out[4]), "=f"(out[5]), "=f"(out[6]), "=f"(out[7]) \
            : "r"(left[0]), "r"(left[1]), "r"(right[0]), "r"(right[1]), \
              "f"(before[0]), "f"(before[1]), "f"(before[2]), "f"(before[3]), "f"(before[4]), "f"(before[5]), "f"(before[6]), "f"(before[7])))
#define MMA_4R_2_2_4R(form, D, A, B, C, last) \
    RUN(form "." #D "." #A "." #B "." #C last, D, A, B, C, \
        asm("mma.sync.aligned." form "." #D "." #A "." #B "." #C last " {%0,%1,%2,%3}, {%4,%5}, {%6,%7}, {%8,%9,%10,%11};" \
            : "=r"(out[0]), "=r"(out[1]), "=r"(out[2]), "=r"(out[3]) \
            : "r"(left[0]), "r"(left[1]), "r"(right[0]), "r"(right[1]), \
              "r"(before[0]), "r"(before[1]), "r"(before[2]), "r"(before[3])))
#define MMA_8F_2_2_4R(form, D, A, B, C, last) \
    RUN(form "." #D "." #A "." #B "." #C last, D, A, B, C, \
        asm("mma.sync.aligned." form "." #D "." #A "." #B "." #C last " {%0,%1,%2,%3,%4,%5,%6,%7}, {%8,%9}, {%10,%11}, {%12,%13,%14,%15};" \
            : "=f"(out[0]), "=f"(out[1]), "=f"(out[2]), "=f"(out[3]), "=f"(out[4]), "=f"(out[5]), "=f"(out[6]), "=f"(out[7]) \
            : "r"(left[0]), "r"(left[1]), "r"(right[0]), "r"(right[1]), \
              "r"(before[0]), "r"(before[1]), "r"(before[2]), "r"(before[3])))

__global__ void multiply() {
    unsigned seed = threadIdx.x * 32;
    MMA_4F_2_1_4F("m16n8k8.row.col", f32, f16, f16, f32, "")
    MMA_4F_2_1_4F("m16n8k8.row.col", f32, bf16, bf16, f32, "")
    MMA_4F_2_1_4F("m16n8k4.row.col", f32, tf32, tf32, f32, "")
    MMA_4F_2_1_4F("m16n8k16.row.col", f32, e4m3, e4m3, f32, "")
    MMA_4F_2_1_4F("m16n8k16.row.col", f32, e4m3, e5m2, f32, "")
    MMA_4F_2_1_4F("m16n8k16.row.col", f32, e5m2, e4m3, f32, "")
    MMA_4F_2_1_4F("m16n8k16.row.col", f32, e5m2, e5m2, f32, "")
    MMA_2R_2_1_2R("m16n8k8.row.col", f16, f16, f16, f16, "")
    MMA_2R_2_1_2R("m16n8k16.row.col", f16, e4m3, e5m2, f16, "")
    MMA_4F_4_2_4F("m16n8k16.row.col", f32, f16, f16, f32, "")
    MMA_4F_4_2_4F("m16n8k16.row.col", f32, bf16, bf16, f32, "")
    MMA_4F_4_2_4F("m16n8k8.row.col", f32, tf32, tf32, f32, "")
    MMA_4F_4_2_4F("m16n8k32.row.col", f32, e4m3, e4m3, f32, "")
    MMA_4F_4_2_4F("m16n8k32.row.col", f32, e4m3, e5m2, f32, "")
    MMA_4F_4_2_4F("m16n8k32.row.col", f32, e5m2, e4m3, f32, "")
    MMA_4F_4_2_4F("m16n8k32.row.col", f32, e5m2, e5m2, f32, "")
    MMA_2R_4_2_2R("m16n8k16.row.col", f16, f16, f16, f16, "")
    MMA_2R_4_2_2R("m16n8k32.row.col", f16, e4m3, e5m2, f16, "")
    MMA_2D_1_1_2D("m8n8k4.row.col", f64, f64, f64, f64, "")
    MMA_4D_2_1_4D("m16n8k4.row.col", f64, f64, f64, f64, "")
    MMA_4D_4_2_4D("m16n8k8.row.col", f64, f64, f64, f64, "")
    MMA_4D_8_4_4D("m16n8k16.row.col", f64, f64, f64, f64, "")
    MMA_2R_1_1_2R("m8n8k16.row.col", s32, s8, s8, s32, "")
    MMA_2R_1_1_2R("m8n8k16.row.col", s32, s8, u8, s32, "")
    MMA_2R_1_1_2R("m8n8k16.row.col", s32, u8, s8, s32, "")
    MMA_2R_1_1_2R("m8n8k16.row.col", s32, u8, u8, s32, "")
    MMA_2R_1_1_2R("m8n8k16.row.col.satfinite", s32, s8, u8, s32, "")
    MMA_2R_1_1_2R("m8n8k32.row.col", s32, s4, u4, s32, "")
    MMA_2R_1_1_2R("m8n8k128.row.col", s32, b1, b1, s32, ".and.popc")
    MMA_2R_1_1_2R("m8n8k128.row.col", s32, b1, b1, s32, ".xor.popc")
    MMA_4R_2_1_4R("m16n8k16.row.col", s32, s8, s8, s32, "")
    MMA_4R_2_1_4R("m16n8k16.row.col", s32, s8, u8, s32, "")
    MMA_4R_2_1_4R("m16n8k16.row.col", s32, u8, s8, s32, "")
    MMA_4R_2_1_4R("m16n8k16.row.col", s32, u8, u8, s32, "")
    MMA_4R_2_1_4R("m16n8k16.row.col.satfinite", s32, s8, u8, s32, "")
    MMA_4R_2_1_4R("m16n8k32.row.col", s32, s4, u4, s32, "")
    MMA_4R_2_1_4R("m16n8k128.row.col", s32, b1, b1, s32, ".and.popc")
    MMA_4R_4_2_4R("m16n8k32.row.col", s32, s8, s8, s32, "")
    MMA_4R_4_2_4R("m16n8k32.row.col", s32, s8, u8, s32, "")
    MMA_4R_4_2_4R("m16n8k32.row.col", s32, u8, s8, s32, "")
    MMA_4R_4_2_4R("m16n8k32.row.col", s32, u8, u8, s32, "")
    MMA_4R_4_2_4R("m16n8k32.row.col.satfinite", s32, s8, u8, s32, "")
    MMA_4R_4_2_4R("m16n8k64.row.col", s32, s4, u4, s32, "")
    MMA_4R_4_2_4R("m16n8k256.row.col", s32, b1, b1, s32, ".and.popc")
    MMA_8F_2_2_8F("m8n8k4.row.col", f32, f16, f16, f32, "")
    MMA_8F_2_2_8F("m8n8k4.row.row", f32, f16, f16, f32, "")
    MMA_8F_2_2_8F("m8n8k4.col.col", f32, f16, f16, f32, "")
    MMA_8F_2_2_8F("m8n8k4.col.row", f32, f16, f16, f32, "")
    MMA_4R_2_2_4R("m8n8k4.row.col", f16, f16, f16, f16, "")
    MMA_4R_2_2_4R("m8n8k4.row.row", f16, f16, f16, f16, "")
    MMA_4R_2_2_4R("m8n8k4.col.col", f16, f16, f16, f16, "")
    MMA_4R_2_2_4R("m8n8k4.col.row", f16, f16, f16, f16, "")
    MMA_8F_2_2_4R("m8n8k4.row.col", f32, f16, f16, f16, "")
}

int main() {
    multiply<<<1, 96>>>();
    return cudaDeviceSynchronize();
}
