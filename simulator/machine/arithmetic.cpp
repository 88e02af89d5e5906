// The arithmetic instructions that LLVM has no general form of. Those that approximate give the exact result here.
#include "model.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace simulator {
namespace {

// The hardware's approximations of floats neither read nor write subnormals.
template <class T> T flushed(double value) {
    T rounded = T(value);
    return sizeof(T) == 4 && std::fpclassify(float(rounded)) == FP_SUBNORMAL ? T(value * 0) : rounded;
}

template <class T> void model_floats(const std::string &type) {
    auto named = [&](const char *name) { return "llvm.amdgcn." + (name + type); };
    static constexpr auto in = [](T x) { return double(flushed<T>(x)); };
    alone(named("rcp"), [](T x) { return flushed<T>(1 / in(x)); });
    alone(named("rsq"), [](T x) { return flushed<T>(1 / std::sqrt(in(x))); });
    alone(named("sqrt"), [](T x) { return flushed<T>(std::sqrt(in(x))); });
    alone(named("exp2"), [](T x) { return flushed<T>(std::exp2(in(x))); });
    alone(named("log"), [](T x) { return flushed<T>(std::log2(in(x))); });
    alone(named("sin"), [](T turns) { return T(std::sin(std::remainder(double(turns), 1) * 2 * std::numbers::pi)); });
    alone(named("cos"), [](T turns) { return T(std::cos(std::remainder(double(turns), 1) * 2 * std::numbers::pi)); });
    alone(named("fract"), [](T x) {
        T rest = T(double(x) - std::floor(double(x)));
        return rest == 1 ? T(1 - std::ldexp(1, sizeof(T) == 2 ? -11 : sizeof(T) == 4 ? -24 : -53)) : rest;
    });
    alone(named("frexp.mant"), [](T x) {
        int exponent;
        return T(std::frexp(double(x), &exponent));
    });
    alone(named(sizeof(T) == 2 ? "frexp.exp.i16" : "frexp.exp.i32"),
          [](T x) { return std::isfinite(double(x)) && x != 0 ? std::ilogb(double(x)) + 1 : 0; });
    alone(named("fmed3"), [](T first, T second, T third) {
        double a = first, b = second, c = third;
        if (std::isnan(a) || std::isnan(b) || std::isnan(c)) return T(std::fmin(std::fmin(a, b), c));
        return T(std::max(std::min(a, b), std::min(std::max(a, b), c)));
    });
}

// One segment of 53 bits of 2/pi, for reducing a large angle.
double segment_of_two_over_pi(double angle, int segment) {
    static constexpr uint64_t digits[] = {
        0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
        0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4,
        0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
        0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
    };
    int exponent = std::bit_cast<uint64_t>(angle) >> 52 & 0x7ff;
    int shift = (segment & 31) * 53 + std::max(exponent - 1077, 0);
    uint64_t bits = 0;
    for (int bit = shift; bit < shift + 53; bit++)
        bits = bits * 2 + (bit < 1200 && digits[bit / 64] >> (63 - bit % 64) & 1);
    return std::ldexp(double(bits), -53 - shift + (exponent >= 1968 ? 128 : 0));
}

uint32_t permute_bytes(uint32_t high, uint32_t low, uint32_t selectors) {
    uint64_t bytes = uint64_t(high) << 32 | low;
    uint32_t result = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        unsigned which = selectors >> shift & 0xff;
        uint8_t sign = -(bytes >> ((which & 3) * 16 + 15) & 1);
        result |= uint32_t(which < 8     ? uint8_t(bytes >> which * 8)
                           : which < 12  ? sign
                           : which == 12 ? 0
                                         : 0xff)
                  << shift;
    }
    return result;
}

template <class T> T bit_field(T value, unsigned start, unsigned width) {
    start &= 31, width &= 31;
    return width ? T(value >> start << (32 - width)) >> (32 - width) : 0;
}

template <class Element, class Sum> Sum dot(uint32_t left, uint32_t right, Sum start, bool clamps) {
    int64_t sum = start;
    for (size_t shift = 0; shift < 32; shift += sizeof(Element) * 8)
        sum += int64_t(Element(left >> shift)) * Element(right >> shift);
    return clamps ? std::clamp<int64_t>(sum, std::numeric_limits<Sum>::min(), std::numeric_limits<Sum>::max()) : sum;
}

template <class Element> uint32_t sum_of_differences(uint32_t left, uint32_t right, uint32_t sum) {
    for (size_t shift = 0; shift < 32; shift += sizeof(Element) * 8)
        sum += std::abs(Element(left >> shift) - Element(right >> shift));
    return sum;
}

uint32_t half_toward_zero(float value) {
    auto nearest = _Float16(value);
    return std::bit_cast<uint16_t>(nearest) - (std::fabs(float(nearest)) > std::fabs(value));
}

} // namespace

void model_arithmetic() {
    model_floats<_Float16>(".f16"), model_floats<float>(".f32"), model_floats<double>(".f64");
    alone<segment_of_two_over_pi>("llvm.amdgcn.trig.preop.f64");
    alone("llvm.amdgcn.cvt.pkrtz",
          [](float low, float high) { return half_toward_zero(high) << 16 | half_toward_zero(low); });
    alone<permute_bytes>("llvm.amdgcn.perm");
    alone("llvm.amdgcn.alignbyte",
          [](uint64_t high, uint64_t low, int bytes) { return (high << 32 | low) >> (bytes & 3) * 8; });
    alone<bit_field<uint32_t>>("llvm.amdgcn.ubfe.i32");
    alone<bit_field<int32_t>>("llvm.amdgcn.sbfe.i32");
    alone<sum_of_differences<uint8_t>>("llvm.amdgcn.sad.u8");
    alone<sum_of_differences<uint16_t>>("llvm.amdgcn.sad.u16");
    alone<dot<int8_t, int32_t>>("llvm.amdgcn.sdot4");
    alone<dot<uint8_t, uint32_t>>("llvm.amdgcn.udot4");
    alone<dot<int16_t, int32_t>>("llvm.amdgcn.sdot2");
    alone<dot<uint16_t, uint32_t>>("llvm.amdgcn.udot2");
}

} // namespace simulator
