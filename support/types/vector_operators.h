// These templates give CUDA's vector types element-wise operators, as HIP's have. A project's own operators win.
#ifndef GPUPORT_VECTOR_OPERATORS_H
#define GPUPORT_VECTOR_OPERATORS_H

#include "backend.h"

#if !GPUPORT_HIP && defined(__cplusplus)

#include <type_traits>

namespace gpuport {

template <class V, class... Others> struct IsAny : std::false_type {};
template <class V, class First, class... Others>
struct IsAny<V, First, Others...>
    : std::integral_constant<bool, std::is_same<V, First>::value || IsAny<V, Others...>::value> {};

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations" // CUDA 13 deprecates double4 and its like
#ifdef __CUDACC__
#pragma nv_diagnostic push
#pragma nv_diag_suppress 1444
#endif
template <class V>
using IsVector =
    IsAny<V, char1, char2, char3, char4, uchar1, uchar2, uchar3, uchar4, short1, short2, short3, short4, ushort1,
          ushort2, ushort3, ushort4, int1, int2, int3, int4, uint1, uint2, uint3, uint4, long1, long2, long3, long4,
          ulong1, ulong2, ulong3, ulong4, longlong1, longlong2, longlong3, longlong4, ulonglong1, ulonglong2,
          ulonglong3, ulonglong4, float1, float2, float3, float4, double1, double2, double3, double4>;
#ifdef __CUDACC__
#pragma nv_diagnostic pop
#endif
#pragma GCC diagnostic pop

// This gives the element type and the length of a vector type. Any other type has no such members.
template <class V, bool = IsVector<V>::value> struct PartsOf {};
template <class V> struct PartsOf<V, true> {
    using Self = V;
    using Element = decltype(V::x);
    static constexpr int length = sizeof(V) / sizeof(Element);
};

// This gives the vector type of an operation on A and B, which are two vectors of one type, or a vector and a number.
template <class A, class B, class = void> struct Operands {};
template <class V> struct Operands<V, V, decltype(void(PartsOf<V>::length))> : PartsOf<V> {};
template <class V, class S>
struct Operands<V, S, std::enable_if_t<std::is_arithmetic<S>::value && PartsOf<V>::length != 0>> : PartsOf<V> {};
template <class S, class V>
struct Operands<S, V, std::enable_if_t<PartsOf<V>::length != 0 && std::is_arithmetic<S>::value>> : PartsOf<V> {};

// A number counts as a vector that holds it in each element.
template <class T, class V, int = PartsOf<V>::length> __host__ __device__ inline T element(const V &v, int i) {
    return (&v.x)[i];
}
template <class T, class S, class = std::enable_if_t<std::is_arithmetic<S>::value>, class = void>
__host__ __device__ inline T element(const S &s, int) {
    return static_cast<T>(s);
}

template <class A, class B, class F, class O = Operands<A, B>>
__host__ __device__ inline typename O::Self each(const A &a, const B &b, F operation) {
    using T = typename O::Element;
    typename O::Self result;
    for (int i = 0; i < O::length; i++) (&result.x)[i] = static_cast<T>(operation(element<T>(a, i), element<T>(b, i)));
    return result;
}

template <class A, class B> using Result = typename Operands<A, B>::Self;
template <class A, class B> using Element = typename Operands<A, B>::Element;

} // namespace gpuport

template <class A, class B> __host__ __device__ inline gpuport::Result<A, B> operator+(const A &a, const B &b) {
    return gpuport::each(a, b, [](gpuport::Element<A, B> x, gpuport::Element<A, B> y) { return x + y; });
}
template <class A, class B> __host__ __device__ inline gpuport::Result<A, B> &operator+=(A &a, const B &b) {
    return a = ::operator+ <A, B>(a, b);
}

template <class A, class B> __host__ __device__ inline gpuport::Result<A, B> operator-(const A &a, const B &b) {
    return gpuport::each(a, b, [](gpuport::Element<A, B> x, gpuport::Element<A, B> y) { return x - y; });
}
template <class A, class B> __host__ __device__ inline gpuport::Result<A, B> &operator-=(A &a, const B &b) {
    return a = ::operator- <A, B>(a, b);
}

template <class A, class B> __host__ __device__ inline gpuport::Result<A, B> operator*(const A &a, const B &b) {
    return gpuport::each(a, b, [](gpuport::Element<A, B> x, gpuport::Element<A, B> y) { return x * y; });
}
template <class A, class B> __host__ __device__ inline gpuport::Result<A, B> &operator*=(A &a, const B &b) {
    return a = ::operator* <A, B>(a, b);
}

template <class A, class B> __host__ __device__ inline gpuport::Result<A, B> operator/(const A &a, const B &b) {
    return gpuport::each(a, b, [](gpuport::Element<A, B> x, gpuport::Element<A, B> y) { return x / y; });
}
template <class A, class B> __host__ __device__ inline gpuport::Result<A, B> &operator/=(A &a, const B &b) {
    return a = ::operator/ <A, B>(a, b);
}

template <class A, class B> __host__ __device__ inline gpuport::Result<A, B> operator%(const A &a, const B &b) {
    return gpuport::each(a, b, [](gpuport::Element<A, B> x, gpuport::Element<A, B> y) { return x % y; });
}
template <class A, class B> __host__ __device__ inline gpuport::Result<A, B> &operator%=(A &a, const B &b) {
    return a = ::operator% <A, B>(a, b);
}

template <class A, class B> __host__ __device__ inline gpuport::Result<A, B> operator&(const A &a, const B &b) {
    return gpuport::each(a, b, [](gpuport::Element<A, B> x, gpuport::Element<A, B> y) { return x & y; });
}
template <class A, class B> __host__ __device__ inline gpuport::Result<A, B> &operator&=(A &a, const B &b) {
    return a = ::operator& <A, B>(a, b);
}

template <class A, class B> __host__ __device__ inline gpuport::Result<A, B> operator|(const A &a, const B &b) {
    return gpuport::each(a, b, [](gpuport::Element<A, B> x, gpuport::Element<A, B> y) { return x | y; });
}
template <class A, class B> __host__ __device__ inline gpuport::Result<A, B> &operator|=(A &a, const B &b) {
    return a = ::operator| <A, B>(a, b);
}

template <class A, class B> __host__ __device__ inline gpuport::Result<A, B> operator^(const A &a, const B &b) {
    return gpuport::each(a, b, [](gpuport::Element<A, B> x, gpuport::Element<A, B> y) { return x ^ y; });
}
template <class A, class B> __host__ __device__ inline gpuport::Result<A, B> &operator^=(A &a, const B &b) {
    return a = ::operator^ <A, B>(a, b);
}

template <class A, class B> __host__ __device__ inline gpuport::Result<A, B> operator<<(const A &a, const B &b) {
    return gpuport::each(a, b, [](gpuport::Element<A, B> x, gpuport::Element<A, B> y) { return x << y; });
}
template <class A, class B> __host__ __device__ inline gpuport::Result<A, B> &operator<<=(A &a, const B &b) {
    return a = ::operator<< <A, B>(a, b);
}

template <class A, class B> __host__ __device__ inline gpuport::Result<A, B> operator>>(const A &a, const B &b) {
    return gpuport::each(a, b, [](gpuport::Element<A, B> x, gpuport::Element<A, B> y) { return x >> y; });
}
template <class A, class B> __host__ __device__ inline gpuport::Result<A, B> &operator>>=(A &a, const B &b) {
    return a = ::operator>> <A, B>(a, b);
}

template <class V> __host__ __device__ inline gpuport::Result<V, V> operator-(const V &v) {
    return gpuport::each(v, v, [](gpuport::Element<V, V> x, gpuport::Element<V, V>) { return -x; });
}
template <class V> __host__ __device__ inline gpuport::Result<V, V> operator~(const V &v) {
    return gpuport::each(v, v, [](gpuport::Element<V, V> x, gpuport::Element<V, V>) { return ~x; });
}
template <class A, class B, class T = gpuport::Element<A, B>>
__host__ __device__ inline bool operator==(const A &a, const B &b) {
    for (int i = 0; i < gpuport::Operands<A, B>::length; i++)
        if (gpuport::element<T>(a, i) != gpuport::element<T>(b, i)) return false;
    return true;
}
template <class A, class B, class = gpuport::Element<A, B>>
__host__ __device__ inline bool operator!=(const A &a, const B &b) {
    return !(a == b);
}

#endif

#endif
