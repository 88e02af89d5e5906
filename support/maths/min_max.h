// This header defines the fused minimum and maximum functions of dynamic programming (DPX).
#ifndef GPUPORT_MIN_MAX_H
#define GPUPORT_MIN_MAX_H

#include "packed.h"

#ifdef __HIP__

namespace gpuport {

template <class T> __host__ GPUPORT_DEVICE T maximum(T a, T b) { return a > b ? a : b; }
template <class T> __host__ GPUPORT_DEVICE T minimum(T a, T b) { return a < b ? a : b; }

// This says for each half whether the first operand was chosen.
__host__ GPUPORT_DEVICE unsigned tell_first(unsigned chosen, unsigned first, bool *high, bool *low) {
    *high = chosen >> 16 == first >> 16;
    *low = chosen << 16 == first << 16;
    return chosen;
}

} // namespace gpuport

GPUPORT_MISSING __host__ int __vimax3_s32(int a, int b, int c) { return gpuport::maximum(gpuport::maximum(a, b), c); }
GPUPORT_MISSING __host__ int __viaddmax_s32(int a, int b, int c) {
    return gpuport::maximum(int(unsigned(a) + unsigned(b)), c);
}
GPUPORT_MISSING __host__ int __vimax_s32_relu(int a, int b) { return gpuport::maximum(gpuport::maximum(a, b), 0); }
GPUPORT_MISSING __host__ int __vimax3_s32_relu(int a, int b, int c) {
    return gpuport::maximum(__vimax3_s32(a, b, c), 0);
}
GPUPORT_MISSING __host__ int __viaddmax_s32_relu(int a, int b, int c) {
    return gpuport::maximum(__viaddmax_s32(a, b, c), 0);
}
GPUPORT_MISSING __host__ int __vibmax_s32(int a, int b, bool *is_first) { return (*is_first = a >= b) ? a : b; }
GPUPORT_MISSING __host__ unsigned __vimax3_u32(unsigned a, unsigned b, unsigned c) {
    return gpuport::maximum(gpuport::maximum(a, b), c);
}
GPUPORT_MISSING __host__ unsigned __viaddmax_u32(unsigned a, unsigned b, unsigned c) {
    return gpuport::maximum(a + b, c);
}
GPUPORT_MISSING __host__ unsigned __vibmax_u32(unsigned a, unsigned b, bool *is_first) {
    return (*is_first = a >= b) ? a : b;
}
GPUPORT_MISSING __host__ unsigned __vimax3_s16x2(unsigned a, unsigned b, unsigned c) {
    return __vmaxs2(__vmaxs2(a, b), c);
}
GPUPORT_MISSING __host__ unsigned __viaddmax_s16x2(unsigned a, unsigned b, unsigned c) {
    return __vmaxs2(__vadd2(a, b), c);
}
GPUPORT_MISSING __host__ unsigned __vimax_s16x2_relu(unsigned a, unsigned b) { return __vmaxs2(__vmaxs2(a, b), 0); }
GPUPORT_MISSING __host__ unsigned __vimax3_s16x2_relu(unsigned a, unsigned b, unsigned c) {
    return __vmaxs2(__vimax3_s16x2(a, b, c), 0);
}
GPUPORT_MISSING __host__ unsigned __viaddmax_s16x2_relu(unsigned a, unsigned b, unsigned c) {
    return __vmaxs2(__viaddmax_s16x2(a, b, c), 0);
}
GPUPORT_MISSING __host__ unsigned __vibmax_s16x2(unsigned a, unsigned b, bool *high, bool *low) {
    return gpuport::tell_first(__vmaxs2(a, b), a, high, low);
}
GPUPORT_MISSING __host__ unsigned __vimax3_u16x2(unsigned a, unsigned b, unsigned c) {
    return __vmaxu2(__vmaxu2(a, b), c);
}
GPUPORT_MISSING __host__ unsigned __viaddmax_u16x2(unsigned a, unsigned b, unsigned c) {
    return __vmaxu2(__vadd2(a, b), c);
}
GPUPORT_MISSING __host__ unsigned __vibmax_u16x2(unsigned a, unsigned b, bool *high, bool *low) {
    return gpuport::tell_first(__vmaxu2(a, b), a, high, low);
}

GPUPORT_MISSING __host__ int __vimin3_s32(int a, int b, int c) { return gpuport::minimum(gpuport::minimum(a, b), c); }
GPUPORT_MISSING __host__ int __viaddmin_s32(int a, int b, int c) {
    return gpuport::minimum(int(unsigned(a) + unsigned(b)), c);
}
GPUPORT_MISSING __host__ int __vimin_s32_relu(int a, int b) { return gpuport::maximum(gpuport::minimum(a, b), 0); }
GPUPORT_MISSING __host__ int __vimin3_s32_relu(int a, int b, int c) {
    return gpuport::maximum(__vimin3_s32(a, b, c), 0);
}
GPUPORT_MISSING __host__ int __viaddmin_s32_relu(int a, int b, int c) {
    return gpuport::maximum(__viaddmin_s32(a, b, c), 0);
}
GPUPORT_MISSING __host__ int __vibmin_s32(int a, int b, bool *is_first) { return (*is_first = a <= b) ? a : b; }
GPUPORT_MISSING __host__ unsigned __vimin3_u32(unsigned a, unsigned b, unsigned c) {
    return gpuport::minimum(gpuport::minimum(a, b), c);
}
GPUPORT_MISSING __host__ unsigned __viaddmin_u32(unsigned a, unsigned b, unsigned c) {
    return gpuport::minimum(a + b, c);
}
GPUPORT_MISSING __host__ unsigned __vibmin_u32(unsigned a, unsigned b, bool *is_first) {
    return (*is_first = a <= b) ? a : b;
}
GPUPORT_MISSING __host__ unsigned __vimin3_s16x2(unsigned a, unsigned b, unsigned c) {
    return __vmins2(__vmins2(a, b), c);
}
GPUPORT_MISSING __host__ unsigned __viaddmin_s16x2(unsigned a, unsigned b, unsigned c) {
    return __vmins2(__vadd2(a, b), c);
}
GPUPORT_MISSING __host__ unsigned __vimin_s16x2_relu(unsigned a, unsigned b) { return __vmaxs2(__vmins2(a, b), 0); }
GPUPORT_MISSING __host__ unsigned __vimin3_s16x2_relu(unsigned a, unsigned b, unsigned c) {
    return __vmaxs2(__vimin3_s16x2(a, b, c), 0);
}
GPUPORT_MISSING __host__ unsigned __viaddmin_s16x2_relu(unsigned a, unsigned b, unsigned c) {
    return __vmaxs2(__viaddmin_s16x2(a, b, c), 0);
}
GPUPORT_MISSING __host__ unsigned __vibmin_s16x2(unsigned a, unsigned b, bool *high, bool *low) {
    return gpuport::tell_first(__vmins2(a, b), a, high, low);
}
GPUPORT_MISSING __host__ unsigned __vimin3_u16x2(unsigned a, unsigned b, unsigned c) {
    return __vminu2(__vminu2(a, b), c);
}
GPUPORT_MISSING __host__ unsigned __viaddmin_u16x2(unsigned a, unsigned b, unsigned c) {
    return __vminu2(__vadd2(a, b), c);
}
GPUPORT_MISSING __host__ unsigned __vibmin_u16x2(unsigned a, unsigned b, bool *high, bool *low) {
    return gpuport::tell_first(__vminu2(a, b), a, high, low);
}

#endif

#endif
