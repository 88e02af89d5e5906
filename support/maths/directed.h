// This arithmetic rounds down, up or toward zero. It rounds to nearest, then steps back if that went the wrong way.
#ifndef GPUPORT_DIRECTED_H
#define GPUPORT_DIRECTED_H

#include "nearest.h"

#ifdef __HIP__

namespace gpuport {

enum Direction { down, up, toward_zero };

// `error` has the sign of the exact result less `nearest`.
template <class T> GPUPORT_DEVICE T step(T nearest, double error, Direction direction) {
    bool is_outward = (error > 0) != bool(__builtin_signbit(nearest));
    bool moves = direction == up ? error > 0 : direction == down ? error < 0 : (error > 0 || error < 0) && !is_outward;
    return bits<T>(bits<Unsigned<sizeof(T)>>(nearest) + (moves ? is_outward ? 1 : -1 : 0));
}

// The result is what rounding took from a + b.
template <class T> GPUPORT_DEVICE T lost(T a, T b) {
    GPUPORT_UNFUSED
    bool is_ordered = __builtin_fabs(a) >= __builtin_fabs(b);
    return (is_ordered ? b : a) - ((a + b) - (is_ordered ? a : b));
}

// The result has the sign of a * b + c - r. The numbers must be finite, and r must be zero or the rounded a * b + c.
GPUPORT_DEVICE double excess(double a, double b, double c, double r) {
    GPUPORT_UNFUSED
    if (a == 0 || b == 0) return c - r;
    int scale_a, scale_b, scale_c;
    a = frexp(a, &scale_a), b = frexp(b, &scale_b), c = frexp(c, &scale_c);
    int scale = scale_a + scale_b, gap = scale_c - scale;
    // Beyond these gaps only the smaller term's sign matters.
    if (c != 0 && gap > 200) return r == 0 ? c : a * b;
    double terms[4] = {__builtin_fma(a, b, -(a * b)), a * b, ldexp(c, gap < -200 ? -200 : gap), -ldexp(r, -scale)};
    // After this the terms have the same exact sum and share no bits, so the last that isn't zero has its sign.
#pragma unroll
    for (int next = 2; next < 4; next++) {
#pragma unroll
        for (int i = 0; i < next; i++) {
            double rest = lost(terms[next], terms[i]);
            terms[next] += terms[i];
            terms[i] = rest;
        }
    }
    return terms[3] != 0 ? terms[3] : terms[2] != 0 ? terms[2] : terms[1] != 0 ? terms[1] : terms[0];
}

// Doubles hold a product of floats exactly.
GPUPORT_DEVICE double excess(float a, float b, float c, float r) {
    GPUPORT_UNFUSED
    double product = double(a) * b;
    return (product + c - r) + lost<double>(product, c);
}

template <class T> GPUPORT_DEVICE bool finite(T a, T b = 0, T c = 0) {
    return __builtin_isfinite(a) && __builtin_isfinite(b) && __builtin_isfinite(c);
}

template <class T> GPUPORT_DEVICE T add(T a, T b, Direction direction) {
    GPUPORT_UNFUSED
    T sum = a + b;
    // Terms that cancel give -0 when rounding down.
    if (sum == 0) return direction == down && (__builtin_signbit(a) || __builtin_signbit(b)) ? T(-0.0) : sum;
    return step(sum, !finite(a, b) ? 0 : finite(sum) ? lost(a, b) : -sum, direction);
}

template <class T> GPUPORT_DEVICE T multiply(T a, T b, Direction direction) {
    GPUPORT_UNFUSED
    T product = a * b;
    return step(product, !finite(a, b) ? 0 : finite(product) ? excess(a, b, T(0), product) : -product, direction);
}

template <class T> GPUPORT_DEVICE T fuse(T a, T b, T c, Direction direction) {
    GPUPORT_UNFUSED
    T result = sizeof(T) == 4 ? __builtin_fmaf(a, b, c) : __builtin_fma(a, b, c);
    double error = !finite(a, b, c) ? 0 : finite(result) ? excess(a, b, c, result) : -result;
    if (result == 0 && error == 0 && direction == down)
        return __builtin_signbit(a * b) || __builtin_signbit(c) ? T(-0.0) : result;
    return step(result, error, direction);
}

template <class T> GPUPORT_DEVICE T divide(T a, T b, Direction direction) {
    T quotient = T(double(a) / double(b));
    if (!finite(a, b) || b == 0) return quotient;
    double rest = finite(quotient) ? excess(-quotient, b, a, T(0)) : 0;
    return step(quotient, !finite(quotient) ? -quotient : b < 0 ? -rest : rest, direction);
}

template <class T> GPUPORT_DEVICE T root(T a, Direction direction) {
    T result = T(__builtin_sqrt(a));
    return step(result, finite(result) ? excess(-result, result, a, T(0)) : 0, direction);
}

} // namespace gpuport

GPUPORT_MISSING float __fadd_rd(float a, float b) { return gpuport::add(a, b, gpuport::down); }
GPUPORT_MISSING float __fadd_ru(float a, float b) { return gpuport::add(a, b, gpuport::up); }
GPUPORT_MISSING float __fadd_rz(float a, float b) { return gpuport::add(a, b, gpuport::toward_zero); }
GPUPORT_MISSING float __fsub_rd(float a, float b) { return gpuport::add(a, -b, gpuport::down); }
GPUPORT_MISSING float __fsub_ru(float a, float b) { return gpuport::add(a, -b, gpuport::up); }
GPUPORT_MISSING float __fsub_rz(float a, float b) { return gpuport::add(a, -b, gpuport::toward_zero); }
GPUPORT_MISSING float __fmul_rd(float a, float b) { return gpuport::multiply(a, b, gpuport::down); }
GPUPORT_MISSING float __fmul_ru(float a, float b) { return gpuport::multiply(a, b, gpuport::up); }
GPUPORT_MISSING float __fmul_rz(float a, float b) { return gpuport::multiply(a, b, gpuport::toward_zero); }
GPUPORT_MISSING float __fdiv_rd(float a, float b) { return gpuport::divide(a, b, gpuport::down); }
GPUPORT_MISSING float __fdiv_ru(float a, float b) { return gpuport::divide(a, b, gpuport::up); }
GPUPORT_MISSING float __fdiv_rz(float a, float b) { return gpuport::divide(a, b, gpuport::toward_zero); }
GPUPORT_MISSING float __frcp_rd(float a) { return gpuport::divide(1.0f, a, gpuport::down); }
GPUPORT_MISSING float __frcp_ru(float a) { return gpuport::divide(1.0f, a, gpuport::up); }
GPUPORT_MISSING float __frcp_rz(float a) { return gpuport::divide(1.0f, a, gpuport::toward_zero); }
GPUPORT_MISSING float __fsqrt_rd(float a) { return gpuport::root(a, gpuport::down); }
GPUPORT_MISSING float __fsqrt_ru(float a) { return gpuport::root(a, gpuport::up); }
GPUPORT_MISSING float __fsqrt_rz(float a) { return gpuport::root(a, gpuport::toward_zero); }
GPUPORT_MISSING float __fmaf_rd(float a, float b, float c) { return gpuport::fuse(a, b, c, gpuport::down); }
GPUPORT_MISSING float __fmaf_ru(float a, float b, float c) { return gpuport::fuse(a, b, c, gpuport::up); }
GPUPORT_MISSING float __fmaf_rz(float a, float b, float c) { return gpuport::fuse(a, b, c, gpuport::toward_zero); }
GPUPORT_MISSING float __fmaf_ieee_rd(float a, float b, float c) { return gpuport::fuse(a, b, c, gpuport::down); }
GPUPORT_MISSING float __fmaf_ieee_ru(float a, float b, float c) { return gpuport::fuse(a, b, c, gpuport::up); }
GPUPORT_MISSING float __fmaf_ieee_rz(float a, float b, float c) { return gpuport::fuse(a, b, c, gpuport::toward_zero); }

GPUPORT_MISSING double __dadd_rd(double a, double b) { return gpuport::add(a, b, gpuport::down); }
GPUPORT_MISSING double __dadd_ru(double a, double b) { return gpuport::add(a, b, gpuport::up); }
GPUPORT_MISSING double __dadd_rz(double a, double b) { return gpuport::add(a, b, gpuport::toward_zero); }
GPUPORT_MISSING double __dsub_rd(double a, double b) { return gpuport::add(a, -b, gpuport::down); }
GPUPORT_MISSING double __dsub_ru(double a, double b) { return gpuport::add(a, -b, gpuport::up); }
GPUPORT_MISSING double __dsub_rz(double a, double b) { return gpuport::add(a, -b, gpuport::toward_zero); }
GPUPORT_MISSING double __dmul_rd(double a, double b) { return gpuport::multiply(a, b, gpuport::down); }
GPUPORT_MISSING double __dmul_ru(double a, double b) { return gpuport::multiply(a, b, gpuport::up); }
GPUPORT_MISSING double __dmul_rz(double a, double b) { return gpuport::multiply(a, b, gpuport::toward_zero); }
GPUPORT_MISSING double __ddiv_rd(double a, double b) { return gpuport::divide(a, b, gpuport::down); }
GPUPORT_MISSING double __ddiv_ru(double a, double b) { return gpuport::divide(a, b, gpuport::up); }
GPUPORT_MISSING double __ddiv_rz(double a, double b) { return gpuport::divide(a, b, gpuport::toward_zero); }
GPUPORT_MISSING double __drcp_rd(double a) { return gpuport::divide(1.0, a, gpuport::down); }
GPUPORT_MISSING double __drcp_ru(double a) { return gpuport::divide(1.0, a, gpuport::up); }
GPUPORT_MISSING double __drcp_rz(double a) { return gpuport::divide(1.0, a, gpuport::toward_zero); }
GPUPORT_MISSING double __dsqrt_rd(double a) { return gpuport::root(a, gpuport::down); }
GPUPORT_MISSING double __dsqrt_ru(double a) { return gpuport::root(a, gpuport::up); }
GPUPORT_MISSING double __dsqrt_rz(double a) { return gpuport::root(a, gpuport::toward_zero); }
GPUPORT_MISSING double __fma_rd(double a, double b, double c) { return gpuport::fuse(a, b, c, gpuport::down); }
GPUPORT_MISSING double __fma_ru(double a, double b, double c) { return gpuport::fuse(a, b, c, gpuport::up); }
GPUPORT_MISSING double __fma_rz(double a, double b, double c) { return gpuport::fuse(a, b, c, gpuport::toward_zero); }
GPUPORT_MISSING float __fmaf_ieee_rn(float a, float b, float c) { return __builtin_fmaf(a, b, c); }

#endif

#endif
