// HIP's bfloat16 and 8-bit floats work here as in CUDA: with all its conversions, beside its vector types, and for GCC.
#ifndef GPUPORT_SMALL_FLOATS_H
#define GPUPORT_SMALL_FLOATS_H

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)

#include <hip/hip_runtime.h>
#include <limits.h>

#if !defined(__cplusplus)

// C has none of these types.

#elif !defined(__clang__)

// HIP's pair of halves is aligned as in kernels only if it is declared so first.
struct alignas(4) __half2;
#include <hip/hip_fp16.h>

#define _HIP_INCLUDE_HIP_AMD_DETAIL_HIP_BF16_H_

struct alignas(2) __hip_bfloat16_raw {
    unsigned short x;
};
struct alignas(4) __hip_bfloat162_raw {
    unsigned short x, y;
};

struct alignas(2) __hip_bfloat16 {
    __hip_bfloat16() = default;
    constexpr __hip_bfloat16(const __hip_bfloat16_raw &raw) : word(raw.x) {}
    template <class Number, typename std::enable_if<std::is_arithmetic<Number>::value, int>::type = 0>
    __hip_bfloat16(Number number) {
        float near = float(number);
        unsigned bits;
        __builtin_memcpy(&bits, &near, sizeof bits);
        // A float that is rounded to odd rounds a second time without error.
        long double exact = number;
        if (near == near && near != exact) bits = (bits - (__builtin_fabsl(near) > __builtin_fabsl(exact))) | 1;
        word = near != near ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
    }
    operator __hip_bfloat16_raw() const { return {word}; }
    operator float() const {
        unsigned bits = unsigned(word) << 16;
        float value;
        __builtin_memcpy(&value, &bits, sizeof value);
        return value;
    }

  private:
    unsigned short word;
};

struct alignas(4) __hip_bfloat162 {
    __hip_bfloat16 x, y;
    __hip_bfloat162() = default;
    // HIP's class has a copy constructor of its own too, which decides how a call passes it.
    __hip_bfloat162(const __hip_bfloat162 &other) : x(other.x), y(other.y) {}
    __hip_bfloat162(const __hip_bfloat16 &low, const __hip_bfloat16 &high) : x(low), y(high) {}
    __hip_bfloat162 &operator=(const __hip_bfloat162 &) = default;
};

// Each result is rounded, as in kernels.
#define GPUPORT_BFLOAT16_OPERATOR(sign) \
    inline __hip_bfloat16 operator sign(const __hip_bfloat16 &a, const __hip_bfloat16 &b) { \
        return float(a) sign float(b); \
    } \
    inline __hip_bfloat16 &operator sign## = (__hip_bfloat16 & a, const __hip_bfloat16 &b) { return a = a sign b; }
GPUPORT_BFLOAT16_OPERATOR(+)
GPUPORT_BFLOAT16_OPERATOR(-)
GPUPORT_BFLOAT16_OPERATOR(*)
GPUPORT_BFLOAT16_OPERATOR(/)
#undef GPUPORT_BFLOAT16_OPERATOR

inline __hip_bfloat16 __float2bfloat16(float value) { return value; }
inline __hip_bfloat16 __double2bfloat16(double value) { return value; }
inline float __bfloat162float(__hip_bfloat16 value) { return value; }
inline __hip_bfloat162 __float22bfloat162_rn(float2 pair) { return {pair.x, pair.y}; }
inline float2 __bfloat1622float2(__hip_bfloat162 pair) { return make_float2(pair.x, pair.y); }
inline unsigned short __bfloat16_as_ushort(__hip_bfloat16 value) { return __hip_bfloat16_raw(value).x; }
inline __hip_bfloat16 __ushort_as_bfloat16(unsigned short bits) { return __hip_bfloat16_raw{bits}; }

#else

#include <hip/hip_fp16.h>

// This adds members ahead of the default constructor, which is the one place where the name has no arguments.
#define __hip_bfloat16(...) GPUPORT_THIRD(__VA_OPT__(, ), GPUPORT_AS_WRITTEN, GPUPORT_MORE_CONVERSIONS, )(__VA_ARGS__)
#define GPUPORT_THIRD(first, second, third, ...) third
#define GPUPORT_AS_WRITTEN(...) __hip_bfloat16(__VA_ARGS__)
#define GPUPORT_MORE_CONVERSIONS() \
    explicit __hip_bfloat16(const __half &from) : __hip_bfloat16(__half2float(from)) {} \
    template <class T, typename std::enable_if<std::is_integral<T>::value && sizeof(T) == 8, int>::type = 0> \
    __host__ __device__ __hip_bfloat16(T from) : __hip_bfloat16(gpuport::sticky(from)) {} \
    template <class T, typename std::enable_if<std::is_integral<T>::value && sizeof(T) == 8, int>::type = 0> \
    __host__ __device__ __hip_bfloat16 &operator=(T from) { \
        return *this = gpuport::sticky(from); \
    } \
    __attribute__((enable_if(true, ""))) __host__ __device__ explicit operator __half() const { \
        return __float2half(float(*this)); \
    } \
    __host__ __device__ __hip_bfloat16()

namespace gpuport {
// The result is a float that rounds to the same bfloat16 as the integer. Dropped bits leave a mark in its last bit.
template <class T> __host__ __device__ float sticky(T value) {
    unsigned long long size = value < 0 ? 0ull - value : value, unit = 1;
    while (size / unit >> 24) unit *= 2;
    float kept = float((size / unit | (size % unit != 0)) * unit);
    return value < 0 ? -kept : kept;
}
} // namespace gpuport

#ifdef GPUPORT_HAS_VECTOR_STRUCTS

// HIP's headers call the constructors that its own vectors have.
namespace gpuport {
template <class Plain, class Part> struct Constructed : Plain {
    Constructed() = default;
    __host__ __device__ Constructed(const Plain &from) : Plain(from) {}
    __host__ __device__ Constructed(Part x, Part y) : Plain{x, y} {}
    __host__ __device__ Constructed(Part x, Part y, Part z, Part w) : Plain{x, y, z, w} {}
};
using Float2 = Constructed<float2, float>;
using Float4 = Constructed<float4, float>;
using Double2 = Constructed<double2, double>;
using Double4 = Constructed<double4, double>;
} // namespace gpuport

#define float2 gpuport::Float2
#define float4 gpuport::Float4
#define __bfloat1622float2 gpuport_hip_bfloat1622float2
#include <hip/amd_detail/amd_hip_bf16.h>
#undef __hip_bfloat16
#include <hip/amd_detail/amd_hip_fp8.h>
#undef float2
#undef float4
#undef __bfloat1622float2

__host__ __device__ inline float2 __bfloat1622float2(__hip_bfloat162 pair) { return {pair.x, pair.y}; }

#else

#include <hip/amd_detail/amd_hip_bf16.h>
#undef __hip_bfloat16

#endif

#endif

#endif

#endif
