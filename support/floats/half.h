// This header defines the functions of half that HIP lacks. The templates serve bfloat16 too.
#ifndef GPUPORT_HALF_H
#define GPUPORT_HALF_H

#include "conversions.h"
#include "ordering.h"

#ifdef __HIP__

#include <hip/hip_fp16.h>

namespace gpuport {

// PyTorch switches the casts of `__half` off, and leaves its functions.
__host__ GPUPORT_DEVICE float widened(__half a) { return __half2float(a); }
template <class Half> __host__ GPUPORT_DEVICE float widened(Half a) { return float(a); }
__host__ GPUPORT_DEVICE __half narrowed(float a, __half) { return __float2half(a); }
template <class Half> __host__ GPUPORT_DEVICE Half narrowed(float a, Half) { return Half(a); }

// This applies a function of floats to the low halves of two pairs, and to the high halves.
template <class Pair, class F> GPUPORT_DEVICE Pair each_half(Pair a, Pair b, F operation) {
    return Pair(narrowed(operation(widened(a.x), widened(b.x)), a.x),
                narrowed(operation(widened(a.y), widened(b.y)), a.y));
}

// The result is a * b + c, rounded once. HIP's own function rounds a bfloat16 twice.
template <class Half> __host__ GPUPORT_DEVICE Half fused(Half a, Half b, Half c) {
    GPUPORT_UNFUSED
    double product = double(widened(a)) * widened(b), addend = widened(c), sum = product + addend;
    double rest =
        __builtin_fabs(product) > __builtin_fabs(addend) ? addend - (sum - product) : product - (sum - addend);
    bool is_inexact = rest > 0 || rest < 0;
    return narrowed(to_odd(is_inexact ? bits<double>((bits<long long>(sum) - ((rest > 0) != (sum > 0))) | 1) : sum), a);
}

template <class Half> GPUPORT_DEVICE Half rectified(Half value) {
    return widened(value) != widened(value) ? bits<Half>((unsigned short)0x7fff)
           : widened(value) > 0             ? value
                                            : narrowed(0, value);
}

__host__ GPUPORT_DEVICE float nan_or(float a, float b, float otherwise) {
    return a != a || b != b ? bits<float>(0x7fffffff) : otherwise;
}

} // namespace gpuport

GPUPORT_MISSING __host__ __half __double2half(double a) { return gpuport::bits<__half>(_Float16(a)); }
GPUPORT_MISSING signed char __half2char_rz(__half a) {
    return gpuport::to_integer<signed char>(gpuport::widened(a), gpuport::Round::rz);
}
GPUPORT_MISSING unsigned char __half2uchar_rz(__half a) {
    return gpuport::to_integer<unsigned char>(gpuport::widened(a), gpuport::Round::rz);
}

// HIP has these for bfloat16 only, and takes -0 and +0 for equal.
template <class Pair> GPUPORT_DEVICE Pair gpuport_hmax2(Pair a, Pair b) {
    return gpuport::each_half(a, b, [](float x, float y) { return gpuport::larger(x, y); });
}
template <class Pair> GPUPORT_DEVICE Pair gpuport_hmin2(Pair a, Pair b) {
    return gpuport::each_half(a, b, [](float x, float y) { return gpuport::smaller(x, y); });
}

template <class Pair> GPUPORT_DEVICE Pair __hmax2_nan(Pair a, Pair b) {
    return gpuport::each_half(a, b, [](float x, float y) { return gpuport::nan_or(x, y, gpuport::larger(x, y)); });
}
template <class Pair> GPUPORT_DEVICE Pair __hmin2_nan(Pair a, Pair b) {
    return gpuport::each_half(a, b, [](float x, float y) { return gpuport::nan_or(x, y, gpuport::smaller(x, y)); });
}
template <class Half> GPUPORT_DEVICE Half __hfma_relu(Half a, Half b, Half c) {
    return gpuport::rectified(gpuport::fused(a, b, c));
}
template <class Pair> GPUPORT_DEVICE Pair __hfma2_relu(Pair a, Pair b, Pair c) {
    return Pair(__hfma_relu(a.x, b.x, c.x), __hfma_relu(a.y, b.y, c.y));
}
template <class Pair> GPUPORT_DEVICE Pair __hcmadd(Pair a, Pair b, Pair c) {
    return Pair(gpuport::fused(__hneg(a.y), b.y, gpuport::fused(a.x, b.x, c.x)),
                gpuport::fused(a.y, b.x, gpuport::fused(a.x, b.y, c.y)));
}
template <class Half> GPUPORT_DEVICE Half htanh(Half a) { return gpuport::narrowed(tanhf(gpuport::widened(a)), a); }
template <class Half> GPUPORT_DEVICE Half htanh_approx(Half a) { return htanh(a); }
template <class Pair> GPUPORT_DEVICE Pair h2tanh(Pair a) { return Pair(htanh(a.x), htanh(a.y)); }
template <class Pair> GPUPORT_DEVICE Pair h2tanh_approx(Pair a) { return h2tanh(a); }

#define GPUPORT_PAIR_MASK(name, test) \
    template <class Pair> GPUPORT_DEVICE unsigned name(Pair a, Pair b) { \
        auto passes = [](float x, float y) { return test; }; \
        return passes(gpuport::widened(a.x), gpuport::widened(b.x)) * 0xffffu + \
               passes(gpuport::widened(a.y), gpuport::widened(b.y)) * 0xffff0000u; \
    }
GPUPORT_PAIR_MASK(__heq2_mask, x == y)
GPUPORT_PAIR_MASK(__hne2_mask, x<y || x> y)
GPUPORT_PAIR_MASK(__hlt2_mask, x < y)
GPUPORT_PAIR_MASK(__hle2_mask, x <= y)
GPUPORT_PAIR_MASK(__hgt2_mask, x > y)
GPUPORT_PAIR_MASK(__hge2_mask, x >= y)
GPUPORT_PAIR_MASK(__hequ2_mask, !(x < y || x > y))
GPUPORT_PAIR_MASK(__hneu2_mask, x != y)
GPUPORT_PAIR_MASK(__hltu2_mask, !(x >= y))
GPUPORT_PAIR_MASK(__hleu2_mask, !(x > y))
GPUPORT_PAIR_MASK(__hgtu2_mask, !(x <= y))
GPUPORT_PAIR_MASK(__hgeu2_mask, !(x < y))

#else

#define gpuport_hmax2 __hmax2
#define gpuport_hmin2 __hmin2

#endif

#endif
