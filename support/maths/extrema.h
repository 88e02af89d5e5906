// This header defines `min` and `max` for the types that CUDA has them for. HIP's take only `int` on the host, and cut
// any other argument to that. In kernels they give a `double` for integers of two types.
#ifndef GPUPORT_EXTREMA_H
#define GPUPORT_EXTREMA_H

#if defined(__HIP__) && defined(__cplusplus)

#include <type_traits>

namespace gpuport {

template <class A, class B>
using if_integers =
    typename std::enable_if<std::is_integral<A>::value && std::is_integral<B>::value, decltype(A() + B())>::type;
template <class A, class B>
using if_floats = typename std::enable_if<std::is_floating_point<A>::value && std::is_floating_point<B>::value,
                                          decltype(A() + B())>::type;

} // namespace gpuport

// The parentheses keep a project's macro out, and the attribute wins a tie with HIP's template.
#define GPUPORT_EXTREMUM(side, name, wins) \
    template <class A, class B> \
    __attribute__((side, enable_if(true, ""))) inline gpuport::if_integers<A, B>(name)(A a, B b) { \
        return gpuport::if_integers<A, B>(a) wins gpuport::if_integers<A, B>(b) ? a : b; \
    }
GPUPORT_EXTREMUM(device, min, <)
GPUPORT_EXTREMUM(device, max, >)
GPUPORT_EXTREMUM(host, min, <)
GPUPORT_EXTREMUM(host, max, >)
#undef GPUPORT_EXTREMUM

// A NaN loses, as in `fmin`.
template <class A, class B> inline gpuport::if_floats<A, B>(min)(A a, B b) { return a < b || b != b ? a : b; }
template <class A, class B> inline gpuport::if_floats<A, B>(max)(A a, B b) { return a > b || b != b ? a : b; }

#endif

#endif
