// HIP gets these functions of half and bfloat16 wrong for NaN, -0 or a pair's upper half, or has them for one type.
#ifndef GPUPORT_HALF_EDGES_H
#define GPUPORT_HALF_EDGES_H

#include "half.h"

#ifdef __HIP__

#include <hip/hip_bf16.h>

namespace gpuport {

// NaN gives 0.
template <class Half> __host__ GPUPORT_DEVICE Half saturated(Half a) {
    return narrowed(widened(a) > 1 ? 1 : widened(a) > 0 ? widened(a) : 0, a);
}

} // namespace gpuport

// `test` and `value` are expressions in the floats x and y.
#define GPUPORT_HALF_TEST(Half, Pair, one, each, both, test) \
    GPUPORT_INSTEAD bool one(Half a, Half b) { \
        float x = gpuport::widened(a), y = gpuport::widened(b); \
        return test; \
    } \
    GPUPORT_INSTEAD Pair each(Pair a, Pair b) { \
        return Pair(gpuport::narrowed(one(a.x, b.x), a.x), gpuport::narrowed(one(a.y, b.y), a.y)); \
    } \
    GPUPORT_INSTEAD bool both(Pair a, Pair b) { return one(a.x, b.x) && one(a.y, b.y); }
#define GPUPORT_HALF_CHOICE(Half, name, value) \
    GPUPORT_INSTEAD Half name(Half a, Half b) { \
        float x = gpuport::widened(a), y = gpuport::widened(b); \
        return gpuport::narrowed(value, a); \
    }
#define GPUPORT_HALF_SATURATED(Half, Pair, one, each, operation) \
    GPUPORT_INSTEAD Half one(Half a, Half b) { return gpuport::saturated(operation(a, b)); } \
    GPUPORT_INSTEAD Pair each(Pair a, Pair b) { return Pair(one(a.x, b.x), one(a.y, b.y)); }

#define GPUPORT_HALF_EDGES(Half, Pair) \
    GPUPORT_HALF_TEST(Half, Pair, __hne, __hne2, __hbne2, __builtin_islessgreater(x, y)) \
    GPUPORT_HALF_TEST(Half, Pair, __hequ, __hequ2, __hbequ2, !(x < y || x > y)) \
    GPUPORT_HALF_TEST(Half, Pair, __hneu, __hneu2, __hbneu2, x != y) \
    GPUPORT_HALF_TEST(Half, Pair, __hltu, __hltu2, __hbltu2, !(x >= y)) \
    GPUPORT_HALF_TEST(Half, Pair, __hleu, __hleu2, __hbleu2, !(x > y)) \
    GPUPORT_HALF_TEST(Half, Pair, __hgtu, __hgtu2, __hbgtu2, !(x <= y)) \
    GPUPORT_HALF_TEST(Half, Pair, __hgeu, __hgeu2, __hbgeu2, !(x < y)) \
    GPUPORT_HALF_TEST(Half, Pair, __hgt, __hgt2, __hbgt2, x > y) \
    GPUPORT_HALF_CHOICE(Half, __hmax, gpuport::larger(x, y)) \
    GPUPORT_HALF_CHOICE(Half, __hmin, gpuport::smaller(x, y)) \
    GPUPORT_HALF_CHOICE(Half, __hmax_nan, gpuport::nan_or(x, y, gpuport::larger(x, y))) \
    GPUPORT_HALF_CHOICE(Half, __hmin_nan, gpuport::nan_or(x, y, gpuport::smaller(x, y))) \
    GPUPORT_HALF_SATURATED(Half, Pair, __hadd_sat, __hadd2_sat, __hadd) \
    GPUPORT_HALF_SATURATED(Half, Pair, __hsub_sat, __hsub2_sat, __hsub) \
    GPUPORT_HALF_SATURATED(Half, Pair, __hmul_sat, __hmul2_sat, __hmul) \
    GPUPORT_INSTEAD Half __hfma_sat(Half a, Half b, Half c) { return gpuport::saturated(gpuport::fused(a, b, c)); } \
    GPUPORT_INSTEAD Pair __hfma2_sat(Pair a, Pair b, Pair c) { \
        return Pair(__hfma_sat(a.x, b.x, c.x), __hfma_sat(a.y, b.y, c.y)); \
    } \
    GPUPORT_INSTEAD Pair __hisnan2(Pair a) { return __hneu2(a, a); } \
    GPUPORT_INSTEAD int __hisinf(Half a) { return __builtin_isinf_sign(gpuport::widened(a)); }

GPUPORT_HALF_EDGES(__half, __half2)
GPUPORT_HALF_EDGES(__hip_bfloat16, __hip_bfloat162)

#endif

#endif
