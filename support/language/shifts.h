// These shifts act as on NVIDIA's GPUs: a count of the whole width, or more, shifts everything out.
#ifndef GPUPORT_SHIFTS_H
#define GPUPORT_SHIFTS_H

#ifdef __HIP__

#include "backend.h"

#include <type_traits>

namespace gpuport {
namespace shifts {

template <class T> constexpr bool is_number = std::is_integral<T>::value || std::is_enum<T>::value;

// Whatever else is shifted, such as a class with an operator of its own, gets the count as it is.
template <class N> struct Count {
    N value;
    __host__ __device__ constexpr operator N() const { return value; }
};

template <class N, std::enable_if_t<is_number<N>, int> = 0> __host__ __device__ constexpr Count<N> count(N value) {
    return {value};
}
template <class N, std::enable_if_t<!is_number<std::decay_t<N>>, int> = 0>
__host__ __device__ constexpr N &&count(N &&value) {
    return static_cast<N &&>(value);
}

// The host shifts as usual. The GPU looks at the low 32 bits of a count.
template <class T, class N, std::enable_if_t<is_number<T>, int> = 0>
__host__ __device__ constexpr auto operator<<(T value, Count<N> count) -> decltype(value << 0) {
    using Result = decltype(value << 0);
#ifdef __HIP_DEVICE_COMPILE__
    if (unsigned(count.value) >= 8 * sizeof(Result)) return 0;
#endif
    return Result(value) << unsigned(count.value);
}
template <class T, class N, std::enable_if_t<is_number<T>, int> = 0>
__host__ __device__ constexpr auto operator>>(T value, Count<N> count) -> decltype(value >> 0) {
    using Result = decltype(value >> 0);
#ifdef __HIP_DEVICE_COMPILE__
    if (unsigned(count.value) >= 8 * sizeof(Result)) return Result(value) >> (8 * sizeof(Result) - 1) >> 1;
#endif
    return Result(value) >> unsigned(count.value);
}
template <class T, class N, std::enable_if_t<is_number<T>, int> = 0>
__host__ __device__ constexpr T &operator<<=(T &value, Count<N> count) {
    return (void)(value = T(value << count)), value;
}
template <class T, class N, std::enable_if_t<is_number<T>, int> = 0>
__host__ __device__ constexpr T &operator>>=(T &value, Count<N> count) {
    return (void)(value = T(value >> count)), value;
}

} // namespace shifts
} // namespace gpuport

#define gpuport_count(...) ::gpuport::shifts::count(__VA_ARGS__)

#else

#define gpuport_count(...) (__VA_ARGS__)

#endif

// Trees that release 0.2 converted shift with these.
#define gpuport_shl(value, ...) ((value) << gpuport_count(__VA_ARGS__))
#define gpuport_shr(value, ...) ((value) >> gpuport_count(__VA_ARGS__))

#endif
