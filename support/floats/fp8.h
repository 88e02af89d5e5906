// This header provides NVIDIA's 8-bit floats on every GPU. On gfx942 HIP's kernels have only those of another encoding.
#ifndef GPUPORT_FP8_H
#define GPUPORT_FP8_H

#include "conversions.h"
#include "fp8_bits.h"

#if GPUPORT_HIP

#ifdef __HIP__

#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>
#include <hip/hip_fp8.h>

#define GPUPORT_ANYWHERE __host__ GPUPORT_DEVICE

namespace gpuport {
namespace fp8 {

// The result is a float that rounds to eight bits as the number itself would.
template <class T> GPUPORT_ANYWHERE auto widened(T value) -> decltype(to_odd(value)) { return to_odd(value); }
GPUPORT_ANYWHERE float widened(const __half &value) { return bits<_Float16>(value); }
GPUPORT_ANYWHERE float widened(const __half_raw &value) { return bits<_Float16>(value); }
GPUPORT_ANYWHERE float widened(const __hip_bfloat16 &value) {
    return bits<float>(unsigned(bits<unsigned short>(value)) << 16);
}
GPUPORT_ANYWHERE float widened(const __hip_bfloat16_raw &value) { return widened(bits<__hip_bfloat16>(value)); }

template <class Part, class All> GPUPORT_ANYWHERE unsigned packed(const All &all, int fraction, bool saturates = true) {
    struct Parts {
        Part of[sizeof(All) / sizeof(Part)];
    } parts = bits<Parts>(all);
    unsigned codes = 0, shift = 0;
    for (const Part &part : parts.of) codes |= fp8_bits(widened(part), fraction, saturates) << shift, shift += 8;
    return codes;
}

template <class Pair> GPUPORT_ANYWHERE Pair halves(unsigned codes, int fraction) {
    _Float16 both[] = {fp8_value(codes, fraction), fp8_value(codes >> 8, fraction)};
    return bits<Pair>(both);
}

template <int Fraction> struct One {
    __hip_fp8_storage_t __x;
    One() = default;
    template <class T, class = decltype(widened(T()))>
    GPUPORT_ANYWHERE explicit One(T value) : __x(fp8_bits(widened(value), Fraction)) {}
    GPUPORT_ANYWHERE explicit operator float() const { return fp8_value(__x, Fraction); }
    GPUPORT_ANYWHERE explicit operator double() const { return float(*this); }
    GPUPORT_ANYWHERE explicit operator bool() const { return __x & 0x7f; }
    GPUPORT_ANYWHERE explicit operator __half() const { return bits<__half>(fp8_value(__x, Fraction)); }
    GPUPORT_ANYWHERE explicit operator __hip_bfloat16() const {
        return bits<__hip_bfloat16>(bfloat16_bits(float(*this), Round::rz));
    }
    template <class T, class = std::enable_if_t<std::is_integral<T>::value>>
    GPUPORT_ANYWHERE explicit operator T() const {
        return to_integer<T>(float(*this), Round::rz);
    }
};

template <int Fraction> struct Two {
    __hip_fp8x2_storage_t __x;
    Two() = default;
    GPUPORT_ANYWHERE explicit Two(__half2 both) : __x(packed<__half>(both, Fraction)) {}
    GPUPORT_ANYWHERE explicit Two(__hip_bfloat162 both) : __x(packed<__hip_bfloat16>(both, Fraction)) {}
    GPUPORT_ANYWHERE explicit Two(float2 both) : __x(packed<float>(both, Fraction)) {}
    GPUPORT_ANYWHERE explicit Two(double2 both) : __x(packed<double>(both, Fraction)) {}
    GPUPORT_ANYWHERE explicit operator __half2() const { return halves<__half2>(__x, Fraction); }
    GPUPORT_ANYWHERE explicit operator float2() const {
        return make_float2(fp8_value(__x, Fraction), fp8_value(__x >> 8, Fraction));
    }
};

template <int Fraction> struct Four {
    __hip_fp8x4_storage_t __x;
    Four() = default;
    template <class Pair>
    GPUPORT_ANYWHERE explicit Four(Pair low, Pair high)
        : __x(Two<Fraction>(low).__x | unsigned(Two<Fraction>(high).__x) << 16) {}
    GPUPORT_ANYWHERE explicit Four(float4 all) : __x(packed<float>(all, Fraction)) {}
    GPUPORT_ANYWHERE explicit Four(double4 all) : __x(packed<double>(all, Fraction)) {}
    GPUPORT_ANYWHERE explicit operator float4() const {
        return make_float4(fp8_value(__x, Fraction), fp8_value(__x >> 8, Fraction), fp8_value(__x >> 16, Fraction),
                           fp8_value(__x >> 24, Fraction));
    }
};

GPUPORT_ANYWHERE int fraction_of(__hip_fp8_interpretation_t format) { return format == __HIP_E4M3 ? 3 : 2; }

} // namespace fp8
} // namespace gpuport

struct gpuport_fp8_e4m3 : gpuport::fp8::One<3> {
    using One::One;
};
struct gpuport_fp8_e5m2 : gpuport::fp8::One<2> {
    using One::One;
};
struct gpuport_fp8x2_e4m3 : gpuport::fp8::Two<3> {
    using Two::Two;
};
struct gpuport_fp8x2_e5m2 : gpuport::fp8::Two<2> {
    using Two::Two;
};
struct gpuport_fp8x4_e4m3 : gpuport::fp8::Four<3> {
    using Four::Four;
};
struct gpuport_fp8x4_e5m2 : gpuport::fp8::Four<2> {
    using Four::Four;
};

#define GPUPORT_TO_FP8(name, Result, All, Part) \
    GPUPORT_ANYWHERE Result name(All all, __hip_saturation_t saturation, __hip_fp8_interpretation_t format) { \
        return gpuport::fp8::packed<Part>(all, gpuport::fp8::fraction_of(format), saturation == __HIP_SATFINITE); \
    }
GPUPORT_TO_FP8(gpuport_cvt_float_to_fp8, __hip_fp8_storage_t, float, float)
GPUPORT_TO_FP8(gpuport_cvt_double_to_fp8, __hip_fp8_storage_t, double, double)
GPUPORT_TO_FP8(gpuport_cvt_halfraw_to_fp8, __hip_fp8_storage_t, __half_raw, __half)
GPUPORT_TO_FP8(gpuport_cvt_bfloat16raw_to_fp8, __hip_fp8_storage_t, __hip_bfloat16_raw, __hip_bfloat16)
GPUPORT_TO_FP8(gpuport_cvt_float2_to_fp8x2, __hip_fp8x2_storage_t, float2, float)
GPUPORT_TO_FP8(gpuport_cvt_double2_to_fp8x2, __hip_fp8x2_storage_t, double2, double)
GPUPORT_TO_FP8(gpuport_cvt_halfraw2_to_fp8x2, __hip_fp8x2_storage_t, __half2_raw, __half)
GPUPORT_TO_FP8(gpuport_cvt_bfloat16raw2_to_fp8x2, __hip_fp8x2_storage_t, __hip_bfloat162_raw, __hip_bfloat16)

GPUPORT_ANYWHERE __half_raw gpuport_cvt_fp8_to_halfraw(__hip_fp8_storage_t code, __hip_fp8_interpretation_t format) {
    return gpuport::bits<__half_raw>(gpuport::fp8_value(code, gpuport::fp8::fraction_of(format)));
}
GPUPORT_ANYWHERE __half2_raw gpuport_cvt_fp8x2_to_halfraw2(__hip_fp8x2_storage_t codes,
                                                           __hip_fp8_interpretation_t format) {
    return gpuport::fp8::halves<__half2_raw>(codes, gpuport::fp8::fraction_of(format));
}

#endif

#else

#include <cuda_fp8.h>

#define gpuport_fp8_e4m3 __nv_fp8_e4m3
#define gpuport_fp8_e5m2 __nv_fp8_e5m2
#define gpuport_fp8x2_e4m3 __nv_fp8x2_e4m3
#define gpuport_fp8x2_e5m2 __nv_fp8x2_e5m2
#define gpuport_fp8x4_e4m3 __nv_fp8x4_e4m3
#define gpuport_fp8x4_e5m2 __nv_fp8x4_e5m2
#define gpuport_cvt_float_to_fp8 __nv_cvt_float_to_fp8
#define gpuport_cvt_double_to_fp8 __nv_cvt_double_to_fp8
#define gpuport_cvt_halfraw_to_fp8 __nv_cvt_halfraw_to_fp8
#define gpuport_cvt_bfloat16raw_to_fp8 __nv_cvt_bfloat16raw_to_fp8
#define gpuport_cvt_float2_to_fp8x2 __nv_cvt_float2_to_fp8x2
#define gpuport_cvt_double2_to_fp8x2 __nv_cvt_double2_to_fp8x2
#define gpuport_cvt_halfraw2_to_fp8x2 __nv_cvt_halfraw2_to_fp8x2
#define gpuport_cvt_bfloat16raw2_to_fp8x2 __nv_cvt_bfloat16raw2_to_fp8x2
#define gpuport_cvt_fp8_to_halfraw __nv_cvt_fp8_to_halfraw
#define gpuport_cvt_fp8x2_to_halfraw2 __nv_cvt_fp8x2_to_halfraw2

#endif

#endif
