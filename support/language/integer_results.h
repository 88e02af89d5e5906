// These maths functions return an integer, and give NVIDIA's results where it doesn't fit.
#ifndef GPUPORT_INTEGER_RESULTS_H
#define GPUPORT_INTEGER_RESULTS_H

#include "casts.h"

#ifdef __HIP_DEVICE_COMPILE__

#include <cmath>

// The attribute wins the tie with HIP's function.
#define GPUPORT_INTEGER_RESULT(Integer, name, From, ...) \
    __attribute__((enable_if(true, ""))) GPUPORT_DEVICE Integer(name)(From a) { return __VA_ARGS__; }
// clang assumes that HIP's result is never negative, but the least integer is its own absolute value.
#define GPUPORT_ABSOLUTE(name, Integer) \
    GPUPORT_INSTEAD constexpr Integer(name)(Integer a) noexcept { \
        return static_cast<Integer>(a < 0 ? -static_cast<unsigned Integer>(a) : a); \
    }
#define GPUPORT_FOR_FLOATS(Integer, name, ...) \
    GPUPORT_INTEGER_RESULT(Integer, name, double, __VA_ARGS__) \
    GPUPORT_INTEGER_RESULT(Integer, name, float, __VA_ARGS__) \
    GPUPORT_INTEGER_RESULT(Integer, name##f, float, __VA_ARGS__) \
    namespace std { \
    using ::name; \
    using ::name##f; \
    }
GPUPORT_ABSOLUTE(abs, int)
GPUPORT_ABSOLUTE(abs, long)
GPUPORT_ABSOLUTE(abs, long long)
GPUPORT_ABSOLUTE(labs, long)
GPUPORT_ABSOLUTE(llabs, long long)
GPUPORT_FOR_FLOATS(long, lrint, gpuport_cast<long>(rint(a)))
GPUPORT_FOR_FLOATS(long, lround, gpuport_cast<long>(round(a)))
GPUPORT_FOR_FLOATS(long long, llrint, gpuport_cast<long long>(rint(a)))
GPUPORT_FOR_FLOATS(long long, llround, gpuport_cast<long long>(round(a)))
GPUPORT_FOR_FLOATS(int, ilogb, a != a ? -__INT_MAX__ - 1 : gpuport_cast<int>(logb(a)))
#undef GPUPORT_FOR_FLOATS
#undef GPUPORT_ABSOLUTE
#undef GPUPORT_INTEGER_RESULT

#endif

#endif
