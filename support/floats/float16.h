// nvcc can't compile `_Float16` for a GPU, so this replaces it. As in C, it absorbs an integer, and a float absorbs it.
#ifndef GPUPORT_FLOAT16_H
#define GPUPORT_FLOAT16_H

#include "backend.h"

#if GPUPORT_HIP || !defined(__cplusplus)

#define gpuport_float16 _Float16

#else

#include <cuda_fp16.h>
#include <math.h>
#include <type_traits>

struct gpuport_float16 {
    gpuport_float16() = default;
    __host__ __device__ gpuport_float16(__half from) : word(__half_raw(from).x) {}
    template <class T, typename std::enable_if<std::is_arithmetic<T>::value, int>::type = 0>
    __host__ __device__ gpuport_float16(T from)
        : gpuport_float16(sizeof from > 4 ? __double2half(double(from)) : __float2half(float(from))) {}
    __host__ __device__ operator float() const { return __half2float(__half_raw{word}); }
    __host__ __device__ gpuport_float16 operator-() const { return -float(*this); }

  private:
    unsigned short word;
};

namespace gpuport {
template <class T> constexpr bool is_float16 = std::is_same<T, gpuport_float16>::value;
template <class... T> struct AsFloat16 : std::true_type {};
template <class T, class... Rest>
struct AsFloat16<T, Rest...>
    : std::integral_constant<bool, (is_float16<T> || std::is_integral<T>::value) && AsFloat16<Rest...>::value> {};
template <class A, class B>
using if_float16 = std::enable_if_t<(is_float16<A> || is_float16<B>) && AsFloat16<A, B>::value, gpuport_float16>;
} // namespace gpuport

#define GPUPORT_FLOAT16_OPERATOR(sign) \
    template <class A, class B> __host__ __device__ gpuport::if_float16<A, B> operator sign(A a, B b) { \
        return float(gpuport_float16(a)) sign float(gpuport_float16(b)); \
    } \
    template <class B> __host__ __device__ gpuport_float16 &operator sign## = (gpuport_float16 & a, B b) { \
        return a = a sign b; \
    }
GPUPORT_FLOAT16_OPERATOR(+)
GPUPORT_FLOAT16_OPERATOR(-)
GPUPORT_FLOAT16_OPERATOR(*)
GPUPORT_FLOAT16_OPERATOR(/)
#undef GPUPORT_FLOAT16_OPERATOR

#ifdef __CUDACC__
__device__ inline gpuport_float16 fma(gpuport_float16 a, gpuport_float16 b, gpuport_float16 c) {
    return __hfma(__float2half(a), __float2half(b), __float2half(c));
}
__device__ inline gpuport_float16 pow(gpuport_float16 base, int exponent) { return powf(base, float(exponent)); }
#endif

#endif

#endif
