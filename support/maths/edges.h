// HIP's versions of these functions differ from CUDA's at the edges: out of range, on NaN, or in the result's sign.
#ifndef GPUPORT_EDGES_H
#define GPUPORT_EDGES_H

#include "conversions.h"

#ifdef __HIP__

GPUPORT_DEVICE unsigned gpuport_umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
GPUPORT_DEVICE unsigned gpuport_sad(int a, int b, unsigned sum) {
    return sum + (a > b ? unsigned(a) - b : unsigned(b) - a);
}
GPUPORT_DEVICE float gpuport_saturatef(float a) { return a > 1 ? 1 : a > 0 ? a : 0; }

// This finds the position of the `count`th set bit from `base` on. A negative count searches downward.
GPUPORT_DEVICE unsigned gpuport_fns(unsigned mask, unsigned base, int count) {
    if (count == 0) return mask >> base & 1 ? base : ~0u;
    for (int step = count < 0 ? -1 : 1; base < 32; base += step)
        if (mask >> base & 1 && (count -= step) == 0) return base;
    return ~0u;
}

GPUPORT_DEVICE long long gpuport_float2ll_rn(float a) { return gpuport::to_integer<long long>(a, gpuport::Round::rn); }
GPUPORT_DEVICE long long gpuport_float2ll_rd(float a) { return gpuport::to_integer<long long>(a, gpuport::Round::rd); }
GPUPORT_DEVICE long long gpuport_float2ll_ru(float a) { return gpuport::to_integer<long long>(a, gpuport::Round::ru); }
GPUPORT_DEVICE long long gpuport_float2ll_rz(float a) { return gpuport::to_integer<long long>(a, gpuport::Round::rz); }
GPUPORT_DEVICE unsigned long long gpuport_float2ull_rn(float a) {
    return gpuport::to_integer<unsigned long long>(a, gpuport::Round::rn);
}
GPUPORT_DEVICE unsigned long long gpuport_float2ull_rd(float a) {
    return gpuport::to_integer<unsigned long long>(a, gpuport::Round::rd);
}
GPUPORT_DEVICE unsigned long long gpuport_float2ull_ru(float a) {
    return gpuport::to_integer<unsigned long long>(a, gpuport::Round::ru);
}
GPUPORT_DEVICE unsigned long long gpuport_float2ull_rz(float a) {
    return gpuport::to_integer<unsigned long long>(a, gpuport::Round::rz);
}
GPUPORT_DEVICE int gpuport_double2int_rn(double a) { return gpuport::to_integer<int>(a, gpuport::Round::rn); }
GPUPORT_DEVICE int gpuport_double2int_rd(double a) { return gpuport::to_integer<int>(a, gpuport::Round::rd); }
GPUPORT_DEVICE int gpuport_double2int_ru(double a) { return gpuport::to_integer<int>(a, gpuport::Round::ru); }
GPUPORT_DEVICE int gpuport_double2int_rz(double a) { return gpuport::to_integer<int>(a, gpuport::Round::rz); }
GPUPORT_DEVICE unsigned gpuport_double2uint_rn(double a) {
    return gpuport::to_integer<unsigned>(a, gpuport::Round::rn);
}
GPUPORT_DEVICE unsigned gpuport_double2uint_rd(double a) {
    return gpuport::to_integer<unsigned>(a, gpuport::Round::rd);
}
GPUPORT_DEVICE unsigned gpuport_double2uint_ru(double a) {
    return gpuport::to_integer<unsigned>(a, gpuport::Round::ru);
}
GPUPORT_DEVICE unsigned gpuport_double2uint_rz(double a) {
    return gpuport::to_integer<unsigned>(a, gpuport::Round::rz);
}
GPUPORT_DEVICE long long gpuport_double2ll_rn(double a) {
    return gpuport::to_integer<long long>(a, gpuport::Round::rn);
}
GPUPORT_DEVICE long long gpuport_double2ll_rd(double a) {
    return gpuport::to_integer<long long>(a, gpuport::Round::rd);
}
GPUPORT_DEVICE long long gpuport_double2ll_ru(double a) {
    return gpuport::to_integer<long long>(a, gpuport::Round::ru);
}
GPUPORT_DEVICE long long gpuport_double2ll_rz(double a) {
    return gpuport::to_integer<long long>(a, gpuport::Round::rz);
}
GPUPORT_DEVICE unsigned long long gpuport_double2ull_rn(double a) {
    return gpuport::to_integer<unsigned long long>(a, gpuport::Round::rn);
}
GPUPORT_DEVICE unsigned long long gpuport_double2ull_rd(double a) {
    return gpuport::to_integer<unsigned long long>(a, gpuport::Round::rd);
}
GPUPORT_DEVICE unsigned long long gpuport_double2ull_ru(double a) {
    return gpuport::to_integer<unsigned long long>(a, gpuport::Round::ru);
}
GPUPORT_DEVICE unsigned long long gpuport_double2ull_rz(double a) {
    return gpuport::to_integer<unsigned long long>(a, gpuport::Round::rz);
}

#else

#define gpuport_umul24 __umul24
#define gpuport_sad __sad
#define gpuport_fns __fns
#define gpuport_saturatef __saturatef
#define gpuport_float2ll_rn __float2ll_rn
#define gpuport_float2ll_rd __float2ll_rd
#define gpuport_float2ll_ru __float2ll_ru
#define gpuport_float2ll_rz __float2ll_rz
#define gpuport_float2ull_rn __float2ull_rn
#define gpuport_float2ull_rd __float2ull_rd
#define gpuport_float2ull_ru __float2ull_ru
#define gpuport_float2ull_rz __float2ull_rz
#define gpuport_double2int_rn __double2int_rn
#define gpuport_double2int_rd __double2int_rd
#define gpuport_double2int_ru __double2int_ru
#define gpuport_double2int_rz __double2int_rz
#define gpuport_double2uint_rn __double2uint_rn
#define gpuport_double2uint_rd __double2uint_rd
#define gpuport_double2uint_ru __double2uint_ru
#define gpuport_double2uint_rz __double2uint_rz
#define gpuport_double2ll_rn __double2ll_rn
#define gpuport_double2ll_rd __double2ll_rd
#define gpuport_double2ll_ru __double2ll_ru
#define gpuport_double2ll_rz __double2ll_rz
#define gpuport_double2ull_rn __double2ull_rn
#define gpuport_double2ull_rd __double2ull_rd
#define gpuport_double2ull_ru __double2ull_ru
#define gpuport_double2ull_rz __double2ull_rz

#endif

#endif
