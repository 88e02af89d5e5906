// This header defines the conversions of bfloat16 that HIP lacks.
#ifndef GPUPORT_BFLOAT16_H
#define GPUPORT_BFLOAT16_H

#include "conversions.h"

#ifdef __HIP__

#include <hip/hip_bf16.h>

namespace gpuport {
template <class T> GPUPORT_DEVICE __hip_bfloat16 to_bfloat16(T value, Round round) {
    return bits<__hip_bfloat16>(bfloat16_bits(to_odd(value), round));
}
} // namespace gpuport

GPUPORT_MISSING __host__ __hip_bfloat162 __floats2bfloat162_rn(float low, float high) {
    return {__float2bfloat16(low), __float2bfloat16(high)};
}
GPUPORT_MISSING __host__ __hip_bfloat162 __float2bfloat162_rn(float both) { return __floats2bfloat162_rn(both, both); }
GPUPORT_MISSING __host__ __hip_bfloat162 make_bfloat162(__hip_bfloat16 low, __hip_bfloat16 high) { return {low, high}; }
GPUPORT_MISSING signed char __bfloat162char_rz(__hip_bfloat16 a) {
    return gpuport::to_integer<signed char>(float(a), gpuport::Round::rz);
}
GPUPORT_MISSING unsigned char __bfloat162uchar_rz(__hip_bfloat16 a) {
    return gpuport::to_integer<unsigned char>(float(a), gpuport::Round::rz);
}

GPUPORT_MISSING short __bfloat162short_rn(__hip_bfloat16 a) {
    return gpuport::to_integer<short>(float(a), gpuport::Round::rn);
}
GPUPORT_MISSING __hip_bfloat16 __short2bfloat16_rn(short a) { return gpuport::to_bfloat16(a, gpuport::Round::rn); }
GPUPORT_MISSING short __bfloat162short_rd(__hip_bfloat16 a) {
    return gpuport::to_integer<short>(float(a), gpuport::Round::rd);
}
GPUPORT_MISSING __hip_bfloat16 __short2bfloat16_rd(short a) { return gpuport::to_bfloat16(a, gpuport::Round::rd); }
GPUPORT_MISSING short __bfloat162short_ru(__hip_bfloat16 a) {
    return gpuport::to_integer<short>(float(a), gpuport::Round::ru);
}
GPUPORT_MISSING __hip_bfloat16 __short2bfloat16_ru(short a) { return gpuport::to_bfloat16(a, gpuport::Round::ru); }
GPUPORT_MISSING short __bfloat162short_rz(__hip_bfloat16 a) {
    return gpuport::to_integer<short>(float(a), gpuport::Round::rz);
}
GPUPORT_MISSING __hip_bfloat16 __short2bfloat16_rz(short a) { return gpuport::to_bfloat16(a, gpuport::Round::rz); }
GPUPORT_MISSING unsigned short __bfloat162ushort_rn(__hip_bfloat16 a) {
    return gpuport::to_integer<unsigned short>(float(a), gpuport::Round::rn);
}
GPUPORT_MISSING __hip_bfloat16 __ushort2bfloat16_rn(unsigned short a) {
    return gpuport::to_bfloat16(a, gpuport::Round::rn);
}
GPUPORT_MISSING unsigned short __bfloat162ushort_rd(__hip_bfloat16 a) {
    return gpuport::to_integer<unsigned short>(float(a), gpuport::Round::rd);
}
GPUPORT_MISSING __hip_bfloat16 __ushort2bfloat16_rd(unsigned short a) {
    return gpuport::to_bfloat16(a, gpuport::Round::rd);
}
GPUPORT_MISSING unsigned short __bfloat162ushort_ru(__hip_bfloat16 a) {
    return gpuport::to_integer<unsigned short>(float(a), gpuport::Round::ru);
}
GPUPORT_MISSING __hip_bfloat16 __ushort2bfloat16_ru(unsigned short a) {
    return gpuport::to_bfloat16(a, gpuport::Round::ru);
}
GPUPORT_MISSING unsigned short __bfloat162ushort_rz(__hip_bfloat16 a) {
    return gpuport::to_integer<unsigned short>(float(a), gpuport::Round::rz);
}
GPUPORT_MISSING __hip_bfloat16 __ushort2bfloat16_rz(unsigned short a) {
    return gpuport::to_bfloat16(a, gpuport::Round::rz);
}
GPUPORT_MISSING int __bfloat162int_rn(__hip_bfloat16 a) {
    return gpuport::to_integer<int>(float(a), gpuport::Round::rn);
}
GPUPORT_MISSING __hip_bfloat16 __int2bfloat16_rn(int a) { return gpuport::to_bfloat16(a, gpuport::Round::rn); }
GPUPORT_MISSING int __bfloat162int_rd(__hip_bfloat16 a) {
    return gpuport::to_integer<int>(float(a), gpuport::Round::rd);
}
GPUPORT_MISSING __hip_bfloat16 __int2bfloat16_rd(int a) { return gpuport::to_bfloat16(a, gpuport::Round::rd); }
GPUPORT_MISSING int __bfloat162int_ru(__hip_bfloat16 a) {
    return gpuport::to_integer<int>(float(a), gpuport::Round::ru);
}
GPUPORT_MISSING __hip_bfloat16 __int2bfloat16_ru(int a) { return gpuport::to_bfloat16(a, gpuport::Round::ru); }
GPUPORT_MISSING int __bfloat162int_rz(__hip_bfloat16 a) {
    return gpuport::to_integer<int>(float(a), gpuport::Round::rz);
}
GPUPORT_MISSING __hip_bfloat16 __int2bfloat16_rz(int a) { return gpuport::to_bfloat16(a, gpuport::Round::rz); }
GPUPORT_MISSING unsigned __bfloat162uint_rn(__hip_bfloat16 a) {
    return gpuport::to_integer<unsigned>(float(a), gpuport::Round::rn);
}
GPUPORT_MISSING __hip_bfloat16 __uint2bfloat16_rn(unsigned a) { return gpuport::to_bfloat16(a, gpuport::Round::rn); }
GPUPORT_MISSING unsigned __bfloat162uint_rd(__hip_bfloat16 a) {
    return gpuport::to_integer<unsigned>(float(a), gpuport::Round::rd);
}
GPUPORT_MISSING __hip_bfloat16 __uint2bfloat16_rd(unsigned a) { return gpuport::to_bfloat16(a, gpuport::Round::rd); }
GPUPORT_MISSING unsigned __bfloat162uint_ru(__hip_bfloat16 a) {
    return gpuport::to_integer<unsigned>(float(a), gpuport::Round::ru);
}
GPUPORT_MISSING __hip_bfloat16 __uint2bfloat16_ru(unsigned a) { return gpuport::to_bfloat16(a, gpuport::Round::ru); }
GPUPORT_MISSING unsigned __bfloat162uint_rz(__hip_bfloat16 a) {
    return gpuport::to_integer<unsigned>(float(a), gpuport::Round::rz);
}
GPUPORT_MISSING __hip_bfloat16 __uint2bfloat16_rz(unsigned a) { return gpuport::to_bfloat16(a, gpuport::Round::rz); }
GPUPORT_MISSING long long __bfloat162ll_rn(__hip_bfloat16 a) {
    return gpuport::to_integer<long long>(float(a), gpuport::Round::rn);
}
GPUPORT_MISSING __hip_bfloat16 __ll2bfloat16_rn(long long a) { return gpuport::to_bfloat16(a, gpuport::Round::rn); }
GPUPORT_MISSING long long __bfloat162ll_rd(__hip_bfloat16 a) {
    return gpuport::to_integer<long long>(float(a), gpuport::Round::rd);
}
GPUPORT_MISSING __hip_bfloat16 __ll2bfloat16_rd(long long a) { return gpuport::to_bfloat16(a, gpuport::Round::rd); }
GPUPORT_MISSING long long __bfloat162ll_ru(__hip_bfloat16 a) {
    return gpuport::to_integer<long long>(float(a), gpuport::Round::ru);
}
GPUPORT_MISSING __hip_bfloat16 __ll2bfloat16_ru(long long a) { return gpuport::to_bfloat16(a, gpuport::Round::ru); }
GPUPORT_MISSING long long __bfloat162ll_rz(__hip_bfloat16 a) {
    return gpuport::to_integer<long long>(float(a), gpuport::Round::rz);
}
GPUPORT_MISSING __hip_bfloat16 __ll2bfloat16_rz(long long a) { return gpuport::to_bfloat16(a, gpuport::Round::rz); }
GPUPORT_MISSING unsigned long long __bfloat162ull_rn(__hip_bfloat16 a) {
    return gpuport::to_integer<unsigned long long>(float(a), gpuport::Round::rn);
}
GPUPORT_MISSING __hip_bfloat16 __ull2bfloat16_rn(unsigned long long a) {
    return gpuport::to_bfloat16(a, gpuport::Round::rn);
}
GPUPORT_MISSING unsigned long long __bfloat162ull_rd(__hip_bfloat16 a) {
    return gpuport::to_integer<unsigned long long>(float(a), gpuport::Round::rd);
}
GPUPORT_MISSING __hip_bfloat16 __ull2bfloat16_rd(unsigned long long a) {
    return gpuport::to_bfloat16(a, gpuport::Round::rd);
}
GPUPORT_MISSING unsigned long long __bfloat162ull_ru(__hip_bfloat16 a) {
    return gpuport::to_integer<unsigned long long>(float(a), gpuport::Round::ru);
}
GPUPORT_MISSING __hip_bfloat16 __ull2bfloat16_ru(unsigned long long a) {
    return gpuport::to_bfloat16(a, gpuport::Round::ru);
}
GPUPORT_MISSING unsigned long long __bfloat162ull_rz(__hip_bfloat16 a) {
    return gpuport::to_integer<unsigned long long>(float(a), gpuport::Round::rz);
}
GPUPORT_MISSING __hip_bfloat16 __ull2bfloat16_rz(unsigned long long a) {
    return gpuport::to_bfloat16(a, gpuport::Round::rz);
}

GPUPORT_MISSING __hip_bfloat16 __float2bfloat16_rd(float a) { return gpuport::to_bfloat16(a, gpuport::Round::rd); }
GPUPORT_MISSING __hip_bfloat16 __float2bfloat16_ru(float a) { return gpuport::to_bfloat16(a, gpuport::Round::ru); }
GPUPORT_MISSING __hip_bfloat16 __float2bfloat16_rz(float a) { return gpuport::to_bfloat16(a, gpuport::Round::rz); }

#endif

#endif
