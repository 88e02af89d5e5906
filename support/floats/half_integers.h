// These convert between half and integers. HIP's versions ignore their names' rounding, and saturate 64 bits at 32.
#ifndef GPUPORT_HALF_INTEGERS_H
#define GPUPORT_HALF_INTEGERS_H

#include "conversions.h"

#ifdef __HIP__

#include <hip/hip_fp16.h>

#define GPUPORT_FROM_HALF(name, T, round) \
    GPUPORT_INSTEAD T name(__half a) { return gpuport::to_integer<T>(__half2float(a), gpuport::Round::round); }
#define GPUPORT_TO_HALF(name, T, round) \
    GPUPORT_INSTEAD __half name(T a) { \
        return gpuport::bits<__half>(gpuport::half_bits(gpuport::to_odd(a), gpuport::Round::round)); \
    }

GPUPORT_FROM_HALF(__half2short_rn, short, rn)
GPUPORT_FROM_HALF(__half2short_rd, short, rd)
GPUPORT_FROM_HALF(__half2short_ru, short, ru)
GPUPORT_FROM_HALF(__half2short_rz, short, rz)
GPUPORT_FROM_HALF(__half2ushort_rn, unsigned short, rn)
GPUPORT_FROM_HALF(__half2ushort_rd, unsigned short, rd)
GPUPORT_FROM_HALF(__half2ushort_ru, unsigned short, ru)
GPUPORT_FROM_HALF(__half2ushort_rz, unsigned short, rz)
GPUPORT_FROM_HALF(__half2int_rn, int, rn)
GPUPORT_FROM_HALF(__half2int_rd, int, rd)
GPUPORT_FROM_HALF(__half2int_ru, int, ru)
GPUPORT_FROM_HALF(__half2uint_rn, unsigned, rn)
GPUPORT_FROM_HALF(__half2uint_rd, unsigned, rd)
GPUPORT_FROM_HALF(__half2uint_ru, unsigned, ru)
GPUPORT_FROM_HALF(__half2ll_rn, long long, rn)
GPUPORT_FROM_HALF(__half2ll_rd, long long, rd)
GPUPORT_FROM_HALF(__half2ll_ru, long long, ru)
GPUPORT_FROM_HALF(__half2ll_rz, long long, rz)
GPUPORT_FROM_HALF(__half2ull_rn, unsigned long long, rn)
GPUPORT_FROM_HALF(__half2ull_rd, unsigned long long, rd)
GPUPORT_FROM_HALF(__half2ull_ru, unsigned long long, ru)
GPUPORT_FROM_HALF(__half2ull_rz, unsigned long long, rz)

GPUPORT_TO_HALF(__short2half_rd, short, rd)
GPUPORT_TO_HALF(__short2half_ru, short, ru)
GPUPORT_TO_HALF(__short2half_rz, short, rz)
GPUPORT_TO_HALF(__ushort2half_rd, unsigned short, rd)
GPUPORT_TO_HALF(__ushort2half_ru, unsigned short, ru)
GPUPORT_TO_HALF(__ushort2half_rz, unsigned short, rz)
GPUPORT_TO_HALF(__int2half_rd, int, rd)
GPUPORT_TO_HALF(__int2half_ru, int, ru)
GPUPORT_TO_HALF(__int2half_rz, int, rz)
GPUPORT_TO_HALF(__uint2half_rd, unsigned, rd)
GPUPORT_TO_HALF(__uint2half_ru, unsigned, ru)
GPUPORT_TO_HALF(__uint2half_rz, unsigned, rz)
GPUPORT_TO_HALF(__ll2half_rd, long long, rd)
GPUPORT_TO_HALF(__ll2half_ru, long long, ru)
GPUPORT_TO_HALF(__ll2half_rz, long long, rz)
GPUPORT_TO_HALF(__ull2half_rd, unsigned long long, rd)
GPUPORT_TO_HALF(__ull2half_ru, unsigned long long, ru)
GPUPORT_TO_HALF(__ull2half_rz, unsigned long long, rz)

#endif

#endif
