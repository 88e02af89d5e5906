// This header provides clang's vectors for nvcc too.
#ifndef GPUPORT_VECTORS_H
#define GPUPORT_VECTORS_H

#include "backend.h"

#if GPUPORT_HIP && defined(__clang__)

namespace gpuport {
template <class T, int N> using Vector = T __attribute__((ext_vector_type(N)));
}

#else

#include <initializer_list>
#include <string.h>
#include <type_traits>

#define GPUPORT_BOTH __host__ __device__ inline

namespace gpuport {

// Three elements take the room of four.
constexpr int room_for(int count) { return count <= 1 ? 1 : 2 * room_for((count + 1) / 2); }

template <class T, int Room> struct Elements {
    T x, y, z, w, rest[Room - 4];
};
template <class T> struct Elements<T, 4> {
    T x, y, z, w;
};
template <class T> struct Elements<T, 2> {
    T x, y;
};
template <class T> struct Elements<T, 1> {
    T x;
};

template <class T, int N, int Room = room_for(N)>
struct alignas(sizeof(T) * Room < 128 ? sizeof(T) * Room : 128) Vector : Elements<T, Room> {
    using Element = T;
    static constexpr int count = N;
    // A comparison gives each element all ones, or zero.
    using Mask = Vector<
        std::conditional_t<sizeof(T) == 1, signed char,
                           std::conditional_t<sizeof(T) == 2, short, std::conditional_t<sizeof(T) == 4, int, long>>>,
        N>;

    Vector() = default;
    // One value fills the vector. Values in braces go to the first elements.
    template <class S, class = std::enable_if_t<std::is_convertible<S, T>::value>> GPUPORT_BOTH Vector(S all) {
        for (int i = 0; i < N; i++) (*this)[i] = T(all);
    }
    GPUPORT_BOTH Vector(std::initializer_list<T> values) {
        for (int i = 0; i < N; i++) (*this)[i] = i < int(values.size()) ? values.begin()[i] : T();
    }
    // A cast between vectors keeps the bits.
    template <class U, int M, int R> GPUPORT_BOTH explicit Vector(const Vector<U, M, R> &other) {
        static_assert(sizeof other == sizeof *this, "the sizes differ");
        memcpy(this, &other, sizeof other);
    }

    GPUPORT_BOTH T &operator[](int i) { return reinterpret_cast<T *>(this)[i]; }
    GPUPORT_BOTH const T &operator[](int i) const { return reinterpret_cast<const T *>(this)[i]; }

#define GPUPORT_VECTOR_OPERATOR(Result, op, value) \
    friend GPUPORT_BOTH Result operator op(const Vector &a, const Vector &b) { \
        Result result; \
        for (int i = 0; i < N; i++) result[i] = value; \
        return result; \
    }
#define GPUPORT_VECTOR_ARITHMETIC(op) \
    GPUPORT_VECTOR_OPERATOR(Vector, op, a[i] op b[i]) \
    GPUPORT_BOTH Vector &operator op## = (const Vector &other) { return *this = *this op other; }
#define GPUPORT_VECTOR_COMPARISON(op) GPUPORT_VECTOR_OPERATOR(Mask, op, -int(a[i] op b[i]))
    GPUPORT_VECTOR_ARITHMETIC(+)
    GPUPORT_VECTOR_ARITHMETIC(-)
    GPUPORT_VECTOR_ARITHMETIC(*)
    GPUPORT_VECTOR_ARITHMETIC(/)
    GPUPORT_VECTOR_ARITHMETIC(%)
    GPUPORT_VECTOR_ARITHMETIC(&)
    GPUPORT_VECTOR_ARITHMETIC(|)
    GPUPORT_VECTOR_ARITHMETIC(^)
    GPUPORT_VECTOR_ARITHMETIC(<<)
    GPUPORT_VECTOR_ARITHMETIC(>>)
    GPUPORT_VECTOR_COMPARISON(==)
    GPUPORT_VECTOR_COMPARISON(!=)
    GPUPORT_VECTOR_COMPARISON(<)
    GPUPORT_VECTOR_COMPARISON(<=)
    GPUPORT_VECTOR_COMPARISON(>)
    GPUPORT_VECTOR_COMPARISON(>=)
    GPUPORT_BOTH Vector operator+() const { return *this; }
    GPUPORT_BOTH Vector operator-() const { return *this * T(-1); }
    GPUPORT_BOTH Vector operator~() const { return *this ^ T(-1); }
};

template <class To, class From> GPUPORT_BOTH To converted(const From &from) {
    To to;
    for (int i = 0; i < From::count; i++) to[i] = typename To::Element(from[i]);
    return to;
}

template <int... Picks, class V> GPUPORT_BOTH Vector<typename V::Element, sizeof...(Picks)> shuffled(V a, V b) {
    return {(Picks < V::count ? a[Picks < 0 ? 0 : Picks] : b[Picks - V::count])...};
}

// This applies a function to scalars, or to each element of vectors.
template <class F, class T, class... Others> GPUPORT_BOTH T each(F function, T first, Others... others) {
    return function(first, others...);
}
template <class F, class T, int N, int Room, class... Others>
GPUPORT_BOTH Vector<T, N> each(F function, Vector<T, N, Room> first, Others... others) {
    for (int i = 0; i < N; i++) first[i] = function(first[i], others[i]...);
    return first;
}

} // namespace gpuport

#define __builtin_convertvector(vector, ...) gpuport::converted<__VA_ARGS__>(vector)
#define __builtin_shufflevector(a, b, ...) gpuport::shuffled<__VA_ARGS__>(a, b)
#define GPUPORT_ELEMENTWISE(name, ...) \
    template <class... T> GPUPORT_BOTH auto name(T... values) { return gpuport::each(__VA_ARGS__, values...); }
GPUPORT_ELEMENTWISE(__builtin_elementwise_min, [](auto a, auto b) { return b < a || a != a ? b : a; })
GPUPORT_ELEMENTWISE(__builtin_elementwise_max, [](auto a, auto b) { return b > a || a != a ? b : a; })
GPUPORT_ELEMENTWISE(__builtin_elementwise_abs, [](auto a) { return a <= 0 ? 0 - a : a; })
GPUPORT_ELEMENTWISE(__builtin_elementwise_fma, [](auto a, auto b, auto c) { return fma(a, b, c); })
GPUPORT_ELEMENTWISE(__builtin_elementwise_sqrt, [](auto a) { return sqrt(a); })
GPUPORT_ELEMENTWISE(__builtin_elementwise_floor, [](auto a) { return floor(a); })
GPUPORT_ELEMENTWISE(__builtin_elementwise_ceil, [](auto a) { return ceil(a); })

#endif

#endif
