// libcu++ has these in C++14 and in kernels, whereas the standard library has them only later or on the host.
#ifndef GPUPORT_LIBCU_VOCABULARY_H
#define GPUPORT_LIBCU_VOCABULARY_H

#include "backend.h"

#if GPUPORT_HIP

#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

#define GPUPORT_ANYWHERE __host__ __device__ constexpr

namespace cuda {
namespace std {

template <class T> GPUPORT_ANYWHERE int popcount(T bits) { return __builtin_popcountll(bits); }
template <class T> GPUPORT_ANYWHERE int bit_width(T bits) { return bits ? 64 - __builtin_clzll(bits) : 0; }
template <class T> GPUPORT_ANYWHERE int countl_zero(T bits) { return 8 * sizeof(T) - bit_width(bits); }
template <class T> GPUPORT_ANYWHERE int countr_zero(T bits) { return bits ? __builtin_ctzll(bits) : 8 * sizeof(T); }
template <class T> GPUPORT_ANYWHERE int countl_one(T bits) { return countl_zero(T(~bits)); }
template <class T> GPUPORT_ANYWHERE int countr_one(T bits) { return countr_zero(T(~bits)); }
template <class T> GPUPORT_ANYWHERE bool has_single_bit(T bits) { return popcount(bits) == 1; }
template <class T> GPUPORT_ANYWHERE T bit_ceil(T bits) { return bits < 2 ? 1 : T(1) << bit_width(T(bits - 1)); }
template <class T> GPUPORT_ANYWHERE T bit_floor(T bits) { return bits ? T(1) << (bit_width(bits) - 1) : 0; }
template <class T> GPUPORT_ANYWHERE T rotl(T bits, int count) {
    return T(bits << (count & (8 * sizeof(T) - 1)) | bits >> (-count & (8 * sizeof(T) - 1)));
}
template <class T> GPUPORT_ANYWHERE T rotr(T bits, int count) { return rotl(bits, -count); }
template <class To, class From> GPUPORT_ANYWHERE To bit_cast(const From &from) { return __builtin_bit_cast(To, from); }

template <class T> GPUPORT_ANYWHERE void swap(T &a, T &b) {
    T held = ::std::move(a);
    a = ::std::move(b), b = ::std::move(held);
}
template <class T, class U = T> GPUPORT_ANYWHERE T exchange(T &place, U &&value) {
    T old = ::std::move(place);
    place = ::std::forward<U>(value);
    return old;
}

constexpr ::std::size_t dynamic_extent = ::std::size_t(-1);

template <class T, ::std::size_t Extent = dynamic_extent> class span {
    using Size = ::std::size_t;
    T *start = nullptr;
    Size count = 0;

  public:
    using element_type = T;
    using value_type = ::std::remove_cv_t<T>;
    using size_type = Size;
    using pointer = T *;
    using reference = T &;
    using iterator = T *;
    static constexpr Size extent = Extent;

    span() = default;
    GPUPORT_ANYWHERE span(T *first, Size length) : start(first), count(length) {}
    template <class U> GPUPORT_ANYWHERE span(T *first, U *last) : start(first), count(last - first) {}
    template <Size N> GPUPORT_ANYWHERE span(T (&all)[N]) : start(all), count(N) {}
    template <class All, class Element = ::std::remove_pointer_t<decltype(::std::declval<All &>().data())>,
              class = ::std::enable_if_t<::std::is_convertible<Element (*)[], T (*)[]>::value>>
    GPUPORT_ANYWHERE span(All &&all) : start(all.data()), count(all.size()) {}

    GPUPORT_ANYWHERE T *data() const { return start; }
    GPUPORT_ANYWHERE Size size() const { return count; }
    GPUPORT_ANYWHERE Size size_bytes() const { return count * sizeof(T); }
    GPUPORT_ANYWHERE bool empty() const { return !count; }
    GPUPORT_ANYWHERE T *begin() const { return start; }
    GPUPORT_ANYWHERE T *end() const { return start + count; }
    GPUPORT_ANYWHERE T &front() const { return *start; }
    GPUPORT_ANYWHERE T &back() const { return start[count - 1]; }
    GPUPORT_ANYWHERE T &operator[](Size at) const { return start[at]; }
    GPUPORT_ANYWHERE span<T> first(Size length) const { return {start, length}; }
    GPUPORT_ANYWHERE span<T> last(Size length) const { return {end() - length, length}; }
    GPUPORT_ANYWHERE span<T> subspan(Size from, Size length = dynamic_extent) const {
        return {start + from, length == dynamic_extent ? count - from : length};
    }
};
#if __cplusplus >= 201703L
template <class All> span(All &&all) -> span<::std::remove_pointer_t<decltype(all.data())>>;
#endif

struct nullopt_t {
    GPUPORT_ANYWHERE explicit nullopt_t(int) {}
};
constexpr nullopt_t nullopt(0);

// This serves types that need no destructor, as those of kernels mostly are.
template <class T> class optional {
    static_assert(::std::is_trivially_copyable<T>::value, "this optional holds only trivially copyable types");
    union {
        char nothing;
        T held;
    };
    bool is_held;

  public:
    using value_type = T;
    GPUPORT_ANYWHERE optional(nullopt_t = nullopt_t(0)) : nothing(), is_held(false) {}
    template <class U = T, class = ::std::enable_if_t<::std::is_convertible<U, T>::value>>
    GPUPORT_ANYWHERE optional(U &&value) : held(::std::forward<U>(value)), is_held(true) {}
    template <class... Parts> __host__ __device__ T &emplace(Parts &&...parts) {
        return *(*this = T(::std::forward<Parts>(parts)...));
    }
    GPUPORT_ANYWHERE void reset() { is_held = false; }
    GPUPORT_ANYWHERE bool has_value() const { return is_held; }
    GPUPORT_ANYWHERE explicit operator bool() const { return is_held; }
    GPUPORT_ANYWHERE T &operator*() { return held; }
    GPUPORT_ANYWHERE const T &operator*() const { return held; }
    GPUPORT_ANYWHERE T *operator->() { return &held; }
    GPUPORT_ANYWHERE const T *operator->() const { return &held; }
    GPUPORT_ANYWHERE T &value() { return is_held ? held : (__builtin_trap(), held); }
    GPUPORT_ANYWHERE const T &value() const { return is_held ? held : (__builtin_trap(), held); }
    template <class U> GPUPORT_ANYWHERE T value_or(U &&other) const { return is_held ? held : static_cast<T>(other); }
    friend GPUPORT_ANYWHERE bool operator==(const optional &a, const optional &b) {
        return a.is_held == b.is_held && (!a.is_held || a.held == b.held);
    }
    friend GPUPORT_ANYWHERE bool operator!=(const optional &a, const optional &b) { return !(a == b); }
};
template <class T> GPUPORT_ANYWHERE optional<::std::decay_t<T>> make_optional(T &&value) { return value; }

} // namespace std

template <class A, class B> GPUPORT_ANYWHERE auto ceil_div(A a, B b) { return a / b + (a % b != 0); }
template <class A, class B> GPUPORT_ANYWHERE auto round_up(A a, B b) { return ceil_div(a, b) * b; }
template <class A, class B> GPUPORT_ANYWHERE auto round_down(A a, B b) { return a / b * b; }

// clang knows the result of a device lambda on the host too.
template <class Result, class F> struct Proclaimed {
    F function;
    template <class... Arguments> GPUPORT_ANYWHERE Result operator()(Arguments &&...arguments) const {
        return function(::std::forward<Arguments>(arguments)...);
    }
};
template <class Result, class F> GPUPORT_ANYWHERE Proclaimed<Result, F> proclaim_return_type(F function) {
    return {function};
}

} // namespace cuda

#undef GPUPORT_ANYWHERE

#else

#include <cuda/cmath>
#include <cuda/std/bit>
#include <cuda/std/optional>
#include <cuda/std/span>

#endif

#endif
