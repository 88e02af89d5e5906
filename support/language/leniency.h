// These helpers spell out, for both compilers, what only hipcc takes without them.
#ifndef GPUPORT_LENIENCY_H
#define GPUPORT_LENIENCY_H

#include "backend.h"

#if defined(__HIP__) || defined(__CUDACC__)
#define GPUPORT_ANYWHERE __host__ __device__
#else
#define GPUPORT_ANYWHERE
#endif

namespace gpuport {
// The number becomes each element of the vector. A vector stays as it is, and any other type gets a cast.
template <class Vector, class T, class = decltype(Vector().x), class = decltype(double(T())),
          class = char[__is_trivial(Vector) ? 1 : -1]>
GPUPORT_ANYWHERE Vector fill(T number, int) {
    Vector all = {};
    auto *elements = &all.x;
    for (unsigned at = 0; at < sizeof all / sizeof all.x; at++) elements[at] = number;
    return all;
}
template <class Other, class T> GPUPORT_ANYWHERE Other fill(T value, long) { return static_cast<Other>(value); }
template <class Vector, class T> GPUPORT_ANYWHERE Vector filled(T value) { return fill<Vector>(value, 0); }

#if defined(__HIP__) || defined(__CUDACC__)
template <class Function, Function body, class... A>
__global__ void __launch_bounds__(1024) run_member(A... arguments) {
    body(arguments...);
}
template <class Function, Function body> struct MemberKernel;
template <class... A, void (*body)(A...)> struct MemberKernel<void (*)(A...), body> {
    static constexpr void (*pointer)(A...) = run_member<void (*)(A...), body, A...>;
};
#endif
} // namespace gpuport

// A launch of the name runs the device function.
#define GPUPORT_MEMBER_KERNEL(name, body) \
    static constexpr auto name = gpuport::MemberKernel<decltype(&body), &body>::pointer

// The result is a copy of the constant that lasts as long as the program, wherever the code runs.
#define GPUPORT_CONSTANT(...) \
    (*[] { \
        static constexpr auto gpuport_copy = __VA_ARGS__; \
        return &gpuport_copy; \
    }())

#endif
